//! The kinds of land and item that the sample is made of.
#![allow(missing_docs)]

use swb_rules::{ItemId, LandId, TileFlags, TileInfo, TileTable};

pub const GRASS: LandId = LandId(3);
pub const SAND: LandId = LandId(4);
pub const ROCK: LandId = LandId(5);
pub const SEA: LandId = LandId(6);
pub const RIVERBED: LandId = LandId(7);
pub const COBBLES: LandId = LandId(8);

/// 20 high; blocks steps and sight.
pub const WALL: ItemId = ItemId(1);
pub const FLOOR: ItemId = ItemId(2);
/// Rises by 5.
pub const STAIR: ItemId = ItemId(3);
pub const TREE: ItemId = ItemId(4);
pub const WATER: ItemId = ItemId(5);
/// 20 high; blocks steps and sight.
pub const DOOR: ItemId = ItemId(6);
pub const CRATE: ItemId = ItemId(7);
/// Blocks steps but not sight.
pub const FENCE: ItemId = ItemId(8);
/// A floor that is 3 thick.
pub const DECK: ItemId = ItemId(9);

pub(crate) fn table() -> TileTable {
    let (open, solid, wet) = (TileFlags::empty(), TileFlags::IMPASSABLE, TileFlags::IMPASSABLE | TileFlags::WET);
    let opaque = solid | TileFlags::WALL | TileFlags::NO_SHOOT;
    let mut table = TileTable::default();
    for (id, name, flags) in [
        (GRASS, "grass", open),
        (SAND, "sand", open),
        (ROCK, "rock", solid),
        (SEA, "sea", wet),
        (RIVERBED, "riverbed", solid),
        (COBBLES, "cobblestones", open),
    ] {
        table.set_land(id, TileInfo::new(name, flags, 0));
    }
    for (id, name, flags, height) in [
        (WALL, "stone wall", opaque, 20),
        (FLOOR, "floorboards", TileFlags::SURFACE, 0),
        (STAIR, "stairs", TileFlags::SURFACE | TileFlags::BRIDGE, 5),
        (TREE, "oak tree", solid, 20),
        (WATER, "water", wet, 0),
        (DOOR, "wooden door", opaque | TileFlags::DOOR, 20),
        (CRATE, "crate", solid, 5),
        (FENCE, "fence", solid, 11),
        (DECK, "deck", TileFlags::SURFACE, 3),
    ] {
        table.set_item(id, TileInfo::new(name, flags, height));
    }
    table
}
