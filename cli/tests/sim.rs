//! `swb sim`, as a user runs it.

use crate::support;

use std::{fs, path::Path};

use serde_json::{Value, json};
use support::{Run, Runnable, shared, swb};
use tempfile::{TempDir, tempdir};

fn log_in(folder: impl AsRef<Path>) -> Vec<Value> {
    let text = fs::read_to_string(folder.as_ref().join("log.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn events<'a>(log: &'a [Value], who: &str, event: &str) -> Vec<&'a Value> {
    log.iter().filter(|line| line["who"] == who && line["event"] == event).collect()
}

fn path_of(log: &[Value], who: &str) -> Vec<[i64; 3]> {
    events(log, who, "stepped").iter().map(|step| serde_json::from_value(step["to"].clone()).unwrap()).collect()
}

/// Ann with her dog Rex in the sample's square, and whatever `more` adds or replaces.
fn scenario(more: &Value) -> Value {
    let mut scenario = json!({
        "seconds": 10,
        "players": [{ "name": "Ann", "at": [100, 130] }],
        "creatures": [{ "name": "Rex", "at": [101, 130], "master": "Ann" }],
    });
    scenario.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    scenario
}

fn cue(time: impl Into<Value>, who: &str, action: impl Into<Value>) -> Value {
    json!({ "time": time.into(), "who": who, "do": action.into() })
}

fn run(more: &Value, options: &str) -> (TempDir, Run) {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("s.json"), scenario(more).to_string()).unwrap();
    let run = swb(&folder, &format!("sim --sample s.json {options}")).run();
    (folder, run)
}

fn data_of(page: &str) -> Value {
    let (_, rest) = page.split_once("id=\"run\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn the_sample_shows_a_pet_a_pack_and_a_familiar() {
    let folder = tempdir().unwrap();
    swb(&folder, "sim --sample --strict --log log.jsonl").run().exits(0).prints("follow Alice").says("swb-sim.html");
    let log = log_in(&folder);

    let rex = path_of(&log, "Rex");
    assert!(events(&log, "Alice", "opened_door").len() == 1 && rex.contains(&[90, 125, 0]));
    assert_eq!(rex.last().unwrap()[2], 20);

    let page = data_of(&fs::read_to_string(folder.path().join("swb-sim.html")).unwrap());
    for (number, wolf) in [(4, "Wolf 1"), (5, "Wolf 2"), (6, "Wolf 3")] {
        // The warehouse covers x 108 to 121 and y 137 to 146.
        let path = path_of(&log, wolf);
        assert!(path.iter().any(|at| at[0] < 108) && path.iter().any(|at| at[1] > 146), "{wolf}");
        assert_eq!([events(&log, wolf, "took_target").len(), events(&log, wolf, "dropped_target").len()], [1, 1]);
        let frames = page["mobiles"][number]["track"].as_array().unwrap();
        let labels: Vec<_> =
            frames.iter().map(|frame| &page["labels"][frame[1][3].as_u64().unwrap() as usize]).collect();
        assert!(labels.contains(&&json!("watching")) && labels.last() == Some(&&json!("wandering")));
    }

    let [shade, cass] = ["Shade", "Cass"].map(|name| *path_of(&log, name).last().unwrap());
    assert_eq!((shade[0] - cass[0]).abs().max((shade[1] - cass[1]).abs()), 1);
    assert_eq!(["teleported", "hid", "revealed"].map(|event| events(&log, "Shade", event).len()), [1; 3]);
}

#[test]
fn the_seed_decides_the_run_and_a_bake_does_not() {
    let folder = tempdir().unwrap();
    swb(&folder, "bake --sample --out bakes").run().exits(0);
    fs::write(folder.path().join("s.json"), swb(&folder, "sim --print-scenario").run().exits(0).stdout).unwrap();
    let log = |options| {
        swb(&folder, &format!("sim --sample --strict --no-html --log log.jsonl {options}")).run().exits(0);
        log_in(&folder)
    };
    assert_eq!(log(""), log("s.json --bake bakes"));
    assert_ne!(log(""), log("--seed 2"));
    assert!(!folder.path().join("swb-sim.html").exists());
}

#[test]
fn the_script_gives_orders_and_starts_fights() {
    let more = json!({
        "seconds": 30,
        "players": [{ "name": "Ann", "at": [100, 130] }, { "name": "Ben", "at": [98, 132] }],
        "creatures": [
            { "name": "Rex", "at": [101, 130], "master": "Ann" },
            { "name": "Orc", "at": [110, 130], "fight_mode": "none", "home_range": 0 },
        ],
        "script": [
            cue(0, "Rex", json!({ "order": "guard" })),
            cue(1, "Orc", json!({ "attack": "Ann" })),
            cue(8, "Orc", "die"),
            cue(9, "Rex", json!({ "order": { "transfer": "Ben" } })),
            cue(9, "Rex", json!({ "order": { "follow": "Ann" } })),
            cue(10, "Ann", json!({ "recall": [125, 130] })),
            cue(11, "Rex", json!({ "order": "stay" })),
            cue(12, "Rex", json!({ "herd": [128, 132] })),
            cue(20, "Rex", json!({ "order": "release" })),
            cue(21, "Orc", "delete"),
            cue(22, "Orc", "resurrect"),
        ],
    });
    let (folder, run) = run(&more, "--log log.jsonl");
    run.exits(0).says("s.json: script[3], at 9 s: Rex refuses: it has fought").says("script[10], at 22 s: Orc is gone");
    let log = log_in(&folder);
    assert_eq!(events(&log, "Rex", "took_target")[0]["target"], "Orc");
    for event in ["teleported", "reached_herding_point", "released"] {
        assert_eq!(events(&log, "Rex", event).len(), 1, "{event}");
    }
}

#[test]
fn a_walk_that_cannot_be_made_is_a_warning() {
    let more = json!({
        "items": [{ "id": 6, "at": [90, 125, 0], "locked": true }],
        "script": [cue(0, "Ann", json!({ "run": [86, 152] })), cue(0, "Ann", json!({ "run": [90, 122] }))],
    });
    let (_folder, run) = run(&more, "--strict");
    run.exits(2).says("script[0], at 0 s: Ann cannot get from").says("script[1]").says("by a locked door");
}

#[test]
fn the_shards_decoration_is_in_the_way_unless_bare_and_its_doors_open() {
    let into_the_pen = json!({ "script": [cue(0, "Ann", json!({ "run": [100, 152] }))] });
    run(&into_the_pen, "--strict").1.exits(2).says("Ann cannot get from");
    run(&into_the_pen, "--strict --bare").1.exits(0);
    let into_the_inn = json!({ "script": [cue(0, "Ann", json!({ "run": [90, 122] }))] });
    let (folder, run) = run(&into_the_inn, "--strict --log log.jsonl");
    run.exits(0);
    assert_eq!(events(&log_in(&folder), "Ann", "opened_door").len(), 1);
}

#[test]
fn names_stay_text_in_the_page() {
    let name = "</script><img src=x onerror=alert(1)><!--\"&";
    let (folder, run) = run(&json!({ "creatures": [{ "name": name, "at": [105, 130] }] }), "");
    run.exits(0).prints(name);
    let page = fs::read_to_string(folder.path().join("swb-sim.html")).unwrap();
    assert_eq!(data_of(&page)["mobiles"][1]["name"], name);
    assert_eq!((page.matches("</script>").count(), page.matches("<!--").count()), (2, 1));
    assert!(["<img", "innerHTML", "http:", "https:"].iter().all(|text| !page.contains(text)));
}

#[test]
fn a_bad_scenario_is_told_with_its_place_and_remedy() {
    let player = |name: &str, at: Value| json!({ "players": [{ "name": name, "at": at }], "creatures": [] });
    let creature =
        |field: &str, value: Value| json!({ "creatures": [{ "name": "Rex", "at": [99, 130], field: value }] });
    let script = |cue: Value| json!({ "script": [cue] });
    let crowd = |count| json!({ "seconds": 3600, "creatures": vec![json!({ "name": "x", "at": [1, 1] }); count] });
    for (more, message) in [
        (json!({ "seconds": 0 }), "give from 0.001 to 3600"),
        (json!({ "seconds": 1e300 }), "give from 0.001 to 3600"),
        (json!({ "seconds": "35" }), "expected a number at line"),
        (json!({ "seed": 1.5 }), "expected a whole number of 0 or more"),
        (json!({ "second": 5 }), "unknown field `second`"),
        (json!({ "era": "t2a" }), "expected one of `classic`"),
        (crowd(1000), "give from 1 to 1000"),
        (crowd(199), "200 mobiles can run for 1800 s at most"),
        (player("Ann", json!([100])), "expected a place"),
        (player("Ann", json!([5000, 1])), "players[0]: (5000, 1) is off the 256x224 map"),
        (player("Ann", json!([84, 116])), "players[0]: it cannot stand anywhere on (84, 116)"),
        (player("Ann", json!([92, 122, 7])), "give a z among [0, 20]"),
        (player("\u{1b}[2J", json!([100, 130])), "players[0]: give a name"),
        (creature("master", json!("Bob\u{7}")), "creatures[0]: nobody is called"),
        (creature("name", json!("Ann")), "creatures[0]: the name \"Ann\" is taken"),
        (creature("familiar", json!("dark_wolf")), "needs a \"master\""),
        (creature("weapon_range", json!(5)), "needs \"style\": \"archer\""),
        (script(cue(11, "Ann", "hide")), "script[0]: \"time\" is 11.0"),
        (script(cue(1, "Ann", "dance")), "unknown variant `dance`"),
        (script(cue(1, "Rex", json!({ "walk": [99, 130] }))), "script[0]: only a player can do that"),
        (script(cue(1, "Ann", json!({ "order": "stay" }))), "script[0]: \"Ann\" is a player"),
        (script(cue(1, "Ann", json!({ "health": 101 }))), "give a percentage"),
    ] {
        let (folder, run) = run(&more, "");
        run.exits(2).says("s.json").says(message).omits("\u{1b}").omits("\u{7}");
        assert!(!folder.path().join("swb-sim.html").exists());
    }
}

#[test]
fn only_an_earlier_output_is_replaced() {
    let (folder, first) = run(&json!({}), "--log log.jsonl --html page.html");
    first.exits(0);
    let sim = |options| swb(&folder, &format!("sim --sample s.json {options}")).run();
    sim("--log log.jsonl --html page.html").exits(0);
    for options in ["--html s.json", "--log ./s.json", "--log page.html", "--html log.jsonl"] {
        sim(options).exits(2).says("choose another name");
    }
    sim("--log same --html same").exits(2).says("the same file");
    sim("--html nowhere/page.html").exits(2).says("a folder that exists");
    assert_eq!(fs::read_to_string(folder.path().join("s.json")).unwrap(), scenario(&json!({})).to_string());
}

#[test]
#[ignore = "reads ../shared"]
fn a_scenario_runs_on_a_real_world_with_its_scene() {
    let cases = fs::read_to_string(shared("cases/ocllo.route.txt")).unwrap();
    let numbers = |line: &str| line.split(' ').take(6).map(|word| word.parse().ok()).collect::<Option<Vec<i64>>>();
    let is_walk = |line: &&str| line.contains(" creature =>") && !line.contains("unreachable");
    let is_apart = |ends: &Vec<i64>| (6..10).contains(&(ends[0] - ends[3]).abs().max((ends[1] - ends[4]).abs()));
    let ends = cases.lines().filter(is_walk).filter_map(numbers).find(is_apart).unwrap();
    let more = json!({
        "seconds": 30,
        "players": [{ "name": "Ann", "at": ends[3..] }],
        "creatures": [{ "name": "Rex", "at": ends[..3], "master": "Ann" }],
    });
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("s.json"), more.to_string()).unwrap();
    let mut sim = swb(&folder, "sim s.json --map 0 --size 512x768 --log log.jsonl --client");
    sim.arg(shared("worlds/ocllo")).arg("--scene").arg(shared("cases/ocllo-town.json")).run().exits(0).prints("stay");
    let end = *path_of(&log_in(&folder), "Rex").last().unwrap();
    assert_eq!((end[0] - ends[3]).abs().max((end[1] - ends[4]).abs()), 2);
}

#[test]
fn another_programs_log_is_kept_and_one_file_is_not_given_both_outputs() {
    let (folder, other) = (tempdir().unwrap(), r#"{"time":1767225600,"event":"boot"}"#);
    fs::write(folder.path().join("other.jsonl"), other).unwrap();
    swb(&folder, "sim --sample --log other.jsonl").run().exits(2).says("is not what --log writes");
    assert_eq!(fs::read_to_string(folder.path().join("other.jsonl")).unwrap(), other);
    swb(&folder, "sim --sample --html same --log ./same").run().exits(2).says("name the same file");
    swb(&folder, "sim --sample --log -").run().exits(2).says("give --log a file");
}

#[test]
fn a_second_attack_after_peace_starts_a_new_fight() {
    let players = json!([{ "name": "Ann", "at": [100, 130] }, { "name": "Bob", "at": [106, 130] }]);
    let attack = |time: u32| cue(time, "Bob", json!({ "attack": "Rex" }));
    let script = json!([attack(1), cue(2, "Bob", "peace"), cue(3, "Rex", json!({ "order": "stop" })), attack(8)]);
    let (folder, run) = run(&json!({ "era": "aos", "players": players, "script": script }), "--log log.jsonl");
    run.exits(0);
    assert_eq!(events(&log_in(&folder), "Rex", "took_target").len(), 2);
}

#[test]
fn cues_that_can_do_nothing_are_warnings() {
    let familiar = json!([{ "name": "Rex", "at": [101, 130], "master": "Ann", "familiar": "shadow_wisp" }]);
    for (script, warning) in [
        (json!([cue(1, "Rex", json!({ "herd": [120, 130] }))]), "more than 15"),
        (json!([cue(1, "Ann", "resurrect")]), "is not dead"),
        (json!([cue(1, "Ann", "die"), cue(2, "Ann", "die")]), "dead already"),
        (json!([cue(1, "Rex", "delete"), cue(2, "Ann", json!({ "attack": "Rex" }))]), "dead or gone"),
        (json!([cue(1, "Ann", "hide"), cue(2, "Rex", "reveal")]), "as long as its caster"),
    ] {
        run(&json!({ "creatures": familiar, "script": script }), "").1.exits(0).says(warning);
    }
}

#[test]
fn a_word_of_the_wrong_shape_or_a_misplaced_thing_is_explained() {
    let script = |action: Value| json!({ "script": [cue(1, "Ann", action)] });
    for (more, message) in [
        (script(json!("walk")), "needs a value"),
        (script(json!({ "hide": true })), "write the word alone"),
        (script(json!(["hide"])), "expected one word in quotes"),
        (script(json!({ "walk": [99, 130], "run": [99, 130] })), "give one word only"),
        (script(json!({})), "expected one word in quotes"),
        (json!({ "era": 2 }), "era: invalid type: integer `2`, expected one word in quotes"),
        (json!({ "players": [{ "name": "Ann", "x": 100 }] }), "players[0]: it has no whole place"),
        (json!({ "players": [{ "name": "Ann", "at": [100, 130], "z": 0 }] }), "give its place once"),
        (json!({ "items": [{ "id": "0x10000", "at": [102, 130] }] }), "expected an id from 0 to 65535"),
        (json!({ "items": [{ "id": 7, "at": [102, 130], "locked": true }] }), "is not a door"),
        (json!({ "creatures": [{ "name": "Orc", "at": [101, 130], "waypoints": [[0, 0]] }] }), "cannot stand"),
    ] {
        run(&more, "").1.exits(2).says(message).omits("not valid JSON");
    }
}

#[test]
fn a_stuck_creature_says_where_and_why() {
    let more = json!({
        "creatures": [{ "name": "Orc", "at": [104, 130], "quirks": ["immobile"] }],
        "script": [cue(0, "Orc", json!({ "attack": "Ann" }))],
    });
    let (folder, run) = run(&more, "--log log.jsonl");
    let words = "stuck at (104, 130, 0) on the way to Ann at (100, 130, 0): it is immobile";
    run.exits(0).prints(&format!("fighting Ann; was last {words}"));

    let log = log_in(&folder);
    let stuck = events(&log, "Orc", "stuck");
    let expected = json!({
        "time": stuck[0]["time"], "who": "Orc", "event": "stuck", "target": "Ann",
        "at": [104, 130, 0], "goal": [100, 130, 0], "cause": "immobile", "reason": "it is immobile",
    });
    assert_eq!((stuck[0], stuck.len()), (&expected, 41), "one at each think, from 0 to 10 s");

    let page = data_of(&fs::read_to_string(folder.path().join("swb-sim.html")).unwrap());
    let notes = page["notes"].as_array().unwrap();
    assert_eq!(notes.iter().filter(|note| note[1] == format!("Orc is {words}")).count(), 1);
}

#[test]
fn a_hopeless_walk_is_searched_for_once() {
    let mut script = vec![cue(0, "Ann", json!({ "walk": [86, 152] })); 9999];
    script.push(cue(0, "Ann", json!({ "walk": [103, 131] })));
    let more = json!({ "seconds": 12, "creatures": [], "script": script });
    run(&more, "--no-html --max-expansions 100000").1.exits(0).says("further cues").prints("(103, 131, 0)");
}

#[test]
fn a_run_that_searches_too_much_is_ended_and_keeps_what_it_has() {
    let walks: Vec<_> = (1..9).map(|time| cue(time, "Ann", json!({ "run": [100 + time % 2 * 4, 131] }))).collect();
    let (folder, ended) = run(&json!({ "creatures": [], "script": walks }), "--log log.jsonl --max-expansions 10");
    ended.exits(2).says("s.json: the run was ended at").says("raise --max-expansions");
    assert!(log_in(&folder).last().unwrap()["time"].as_i64().unwrap() <= 3000);
    let chase = json!({ "creatures": [{ "name": "Rex", "at": [88, 122], "master": "Ann" }] });
    run(&chase, "--no-html --max-expansions 10").1.exits(0);
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn an_output_that_cannot_be_written_whole_leaves_the_earlier_one() {
    for (options, name) in [("--html page.html", "page.html"), ("--no-html --log log.jsonl", "log.jsonl")] {
        let (folder, first) = run(&json!({}), options);
        first.exits(0);
        let earlier = fs::read(folder.path().join(name)).unwrap();
        swb(&folder, "sample shard").run().exits(0);
        let mut limited = support::swb_limited(&folder, "-f 0", &format!("sim --shard shard s.json {options}"));
        limited.run().exits(2).says(name).says("free some space");
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), earlier);
        swb(&folder, &format!("sim --sample s.json {options}")).run().exits(0);
    }
}

#[test]
fn places_and_ids_may_be_written_as_a_scene_has_them() {
    let log_of = |more: Value| {
        let (folder, run) = run(&more, "--strict --no-html --log log.jsonl");
        run.exits(0);
        log_in(&folder)
    };
    let as_lists = log_of(json!({
        "items": [{ "id": 6, "at": [90, 125, 0] }],
        "players": [{ "name": "Ann", "at": [90, 128] }],
        "creatures": [{ "name": "Orc", "at": [92, 122, 20], "fight_mode": "none", "waypoints": [[93, 122]] }],
        "script": [cue(0, "Ann", json!({ "run": [88, 122, 0] }))],
    }));
    let as_objects = log_of(json!({
        "items": [{ "id": "0x0006", "x": 90, "y": 125, "z": 0 }],
        "players": [{ "name": "Ann", "x": 90, "y": 128 }],
        "creatures": [
            { "name": "Orc", "x": 92, "y": 122, "z": 20, "fight_mode": "none", "waypoints": [{ "x": 93, "y": 122 }] },
        ],
        "script": [cue(0, "Ann", json!({ "run": { "x": 88, "y": 122, "z": 0 } }))],
    }));
    assert_eq!((events(&as_lists, "Ann", "opened_door").len(), path_of(&as_lists, "Orc")), (1, vec![[93, 122, 20]]));
    assert_eq!(as_lists, as_objects);
}
