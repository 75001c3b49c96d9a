//! Routes round places that are closed to some movers.

use fastrand::Rng;
use pathfinding::prelude::dijkstra;
use swb_format::ChunkPos;
use swb_route::{Goal, Outcome, Request, Search, SearchProgress};
use swb_rules::{Area, Cell, Direction, Directions, Groups, Mover, Position, live};
use swb_runtime::{Barrier, BarrierKind, Query, Serial, World};
use swb_sample::{awkward, tiles};

use crate::{
    baked,
    cheapest::{request, spot},
    meadow, ring, unbaked,
};

fn set_barriers(world: &mut World, barriers: &[Barrier]) {
    for sector in ChunkPos::all(world.size()) {
        world.scene_mut().set_sector_barriers(sector.origin(), barriers).unwrap();
    }
}

fn any_barrier(world: &World, rng: &mut Rng) -> Barrier {
    let at = spot(world, rng);
    Barrier {
        serial: Serial(rng.u32(..3)),
        area: Area { first: at.cell(), last: at.cell().offset(rng.i32(0..7), rng.i32(0..7)) },
        bottom: at.z - rng.i16(0..40),
        top: at.z + rng.i16(0..40),
        kind: rng.choice([BarrierKind::Solid, BarrierKind::Forbidden, BarrierKind::NoEntry]).unwrap(),
        closed_to: Groups(rng.u8(1..4)),
        ways: if rng.u8(..3) == 0 { Directions(rng.u8(..)) } else { Directions::ALL },
    }
}

/// A plain Dijkstra over the plain rule, in a world with no mobiles.
fn cheapest(world: &World, barriers: &[Barrier], request: Request) -> Option<u32> {
    let (mut plain, mover) = (world.plain(), request.mover);
    let holding = |at: Position, kind| {
        barriers.iter().filter(move |it| {
            let holds = world.size().contains(at.cell()) && it.area.contains(at.cell());
            holds && it.bottom <= at.z && at.z <= it.top && it.kind == kind && it.closed_to.0 & mover.groups.0 != 0
        })
    };
    let successors = |&from: &Position| {
        let mut land = |way| Some(from.cell().neighbour(way).at(live::step(&mut plain, from, way, mover).ok()?));
        let step = |way: Direction| {
            let to = land(way)?;
            let sides = [-1, 1].into_iter().filter_map(|turn| land(way.turned(turn)));
            let sides = sides.filter(|&side| holding(side, BarrierKind::Solid).next().is_none()).count();
            let is_past_corner = !way.is_diagonal() || sides > usize::from(mover.needs_both_corners());
            let is_within = |serial| holding(from, BarrierKind::NoEntry).any(|it| it.serial == serial);
            let entered = holding(to, BarrierKind::NoEntry).filter(|it| !is_within(it.serial));
            let mut met = entered.chain(holding(to, BarrierKind::Solid)).chain(holding(to, BarrierKind::Forbidden));
            let is_allowed = is_past_corner && !met.any(|it| it.ways.contains(way));
            is_allowed.then_some((to, if way.is_diagonal() { 14 } else { 10 }))
        };
        Direction::ALL.map(step).into_iter().flatten()
    };
    dijkstra(&request.start, successors, |&at| request.goal.is_met(at)).map(|(_, cost)| cost)
}

fn cost(outcome: &Outcome) -> Option<u32> {
    if let Outcome::Found(route) = outcome { Some(route.cost()) } else { None }
}

#[test]
fn the_cost_is_that_of_a_plain_dijkstra_though_barriers_change_between_slices() {
    let (mut query, mut search, mut found, mut changed) = (Query::new(), Search::new(), 0, 0);
    for seed in 500..525 {
        let (mut world, mut rng) = (baked(&awkward(seed)), Rng::with_seed(seed));
        let mut barriers: Vec<_> = (0..25).map(|_| any_barrier(&world, &mut rng)).collect();
        for _ in 0..12 {
            let mut request = request(&world, &mut rng);
            request.mover.groups = Groups(rng.u8(..4));
            search.start(request);
            let outcome = loop {
                let place = rng.usize(..barriers.len());
                barriers[place] = any_barrier(&world, &mut rng);
                set_barriers(&mut world, &barriers);
                if let SearchProgress::Done(outcome) = search.poll(&world, &mut query, 150) {
                    break outcome;
                }
            };
            let expected = cheapest(&world, &barriers, request);
            assert_eq!([&outcome, &search.run(&world, &mut query, request)].map(cost), [expected; 2], "{request:?}");
            found += usize::from(expected.is_some());
            changed += usize::from(expected != cheapest(&world, &[], request));
        }
    }
    assert!(found > 50 && changed > 15, "{found} found, {changed} changed by a barrier");
}

#[test]
fn a_locked_gate_stops_only_those_whom_it_is_closed_to() {
    let (pen, gate, mut sample) = (Position::new(20, 20, 0), Cell::new(23, 20), meadow(40));
    ring(pen.cell(), 3).filter(|&cell| cell != gate).for_each(|cell| sample.add_static(cell, tiles::WALL, 0));
    let (mut world, mut query, mut search) = (unbaked(&sample), Query::new(), Search::new());
    let (area, kind) = (Area::around(gate, 0), BarrierKind::Solid);
    set_barriers(
        &mut world,
        &[Barrier { serial: Serial(1), area, bottom: -15, top: 19, kind, closed_to: Groups(2), ways: Directions::ALL }],
    );
    let costs = [0, 1, 2, 3].map(|groups| {
        let mover = Mover::CREATURE.in_groups(Groups(groups));
        let is_open = query.step(&world, Position::new(24, 20, 0), Direction::West, mover).is_some();
        (is_open, cost(&search.run(&world, &mut query, Request::new(Position::new(25, 20, 0), Goal::at(pen), mover))))
    });
    assert_eq!(costs, [(true, Some(50)), (true, Some(50)), (false, None), (false, None)]);
}
