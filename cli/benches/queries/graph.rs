//! The coarse graph: building and updating it, reach and fast routes, beside a bake and the flat search.

use std::{hint::black_box, sync::Arc};

use cpu_time::ProcessTime;
use fastrand::Rng;
use swb_route::{Goal, Graph, Outcome, Request, Route, Search};
use swb_rules::{BlockPos, Cell, LandBlock, MapSize, Mover, MultiId, Position, Static, Terrain, TileTable};
use swb_runtime::{Bake, Query, Serial, World};

use crate::{
    median,
    reference::{self, Case},
};

pub fn report() {
    let (_folder, map) = reference::open_mosaic();
    let (identity, mut file) = (map.identity().clone(), Vec::new());
    let baking = median((0..3).map(|_| seconds(|| file = reference::bake_bytes(&map, &identity))).collect());
    let mut mosaic = World::new(Arc::new(map), identity.clone());
    mosaic.set_bake(Bake::from_bytes(file).unwrap()).unwrap();
    println!("a bake of mosaic: {baking:.2} s");
    let [walker, ..] = ["creature", "player", "creature,swim,no-walk", "creature,swim"].map(|mover| {
        let (time, bytes) = build(&mosaic, mover.parse().unwrap());
        println!("its graph for {mover}: {time:.2} s, {:.2} of a bake; {:.1} MB", time / baking, bytes / 1e6);
        (time, bytes)
    });
    let clock = |work: &dyn Fn()| median((0..3).map(|_| crate::seconds(work)).collect());
    let graph = clock(&|| _ = black_box(Graph::new(&mosaic, Mover::CREATURE)));
    let bake = clock(&|| _ = black_box(reference::bake_bytes(&**mosaic.terrain(), &identity)));
    println!("by the clock, the graph for creature takes {:.2} of a bake", graph / bake);
    let (time, bytes) = build(&World::new(Arc::new(Tenfold(mosaic.terrain().clone())), identity), Mover::CREATURE);
    println!("ten times the area: {:.1} times the time, {:.1} times the memory", time / walker.0, bytes / walker.1);

    let cases = reference::cases("mosaic-far", "reach");
    compare("mosaic-far", &mosaic, &cases.iter().map(Case::request).collect::<Vec<_>>());
    let mut tokuno = reference::world("tokuno");
    for (name, world) in [("mosaic", &mosaic), ("tokuno", &tokuno), ("ocllo", &reference::world("ocllo"))] {
        compare(&format!("random pairs on {name}"), world, &random_pairs(world));
    }
    place_houses("tokuno", &mut tokuno);
    place_houses("mosaic", &mut mosaic);
    reference::GRIDS.into_iter().for_each(grid);
}

/// Processor time, on all threads. A search of microseconds could not be timed by the clock on a busy host.
fn seconds(work: impl FnOnce()) -> f64 {
    let started = ProcessTime::now();
    work();
    started.elapsed().as_secs_f64()
}

/// The seconds and the bytes that a graph takes.
fn build(world: &World, mover: Mover) -> (f64, f64) {
    let mut graphs = Vec::new();
    let mut time = |_| {
        graphs.clear();
        seconds(|| graphs.push(Graph::new(world, mover).unwrap()))
    };
    (median((0..3).map(&mut time).collect()), graphs[0].bytes() as f64)
}

/// A terrain repeated five times across and twice down.
struct Tenfold(Arc<dyn Terrain>);

impl Tenfold {
    fn original(&self, block: BlockPos) -> BlockPos {
        BlockPos { x: block.x % (self.0.size().width / 8), y: block.y % (self.0.size().height / 8) }
    }
}

impl Terrain for Tenfold {
    fn size(&self) -> MapSize {
        MapSize::new(self.0.size().width * 5, self.0.size().height * 2)
    }

    fn tiles(&self) -> &TileTable {
        self.0.tiles()
    }

    fn land(&self, block: BlockPos) -> LandBlock {
        self.0.land(self.original(block))
    }

    fn statics(&self, block: BlockPos, out: &mut Vec<Static>) {
        self.0.statics(self.original(block), out);
    }
}

/// Places to stand anywhere on the map, without end.
fn places(world: &World) -> impl Iterator<Item = Position> {
    let (mut rng, mut query, size) = (Rng::with_seed(1), Query::new(), world.size());
    let cells = std::iter::repeat_with(move || Cell::new(rng.u16(..size.width).into(), rng.u16(..size.height).into()));
    cells.filter_map(move |cell| query.lowest_place(world, cell, Mover::PLAYER))
}

