//! Scenes that change worlds, terrain that changes under a scene, and the record of changes.

use std::sync::Arc;

use swb_rules::{Area, Cell, Direction, Land, Mover, MultiId, Position};
use swb_runtime::{Change, Item, Mobile, Multi, Query, Serial, World};
use swb_sample::tiles;

use crate::{MAP, baked, meadow, plain_steps, unbaked};

const HERE: Position = Position::new(20, 20, 0);
const FAR: Position = Position::new(50, 50, 0);

fn assert_exact(world: &World, query: &mut Query) {
    for from in world.size().cells().flat_map(|cell| [cell.at(0), cell.at(7)]) {
        assert_eq!(query.steps(world, from, Mover::CREATURE), plain_steps(world, from, Mover::CREATURE), "{from}");
    }
}

fn can_enter(world: &World, query: &mut Query, cell: Cell) -> bool {
    query.step(world, cell.offset(-1, 0).at(0), Direction::East, Mover::CREATURE).is_some()
}

#[test]
fn a_copied_scene_is_judged_on_its_new_terrain() {
    let mut walled = meadow(32);
    walled.add_static(Cell::new(20, 21), tiles::WALL, 0);
    let (mut open, mut walled, mut query) = (baked(&meadow(32)), baked(&walled), Query::new());
    open.scene_mut().add_item(Serial(1), Item::fixed(tiles::CRATE, HERE)).unwrap();
    assert!(can_enter(&open, &mut query, Cell::new(20, 21)));
    let then = open.scene().revision();
    walled.copy_scene_from(&open);
    open.copy_scene_from(&unbaked(&meadow(32)));
    assert!(!can_enter(&walled, &mut query, Cell::new(20, 21)) && !can_enter(&walled, &mut query, HERE.cell()));
    assert!(can_enter(&open, &mut query, HERE.cell()));
    assert!(
        open.scene().changes_since(then, Change::ALL).is_none()
            && walled.scene().changes_since(then, Change::ALL).is_none()
    );
}

#[test]
fn things_beyond_a_small_map_take_effect_on_a_larger_one_and_come_back() {
    let (mut small, mut large, mut query) = (unbaked(&meadow(32)), unbaked(&meadow(64)), Query::new());
    let scene = small.scene_mut();
    scene.add_item(Serial(1), Item::fixed(tiles::CRATE, FAR)).unwrap();
    scene.add_mobile(Serial(1), Mobile::new(Position::new(40, 5, 0))).unwrap();
    scene.place_multi(Serial(1), MultiId::new(100), Position::new(31, 31, 0)).unwrap();
    scene.set_sector_multis(Cell::new(8, 8), &[Multi::known(MultiId::new(100), Position::new(8, 8, 0))]).unwrap();
    let tiles_of = |world: &World, query: &mut Query, cell| query.column(world, cell).tiles.len();
    let parts = tiles_of(&small, &mut query, Cell::new(8, 8));
    large.copy_scene_from(&small);
    assert!(!can_enter(&large, &mut query, FAR.cell()) && !can_enter(&large, &mut query, Cell::new(40, 5)));
    assert!(parts > 0 && tiles_of(&large, &mut query, Cell::new(8, 8)) == parts);
    assert!(tiles_of(&large, &mut query, Cell::new(32, 32)) > 0);
    assert_exact(&large, &mut query);
    small.copy_scene_from(&large);
    assert_eq!(small.scene().mobiles_within(FAR.cell(), 100).count(), 0);
    assert_eq!(small.scene_mut().remove_item(Serial(1)).unwrap().position, FAR);
    assert_exact(&small, &mut query);
}

#[test]
fn terrain_is_replaced_under_a_live_scene() {
    let (mut sample, mut query) = (meadow(64), Query::new());
    let mut world = baked(&sample);
    world.scene_mut().add_item(Serial(1), Item::fixed(tiles::CRATE, FAR)).unwrap();
    world.scene_mut().place_multi(Serial(1), MultiId::new(100), HERE).unwrap();
    assert_exact(&world, &mut query);
    assert!(world.replace_terrain(Arc::new(sample.clone()), sample.identity(MAP)).is_none() && world.bake().is_some());

    sample.set_land(Cell::new(50, 51), Land { id: tiles::GRASS, z: 40 });
    sample.add_static(Cell::new(5, 5), tiles::WALL, 0);
    let then = world.scene().revision();
    let mut identity = sample.identity(MAP);
    identity.fingerprint.0 ^= 1;
    assert!(world.replace_terrain(Arc::new(sample), identity).is_some() && world.bake().is_none());
    assert!(!can_enter(&world, &mut query, Cell::new(5, 5)) && world.scene().item(Serial(1)).is_some());
    assert!(world.scene().changes_since(then, Change::ALL).is_none());
    assert_exact(&world, &mut query);
}

#[test]
fn each_record_of_changes_has_its_own_kinds() {
    let mut world = unbaked(&meadow(64));
    let (scene, around) = (world.scene_mut(), |at: Position| Area::around(at.cell(), 1));
    scene.add_mobile(Serial(1), Mobile::new(HERE)).unwrap();
    let (then, door) = (scene.revision(), Position::new(5, 5, 0));
    scene.add_item(Serial(1), Item::fixed(tiles::DOOR, door)).unwrap();
    scene.move_mobile(Serial(1), FAR).unwrap();
    assert!(scene.changes_since(then, &[Change::Tiles]).unwrap().eq([door].map(around)));
    assert!(scene.changes_since(then, &[Change::Tiles, Change::Opening]).unwrap().eq([door, HERE].map(around)));
    assert!(scene.changes_since(then, Change::ALL).unwrap().eq([door, HERE, FAR].map(around)));
}
