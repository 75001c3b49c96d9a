//! `verify` and `stats`, on sound files and others.

use std::io::Cursor;

use swb_format::{BakeTime, ChunkPos, CompressionLevel, Packer, Reader, Writer};
use swb_rules::Cell;
use swb_sample::tiles;

use crate::fixture::*;

/// Replaces the bake with these bodies and no stamp, as the server would save them.
fn save_as_server(shard: &Shard, bodies: &[Vec<u8>]) {
    let identity = Reader::new(shard.read(BAKE)).unwrap().stamp().unwrap().clone();
    let (mut file, mut length) = (Cursor::new(Vec::new()), 40);
    let mut writer = Writer::new(&mut file, identity, BakeTime::default()).unwrap();
    for body in bodies {
        let mut record = Vec::new();
        Packer::new(CompressionLevel::SMALLEST).pack(body, &mut record);
        writer.push(ChunkPos::new(body[0].into(), body[2].into()), &record).unwrap();
        length += record.len() + 8;
    }
    writer.finish().unwrap();
    shard.write(BAKE, &file.get_ref()[..length]);
}

#[test]
fn any_flipped_byte_is_noticed() {
    let shard = Shard::baked();
    let file = shard.read(BAKE);
    for at in 0..file.len() {
        shard.write(&format!("flipped/{at}.swb"), [&file[..at], &[file[at] ^ 1 << (at % 8)], &file[at + 1..]].concat());
    }
    let findings = shard.run("verify flipped --json").exits(1).json();
    assert_eq!(findings.as_array().unwrap().len(), file.len());
    for (at, finding) in findings.as_array().unwrap().iter().enumerate() {
        assert_eq!(finding["status"], if (4..8).contains(&at) { "other-version" } else { "damaged" }, "{finding}");
    }
}

#[test]
fn a_bad_file_gets_its_name_the_place_and_the_remedy() {
    let shard = Shard::baked();
    let file = shard.read(BAKE);
    let with = |at: usize, byte: u8| [&file[..at], &[byte], &file[at + 1..]].concat();
    for (bytes, place) in [
        (Vec::new(), "damaged in the header, at byte 0: the file is cut short"),
        (b"<html>Not found</html>".to_vec(), "damaged in the header, at byte 0: it does not start as"),
        (file[..100].to_vec(), "damaged in the index, at byte"),
        (file[..file.len() - 1].to_vec(), "damaged in the stamp, at byte"),
        (with(44, 0), "damaged in the record of chunk (0, 0), at byte 40"),
        (with(4, 8), "the header, at byte 4, says version 8"),
    ] {
        shard.write("bad.swb", bytes);
        shard.run("verify bad.swb").exits(1).prints(&format!("bad.swb: {place}")).prints("bake the map again");
        shard.run("stats bad.swb").exits(1).says(&format!("bad.swb: {place}")).says("bake the map again");
    }
}

#[test]
fn a_path_that_cannot_be_read_is_an_error_that_stops_no_other() {
    let shard = Shard::new();
    shard.run("verify").exits(1).prints("missing; run `swb bake`");
    shard.run("bake").exits(0);
    for command in ["verify", "stats"] {
        let run = shard.run(&format!("{command} gone.swb Client {BAKE}")).exits(2);
        run.says("gone.swb: cannot be read").says("Client: holds no .swb file").prints("map 0");
    }
}

#[test]
fn a_file_alone_is_not_held_to_the_shard_and_a_note_says_so() {
    let shard = Shard::baked();
    shard.edit(LAND, |land| land[6] ^= 1);
    shard.run("verify Data/Pathfinding").exits(0).says("add --shard .");
    shard.run("verify Data/Pathfinding --shard .").exits(1).prints("stale");
}

#[test]
fn the_servers_own_file_verifies_by_content_and_is_replaced() {
    let shard = Shard::baked();
    save_as_server(&shard, &shard.bodies());
    shard.run("verify").exits(0).prints("no stamp, fresh, whole and equal to the plain rule");
    shard.run("verify --size 32x32").exits(1).prints("outside the map");
    shard.run("bake").exits(0).prints("reason: no stamp");
    shard.run("verify").exits(0).prints("checksums match");
}

#[test]
fn a_wrong_cell_is_found_though_the_fingerprint_fits() {
    let (shard, mut other) = (Shard::baked(), world());
    other.add_static(Cell::new(10, 20), tiles::WALL, 3);
    save_as_server(&shard, &bodies_for(&other));
    shard.run("verify").exits(1).prints("1 chunk(s) differ from the rule, first at cell (9, 19)");
    shard.edit(LAND, |land| land[0] ^= 1);
    shard.run("verify").exits(1).prints("stale: the client files' fingerprint changed");
}

#[test]
fn a_partial_file_is_sound_but_not_whole() {
    let shard = Shard::baked();
    let bodies = shard.bodies();
    save_as_server(&shard, &[bodies[4].clone(), bodies[0].clone()]);
    shard.run("verify Data/Pathfinding").exits(0);
    shard.run("verify").exits(1).prints("lacks 4 of the map's chunks, the first being chunk (1, 0)");
    let stats = &shard.run("stats Data/Pathfinding --json").exits(0).json()[0];
    assert_eq!(["chunks", "uniform", "strata", "swim"].map(|key| stats[key].as_u64().unwrap()), [2, 0, 1, 1]);
    let (frame, length) = (40 + 2 * 20, shard.read(BAKE).len());
    assert_eq!(stats["stages"]["with_residuals"], frame + bodies[4].len() + bodies[0].len());
    assert_eq!(stats["stages"]["compressed"], length + 2 * 12);
    assert_eq!([&stats["stages"]["compact_index"], &stats["bytes"]], [length; 2]);
}

#[test]
fn the_bake_of_a_map_with_no_files_is_not_called_the_wrong_map() {
    let shard = Shard::new();
    shard.add_maps(&[1]);
    shard.run("bake").exits(0);
    shard.take("Client/map1.mul");
    shard.run("verify Data/Pathfinding --shard .").exits(2).prints("0.swb: ok").says("no land file for map 1");
}
