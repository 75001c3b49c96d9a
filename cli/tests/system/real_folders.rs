//! Client folders as they are found in the wild.

use swb_rules::{Cell, Land, MapSize};
use swb_sample::{Packing, Sample, TableLayout, tiles};

use crate::fixture::*;

#[test]
fn names_match_in_any_letter_case() {
    let shard = Shard::new();
    for (name, other) in [(TILE_TABLE, "TileData.MUL"), (LAND, "Map0.mul"), (INDEX, "STAIDX0.MUL")] {
        shard.write(&format!("Client/{other}"), shard.take(name));
    }
    shard.run("bake --strict").exits(0);
    assert_eq!(shard.bodies(), bodies_for(&world()));
}

#[test]
#[cfg(target_os = "linux")]
fn of_two_spellings_the_exact_one_wins_with_a_warning() {
    let shard = Shard::new();
    shard.write("Client/Map0.mul", Sample::flat(SIZE).land_file());
    shard.run("bake").exits(0).says("warning: Client/Map0.mul: ignored for Client/map0.mul");
    assert_eq!(shard.bodies(), bodies_for(&world()));
}

#[test]
fn a_mul_wins_over_an_archive_with_a_note() {
    let shard = Shard::new();
    shard.write(ARCHIVE, land_archive(&Sample::flat(SIZE).land_file(), 9999, Packing::Stored));
    shard.run("bake --strict").exits(0).says("map0LegacyMUL.uop: ignored, since the server prefers");
    assert_eq!(shard.bodies(), bodies_for(&world()));
}

#[test]
fn an_archive_with_a_short_last_entry_gives_the_same_bodies() {
    let mut world = Sample::flat(MapSize::new(528, 512));
    for cell in MapSize::new(528, 512).cells().step_by(7) {
        world.set_land(cell, Land { id: tiles::GRASS, z: (cell.x % 11) as i8 });
    }
    let (shard, expected) = (Shard::of(&world), bodies_for(&world));
    let land = shard.take(LAND);
    for spare in [0, BLOCK_BYTES] {
        shard.write(ARCHIVE, land_archive(&[&land[..], &vec![9; spare]].concat(), 4096 * BLOCK_BYTES, Packing::Stored));
        shard.run("bake --strict").exits(0).prints("baked");
        assert!(shard.bodies() == expected);
    }
}

#[test]
fn an_archive_that_the_server_would_misorder_is_read_by_name_with_a_warning() {
    let shard = Shard::new();
    let mut land = shard.take(LAND);
    land[0] = 99;
    // These entries also end in the middle of blocks.
    shard.write(ARCHIVE, land_archive(&land, 1000, Packing::Stored));
    shard.run("bake").exits(0).says("it may scramble this map");
    assert_eq!(shard.bodies(), bodies_for(&world()));
}

#[test]
fn a_short_land_file_ends_in_flat_land_that_keeps_its_statics() {
    let (shard, mut seen) = (Shard::new(), world());
    shard.edit(LAND, |land| land.truncate(2 * 4 * BLOCK_BYTES));
    SIZE.cells().filter(|cell| cell.x >= 16).for_each(|cell| seen.set_land(cell, Land::default()));
    shard.run("bake").exits(0).says("warning: ").says("(16x32) and the map is 48x32");
    assert_eq!(shard.bodies(), bodies_for(&seen));
}

#[test]
fn a_land_file_of_unknown_size_gets_suggestions() {
    let shard = Shard::new();
    shard.run_without_shard("bake").exits(2).says("map0.mul: holds 24 blocks").says("48x32").says("--size WxH");
    shard.run_without_shard("bake --size 48x32 --strict").exits(0);
}

#[test]
fn old_britannia_is_recognised_and_baked_at_the_stock_size() {
    let shard = Shard::new();
    shard.stretch(LAND, 77_070_336);
    let run = shard.run_without_shard("bake").exits(0);
    run.says("(6144x4096) and the map is 7168x4096").prints("114688 chunks");
}

