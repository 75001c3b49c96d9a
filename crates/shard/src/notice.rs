//! What a user should know, though it did not stop the work.

use std::{fmt, path::PathBuf};

use swb_rules::{MapSize, Position};
use swb_runtime::BakeError;

/// A warning or a remark. It displays as a sentence that names the file and the remedy.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Notice {
    /// About a client file, or the shard's configuration.
    Client(swb_client::Notice),
    /// A file that tells the client's version cannot be read, and the version that the caller gave is used.
    VersionNotDetected(swb_client::Error),
    /// About the decoration, or other world data.
    WorldData(crate::world_data::DataNotice),
    /// Some decoration cannot be read or placed.
    DecorationLeftOut(crate::world_data::DataError),
    /// A bake is stale, damaged or of another map, and the world goes without it.
    BakeNotUsed(BakeError),
    /// A bake has no stamp, like the server's own. It serves lookups, and no steps.
    BakeWithoutStamp(PathBuf),
    /// A scene file places things off the map, the first being `entry`.
    OffMap { path: PathBuf, count: usize, entry: String, position: Position, size: MapSize },
}

impl Notice {
    /// Whether the result may not be what the user wants. The rest only explain a choice.
    pub fn is_warning(&self) -> bool {
        match self {
            Self::Client(notice) => notice.is_warning(),
            Self::WorldData(notice) => notice.is_warning(),
            Self::BakeWithoutStamp(_) => false,
            _ => true,
        }
    }

    /// Runs a step of the client reader, and adds its notices to a list whether or not it succeeds.
    pub(crate) fn gather<T>(list: &mut Vec<Self>, step: impl FnOnce(&mut Vec<swb_client::Notice>) -> T) -> T {
        let mut notices = Vec::new();
        let result = step(&mut notices);
        for notice in notices {
            Self::Client(notice).add_to(list);
        }
        result
    }

    /// A notice that is there already is left out, so the list stays short even if nobody takes from it.
    pub(crate) fn add_to(self, list: &mut Vec<Self>) {
        let text = self.to_string();
        if list.iter().all(|other| other.to_string() != text) {
            list.push(self);
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Client(notice) => notice.fmt(f),
            Self::WorldData(notice) => notice.fmt(f),
            Self::DecorationLeftOut(error) => error.fmt(f),
            Self::VersionNotDetected(error) => write!(f, "{error} (going on, since the client version is given)"),
            Self::BakeNotUsed(error) => write!(f, "{error} (going on without it)"),
            Self::BakeWithoutStamp(path) => write!(
                f,
                "{}: has no stamp to prove that it fits this world, so steps are worked out without it",
                path.display()
            ),
            Self::OffMap { path, count, entry, position, size } => write!(
                f,
                "{}: {count} thing(s) lie off the {size} map, first {entry} at {position}; check that it is the right map",
                path.display()
            ),
        }
    }
}
