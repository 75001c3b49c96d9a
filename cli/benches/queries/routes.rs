//! Routes, beside the `pathfinding` crate's A* over the plain live rule.

use std::hint::black_box;

use swb_route::{Outcome, Request, Search};
use swb_rules::{Direction, Position, Surroundings, live};
use swb_runtime::{Query, World};

use crate::{
    median,
    reference::{self, Case, cases, sets},
    seconds,
};

const PASSES: usize = 9;

pub fn report() {
    println!("microseconds a search: cold is one pass with an empty cache, with a bake and with none");
    let columns = ["cases", "mean", "median", "cold", "no bake", "peer", "peer/ours", "expanded", "most"];
    println!("{:<44}{}", "", columns.map(|name| format!("{name:>10}")).concat());
    let mut hard_times = Vec::new();
    for set in sets("route") {
        let (mut world, cases) = (reference::world(&set), cases(&set, "route"));
        let requests = |keep: fn(&Case) -> bool| cases.iter().filter(move |case| keep(case)).map(Case::request);
        let unbounded = |request: Request| request.with_budget(u32::MAX);
        let reachable: Vec<_> = requests(|case| case.answer != "unreachable").map(unbounded).collect();
        row(&format!("{set}, reachable"), &mut world, &reachable, true);
        row(
            &format!("{set}, solved by the server"),
            &mut world,
            &requests(Case::is_solved_by_server).collect::<Vec<_>>(),
            false,
        );
        let unreachable: Vec<_> = requests(|case| case.answer == "unreachable").map(unbounded).collect();
        row(&format!("{set}, unreachable"), &mut world, &unreachable, false);

        let (mut query, mut search) = (Query::new(), Search::new());
        let gives_up = |request: &Request| matches!(search.run(&world, &mut query, *request), Outcome::GaveUp(_));
        let hard: Vec<_> = requests(|_| true).filter(gives_up).collect();
        hard_times.extend(warm_times(&world, &hard));
    }
    let (count, slowest) = (hard_times.len(), hard_times.iter().copied().fold(0.0, f64::max));
    println!("{count} searches give up at the default budget: median {:.0}, slowest {slowest:.0}", median(hard_times));
}

/// Each search's median over whole passes, so that none is timed twice running.
fn warm_times(world: &World, requests: &[Request]) -> Vec<f64> {
    let (mut query, mut search, mut times) = (Query::new(), Search::new(), vec![Vec::new(); requests.len()]);
    for _ in 0..PASSES {
        for (&request, times) in requests.iter().zip(&mut times) {
            times.push(seconds(|| _ = black_box(search.run(world, &mut query, request))) * 1e6);
        }
    }
    times.into_iter().map(median).collect()
}

fn row(name: &str, world: &mut World, requests: &[Request], with_peer: bool) {
    if requests.is_empty() {
        return;
    }
    let (count, mut search, mut expanded) = (requests.len() as f64, Search::new(), Vec::new());
    let mut cold = |world: &World| {
        let mut query = Query::new();
        expanded.clear();
        let pass = seconds(|| {
            for &request in requests {
                black_box(search.run(world, &mut query, request));
                expanded.push(search.expanded());
            }
        });
        pass * 1e6 / count
    };
    let bake = world.take_bake().unwrap();
    let unbaked = median(vec![cold(world), cold(world), cold(world)]);
    world.set_bake(bake).unwrap();
    let baked = median(vec![cold(world), cold(world), cold(world)]);

    let times = warm_times(world, requests);
    let mean = times.iter().sum::<f64>() / count;
    let peer = if with_peer {
        let mut plain = world.plain();
        let time =
            seconds(|| requests.iter().for_each(|request| _ = black_box(peer(&mut plain, request)))) * 1e6 / count;
        format!("{time:>10.0}{:>10.0}", time / mean)
    } else {
        " ".repeat(20)
    };
    let (total, most) = (expanded.iter().map(|&count| f64::from(count)).sum::<f64>(), expanded.iter().max().unwrap());
    println!(
        "{name:<44}{count:>10}{mean:>10.2}{:>10.2}{baked:>10.1}{unbaked:>10.1}{peer}{:>10.0}{most:>10}",
        median(times),
        total / count
    );
}

fn peer(plain: &mut impl Surroundings, request: &Request) -> u32 {
    let goal = request.goal.position().cell();
    let successors = |&from: &Position| {
        let step = |direction: Direction| {
            let z = live::route_step(plain, from, direction, request.mover, goal).ok()?;
            Some((from.cell().neighbour(direction).at(z), if direction.is_diagonal() { 14 } else { 10 }))
        };
        Direction::ALL.map(step).into_iter().flatten()
    };
    let estimate = |at: &Position| 10 * at.cell().range_to(goal) + 4 * at.x.abs_diff(goal.x).min(at.y.abs_diff(goal.y));
    pathfinding::prelude::astar(&request.start, successors, estimate, |&at| request.goal.is_met(at)).unwrap().1
}
