//! What is baked again, and why.

use std::{fs, time::SystemTime};

use swb_format::Reader;

use crate::{
    fixture::*,
    support::{Runnable, project, swb},
};

#[test]
fn a_second_bake_writes_nothing_whatever_the_modification_times() {
    let shard = Shard::baked();
    let set_time = |name, time| fs::File::options().write(true).open(shard.path(name)).unwrap().set_modified(time);
    set_time(BAKE, SystemTime::UNIX_EPOCH).unwrap();
    for name in [TILE_TABLE, LAND, INDEX, STATICS] {
        set_time(name, SystemTime::now()).unwrap();
    }
    shard.run("bake").exits(0).prints("is fresh").omits("next:");
    assert_eq!(shard.path(BAKE).metadata().unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);
    shard.run("bake --force").exits(0).prints("baked");
}

#[test]
fn check_writes_nothing() {
    let shard = Shard::new();
    shard.run("bake --check").exits(1).prints("is stale: missing");
    assert!(!shard.path("Data/Pathfinding").exists());
}

#[track_caller]
fn assert_stale(shard: &Shard, options: &str, reason: &str) {
    shard.run(&format!("bake --check {options}")).exits(1).prints(&format!("is stale: {reason}"));
    shard.run(&format!("verify {options}")).exits(1).prints(&format!("stale: {reason}"));
    shard.run(&format!("bake {options}")).exits(0).prints(&format!("(reason: {reason}"));
    shard.run(&format!("verify {options}")).exits(0);
}

#[test]
fn each_changed_input_is_named() {
    let (shard, old) = (Shard::baked(), "--client-version 5.0.9.1");
    shard.add_patches();
    assert_stale(&shard, old, "the land patch list (mapdifl) is now in use");
    for (name, input) in [
        ("tiledata", "the tile table (tiledata)"),
        ("map0", "the land file (map)"),
        ("staidx0", "the statics index (staidx)"),
        ("statics0", "the statics file (statics)"),
        ("mapdifl0", "the land patch list (mapdifl)"),
        ("mapdif0", "the land patch (mapdif)"),
        ("stadifl0", "the statics patch list (stadifl)"),
        ("stadifi0", "the statics patch index (stadifi)"),
        ("stadif0", "the statics patch (stadif)"),
    ] {
        shard.edit(&format!("Client/{name}.mul"), |bytes| bytes[0] ^= 1);
        assert_stale(&shard, old, &format!("{input} changed"));
    }
    assert_stale(&shard, "", "the land patch list (mapdifl) is no longer in use");
}

#[test]
fn the_size_and_the_corrections_count_though_the_fingerprint_misses_them() {
    for (options, reason) in [
        ("--size 40x32", "the map's size changed from 48x32 to 40x32"),
        ("--corrections none", "the list of tile corrections changed"),
    ] {
        let shard = Shard::baked();
        assert_eq!(shard.run(&format!("fingerprint {options}")).stdout, shard.run("fingerprint").stdout);
        assert_stale(&shard, options, reason);
    }
}

#[test]
fn a_damaged_bake_or_another_maps_is_replaced() {
    let shard = Shard::new();
    shard.add_maps(&[1]);
    shard.run("bake").exits(0);
    shard.write("Data/Pathfinding/1.swb", shard.read(BAKE));
    shard.edit(BAKE, |file| file[60] ^= 1);
    shard.run("verify").exits(1).prints("0.swb: damaged").prints("1.swb: wrong map");
    shard.run("bake").exits(0).prints("reason: damaged in bytes 40 to").prints("reason: the bake of map 0");
    shard.run("verify").exits(0);
}

#[test]
fn the_bytes_depend_on_neither_the_jobs_nor_the_folder() {
    let bake = |jobs: u8| {
        let folder = tempfile::tempdir().unwrap();
        // Wide enough for several bands.
        let mut command = swb(&folder, &format!("bake --sample --size 40000x224 --jobs {jobs}"));
        command.env("SOURCE_DATE_EPOCH", "86400").run().exits(0);
        fs::read(folder.path().join("swb-sample/0.swb")).unwrap()
    };
    let file = bake(1);
    assert!([2, 3, 16].into_iter().all(|jobs| bake(jobs) == file));
    let reader = Reader::new(file).unwrap();
    assert_eq!(reader.header().time.0, 621_355_968_000_000_000 + 864_000_000_000);
    assert!(reader.positions().eq(swb_format::ChunkPos::all(swb_rules::MapSize::new(40_000, 224))));
}

#[test]
fn a_malformed_source_date_is_an_error() {
    let shard = Shard::new();
    for date in ["yesterday", "-1", "99999999999999"] {
        shard.swb("bake").env("SOURCE_DATE_EPOCH", date).run().exits(2).says("SOURCE_DATE_EPOCH");
    }
}

#[test]
fn the_first_releases_bake_still_opens_and_is_fresh() {
    let shard = Shard::new();
    shard.write(BAKE, fs::read(project().join("testdata/stamp-1.swb")).unwrap());
    shard.run("verify").exits(0).prints("6 chunks, checksums match, fresh, whole and equal to the plain rule");
    shard.run("bake --check").exits(0);
}
