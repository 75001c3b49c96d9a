//! The line-of-sight scenarios, by the plain rule and through the cache.

use swb_rules::{
    Cell, ItemId, Land, Position, TileFlags, TileInfo,
    sight::{self, Line, eyes},
};
use swb_runtime::{Item, Query, Serial, World};
use swb_sample::tiles;

use crate::{Sample, meadow, unbaked};

const VIEWER: Position = Position::new(100, 100, 0);

fn sees(world: &World, x: i32) -> bool {
    let (viewer, end) = (eyes(VIEWER), eyes(Position::new(x, 100, 0)));
    let is_clear = Query::new().has_sight(world, viewer, end);
    assert_eq!(is_clear, sight::is_clear(&mut world.plain(), viewer, end));
    is_clear
}

fn after(change: impl FnOnce(&mut Sample)) -> World {
    let mut sample = meadow(136);
    change(&mut sample);
    unbaked(&sample)
}

fn with_static(x: i32, flags: TileFlags, base: i8, height: u8) -> World {
    after(|sample| {
        sample.table.set_item(ItemId(99), TileInfo::new("screen", flags, height));
        sample.add_static(Cell::new(x, 100), ItemId(99), base);
    })
}

#[test]
fn los_1_a_static_blocks_only_where_it_touches_the_line() {
    let clear = [(0, 14), (15, 5), (0, 13), (16, 5)]
        .map(|(base, height)| sees(&with_static(103, TileFlags::NO_SHOOT, base, height), 106));
    assert_eq!(clear, [false, false, true, true]);
    assert!(sees(&with_static(103, TileFlags::IMPASSABLE, 0, 20), 106));
}

#[test]
fn los_2_the_samples_are_the_same_from_either_end() {
    let (a, b) = (eyes(VIEWER), eyes(Position::new(104, 102, 0)));
    for line in [Line::new(a, b), Line::new(b, a)] {
        let mut samples = Vec::new();
        line.unwrap().all(|sample| {
            samples.push(sample);
            true
        });
        assert_eq!(
            samples,
            [(100, 100), (101, 100), (102, 101), (103, 101), (104, 102)].map(|(x, y)| Position::new(x, y, 14))
        );
    }
}

#[test]
fn los_3_range_ridges_and_voids() {
    assert_eq!([125, 126].map(|x| sees(&after(|_| ()), x)), [true, false]);
    for land in [Land { id: tiles::GRASS, z: 20 }, Land { id: sight::VOID, z: 0 }] {
        assert!(!sees(&after(|sample| sample.set_land(Cell::new(103, 100), land)), 106));
    }
}

#[test]
fn los_4_what_stands_on_either_end() {
    let past_door = [103, 100, 106].map(|x| {
        let mut world = after(|_| ());
        world.scene_mut().add_item(Serial(1), Item::fixed(tiles::DOOR, Position::new(x, 100, 0))).unwrap();
        sees(&world, 106)
    });
    assert_eq!(past_door, [false, true, true]);
    assert_eq!([100, 106].map(|x| sees(&with_static(x, TileFlags::NO_SHOOT, 0, 20), 106)), [false, true]);
}
