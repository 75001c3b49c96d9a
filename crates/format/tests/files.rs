//! Chunks and files come back as they were written, and damage is told from soundness.

use std::io::Cursor;

use fastrand::Rng;
use swb_format::{
    BakeState, BakeTime, CellIndex, Chunk, ChunkPos, CompressionLevel, Entry, Fault, FormatError, Landings, Packer,
    Place, Reader, Stats, SwimEntry, Unpacker, Writer,
};
use swb_rules::{Difference, Directions, Fingerprint, Identity, Input, MapId, MapSize};
use xxhash_rust::xxh3::xxh3_64;

fn landings(rng: &mut Rng, z: i8, wild_percent: u8) -> Landings {
    let mask = Directions([0, 0xFF, rng.u8(..)][rng.usize(..3)]);
    let predicted = |direction: usize| if mask.0 >> direction & 1 == 1 { z } else { 0 };
    let heights = std::array::from_fn(|d| if rng.u8(..100) < wild_percent { rng.i8(..) } else { predicted(d) });
    Landings { mask, heights }
}

fn entry(rng: &mut Rng, wild_percent: u8) -> Entry {
    let z = rng.i8(..);
    Entry { z, walk: landings(rng, z, wild_percent), swim: landings(rng, z, wild_percent) }
}

/// Anything from uniform to noise, whether or not a world could give it.
fn chunk(rng: &mut Rng, position: ChunkPos) -> Chunk {
    let [changes, wild, swims, storeys] = [(); 4].map(|()| [0, 0, 0, 1, 20, 100][rng.usize(..6)]);
    let (mut chunk, mut main) = (Chunk::default(), entry(rng, wild));
    chunk.position = position;
    for cell in CellIndex::all() {
        if rng.u8(..100) < changes {
            main = entry(rng, wild);
        }
        chunk.set_entry(cell, main);
        if rng.u8(..100) < swims {
            let z = rng.i8(-127..);
            chunk.set_swim_entry(cell, Some(SwimEntry { z, swim: landings(rng, z, wild) }));
        }
        if rng.u8(..100) < storeys {
            chunk.push_strata(cell, &(0..rng.u8(2..32)).map(|_| entry(rng, wild)).collect::<Vec<_>>());
        }
    }
    chunk
}

fn identity() -> Identity {
    let mut identity = Identity::new(MapId(3), MapSize::new(48, 32), Fingerprint(7));
    identity.inputs.extend([(Input::Land, 1), (Input::Corrections, 2)]);
    identity
}

fn write(chunks: &[Chunk], level: CompressionLevel) -> Vec<u8> {
    let (mut file, mut packer, mut body) = (Cursor::new(Vec::new()), Packer::new(level), Vec::new());
    let mut writer = Writer::new(&mut file, identity(), BakeTime(5)).unwrap();
    for chunk in chunks {
        let mut record = Vec::new();
        chunk.encode(&mut body);
        packer.pack(&body, &mut record);
        writer.push(chunk.position, &record).unwrap();
    }
    assert_eq!(writer.finish().unwrap(), file.get_ref().len() as u64);
    file.into_inner()
}

/// A bare record, a sparse one and a busy one.
fn small_file() -> Vec<u8> {
    let mut rng = Rng::with_seed(1);
    let mut chunks = [0, 1, 2].map(|x| {
        let mut chunk = Chunk::default();
        chunk.position = ChunkPos::new(x, 0);
        chunk
    });
    let noise = entry(&mut rng, 100);
    for cell in CellIndex::all() {
        chunks[0].set_entry(cell, noise);
        chunks[2].heights[cell.get()] = rng.i8(..);
    }
    chunks[1].push_strata(CellIndex(9), &[noise; 2]);
    chunks[1].set_swim_entry(CellIndex(3), Some(SwimEntry { z: -5, swim: noise.swim }));
    write(&chunks, CompressionLevel::DEFAULT)
}

fn index_offset(file: &[u8]) -> usize {
    u64::from_le_bytes(file[32..40].try_into().unwrap()) as usize
}

fn stamp_offset(file: &[u8]) -> usize {
    index_offset(file) + 8 * Reader::new(file).unwrap().header().chunks as usize
}

/// Makes the stamp's own checksum right again, so that what it covers is reached.
fn reseal(file: &mut [u8], stamp: usize) {
    let end = file.len() - 8;
    let seal = xxh3_64(&[&file[..40], &file[stamp..end]].concat());
    file[end..].copy_from_slice(&seal.to_le_bytes());
}

