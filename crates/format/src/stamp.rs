//! What `swb` appends after the index, where the server never reads: the bake's inputs, and checksums.

use swb_rules::{Identity, Input, MapSize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::{Fault, Header, cursor::Cursor};

const MAGIC: [u8; 8] = *b"SWBSTAMP";
const STAMP_VERSION: u16 = 1;

/// The records and the index are summed in pieces of this size, so that one record can be checked without reading
/// the whole file.
pub(crate) const SEGMENT_BYTES: usize = 256 * 1024;

pub(crate) struct Stamp {
    pub identity: Identity,
    pub segments: Vec<u64>,
}

impl Stamp {
    pub fn to_bytes(&self, header: Header) -> Vec<u8> {
        let Identity { size, inputs, .. } = &self.identity;
        let mut bytes = MAGIC.to_vec();
        bytes.extend([STAMP_VERSION, size.width, size.height].map(u16::to_le_bytes).as_flattened());
        bytes.push(inputs.len() as u8);
        for (&input, hash) in inputs {
            bytes.push(input as u8);
            bytes.extend(hash.to_le_bytes());
        }
        bytes.extend(self.segments.iter().flat_map(|sum| sum.to_le_bytes()));
        bytes.extend(seal(header, &bytes));
        bytes
    }

    /// `None` for no stamp, and for a whole one of a later version.
    pub fn parse(header: Header, bytes: &[u8], segment_count: usize) -> Result<Option<Self>, Fault> {
        if bytes.is_empty() {
            return Ok(None);
        }
        let (sealed, sum) = bytes.split_last_chunk().ok_or(Fault::NotAStamp)?;
        let mut cursor = Cursor(sealed.strip_prefix(&MAGIC).ok_or(Fault::NotAStamp)?);
        Fault::unless_within("the stamp's length", 1 << 26, bytes.len() as u64)?;
        if *sum != seal(header, sealed) {
            return Err(Fault::Checksum);
        }
        if cursor.u16()? != STAMP_VERSION {
            return Ok(None);
        }
        let mut identity = Identity::new(header.map, MapSize::new(cursor.u16()?, cursor.u16()?), header.fingerprint);
        for _ in 0..cursor.u8()? {
            let number = cursor.u8()?;
            let input = Input::from_number(number).ok_or(Fault::Invalid { what: "an input", found: number.into() })?;
            identity.inputs.insert(input, cursor.u64()?);
        }
        let segments = (0..segment_count).map(|_| cursor.u64()).collect::<Result<_, _>>()?;
        cursor.finish()?;
        Ok(Some(Self { identity, segments }))
    }
}

/// The stamp's last field: a checksum of the header and of the rest of the stamp.
fn seal(header: Header, stamp: &[u8]) -> [u8; 8] {
    xxh3_64(&[&header.to_bytes(), stamp].concat()).to_le_bytes()
}

/// Sums a stream of bytes, a segment at a time.
#[derive(Default)]
pub(crate) struct SegmentSums {
    done: Vec<u64>,
    hasher: Xxh3,
    filled: usize,
}

impl SegmentSums {
    pub fn update(&mut self, mut bytes: &[u8]) {
        while let Some((rest_of_segment, rest)) = bytes.split_at_checked(SEGMENT_BYTES - self.filled) {
            self.hasher.update(rest_of_segment);
            self.done.push(self.hasher.digest());
            self.hasher.reset();
            (self.filled, bytes) = (0, rest);
        }
        self.hasher.update(bytes);
        self.filled += bytes.len();
    }

    pub fn finish(mut self) -> Vec<u64> {
        if self.filled > 0 {
            self.done.push(self.hasher.digest());
        }
        self.done
    }
}
