//! Holds bakes to the server's own, which are in the reference material.

use crate::support;

use std::{fs, path::Path, process::Command};

use sha2::{Digest, Sha256};
use support::{Runnable, shared, swb};
use swb_format::{Chunk, ChunkPos, Reader, Unpacker};
use tempfile::tempdir;

fn open(path: &Path) -> Reader<Vec<u8>> {
    Reader::new(fs::read(path).unwrap()).unwrap()
}

fn for_each_body(reader: &Reader<Vec<u8>>, mut visit: impl FnMut(ChunkPos, &[u8])) {
    let mut unpacker = Unpacker::default();
    for position in reader.positions() {
        visit(position, reader.body(position, &mut unpacker).unwrap().unwrap());
    }
}

#[test]
#[ignore = "reads ../shared"]
fn every_expected_bake_is_matched() {
    let cases = [
        ("ocllo.swb", "ocllo", "--map 0 --size 512x768"),
        ("tokuno.swb", "tokuno", "--map 4"),
        ("rough.swb", "rough", "--map 0 --size 200x136"),
        ("rough-patched.swb", "rough", "--map 0 --size 200x136 --client-version 5.0.9.1"),
        ("rough-uncorrected.swb", "rough", "--map 0 --size 200x136 --corrections none"),
    ];
    assert_eq!(shared("expected").read_dir().unwrap().count(), cases.len());
    for (name, world, options) in cases {
        let (folder, client, expected) =
            (tempdir().unwrap(), shared("worlds").join(world), shared("expected").join(name));
        swb(&folder, &format!("bake {options} --client")).arg(&client).run().exits(0);
        let theirs = open(&expected);
        let ours = open(&folder.path().join(format!("{}.swb", theirs.header().map)));
        let [our_header, their_header] =
            [ours.header(), theirs.header()].map(|header| (header.map, header.fingerprint, header.chunks));
        assert_eq!(our_header, their_header, "{name}");
        assert!(ours.positions().eq(theirs.positions()), "{name}");
        let mut unpacker = Unpacker::default();
        for_each_body(&theirs, |position, body| {
            assert!(ours.body(position, &mut unpacker).unwrap() == Some(body), "{name}: {position}");
        });
        let verified = swb(&folder, &format!("verify {options} --client")).args([&client, &expected]).run();
        verified.exits(0).prints("equal to the plain rule");
    }
}

#[test]
#[ignore = "reads ../shared"]
fn the_mosaic_has_the_servers_digest_and_nearly_its_size() {
    const SERVERS_BYTES: u64 = 17_637_962;
    let folder = tempdir().unwrap();
    Command::new("tar").arg("-xf").arg(shared("worlds/mosaic.tar.xz")).current_dir(&folder).run().exits(0);
    swb(&folder, "bake --client mosaic").run().exits(0);
    let (reader, mut digest) = (open(&folder.path().join("1.swb")), Sha256::new());
    for_each_body(&reader, |_, body| digest.update(body));
    assert_eq!(format!("{:x}", digest.finalize()), "d7e24d6387b070483439993851e77fd29764bcec4ad2810c3b327239a9b5e78b");
    assert_eq!(reader.header().fingerprint.to_string(), "f167bfb120205874");
    assert!(reader.file_size() * 10 <= SERVERS_BYTES * 11, "{} bytes", reader.file_size());
}

#[test]
#[ignore = "reads ../shared"]
fn a_real_shards_bakes_verify_and_encode_to_the_same_bodies() {
    let folder = shared("field/bakes");
    assert_eq!(swb(&folder, "verify . --json").run().exits(0).json().as_array().unwrap().len(), 3);
    for name in ["3.swb", "4.swb", "5.swb"] {
        let (reader, mut chunk, mut again) = (open(&folder.join(name)), Chunk::default(), Vec::new());
        for_each_body(&reader, |position, body| {
            chunk.decode(body).unwrap();
            chunk.encode(&mut again);
            assert!(again == body, "{name}: {position}");
        });
        let stats = swb(&folder, "stats --json").arg(name).run().exits(0).json();
        assert_eq!(stats[0]["chunks"], reader.header().chunks);
        assert_eq!(stats[0]["stages"]["compact_index"], reader.file_size());
    }
}
