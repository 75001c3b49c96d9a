//! A body as the file stores it: its length, then a zlib stream or the bare bytes.

use libdeflater::{CompressionLvl, Compressor, Decompressor};

use crate::{Fault, body::MAX_BODY_BYTES, cursor::Cursor};

/// How hard to compress, as libdeflate counts it. Up to the default, bodies that gain little get less effort.
/// The content is the same at every level.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Level(u8);

impl Level {
    /// The fastest level whose file is within a tenth of the server's size.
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

/// Whether a body repays a longer search for repeats. One of a few long runs is small at any level, and one of rough
/// ground has few repeats to find.
fn repays_effort(body: &[u8]) -> bool {
    const FEW_RUNS: usize = 64;
    // A count that fits a byte compiles to vector instructions.
    let count = |(left, right): (&[u8], &[u8])| left.iter().zip(right).map(|(a, b)| u8::from(a != b)).sum::<u8>();
    let pieces = body.chunks(128).zip(body.get(1..).unwrap_or_default().chunks(128));
    let runs: usize = pieces.map(count).map(usize::from).sum();
    runs > FEW_RUNS && runs * 5 < body.len() * 2
}

/// Turns bodies into records.
pub struct Packer {
    level: Level,
    compressor: Compressor,
    quickest: Compressor,
    stream: Vec<u8>,
}

impl Packer {
    /// A packer for one thread.
    pub fn new(level: Level) -> Self {
        let at = |level: u8| Compressor::new(CompressionLvl::new(level.into()).unwrap_or_default());
        Self { level, compressor: at(level.0), quickest: at(1), stream: Vec::new() }
    }

    /// Appends the record of `body` to `out`.
    pub fn pack(&mut self, body: &[u8], out: &mut Vec<u8>) {
        let is_hurried = self.level.0 <= Level::DEFAULT.0 && !repays_effort(body);
        let compressor = if is_hurried { &mut self.quickest } else { &mut self.compressor };
        self.stream.resize(self.stream.len().max(body.len()), 0);
        let payload = match compressor.zlib_compress(body, &mut self.stream[..body.len()]) {
            Ok(length) if length < body.len() => &self.stream[..length],
            _ => body,
        };
        out.extend_from_slice(&(body.len() as u32).to_le_bytes());
        out.extend_from_slice(payload);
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

/// A bare body has no checksum of its own.
pub(crate) fn is_bare(record: &[u8]) -> bool {
    record.split_first_chunk().is_some_and(|(length, payload)| u32::from_le_bytes(*length) as usize == payload.len())
}
