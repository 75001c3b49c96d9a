//! Whether a bake can be used, and if not, why.

use std::fmt;

use swb_rules::{Cell, Difference, MapId};

use crate::{ChunkPos, FormatError, VERSION};

/// What a file is worth as the bake of a map. It displays as a few words; [`BakeState::explain`] adds the remedy.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum BakeState {
    /// It was made from exactly the map's present files.
    Fresh,
    /// It has the right fingerprint and no stamp, like the server's own files. It may have been made with other patches,
    /// corrections or size, so it serves lookups, and no steps.
    Unstamped,
    /// There is no file.
    Missing,
    /// The system cannot read it.
    Unreadable,
    /// It is damaged, or not a bake of the version that the server opens.
    Unsound(FormatError),
    /// It is the bake of another map.
    WrongMap { expected: MapId, found: MapId },
    /// It was made from other files.
    Stale(Vec<Difference>),
    /// It lacks some of the map's chunks. Only a verification finds this and the next two.
    Partial { missing: usize, first: ChunkPos },
    /// It has a chunk that is off the map.
    Outside(ChunkPos),
    /// Some chunks are not what the rules give.
    Different { chunks: usize, first: Cell },
}

impl BakeState {
    /// The reason and the remedy, to follow the file's name in a message.
    pub fn explain(&self) -> String {
        match self {
            Self::Fresh | Self::Unstamped => self.to_string(),
            Self::Missing => "there is no such file; check the name, or run `swb bake`".into(),
            Self::Unreadable => "cannot be read; check that it is a file, and that this user may read it".into(),
            Self::Unsound(error) => error.to_string(),
            Self::WrongMap { expected, .. } => format!("it is {self}, not of map {expected}; use {expected}.swb"),
            Self::Stale(_) => format!("stale: {self}; run `swb bake`"),
            Self::Outside(_) => format!("{self}; check the map's size, and bake it again"),
            Self::Partial { .. } | Self::Different { .. } => format!("{self}; bake the map again"),
        }
    }
}

impl From<FormatError> for BakeState {
    fn from(error: FormatError) -> Self {
        Self::Unsound(error)
    }
}

impl fmt::Display for BakeState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fresh => f.write_str("fresh"),
            Self::Unstamped => f.write_str("no stamp to tell what it was baked from"),
            Self::Missing => f.write_str("missing"),
            Self::Unreadable => f.write_str("unreadable"),
            Self::Unsound(FormatError::GitLfsPointer) => f.write_str("a Git LFS pointer, and not the bake itself"),
            Self::Unsound(FormatError::OtherVersion(version)) => {
                write!(f, "version {version}, and the server opens only {VERSION}")
            }
            Self::Unsound(FormatError::Damaged { place, fault }) => write!(f, "damaged in {place}: {fault}"),
            Self::WrongMap { found, .. } => write!(f, "the bake of map {found}"),
            Self::Stale(differences) => {
                f.write_str(&differences.iter().map(Difference::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Partial { missing, first } => {
                write!(f, "not whole: it lacks {missing} of the map's chunks, the first being {first}")
            }
            Self::Outside(chunk) => write!(f, "it holds {chunk}, which is outside the map"),
            Self::Different { chunks, first } => {
                write!(f, "{chunks} chunk(s) differ from the rule, first at cell {first}")
            }
        }
    }
}
