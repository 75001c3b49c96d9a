//! The three outcomes, stored routes and recordings.

use std::thread;

use swb_route::{DEFAULT_BUDGET, Goal, Outcome, Recorder, Request, Route, Search};
use swb_rules::{Abilities, Area, Cell, Land, MapId, Mover, Position};
use swb_runtime::{Item, Mobile, Query, Serial, World};
use swb_sample::{island, tiles};

use crate::{assert_walkable, baked, cheapest, meadow, ring, unbaked};

const SQUARE: Position = Position::new(100, 130, 0);
const UPSTAIRS: Position = Position::new(92, 120, 20);
const START: Position = Position::new(200, 200, 0);
const GOAL: Position = Position::new(300, 260, 0);

fn run(world: &World, request: Request) -> (Outcome, u32) {
    let mut search = Search::new();
    (search.run(world, &mut Query::new(), request), search.expanded())
}

#[track_caller]
fn found(world: &World, request: Request) -> Route {
    let (Outcome::Found(route), _) = run(world, request) else { panic!("no route for {request:?}") };
    assert_walkable(world, request, &route);
    route
}

#[test]
fn a_route_goes_through_a_door_and_upstairs_only_for_those_who_open_doors() {
    let mut world = baked(&island());
    world.scene_mut().add_item(Serial(1), Item::fixed(tiles::DOOR, Position::new(90, 125, 0))).unwrap();
    let opener = Request::new(SQUARE, Goal::at(UPSTAIRS), Mover::CREATURE.with(Abilities::DOORS));
    assert_eq!(found(&world, opener).end(), UPSTAIRS);
    assert_eq!(run(&world, Request::new(SQUARE, Goal::at(UPSTAIRS), Mover::CREATURE)).0, Outcome::Unreachable);
}

#[test]
fn a_goal_with_a_range_ends_the_route_early() {
    let world = unbaked(&meadow(64));
    let cost = |goal| found(&world, Request::new(Position::new(5, 5, 0), goal, Mover::PET)).cost();
    assert_eq!([0, 3, 10, u32::MAX].map(|range| cost(Goal::within(Position::new(15, 5, 0), range))), [100, 70, 0, 0]);
    assert_eq!(cost(Goal::within(Position::new(15, 5, 90), 2).at_any_height()), 80);
}

#[test]
fn a_sealed_room_an_islet_and_a_ring_of_mobiles_are_proved_on_the_default_budget() {
    let (mut room, mut islet, mut ledge) = (meadow(600), meadow(600), meadow(600));
    ring(GOAL.cell(), 6).for_each(|cell| room.add_static(cell, tiles::WALL, 0));
    (12..20)
        .flat_map(|range| ring(GOAL.cell(), range))
        .for_each(|cell| islet.set_land(cell, Land { id: tiles::SEA, z: 0 }));
    Area::around(GOAL.cell(), 4).cells().for_each(|cell| ledge.add_static(cell, tiles::DECK, 9));
    let mut mobbed = unbaked(&meadow(600));
    for (serial, cell) in (0..).zip(ring(GOAL.cell(), 1)) {
        mobbed.scene_mut().add_mobile(Serial(serial), Mobile::new(cell.at(0))).unwrap();
    }
    for world in [unbaked(&room), unbaked(&islet), unbaked(&ledge), mobbed] {
        assert_eq!(run(&world, Request::new(START, Goal::at(GOAL), Mover::CREATURE)).0, Outcome::Unreachable);
    }
    found(&unbaked(&ledge), Request::new(GOAL.cell().at(12), Goal::at(START), Mover::CREATURE));
}

