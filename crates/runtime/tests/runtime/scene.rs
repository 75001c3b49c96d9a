//! Changes to a scene, and the answers that they leave alone.

use swb_rules::{Area, Cell, Design, Direction, Land, Mover, MultiId, Part, Position, Surroundings};
use swb_runtime::{Item, Mobile, Query, SceneError, Serial, World};
use swb_sample::tiles;

use crate::{baked, meadow, plain_steps};

const ONE: Serial = Serial(1);
const HERE: Position = Position::new(30, 30, 0);

fn platform(heights: &[i16]) -> Design {
    let at =
        |cell: Cell| heights.iter().map(move |&dz| Part { id: tiles::FLOOR, dx: cell.x as i16, dy: cell.y as i16, dz });
    Design::new(Area::around(Cell::default(), 3).cells().flat_map(at).collect())
}

fn ask(world: &World, query: &mut Query, area: Area, z: i16) -> swb_runtime::StepCounters {
    query.reset_counters();
    for from in area.cells().map(|cell| cell.at(z)) {
        assert_eq!(query.steps(world, from, Mover::PET), plain_steps(world, from, Mover::PET), "from {from}");
    }
    query.counters().steps
}

#[test]
fn refused_changes_say_why_and_change_nothing() {
    let (mut world, unknown) = (baked(&meadow(64)), MultiId::new(999));
    let scene = world.scene_mut();
    assert_eq!(scene.place_multi(ONE, unknown, HERE), Err(SceneError::UnknownDesign(unknown)));
    assert_eq!(scene.move_multi(ONE, HERE), Err(SceneError::UnknownSerial(ONE)));
    assert_eq!(scene.move_item(ONE, HERE), Err(SceneError::UnknownSerial(ONE)));
    assert_eq!(scene.remove_mobile(ONE), Err(SceneError::UnknownSerial(ONE)));
    scene.place_multi(ONE, MultiId::new(0x4000 + 100), HERE).unwrap();
    scene.add_mobile(ONE, Mobile::new(HERE)).unwrap();
    let revision = scene.revision();
    assert_eq!(scene.turn_multi(ONE, unknown), Err(SceneError::UnknownDesign(unknown)));
    assert_eq!(scene.place_multi(ONE, Design::default(), HERE), Err(SceneError::SerialInUse(ONE)));
    assert_eq!(scene.add_mobile(ONE, Mobile::new(HERE)), Err(SceneError::SerialInUse(ONE)));
    assert_eq!(scene.revision(), revision);
    assert_eq!(scene.remove_multi(ONE), Ok(()));
}

#[test]
fn only_cells_that_a_multi_covers_or_touches_fall_through_and_every_floor_is_cached() {
    let (mut world, mut query, area) = (baked(&meadow(64)), Query::new(), Area::around(HERE.cell(), 10));
    world.scene_mut().place_multi(ONE, platform(&[2, 22]), HERE).unwrap();
    assert_eq!(ask(&world, &mut query, area, 0).baked, 21 * 21 - 9 * 9);
    for z in [2, 22] {
        ask(&world, &mut query, area, z);
    }
    for z in [0, 2, 22] {
        assert_eq!(ask(&world, &mut query, area, z).cached_in_scene, 9 * 9);
    }
    world.scene_mut().add_item(ONE, Item::movable(tiles::CRATE, HERE)).unwrap();
    assert_eq!(ask(&world, &mut query, area, 22).cached_in_scene, 9 * 9 - 9);
    world.scene_mut().remove_item(ONE).unwrap();
    world.scene_mut().remove_multi(ONE).unwrap();
    assert_eq!(ask(&world, &mut query, area, 0).baked, 21 * 21);
}

#[test]
fn a_decks_answers_survive_the_boats_move_until_the_ground_comes_through_it() {
    let mut sample = meadow(64);
    sample.set_land(Cell::new(50, 30), Land { id: tiles::GRASS, z: 30 });
    let (mut world, mut query) = (baked(&sample), Query::new());
    world.scene_mut().set_designs([(MultiId::new(5), platform(&[3]).into())]);
    world.scene_mut().place_multi(ONE, MultiId::new(5), HERE).unwrap();
    assert_eq!(ask(&world, &mut query, Area::around(HERE.cell(), 4), 3).shared, 0);
    let mut shared_at = |to: Position| {
        world.scene_mut().move_multi(ONE, to).unwrap();
        ask(&world, &mut query, Area::around(to.cell(), 4), to.z + 3).shared
    };
    assert_eq!(shared_at(Position::new(31, 30, 0)), 5 * 5);
    assert_eq!(shared_at(Position::new(10, 47, 40)), 5 * 5);
    assert_eq!(shared_at(Position::new(50, 30, 0)), 5 * 5 - 4 * 4);
    assert_eq!(shared_at(Position::new(10, 10, -3)), 0);
}

