//! What a caller can ask for when it opens a shard, and what was then chosen.

use std::path::PathBuf;

use swb_files::Access;
use swb_rules::MapSize;

use crate::server::{kind::Server, version::ClientVersion};

/// Every choice of world that the command line has. Give a `folder`, `client_folders`, or a snapshot in `data`.
///
/// ```no_run
/// let mut options = swb_shard::ShardOptions::default();
/// options.client_folders.push("/srv/uo".into());
/// options.client_version = Some("7.0.102.3".parse()?);
/// let trammel = options.open()?.world("Trammel")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct ShardOptions {
    /// A server's folder, or one whose `Distribution` is one. Without it, the maps are the stock ones.
    pub folder: Option<PathBuf>,
    /// Client folders in search order, in place of the shard's own.
    pub client_folders: Vec<PathBuf>,
    /// The ids or names of the maps that [`Shard::maps`](crate::Shard::maps) should list. With none, it lists every map that has files.
    pub maps: Vec<String>,
    /// The size of the map, when there is just one.
    pub size: Option<MapSize>,
    /// The client's version, in place of the one that would be detected.
    pub client_version: Option<ClientVersion>,
    /// Corrections to the tile table, in place of the shard's own or the stock server's.
    pub corrections: Option<CorrectionsChoice>,
    /// Where the bakes are, in place of the shard's `Data/Pathfinding`, or with no shard the current folder.
    pub bake_folder: Option<PathBuf>,
    /// What is on the maps. With no `folder`, a snapshot also tells the maps, the client folders and the settings.
    pub data: DataChoice,
    /// Whose rules and stock corrections apply, in place of the folder's or the snapshot's.
    pub rules: Option<Server>,
    pub(crate) access: Access,
}

/// Where the things on the maps are read from. Bakes, and the empty worlds of [`Shard::world`](crate::Shard::world), read
/// none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum DataChoice {
    /// The shard's own snapshot if it has one, and otherwise its data files.
    #[default]
    Usual,
    /// This snapshot.
    Snapshot(PathBuf),
    /// The shard's data files.
    Files,
    /// Nowhere: the maps have only their land and statics.
    Bare,
}

impl ShardOptions {
    /// Maps land, statics and bakes that are only checked, in place of copying them into memory. That starts sooner, and
    /// suits a short run.
    ///
    /// # Safety
    ///
    /// Nothing may shrink or rewrite those files while a [`MapFiles`](crate::MapFiles) or a [`World`](crate::World) that
    /// was opened from them lives. A mapped file that shrinks kills the process, and map editors rewrite their files in
    /// place. On Windows, a mapped file keeps the editor from saving.
    #[allow(unsafe_code)]
    pub unsafe fn map_files(&mut self) {
        // SAFETY: the terms are the same.
        self.access = unsafe { Access::mapped() };
    }
}

/// All that decides which terrain a [`Shard`](crate::Shard) gives.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Choices {
    /// The server's folder, if there is one.
    pub folder: Option<PathBuf>,
    /// Whose folder that is.
    pub folder_server: Option<Server>,
    /// Whose rules and stock corrections apply.
    pub server: Server,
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
    /// Where the things on the maps are read from.
    pub data: DataChoice,
}

impl Choices {
    pub(crate) fn client_paths(&self) -> Vec<PathBuf> {
        self.client_folders.iter().map(|(folder, _)| folder.clone()).collect()
    }
}

/// Where a choice came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    /// The caller gave it.
    Options,
    /// This setting names it, such as the shard's `dataDirectories`.
    Setting(&'static str),
    /// It was read from this file.
    File(PathBuf),
}

/// Which changes are made to the tile table after it is read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CorrectionsChoice {
    /// Those of a stock server.
    Stock,
    /// None.
    None,
    /// Those in a corrections file.
    File(PathBuf),
}

impl CorrectionsChoice {
    /// What a user means by the word `none`, or by the name of a file.
    pub fn named(name: PathBuf) -> Self {
        if name.as_os_str() == "none" { Self::None } else { Self::File(name) }
    }
}
