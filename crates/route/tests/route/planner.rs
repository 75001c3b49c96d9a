//! The planner, which decides on graphs for its caller.

use swb_route::{Goal, NoRoute, Outcome, Planner, Request, RouteEnd};
use swb_rules::{Mover, Position};
use swb_runtime::{Item, Query, Serial};
use swb_sample::tiles::WALL;

use crate::{meadow, ring, unbaked};

const GOAL: Position = Position::new(40, 40, 0);
const REQUEST: Request = Request::new(Position::new(5, 5, 0), Goal::at(GOAL), Mover::CREATURE);

#[test]
fn it_says_which_end_is_shut_in_and_follows_the_scene() {
    let (mut world, mut query, mut planner) = (unbaked(&meadow(64)), Query::new(), Planner::new());
    for (serial, cell) in (0..).map(Serial).zip(ring(GOAL.cell(), 2)) {
        world.scene_mut().add_item(serial, Item::fixed(WALL, cell.at(0))).unwrap();
    }
    let plan = planner.plan(&world, &mut query, REQUEST).unwrap();
    assert_eq!(plan.outcome, Outcome::Unreachable);
    assert!(matches!(plan.reason, Some(NoRoute::Enclosed(it)) if (it.end, it.size) == (RouteEnd::Goal, 9)));
    assert!(!planner.reach(&world, &mut query, REQUEST).unwrap());

    // The middle of the northern side.
    world.scene_mut().remove_item(Serial(2)).unwrap();
    assert!(planner.reach(&world, &mut query, REQUEST).unwrap());
    assert!(matches!(planner.route(&world, &mut query, REQUEST).unwrap(), Outcome::Found(_)));
}

#[test]
fn one_that_is_given_its_graphs_builds_none() {
    let mut sample = meadow(64);
    ring(GOAL.cell(), 2).for_each(|cell| sample.add_static(cell, WALL, 0));
    let plan = Planner::with_graph(None).plan(&unbaked(&sample), &mut Query::new(), REQUEST).unwrap();
    assert_eq!(plan.reason, Some(NoRoute::NeedsGraph));
}
