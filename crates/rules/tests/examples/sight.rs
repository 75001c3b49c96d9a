//! Line of sight. The eyes of a mobile on the ground are at height 14.

use swb_rules::sight::{self, Line, eyes};

use crate::plot::*;

const WEST: Cell = Cell::new(10, 10);
const MIDWAY: Cell = Cell::new(13, 10);
const EAST: Cell = Cell::new(16, 10);

fn screen(z: i16, height: u8) -> Tile {
    tile(Traits::OPAQUE, z, height)
}

fn sees(mut plot: Plot, viewer: Cell, other: Cell) -> bool {
    sight::is_clear(&mut plot, eyes(viewer.at(0)), eyes(other.at(0)))
}

/// Whether the mobile in the west sees the one in the east, past this.
fn sees_past(ground: Ground, tiles: &[Tile]) -> bool {
    sees(Plot::default().with(MIDWAY, ground, tiles), WEST, EAST)
}

/// Whether the west sees the east, and whether the east sees the west, with a tile on one cell.
fn both_ways(cell: Cell, tile: Tile) -> [bool; 2] {
    [(WEST, EAST), (EAST, WEST)]
        .map(|(viewer, other)| sees(Plot::default().with(cell, grass(0), &[tile]), viewer, other))
}

#[test]
fn a_tile_blocks_if_it_reaches_the_line_or_starts_one_above_it() {
    assert_eq!([screen(0, 13), screen(0, 14)].map(|tile| sees_past(grass(0), &[tile])), [true, false]);
    assert_eq!([screen(15, 5), screen(16, 5)].map(|tile| sees_past(grass(0), &[tile])), [false, true]);
}

#[test]
fn a_stair_blocks_with_half_its_height() {
    let stairs = [27, 28].map(|height| tile(Traits::OPAQUE | Traits::BRIDGE, 0, height));
    assert_eq!(stairs.map(|tile| sees_past(grass(0), &[tile])), [true, false]);
}

#[test]
fn mobiles_and_tiles_that_are_only_impassable_do_not_block() {
    assert!(sees_past(grass(0), &[wall(0)]));
    assert!(sees(Plot::default().with_mobile(MIDWAY.at(0)), WEST, EAST));
}

#[test]
fn land_blocks_between_its_lowest_and_its_highest_corner() {
    assert_eq!([13, 14].map(|top| sees_past(slope([0, 0, 0, top]), &[])), [true, false]);
    assert!(sees_past(grass(30), &[]), "the line passes under a plateau");
    assert!(sees_past(cave_mouth(14), &[]));
}

#[test]
fn the_void_blocks_unless_something_visible_is_on_it() {
    let void = Ground::new(sight::VOID, Traits::empty(), [0; 4]);
    let invisible = Tile { origin: Origin::Item { movable: false, visible: false }, ..floor(0) };
    assert!(!sees_past(void, &[]) && !sees_past(void, &[invisible]));
    assert!(sees_past(void, &[floor(0)]));
}

#[test]
fn sight_reaches_25_cells_along_each_axis() {
    let sees_at = |dx, dy| sees(Plot::default(), WEST, WEST.offset(dx, dy));
    assert_eq!([sees_at(25, 25), sees_at(26, 0), sees_at(0, 26)], [true, false, false]);
}

#[test]
fn the_same_cells_are_sampled_whoever_looks() {
    let (one, other) = (Position::new(100, 100, 14), Position::new(104, 102, 14));
    let expected = [(100, 100), (101, 100), (102, 101), (103, 101), (104, 102)].map(|(x, y)| Position::new(x, y, 14));
    for line in [Line::new(one, other), Line::new(other, one)] {
        let mut samples = Vec::new();
        line.unwrap().all(|sample| {
            samples.push(sample);
            true
        });
        assert_eq!(samples, expected);
    }
}

#[test]
fn a_mobile_inside_a_static_can_be_seen_and_cannot_see_out() {
    assert_eq!(both_ways(EAST, screen(0, 20)), [true, false]);
    assert_eq!(both_ways(WEST, screen(0, 20)), [false, true]);
}

#[test]
fn a_door_blocks_between_two_mobiles_and_not_on_the_cell_of_either() {
    let door = fixed(tile(Traits::OPAQUE | Traits::DOOR, 0, 20));
    assert_eq!([WEST, MIDWAY, EAST].map(|cell| both_ways(cell, door)), [[true; 2], [false; 2], [true; 2]]);
}

#[test]
fn other_items_are_ignored_at_the_eastern_end_only() {
    assert_eq!(both_ways(EAST, fixed(screen(0, 20))), [true, true]);
    assert_eq!(both_ways(WEST, fixed(screen(0, 20))), [false, true]);
}
