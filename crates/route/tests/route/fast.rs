//! Fast routes exist exactly when cheapest ones do, can be walked, and cost little more.

use fastrand::Rng;
use swb_route::{Goal, Graph, Outcome, Request, Search, SearchProgress};
use swb_rules::{Area, Cell, MapSize, Mover, Position, Terrain};
use swb_runtime::{Item, Mobile, Query, Serial, World};
use swb_sample::{awkward, awkward_mover, tiles};

use crate::{
    Sample, assert_walkable,
    cheapest::{scatter, spot},
    unbaked,
};

/// Six awkward worlds side by side, crossed by long walls, so that routes are too long for the exact search.
fn country(seed: u64) -> (World, Rng) {
    let (mut rng, first) = (Rng::with_seed(seed), awkward(seed));
    let mut sample = Sample::flat(MapSize::new(660, 110));
    (sample.table, sample.designs) = (first.table, first.designs);
    for (number, part) in (0..6).map(|number| (number, awkward(seed * 6 + number as u64))) {
        let mut view = swb_rules::TerrainView::new(&part);
        for cell in part.size().cells() {
            let there = cell.offset(number * 110, 0);
            sample.set_land(there, view.land(cell));
            view.column(cell).tiles.iter().for_each(|tile| sample.add_static(there, tile.id, tile.z as i8));
        }
    }
    for _ in 0..12 {
        let (first, length) = (Cell::new(rng.i32(0..660), rng.i32(-20..110)), rng.i32(20..70));
        let last = if rng.bool() { first.offset(length, 0) } else { first.offset(0, length) };
        Area { first, last }.cells().for_each(|cell| sample.add_static(cell, tiles::WALL, 0));
    }
    let mut world = unbaked(&sample);
    (0..300).for_each(|_| scatter(&mut world, &mut rng));
    (world, rng)
}

fn far_request(world: &World, rng: &mut Rng, mover: Mover) -> Request {
    let mut pairs = std::iter::repeat_with(|| (spot(world, rng), spot(world, rng)));
    let (start, goal) = pairs.find(|(start, goal)| goal.cell().range_to(start.cell()) > 460).unwrap();
    Request::fast(start, Goal::within(goal, rng.choice([0, 0, 1, 20]).unwrap()), mover)
}

/// The cost as a part of the cheapest, if there is a route.
#[track_caller]
fn judge(world: &World, query: &mut Query, request: Request, outcome: &Outcome) -> Option<f64> {
    match (outcome, Search::new().run(world, query, request)) {
        (Outcome::Found(route), Outcome::Found(cheapest)) => {
            assert_walkable(world, request, route);
            assert!(request.goal.is_met(route.end()));
            Some(f64::from(route.cost()) / f64::from(cheapest.cost()))
        }
        (Outcome::Unreachable, Outcome::Unreachable) => None,
        (_, cheapest) => panic!("{request:?} gave {outcome:?}, and not the like of {cheapest:?}"),
    }
}

#[test]
fn a_fast_route_is_nearly_the_cheapest_and_the_same_in_slices() {
    let (mut query, mut search, mut ratios) = (Query::new(), Search::new(), Vec::new());
    for seed in 0..8 {
        let (world, mut rng) = country(seed);
        let mover = awkward_mover(&mut rng);
        let graph = Graph::new(&world, mover).unwrap();
        for _ in 0..12 {
            let request = far_request(&world, &mut rng, mover);
            let whole = search.run_with(&graph, &world, &mut query, request).unwrap();
            ratios.extend(judge(&world, &mut query, request, &whole));
            search.start(request);
            let sliced = loop {
                let before = search.expanded();
                let progress = search.poll_with(&graph, &world, &mut query, 50).unwrap();
                assert!(search.expanded() - before <= 50);
                if let SearchProgress::Done(outcome) = progress {
                    break outcome;
                }
            };
            let cost = |outcome| if let Outcome::Found(route) = outcome { Some(route.cost()) } else { None };
            assert_eq!(cost(sliced), cost(whole));
        }
    }
    let (mean, most) = (ratios.iter().sum::<f64>() / ratios.len() as f64, ratios.iter().copied().fold(0.0, f64::max));
    assert!(ratios.len() > 30 && mean > 1.0 && mean < 1.03 && most < 1.1, "{}: {mean}, {most}", ratios.len());
}