/// Pairs in one region, from 20 to about 1,000 cells apart.
fn random_pairs(world: &World) -> Vec<Request> {
    let (graph, mut query, mut rng) = (Graph::new(world, Mover::PLAYER).unwrap(), Query::new(), Rng::with_seed(2));
    let pair = |start: Position| {
        let range = 64 << rng.u8(..5);
        let cell = start.cell().offset(rng.i32(-range..range), rng.i32(-range..range));
        let goal = rng.choice(query.standing_heights(world, cell, Mover::PLAYER)).map(|z| cell.at(z))?;
        (graph.region_at(start) == graph.region_at(goal) && cell.range_to(start.cell()) >= 20)
            .then(|| Request::new(start, Goal::at(goal), if rng.bool() { Mover::PLAYER } else { Mover::CREATURE }))
    };
    places(world).filter_map(pair).take(1000).collect()
}

/// Each request is run once by the flat search and once with a graph, each in a pass of its own.
fn compare(name: &str, world: &World, requests: &[Request]) {
    let mut graphs: Vec<Graph> = Vec::new();
    let mut pass = |is_fast: bool| -> Vec<(f64, Option<u32>)> {
        let (mut query, mut search) = (Query::new(), Search::new());
        let run = |&Request { start, goal, mover, .. }| {
            let (request, mut outcome) = (Request::fast(start, goal, mover), Outcome::Unreachable);
            let graph = reference::graph_for(&mut graphs, world, mover);
            let time = seconds(|| {
                outcome = if is_fast {
                    search.run_with(graph, world, &mut query, request).unwrap()
                } else {
                    search.run(world, &mut query, request)
                };
            });
            (time, if let Outcome::Found(route) = outcome { Some(route.cost()) } else { None })
        };
        requests.iter().map(run).collect()
    };
    let flat = pass(false);
    let (yes, no): (Vec<_>, Vec<_>) = flat.iter().copied().zip(pass(true)).partition(|(flat, _)| flat.1.is_some());
    assert!(no.iter().all(|(_, fast)| fast.1.is_none()));
    let times = |pairs: &[((f64, _), (f64, _))]| {
        let (flat, fast) = pairs.iter().fold((0.0, 0.0), |sum, (flat, fast)| (sum.0 + flat.0, sum.1 + fast.0));
        let (count, micros) = (pairs.len(), 1e6 / pairs.len() as f64);
        format!(
            "{count} in {:.1} µs each against {:.0}, {:.0} times as fast",
            fast * micros,
            flat * micros,
            flat / fast
        )
    };
    let ratios = yes.iter().map(|(flat, fast)| f64::from(fast.1.unwrap()) / f64::from(flat.1.unwrap()));
    println!("{name}, fast routes: {}; {}", times(&yes), excess(&ratios.collect::<Vec<_>>()));
    if !no.is_empty() {
        println!("{name}, no route: {}", times(&no));
    }
}

fn excess(ratios: &[f64]) -> String {
    let (mean, most) = (ratios.iter().sum::<f64>() / ratios.len() as f64, ratios.iter().copied().fold(0.0, f64::max));
    format!("{:.2}% more on average, {:.2}% at most", (mean - 1.0) * 100.0, (most - 1.0) * 100.0)
}

fn place_houses(name: &str, world: &mut World) {
    world.scene_mut().set_designs(reference::open("tokuno").0.multis(&mut Vec::new()).unwrap());
    let (mut graph, mut query) = (Graph::new(world, Mover::CREATURE).unwrap(), Query::new());
    let sites: Vec<_> = places(world).take(201).collect();
    let place = |(serial, &[site, goal]): (u32, &[Position; 2])| {
        seconds(|| {
            world.scene_mut().place_multi(Serial(serial), MultiId::new(0x74), site).unwrap();
            graph.update(world).unwrap();
            black_box(graph.reach(world, &mut query, site, Goal::at(goal)).unwrap());
        })
    };
    let time = median((0..).zip(sites.array_windows()).map(place).collect());
    println!("placing a house on {name}, updating and asking again: {:.0} µs", time * 1e6);
}

fn grid(name: &str) {
    let (world, scenarios) = reference::grid(name);
    let (graph, mut query, mut search) = (Graph::new(&world, Mover::PLAYER).unwrap(), Query::new(), Search::new());
    let length = |route: Route| {
        route.steps().iter().map(|step| if step.direction.is_diagonal() { 2_f64.sqrt() } else { 1.0 }).sum::<f64>()
    };
    let ratios = |(request, published): (Request, f64)| {
        let request = Request::fast(request.start, request.goal, request.mover);
        let outcomes =
            [search.run(&world, &mut query, request), search.run_with(&graph, &world, &mut query, request).unwrap()];
        let [Outcome::Found(cheapest), Outcome::Found(fast)] = outcomes else {
            panic!("{name} has no route for {request:?}")
        };
        (published > 0.0).then(|| (length(cheapest) / published, length(fast) / published))
    };
    let (cheapest, fast): (Vec<_>, Vec<_>) = scenarios.into_iter().filter_map(ratios).unzip();
    println!("{name}, {} published lengths: cheapest {}; fast {}", fast.len(), excess(&cheapest), excess(&fast));
}
