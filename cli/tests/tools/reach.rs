//! `reach`, and `route` where it has a graph.

use serde_json::{Value, json};
use swb_rules::{Cell, MapSize};
use swb_sample::{Sample, tiles};

use crate::{
    folder,
    support::{Runnable, swb},
};

/// A shard of 600 x 400 cells with a wall down the middle, whose only gap is at (300, 390).
fn divided() -> tempfile::TempDir {
    let door = format!(r#"{{"items": [{{"id": {}, "x": 300, "y": 390, "z": 0}}]}}"#, tiles::DOOR.0);
    let folder = folder(&[("door.json", &door), ("guard.json", r#"{"mobiles": [{"x": 300, "y": 390, "z": 0}]}"#)]);
    let mut world = Sample::flat(MapSize::new(600, 400));
    (0..400).filter(|&y| y != 390).for_each(|y| world.add_static(Cell::new(300, y), tiles::WALL, 0));
    world.write_shard(&folder.path().join("shard")).unwrap();
    folder
}

#[test]
fn reach_minds_doors_and_not_mobiles_and_says_which_end_is_enclosed() {
    let folder = divided();
    let reach = |arguments: &str| swb(&folder, &format!("reach --shard shard {arguments}")).run().exits(0);
    assert_eq!(reach("5 5 595 5").stdout, "yes\n");
    assert_eq!(reach("--scene guard.json 5 5 595 5").stdout, "yes\n");
    assert_eq!(reach("--scene door.json 5 5 595 5").stdout, "yes\n");
    let goal =
        reach("--scene door.json 5 5 595 5 creature").says("the goal is enclosed: it can be reached from only 119600");
    assert_eq!(goal.stdout, "no\n");
    reach("--scene door.json 595 5 5 5 creature").says("the start is enclosed: only 119600 position(s)");
    reach("5 5 0 300 5 0").prints("no").says("the goal (300, 5, 0) is inside").says("no place to stand on it");
    reach("5 5 0 300 5 0 --within 1").prints("yes");
}

#[test]
fn a_batch_has_one_word_a_line_for_any_mix_of_movers() {
    let input = b"5 5 0 6 6 0\n5 5 _ 595 5 0 player\n5 5 0 595 5 0 player,dead\n5 5 0 900 5 0\n";
    let folder = divided();
    let run = swb(&folder, "reach --shard shard --scene door.json --batch").run_with_input(input);
    assert_eq!(run.exits(0).stdout, "yes\nno\nyes\nno\n");
}

#[test]
fn json_gives_the_regions_of_both_ends() {
    let folder = divided();
    let report = swb(&folder, "reach --shard shard --scene door.json --json 5 5 595 5 creature").run().exits(0).json();
    assert_eq!([&report["reachable"], &report["enclosed"]], [&json!(false), &json!({"end": "goal", "size": 119_600})]);
    assert_eq!([&report["start_region"]["size"], &report["goal_region"]["size"]], [120_000, 119_600]);
}

#[test]
fn routes_use_a_graph_once_they_are_long() {
    let folder = divided();
    let route =
        |arguments: &str| swb(&folder, &format!("route --shard shard --json {arguments}")).run().exits(0).json();
    let number = |report: &Value, field: &str| report[field].as_f64().unwrap();
    let (cheapest, fast) = (route("5 5 595 5"), route("5 5 595 5 --fast --png fast.png"));
    assert!((1.0..1.03).contains(&(number(&fast, "cost") / number(&cheapest, "cost"))));
    assert!(number(&fast, "expanded") * 25.0 < number(&cheapest, "expanded"));

    let sealed = route("--scene door.json 5 5 595 5 creature");
    assert!(sealed["outcome"] == "unreachable" && number(&sealed, "expanded") < 30_000.0, "{sealed}");
    assert_eq!(route("--scene door.json 5 5 595 5 creature --budget 50000")["outcome"], "gave-up");
    assert_eq!(route("--scene guard.json 5 5 595 5 --fast")["outcome"], "unreachable");
}
