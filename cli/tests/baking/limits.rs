//! Input past a limit is refused, within 1 GB of memory.

use swb_rules::MapSize;
use swb_sample::{Packing, Sample};

use crate::{fixture::*, support::Run};

/// Only Linux enforces the cap on memory. Elsewhere the tests show the refusals alone.
fn run_in_1_gb(shard: &Shard, arguments: &str) -> Run {
    #[cfg(target_os = "linux")]
    return shard.run_limited("-d 1000000", arguments);
    #[cfg(not(target_os = "linux"))]
    return shard.run(arguments);
}

#[track_caller]
fn assert_refused(shard: &Shard, arguments: &str, message: &str) {
    run_in_1_gb(shard, &format!("bake --jobs 1 {arguments}")).exits(2).says(message);
    assert!(shard.outputs().is_empty());
}

#[test]
fn a_side_is_from_1_to_65535_cells() {
    let shard = Shard::new();
    for side in ["0", "-8", "65536", "4294967296"] {
        assert_refused(&shard, &format!("--size=8x{side}"), "from 1 to 65535");
    }
    for side in ["65536", "4294967296"] {
        shard.define(&[definition(0, 0, 0, "Big").replace("48", side)]);
        assert_refused(&shard, "", &format!("the width of map \"Big\" is {side}, outside the limits"));
    }
    for size in ["1x1", "65535x9", "9x65535"] {
        shard.run_without_shard(&format!("bake --size {size}")).exits(0);
        shard.run_without_shard(&format!("verify --size {size}")).exits(0);
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    for name in
        [TILE_TABLE, LAND, INDEX, STATICS, CONFIGURATION, DEFINITIONS, "Client/stadif0.mul", "Client/client.exe"]
    {
        let shard = Shard::new();
        shard.add_patches();
        shard.configure("");
        shard.stretch(name, 14 << 30);
        assert_refused(
            &shard,
            if name == "Client/client.exe" { "" } else { "--client-version 5.0.9.1" },
            &format!("{}: the file's length in bytes is 15032385536", name.rsplit('/').next().unwrap()),
        );
    }
}

#[test]
fn an_archives_count_is_not_trusted() {
    let shard = Shard::new();
    shard.write(ARCHIVE, land_archive(&shard.take(LAND), 9999, Packing::Stored));
    shard.edit(ARCHIVE, |archive| archive[20..24].fill(0xFF));
    assert_refused(&shard, "", "is 4294967295, past the limit");
}

#[test]
fn statics_are_limited_in_a_block_in_piles_and_in_all() {
    let shard = Shard::of(&Sample::flat(MapSize::new(1024, 1024)));
    let every_block_holds = |count: i32, cells: i32| {
        let floor = |number: i32| [2, 0, (number % cells % 8) as u8, (number % cells / 8) as u8, 0, 0, 0];
        shard.write(STATICS, (0..count).flat_map(floor).collect::<Vec<_>>());
        shard.write(INDEX, words(&[0, count * 7, 0]).repeat(90 * 90));
    };
    every_block_holds(16_385, 64);
    assert_refused(&shard, "", "the number of statics in the block at (0, 0) is 16385");
    every_block_holds(16_384, 1);
    assert_refused(&shard, "", "pairs of statics in deep piles, up to (0, 8)");
    every_block_holds(16_384, 64);
    assert_refused(&shard, "", "pairs of statics in deep piles, up to (0, 512)");
    shard.write(INDEX, words(&[0, 512 * 7, 0]).repeat(513 * 512));
    assert_refused(&shard, "--size 4104x4096", "the number of statics is");
}

#[test]
fn a_configuration_is_limited_in_maps_folders_and_depth() {
    let shard = Shard::new();
    shard.configure(&format!(r#""deep": {}"#, "[".repeat(100_000)));
    assert_refused(&shard, "", "settings.deep: not valid JSON");
    shard.write(CONFIGURATION, serde_json::json!({"dataDirectories": vec!["Client"; 257]}).to_string());
    assert_refused(&shard, "", "past the limit of 256 folders");
    shard.define(&(0..257).map(|id| definition(id, id, 0, "")).collect::<Vec<_>>());
    assert_refused(&shard, "", "257 maps, past the limit");
}

#[test]
fn a_bakes_counts_and_lengths_are_not_trusted() {
    const CHUNK_COUNT: usize = 28;
    const FIRST_BODYS_LENGTH: usize = 40;
    let shard = Shard::baked();
    for at in [CHUNK_COUNT, FIRST_BODYS_LENGTH] {
        shard.write("big.swb", shard.read(BAKE));
        shard.edit("big.swb", |file| file[at..at + 4].fill(0xFF));
        run_in_1_gb(&shard, "stats big.swb").exits(1).says("is 4294967295, past the limit");
    }
}
