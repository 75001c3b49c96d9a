//! Places where a bake and the live rule part, and the chunk alone does not show it.

use swb_rules::{Cell, Direction, ItemId, Land, Mover, Terrain, TileFlags, TileInfo};
use swb_runtime::{Lookup, Query};
use swb_sample::tiles;

use crate::{Sample, baked, meadow};

const HERE: Cell = Cell::new(9, 15);
const EAST: Cell = Cell::new(10, 15);

fn stand_on(sample: &mut Sample, flags: TileFlags, z: i8, height: u8) {
    sample.table.set_item(ItemId(99), TileInfo::new("plinth", flags, height));
    sample.add_static(HERE, ItemId(99), z);
}

/// The landing to the east that the bake holds, and the one that a step gives.
fn east(sample: &Sample, z: i16) -> (i8, Option<i16>) {
    let (world, mut query) = (baked(sample), Query::new());
    let Lookup::Hit(entry) = query.lookup(&world, HERE.at(z)) else { panic!("{z} is not a stored height") };
    (entry.walk.heights[Direction::East.index()], query.step(&world, HERE.at(z), Direction::East, Mover::PET))
}

#[test]
fn a_neighbour_whose_strata_did_not_fit() {
    let mut sample = meadow(16);
    for cell in sample.size().cells().take(229) {
        (-7..=7).filter(|&storey| storey != 0).for_each(|storey| sample.add_static(cell, tiles::FLOOR, storey * 16));
    }
    stand_on(&mut sample, TileFlags::SURFACE, 0, 20);
    sample.add_static(EAST, tiles::FLOOR, 20);
    sample.add_static(EAST, tiles::FLOOR, 60);
    assert_eq!(east(&sample, 20), (0, Some(20)));
}

#[test]
fn a_neighbour_whose_second_surface_is_past_the_cap() {
    let mut sample = meadow(16);
    stand_on(&mut sample, TileFlags::SURFACE, 0, 20);
    [0; 15].into_iter().chain([20]).for_each(|z| sample.add_static(EAST, tiles::FLOOR, z));
    assert_eq!(east(&sample, 20), (0, Some(20)));
}

#[test]
fn a_landing_that_wrapped() {
    let mut sample = meadow(16);
    stand_on(&mut sample, TileFlags::SURFACE | TileFlags::BRIDGE, -127, 255);
    sample.set_land(EAST, Land { id: tiles::ROCK, z: 0 });
    sample.add_static(EAST, tiles::DECK, 126);
    assert_eq!(east(&sample, 0), (-127, Some(129)));
}

#[test]
fn a_neighbour_whose_ground_was_lost_to_the_clamp() {
    let mut sample = meadow(32);
    sample.size().cells().for_each(|cell| sample.set_land(cell, Land { id: tiles::GRASS, z: -128 }));
    stand_on(&mut sample, TileFlags::SURFACE, -128, 16);
    sample.add_static(EAST, tiles::FLOOR, -112);
    assert_eq!(east(&sample, -112), (-128, Some(-112)));
}
