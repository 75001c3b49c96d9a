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

/// `radarcol.mul`, with colours of the sample's own.
pub(crate) fn colour_file() -> Vec<u8> {
    const FIRST_ITEM: usize = 0x4000;
    let land = [
        (GRASS, [10, 16, 7]),
        (SAND, [25, 22, 15]),
        (ROCK, [18, 17, 17]),
        (SEA, [4, 10, 16]),
        (RIVERBED, [11, 9, 6]),
        (COBBLES, [18, 17, 15]),
    ];
    let items = [
        (WALL, [17, 17, 18]),
        (FLOOR, [19, 14, 8]),
        (STAIR, [24, 20, 13]),
        (TREE, [7, 16, 5]),
        (WATER, [5, 13, 19]),
        (DOOR, [16, 9, 4]),
        (CRATE, [21, 16, 9]),
        (FENCE, [18, 14, 10]),
        (DECK, [21, 19, 16]),
    ];
    let mut entries = vec![0_u16; 2 * FIRST_ITEM];
    let land = land.into_iter().map(|(id, colour)| (usize::from(id.0), colour));
    for (entry, [red, green, blue]) in land.chain(items.map(|(id, colour)| (FIRST_ITEM + usize::from(id.0), colour))) {
        entries[entry] = red << 10 | green << 5 | blue;
    }
    entries.into_iter().flat_map(u16::to_le_bytes).collect()
}
