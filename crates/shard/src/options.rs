//! What a caller can ask for when it opens a shard.

use std::path::PathBuf;

use swb_client::{Access, ClientVersion};
use swb_rules::MapSize;

use crate::{CorrectionsChoice, OpenError, Shard, ShardError, maps, setup::Setup};

/// Every choice of world that the command line has. Give a `folder`, `client_folders`, or both.
///
/// ```no_run
/// let mut options = swb_shard::ShardOptions::default();
/// options.client_folders.push("/srv/uo".into());
/// options.client_version = Some("7.0.102.3".parse()?);
/// let trammel = options.open()?.world("Trammel")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ShardOptions {
    /// A ModernUO folder, or one whose `Distribution` is one. Without it, the maps are the stock ones.
    pub folder: Option<PathBuf>,
    /// Client folders in search order, in place of the shard's own.
    pub client_folders: Vec<PathBuf>,
    /// The ids or names of the maps that [`Shard::maps`] should list. With none, it lists every map that has files.
    pub maps: Vec<String>,
    /// The size of the map, when there is just one.
    pub size: Option<MapSize>,
    /// The client's version, in place of the one that would be detected.
    pub client_version: Option<ClientVersion>,
    /// Corrections to the tile table, in place of the shard's own or the stock server's.
    pub corrections: Option<CorrectionsChoice>,
    /// Where the bakes are, in place of the shard's `Data/Pathfinding`, or with no shard the current folder.
    pub bake_folder: Option<PathBuf>,
    pub(crate) access: Access,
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
        self.access = Access::Map;
    }

    /// Reads the configuration and the tile table, and chooses the maps. No map's files are read yet.
    pub fn open(&self) -> Result<Shard, OpenError> {
        let mut notices = Vec::new();
        let opened = Setup::resolve(self, &mut notices).and_then(|setup| Shard::new(self, setup, &mut notices));
        match opened {
            Ok(shard) => Ok(shard.with_notices(notices)),
            Err(cause) => Err(OpenError { cause: Box::new(cause), notices }),
        }
    }

    /// Where the bake of the one chosen map belongs. It needs no client files.
    pub fn find_bake(&self) -> Result<PathBuf, ShardError> {
        let (defined, folder) = Setup::layout(self)?;
        let chosen = maps::choose(self, &defined, |map| folder.join(map.bake_name()).is_file()).or_else(|error| {
            // With no bake at all, the caller learns more from the name of a file that is missing.
            if matches!(error, ShardError::NoMapFiles { .. }) {
                maps::choose(self, &defined, |_| true)
            } else {
                Err(error)
            }
        })?;
        Ok(folder.join(maps::only(&chosen.with_files)?.bake_name()))
    }
}
