//! Finds and decodes the records of a file.

use std::{ops::Range, sync::OnceLock};

use swb_rules::{Difference, Identity, MapSize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    BakeState, Chunk, ChunkPos, Fault, FormatError, Header, Place, SIDE, Unpacker,
    body::MAX_BODY_BYTES,
    header::HEADER_BYTES,
    record::is_bare,
    stamp::{SEGMENT_BYTES, Stamp},
};

/// Sectors along the side of the largest map.
const MAX_CHUNKS_A_SIDE: u64 = 4096;

/// Room for a zlib stream that is longer than its body, which the server reads but never writes.
const MAX_RECORD_BYTES: u64 = 2 * MAX_BODY_BYTES as u64;

/// A version 9 file, over anything that yields its bytes. Opening checks the header, the index and the stamp, and
/// decodes no chunk.
pub struct Reader<D> {
    data: D,
    header: Header,
    /// Where each record starts, and where the last one ends.
    offsets: Vec<usize>,
    /// The records' numbers, sorted by their chunks' places. It is empty when the file is in that order already.
    sorted: Vec<u32>,
    /// The greatest column and the greatest row of any chunk.
    last: ChunkPos,
    stamp: Option<Stamp>,
    /// For each checksum in the stamp, whether it matches. Each is worked out when it is first needed.
    sound_segments: Vec<OnceLock<bool>>,
}

impl<D: AsRef<[u8]>> Reader<D> {
    /// Opens a file's bytes.
    pub fn new(data: D) -> Result<Self, FormatError> {
        let bytes = data.as_ref();
        let header = Header::parse(bytes)?;
        Fault::unless_within("the number of chunks", MAX_CHUNKS_A_SIDE.pow(2), header.chunks.into())
            .map_err(|fault| Place::Header.has(fault))?;
        let in_index = |fault| Place::Index { offset: header.index_offset }.has(fault);
        let needed = header.index_offset.saturating_add(u64::from(header.chunks) * 8);
        if needed > bytes.len() as u64 {
            return Err(in_index(Fault::Truncated { needed, found: bytes.len() as u64 }));
        }
        let index_end = needed as usize;
        let index = bytes[header.index_offset as usize..index_end].as_chunks().0;
        let Scan { offsets, last, in_order } = scan(index, header).map_err(in_index)?;
        let sorted = if in_order { Vec::new() } else { sort(index).map_err(in_index)? };

        let segment_count = (index_end - HEADER_BYTES).div_ceil(SEGMENT_BYTES);
        let stamp = Stamp::parse(header, &bytes[index_end..], segment_count)
            .map_err(|fault| Place::Stamp { offset: needed }.has(fault))?;
        let sound_segments = vec![OnceLock::new(); stamp.as_ref().map_or(0, |stamp| stamp.segments.len())];
        Ok(Self { data, header, offsets, sorted, last, stamp, sound_segments })
    }

    /// The header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The file's length in bytes.
    pub fn file_size(&self) -> u64 {
        self.data.as_ref().len() as u64
    }

    /// What the stamp says the file was baked from. The server's own files have no stamp.
    pub fn stamp(&self) -> Option<&Identity> {
        self.stamp.as_ref().map(|stamp| &stamp.identity)
    }

    /// The size of a map that ends with the file's last column and last row of chunks.
    pub fn extent(&self) -> MapSize {
        let cells = |last: u16| if self.header.chunks == 0 { 0 } else { (last + 1).saturating_mul(SIDE as u16) };
        MapSize::new(cells(self.last.x), cells(self.last.y))
    }

    /// Compares the header and the stamp with a map as it is now.
    pub fn freshness(&self, now: &Identity) -> BakeState {
        let was = self.header.fingerprint;
        match self.stamp().map(|stamp| stamp.differences(now)) {
            _ if self.header.map != now.map => BakeState::WrongMap { expected: now.map, found: self.header.map },
            Some(differences) if differences.is_empty() => BakeState::Fresh,
            Some(differences) => BakeState::Stale(differences),
            None if was == now.fingerprint => BakeState::Unstamped,
            None => BakeState::Stale(vec![Difference::Fingerprint { was, now: now.fingerprint }]),
        }
    }

