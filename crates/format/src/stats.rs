//! What a bake holds, and what each stage of the encoding saves.

use crate::{
    Chunk, FormatError, Reader, Unpacker,
    body::{ALL_PLANES_BYTES, STRATA_HEAD_BYTES, SWIM_BYTES, UNIFORM_BYTES},
    header::HEADER_BYTES,
};

/// The size that an index entry would have as `u64 key, u64 offset, u32 length`, to show what the real index saves.
const WIDE_INDEX_ENTRY_BYTES: u64 = 20;

/// Counts of chunks, and the size of the file after each stage of the encoding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Stats {
    /// All chunks.
    pub chunks: u64,
    /// Chunks whose cells are all alike.
    pub uniform: u64,
    /// Chunks with strata.
    pub strata: u64,
    /// Chunks with swim entries.
    pub swim: u64,
    /// Bytes with every array written out, and an index of 20 bytes a chunk.
    pub written_out: u64,
    /// Bytes once each uniform chunk is stored as a single entry.
    pub uniform_elided: u64,
    /// Bytes once planes of zero residuals are left out.
    pub with_residuals: u64,
    /// Bytes once each body is compressed.
    pub compressed: u64,
    /// Bytes with the index of 8 bytes a chunk: the file as it is, but for its stamp.
    pub compact_index: u64,
}

impl Stats {
    /// Decodes every chunk of a file.
    pub fn of(reader: &Reader<impl AsRef<[u8]>>) -> Result<Self, FormatError> {
        let chunks = u64::from(reader.header().chunks);
        let frame = HEADER_BYTES as u64 + chunks * WIDE_INDEX_ENTRY_BYTES;
        let mut stats = Self {
            chunks,
            written_out: frame,
            uniform_elided: frame,
            with_residuals: frame,
            compressed: frame + reader.record_bytes(),
            compact_index: HEADER_BYTES as u64 + chunks * 8 + reader.record_bytes(),
            ..Self::default()
        };
        let (mut unpacker, mut chunk, mut body) = (Unpacker::default(), Chunk::default(), Vec::new());
        for position in reader.positions() {
            reader.read(position, &mut unpacker, &mut chunk)?;
            chunk.encode(&mut body);
            let (uniform, strata, swim) = (body.len() == UNIFORM_BYTES, chunk.has_strata(), chunk.has_swim_entries());
            let written_out = ALL_PLANES_BYTES
                + usize::from(swim) * SWIM_BYTES
                + usize::from(strata) * (STRATA_HEAD_BYTES + chunk.strata.len());
            stats.uniform += u64::from(uniform);
            stats.strata += u64::from(strata);
            stats.swim += u64::from(swim);
            stats.written_out += written_out as u64;
            stats.uniform_elided += if uniform { UNIFORM_BYTES } else { written_out } as u64;
            stats.with_residuals += body.len() as u64;
        }
        reader.check_sums()?;
        Ok(stats)
    }
}
