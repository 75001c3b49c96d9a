//! What is said about world data that cannot be used as it is.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use swb_runtime::SceneError;

use super::FileLine;

/// A file of world data that cannot be used, or not in full. The message names the file, the place and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum DataError {
    /// A file cannot be read, or is not the JSON that it should be.
    #[error(transparent)]
    File(#[from] swb_client::Error),
    #[error("{}: cannot be read ({cause}); check that it is there, and that this user may read it", path.display())]
    Io {
        path: PathBuf,
        #[source]
        cause: io::Error,
    },
    #[error("{}, line {line}: {fault}", path.display())]
    Line { path: PathBuf, line: u32, fault: String },
    #[error("{}: is past the limit of 16 MiB for one file; split it", path.display())]
    TooLong { path: PathBuf },
    #[error(
        "{}: the shard's data is past the limit of {limit} {unit} here; move what the server does not use out of Data",
        path.display()
    )]
    PastLimit { path: PathBuf, limit: u64, unit: &'static str },
    /// The scene refused an item.
    #[error("{}, line {line}: {cause}", path.display())]
    NotPlaced {
        path: PathBuf,
        line: u32,
        #[source]
        cause: SceneError,
    },
}

impl DataError {
    /// The file or the folder that it is about.
    pub fn path(&self) -> &Path {
        match self {
            Self::File(error) => &error.path,
            Self::Io { path, .. }
            | Self::Line { path, .. }
            | Self::TooLong { path }
            | Self::PastLimit { path, .. }
            | Self::NotPlaced { path, .. } => path,
        }
    }
}

/// Something about the world data that a user should know. It displays as one sentence.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum DataNotice {
    /// What only the server's code knows, or what it places only on request.
    LeftOut { groups_without_id: usize, addons: usize, folders_on_request: Vec<String>, other_spawn_files: usize },
    /// A key that the server passes over for its letter case, and in how many entries of all the files.
    KeyCase { first: swb_client::Notice, count: usize },
    /// Lines of decoration with tabs or doubled spaces. They are read as they are meant, and the server misreads them.
    Spacing { first: FileLine, count: usize },
    /// Spawners whose `start` and `end` give heights, which the server throws away.
    HeightsIgnored { first: FileLine, count: usize },
    /// Boxes with a width and no `z`, which on the server lie wholly below height -1.
    BoxUnderground { first: FileLine, count: usize },
}

impl DataNotice {
    /// Whether the server will not do what a file looks to ask of it. The rest only explain.
    pub fn is_warning(&self) -> bool {
        !matches!(self, Self::LeftOut { .. } | Self::HeightsIgnored { .. })
    }
}

impl fmt::Display for DataNotice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CORNERS: &str = "write the box with x1, y1, z1, x2, y2 and z2";
        let more = |count: &usize| if *count > 1 { format!(" (and {} more)", count - 1) } else { String::new() };
        match self {
            Self::LeftOut { groups_without_id, addons, folders_on_request, other_spawn_files } => {
                const MOST_NAMED: usize = 5;
                let mut folders = folders_on_request[..folders_on_request.len().min(MOST_NAMED)].join(", ");
                folders += if folders_on_request.len() > MOST_NAMED { ", ..." } else { "" };
                let parts = [
                    (*groups_without_id, format!("{groups_without_id} group(s) of decoration with no item id")),
                    (*addons, format!("all but one part of {addons} addon(s)")),
                    (folders_on_request.len(), format!("decoration that is placed only on request ({folders})")),
                    (*other_spawn_files, format!("{other_spawn_files} spawn file(s) in .xml or .map form")),
                ];
                let parts: Vec<_> = parts.into_iter().filter(|&(count, _)| count > 0).map(|(_, text)| text).collect();
                write!(f, "not taken into account: {}", parts.join("; "))
            }
            Self::KeyCase { first, count } => write!(f, "{first}{}", more(count)),
            Self::Spacing { first, count } => write!(
                f,
                "{first}{}: the server splits this line at single spaces only, and will misread it; \
                 put one space, and no tab, between its parts",
                more(count)
            ),
            Self::HeightsIgnored { first, count } => write!(
                f,
                "{first}{}: the server ignores the heights in \"start\" and \"end\", and spawns at any height; \
                 to keep them, {CORNERS}",
                more(count)
            ),
            Self::BoxUnderground { first, count } => write!(
                f,
                "{first}{}: the server gives a box with a width and no \"z\" the heights -128 to -2 only; {CORNERS}",
                more(count)
            ),
        }
    }
}
