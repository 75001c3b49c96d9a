//! A body as the file stores it: its length, then a zlib stream or the bare bytes.

mod fixed_block;
mod run_packer;
mod runs;

use libdeflater::{CompressionLvl, Compressor, Decompressor};

use self::run_packer::RunPacker;
use crate::{
    Fault,
    body::{HEIGHTS_PLANE, MAX_BODY_BYTES, UNIFORM_BYTES},
    cursor::Cursor,
};

/// How hard to compress, as libdeflate counts it. The content is the same at every level.
///
/// Up to the default level, a body that would gain little from the effort is compressed in a quicker way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CompressionLevel(u8);

impl CompressionLevel {
    /// The fastest level whose file is within 8% of the server's size on a map like Trammel.
    pub const DEFAULT: Self = Self(6);
    /// The server's own level.
    pub const SMALLEST: Self = Self(12);

    /// A level from 1 to 12.
    pub fn new(level: u8) -> Option<Self> {
        (1..=12).contains(&level).then_some(Self(level))
    }

    /// The level's number.
    pub const fn get(self) -> u8 {
        self.0
    }
}

/// Whether a body is of nearly level ground with little on it, which `RunPacker` compresses about as well as libdeflate.
/// Any other body has many bytes that do not repeat, and gains from the codes that libdeflate fits to it.
fn is_nearly_uniform(body: &[u8], runs: usize) -> bool {
    runs <= 360 && body.get(HEIGHTS_PLANE).is_none_or(|heights| runs::count(heights) <= 85)
}

/// Turns bodies into records.
pub struct Packer {
    level: CompressionLevel,
    compressor: Compressor,
    quicker: Compressor,
    quickest: Compressor,
    few_runs: RunPacker,
}

impl Packer {
    /// A packer for one thread.
    pub fn new(level: CompressionLevel) -> Self {
        let at = |level: u8| Compressor::new(CompressionLvl::new(level.into()).unwrap_or_default());
        Self {
            level,
            compressor: at(level.0),
            quicker: at(level.0.min(CompressionLevel::DEFAULT.0 - 1)),
            quickest: at(1),
            few_runs: RunPacker::default(),
        }
    }

    /// Appends the record of `body` to `out`.
    pub fn pack(&mut self, body: &[u8], out: &mut Vec<u8>) {
        out.extend_from_slice(&(body.len() as u32).to_le_bytes());
        let start = out.len();
        if self.level.0 > CompressionLevel::DEFAULT.0 {
            deflate(&mut self.compressor, body, out);
        } else if body.len() == UNIFORM_BYTES {
            run_packer::pack_without_repeats(body, out);
        } else {
            match runs::count(body) {
                runs if is_nearly_uniform(body, runs) => self.few_runs.pack(body, out),
                // The rougher the ground, the fewer its repeats, and the less a long search for them gains.
                runs if runs * 9 >= body.len() * 4 => deflate(&mut self.quickest, body, out),
                // A short body has few earlier places to search.
                _ if body.len() <= 4096 => deflate(&mut self.quicker, body, out),
                _ => deflate(&mut self.compressor, body, out),
            }
        }
        // Readers take a payload of the body's own length for the bare body, so a stream must be shorter.
        if out.len() - start >= body.len() {
            out.truncate(start);
            out.extend_from_slice(body);
        }
    }
}

/// Appends a zlib stream of `body`. If that would be longer than the body, it appends a body's length of rubbish.
fn deflate(compressor: &mut Compressor, body: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + body.len(), 0);
    if let Ok(length) = compressor.zlib_compress(body, &mut out[start..]) {
        out.truncate(start + length);
    }
}

/// Turns records back into bodies.
#[derive(Default)]
pub struct Unpacker {
    decompressor: Decompressor,
    body: Vec<u8>,
}

impl Unpacker {
    pub(crate) fn unpack<'a>(&'a mut self, record: &'a [u8]) -> Result<&'a [u8], Fault> {
        let mut cursor = Cursor(record);
        let length = cursor.u32()? as usize;
        Fault::unless_within("the body's length", MAX_BODY_BYTES as u64, length as u64)?;
        if is_bare(record) {
            return Ok(cursor.0);
        }
        if self.body.len() < length {
            self.body.resize(length, 0);
        }
        match self.decompressor.zlib_decompress(cursor.0, &mut self.body[..length]) {
            Ok(inflated) if inflated == length => Ok(&self.body[..length]),
            _ => Err(Fault::BadStream),
        }
    }
}

/// Whether a record holds its body uncompressed. Unlike a zlib stream, such a body has no checksum of its own.
pub(crate) fn is_bare(record: &[u8]) -> bool {
    record.split_first_chunk().is_some_and(|(length, payload)| u32::from_le_bytes(*length) as usize == payload.len())
}
