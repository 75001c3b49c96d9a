//! What is said about world data that cannot be used as it is.

use std::{
    borrow::Borrow,
    fmt, io,
    path::{Path, PathBuf},
    sync::Arc,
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
    /// Lines of decoration with tabs or doubled spaces. They are misread, as by the server.
    Spacing { first: FileLine, count: usize },
    /// Spawners whose `start` and `end` give heights, which the server throws away.
    HeightsIgnored { first: FileLine, count: usize },
    /// Boxes with a width and no `z`, which on the server lie wholly below height -1.
    BoxUnderground { first: FileLine, count: usize },
    /// Spawn files that do not end in `.json` in lower case. The server does not import them.
    ExtensionCase { first: Arc<str>, count: usize },
    /// Spawn files with `type` in place of `$type`. They are read as older servers read them.
    OldTypeKey { first: Arc<str>, count: usize },
    /// Regions with `name`, `map` and `rects`. They are read as older servers read them.
    OldRegions { file: Arc<str> },
    /// Files of decoration that are not at the top of a map's folder.
    NeverPlaced { files: Vec<Arc<str>> },
    /// What `[ExportSpawners` wrote, and nothing imports.
    Exports { files: Vec<Arc<str>> },
    /// Stock maps that have spawners, which the shard's expansion keeps from being made.
    MapsTurnedOff { maps: Vec<&'static str> },
}

impl DataNotice {
    /// Whether the server will not do what a file looks to ask of it. The rest only explain.
    pub fn is_warning(&self) -> bool {
        matches!(
            self,
            Self::KeyCase { .. } | Self::Spacing { .. } | Self::BoxUnderground { .. } | Self::ExtensionCase { .. }
        )
    }
}

impl fmt::Display for DataNotice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CORNERS: &str = "write the box with x1, y1, z1, x2, y2 and z2";
        let more = |count: &usize| if *count > 1 { format!(" (and {} more)", count - 1) } else { String::new() };
        match self {
            Self::LeftOut { groups_without_id, addons, folders_on_request, other_spawn_files } => {
                let folders = first_few(folders_on_request);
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
                "{first}{}: the server splits this line at single spaces only, and so puts the item elsewhere; \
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
            Self::ExtensionCase { first, count } => {
                write!(
                    f,
                    "{first}{}: the server imports only names that end in .json in lower case; rename it",
                    more(count)
                )
            }
            Self::OldTypeKey { first, count } => write!(
                f,
                "{first}{}: has \"type\", and is read as by servers before June 2026; \
                 later ones refuse a file unless each spawner begins with \"$type\"",
                more(count)
            ),
            Self::OldRegions { file } => write!(
                f,
                "{file}: is in the old format, with \"rects\", and is read as by servers before November 2022; \
                 later ones need \"$type\", \"Name\", \"Map\" and \"Area\""
            ),
            Self::NeverPlaced { files } => write!(
                f,
                "the server never places {}, since it reads only the top of each map's folder in Data/Decoration",
                first_few(files)
            ),
            Self::Exports { files } => write!(
                f,
                "not taken into account, as a copy from [ExportSpawners that nothing imports: {}; \
                 if you import one, give it another name",
                first_few(files)
            ),
            Self::MapsTurnedOff { maps } => write!(
                f,
                "not taken into account, since Configuration/expansion.json turns their maps off: the spawners of {}",
                maps.join(", ")
            ),
        }
    }
}

fn first_few(names: &[impl Borrow<str>]) -> String {
    const MOST_NAMED: usize = 5;
    let (first, rest) = names.split_at(names.len().min(MOST_NAMED));
    first.join(", ") + if rest.is_empty() { "" } else { ", ..." }
}
