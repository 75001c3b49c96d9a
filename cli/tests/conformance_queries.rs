//! Lookups, steps, sight and routes, against the server's answers and the plain rule on real worlds.

mod reference;
mod support;

use std::{fs, process::Command, sync::Arc};

use reference::{Case, WORLDS, cases, sets, world_of};
use support::{Runnable, shared, swb};
use swb_format::{CellIndex, Chunk, Reader, Unpacker};
use swb_route::{Goal, Outcome, Request, Search};
use swb_rules::{Abilities, Cell, Direction, MapId, MapSize, Mover, Position, Steps, live};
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
    let scene = shared("cases").join(format!("{set}.json"));
    if scene.exists() {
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
fn routes_have_the_stated_cost_and_can_be_walked() {
    let bakes = bakes();
    for set in sets("route") {
        let (cases, world) = (cases(&set, "route"), reference::world(&set));
        let mut plain = world.plain();
        for command in both_ways(&bakes, "route", &set) {
            for (answer, case) in answers(command, &cases).iter().zip(&cases) {
                let (cost, digits) = answer.split_once(' ').unwrap_or((answer, ""));
                assert_eq!(cost, case.answer, "{set}: {}", case.query);
                let Request { start: mut at, goal, mover, .. } = case.request();
                let mut total = 0;
                for direction in digits.bytes().map(|digit| Direction::ALL[usize::from(digit - b'0')]) {
                    let z = live::route_step(&mut plain, at, direction, mover, goal.position().cell());
                    at = at.cell().neighbour(direction).at(z.unwrap());
                    total += if direction.is_diagonal() { 14 } else { 10 };
                }
                assert!(
                    cost == "unreachable" || (goal.is_met(at) && cost == total.to_string()),
                    "{set}: {}",
                    case.query
                );
            }
        }
    }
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

fn grid_world(text: &str) -> World {
    let rows: Vec<_> = text.lines().skip(4).collect();
    let padded = |cells: usize| cells.next_multiple_of(8) as u16;
    let size = MapSize::new(padded(rows[0].len()), padded(rows.len()));
    let mut terrain = swb_sample::World::flat(size);
    let is_open =
        |cell: &Cell| rows.get(cell.y as usize).and_then(|row| row.as_bytes().get(cell.x as usize)) == Some(&b'.');
    size.cells().filter(|cell| !is_open(cell)).for_each(|cell| terrain.add_static(cell, swb_sample::tiles::WALL, 0));
    let identity = terrain.identity(MapId(0));
    World::new(Arc::new(terrain), identity)
}

#[test]
#[ignore = "reads the reference material"]
fn a_players_routes_have_the_published_lengths_of_the_grids() {
    let (mut query, mut search, mut checked) = (Query::new(), Search::new(), 0);
    let paths = fs::read_dir(shared("field/grids")).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "scen")) {
        let world = grid_world(&fs::read_to_string(path.with_extension("")).unwrap());
        for line in fs::read_to_string(&path).unwrap().lines().skip(1).filter(|line| !line.trim().is_empty()) {
            let fields: Vec<f64> = line.split_whitespace().skip(4).map(|field| field.parse().unwrap()).collect();
            let [start, goal] = [0, 2].map(|first| Position::new(fields[first] as i32, fields[first + 1] as i32, 0));
            let request = Request::new(start, Goal::at(goal), Mover::PLAYER).with_budget(u32::MAX);
            let Outcome::Found(route) = search.run(&world, &mut query, request) else { panic!("no route: {line}") };
            assert!(
                (f64::from(route.cost()) / 10.0 - fields[4]).abs() <= fields[4] * 0.011,
                "{}: {line}",
                route.cost()
            );
            checked += 1;
        }
    }
    assert!(checked > 1000);
}
