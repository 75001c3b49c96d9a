//! Places to stand.

use swb_rules::{Abilities, Area, Cell, Mover, Position};
use swb_runtime::{Item, Query, Serial};
use swb_sample::{awkward, awkward_mover, tiles};

use crate::{meadow, unbaked};

const HERE: Cell = Cell::new(10, 10);

#[test]
fn heights_are_those_with_room_that_are_not_buried() {
    let mut sample = meadow(32);
    for z in [50, -40, 20, 25] {
        sample.add_static(HERE, tiles::FLOOR, z);
    }
    let (mut world, mut query) = (unbaked(&sample), Query::new());
    assert_eq!(query.standing_heights(&world, HERE, Mover::PLAYER), [-40, 0, 25, 50]);
    world.scene_mut().add_item(Serial(1), Item::fixed(tiles::FLOOR, HERE.at(-5))).unwrap();
    assert_eq!(query.standing_heights(&world, HERE, Mover::PLAYER), [-40, 0, 25, 50]);
    assert_eq!(query.lowest_place(&world, HERE, Mover::PLAYER), Some(HERE.at(-40)));
    let fish = Mover::CREATURE.with(Abilities::SWIM).without(Abilities::WALK);
    assert_eq!(query.lowest_place(&world, HERE, fish), None);
    assert_eq!(query.lowest_place(&world, Cell::new(-1, 3), Mover::PLAYER), None);
}

#[test]
fn the_nearest_place_is_beside_a_wall_and_not_on_the_roof() {
    let mut sample = meadow(32);
    Area::around(HERE, 1).cells().for_each(|cell| sample.add_static(cell, tiles::WALL, 0));
    sample.add_static(HERE, tiles::FLOOR, 40);
    let (world, mut query) = (unbaked(&sample), Query::new());
    let mut nearest = |near, range| query.nearest_place(&world, near, Mover::PLAYER, range);
    assert_eq!(nearest(HERE.at(0), 5), Some(Position::new(10, 8, 0)));
    assert_eq!(nearest(HERE.at(0), 1), Some(HERE.at(40)));
    assert_eq!(nearest(Position::new(-3, 5, 9), 3), Some(Position::new(0, 5, 0)));
    assert_eq!(nearest(Position::new(i32::MIN, 5, 9), u8::MAX), None);
}

#[test]
fn every_step_ends_at_a_standing_height() {
    let (mut query, mut rng) = (Query::new(), fastrand::Rng::with_seed(1));
    for seed in 0..8 {
        let (world, mover) = (unbaked(&awkward(seed)), awkward_mover(&mut rng));
        for from in world.size().cells().map(|cell| cell.at(rng.i16(-30..60))) {
            for (direction, z) in query.steps(&world, from, mover).iter() {
                assert!(query.standing_heights(&world, from.cell().neighbour(direction), mover).contains(&z));
            }
        }
    }
}
