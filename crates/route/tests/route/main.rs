//! Route search as a shard uses it.

mod allocation;
mod asking;
mod barriers;
mod cheapest;
mod fast;
mod graph;
mod limits;
mod outcomes;
mod planner;
mod slices;

use std::{io::Cursor, sync::Arc};

use pathfinding::prelude::dijkstra;
use swb_route::{Request, Route};
use swb_rules::{Area, Cell, Direction, MapId, MapSize, Position, live};
use swb_runtime::{Bake, World};

use swb_sample::Sample;

fn unbaked(sample: &Sample) -> World {
    let mut world = World::new(Arc::new(sample.clone()), sample.identity(MapId(1)));
    world.scene_mut().set_designs(sample.designs.clone());
    world
}

fn bake(sample: &Sample) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    swb_bake::bake(sample, &sample.identity(MapId(1)), swb_bake::BakeOptions::default(), &mut file, &|_| ()).unwrap();
    file.into_inner()
}

fn baked(sample: &Sample) -> World {
    let mut world = unbaked(sample);
    world.set_bake(Bake::from_bytes(bake(sample)).unwrap()).unwrap();
    world
}

fn meadow(side: u16) -> Sample {
    Sample::flat(MapSize::new(side, side))
}

/// The cells at exactly a range from a centre.
fn ring(centre: Cell, range: u32) -> impl Iterator<Item = Cell> {
    Area::around(centre, range).cells().filter(move |cell| cell.range_to(centre) == range)
}

/// The cheapest cost by a plain Dijkstra over the plain rule.
fn cheapest(world: &World, request: Request) -> Option<u32> {
    let mut plain = world.plain();
    let successors = |&from: &Position| {
        let step = |direction: Direction| {
            let z =
                live::route_step(&mut plain, from, direction, request.mover, request.goal.position().cell()).ok()?;
            let to = from.cell().neighbour(direction);
            let is_in_bounds = request.bounds.is_none_or(|bounds| bounds.contains(to));
            is_in_bounds.then_some((to.at(z), if direction.is_diagonal() { 14 } else { 10 }))
        };
        Direction::ALL.map(step).into_iter().flatten()
    };
    let (_, cost) = dijkstra(&request.start, successors, |&at| request.goal.is_met(at))?;
    Some(cost).filter(|&cost| request.max_cost.is_none_or(|max| cost <= max))
}

#[track_caller]
fn assert_walkable(world: &World, request: Request, route: &Route) {
    let (mut plain, mut at) = (world.plain(), request.start);
    for step in route.steps() {
        let z = live::route_step(&mut plain, at, step.direction, request.mover, request.goal.position().cell());
        at = at.cell().neighbour(step.direction).at(z.unwrap());
        assert_eq!(at, step.to);
        assert!(request.bounds.is_none_or(|bounds| bounds.contains(at.cell())));
    }
}
