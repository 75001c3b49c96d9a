//! Odd folders give the world that the server sees, and a word about it.

use swb_format::Reader;
use swb_rules::{Cell, Design, Input, Land, MapSize, MultiId, Part};
use swb_sample::{Packing, Sample, archive, tiles};

use crate::fixture::*;

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 4704\n";

/// The land as an archive with an entry for each half, under these names, and whatever else is given.
fn pack(shard: &Shard, names: [&str; 2], others: &[(&str, usize)]) {
    let land = world().land_file();
    let halves = names.into_iter().zip(land.chunks(land.len() / 2).map(<[u8]>::to_vec));
    let entries = halves.chain(others.iter().map(|&(name, length)| (name, vec![7; length])));
    let entries: Vec<_> = entries.map(|(name, bytes)| (format!("build/{name}.dat"), bytes)).collect();
    shard.write(ARCHIVE, archive(&entries, Packing::Stored));
}

fn archived() -> Shard {
    let shard = Shard::new();
    shard.take(LAND);
    pack(&shard, ["map0legacymul/00000000", "map0legacymul/00000001"], &[]);
    shard
}

/// Whether the stamp has the hash that any file of these bytes gets.
fn has_plain_hash(shard: &Shard, input: Input, file: &str) -> bool {
    let plain = Shard::new();
    plain.write(STATICS, shard.read(file));
    plain.write(INDEX, []);
    plain.run("bake").exits(0);
    let hash = |shard: &Shard, input| Reader::new(shard.read(BAKE)).unwrap().stamp().unwrap().inputs[&input];
    hash(shard, input) == hash(&plain, Input::Statics)
}