    /// The file's chunks, in its own order.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = ChunkPos> {
        self.index().iter().map(|&entry| position_of(entry))
    }

    /// Whether the file has a record of this chunk.
    pub fn contains(&self, position: ChunkPos) -> bool {
        self.find(position).is_some()
    }

    /// A chunk's body, inflated, or `None` if the file lacks the chunk.
    pub fn body<'a>(&'a self, position: ChunkPos, unpacker: &'a mut Unpacker) -> Result<Option<&'a [u8]>, FormatError> {
        // Damage to the index can make a chunk look absent, so the index is checked before saying that it is.
        let Some(range) = self.find(position) else { return self.check_range(self.index_range()).map(|()| None) };
        let record = &self.data.as_ref()[range.clone()];
        if is_bare(record) {
            self.check_range(range)?;
        }
        unpacker.unpack(record).map(Some).map_err(|fault| self.place_of(position).has(fault))
    }

    /// Decodes a chunk into `chunk`, and says whether the file has it.
    pub fn read(&self, position: ChunkPos, unpacker: &mut Unpacker, chunk: &mut Chunk) -> Result<bool, FormatError> {
        let Some(body) = self.body(position, unpacker)? else { return Ok(false) };
        match chunk.decode(body) {
            Ok(()) if chunk.position == position => Ok(true),
            Ok(()) => Err(self.place_of(position).has(Fault::OtherChunk(chunk.position))),
            Err(fault) => Err(self.place_of(position).has(fault)),
        }
    }

    /// Compares every byte with the stamp's checksums, if there is a stamp.
    pub fn check_sums(&self) -> Result<(), FormatError> {
        (0..self.sound_segments.len()).try_for_each(|number| self.check_segment(number))
    }

    pub(crate) fn record_bytes(&self) -> u64 {
        self.header.index_offset - HEADER_BYTES as u64
    }

    fn check_range(&self, range: Range<usize>) -> Result<(), FormatError> {
        let (start, end) = (range.start - HEADER_BYTES, range.end - HEADER_BYTES);
        (start / SEGMENT_BYTES..end.div_ceil(SEGMENT_BYTES)).try_for_each(|number| self.check_segment(number))
    }

    fn check_segment(&self, number: usize) -> Result<(), FormatError> {
        let Some(stamp) = &self.stamp else { return Ok(()) };
        let start = HEADER_BYTES + number * SEGMENT_BYTES;
        let end = (start + SEGMENT_BYTES).min(self.index_range().end);
        let is_sound = || xxh3_64(&self.data.as_ref()[start..end]) == stamp.segments[number];
        if *self.sound_segments[number].get_or_init(is_sound) {
            Ok(())
        } else {
            Err(Place::Bytes { offset: start as u64, end: end as u64 }.has(Fault::Checksum))
        }
    }

    fn index_range(&self) -> Range<usize> {
        let start = self.header.index_offset as usize;
        start..start + self.header.chunks as usize * 8
    }

    /// The index, which has for each record `u16 y, u16 x, u32 length`.
    fn index(&self) -> &[[u8; 8]] {
        self.data.as_ref()[self.index_range()].as_chunks().0
    }

    /// The bytes of a chunk's record. In a whole bake its place gives its number at once; otherwise it is searched for.
    fn find(&self, position: ChunkPos) -> Option<Range<usize>> {
        let index = self.index();
        let in_full_bake = usize::from(position.y) * (usize::from(self.last.x) + 1) + usize::from(position.x);
        let number = if index.get(in_full_bake).is_some_and(|&entry| position_of(entry) == position) {
            in_full_bake
        } else if self.sorted.is_empty() {
            index.binary_search_by_key(&position, |&entry| position_of(entry)).ok()?
        } else {
            let found = self.sorted.binary_search_by_key(&position, |&number| position_of(index[number as usize]));
            self.sorted[found.ok()?] as usize
        };
        Some(self.offsets[number]..self.offsets[number + 1])
    }

    fn place_of(&self, chunk: ChunkPos) -> Place {
        Place::Record { chunk, offset: self.find(chunk).map_or(0, |range| range.start as u64) }
    }
}

struct Scan {
    offsets: Vec<usize>,
    last: ChunkPos,
    in_order: bool,
}

/// Checks the index, and adds up its lengths to find where each record starts.
fn scan(index: &[[u8; 8]], header: Header) -> Result<Scan, Fault> {
    let mut offsets = Vec::with_capacity(index.len() + 1);
    let (mut offset, mut last, mut previous, mut in_order) = (HEADER_BYTES as u64, ChunkPos::default(), None, true);
    for &entry in index {
        let (position, length) = (position_of(entry), u64::from_le_bytes(entry) >> 32);
        Fault::unless_within("a record's length", MAX_RECORD_BYTES, length)?;
        offsets.push(offset as usize);
        offset += length;
        last = ChunkPos::new(last.x.max(position.x), last.y.max(position.y));
        in_order &= previous < Some(position);
        previous = Some(position);
    }
    offsets.push(offset as usize);
    Fault::unless_equal("the end of the records that it lists", header.index_offset, offset)?;
    Fault::unless_within("a chunk's column or row", MAX_CHUNKS_A_SIDE - 1, last.x.max(last.y).into())?;
    Ok(Scan { offsets, last, in_order })
}

fn sort(index: &[[u8; 8]]) -> Result<Vec<u32>, Fault> {
    let position = |number: &u32| position_of(index[*number as usize]);
    let mut sorted: Vec<u32> = (0..index.len() as u32).collect();
    sorted.sort_unstable_by_key(position);
    match sorted.windows(2).find(|pair| position(&pair[0]) == position(&pair[1])) {
        Some(pair) => Err(Fault::Repeated(position(&pair[0]))),
        None => Ok(sorted),
    }
}

#[inline]
fn position_of(entry: [u8; 8]) -> ChunkPos {
    ChunkPos::new(u16::from_le_bytes([entry[2], entry[3]]), u16::from_le_bytes([entry[0], entry[1]]))
}
