//! Opening, checking, swapping and doing without a bake.

use std::{fs, io::Cursor, sync::RwLock, thread};

use swb_format::{BakeTime, ChunkPos, CompressionLevel, Packer, Reader, Unpacker, Writer};
use swb_rules::{Cell, Difference, Directions, Fingerprint, Input, MapId, MapSize, Mover, Position, Terrain};
use swb_runtime::{Bake, BakeState, FallThrough, Lookup, Query, World};
use swb_sample::{island, tiles};

use crate::{MAP, Sample, bake, bake_as, baked, meadow, plain_steps, unbaked};

const SQUARE: Position = Position::new(100, 130, 0);

fn without_stamp(mut file: Vec<u8>) -> Vec<u8> {
    file.truncate(file.windows(8).rposition(|bytes| bytes == b"SWBSTAMP").unwrap());
    file
}

fn assert_exact_along_the_road(world: &World, query: &mut Query) {
    for from in (0..256).map(|x| Position::new(x, 130, 0)) {
        assert_eq!(query.steps(world, from, Mover::PLAYER), plain_steps(world, from, Mover::PLAYER));
    }
}

#[test]
fn each_kind_of_unusable_bake_is_told_apart_and_the_old_one_stays() {
    let (sample, folder) = (meadow(32), tempfile::tempdir().unwrap());
    let (mut world, good, path) = (baked(&sample), bake(&sample), folder.path().join("1.swb"));
    let mut problem = |bytes: Option<Vec<u8>>| {
        if let Some(bytes) = bytes {
            fs::write(&path, bytes).unwrap();
        }
        let error = world.open_bake(&path).unwrap_err();
        assert!(error.to_string().contains("1.swb") && world.bake().is_some(), "{error}");
        error.problem
    };
    assert!(matches!(problem(None), BakeState::Missing));
    assert!(matches!(
        problem(Some([&good[..4], &[8], &good[5..]].concat())),
        BakeState::Unsound(swb_format::FormatError::OtherVersion(8))
    ));
    assert!(matches!(
        problem(Some(good[..good.len() / 2].into())),
        BakeState::Unsound(swb_format::FormatError::Damaged { .. })
    ));
    let other_map = problem(Some(bake_as(&sample, &sample.identity(MapId(2)))));
    assert!(matches!(other_map, BakeState::WrongMap { expected: MAP, found: MapId(2) }));

    let mut patched = sample.identity(MAP);
    patched.inputs.insert(Input::LandPatch, 7);
    let stale = problem(Some(bake_as(&sample, &patched)));
    assert!(matches!(stale, BakeState::Stale(why) if why == [Difference::Removed(Input::LandPatch)]));
    assert!(matches!(problem(Some(bake(&meadow(40)))), BakeState::Stale(_)));
    patched.fingerprint = Fingerprint(1);
    assert!(matches!(problem(Some(without_stamp(bake_as(&sample, &patched)))), BakeState::Stale(_)));
    assert!(matches!(Bake::read(folder.path()).unwrap_err().problem, BakeState::Unreadable));
}

#[test]
fn a_bake_with_no_stamp_serves_lookups_and_never_steps() {
    let (mut walled, mut query) = (meadow(32), Query::new());
    walled.add_static(Cell::new(11, 10), tiles::WALL, 0);
    let mut world = unbaked(&walled);
    let from_before_the_wall = Bake::from_bytes(without_stamp(bake(&meadow(32)))).unwrap();
    assert_eq!(world.set_bake(from_before_the_wall).unwrap(), BakeState::Unstamped);
    let here = Position::new(10, 10, 0);
    assert!(matches!(query.lookup(&world, here), Lookup::Hit(entry) if entry.walk.mask == Directions::ALL));
    assert_eq!(query.steps(&world, here, Mover::PET), plain_steps(&world, here, Mover::PET));
}

#[test]
fn chunks_are_decoded_on_first_use_or_when_preloaded() {
    let (world, mut query) = (baked(&island()), Query::new());
    query.lookup(&world, SQUARE);
    query.lookup(&world, SQUARE);
    assert_eq!(query.counters().cache.chunks_decoded, 1);
    query.preload_lookups(world.bake().unwrap(), world.size().area());
    assert_eq!(query.counters().cache.chunks_decoded, 16 * 14);
    query.preload_steps(&world, Mover::PLAYER, world.size().area());
    query.reset_counters();
    for cell in world.size().cells() {
        query.lookup(&world, cell.at(0));
    }
    query.steps(&world, SQUARE, Mover::PET);
    assert_eq!((query.counters().cache.misses, query.counters().steps.baked), (0, 1));
}

