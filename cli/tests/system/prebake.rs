//! The script for CI, on the sample shard.

use std::process::Command;

use crate::{
    fixture::*,
    support::{Runnable, project},
};

/// Runs from another folder, with a client folder that has a space in its name.
fn prebake(shard: &Shard) -> Command {
    let mut command = Command::new(project().join("scripts/prebake.sh"));
    command.current_dir(shard.path("Data")).args(["..", "--client", "../UO files"]);
    command.env("SWB", env!("CARGO_BIN_EXE_swb")).env_remove("SOURCE_DATE_EPOCH").env_remove("SWB_ALLOW_WARNINGS");
    command
}

/// As in a shard's repository, there is no `modernuo.json`.
fn checkout() -> Shard {
    let shard = Shard::of(&swb_sample::island());
    shard.take(CONFIGURATION);
    shard.add_patches();
    std::fs::rename(shard.path("Client"), shard.path("UO files")).unwrap();
    shard
}

#[test]
fn it_bakes_verifies_and_then_finds_its_cache_fresh() {
    let shard = checkout();
    let run = || prebake(&shard).args(["--client-version", "5.0.9.1"]).run().exits(0).prints("equal to the plain rule");
    run().prints("baked");
    run().prints("is fresh");
    assert_eq!(shard.read(BAKE)[20..28], 621_355_968_000_000_000_u64.to_le_bytes());
}

#[test]
fn it_fails_on_a_warning_unless_told_otherwise() {
    let shard = checkout();
    prebake(&shard).run().exits(2).says("the client version is unknown");
    prebake(&shard).env("SWB_ALLOW_WARNINGS", "1").run().exits(0);
}

#[test]
fn it_says_what_it_lacks() {
    prebake(&checkout()).env("SWB", "no-such-swb").run().exits(2).says("no-such-swb was not found");
    Command::new(project().join("scripts/prebake.sh")).run().exits(2).says("usage:");
}

#[test]
fn the_manuals_dockerfile_copies_what_a_bake_reads_and_nothing_else() {
    let (shard, image) = (Shard::of(&swb_sample::island()), tempfile::tempdir().unwrap());
    let corrections = r#"{ "items": [{ "id": 1, "height": 3 }] }"#;
    std::fs::write(shard.path("Configuration/swb-corrections.json"), corrections).unwrap();
    let manual = std::fs::read_to_string(project().join("docs/prebake.md")).unwrap();
    for line in manual.lines().filter_map(|line| line.strip_prefix("COPY Distribution")) {
        let (from, to) = line.split_once(' ').unwrap();
        // Without -r, a whole folder is refused.
        let script = format!(r#"mkdir -p "$0{to}" && cp .{from} "$0{to}""#);
        Command::new("sh").args(["-c", &script]).arg(image.path()).current_dir(shard.path("")).run().exits(0);
    }
    let bakes = image.path().join("shard/Data/Pathfinding");
    crate::support::swb(&image, "bake --shard shard --client").arg(shard.path("Client")).run().exits(0);
    crate::support::swb(shard.path(""), "bake --check --out").arg(bakes).run().exits(0);
}