#[test]
fn a_tile_table_cut_short_is_an_error_with_the_lengths() {
    let (shard, table) = (Shard::new(), world().tile_table_file(TableLayout::Newest));
    for length in [0, 1000, 1_036_287, 1_500_000, 3_188_735] {
        shard.write(TILE_TABLE, &table[..length]);
        shard
            .run("bake")
            .exits(2)
            .says(&format!("tiledata.mul: has {length} bytes"))
            .says("1036288, 1644544 or 3188736");
    }
    assert!(shard.outputs().is_empty());
}

#[test]
fn a_map_without_statics_is_baked_with_a_prominent_warning() {
    for missing in [INDEX, STATICS] {
        let shard = Shard::new();
        shard.take(missing);
        shard.run("bake").exits(0).says(&format!("warning: MAP 0 HAS NO WALLS: {}", &missing[7..]));
        assert_eq!(shard.run("stats Data/Pathfinding --json").json()[0]["strata"], 0);
    }
}

#[test]
fn a_block_that_runs_past_the_end_keeps_its_whole_statics() {
    let mut world = world();
    world.add_static(Cell::new(41, 26), tiles::FLOOR, 0);
    let expected = bodies_for(&world);
    world.add_static(Cell::new(44, 28), tiles::FLOOR, 0);
    let shard = Shard::of(&world);
    shard.edit(STATICS, |statics| statics.truncate(statics.len() - 1));
    shard.run("bake").exits(0).says("statics0.mul: ends inside").says("map coordinates (40, 24)");
    assert_eq!(shard.bodies(), expected);
}

#[test]
fn empty_patch_files_have_no_effect() {
    let shard = Shard::baked();
    for stem in ["mapdifl", "mapdif", "stadifl", "stadifi", "stadif"] {
        shard.write(&format!("Client/{stem}0.mul"), []);
    }
    shard.run("bake --strict --client-version 4.0.11c").exits(0).prints("is fresh");
    shard.configure("");
    shard.run("bake --strict").exits(0).prints("is fresh");
}

#[test]
fn a_broken_archive_is_an_error_that_names_the_file_and_the_entry() {
    const NEXT_TABLE: usize = 24;
    const LAST_ENTRYS_METHOD: usize = 64;
    let shard = Shard::new();
    let land = shard.take(LAND);
    let sound = land_archive(&land, 12 * BLOCK_BYTES, Packing::Stored);
    let with = |at: usize, byte: u8| [&sound[..at], &[byte], &sound[at + 1..]].concat();
    for (archive, message) in [
        (sound[..sound.len() - 1].to_vec(), "entry build/map0legacymul/00000000.dat: runs past the end"),
        (sound[..50].to_vec(), "the table of entries at byte 20, after entry 0: runs past the end"),
        (Vec::new(), "the header: runs past the end"),
        (land.clone(), "the header: this is not a UOP archive"),
        (with(NEXT_TABLE, 20), "the table of entries at byte 20, after entry 2: the chain of tables loops"),
        (with(LAST_ENTRYS_METHOD, 3), "entry build/map0legacymul/00000001.dat: is packed by the unknown method 3"),
        (land_archive(&land, 9999, Packing::Zlib), "entry build/map0legacymul/00000000.dat: is compressed"),
    ] {
        shard.write(ARCHIVE, archive);
        shard.run("bake").exits(2).says(&format!("map0LegacyMUL.uop: {message}"));
    }
    assert!(shard.outputs().is_empty());
}

#[test]
fn a_version_8_file_alone_is_baked_again() {
    let shard = Shard::new();
    shard.add_maps(&[1, 2]);
    shard.run("bake").exits(0);
    shard.edit("Data/Pathfinding/1.swb", |file| file[4] = 8);
    let run = shard.run("bake").exits(0).prints("0.swb is fresh").prints("2.swb is fresh");
    let baked: Vec<_> = run.stdout.lines().filter(|line| line.contains("baked")).collect();
    assert!(matches!(baked[..], [line] if line.contains("1.swb") && line.contains("version 8")), "{baked:?}");
}