#[test]
fn a_pit_that_cannot_be_left_can_still_be_reached() {
    let mut sample = meadow(100);
    let (start, goal) = (Position::new(20, 50, 12), Position::new(50, 50, 0));
    let whole = Area::around(goal.cell(), 49).cells();
    whole.filter(|cell| cell.range_to(goal.cell()) > 3).for_each(|cell| sample.add_static(cell, tiles::DECK, 9));
    (10..90).for_each(|y| sample.add_static(Cell::new(40, y), tiles::WALL, 12));
    let world = unbaked(&sample);
    let request = Request::new(start, Goal::at(goal), Mover::PET);
    assert_eq!(Some(found(&world, request).cost()), cheapest(&world, request));
    assert_eq!(run(&world, Request::new(goal, Goal::at(start), Mover::PET)), (Outcome::Unreachable, 7 * 7));
}

#[test]
fn giving_up_gives_the_way_to_the_nearest_position_and_a_larger_budget_has_no_window() {
    let mut sample = meadow(600);
    (1..600).for_each(|y| sample.add_static(Cell::new(250, y), tiles::WALL, 0));
    let (world, request) = (unbaked(&sample), Request::new(START, Goal::at(GOAL), Mover::PLAYER));
    let (Outcome::GaveUp(route), DEFAULT_BUDGET) = run(&world, request) else { panic!("the way round is long") };
    assert_walkable(&world, request, &route);
    assert_eq!(route.end(), Position::new(249, 260, 0));
    assert!(matches!(run(&world, request.with_budget(0)), (Outcome::GaveUp(route), 0) if route.steps().is_empty()));
    assert_eq!(found(&world, request.with_budget(u32::MAX)).cost(), 49 * 14 + 151 * 10 + 20 + 49 * 14 + 211 * 10);
}

#[test]
fn positions_far_off_the_map_are_unreachable() {
    let (world, here) = (unbaked(&meadow(16)), Position::new(3, 3, 0));
    for far in [i32::MIN, -2, 17, 65_539, i32::MAX].map(|x| Position::new(x, x, i16::MAX)) {
        for (start, goal) in [(here, far), (far, here)] {
            assert_eq!(run(&world, Request::new(start, Goal::at(goal), Mover::PET)).0, Outcome::Unreachable);
        }
    }
}

#[test]
fn a_stored_route_knows_when_it_is_blocked() {
    let (mut world, mut query) = (baked(&island()), Query::new());
    let route = found(&world, Request::new(SQUARE, Goal::at(UPSTAIRS), Mover::PET));
    assert!(route.is_walkable(&world, &mut query, 0));
    world.scene_mut().add_item(Serial(1), Item::movable(tiles::CRATE, route.steps()[3].to)).unwrap();
    assert_eq!(
        [0, 3, 6, usize::MAX].map(|first| route.is_walkable(&world, &mut query, first)),
        [false, false, true, true]
    );
}

#[test]
fn threads_search_one_world_and_a_used_search_gives_the_same_route() {
    let (world, request) = (baked(&island()), Request::new(SQUARE, Goal::at(UPSTAIRS), Mover::PET));
    let expected = run(&world, request).0;
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let (mut query, mut search) = (Query::new(), Search::new());
                // More searches than the table has numbers for.
                for x in (0..20_000).map(|number| 101 + number % 3) {
                    search.run(
                        &world,
                        &mut query,
                        Request::new(SQUARE, Goal::at(Position::new(x, 130, 0)), Mover::PET),
                    );
                }
                assert_eq!(search.run(&world, &mut query, request), expected);
            });
        }
    });
}

#[test]
fn a_search_is_recorded_as_the_server_records_it() {
    let (mut out, request) =
        (Vec::new(), Request::new(SQUARE, Goal::at(UPSTAIRS), Mover::CREATURE.with(Abilities::DOORS)));
    Recorder::new().record(&mut out, MapId(4), &request).unwrap();
    let expected = concat!(
        r#"{"Name":"recorded","MapId":4,"StartX":100,"StartY":130,"StartZ":0,"GoalX":92,"GoalY":120,"GoalZ":20,"#,
        r#""CanSwim":false,"CanFly":false,"CanOpenDoors":true,"CanMoveOverObstacles":false}"#,
        "\n"
    );
    assert_eq!(String::from_utf8(out).unwrap(), expected);
}