#[test]
fn a_movers_own_mobile_is_not_in_the_way_of_its_route() {
    let (mut world, mut query, beside) = (baked(&meadow(64)), Query::new(), Position::new(31, 30, 0));
    world.scene_mut().add_mobile(ONE, Mobile::new(HERE)).unwrap();
    let mut west = |own| query.route_steps(&world, beside, Mover::PET, Cell::default(), own).landing(Direction::West);
    assert_eq!([west(None), west(Some(ONE))], [None, Some(0)]);
}

#[test]
fn mobiles_are_found_by_range() {
    let mut world = baked(&meadow(64));
    let cells: Vec<_> = Area::around(HERE.cell(), 40).cells().step_by(7).collect();
    for (serial, cell) in (0..).map(Serial).zip(&cells) {
        world.scene_mut().add_mobile(serial, Mobile::new(HERE)).unwrap();
        world.scene_mut().move_mobile(serial, cell.at(0)).unwrap();
    }
    for range in [0, 1, 5, 18, u32::MAX] {
        let mut found: Vec<_> =
            world.scene().mobiles_within(HERE.cell(), range).map(|(serial, _)| serial.0 as usize).collect();
        found.sort_unstable();
        let is_near =
            |&number: &usize| world.size().contains(cells[number]) && cells[number].range_to(HERE.cell()) <= range;
        assert_eq!(found, (0..cells.len()).filter(is_near).collect::<Vec<_>>());
    }
}

#[test]
fn the_columns_of_an_area_are_those_of_its_cells() {
    let (mut world, mut query) = (baked(&swb_sample::awkward(3)), Query::new());
    world.scene_mut().place_multi(ONE, platform(&[2]), Position::new(15, 15, 0)).unwrap();
    for area in [world.size().area().widened(20), Area::around(Cell::new(i32::MAX, i32::MIN), 3)] {
        let (mut plain, mut cells) = (world.plain(), area.cells());
        query.for_each_column(&world, area, |cell, column| {
            let expected = plain.column(cell);
            assert_eq!((Some(cell), column.ground, column.tiles), (cells.next(), expected.ground, expected.tiles));
        });
        assert_eq!(cells.next(), None);
    }
}

#[test]
fn a_part_that_rises_past_127_wraps_round() {
    let (mut world, mut query) = (baked(&meadow(32)), Query::new());
    let tower = Design::new(vec![Part { id: tiles::WALL, dx: 0, dy: 0, dz: 30 }]);
    world.scene_mut().place_multi(Serial(1), tower, Position::new(9, 9, 100)).unwrap();
    assert_eq!(query.column(&world, Cell::new(9, 9)).tiles[0].z, -126);
}

#[test]
fn a_multi_hides_a_later_one_where_its_rectangle_has_no_part() {
    let (mut world, mut query) = (baked(&meadow(64)), Query::new());
    let wall = |dx, dy| Design::new(vec![Part { id: tiles::WALL, dx, dy, dz: 0 }]);
    let mut can_pass = |world: &_| query.step(world, Position::new(19, 40, 0), Direction::East, Mover::PET).is_some();
    world.scene_mut().place_multi(Serial(1), wall(40, 40), Position::new(5, 5, 0)).unwrap();
    world.scene_mut().place_multi(Serial(2), wall(0, 0), Position::new(20, 40, 0)).unwrap();
    assert!(can_pass(&world));
    world.scene_mut().move_multi(Serial(1), Position::new(6, 5, 0)).unwrap();
    assert!(can_pass(&world));
    // In other sectors, it comes after the second.
    world.scene_mut().move_multi(Serial(1), Position::new(9, 5, 0)).unwrap();
    assert!(!can_pass(&world));
}
