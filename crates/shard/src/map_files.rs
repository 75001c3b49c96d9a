//! One map's client files, and whether its bake was made from them.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use swb_client::{ClientMap, MapDefinition};
use swb_files::{Access, FileBytes, FileError, FileProblem};
use swb_format::{BakeState, FormatError, Reader};
use swb_rules::{Fingerprint, Identity, Input, Terrain};

/// A map's land and statics as the server sees them, with the patches and the corrections applied. Clones share them.
#[derive(Clone)]
pub struct MapFiles {
    pub(crate) map: MapDefinition,
    pub(crate) terrain: Arc<ClientMap>,
    pub(crate) bake_path: PathBuf,
    pub(crate) access: Access,
}

impl MapFiles {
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
    pub fn check_unchanged(&self) -> Result<(), FileError> {
        self.terrain.check_unchanged()
    }

    /// The quick part of [`MapFiles::check_unchanged`], which reads none of the files.
    pub fn check_sizes_and_times(&self) -> Result<(), FileError> {
        self.terrain.check_sizes_and_times()
    }

    /// Compares the map's bake with these files, and checks its checksums.
    pub fn bake_state(&self) -> BakeState {
        if !self.bake_path.is_file() {
            return BakeState::Missing;
        }
        let bytes = match FileBytes::open(&self.bake_path, self.access) {
            Ok(bytes) => bytes,
            Err(error) if matches!(error.problem, FileProblem::LfsPointer) => return FormatError::GitLfsPointer.into(),
            Err(_) => return BakeState::Unreadable,
        };
        // A bake that is stale anyway need not be read through.
        let judge = |reader: Reader<_>| match reader.freshness(self.identity()) {
            BakeState::Fresh => reader.check_sums().map(|()| BakeState::Fresh),
            other => Ok(other),
        };
        Reader::new(bytes).and_then(judge).unwrap_or_else(BakeState::Unsound)
    }
}

impl fmt::Debug for MapFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MapFiles").field("map", &self.map).finish_non_exhaustive()
    }
}
