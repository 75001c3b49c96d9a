//! One map's client files, and whether its bake was made from them.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use swb_client::{Access, ClientMap, FileBytes, MapDefinition, Problem};
use swb_format::{BakeState, FormatError, Reader};
use swb_rules::{Fingerprint, Identity, Input, MapId, Terrain};
use swb_runtime::World;

/// A map's land and statics as the server sees them, with the patches and the corrections applied. Clones share them.
#[derive(Clone)]
pub struct MapFiles {
    pub(crate) map: MapDefinition,
    pub(crate) terrain: Arc<ClientMap>,
    pub(crate) bake_path: PathBuf,
    access: Access,
}

impl MapFiles {
    pub(crate) fn new(map: MapDefinition, terrain: ClientMap, bake_path: PathBuf, access: Access) -> Self {
        Self { map, terrain: Arc::new(terrain), bake_path, access }
    }

    /// The land, the statics and the tile table.
    pub fn terrain(&self) -> Arc<dyn Terrain> {
        self.terrain.clone()
    }

    /// The size, the fingerprint and a hash of each input. The first call hashes every file.
    pub fn identity(&self) -> &Identity {
        self.terrain.identity()
    }

    /// The hash of the land and statics files alone, which a running server has as `TileMatrix.MapFilesFingerprint`.
    pub fn map_files_fingerprint(&self) -> Fingerprint {
        self.terrain.map_files_fingerprint()
    }

    /// The files in use, the tile table aside.
    pub fn paths(&self) -> impl Iterator<Item = (Input, &Path)> {
        self.terrain.paths()
    }

    /// Fails if one of the files has been written since it was read, as when an editor was halfway through saving.
    pub fn check_unchanged(&self) -> Result<(), swb_client::Error> {
        self.terrain.check_unchanged()
    }

    /// The quick part of [`MapFiles::check_unchanged`], which reads none of the files.
    pub fn check_sizes_and_times(&self) -> Result<(), swb_client::Error> {
        self.terrain.check_sizes_and_times()
    }

    /// Compares the map's bake with these files, and checks its checksums.
    pub fn bake_state(&self) -> BakeState {
        if !self.bake_path.is_file() {
            return BakeState::Missing;
        }
        let bytes = match FileBytes::open(&self.bake_path, self.access) {
            Ok(bytes) => bytes,
            Err(error) if matches!(error.problem, Problem::LfsPointer) => return FormatError::GitLfsPointer.into(),
            Err(_) => return BakeState::Unreadable,
        };
        // A bake that is stale anyway need not be read through.
        let judge = |reader: Reader<_>| match reader.freshness(self.identity()) {
            BakeState::Fresh => reader.check_sums().map(|()| BakeState::Fresh),
            other => Ok(other),
        };
        Reader::new(bytes).and_then(judge).unwrap_or_else(BakeState::Unsound)
    }

    /// A world with this terrain, an empty scene, no designs and no bake.
    ///
    /// Its [`World::map`] is the map's index, which is what the server's rules go by. It differs from the id only for a map
    /// that cannot have a bake.
    pub fn into_world(self) -> World {
        let mut identity = self.identity().clone();
        identity.map = MapId(self.map.index);
        World::new(self.terrain, identity)
    }

    /// The same with no hashes in its identity, so that every bake is stale for it.
    pub(crate) fn world_for_no_bake(&self) -> World {
        World::new(self.terrain(), Identity::new(MapId(self.map.index), self.terrain.size(), Fingerprint(0)))
    }
}

impl fmt::Debug for MapFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MapFiles").field("map", &self.map).finish_non_exhaustive()
    }
}