fn scan(file: &[u8]) -> Result<Stats, FormatError> {
    Stats::of(&Reader::new(file)?)
}

#[test]
fn any_chunk_survives_a_file_in_any_order_at_any_level() {
    let (mut unpacker, mut read, mut totals) = (Unpacker::default(), Chunk::default(), [0; 4]);
    for seed in 0..36 {
        let mut rng = Rng::with_seed(seed);
        let mut positions: Vec<_> = ChunkPos::all(MapSize::new(80, 80)).collect();
        if seed % 3 > 0 {
            rng.shuffle(&mut positions);
        }
        let absent = positions.split_off(if seed % 3 == 0 { 25 } else { 20 });
        if seed % 3 == 1 {
            positions.sort();
        }
        let chunks: Vec<_> = positions.iter().map(|&position| chunk(&mut rng, position)).collect();
        let reader = Reader::new(write(&chunks, CompressionLevel::new(seed as u8 % 12 + 1).unwrap())).unwrap();
        assert!(reader.positions().eq(positions));
        for chunk in &chunks {
            assert_eq!(reader.read(chunk.position, &mut unpacker, &mut read), Ok(true));
            assert!(read == *chunk, "seed {seed}, {}", chunk.position);
            totals[3] += u64::from(!chunk.has_room_for_strata(16));
        }
        for position in absent.into_iter().chain([ChunkPos::new(5, 0), ChunkPos::new(u16::MAX, u16::MAX)]) {
            assert_eq!(reader.read(position, &mut unpacker, &mut read), Ok(false));
        }
        let Stats { uniform, swim, strata, .. } = Stats::of(&reader).unwrap();
        totals = [totals[0] + uniform, totals[1] + swim, totals[2] + strata, totals[3]];
    }
    assert!(totals.iter().all(|&total| total > 20), "{totals:?}");
}

#[test]
fn a_file_with_no_chunks_is_sound() {
    let reader = Reader::new(write(&[], CompressionLevel::DEFAULT)).unwrap();
    assert_eq!((Stats::of(&reader).unwrap().chunks, reader.extent()), (0, MapSize::new(0, 0)));
}

#[test]
fn every_flipped_bit_is_noticed() {
    let mut file = small_file();
    assert_eq!(scan(&file).unwrap().chunks, 3);
    for (at, bit) in (0..file.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        file[at] ^= 1 << bit;
        assert!(scan(&file).is_err(), "byte {at}, bit {bit}");
        file[at] ^= 1 << bit;
    }
}

#[test]
fn a_flipped_byte_in_a_bare_record_is_noticed_on_reading_it() {
    let mut file = small_file();
    assert_eq!(file[40..53], [28, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2]);
    file[60] ^= 1;
    let error = Reader::new(file).unwrap().read(ChunkPos::new(0, 0), &mut Unpacker::default(), &mut Chunk::default());
    assert!(matches!(error, Err(FormatError::Damaged { fault: Fault::Checksum, .. })), "{error:?}");
}

#[test]
fn checksums_cover_every_segment_of_a_large_file() {
    let mut rng = Rng::with_seed(2);
    let chunks: Vec<_> = ChunkPos::all(MapSize::new(256, 256)).map(|position| chunk(&mut rng, position)).collect();
    let mut file = write(&chunks, CompressionLevel::DEFAULT);
    let ends: Vec<_> = (40..index_offset(&file)).step_by(256 * 1024).skip(1).collect();
    assert!(ends.len() > 1 && Reader::new(&file).unwrap().check_sums().is_ok());
    for at in ends.into_iter().flat_map(|end| [end - 1, end]) {
        file[at] ^= 1;
        assert!(Reader::new(&file).unwrap().check_sums().is_err(), "byte {at}");
        file[at] ^= 1;
    }
}

#[test]
fn every_cut_is_damage_but_the_one_that_takes_just_the_stamp() {
    let file = small_file();
    for length in 0..file.len() {
        match Reader::new(&file[..length]) {
            Ok(reader) => assert_eq!((length, reader.stamp()), (stamp_offset(&file), None)),
            Err(error) => assert!(error.to_string().contains("at byte"), "{error}"),
        }
    }
}

