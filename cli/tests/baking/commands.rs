//! Help, reports, exit statuses and the sample.

use std::io;

use serde_json::json;

use crate::{
    fixture::*,
    support::{Runnable, swb},
};

fn command_names() -> Vec<String> {
    let help = swb(".", "--help").run().exits(0).prints("Examples:").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<_> = names.filter(|name| !["", "help"].contains(name)).map(String::from).collect();
    assert!(names.len() >= 6, "{help}");
    names
}

#[test]
fn every_commands_help_has_examples_of_it() {
    for name in command_names() {
        let help = swb(".", &format!("{name} --help")).run().exits(0).stdout;
        assert!(help.split_once("Examples:").is_some_and(|(_, rest)| rest.contains(&format!("swb {name}"))), "{help}");
    }
}

#[test]
fn completions_know_every_command() {
    let names = command_names();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = swb(".", &format!("completions {shell}")).run().exits(0).prints("client-version").stdout;
        assert!(names.iter().all(|name| script.contains(name)), "{shell}");
    }
    swb(".", "completions dos").run().exits(2).says("bash");
}

#[test]
fn the_sample_bakes_anywhere_and_has_every_kind_of_chunk() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| swb(&folder, arguments).run().exits(0);
    run("bake --sample --strict").prints("224 chunks").says("baking map 0 (Sample): 224 chunks\n").omits("\u{1B}");
    run("verify --sample").prints("equal to the plain rule");
    let stats = &run("stats swb-sample --json").json()[0];
    assert!(["uniform", "strata", "swim"].iter().all(|kind| stats[kind].as_u64().unwrap() > 0), "{stats}");
    run("stats swb-sample").prints("uniform chunks elided").prints("saves");
    assert_eq!(run("fingerprint --sample").stdout, format!("0 {}\n", stats["fingerprint"].as_str().unwrap()));
    run("sample playground");
    run("verify swb-sample --shard playground");
    swb(&folder, "sample playground").run().exits(2).says("is not empty");
}

#[test]
fn a_fingerprint_needs_no_size() {
    let shard = Shard::new();
    assert_eq!(shard.run_without_shard("fingerprint").exits(0).stdout, shard.run("fingerprint").exits(0).stdout);
}

#[test]
fn every_level_gives_the_same_bodies() {
    let shard = Shard::new();
    for level in [1, 7, 12] {
        shard.run(&format!("bake --force --level {level}")).exits(0);
        assert_eq!(shard.bodies(), bodies_for(&world()));
    }
    for option in ["--level 0", "--level 13", "--jobs 0"] {
        shard.run(&format!("bake {option}")).exits(2).says("is not in 1..=");
    }
}

#[test]
fn one_failed_map_stops_no_other_and_the_report_has_them_all() {
    let shard = Shard::new();
    shard.add_maps(&[1, 2, 3]);
    shard.run("bake --map 0").exits(0);
    shard.write("Client/map1LegacyMUL.uop", shard.take("Client/map1.mul"));
    shard.take("Client/staidx2.mul");
    shard.take("Client/map3.mul");
    let statuses = |report: &serde_json::Value| json!([0, 1, 2, 3].map(|map| &report["maps"][map]["status"]));
    assert_eq!(
        statuses(&shard.run("bake --json --check").exits(2).json()),
        json!(["fresh", "failed", "stale", "skipped"])
    );
    let report = shard.run("bake --json").exits(2).says("error: ").json();
    assert_eq!(statuses(&report), json!(["fresh", "failed", "baked", "skipped"]));
    assert!(report["maps"][1]["error"].as_str().unwrap().contains("map1LegacyMUL.uop"));
    assert_eq!(report["maps"][2]["bytes"], shard.read("Data/Pathfinding/2.swb").len());
    assert!(report["warnings"][0].as_str().unwrap().contains("NO WALLS"));
    assert_eq!(shard.outputs(), ["0.swb", "2.swb"]);
}

#[test]
fn strict_turns_a_warning_into_failure_on_every_run() {
    let shard = Shard::new();
    shard.take(INDEX);
    for command in ["bake", "bake", "verify", "fingerprint"] {
        shard.run(&format!("{command} --strict")).exits(2).says("--strict");
        shard.run(command).exits(0);
    }
}

#[test]
fn a_closed_pipe_is_no_error_and_cuts_no_bake_short() {
    let shard = Shard::new();
    shard.add_maps(&[1]);
    for command in ["bake", "verify", "stats Data/Pathfinding --json", "fingerprint", "completions zsh", "--help"] {
        let (_, closed) = io::pipe().unwrap();
        let status = shard.swb(command).stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert!(status.success(), "{command}: {status}");
    }
    assert_eq!(shard.outputs(), ["0.swb", "1.swb"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_an_error() {
    use std::process::Stdio;

    use crate::support::Run;

    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let child = swb(".", "fingerprint --sample").stdout(full).stderr(Stdio::piped()).spawn().unwrap();
    Run::of(child).exits(2).says("cannot write to standard output");
}
