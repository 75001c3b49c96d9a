//! Stepping among the items that a shard places.

use crate::plot::*;

#[test]
fn a_movable_item_is_never_landed_on_and_stops_all_but_climbers() {
    assert_eq!(onto(grass(0), &[fixed(block(0, 2))]).east(WALKER, 0), Some(2));
    let mut plot = onto(grass(0), &[movable(block(0, 2))]);
    assert_eq!([WALKER, WALKER.with(Abilities::OBSTACLES)].map(|mover| plot.east(mover, 0)), [None, Some(0)]);
    assert_eq!(onto(grass(0), &[fixed(wall(0))]).east(WALKER.with(Abilities::OBSTACLES), 0), None);
}

#[test]
fn a_movable_item_still_gives_footing() {
    // Standing halfway up a movable ramp, the mover reaches from its top.
    let mut plot = from(grass(0), &[movable(stair(0, 10))]).with(THERE, grass(12), &[]);
    assert_eq!([WALKER, WALKER.with(Abilities::OBSTACLES)].map(|mover| plot.east(mover, 5)), [Some(12), None]);
}

#[test]
fn ghosts_and_door_openers_pass_doors_that_are_items() {
    let door = tile(Traits::IMPASSABLE | Traits::DOOR, 0, 20);
    let movers = [Mover::PLAYER, ghost(Mover::PLAYER), WALKER.with(Abilities::DOORS)];
    let landings = |tile| movers.map(|mover| onto(grass(0), &[tile]).east(mover, 0));
    assert_eq!(landings(fixed(door)), [None, Some(0), Some(0)]);
    assert_eq!(landings(door), [None; 3], "a door that is part of the map is a wall");
    for id in [0x692, 0x6F5, 0x6F6, 0x846, 0x873] {
        let unflagged = Tile { id: ItemId(id), ..fixed(wall(0)) };
        assert_eq!(landings(unflagged), [None, Some(0), Some(0)], "{id:#X} counts as a door without the flag");
    }
}

#[test]
fn spell_fields_stop_players_only_in_felucca() {
    for id in [0x82, 0x3946, 0x3956] {
        let plot = || onto(grass(0), &[Tile { id: ItemId(id), ..fixed(wall(0)) }]);
        assert_eq!(plot().east(Mover::PLAYER, 0), Some(0));
        assert_eq!(plot().in_felucca().east(Mover::PLAYER, 0), None);
        assert_eq!(plot().east(WALKER, 0), None);
    }
}

#[test]
fn an_item_that_is_not_solid_does_not_count_even_for_a_flier() {
    let flier = WALKER.with(Abilities::FLY);
    assert_eq!(onto(grass(0), &[fixed(tile(Traits::HOVER, 60, 0))]).east(flier, 0), Some(0));
    assert_eq!(onto(grass(0), &[fixed(tile(Traits::HOVER | Traits::SURFACE, 60, 0))]).east(flier, 0), Some(60));
}
