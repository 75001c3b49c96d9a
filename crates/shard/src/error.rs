//! What stops the work.

use std::{io, path::PathBuf};

use swb_client::MapDefinition;
use swb_files::{FileError, Notice};

use crate::server::{kind::Server, layout::MAP_DEFINITIONS};

/// Why a shard, a map or a file cannot be used. The message names the file, the place and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ShardError {
    /// A client file, a configuration file or a scene cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The decoration cannot be read whole, or cannot all be placed.
    #[error(transparent)]
    Decoration(FileError),
    /// The snapshot cannot be read whole, or cannot all be placed.
    #[error(transparent)]
    Snapshot(FileError),
    /// A bake that was named cannot be read.
    #[error(transparent)]
    Bake(#[from] swb_runtime::BakeError),
    /// A bake cannot be written.
    #[error(transparent)]
    Write(#[from] swb_files::WriteError),
    #[error("no world is chosen: name a server's folder, or a client folder")]
    NoWorld,
    #[error(
        "{}: not a ModernUO folder, since it has no {MAP_DEFINITIONS}, nor one of ServUO or RunUO, since it has no \
         Data/Regions.xml; name the folder that the server runs in",
        .0.display()
    )]
    NotAShard(PathBuf),
    #[error("the shard's {MAP_DEFINITIONS} has no map; define one")]
    NoMapDefined,
    #[error("there is no map {text:?}; choose from {}", names(defined))]
    UnknownMap { text: String, defined: Vec<MapDefinition> },
    #[error(
        "the client folders hold no map{{N}}.mul or map{{N}}LegacyMUL.uop for {}; name the right folder",
        names(defined)
    )]
    NoMapFiles { defined: Vec<MapDefinition> },
    #[error("this needs exactly one map; choose one of {}", labels(maps))]
    SeveralMaps { maps: Vec<MapDefinition> },
    #[error("a size is for a single map; choose one of {}", names(maps))]
    SizeOfSeveralMaps { maps: Vec<MapDefinition> },
    #[error(
        "map {:?} has index {} and id {}, so it cannot have a bake of its own; make the two equal in \
         {MAP_DEFINITIONS}", .0.name, .0.index, .0.id
    )]
    CannotBeBaked(MapDefinition),
    #[error(
        "{0} reads no bake, and needs none; run 'swb plugin install' to speed up its searches, and 'swb audit' or \
         'swb view' to check its maps"
    )]
    ReadsNoBake(Server),
    /// A scene file or a snapshot places multis, and the client's designs cannot be read.
    #[error("{}: its multis need the client's designs: {cause}", path.display())]
    SceneWithoutDesigns {
        path: PathBuf,
        #[source]
        cause: Box<ShardError>,
    },
    /// A recording cannot be read at all, or from some line on.
    #[error("{}{}: cannot be read as a recording: {cause}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
    Recording {
        path: PathBuf,
        line: Option<u64>,
        #[source]
        cause: io::Error,
    },
}

/// Why a shard could not be opened. It displays as its cause.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct OpenError {
    /// What stopped it.
    #[source]
    pub cause: ShardError,
    /// What had been noticed until then, which may explain it.
    pub notices: Vec<Notice>,
}

impl From<OpenError> for ShardError {
    fn from(error: OpenError) -> Self {
        error.cause
    }
}

fn names(maps: &[MapDefinition]) -> String {
    maps.iter().map(|map| format!("{} ({})", map.index, map.name)).collect::<Vec<_>>().join(", ")
}

fn labels(maps: &[MapDefinition]) -> String {
    maps.iter().map(MapDefinition::to_string).collect::<Vec<_>>().join(", ")
}
