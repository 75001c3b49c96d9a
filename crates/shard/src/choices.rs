//! What was chosen when a shard was opened, and where each choice came from.

use std::path::PathBuf;

use swb_client::ClientVersion;

/// All that decides which terrain a [`Shard`](crate::Shard) gives.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choices {
    /// The ModernUO folder, if there is one.
    pub folder: Option<PathBuf>,
    /// The client folders, in search order.
    pub client_folders: Vec<(PathBuf, Source)>,
    /// Those that the shard names and that are not there, as they are written.
    pub missing_client_folders: Vec<PathBuf>,
    /// The client's version. Without one, no patch applies.
    pub client_version: Option<(ClientVersion, Source)>,
    /// The `tiledata.mul` in use.
    pub tile_table: PathBuf,
    /// The corrections that were made to it.
    pub corrections: CorrectionsChoice,
    /// Where the bakes are.
    pub bake_folder: PathBuf,
}

/// Where a choice came from.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The caller gave it.
    Options,
    /// The shard's `dataDirectories`.
    DataDirectories,
    /// The folder that ClassicUO's `settings.json` names.
    ClassicUo,
    /// It was read from this file.
    File(PathBuf),
}

/// Which changes are made to the tile table after it is read.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum CorrectionsChoice {
    /// Those of a stock server.
    Stock,
    /// None.
    None,
    /// Those in a corrections file.
    File(PathBuf),
}
