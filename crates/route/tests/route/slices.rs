//! Searches that are advanced a little at a time, in a world that goes on changing.

use swb_route::{Goal, Outcome, Request, Search, SearchProgress};
use swb_rules::{Area, Cell, Land, Mover, Position};
use swb_runtime::{Item, Mobile, Query, Serial, World};
use swb_sample::tiles;

use crate::{
    cheapest::{assert_true, request, scatter, setting},
    meadow, ring, unbaked,
};

const GATE: Position = Position::new(30, 5, 0);

pub fn finish(world: &mut World, search: &mut Search, slice: u32, mut between: impl FnMut(&mut World, u32)) -> Outcome {
    let mut query = Query::new();
    for number in 0..100_000 {
        let before = search.expanded();
        let outcome = search.poll(world, &mut query, slice);
        assert!(search.expanded() - before <= slice);
        if let SearchProgress::Done(outcome) = outcome {
            assert!(!search.is_running());
            return outcome;
        }
        between(world, number);
    }
    panic!("the search does not end");
}

/// A wall down x = 30, with gaps at the gate and far to the south.
fn walled() -> (World, Request) {
    let mut sample = meadow(64);
    (0..62).filter(|&y| y != GATE.y).for_each(|y| sample.add_static(Cell::new(30, y), tiles::WALL, 0));
    (unbaked(&sample), Request::new(Position::new(25, 5, 0), Goal::at(Position::new(60, 5, 0)), Mover::PLAYER))
}

#[test]
fn the_outcome_is_true_of_the_world_when_it_is_given() {
    let (mut search, mut found) = (Search::new(), 0);
    for seed in 100..140 {
        let (mut world, mut rng) = setting(seed);
        for _ in 0..8 {
            let (request, slice) = (request(&world, &mut rng), rng.choice([3, 20, 150]).unwrap());
            search.start(request);
            let outcome =
                finish(&mut world, &mut search, slice, |world, _| (0..2).for_each(|_| scatter(world, &mut rng)));
            found += usize::from(assert_true(&world, request, &outcome));
        }
    }
    assert!(found > 60, "{found}");
}

#[test]
fn a_gate_that_opens_or_shuts_behind_the_search_is_noticed() {
    type Change = fn(&mut World);
    let shut: Change = |world| world.scene_mut().add_item(Serial(1), Item::fixed(tiles::DOOR, GATE)).unwrap();
    let open: Change = |world| _ = world.scene_mut().remove_item(Serial(1)).unwrap();
    let arrive: Change = |world| world.scene_mut().add_mobile(Serial(1), Mobile::new(GATE)).unwrap();
    let leave: Change = |world| _ = world.scene_mut().remove_mobile(Serial(1)).unwrap();
    let nothing: Change = |_| ();
    for (before, during, is_open) in
        [(shut, open, true), (arrive, leave, true), (nothing, shut, false), (nothing, arrive, false)]
    {
        let ((mut world, request), mut search) = (walled(), Search::new());
        before(&mut world);
        search.start(request);
        let outcome =
            finish(&mut world, &mut search, 10, |world, number| if number == 2 { during } else { nothing }(world));
        assert_true(&world, request, &outcome);
        assert_eq!(matches!(outcome, Outcome::Found(route) if route.cost() == 350), is_open);
    }
}

#[test]
fn a_room_that_opens_during_the_flood_is_not_called_sealed() {
    let (goal, mut search) = (Position::new(60, 60, 0), Search::new());
    let (door, mut sample) = (Position::new(50, 60, 0), meadow(128));
    ring(goal.cell(), 10).filter(|&cell| cell != door.cell()).for_each(|cell| sample.add_static(cell, tiles::WALL, 0));
    (1..128).for_each(|y| sample.add_static(Cell::new(45, y), tiles::WALL, 0));
    let request = Request::new(Position::new(40, 60, 0), Goal::at(goal), Mover::PET).with_budget(u32::MAX);
    for opens_after in 0..40 {
        let mut world = unbaked(&sample);
        world.scene_mut().add_mobile(Serial(1), Mobile::new(door)).unwrap();
        search.start(request);
        let outcome = finish(&mut world, &mut search, 50, |world, number| {
            if number == opens_after {
                world.scene_mut().remove_mobile(Serial(1)).unwrap();
            }
        });
        assert_true(&world, request, &outcome);
    }
}

#[test]
fn bustle_in_the_explored_area_costs_no_new_start() {
    let ((mut world, request), mut search) = (walled(), Search::new());
    world.scene_mut().add_item(Serial(1), Item::fixed(tiles::DOOR, GATE)).unwrap();
    search.run(&world, &mut Query::new(), request);
    let undisturbed = search.expanded();
    world.scene_mut().add_item(Serial(2), Item::movable(tiles::CRATE, Position::new(20, 2, 0))).unwrap();
    world.scene_mut().add_mobile(Serial(2), Mobile::new(Position::new(22, 2, 0))).unwrap();
    search.start(request);
    let outcome = finish(&mut world, &mut search, 10, |world, number| {
        world.scene_mut().move_item(Serial(2), Position::new(20, number as i32 % 4, 0)).unwrap();
        world.scene_mut().move_mobile(Serial(2), Position::new(22, number as i32 % 4, 0)).unwrap();
    });
    assert_true(&world, request, &outcome);
    assert!(search.expanded() < undisturbed * 11 / 10);
}