#[test]
fn a_version_is_read_as_far_as_the_server_reads_it() {
    let shard = Shard::new();
    shard.add_patches();
    shard.configure(r#""clientData.clientVersion": "7.0.15.1 (Patch 2)""#);
    shard.run("bake --strict").exits(0).says("client version: 7.0.15.1").omits("dif0");
    shard.configure(r#""clientData.clientVersion": "v7.0.15.1""#);
    shard.run("bake").exits(0).says("the server takes it as 0.0.15").says("mapdif0");
    shard.run("bake --strict --client-version 6.0.1-beta").exits(0).says("stadif0").omits("mapdif0");
}

#[test]
fn stray_entries_gaps_and_a_chain_past_the_end_change_nothing() {
    const NEXT_TABLE: usize = 24;
    let shard = archived();
    pack(
        &shard,
        ["map0legacymul/00000003", "map0legacymul/00000009"],
        &[("notes", 5), ("map1legacymul/00000000", 196)],
    );
    shard.edit(ARCHIVE, |archive| archive[NEXT_TABLE + 3] = 1);
    shard.run("bake --strict").exits(0);
    assert_eq!(shard.bodies(), bodies_for(&world()));
}

#[test]
fn an_archive_that_the_server_refuses_or_may_scramble_is_baked_with_a_warning() {
    let with = |at: usize, byte: u8| {
        let shard = archived();
        shard.edit(ARCHIVE, |archive| archive[at] = byte);
        shard
    };
    // The second half comes first in the file, after the table.
    let (equal_headers, split) = (with(32 + 2 * 34, 0), archived());
    let mut land = Sample::flat(SIZE).land_file();
    land[1000..1004].copy_from_slice(&words(&[1]));
    split.write(ARCHIVE, land_archive(&land[..2000], 1000, Packing::Stored));
    split.run("bake").exits(0).says("entries that end in the middle of a block");
    for (shard, warning) in [
        (with(4, 4), "version 4, and the server will not start"),
        (with(8, 0), "another signature in its header than a client's, so the server will not start"),
        (equal_headers, "may scramble this map"),
    ] {
        shard.run("bake").exits(0).says("warning: ").says(warning);
        assert_eq!(shard.bodies(), bodies_for(&world()));
    }
}

#[test]
fn a_renamed_archive_is_an_error() {
    let shard = archived();
    pack(&shard, ["map3legacymul/00000000", "map3legacymul/00000001"], &[]);
    shard.run("bake").exits(2).says("map0LegacyMUL.uop: is a renamed archive of map 3");
    assert!(shard.outputs().is_empty());
}

#[test]
fn an_entry_is_as_long_as_its_content_and_then_has_a_marked_hash() {
    const FIRST_HALFS_STORED_SIZE: usize = 32 + 34 + 12;
    let shard = archived();
    shard.run("bake").exits(0);
    assert!(has_plain_hash(&shard, Input::Land, ARCHIVE));
    shard.edit(ARCHIVE, |archive| archive[FIRST_HALFS_STORED_SIZE..][..4].copy_from_slice(&words(&[196])));
    shard.run("bake --strict").exits(0);
    assert_eq!(shard.bodies(), bodies_for(&world()));
    assert!(!has_plain_hash(&shard, Input::Land, ARCHIVE));
}

#[test]
fn a_git_lfs_pointer_is_named_in_place_of_any_file() {
    for name in [TILE_TABLE, LAND, INDEX, STATICS, "Client/mapdif0.mul", "Client/stadifl0.mul", "Client/multi.mul"] {
        let shard = Shard::new();
        shard.add_patches();
        shard.write(name, POINTER);
        shard.write("scene.json", r#"{"multis": [{"id": 0, "at": [1, 1, 0]}]}"#);
        let run = shard.run("step --client-version 5.0.0a --scene scene.json 1 1 0 N");
        run.exits(2).says(&format!("{}: is a Git LFS pointer", &name[7..]));
    }
    let shard = Shard::new();
    shard.write(BAKE, POINTER);
    for command in ["verify", "stats Data/Pathfinding", "render --png a.png", &format!("lookup {BAKE} 1 1 0")] {
        shard.run(command).exits(2).says("Git LFS");
    }
    shard.run("bake").exits(0).prints("reason: a Git LFS pointer");
}

#[test]
fn what_a_land_patch_is_too_short_for_is_flat_and_has_a_marked_hash() {
    let (shard, mut seen) = (Shard::new(), world());
    shard.write("Client/mapdifl0.mul", words(&[0, 1]));
    shard.write("Client/mapdif0.mul", &world().land_file()[..2 * BLOCK_BYTES]);
    shard.run("bake --strict --client-version 5.0.9.1").exits(0);
    assert!(has_plain_hash(&shard, Input::LandPatch, "Client/mapdif0.mul"));

    // The second block keeps its first row.
    shard.edit("Client/mapdif0.mul", |patch| patch.truncate(BLOCK_BYTES + 4 + 8 * 3));
    MapSize::new(8, 7).cells().for_each(|cell| seen.set_land(cell.offset(0, 9), Land::default()));
    shard.run("bake --client-version 5.0.9.1").exits(0).says("mapdif0.mul: is too short for 1 block(s)");
    assert_eq!(shard.bodies(), bodies_for(&seen));
    assert!(!has_plain_hash(&shard, Input::LandPatch, "Client/mapdif0.mul"));
    shard.run("verify --client-version 5.0.9.1").exits(0);
}

#[test]
fn a_statics_patch_needs_the_maps_own_statics_files() {
    for missing in [INDEX, STATICS] {
        let shard = Shard::new();
        shard.take(missing);
        shard.run("bake").exits(0);
        shard.add_patches();
        shard
            .run("bake --client-version 6.0.0.0")
            .exits(0)
            .prints("is fresh")
            .says("stadif0.mul: this patch is not applied");
    }
}

#[test]
fn definitions_may_be_as_loose_as_the_server_allows() {
    let shard = Shard::new();
    shard.write(
        DEFINITIONS,
        r#"[{"width": 8}, {"width": 1, "width": 48, "height": 32}, {"index": 127, "fileIndex": 127}]"#,
    );
    shard.run("bake --strict").exits(0);
    assert_eq!(shard.bodies(), bodies_for(&world()));
    shard.write(DEFINITIONS, r#"[{"width": -8, "Height": 32}]"#);
    shard.run("bake").exits(0).says("16x16, from").says(r#"the server passes over "Height""#);
}

#[test]
fn a_map_whose_index_is_not_its_id_can_be_asked_about_by_the_rules_of_its_index() {
    let mut world = Sample::flat(SIZE);
    world.table.set_item(swb_rules::ItemId(0x82), world.table.item(tiles::WALL).clone());
    let shard = Shard::of(&world);
    shard.write("field.json", r#"{"items": [{"id": "0x82", "at": [5, 5]}]}"#);
    shard.define(&[definition(0, 0, 0, "Felucca"), definition(40, 0, 0, "Isle")]);
    for (map, answer) in [("", "blocked\n"), ("--map 0", "blocked\n"), ("--map isle", "0\n"), ("--map 40", "0\n")] {
        assert_eq!(
            shard.run(&format!("step --strict --scene field.json {map} 4 5 0 E player")).exits(0).stdout,
            answer
        );
    }
    shard.run("bake --map Isle").exits(2).says("cannot have a bake of its own");
    assert!(shard.outputs().is_empty());
}

#[test]
fn what_the_server_sees_otherwise_gets_a_warning() {
    let shard = Shard::new();
    shard.add_patches();
    for configuration in [
        r#"{"dataDirectories": ["Client"], "Settings": {"clientData.clientVersion": "5.0.0a"}}"#,
        r#"{"DataDirectories": ["Client"], "settings": {"clientdata.clientversion": "5.0.0a"}}"#,
    ] {
        shard.write(CONFIGURATION, configuration);
        shard.run("bake").exits(0).says("the server passes over").says("client version: unknown");
    }
    shard.write(CONFIGURATION, r#"{"dataDirectories": ["ClassicUO"]}"#);
    shard.write("ClassicUO/settings.json", r#"{"ultimaonlinedirectory": "../Client"}"#);
    shard.write("Client/client.exe", client_exe([5, 0, 9, 1]));
    shard.run("bake").exits(0).says("does not look for client.exe").says("client version: unknown");

    shard.define(&[definition(127, 127, 0, "Void"), definition(256, 256, 0, "Far")]);
    shard
        .run("bake")
        .exits(0)
        .says("index 127, so the server takes it for its")
        .says("index 256, so the server drops it");
}

#[test]
fn a_backslash_that_was_read_as_an_escape_is_pointed_out() {
    let shard = Shard::new();
    for (others, status) in [("", 2), (r#", "Client""#, 0)] {
        shard.write(CONFIGURATION, format!(r#"{{"dataDirectories": ["C:\temp\new"{others}]}}"#));
        shard.run("bake").exits(status).says(r"\t and \n were read as escapes");
    }
}

#[test]
fn corrections_are_neither_ignored_nor_dropped_in_silence() {
    let shard = Shard::new();
    shard.write(&format!("{CORRECTIONS}.txt"), "{}");
    shard.run("bake").exits(0).says("json.txt: is not read; to have it used, rename it");
    shard.write(CORRECTIONS, "[]");
    shard.run("bake").exits(2).says("expected an object");
}

#[test]
fn a_long_key_or_value_is_not_echoed_whole() {
    let (shard, long) = (Shard::new(), "k".repeat(1 << 20));
    for text in [format!(r#"{{"{long}": 1}}"#), format!(r#"{{"items": [{{"id": "{long}"}}]}}"#)] {
        shard.write(CORRECTIONS, text);
        assert!(shard.run("bake").exits(2).says("at line 1").stderr.len() < 2000);
    }
}

#[test]
fn the_size_of_a_multis_parts_follows_the_version_and_the_setting() {
    let mut world = Sample::flat(SIZE);
    let wall = (0..4).map(|dx| Part { id: tiles::WALL, dx, dy: 0, dz: 0 });
    world.designs.insert(MultiId::new(0), Design::new(wall.collect()).into());
    let (shard, [index, data], end) = (Shard::of(&world), world.multi_files(12), Cell::new(13, 10));
    shard.write("Client/multi.idx", index);
    shard.write("Client/multi.mul", data);
    shard.write("scene.json", r#"{"multis": [{"id": 0, "at": [10, 10]}]}"#);
    let step = |settings: &str| {
        shard.configure(settings);
        shard.run(&format!("step --scene scene.json {} {} 0 N", end.x, end.y + 1)).exits(0)
    };
    step(r#""clientData.clientVersion": "7.0.8.2""#).prints("blocked");
    step(r#""clientData.clientVersion": "7.0.9.0""#).omits("blocked");
    step(r#""clientData.clientVersion": "7.0.9.0", "maps.enablePostHSMultiComponentFormat": "False""#)
        .prints("blocked");
    shard.edit("Client/multi.idx", |index| index[4] = 36);
    step(r#""clientData.clientVersion": "7.0.9.0""#).says("warning: ").says("parts of 16 bytes, which do not fit");
    step("").says("note: ").says("read as 12 bytes each");
}
