//! Where servers differ. Each example gives the answers of ModernUO, ServUO and RunUO, in that order.

use swb_rules::{TileFlags, TileInfo, TileTable, live, sight, spawn};

use crate::plot::*;

const SERVERS: [ServerRules; 3] = [ServerRules::MODERN_UO, ServerRules::SERV_UO, ServerRules::RUN_UO];

/// A tile of height 5, as a server's table has it.
fn from_table(rules: ServerRules, name: &str, flags: TileFlags, z: i16, origin: Origin) -> Tile {
    let mut table = TileTable::default();
    table.set_item(ItemId(1), TileInfo::new(name, flags, 5));
    table.set_rules(rules);
    table.tile(ItemId(1), z, origin)
}

#[test]
fn servuo_never_looks_at_mobiles_and_runuo_always_does() {
    let east = |ground, rules| onto(ground, &[floor(0)]).with_mobile(THERE.at(0)).under(rules).east(WALKER, 0);
    assert_eq!(SERVERS.map(|rules| east(grass(0), rules)), [None, Some(0), None]);
    assert_eq!(SERVERS.map(|rules| east(sea(-5), rules)), [Some(0), Some(0), None]);
}

#[test]
fn a_route_avoids_mobiles_on_every_server() {
    for rules in SERVERS {
        let mut plot = Plot::default().with_mobile(THERE.at(0)).under(rules);
        let step = live::route_step(&mut plot, HERE.at(0), Direction::East, WALKER, Cell::new(20, 10));
        assert_eq!(step, Err(Blocked::Mobile));
    }
}

#[test]
fn on_servuo_a_movable_surface_is_no_obstacle_to_be_crossed() {
    let east = |tile, rules| onto(grass(0), &[movable(tile)]).under(rules).east(WALKER.with(Abilities::OBSTACLES), 0);
    assert_eq!(SERVERS.map(|rules| east(block(0, 6), rules)), [Some(0), None, Some(0)]);
    assert_eq!(SERVERS.map(|rules| east(wall(0), rules)), [Some(0); 3]);
}

#[test]
fn on_servuo_a_hidden_container_is_in_nobodys_way() {
    let east = |visible, rules| {
        let (flags, origin) = (TileFlags::IMPASSABLE | TileFlags::CONTAINER, Origin::Item { movable: false, visible });
        onto(grass(0), &[from_table(rules, "chest", flags, 0, origin)]).under(rules).east(WALKER, 0)
    };
    assert_eq!(SERVERS.map(|rules| east(false, rules)), [None, Some(0), None]);
    assert_eq!(SERVERS.map(|rules| east(true, rules)), [None; 3]);
}

#[test]
fn servuo_hovers_by_the_flag_too_and_runuo_never() {
    let east = |name, flags, rules| {
        let tile = from_table(rules, name, flags, 60, Origin::Static);
        onto(grass(0), &[tile]).under(rules).east(WALKER.with(Abilities::FLY), 0)
    };
    assert_eq!(SERVERS.map(|rules| east("hover over", TileFlags::empty(), rules)), [Some(60), Some(60), Some(0)]);
    assert_eq!(SERVERS.map(|rules| east("cloud", TileFlags::HOVER_OVER, rules)), [Some(0), Some(60), Some(0)]);
}

#[test]
fn only_on_modernuo_does_a_marsh_not_carry_a_fish() {
    let marsh = Ground::new(LandId(9), Traits::WET, [0; 4]);
    assert_eq!(SERVERS.map(|rules| onto(marsh, &[]).under(rules).east(FISH, 0)), [None, Some(0), Some(0)]);
}

#[test]
fn only_modernuo_sees_through_items_at_the_ends_of_a_line() {
    let (west, east) = (HERE.at(14), Cell::new(15, 10).at(14));
    for (viewer, end, traits) in [(east, west, Traits::OPAQUE), (west, east, Traits::OPAQUE | Traits::DOOR)] {
        let plot = |rules| Plot::default().with(viewer.cell(), grass(0), &[fixed(tile(traits, 0, 20))]).under(rules);
        assert_eq!(SERVERS.map(|rules| sight::is_clear(&mut plot(rules), viewer, end)), [true, false, false]);
    }
}

#[test]
fn only_modernuo_spawns_under_impassable_land_that_is_absent() {
    let hole = Ground::new(LandId(2), Traits::IMPASSABLE, [10; 4]);
    let height = |rules| spawn::heights(onto(hole, &[floor(0)]).under(rules).column(THERE), Abilities::WALK).next();
    assert_eq!(SERVERS.map(height), [Some(0), None, None]);
}
