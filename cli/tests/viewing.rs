//! The viewer's answers, against those of the other commands.

use std::{fs, io::Cursor};

use serde_json::{Value, json};
use swb_rules::{Cell, Land, MapSize};
use swb_sample::{Sample, tiles};
use tempfile::TempDir;

use crate::{
    running::{Viewer, sample_shard},
    support::{Runnable, swb},
};

/// The red, green and blue of each pixel, row by row.
fn pixels(png: Vec<u8>) -> Vec<Vec<[u8; 3]>> {
    let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    let row = |row: &[u8]| row.chunks(frame.color_type.samples()).map(|it| [it[0], it[1], it[2]]).collect();
    bytes.chunks(frame.line_size).map(row).collect()
}

fn view_of(world: &Sample) -> (Viewer, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    world.write_shard(folder.path()).unwrap();
    (Viewer::start(&folder, ""), folder)
}

#[test]
fn tiles_have_the_colours_of_render() {
    let (viewer, shard) = view_of(&swb_sample::island());
    let tile = pixels(viewer.get("/api/tile?map=0&layer=terrain&level=0&x=0&y=0").body);
    assert!(!shard.path().join("Data/Pathfinding").exists(), "it needs no bake, and writes none");
    swb(&shard, "bake").run().exits(0);
    swb(&shard, "render --png all.png --scale 1").run().exits(0);
    let rendered = pixels(fs::read(shard.path().join("all.png")).unwrap());
    // A bake cannot tell a cell that no step leads into from a blocked one.
    let differing = MapSize::new(256, 224).cells().filter(|&Cell { x, y }| {
        let (x, y) = (x as usize, y as usize);
        tile[y][x] != rendered[y][x]
    });
    let differing: Vec<_> = differing.collect();
    assert!(differing.len() < 60, "{differing:?}");
}

#[test]
fn the_cut_shows_a_dungeon_under_a_hill_and_the_walls_of_an_upper_floor() {
    let mut world = Sample::flat(MapSize::new(32, 32));
    for cell in world.identity(swb_rules::MapId(0)).size.cells().filter(|cell| cell.y >= 16) {
        world.set_land(cell, Land { id: tiles::GRASS, z: 60 });
    }
    world.add_static(Cell::new(5, 20), tiles::FLOOR, -20);
    world.add_static(Cell::new(5, 5), tiles::WALL, 20);
    let (viewer, _shard) = view_of(&world);
    for (floor, (x, y), look, z) in [
        ("top", (5, 20), "upper floor", json!(60)),
        ("lowest", (5, 20), "ground", json!(-20)),
        ("0", (5, 20), "ground", json!(-20)),
        ("0", (6, 20), "out of view", Value::Null),
        ("0", (5, 5), "ground", json!(0)),
        ("20", (5, 5), "blocked", Value::Null),
        ("0&mover=creature,swim,no-walk", (1, 1), "out of view", Value::Null),
    ] {
        let square = viewer.json(&format!("/api/cells?map=0&x=0&y=0&floor={floor}"));
        let found = (&square["looks"][y * 32 + x], &square["heights"][y * 32 + x]);
        assert_eq!(found, (&json!(look), &z), "{x}, {y} on {floor}");
    }
}

#[test]
fn a_step_off_a_ledge_is_one_way() {
    let mut world = Sample::flat(MapSize::new(32, 32));
    world.add_static(Cell::new(5, 5), tiles::DECK, 0);
    world.add_static(Cell::new(6, 5), tiles::DECK, 0);
    let square = view_of(&world).0.json("/api/cells?map=0&x=0&y=0");
    let (east, at) = (1 << 2, 5 * 32 + 5);
    assert_eq!((&square["open"][at], &square["oneWay"][at]), (&json!(0xFF), &json!(0xFF - east)));
    assert_eq!((&square["open"][at - 1], &square["oneWay"][at - 1]), (&json!(0xFF - east), &json!(0)));
}

#[test]
fn cells_and_findings_are_those_of_inspect_and_audit() {
    let shard = sample_shard();
    let viewer = Viewer::start(&shard, "");
    let inspected = swb(&shard, "inspect --decorated --json 90 126").run().exits(0).json();
    assert_eq!(viewer.json("/api/inspect?map=0&at=90,126")["report"], inspected);

    let texts = |report: &Value| {
        report["findings"].as_array().unwrap().iter().map(|finding| finding["text"].clone()).collect::<Value>()
    };
    let findings = viewer.json("/api/findings?map=0");
    assert_eq!(texts(&findings), texts(&swb(&shard, "audit --json").run().exits(1).json()));

    let pit = findings["findings"].as_array().unwrap().iter().find(|finding| finding["kind"] == "pit").unwrap();
    let tile = viewer.get(&format!("/api/tile?map=0&layer=trap&level=0&x=0&y=0&key={}", pit["key"].as_str().unwrap()));
    let marked = pixels(tile.body).concat().into_iter().filter(|&pixel| pixel != [0; 3]);
    assert_eq!(marked.count(), 4, "the inside of the fountain");
}

#[test]
fn a_route_too_long_for_a_plain_search_is_found_with_the_graph() {
    let mut world = Sample::flat(MapSize::new(1024, 1024));
    (0..1020).for_each(|y| world.add_static(Cell::new(700, y), tiles::WALL, 0));
    let journey = view_of(&world).0.json("/api/route?map=0&from=690,0&to=710,0");
    assert_eq!((&journey["outcome"], &journey["isCheapest"]), (&json!("found"), &json!(false)));
    assert_eq!(journey["positions"].as_array().unwrap().last().unwrap(), &json!([710, 0, 0]));
}

#[test]
fn a_hill_is_no_change_of_floor_and_each_flight_of_stairs_is_one() {
    let (viewer, _shard) = view_of(&swb_sample::island());
    let floors = |goal: &str| {
        let journey = viewer.json(&format!("/api/route?map=0&from=100,130&to={goal}"));
        let changes = journey["floorChanges"].as_array().unwrap().iter().map(|change| change["at"][2].clone());
        (journey["goal"][2].as_i64().unwrap() >= 20, changes.collect::<Value>())
    };
    assert_eq!(floors("108,122"), (true, json!([20, 40])));
    assert_eq!(floors("100,88"), (true, json!([])));
}
