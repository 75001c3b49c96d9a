//! A body as the file stores it: its length, then a zlib stream or the bare bytes.

use libdeflater::{CompressionLvl, Compressor, Decompressor};

use crate::{Fault, body::MAX_BODY_BYTES, cursor::Cursor, sparse};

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

/// How much a body repays a search for repeats, judged by how often a byte differs from the one before.
enum Texture {
    /// A few long runs: not even a Huffman code of its own pays.
    Sparse,
    Patterned,
    /// Rough ground, where a longer search finds little more.
    Noisy,
}

impl Texture {
    const MOST_SPARSE_CHANGES: usize = 192;

    fn of(body: &[u8]) -> Self {
        // A count that fits a byte compiles to vector instructions.
        let count = |(left, right): (&[u8], &[u8])| left.iter().zip(right).map(|(a, b)| u8::from(a != b)).sum::<u8>();
        let pieces = body.chunks(128).zip(body.get(1..).unwrap_or_default().chunks(128));
        match pieces.map(count).map(usize::from).sum() {
            ..=Self::MOST_SPARSE_CHANGES if body.len() <= sparse::MAX_BYTES => Self::Sparse,
            changes if changes * 3 > body.len() => Self::Noisy,
            _ => Self::Patterned,
        }
    }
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
        out.extend_from_slice(&(body.len() as u32).to_le_bytes());
        let start = out.len();
        let compressor = match (self.level.0 <= Level::DEFAULT.0).then(|| Texture::of(body)) {
            Some(Texture::Sparse) => None,
            Some(Texture::Noisy) => Some(&mut self.quickest),
            Some(Texture::Patterned) | None => Some(&mut self.compressor),
        };
        if let Some(compressor) = compressor {
            self.stream.resize(self.stream.len().max(body.len()), 0);
            let length = compressor.zlib_compress(body, &mut self.stream[..body.len()]);
            out.extend_from_slice(length.map_or(body, |length| &self.stream[..length]));
        } else {
            sparse::compress(body, out);
        }
        if out.len() - start >= body.len() {
            out.truncate(start);
            out.extend_from_slice(body);
        }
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
