//! `swb audit`, and `--decorated`.

use crate::support;

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};
use support::{Runnable, shared, swb};
use tempfile::TempDir;

pub fn sample() -> TempDir {
    let folder = TempDir::new().unwrap();
    swb(&folder, "sample .").run().exits(0);
    folder
}

/// Every place of every finding, as `kind map x y z`.
pub fn places(report: &Value) -> BTreeSet<String> {
    let lines = |finding: &Value| {
        let (kind, map) = (finding["kind"].as_str().unwrap(), &finding["map"]);
        let places = finding["places"].as_array().unwrap().iter();
        places.map(|at| format!("{kind} {map} {} {} {}", at[0], at[1], at[2])).collect::<Vec<_>>()
    };
    report["findings"].as_array().unwrap().iter().flat_map(lines).collect()
}

fn kinds(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|finding| finding["kind"].as_str().unwrap()).collect()
}

#[test]
fn the_sample_has_one_finding_of_each_kind_that_is_planted() {
    let folder = TempDir::new().unwrap();
    let report = swb(&folder, "audit --sample --json").run().exits(1).json();
    let planted = [
        "bad-landing",
        "pit",
        "dead-teleporter",
        "off-map",
        "no-room",
        "spawns-nothing",
        "no-way-in",
        "row-gap",
        "odd-destination",
        "land-only",
        "wrong-floor",
        "water-only",
        "shut-in",
        "misplaced",
    ];
    assert_eq!(kinds(&report), planted);
    assert_eq!(
        (&report["findings"][0]["file"], &report["findings"][0]["line"]),
        (&json!("Data/teleporters.json"), &json!(9))
    );

    let run = swb(&folder, "audit --sample").run().exits(1).prints("[go 130 140 20").prints("Change the height to 0.");
    assert!(run.omits("Weaver").stdout.starts_with("6 error(s), 7 warning(s), 1 harmless"));
    swb(&folder, "audit --sample --all").run().prints("Weaver");
    swb(&folder, "audit --sample --accept").run().exits(2).says("--audit-file");
}

