//! Streams records into a file.

use std::io::{self, Seek, Write};

use swb_rules::Identity;

use crate::{
    BakeTime, ChunkPos, Header,
    header::HEADER_BYTES,
    stamp::{SegmentSums, Stamp},
};

const BUFFER_BYTES: usize = 256 * 1024;

/// Writes one bake, keeping only its index in memory. The file is not valid until [`Writer::finish`] returns.
pub struct Writer<W> {
    out: W,
    identity: Identity,
    time: BakeTime,
    buffer: Vec<u8>,
    index: Vec<[u8; 8]>,
    records_end: u64,
    sums: SegmentSums,
}

impl<W: Write + Seek> Writer<W> {
    /// Starts a bake in an empty `out`.
    pub fn new(mut out: W, identity: Identity, time: BakeTime) -> io::Result<Self> {
        out.write_all(&[0; HEADER_BYTES])?;
        let (buffer, index) = Default::default();
        Ok(Self { out, identity, time, buffer, index, records_end: HEADER_BYTES as u64, sums: SegmentSums::default() })
    }

    /// Adds a record that a [`Packer`](crate::Packer) made of the chunk at `position`.
    pub fn push(&mut self, position: ChunkPos, record: &[u8]) -> io::Result<()> {
        let key = u64::from(position.x) << 16 | u64::from(position.y);
        self.index.push(((record.len() as u64) << 32 | key).to_le_bytes());
        self.records_end += record.len() as u64;
        self.buffer.extend_from_slice(record);
        if self.buffer.len() >= BUFFER_BYTES { self.drain() } else { Ok(()) }
    }

    fn drain(&mut self) -> io::Result<()> {
        self.sums.update(&self.buffer);
        self.out.write_all(&self.buffer)?;
        self.buffer.clear();
        Ok(())
    }

    /// Writes the index, the stamp and the header, and returns the file's length.
    pub fn finish(mut self) -> io::Result<u64> {
        self.drain()?;
        let header = Header {
            map: self.identity.map,
            fingerprint: self.identity.fingerprint,
            time: self.time,
            chunks: self.index.len() as u32,
            index_offset: self.records_end,
        };
        self.sums.update(self.index.as_flattened());
        self.out.write_all(self.index.as_flattened())?;
        self.out.write_all(&Stamp { identity: self.identity, segments: self.sums.finish() }.to_bytes(header))?;
        let length = self.out.stream_position()?;
        self.out.rewind()?;
        self.out.write_all(&header.to_bytes())?;
        self.out.flush()?;
        Ok(length)
    }
}
