//! Lookups, steps, sight, boats and opening a bake.

use std::{fs, hint::black_box, sync::Arc, sync::Barrier, thread};

use swb_rules::{Direction, Mover, MultiId, Position, Steps, live, sight};
use swb_runtime::{Bake, FallThrough, Lookup, Query, Serial, World};

use crate::{
    reference::{self, Case, bake_bytes, cases},
    seconds, typical,
};

pub fn report() {
    println!("nanoseconds a query: cold is one pass with an empty cache, and plain is the rule with no cache");
    println!("{:<36}{:>9}{:>9}{:>9}{:>12}", "", "warm", "cold", "plain", "plain/warm");
    for set in ["ocllo", "tokuno", "tokuno-town"] {
        let world = reference::world(set);
        if set != "tokuno-town" {
            let positions: Vec<_> = cases(set, "lookup").iter().map(|case| case.position(0)).collect();
            row(&format!("lookup, {set}"), &positions, |query, &at| query.lookup(&world, at), None);
        }
        steps(set, &world);
        let lines: Vec<_> = cases(set, "sight").iter().map(|case| (case.position(0), case.position(3))).collect();
        let mut plain = world.plain();
        let plain = each(&lines, |&(viewer, end)| sight::is_clear(&mut plain, viewer, end));
        row(
            &format!("sight, {set}"),
            &lines,
            |query, &(viewer, end)| query.has_sight(&world, viewer, end),
            Some(plain),
        );
    }
    threads();
    on_mosaic();
}

/// Nanoseconds for each.
fn each<T, R>(items: &[T], mut work: impl FnMut(&T) -> R) -> f64 {
    typical(|| seconds(|| pass(items, &mut work))) * 1e9 / items.len() as f64
}

fn pass<T, R>(items: &[T], mut work: impl FnMut(&T) -> R) {
    for item in items {
        black_box(work(item));
    }
}

fn row<T, R>(name: &str, items: &[T], work: impl Fn(&mut Query, &T) -> R, plain: Option<f64>) {
    let mut query = Query::new();
    let cold = typical(|| {
        query.clear_cache();
        seconds(|| pass(items, |item| work(&mut query, item)))
    });
    let (cold, warm) = (cold * 1e9 / items.len() as f64, each(items, |item| work(&mut query, item)));
    let plain = plain.map(|plain| format!("{plain:>9.0}{:>12.1}", plain / warm)).unwrap_or_default();
    println!("{name:<36}{warm:>9.1}{cold:>9.0}{plain}");
}

fn step_cases(set: &str) -> Vec<(Position, Direction, Mover)> {
    cases(set, "step").iter().map(|case: &Case| (case.position(0), case.word(3), case.word(4))).collect()
}

fn steps(set: &str, world: &World) {
    let (mut cases, mut plain) = (step_cases(set), world.plain());
    let one = each(&cases, |&(from, direction, mover)| live::step(&mut plain, from, direction, mover));
    row(
        &format!("one step, {set}"),
        &cases,
        |query, &(from, way, mover)| query.step(world, from, way, mover),
        Some(one),
    );
    let mut name = format!("eight steps, {set}");
    if set.ends_with("town") {
        let mut query = Query::new();
        cases.retain(|&(from, ..)| query.lookup(world, from) == Lookup::FallThrough(FallThrough::Multi));
        name = "eight steps, in houses".into();
    }
    let eight = each(&cases, |&(from, _, mover)| Steps::from_fn(|way| live::step(&mut plain, from, way, mover).ok()));
    row(&name, &cases, |query, &(from, _, mover)| query.steps(world, from, mover), Some(eight));
}

fn threads() {
    let (world, cases) = (reference::world("tokuno-town"), step_cases("tokuno-town"));
    let time = |count: usize| {
        let barrier = Barrier::new(count);
        let work = || {
            let mut query = Query::new();
            let mut once = || pass(&cases, |&(from, _, mover)| query.steps(&world, from, mover));
            once();
            barrier.wait();
            seconds(|| (0..500).for_each(|_| once()))
        };
        thread::scope(|scope| {
            let threads: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).fold(0.0, f64::max)
        })
    };
    println!("two threads do {:.2} times the warm steps of one", typical(|| 2.0 * time(1) / time(2)));
}

fn on_mosaic() {
    let (folder, map) = reference::open_mosaic();
    let (path, identity) = (folder.path().join("1.swb"), map.identity().clone());
    fs::write(&path, bake_bytes(&map, &identity)).unwrap();
    let mut world = World::new(Arc::new(map), identity);

    let (mut reading, mut opening) = (Vec::new(), Vec::new());
    for _ in 0..50 {
        let mut bytes = Vec::new();
        world.take_bake();
        reading.push(seconds(|| bytes = fs::read(&path).unwrap()));
        opening.push(seconds(|| _ = world.set_bake(Bake::from_bytes(bytes).unwrap()).unwrap()));
    }
    let [reading, opening] = [reading, opening].map(|times| crate::median(times) * 1e3);
    println!("the mosaic bake: {reading:.2} ms to read its bytes, and {opening:.2} ms more to open and check it");

    world.scene_mut().set_designs(reference::open("tokuno").0.multis(&mut Vec::new()).unwrap());
    let (boat, house) = (MultiId::new(0), MultiId::new(100));
    world.scene_mut().place_multi(Serial(0), boat, Position::new(0, 0, -5)).unwrap();
    let mut times = Vec::new();
    for serials in [1..10, 10..10_000] {
        for serial in serials {
            let place = Position::new(serial % 125 * 56 + 30, serial / 125 * 48 + 100, 0);
            world.scene_mut().place_multi(Serial(serial as u32), house, place).unwrap();
        }
        let voyage: Vec<_> = (0..5000).map(|x| Position::new(x, 124, -5)).collect();
        times.push(each(&voyage, |&to| world.scene_mut().move_multi(Serial(0), to)));
    }
    println!("moving a boat: {:.0} ns among 10 multis, {:.0} ns among 10,000", times[0], times[1]);
}