#[test]
fn it_can_be_narrowed_and_tuned() {
    let folder = sample();
    let found = |options: &str| kinds(&swb(&folder, &format!("audit --json {options}")).run().json()).join(" ");
    assert_eq!(found("--kind pit,NO-ROOM"), "pit no-room");
    assert_eq!(found("--area 95,135,10x20"), "pit shut-in");
    assert_eq!(found("--area 95,135,10x20 --pocket-size 4"), "pit");
    assert_eq!(found("--kind water-only --swimmer cow"), "water-only");
    fs::write(folder.path().join("Data/swb-audit.json"), r#"{"swimmers": ["Bull"]}"#).unwrap();
    assert_eq!(found("--kind water-only --swimmer cow"), "");
    swb(&folder, "audit --kind misplaced").run().exits(0).prints("Weaver");
    swb(&folder, "audit --shut-in-percent 101").run().exits(2).says("0 to 100");
    swb(&folder, "audit --area 900,900,5x5").run().exits(0).says("outside map 0");
}

#[test]
fn accepted_findings_pass_until_they_change() {
    let folder = sample();
    let [teleporters, file] = ["Data/teleporters.json", "Data/swb-audit.json"].map(|name| folder.path().join(name));
    swb(&folder, "audit --accept --reason meant").run().exits(0).says("accepted 13");
    swb(&folder, "audit --all").run().exits(0).prints("13 accepted").prints("Reason: meant");
    swb(&folder, "audit --accept --pocket-size 3 --swimmer Cow,Bull").run().exits(0);
    assert_eq!(fs::read_to_string(&file).unwrap().matches("meant").count(), 13);

    fs::write(&teleporters, fs::read_to_string(&teleporters).unwrap().replace("[86, 152, 0]", "[87, 152, 0]")).unwrap();
    let run = swb(&folder, "audit").run().exits(1).prints("[go 87 152 0");
    run.prints("swb-audit.json:4: there is no longer a finding of bad-landing on Sample at (86, 152, 0)");
    swb(&folder, "audit --accept --kind bad-landing").run().exits(0).says("took out 1");
    assert_eq!(fs::read_to_string(file).unwrap().matches("meant").count(), 12);
    swb(&folder, "audit").run().exits(0).omits("no longer");
}

#[test]
fn a_file_that_cannot_be_read_does_not_stop_the_rest() {
    let folder = sample();
    fs::write(folder.path().join("Data/Spawns/bad.json"), "[\n{\"location\": 5}]").unwrap();
    swb(&folder, "audit").run().exits(2).says("bad.json").says("line 2").prints("not whole").prints("Provisioner");
    swb(&folder, "audit --accept").run().exits(2).says("left as it was");
    assert!(!folder.path().join("Data/swb-audit.json").exists());
    swb(&folder, "step --decorated 100 130 0 E").run().exits(0);
    fs::write(folder.path().join("Data/Decoration/Sample/bad.cfg"), "Static 1\nwall\n").unwrap();
    swb(&folder, "step --decorated 100 130 0 E").run().exits(2).says("bad.cfg, line 2");
}

#[test]
fn annotations_have_paths_from_the_checkout_and_keep_names_as_text() {
    let folder = TempDir::new().unwrap();
    swb(&folder, "sample Distribution").run().exits(0);
    let spawner = r#"[{"$type": "Spawner", "map": 0, "location": [999, 1, 0], "entries": [{"name": "a\n::stop-commands::b 5% ##[c]"}]}]"#;
    fs::write(folder.path().join("Distribution/Data/Spawns/a,b.json"), spawner).unwrap();
    let run = swb(&folder, "audit --github").env_remove("GITHUB_WORKSPACE").run().exits(1).omits("##[");
    let run = run.prints("\n::error file=Distribution/Data/teleporters.json,line=9,title=bad-landing on Sample::The");
    let run = run.prints("file=Distribution/Data/Spawns/a%2Cb.json,line=1,").prints("a%0A::stop-commands::b 5%25");
    assert_eq!(run.stdout.lines().filter(|line| line.trim_start().starts_with("::")).count(), 14);
}

#[test]
fn no_text_of_a_file_acts_on_either_stream() {
    let folder = sample();
    fs::write(folder.path().join("Data/Decoration/Sample/bad.cfg"), "Static 1\n1 ##[error]\n").unwrap();
    let spawner = r#"[{"$type": "Spawner", "map": 0, "location": [999, 1, 0], "entries": [{"name": "a\u202Eb"}]}]"#;
    fs::write(folder.path().join("Data/Spawns/a.json"), spawner).unwrap();
    for form in ["--github", "--json"] {
        let run = swb(&folder, &format!("audit {form}")).run().exits(2).says("## [error]");
        assert!([&run.stdout, &run.stderr].iter().all(|text| !text.contains("##[") && !text.contains('\u{202E}')));
    }
    let report = swb(&folder, "audit --json").run().json().to_string();
    assert!(report.contains("##[error]") && report.contains("a\u{202E}b"));
}

#[test]
fn the_tenth_annotation_counts_the_rest() {
    let folder = sample();
    let places: Vec<_> = (0..25).map(|number| format!("{} 130 90", 60 + 3 * number)).collect();
    let teleporters = format!("Teleporter (PointDest=(100, 130, 0))\n{}", places.join("\n"));
    fs::write(folder.path().join("Data/Decoration/Sample/high.cfg"), teleporters).unwrap();
    let run = swb(&folder, "audit --github").run().exits(1).prints("::error title=and 22 more::");
    let count = |start| run.stdout.lines().filter(|line| line.starts_with(start)).count();
    assert_eq!(["::error", "::warning", "error: "].map(count), [10, 7, 31]);
}

/// The sample with every finding accepted, and a check that its audit file is still the same.
fn accepted_sample() -> (TempDir, impl Fn()) {
    let folder = sample();
    swb(&folder, "audit --accept --reason meant").run().exits(0);
    let path = folder.path().join("Data/swb-audit.json");
    let before = fs::read_to_string(&path).unwrap();
    (folder, move || assert_eq!(fs::read_to_string(&path).unwrap(), before))
}

#[test]
fn damaged_client_files_take_nothing_out() {
    for (name, length) in
        [("Client/statics0.mul", None), ("Client/statics0.mul", Some(70)), ("Client/map0.mul", Some(19_600))]
    {
        let (folder, assert_unchanged) = accepted_sample();
        let path = folder.path().join(name);
        let cut = |length| fs::File::options().write(true).open(&path)?.set_len(length);
        length.map_or_else(|| fs::remove_file(&path), cut).unwrap();
        swb(&folder, "audit --accept").run().exits(2).says("left as it was");
        swb(&folder, "audit").run().omits("no longer");
        assert_unchanged();
    }
}

#[test]
fn another_world_than_the_shards_takes_nothing_out() {
    let (folder, assert_unchanged) = accepted_sample();
    for (place, options) in [
        ("Client", "--client . --size 256x224 --kind no-room,shut-in --audit-file ../Data/swb-audit.json"),
        ("Data", "--client ../Client --size 256x224 --kind no-room,shut-in"),
    ] {
        swb(folder.path().join(place), &format!("audit --accept {options}"))
            .run()
            .exits(0)
            .says("nothing is taken out");
        assert_unchanged();
    }
    fs::remove_file(folder.path().join("Data/teleporters.json")).unwrap();
    fs::write(folder.path().join("Configuration/modernuo.json"), r#"{"dataDirectories": ["own", "Client"]}"#).unwrap();
    swb(&folder, "audit --accept").run().exits(0).says("client folders is missing");
    assert_unchanged();
}

#[test]
fn the_entries_of_spawners_that_are_left_out_stay() {
    let (folder, assert_unchanged) = accepted_sample();
    fs::write(folder.path().join("Configuration/expansion.json"), r#"{"Id": 11, "MapSelectionFlags": {}}"#).unwrap();
    swb(&folder, "audit --accept").run().exits(0).says("turns their maps off").prints("with 0 spawner(s)");
    assert_unchanged();
}

#[test]
fn a_strict_run_that_fails_changes_nothing() {
    let folder = sample();
    fs::write(folder.path().join("Data/Decoration/Sample/tabs.cfg"), "Static 7\n1\t1\t0\n").unwrap();
    swb(&folder, "audit --accept --strict").run().exits(2).says("left as it was");
    assert!(!folder.path().join("Data/swb-audit.json").exists());
}

#[test]
#[cfg(unix)]
fn a_client_file_that_is_written_meanwhile_is_an_error() {
    use std::os::unix::fs::FileExt;
    let (folder, assert_unchanged) = accepted_sample();
    let land = fs::File::options().write(true).open(folder.path().join("Client/map0.mul")).unwrap();
    let while_writing = |_| {
        let mut audit = swb(&folder, "audit --accept").start();
        while audit.try_wait().unwrap().is_none() {
            // A block's header means nothing to the server.
            land.write_all_at(b"head", 0).unwrap();
        }
        support::Run::of(audit)
    };
    // On a busy machine, a whole run can pass between two writes.
    let noticed = (0..100).map(while_writing).find(|run| run.stderr.contains("map0.mul"));
    noticed.unwrap().exits(2).says("left as it was");
    assert_unchanged();
}

#[test]
fn a_reason_goes_to_what_has_none_or_the_note_says_why_not() {
    let folder = sample();
    let count = |reason| fs::read_to_string(folder.path().join("Data/swb-audit.json")).unwrap().matches(reason).count();
    swb(&folder, "audit --accept --kind pit,shut-in").run().exits(0);
    swb(&folder, "audit --accept --kind pit --reason oubliette").run().says("gave the reason to 1");
    swb(&folder, "audit --accept --reason new").run().says("accepted 11").says("2 finding(s) were accepted already");
    swb(&folder, "audit --accept --kind pit --reason other").run().says("1 finding(s) were accepted already");
    assert_eq!(["oubliette", "new", "other"].map(count), [1, 11, 0]);
}

#[test]
fn client_files_alone_have_pits() {
    let (folder, mut world) = (TempDir::new().unwrap(), swb_sample::Sample::flat(swb_rules::MapSize::new(32, 32)));
    let hole = swb_rules::Cell::new(10, 10);
    for cell in swb_rules::Area::around(hole, 1).cells().filter(|&cell| cell != hole) {
        world.add_static(cell, swb_sample::tiles::DECK, 0);
    }
    world.add_static(hole.offset(2, 0), swb_sample::tiles::STAIR, 0);
    world.write_client(folder.path(), 0).unwrap();
    let report = swb(&folder, "audit --client . --size 32x32 --json").run().exits(1).json();
    assert_eq!(places(&report), BTreeSet::from(["pit 0 10 10 0".into()]));
    swb(&folder, "step --client . --size 32x32 --decorated 1 1 0 E").run().exits(2).says("--shard");
}

#[test]
fn decorated_queries_see_the_doors_and_inspect_names_their_line() {
    let folder = sample();
    for (query, bare, decorated) in [
        ("step 90 126 0 N creature", "0", "blocked"),
        ("sight 90 128 5 90 122 5", "clear", "blocked"),
        ("route 90 126 0 90 124 0 creature", "20 00", "unreachable"),
    ] {
        let (command, line) = query.split_once(' ').unwrap();
        let answer =
            |option| swb(&folder, &format!("{command} --batch {option}")).run_with_input(line.as_bytes()).stdout;
        assert_eq!(
            ["--bare", "", "--decorated"].map(|it| answer(it).trim().to_owned()),
            [bare, decorated, decorated],
            "{query}"
        );
    }
    let blocked =
        "N   blocked: item 0x0006 \"wooden door\" (z 0 to 20, DarkWoodDoor of Data/Decoration/Sample/town.cfg:3)";
    swb(&folder, "inspect 90 126 creature").run().exits(0).prints(blocked);
    // The corner of the pen is south of here, so it blocks the step south-west too.
    let report = swb(&folder, "inspect --decorated --json 98 149 0 player").run().exits(0).json();
    let source = json!({"type": "Static", "file": "Data/Decoration/Sample/town.cfg", "line": 39});
    let steps = &report["floors"][0]["steps"];
    assert_eq!(steps[4]["blocked"]["tile"]["decoration"], source);
    assert_eq!(steps[5]["blocked"]["sides"][0]["blocked"]["tile"]["decoration"], source);
}

/// The places of the audit's reference, and the gaps in rows that the reference of travel has for that map.
pub fn findings_of_tokuno() -> BTreeSet<String> {
    let [audit, travel] = ["tokuno.audit", "stock.travel"].map(|name| shared(&format!("cases/{name}.txt")));
    let [audit, travel] = [audit, travel].map(|path| fs::read_to_string(path).unwrap());
    let lines = audit.lines().chain(travel.lines().filter(|line| line.starts_with("row-gap 4 ")));
    lines.map(|line| line.split('#').next().unwrap().trim().to_owned()).collect()
}

#[test]
#[ignore = "reads the reference material"]
fn the_stock_data_on_tokuno_has_exactly_the_reference_findings() {
    let mut audit = swb(shared(""), "audit --shard field/modernuo --client worlds/tokuno --json");
    // The reference leaves out this kind. The stock files have 39 spawners on the cell of a later one.
    let found = places(&audit.run().exits(1).json()).into_iter();
    let (replaced, others): (BTreeSet<_>, _) = found.partition(|line| line.starts_with("replaced"));
    assert_eq!((others, replaced.len()), (findings_of_tokuno(), 39));
}
