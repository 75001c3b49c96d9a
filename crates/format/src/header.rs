//! The first 40 bytes of a file.

use swb_rules::{Fingerprint, MapId, is_git_lfs_pointer};

use crate::{Fault, FormatError, Place, VERSION, cursor::Cursor};

pub(crate) const HEADER_BYTES: usize = 40;
const MAGIC: u32 = 0x4257_5300;

/// When a bake was made, in ticks of 100 ns since the year 1. Nothing depends on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct BakeTime(pub u64);

impl BakeTime {
    /// The time this many seconds after the Unix epoch; `None` past the year 9999, where the server's dates end.
    pub fn from_unix_seconds(seconds: u64) -> Option<Self> {
        (seconds <= 253_402_300_799).then(|| Self(621_355_968_000_000_000 + seconds * 10_000_000))
    }
}

/// What a file says of itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Header {
    /// The map that was baked.
    pub map: MapId,
    /// The fingerprint of the files that it was baked from.
    pub fingerprint: Fingerprint,
    /// When.
    pub time: BakeTime,
    /// The number of chunks in the file.
    pub chunks: u32,
    pub(crate) index_offset: u64,
}

impl Header {
    pub(crate) fn to_bytes(self) -> Vec<u8> {
        [
            &MAGIC.to_le_bytes()[..],
            &VERSION.to_le_bytes(),
            &self.map.0.to_le_bytes(),
            &self.fingerprint.0.to_le_bytes(),
            &self.time.0.to_le_bytes(),
            &self.chunks.to_le_bytes(),
            &self.index_offset.to_le_bytes(),
        ]
        .concat()
    }

    pub(crate) fn parse(file: &[u8]) -> Result<Self, FormatError> {
        if is_git_lfs_pointer(file) {
            return Err(FormatError::GitLfsPointer);
        }
        let cut = |_| Place::Header.has(Fault::Truncated { needed: HEADER_BYTES as u64, found: file.len() as u64 });
        let mut cursor = Cursor(file);
        if cursor.u32().map_err(cut)? != MAGIC {
            return Err(Place::Header.has(Fault::NotABake));
        }
        match cursor.u32().map_err(cut)? {
            VERSION => Self::parse_fields(cursor).map_err(cut),
            other => Err(FormatError::OtherVersion(other)),
        }
    }

    fn parse_fields(mut cursor: Cursor<'_>) -> Result<Self, Fault> {
        Ok(Self {
            map: MapId(cursor.u32()?),
            fingerprint: Fingerprint(cursor.u64()?),
            time: BakeTime(cursor.u64()?),
            chunks: cursor.u32()?,
            index_offset: cursor.u64()?,
        })
    }
}
