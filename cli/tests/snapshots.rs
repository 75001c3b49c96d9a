//! The commands on a snapshot of a live world, and one audit file for that and the data files.

use std::{collections::BTreeSet, fs, path::Path};

use serde_json::json;
use tempfile::TempDir;

use crate::{
    audit::{findings_of_tokuno, places, sample},
    support::{Runnable, project, shared, swb},
};

const OWN: &str = "swb-live/snapshot.jsonl.gz";

/// The sample, with its snapshot where a shard keeps its own.
fn live_sample() -> TempDir {
    let folder = sample();
    fs::create_dir(folder.path().join("swb-live")).unwrap();
    fs::copy(folder.path().join("snapshot.jsonl"), folder.path().join(OWN)).unwrap();
    folder
}

#[track_caller]
fn edit(folder: &TempDir, name: &str, old: &str, new: &str) {
    let path = folder.path().join(name);
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(old), "{name} has no {old}");
    fs::write(path, text.replace(old, new)).unwrap();
}

fn add_lines(folder: &TempDir, lines: &str) {
    edit(folder, OWN, r#"{"kind":"end"}"#, &format!("{lines}\n{{\"kind\":\"end\"}}"));
}

fn found(folder: impl AsRef<Path>, options: &str) -> BTreeSet<String> {
    places(&swb(folder, &format!("audit --json {options}")).run().json())
}

#[test]
fn the_samples_snapshot_has_the_faults_of_its_files_and_one_more() {
    let folder = sample();
    let mut expected = found(&folder, "");
    expected.insert("unknown-name 0 114 133 0".into());
    assert_eq!(found(&folder, "--sample --live"), expected);
    // It needs no shard.
    assert_eq!(found(folder.path().join("Client"), "--snapshot ../snapshot.jsonl"), expected);
}

#[test]
fn a_shards_own_snapshot_is_the_default_and_each_source_is_named() {
    let folder = live_sample();
    let into_house = |options: &str| swb(&folder, &format!("--strict step 110 159 0 N {options}")).run().exits(0);
    assert_eq!(into_house("").says("using the snapshot").says("taken a moment ago").omits("newer").stdout, "blocked\n");
    assert_eq!(into_house("--decorated").says("using the shard's data files").stdout, "0\n");
    assert_eq!(into_house("--bare").omits("using").stdout, "0\n");
    assert_eq!(found(&folder, "--bare"), BTreeSet::new());

    edit(&folder, OWN, r#""taken":"20"#, r#""taken":"2001-01-01T05:30:00+05:30","was":"20"#);
    into_house("").says("days ago; Data/").says("is newer").says("--decorated");
    let report = swb(&folder, "audit --json").run().json();
    assert_eq!((&report["source"], &report["taken"]), (&json!("snapshot"), &json!(978_307_200)));

    fs::write(folder.path().join(OWN), "{").unwrap();
    swb(&folder, "step 110 159 0 N").run().exits(2).says("snapshot.jsonl.gz, line 1").says("--decorated");
    swb(&folder, "audit --accept").run().exits(2).says("line 1").says("left as it was");
    swb(&folder, "--strict bake").run().exits(0).omits("snapshot");
    fs::remove_file(folder.path().join(OWN)).unwrap();
    swb(&folder, "audit --live").run().exits(2).says("swb plugin install");
}

#[test]
fn locked_doors_and_private_houses_bar_wild_creatures_alone() {
    let folder = live_sample();
    let journeys = ["100 130 0 124 121 0", "100 130 0 110 154 2"];
    let answers = |command: &str, mover: &str| {
        let input = journeys.map(|journey| format!("{journey} {mover}\n")).concat();
        swb(&folder, &format!("{command} --batch")).run_with_input(input.as_bytes()).exits(0).stdout
    };
    assert_eq!(answers("reach", "creature,doors"), "no\nno\n");
    assert_eq!(answers("reach", "creature,dead"), "yes\nno\n");
    assert_eq!(answers("reach", "pet,doors"), "yes\nyes\n");
    assert_eq!(answers("reach --decorated", "creature,doors"), "yes\nyes\n");
    assert_eq!(answers("route", "creature,doors"), "unreachable\nunreachable\n");
    assert_eq!(answers("route --fast", "creature,doors"), "unreachable\nunreachable\n");
    assert!(!answers("route", "player,doors").contains("unreachable"));
    swb(&folder, "reach 100 130 0 124 121 0").run().prints("no").says("a locked door or a private house");
    // One that is inside may leave.
    swb(&folder, "reach 110 154 2 100 130 0").run().prints("yes");
    swb(&folder, "inspect 123 126").run().prints("blocked: DarkWoodDoor 0x4000").prints("is locked");
    swb(&folder, "inspect 110 159").run().prints("SmallOldHouse 0x40000001 is a private house");
}

#[test]
fn a_finding_names_its_thing_and_the_command_that_mends_it() {
    let folder = live_sample();
    add_lines(
        &folder,
        r#"{"kind":"teleporter","serial":1073745920,"class":"Teleporter","map":0,"at":[120,130,-20],"id":7107,"to":[[0,100,130,0]]}
{"kind":"spawner","serial":1073745921,"class":"Spawner","map":0,"at":[110,154,2],"count":1,"entries":[{"name":"Orc","is":"walker"}]}"#,
    );
    let run = swb(&folder, "audit --all").run().exits(1).prints("At fault: Teleporter 0x40001000");
    run.prints("[Serial 0x40001000 Set Z 0").prints("allows no spawns").prints("[Serial 0x40001001 Set Location \"(");
    swb(&folder, "audit --kind wrong-floor").run().prints("36)\" SpawnPositionMode Automatic");
    edit(&folder, OWN, r#""version":1"#, r#""version":1,"commandPrefix":".""#);
    let report = swb(&folder, "audit --json").run().json();
    for finding in report["findings"].as_array().unwrap() {
        let command = finding["commands"][0].as_str().unwrap_or_else(|| panic!("{finding}"));
        assert!(command.starts_with('.') && finding["remedy"].as_str().unwrap().contains(command), "{finding}");
    }
    let report = swb(&folder, "audit --json --area 120,130,1x1").run().json();
    assert_eq!(report["findings"][0]["sources"], json!([{ "class": "Teleporter", "serial": 0x4000_1000 }]));
}

#[test]
fn what_an_entry_is_comes_from_the_snapshot() {
    let folder = live_sample();
    let at_sea = ["walker", "swimmer", "both", "creature", "item"].into_iter().zip(10..).map(|(is, x)| {
        let entries = json!([{ "name": "Shark", "is": is }]);
        json!({ "kind": "spawner", "serial": x, "class": "Spawner", "map": 0, "at": [x, 5, -5], "count": 1, "entries": entries })
    });
    add_lines(&folder, &at_sea.map(|line| line.to_string()).collect::<Vec<_>>().join("\n"));
    assert_eq!(found(&folder, "--area 0,0,20x20 --swimmer Shark"), ["water-only 0 10 5 -5".into()].into());
}

#[test]
fn names_stay_text() {
    let folder = live_sample();
    let name = "\u{1b}[2J\n::error::\u{202E}##[x]\" Delete";
    let entries = json!([{ "name": name, "is": "unknown" }]);
    let spawner = json!({ "kind": "spawner", "serial": 5, "class": name, "map": 0, "at": [100, 131, 0], "count": 1, "entries": entries });
    add_lines(&folder, &spawner.to_string());
    let run = swb(&folder, "audit --github --area 100,131,1x1").run().exits(1).prints("In the game: [Go 0x00000005\n");
    run.omits("\u{1b}").omits("\u{202E}").omits("\n::error::").omits("##[");
}

#[test]
fn accepting_one_source_takes_out_nothing_that_the_other_finds() {
    let folder = live_sample();
    let entries = || fs::read_to_string(folder.path().join("Data/swb-audit.json")).unwrap();
    let accept =
        |options: &str, removed: &str| swb(&folder, &format!("audit --accept {options}")).run().exits(0).says(removed);
    // As the first release wrote it.
    fs::copy(project().join("testdata/audit-file-1.json"), folder.path().join("Data/swb-audit.json")).unwrap();
    for source in ["--live", "--decorated"] {
        swb(&folder, &format!("audit {source} --kind no-room,shut-in,dead-teleporter"))
            .run()
            .exits(0)
            .omits("no longer");
    }

    // The flock is mended in the files, and later in the game.
    edit(&folder, "Data/Spawns/shared/island.json", "[100, 152, 0]", "[100, 134, 0]");
    accept("--decorated", "took out 0");
    accept("--live", "took out 0");
    accept("--bare", "took out 0");
    swb(&folder, "audit --decorated").run().exits(0).omits("no longer");

    // A clone of the shard's repository has no snapshot, and nor is a damaged one of any use.
    let snapshot = fs::read(folder.path().join(OWN)).unwrap();
    fs::write(folder.path().join(OWN), &snapshot[..900]).unwrap();
    accept("--decorated", "took out 0");
    fs::remove_file(folder.path().join(OWN)).unwrap();
    accept("", "took out 0");
    assert!(entries().contains("[100, 152, 0]") && entries().contains("unknown-name"));

    fs::write(folder.path().join(OWN), snapshot).unwrap();
    swb(&folder, "audit").run().exits(0);
    edit(&folder, OWN, r#"{"name":"Sheep","is":"walker"}"#, r#"{"name":"Wool","is":"item"}"#);
    edit(&folder, OWN, r#"{"name":"Provisioner","is":"walker"}"#, r#"{"name":"Bag","is":"item"}"#);
    accept("", "took out 1");
    assert!(!entries().contains("[100, 152, 0]") && entries().contains("[117, 143, 0]"));
}

#[test]
#[ignore = "reads the reference material"]
fn the_live_tokuno_has_the_findings_of_its_files_and_four_made_in_the_game() {
    let made = [
        "bad-landing 4 767 1183 25",
        "dead-teleporter 4 899 1107 15",
        "spawns-nothing 4 772 1149 25",
        "misplaced 4 769 1183 25",
    ];
    let expected = findings_of_tokuno().into_iter().chain(made.map(String::from));
    assert_eq!(found(shared(""), "--snapshot field/live/tokuno.jsonl --client worlds/tokuno"), expected.collect());
}