#[test]
fn another_version_is_not_damage() {
    let mut file = small_file();
    file[4] = 8;
    assert_eq!(scan(&file[..8]), Err(FormatError::OtherVersion(8)));
}

#[test]
fn a_git_lfs_pointer_is_named() {
    for line_end in ["\n", "\r\n"] {
        let lines = ["version https://git-lfs.github.com/spec/v1", "oid sha256:0123", "size 17637962", ""];
        let error = scan(lines.join(line_end).as_bytes()).unwrap_err();
        assert_eq!(error, FormatError::GitLfsPointer);
        assert!(error.to_string().starts_with("it is a Git LFS pointer"), "{error}");
    }
    assert_eq!(
        scan(b"version 9 of a text"),
        Err(FormatError::Damaged { place: Place::Header, fault: Fault::NotABake })
    );
}

#[test]
fn a_stamp_of_a_later_version_counts_as_none() {
    let mut file = small_file();
    let stamp = stamp_offset(&file);
    file[stamp + 8] = 2;
    reseal(&mut file, stamp);
    assert_eq!(Reader::new(file).unwrap().freshness(&identity()), BakeState::Unstamped);
}

#[test]
fn freshness_tells_its_four_cases_apart() {
    let file = small_file();
    let [stamped, unstamped] = [&file[..], &file[..stamp_offset(&file)]].map(|file| Reader::new(file).unwrap());
    let mut now = identity();
    assert_eq!([stamped.freshness(&now), unstamped.freshness(&now)], [BakeState::Fresh, BakeState::Unstamped]);
    now.inputs.insert(Input::Land, 9);
    now.fingerprint = Fingerprint(8);
    assert_eq!(stamped.freshness(&now), BakeState::Stale(vec![Difference::Changed(Input::Land)]));
    let difference = Difference::Fingerprint { was: Fingerprint(7), now: Fingerprint(8) };
    assert_eq!(unstamped.freshness(&now), BakeState::Stale(vec![difference]));
    now.map = MapId(4);
    assert_eq!(stamped.freshness(&now), BakeState::WrongMap { expected: now.map, found: MapId(3) });
}

#[test]
fn an_index_that_repeats_or_misnames_a_chunk_is_damage() {
    let mut file = small_file();
    file.truncate(stamp_offset(&file));
    let offset = index_offset(&file);
    file[offset + 2] = 1;
    let (place, fault) = (Place::Index { offset: offset as u64 }, Fault::Repeated(ChunkPos::new(1, 0)));
    assert_eq!(scan(&file), Err(FormatError::Damaged { place, fault }));
    file[offset + 2] = 7;
    let place = Place::Record { chunk: ChunkPos::new(7, 0), offset: 40 };
    assert_eq!(scan(&file), Err(FormatError::Damaged { place, fault: Fault::OtherChunk(ChunkPos::new(0, 0)) }));
}

#[test]
fn a_mutated_body_is_refused_or_survives_a_round_trip() {
    let (mut rng, mut body, mut outcomes) = (Rng::with_seed(3), Vec::new(), [0; 2]);
    let (mut decoded, mut again) = (Chunk::default(), Chunk::default());
    for _ in 0..2000 {
        chunk(&mut rng, ChunkPos::default()).encode(&mut body);
        let reach = [13, body.len()][rng.usize(..2)];
        for _ in 0..rng.u8(1..4) {
            body[rng.usize(..reach)] = [0, 1, 0xFF, rng.u8(..)][rng.usize(..4)];
        }
        let is_sound = decoded.decode(&body).is_ok();
        if is_sound {
            decoded.encode(&mut body);
            again.decode(&body).unwrap();
            assert_eq!(decoded.differing_cells(&again).next(), None);
        }
        outcomes[usize::from(is_sound)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
}

#[test]
fn a_mutated_stamp_with_a_right_seal_is_refused_or_read() {
    let (mut rng, sound, mut outcomes) = (Rng::with_seed(4), small_file(), [0; 2]);
    let stamp = stamp_offset(&sound);
    for _ in 0..3000 {
        let mut file = sound.clone();
        file[rng.usize(stamp + 8..sound.len())] = rng.u8(..);
        if rng.u8(..4) == 0 {
            file.resize(rng.usize(stamp + 16..sound.len() + 40), 1);
        }
        reseal(&mut file, stamp);
        outcomes[usize::from(scan(&file).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
}
