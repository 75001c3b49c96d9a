//! Every parser is fed damaged files, and either reads them or says what is wrong.

use std::fmt::Display;

use fastrand::Rng;
use swb_client::{Client, ClientOptions, MapDefinition, Patches};
use swb_files::{FileError, FileProblem, decode_text};
use swb_format::{Reader, Stats};
use swb_rules::{BlockPos, MapId, Terrain};
use swb_sample::{Packing, TableLayout};
use swb_shard::{ClientVersion, ShardError, server::stock::client_options};

use crate::fixture::*;

const ROUNDS: usize = 400;

fn mutate(sound: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..rng.u8(1..4) {
        // Counts and offsets are mostly near the start.
        let reach = if rng.bool() { bytes.len().min(100) } else { bytes.len() };
        let at = rng.usize(..=reach);
        let end = bytes.len().min(at + rng.usize(1..9));
        let extreme = [0, 1, 20, 0xFFFF, 0x7FFF_FFFF, 0x8000_0000, u64::MAX][rng.usize(..7)].to_le_bytes();
        match rng.u8(..10) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(at..end)),
            2 => drop(bytes.splice(at..at, sound[rng.usize(..sound.len())..].iter().copied().take(40))),
            3..6 => bytes[at..end].copy_from_slice(&extreme[..end - at]),
            6 => bytes[at..end].fill(rng.choice(*br#"09-."/*,[]{}\e"#).unwrap()),
            _ => bytes[at..end].iter_mut().take(1).for_each(|byte| *byte ^= 1 << rng.u8(..8)),
        }
    }
    bytes
}

/// Returns how many were refused. Some must be read.
#[track_caller]
fn feed<E: Display>(sound: &[u8], rounds: usize, mut read: impl FnMut(&[u8]) -> Result<(), E>) -> usize {
    assert_eq!(read(sound).map_err(|error| error.to_string()), Ok(()));
    let mut rng = Rng::with_seed(sound.len() as u64);
    let errors: Vec<_> = (0..rounds).filter_map(|_| read(&mutate(sound, &mut rng)).err()).collect();
    for error in errors.iter().map(E::to_string) {
        assert!(error.contains("; ") || error.contains(": write"), "no remedy in: {error}");
    }
    assert!(errors.len() < rounds);
    errors.len()
}

#[track_caller]
fn feed_file(shard: &Shard, name: &str, rounds: usize, read: impl Fn() -> Result<(), FileError>) -> usize {
    let sound = shard.read(name);
    let refused = feed(&sound, rounds, |bytes| {
        shard.write(name, bytes);
        read().inspect_err(|error| assert!(error.path.starts_with(shard.root()), "{error}"))
    });
    shard.write(name, sound);
    refused
}

fn open(shard: &Shard) -> Result<Client, FileError> {
    let options = ClientOptions { land_patches: Patches::On, statics_patches: Patches::On, ..client_options() };
    Client::open(&[shard.path("Client")], options, &mut Vec::new())
}

/// Whatever is accepted must bake, to what the plain rule gives.
fn bake(client: &Client) -> Result<(), FileError> {
    let (mut notices, mut file) = (Vec::new(), std::io::Cursor::new(Vec::new()));
    let map = client.map(&MapDefinition::new(MapId(0)).with_size(SIZE), &mut notices)?;
    assert!(notices.iter().all(|notice| !notice.to_string().is_empty()));
    swb_bake::bake(&map, map.identity(), swb_bake::BakeOptions::default(), &mut file, &|_| ()).unwrap();
    swb_bake::verify(&Reader::new(file.get_ref()).unwrap(), Some(&map), &|_| ()).unwrap();
    Ok(())
}

#[test]
fn bakes_with_and_without_a_stamp() {
    let file = Shard::baked().read(BAKE);
    let stamp = file.windows(8).position(|bytes| bytes == b"SWBSTAMP").unwrap();
    for sound in [&file[..], &file[..stamp]] {
        let read = |bytes: &[u8]| Reader::new(bytes).and_then(|reader| Stats::of(&reader)).map(drop);
        assert!(feed(sound, 20 * ROUNDS, read) > 0);
    }
}

