//! Lookups, steps, sight and routes, against the server's answers and the plain rule on real worlds.

use crate::reference;
use crate::support;

use std::{fs, process::Command, sync::Arc};

use reference::{Case, WORLDS, cases, sets, sets_in, world_of};
use support::{Runnable, shared, swb};
use swb_format::{CellIndex, Chunk, Reader, Unpacker};
use swb_route::{Graph, Outcome, Request, Search};
use swb_rules::{Abilities, Direction, Mover, Steps, live};
use swb_runtime::{Query, World};
use tempfile::TempDir;

/// A folder with the bake of each world in a subfolder of its name.
fn bakes() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, ..) in WORLDS {
        in_world(swb(&folder, &format!("bake --out {name}")), name).run().exits(0);
    }
    folder
}

fn in_world(mut command: Command, set: &str) -> Command {
    let (name, id, size) = world_of(set);
    command.arg("--client").arg(shared(&format!("worlds/{name}"))).args(["--map", &id.to_string(), "--size", size]);
    let mut scenes = ["cases", "cases/servuo"].into_iter().map(|folder| shared(folder).join(format!("{set}.json")));
    if let Some(scene) = scenes.find(|scene| scene.exists()) {
        command.arg("--scene").arg(scene);
    }
    command
}

fn answers(mut command: Command, cases: &[Case]) -> Vec<String> {
    let queries: Vec<_> = cases.iter().map(|case| case.query.as_str()).collect();
    let run = command.arg("--batch").run_with_input(queries.join("\n").as_bytes()).exits(0);
    let answers: Vec<_> = run.stdout.lines().map(String::from).collect();
    assert_eq!(answers.len(), cases.len());
    answers
}

fn check(command: Command, set: &str, name: &str) {
    let cases = cases(set, name);
    for (answer, case) in answers(command, &cases).iter().zip(&cases) {
        assert_eq!(answer, &case.answer, "{set}: {name} {}", case.query);
    }
}

/// The command for a set without a bake, and with one.
fn both_ways(bakes: &TempDir, name: &str, set: &str) -> [Command; 2] {
    [String::new(), format!("--bake {}", world_of(set).0)]
        .map(|bake| in_world(swb(bakes, &format!("{name} {bake}")), set))
}

#[test]
#[ignore = "reads the reference material"]
fn lookups_match_in_our_bakes_and_in_the_servers() {
    let bakes = bakes();
    for set in sets("lookup") {
        let (name, id, size) = world_of(&set);
        for file in [bakes.path().join(format!("{name}/{id}.swb")), shared(&format!("expected/{name}.swb"))] {
            let mut command = swb(&bakes, &format!("lookup --size {size}"));
            command.arg(file);
            check(command, &set, "lookup");
        }
    }
}

#[test]
#[ignore = "reads the reference material"]
fn steps_and_sight_match_with_a_bake_and_without() {
    let bakes = bakes();
    for name in ["step", "sight"] {
        for set in sets(name) {
            for command in both_ways(&bakes, name, &set) {
                check(command, &set, name);
            }
        }
        let mut command = swb(&bakes, name);
        command.arg("--client").arg(shared("worlds/multi-archive"));
        check(in_world(command, "tokuno-town"), "tokuno-town", name);
    }
}

#[test]
#[ignore = "reads the reference material"]
fn steps_and_sight_match_servuo_and_runuo() {
    let bakes = TempDir::new().unwrap();
    for (rules, folder) in [("servuo", "servuo"), ("runuo", "servuo/runuo")] {
        for (name, ..) in WORLDS {
            in_world(swb(&bakes, &format!("bake --rules {rules} --out {name}")), name).run().exits(0);
        }
        for name in ["step", "sight"] {
            for set in sets_in(&format!("cases/{folder}"), name) {
                let [plain, cached] = both_ways(&bakes, &format!("{name} --rules {rules}"), &set);
                // Sight takes nothing from a bake.
                for command in [plain].into_iter().chain((name == "step").then_some(cached)) {
                    check(command, &format!("{folder}/{set}"), name);
                }
            }
        }
    }
}

#[test]
#[ignore = "reads the reference material"]
fn routes_have_the_stated_cost_and_can_be_walked() {
    let bakes = bakes();
    for set in sets("route") {
        let (cases, world) = (cases(&set, "route"), reference::world(&set));
        for command in both_ways(&bakes, "route", &set) {
            for (answer, case) in answers(command, &cases).iter().zip(&cases) {
                assert_eq!(walk(&world, case, answer), case.answer.parse().ok(), "{set}: {}", case.query);
            }
        }
    }
}

#[test]
#[ignore = "reads the reference material"]
fn the_graph_agrees_with_every_route_case() {
    let (mut query, mut search) = (Query::new(), Search::new());
    for set in sets("route") {
        let (world, mut graphs) = (reference::world(&set), Vec::<Graph>::new());
        for case in cases(&set, "route") {
            let Request { start, goal, mover, .. } = case.request();
            let graph = reference::graph_for(&mut graphs, &world, mover);
            let outcome = search.run_with(graph, &world, &mut query, Request::fast(start, goal, mover)).unwrap();
            match (outcome, case.answer.parse::<u32>()) {
                (Outcome::Found(route), Ok(cost)) => assert!(route.cost() * 10 <= cost * 11, "{set}: {}", case.query),
                // Only mobiles can make a search necessary to know that there is no route.
                (Outcome::Unreachable, Err(_)) => assert!(search.expanded() == 0 || set.ends_with("town")),
                (outcome, _) => panic!("{set}: {} gave {outcome:?}", case.query),
            }
        }
    }
}