#[test]
fn the_outcome_is_true_of_a_world_that_changes_between_slices() {
    let (mut query, mut search, mut found) = (Query::new(), Search::new(), 0);
    for seed in 20..25 {
        let (mut world, mut rng) = country(seed);
        let mut graph = Graph::new(&world, Mover::CREATURE).unwrap();
        for _ in 0..10 {
            let request = far_request(&world, &mut rng, Mover::CREATURE);
            search.start(request);
            let outcome = loop {
                if let SearchProgress::Done(outcome) = search.poll_with(&graph, &world, &mut query, 40).unwrap() {
                    break outcome;
                }
                (0..3).for_each(|_| scatter(&mut world, &mut rng));
                graph.update(&world).unwrap();
            };
            found += usize::from(judge(&world, &mut query, request, &outcome).is_some());
        }
    }
    assert!(found > 10, "{found}");
}

const START: Position = Position::new(5, 10, 0);
const GOAL: Goal = Goal::at(Position::new(595, 10, 0));

/// A wall across the way, with a near gap and a far one.
fn two_gaps() -> World {
    let mut sample = Sample::flat(MapSize::new(604, 200));
    (0..200).filter(|y| ![10, 190].contains(y)).for_each(|y| sample.add_static(Cell::new(150, y), tiles::WALL, 0));
    unbaked(&sample)
}

#[test]
fn mobiles_that_block_the_graphs_way_are_gone_round() {
    let (mut world, mut query, mut search) = (two_gaps(), Query::new(), Search::new());
    let (graph, request) = (Graph::new(&world, Mover::PET).unwrap(), Request::fast(START, GOAL, Mover::PET));
    for (serial, y, expected) in [(1, 10, Some(1.0)), (2, 190, None)] {
        world.scene_mut().add_mobile(Serial(serial), Mobile::new(Position::new(150, y, 0))).unwrap();
        let outcome = search.run_with(&graph, &world, &mut query, request).unwrap();
        assert_eq!(judge(&world, &mut query, request, &outcome), expected);
    }
}

#[test]
fn a_door_that_closes_behind_a_paused_search_is_noticed() {
    let (mut world, mut query, mut search) = (two_gaps(), Query::new(), Search::new());
    let (mut graph, request) = (Graph::new(&world, Mover::PET).unwrap(), Request::fast(START, GOAL, Mover::PET));
    search.start(request);
    while search.explored().all(|at| at.x < 160) {
        assert_eq!(search.poll_with(&graph, &world, &mut query, 10).unwrap(), SearchProgress::Unfinished);
    }
    world.scene_mut().add_item(Serial(1), Item::fixed(tiles::DOOR, Position::new(150, 10, 0))).unwrap();
    graph.update(&world).unwrap();
    let SearchProgress::Done(outcome) = search.poll_with(&graph, &world, &mut query, u32::MAX).unwrap() else {
        panic!()
    };
    assert!(judge(&world, &mut query, request, &outcome).unwrap() < 1.03);
}

#[test]
fn budgets_bounds_and_greatest_costs_are_honoured() {
    let (world, mut query, mut search) = (two_gaps(), Query::new(), Search::new());
    let (graph, request) = (Graph::new(&world, Mover::PET).unwrap(), Request::fast(START, GOAL, Mover::PET));
    let mut run = |request| search.run_with(&graph, &world, &mut query, request).unwrap();
    for (budget, has_steps) in [(0, false), (5, false), (150, true)] {
        let Outcome::GaveUp(part) = run(request.with_budget(budget)) else { panic!("{budget} is too little") };
        assert_walkable(&world, request, &part);
        assert_eq!(!part.steps().is_empty(), has_steps);
    }
    assert_eq!(run(request.with_max_cost(5899)), Outcome::Unreachable);
    assert_eq!(
        run(request.with_bounds(Area { first: Cell::new(0, 11), last: Cell::new(603, 100) })),
        Outcome::Unreachable
    );
}