#[test]
fn a_lookup_gives_each_reason_for_falling_through() {
    let mut sample = meadow(40);
    sample.add_static(Cell::new(5, 5), tiles::FLOOR, 20);
    let (world, mut query) = (baked(&sample), Query::new());
    let mut height = |x, y, z| match query.lookup(&world, Position::new(x, y, z)) {
        Lookup::Hit(entry) => Ok(entry.z),
        Lookup::FallThrough(reason) => Err(reason),
    };
    assert_eq!([-2, 2, 3].map(|z| height(20, 20, z)), [Ok(0), Ok(0), Err(FallThrough::WrongHeight)]);
    assert_eq!([1, 10, 18].map(|z| height(5, 5, z)), [Ok(0), Err(FallThrough::NoStratum), Ok(20)]);
    assert_eq!([-1, 40].map(|x| height(x, 0, 0)), [Err(FallThrough::OffMap); 2]);
    assert_eq!(query.lookup(&unbaked(&sample), Position::new(1, 1, 0)), Lookup::FallThrough(FallThrough::NotBaked));
    let it = query.counters().lookups;
    assert_eq!([it.hit, it.wrong_height, it.no_stratum, it.off_map, it.not_baked], [4, 1, 1, 2, 1]);
}

#[test]
fn a_partial_bake_is_only_slower() {
    let (sample, mut file) = (island(), Cursor::new(Vec::new()));
    let (whole, mut unpacker) = (Reader::new(bake(&sample)).unwrap(), Unpacker::default());
    let mut writer = Writer::new(&mut file, sample.identity(MAP), BakeTime::default()).unwrap();
    for position in whole.positions().filter(|position| position.x % 2 == 1) {
        let mut record = Vec::new();
        Packer::new(CompressionLevel::DEFAULT).pack(whole.body(position, &mut unpacker).unwrap().unwrap(), &mut record);
        writer.push(position, &record).unwrap();
    }
    writer.finish().unwrap();
    let (mut world, mut query) = (unbaked(&sample), Query::new());
    world.set_bake(Bake::from_bytes(file.into_inner()).unwrap()).unwrap();
    assert_eq!(query.lookup(&world, SQUARE), Lookup::FallThrough(FallThrough::NotBaked));
    assert_exact_along_the_road(&world, &mut query);
    assert!(query.counters().steps.baked > 0);
}

#[test]
fn a_flipped_byte_in_any_record_is_only_slower() {
    let mut sample = Sample::flat(MapSize::new(48, 48));
    sample.add_static(Cell::new(3, 3), tiles::WALL, 0);
    let (good, mut world, mut query) = (bake(&sample), unbaked(&sample), Query::new());
    let index_offset = u64::from_le_bytes(good[32..40].try_into().unwrap()) as usize;
    let spots: Vec<_> = ChunkPos::all(sample.size()).map(|chunk| chunk.origin().offset(2, 3).at(0)).collect();
    for at in 40..index_offset {
        let mut bytes = good.clone();
        bytes[at] ^= 0x10;
        world.set_bake(Bake::from_bytes(bytes).unwrap()).unwrap();
        query.clear_cache();
        for &from in &spots {
            assert_eq!(query.steps(&world, from, Mover::PET), plain_steps(&world, from, Mover::PET), "byte {at}");
            let is_damaged = query.lookup(&world, from) == Lookup::FallThrough(FallThrough::Damaged);
            assert_eq!(world.bake().unwrap().check_chunk(from.cell()).is_err(), is_damaged);
        }
    }
    assert!(query.counters().lookups.damaged > 100);
}

#[test]
fn a_damaged_index_is_not_taken_for_a_partial_bake() {
    let mut bytes = bake(&meadow(48));
    let index_offset = u64::from_le_bytes(bytes[32..40].try_into().unwrap()) as usize;
    bytes[index_offset + 3] ^= 1;
    let bake = Bake::from_bytes(bytes).unwrap();
    let lookup = Query::new().lookup_in(&bake, bake.extent(), Position::new(0, 0, 0));
    assert_eq!(lookup, Lookup::FallThrough(FallThrough::Damaged));
}

#[test]
fn threads_read_on_while_the_bake_is_swapped() {
    let sample = island();
    let (world, bytes) = (RwLock::new(baked(&sample)), bake(&sample));
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let mut query = Query::new();
                for _ in 0..20 {
                    let world = world.read().unwrap();
                    assert!(matches!(query.lookup(&world, SQUARE), Lookup::Hit(_)));
                    assert_exact_along_the_road(&world, &mut query);
                }
            });
        }
        for _ in 0..20 {
            let next = Bake::from_bytes(bytes.clone()).unwrap();
            world.write().unwrap().set_bake(next).unwrap();
            thread::yield_now();
        }
    });
}

#[test]
fn a_lookup_never_comes_from_a_replaced_bake() {
    let (mut walled, mut query, here) = (meadow(32), Query::new(), Position::new(10, 10, 0));
    let mut world = baked(&walled);
    let before = query.lookup(&world, here);
    walled.add_static(Cell::new(11, 10), tiles::WALL, 0);
    world.set_bake(Bake::from_bytes(bake(&walled)).unwrap()).unwrap();
    assert_ne!(query.lookup(&world, here), before);
}