#[test]
fn tile_tables() {
    let shard = Shard::new();
    for layout in [TableLayout::Oldest, TableLayout::Middle, TableLayout::Newest] {
        shard.write(TILE_TABLE, world().tile_table_file(layout));
        assert!(feed_file(&shard, TILE_TABLE, 30, || bake(&open(&shard)?)) > 0);
    }
}

#[test]
fn land_statics_and_patches_of_any_content_are_read() {
    let shard = Shard::new();
    shard.add_patches();
    let client = open(&shard).unwrap();
    for stem in ["map", "staidx", "statics", "mapdifl", "mapdif", "stadifl", "stadifi", "stadif"] {
        assert_eq!(feed_file(&shard, &format!("Client/{stem}0.mul"), ROUNDS / 4, || bake(&client)), 0);
    }
}

#[test]
fn map_archives() {
    let shard = Shard::new();
    shard.write(ARCHIVE, land_archive(&shard.take(LAND), 2000, Packing::Stored));
    let client = open(&shard).unwrap();
    let read = || {
        let map = client.map(&MapDefinition::new(MapId(0)).with_size(SIZE), &mut Vec::new())?;
        (0..24).for_each(|number| _ = map.land(BlockPos { x: number / 4, y: number % 4 }));
        Ok(())
    };
    assert!(feed_file(&shard, ARCHIVE, 5 * ROUNDS, read) > 0);
}

#[test]
fn multis_in_both_forms() {
    let shard = Shard::of(&swb_sample::awkward(1));
    let refused = |name, rounds| {
        let client = open(&shard).unwrap();
        feed_file(&shard, name, rounds, || client.multis(&mut Vec::new()).map(drop))
    };
    assert!(refused("Client/multi.idx", ROUNDS) > 0 && refused("Client/multi.mul", ROUNDS) > 0);
    for packing in [Packing::Stored, Packing::Zlib] {
        shard.write("Client/MultiCollection.uop", multi_archive(packing));
        assert!(refused("Client/MultiCollection.uop", ROUNDS / 2) > 0);
    }
}

/// Opens a shard that has no tile table, which is the first thing that is read after all its settings.
fn read_settings(shard: &Shard) -> Result<(), FileError> {
    match swb_shard::Shard::open(shard.root()).unwrap_err().cause {
        ShardError::File(FileError { problem: FileProblem::Missing { .. }, .. }) => Ok(()),
        ShardError::File(error) => Err(error),
        other => panic!("{other}"),
    }
}

#[test]
fn configuration_files() {
    let shard = Shard::new();
    shard.configure(
        r#""maps.enableMapDiffPatches": "True", /* old */ "clientData.clientVersion": "4.0.11c", // é
    "#,
    );
    shard.write(CORRECTIONS, r#"{"stock": true, "items": [{"id": "0x21A2", "height": 20, "add": ["Wet"]},]}"#);
    shard.write("Client/settings.json", r#"{"clientversion": "7.0.20.0", "ultimaonlinedirectory": "..\\Data"}"#);
    shard.edit(DEFINITIONS, |text| *text = text.iter().flat_map(|&byte| [byte, 0]).collect());
    shard.take(TILE_TABLE);
    let read = || read_settings(&shard);
    for name in [CONFIGURATION, DEFINITIONS, CORRECTIONS, "Client/settings.json"] {
        if name.starts_with("Client") {
            // ClassicUO's settings are read only if the server's give no version.
            shard.configure("");
        }
        assert!(feed_file(&shard, name, 2 * ROUNDS, read) > 0);
    }
}

#[test]
fn a_program_of_any_content_gives_a_version_or_none() {
    let shard = Shard::new();
    shard.write("Client/client.exe", client_exe([7, 0, 15, 1]));
    shard.configure("");
    shard.take(TILE_TABLE);
    let read = || read_settings(&shard);
    assert_eq!(feed_file(&shard, "Client/client.exe", ROUNDS, read), 0);
}

#[test]
fn versions() {
    for sound in ["7.0.102.3", "4.0.11c", "67.0.4294967295.0"] {
        let read = |bytes: &[u8]| decode_text(bytes).parse::<ClientVersion>().map(drop);
        assert!(feed(sound.as_bytes(), 10 * ROUNDS, read) > 0);
    }
}