/// Follows an answer of `swb route` by the plain rule, and gives its cost unless it is `unreachable`.
fn walk(world: &World, case: &Case, answer: &str) -> Option<u32> {
    let (cost, digits) = answer.split_once(' ').unwrap_or((answer, ""));
    let (Request { start: mut at, goal, mover, .. }, mut plain, mut total) = (case.request(), world.plain(), 0);
    for direction in digits.bytes().map(|digit| Direction::ALL[usize::from(digit - b'0')]) {
        let z = live::route_step(&mut plain, at, direction, mover, goal.position().cell());
        at = at.cell().neighbour(direction).at(z.unwrap());
        total += if direction.is_diagonal() { 14 } else { 10 };
    }
    assert!(cost == "unreachable" || (goal.is_met(at) && cost == total.to_string()), "{}", case.query);
    cost.parse().ok()
}

#[test]
#[ignore = "reads the reference material"]
fn the_default_budget_solves_all_that_the_server_does() {
    let (mut query, mut search, mut solved) = (Query::new(), Search::new(), 0);
    for set in sets("route") {
        let world = reference::world(&set);
        for case in cases(&set, "route").iter().filter(|case| case.is_solved_by_server()) {
            assert!(
                matches!(search.run(&world, &mut query, case.request()), Outcome::Found(_)),
                "{set}: {}",
                case.query
            );
            solved += 1;
        }
    }
    assert!(solved > 1000);
}

/// Prints the share that the bake served; see it with `--nocapture`.
fn check_every_stored_height(name: &str) {
    let (world, file) = (reference::world(name), fs::read(shared(&format!("expected/{name}.swb"))).unwrap());
    let (reader, mut unpacker, mut chunk) = (Reader::new(file).unwrap(), Unpacker::default(), Chunk::default());
    let both = Mover::CREATURE.with(Abilities::SWIM);
    for (sort, mover) in [("walker", Mover::CREATURE), ("swimmer", both.without(Abilities::WALK)), ("both", both)] {
        let (mut query, mut plain) = (Query::new(), world.plain());
        for position in reader.positions() {
            reader.read(position, &mut unpacker, &mut chunk).unwrap();
            for index in CellIndex::all().filter(|&index| world.size().contains(position.cell(index))) {
                let mut heights: Vec<_> = chunk.strata(index).map(|entry| entry.z).collect();
                heights.extend(chunk.swim_entry(index).map(|entry| entry.z).into_iter().chain([chunk.entry(index).z]));
                heights.sort_unstable();
                heights.dedup();
                for from in heights.into_iter().map(|z| position.cell(index).at(z.into())) {
                    let expected = Steps::from_fn(|direction| live::step(&mut plain, from, direction, mover).ok());
                    assert_eq!(query.steps(&world, from, mover), expected, "{name}: {sort} at {from}");
                }
            }
        }
        let steps = query.counters().steps;
        println!(
            "{name}, {sort}: {:.1}% of {} from the bake",
            100.0 * steps.baked as f64 / steps.total() as f64,
            steps.total()
        );
        assert_eq!(steps.baked > 0, mover != both);
    }
}

#[test]
#[ignore = "reads the reference material"]
fn steps_from_every_stored_height_of_ocllo_and_rough_equal_the_plain_rule() {
    check_every_stored_height("ocllo");
    check_every_stored_height("rough");
}

#[test]
#[ignore = "reads the reference material"]
fn steps_from_every_stored_height_of_tokuno_equal_the_plain_rule() {
    check_every_stored_height("tokuno");
}

#[test]
#[ignore = "reads the reference material"]
fn a_players_routes_have_the_published_lengths_of_the_grids() {
    let (mut query, mut search) = (Query::new(), Search::new());
    for (world, scenarios) in reference::GRIDS.map(reference::grid) {
        let graph = Graph::new(&world, Mover::PLAYER).unwrap();
        assert!(scenarios.len() > 500);
        for (request, length) in scenarios {
            let fast = Request::fast(request.start, request.goal, request.mover);
            for (request, tolerance) in [(request, 0.011), (fast, 0.09)] {
                let outcome = search.run_with(&graph, &world, &mut query, request).unwrap();
                let Outcome::Found(route) = outcome else { panic!("no route: {request:?}") };
                assert!((f64::from(route.cost()) / 10.0 - length).abs() <= length * tolerance, "{request:?}");
            }
        }
    }
}

#[test]
#[ignore = "reads the reference material"]
fn far_pairs_of_the_mosaic_have_the_stated_reach_and_fast_routes_of_nearly_the_stated_cost() {
    let ((folder, map), cases) = (reference::open_mosaic(), cases("mosaic-far", "reach"));
    let identity = map.identity().clone();
    let world = World::new(Arc::new(map), identity);
    let ask = |command: &str| answers(swb(&folder, &format!("{command} --client mosaic --map 1")), &cases);
    let mut ratios = Vec::new();
    for ((case, reach), route) in cases.iter().zip(ask("reach")).zip(ask("route --fast")) {
        let cheapest = case.answer.parse::<f64>().ok();
        assert_eq!(reach, if cheapest.is_some() { "yes" } else { "no" }, "{}", case.query);
        let cost = walk(&world, case, &route);
        assert_eq!(cost.is_some(), cheapest.is_some(), "{}", case.query);
        ratios.extend(cost.zip(cheapest).map(|(cost, cheapest)| f64::from(cost) / cheapest));
    }
    assert!(ratios.iter().all(|ratio| (1.0..1.1).contains(ratio)), "{ratios:?}");
    assert!(ratios.iter().sum::<f64>() / (ratios.len() as f64) < 1.03);
}
