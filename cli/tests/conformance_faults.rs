//! The small shards of the reference material, each made after a fault that people have met.

use crate::support;

use std::process::Command;

use support::{Runnable, shared, swb};
use tempfile::TempDir;

fn in_shard(out: &TempDir, name: &str, arguments: &str) -> Command {
    let mut command = swb(out, arguments);
    command.arg("--shard").arg(shared("faults").join(name));
    command
}

#[test]
#[ignore = "needs the reference material"]
fn each_odd_shard_bakes_to_the_servers_bodies_or_is_refused() {
    let out = TempDir::new().unwrap();
    in_shard(&out, "clean", "bake --strict --out clean").run().exits(0);
    for (name, warning) in [
        ("equal-block-headers", Some("may scramble")),
        ("archive-version", Some("will not start")),
        ("archive-with-stray-entry", None),
        ("loose-definitions", None),
    ] {
        let run = in_shard(&out, name, "bake --out odd").run().exits(0).prints("baked");
        assert!(warning.map_or(!run.stderr.contains("warning"), |text| run.stderr.contains(text)), "{run:?}");
        swb(&out, "diff clean/0.swb odd/0.swb").run().exits(0);
    }
    in_shard(&out, "version-with-suffix", "bake --out odd").run().exits(0);
    swb(&out, "diff odd/0.swb").arg(shared("expected/rough.swb")).run().exits(0);
    in_shard(&out, "archive-of-another-map", "bake --out odd").run().exits(2).says("renamed archive of map 1");
    in_shard(&out, "lfs-pointer", "bake --out odd").run().exits(2).says("Git LFS");
}

#[test]
#[ignore = "needs the reference material"]
fn each_odd_shard_gives_the_servers_steps() {
    let out = TempDir::new().unwrap();
    in_shard(&out, "index-is-not-id", "step --map Isle 4 5 0 E").run().exits(0).prints("blocked");
    let mut steps = in_shard(&out, "multi-part-size", "step --batch");
    let steps = steps.arg("--scene").arg(shared("faults/multi-part-size/scene.json"));
    let run = steps.run_with_input(b"15 19 0 S\n16 19 0 S\n17 19 0 S\n18 19 0 S\n");
    assert_eq!(run.exits(0).stdout, "blocked\n".repeat(4));
}
