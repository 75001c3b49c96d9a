//! Values as users write them, and the tile table's flags as the rules read them.

use swb_rules::{TileFlags, TileInfo, TileTable};

use crate::plot::*;

#[test]
fn a_mover_is_one_kind_and_any_abilities() {
    assert_eq!("swim".parse(), Ok(AMPHIBIAN));
    assert_eq!("Player, DEAD".parse(), Ok(ghost(Mover::PLAYER)));
    let complaint = |text: &str| text.parse::<Mover>().unwrap_err().to_string();
    assert!(complaint("pet,player").starts_with("\"player\" is not part of a mover"));
    assert!(complaint("pet,swims").starts_with("\"swims\" is not part of a mover"));
}

#[test]
fn directions_go_clockwise_from_north_where_y_is_less() {
    let names = ["n", "NE", "e", "SE", "s", "SW", "w", "NW"];
    let cells = [(10, 9), (11, 9), (11, 10), (11, 11), (10, 11), (9, 11), (9, 10), (9, 9)];
    assert_eq!(names.map(|name| name.parse::<Direction>().unwrap()), Direction::ALL);
    assert_eq!(Direction::ALL.map(|direction| HERE.neighbour(direction)), cells.map(|(x, y)| Cell::new(x, y)));
    assert_eq!(Direction::North.turned(-1), Direction::NorthWest);
}

#[test]
fn each_side_of_a_size_is_from_1_to_65535() {
    let sizes = ["7168x4096", "1X65535", "0x8", "65536x8", "8"].map(|text| text.parse().ok());
    assert_eq!(sizes, [Some(MapSize::new(7168, 4096)), Some(MapSize::new(1, 65535)), None, None, None]);
}

#[test]
fn the_rules_read_a_tiles_flags_and_one_special_name() {
    let traits = |name, flags| {
        let mut table = TileTable::default();
        table.set_item(ItemId(7), TileInfo::new(name, flags, 0));
        table.tile(ItemId(7), 0, Origin::Static).traits
    };
    assert_eq!([TileFlags::WINDOW, TileFlags::NO_SHOOT].map(|flags| traits("", flags)), [Traits::OPAQUE; 2]);
    assert_eq!(traits("stone wall", TileFlags::WALL), Traits::empty());
    assert_eq!(traits("Hover Over", TileFlags::empty()), Traits::HOVER);
    assert_eq!(traits("hover over me", TileFlags::empty()), Traits::empty());
}