#[test]
fn another_world_or_a_flood_of_changes_starts_it_again() {
    let ((mut world, request), mut search, mut query) = (walled(), Search::new(), Query::new());
    search.start(request);
    assert_eq!(search.poll(&unbaked(&meadow(40)), &mut query, 0), SearchProgress::Done(Outcome::Unreachable));
    search.start(request);
    assert_eq!(search.poll(&unbaked(&meadow(64)), &mut query, 20), SearchProgress::Unfinished);
    world.scene_mut().add_item(Serial(1), Item::fixed(tiles::DOOR, GATE)).unwrap();
    let outcome = finish(&mut world, &mut search, 100, |world, number| {
        for y in (0..40_000).filter(|_| number == 3) {
            world.scene_mut().move_item(Serial(1), Position::new(2, 40 + y % 2, 0)).unwrap();
        }
    });
    assert!(assert_true(&world, request, &outcome));
}

#[test]
fn bustle_beside_the_goal_starves_neither_the_search_nor_the_proof() {
    let (goal, mut search) = (Position::new(63, 60, 0), Search::new());
    let (mut wall, mut room) = (meadow(256), meadow(256));
    (30..=90).for_each(|y| wall.add_static(Cell::new(60, y), tiles::WALL, 0));
    ring(goal.cell(), 5).for_each(|cell| room.add_static(cell, tiles::WALL, 0));
    let request = Request::new(Position::new(57, 60, 0), Goal::at(goal), Mover::PLAYER);
    for (sample, slice) in [(&wall, 1), (&wall, 50), (&room, 1), (&room, 50)] {
        let mut world = unbaked(sample);
        world.scene_mut().add_item(Serial(1), Item::movable(tiles::CRATE, Position::new(65, 60, 0))).unwrap();
        world.scene_mut().add_mobile(Serial(1), Mobile::new(Position::new(66, 60, 0))).unwrap();
        search.start(request);
        let outcome = finish(&mut world, &mut search, slice, |world, number| {
            world.scene_mut().move_item(Serial(1), Position::new(65, 60 + number as i32 % 2, 0)).unwrap();
            world.scene_mut().move_mobile(Serial(1), Position::new(66, 60 + number as i32 % 2, 0)).unwrap();
        });
        assert_true(&world, request, &outcome);
    }
}

#[test]
fn a_slice_does_no_work_for_what_has_stood_still_or_is_far_away() {
    let ((mut world, request), mut search, mut query) = (walled(), Search::new(), Query::new());
    world.scene_mut().add_item(Serial(1), Item::fixed(tiles::DOOR, GATE)).unwrap();
    world.scene_mut().add_item(Serial(2), Item::fixed(tiles::CRATE, Position::new(1, 62, 0))).unwrap();
    for (serial, cell) in (0..).zip(world.size().cells().filter(|cell| cell.x % 3 == 0 && cell.y % 3 == 0)) {
        world.scene_mut().add_mobile(Serial(serial), Mobile::new(cell.at(0))).unwrap();
    }
    search.start(request);
    assert_eq!(search.poll(&world, &mut query, 500), SearchProgress::Unfinished);
    let explored = search.explored().count();
    for y in 0..10_000 {
        world.scene_mut().move_item(Serial(2), Position::new(1, 62 + y % 2, 0)).unwrap();
    }
    query.reset_counters();
    assert_eq!(search.poll(&world, &mut query, 1), SearchProgress::Unfinished);
    assert!(query.counters().steps.total() <= 8 && search.explored().count() >= explored);
}

#[test]
fn a_floor_that_appears_beside_the_flood_is_taken_in() {
    let (goal, gap, mut search) = (Position::new(60, 60, 0), Position::new(50, 60, 0), Search::new());
    let mut sample = meadow(128);
    ring(goal.cell(), 10).for_each(|cell| sample.set_land(cell, Land { id: tiles::SEA, z: 0 }));
    (1..128).for_each(|y| sample.add_static(Cell::new(45, y), tiles::WALL, 0));
    let (mut world, request) = (unbaked(&sample), Request::new(Position::new(40, 60, 0), Goal::at(goal), Mover::PET));
    search.start(request.with_budget(u32::MAX));
    let outcome = finish(&mut world, &mut search, 50, |world, number| {
        if number == 25 {
            world.scene_mut().add_item(Serial(1), Item::fixed(tiles::FLOOR, gap)).unwrap();
        }
    });
    assert!(assert_true(&world, request, &outcome));
}

#[test]
fn stairs_that_appear_along_the_flood_are_followed_down() {
    let (goal, mut search, mut sample) = (Position::new(60, 60, 20), Search::new(), meadow(128));
    Area::around(goal.cell(), 10).cells().for_each(|cell| sample.set_land(cell, Land { id: tiles::SEA, z: 0 }));
    Area::around(goal.cell(), 9).cells().for_each(|cell| sample.add_static(cell, tiles::FLOOR, 20));
    (1..128).for_each(|y| sample.add_static(Cell::new(45, y), tiles::WALL, 0));
    let (mut world, request) = (unbaked(&sample), Request::new(Position::new(40, 60, 0), Goal::at(goal), Mover::PET));
    search.start(request.with_budget(u32::MAX));
    let outcome = finish(&mut world, &mut search, 50, |world, number| {
        for stair in (0..10_u8).filter(|_| number == 25) {
            let at = Position::new(50, 55 + i32::from(stair), 2 * i16::from(stair));
            world.scene_mut().add_item(Serial(stair.into()), Item::fixed(tiles::FLOOR, at)).unwrap();
        }
    });
    assert!(assert_true(&world, request, &outcome));
}
