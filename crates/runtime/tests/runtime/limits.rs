//! Scenes far beyond any shard's are answered, or refused by a stated limit.

use swb_rules::{Cell, Design, Direction, Mover, Part, Position};
use swb_runtime::{CustomDesign, Item, Mobile, Multi, Query, Scene, SceneError, Serial};
use swb_sample::tiles;

use crate::{meadow, unbaked};

const HERE: Position = Position::new(20, 20, 0);
const SPARE: Serial = Serial(u32::MAX);

fn tower(parts: usize) -> Design {
    Design::new(vec![Part { id: tiles::FLOOR, dx: 0, dy: 0, dz: 0 }; parts])
}

#[test]
fn a_cell_takes_a_limited_number_of_items_however_they_come() {
    let mut world = unbaked(&meadow(64));
    let (scene, item, full) =
        (world.scene_mut(), Item::fixed(tiles::FLOOR, HERE), SceneError::TooManyItems(HERE.cell()));
    let mut list: Vec<_> = (0..Scene::MAX_STACK as u32).map(|serial| (Serial(serial), item)).collect();
    scene.set_sector_items(HERE.cell(), &list).unwrap();
    assert_eq!(scene.add_item(SPARE, item), Err(full));
    scene.add_item(SPARE, Item::fixed(tiles::FLOOR, Position::new(5, 5, 0))).unwrap();
    assert_eq!(scene.move_item(SPARE, HERE), Err(full));
    list.push((SPARE, item));
    assert_eq!(scene.set_sector_items(HERE.cell(), &list), Err(full));
    assert_eq!(scene.item(SPARE).unwrap().position, Position::new(5, 5, 0));
    assert_eq!(scene.move_item(Serial(0), HERE.cell().at(9)), Ok(()));
}

#[test]
fn a_sector_takes_a_limited_stack_of_parts() {
    let mut world = unbaked(&meadow(64));
    let (scene, full) = (world.scene_mut(), Err(SceneError::TooManyParts(Cell::new(16, 16))));
    scene.place_multi(Serial(1), tower(Scene::MAX_STACK), HERE).unwrap();
    assert_eq!(scene.move_multi(Serial(1), Position::new(21, 20, 0)), Ok(()));
    assert_eq!(scene.place_multi(SPARE, tower(1), HERE), full);
    assert_eq!(scene.redesign_multi(Serial(1), tower(Scene::MAX_STACK + 1)), full);
    let too_tall = Multi::custom(&CustomDesign::new(tower(Scene::MAX_STACK + 1)), HERE);
    assert_eq!(scene.set_sector_multis(HERE.cell(), &[too_tall]), full);
    scene.remove_multi(Serial(1)).unwrap();
    assert_eq!(scene.place_multi(SPARE, tower(1), HERE), Ok(()));
}

#[test]
fn sparse_designs_are_refused_once_they_reach_into_too_many_sectors() {
    let mut world = unbaked(&meadow(1600));
    let part = |number: i16| Part { id: tiles::FLOOR, dx: number % 100 * 16, dy: number / 100 * 16, dz: 0 };
    let design = Design::new((0..10_000).map(part).collect());
    let mut place = |serial| world.scene_mut().place_multi(Serial(serial), design.clone(), Position::new(8, 8, 0));
    assert_eq!(
        (0..1000).find_map(|serial| Some((serial, place(serial).err()?))),
        Some((100, SceneError::TooManyMultis))
    );
    assert_eq!(world.scene_mut().move_multi(Serial(0), Position::new(9, 8, 0)), Ok(()));
}

#[test]
fn a_sector_takes_any_number_of_mobiles() {
    let (mut world, mut query) = (unbaked(&meadow(64)), Query::new());
    let (serials, west) = ((0..200_000).map(Serial), Position::new(19, 20, 0));
    serials.clone().for_each(|serial| world.scene_mut().add_mobile(serial, Mobile::new(HERE)).unwrap());
    assert_eq!(query.step(&world, west, Direction::East, Mover::CREATURE), None);
    serials.for_each(|serial| world.scene_mut().move_mobile(serial, Position::new(40, 40, 0)).unwrap());
    assert_eq!(query.step(&world, west, Direction::East, Mover::CREATURE), Some(0));
}
