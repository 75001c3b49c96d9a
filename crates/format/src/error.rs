//! What can be wrong with a `.swb` file.

use std::fmt;

use crate::ChunkPos;

/// The one version that the server opens.
pub const VERSION: u32 = 9;

/// Why bytes cannot be read as a bake. The caller knows the file's name, and adds it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// A bake, but not of version 9.
    #[error("the header, at byte 4, says version {0}, and the server opens only version {VERSION}; bake the map again")]
    OtherVersion(u32),
    /// Not a whole, well-formed bake.
    #[error("damaged in {place}: {fault}; bake the map again, or fetch a new copy")]
    Damaged {
        /// Where.
        place: Place,
        /// How.
        #[source]
        fault: Fault,
    },
    /// The short text that stands for a file in a checkout without Git LFS.
    #[error("it is a Git LFS pointer, not the bake itself; run `git lfs pull`, or bake the map again")]
    GitLfsPointer,
}

/// A part of a file, with the offset at which it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Place {
    Header,
    Record { chunk: ChunkPos, offset: u64 },
    Index { offset: u64 },
    Stamp { offset: u64 },
    Bytes { offset: u64, end: u64 },
}

impl Place {
    pub(crate) fn has(self, fault: Fault) -> FormatError {
        FormatError::Damaged { place: self, fault }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Header => write!(f, "the header, at byte 0"),
            Self::Record { chunk, offset } => write!(f, "the record of {chunk}, at byte {offset}"),
            Self::Index { offset } => write!(f, "the index, at byte {offset}"),
            Self::Stamp { offset } => write!(f, "the stamp, at byte {offset}"),
            Self::Bytes { offset, end } => write!(f, "bytes {offset} to {end}"),
        }
    }
}

/// A kind of damage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Fault {
    #[error("it does not start as a .swb file does")]
    NotABake,
    #[error("it is cut short")]
    EndsEarly,
    #[error("the file is cut short: it has {found} bytes and needs {needed}")]
    Truncated { needed: u64, found: u64 },
    #[error("{what} is {found} and should be {expected}")]
    Mismatch { what: &'static str, expected: u64, found: u64 },
    #[error("{what} cannot be {found}")]
    Invalid { what: &'static str, found: u64 },
    #[error("{what} is {found}, past the limit of {limit}")]
    PastLimit { what: &'static str, limit: u64, found: u64 },
    #[error("its zlib stream does not inflate to the stated length and checksum")]
    BadStream,
    #[error("it holds {0}")]
    OtherChunk(ChunkPos),
    #[error("it lists {0} twice")]
    Repeated(ChunkPos),
    #[error("the bytes after the index are not a stamp")]
    NotAStamp,
    #[error("the checksum does not match")]
    Checksum,
}

impl Fault {
    pub(crate) fn unless_equal(what: &'static str, expected: u64, found: u64) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Mismatch { what, expected, found }) }
    }

    #[inline]
    pub(crate) fn unless_within(what: &'static str, limit: u64, found: u64) -> Result<(), Self> {
        if found <= limit { Ok(()) } else { Err(Self::PastLimit { what, limit, found }) }
    }
}
