//! One map's client files, whether its bake was made from them, and baking it again.

use std::{
    fmt,
    panic::resume_unwind,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    thread,
};

use swb_bake::{BakeOptions, BakeReport};
use swb_client::{ClientMap, MapDefinition};
use swb_files::{Access, Draft, FileBytes, FileError, FileProblem, Target};
use swb_format::{BakeState, ChunkPos, FormatError, Reader};
use swb_rules::{Fingerprint, Identity, Input, Terrain};

use crate::error::ShardError;

/// A map's land and statics as the server sees them, with the patches and the corrections applied. Clones share them.
#[derive(Clone)]
pub struct MapFiles {
    pub(crate) map: MapDefinition,
    pub(crate) terrain: Arc<ClientMap>,
    pub(crate) bake_path: PathBuf,
    pub(crate) access: Access,
}

/// How far a bake has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum BakeProgress {
    /// Another process is baking the same file, and this one waits for it.
    Waiting,
    /// So many of the map's chunks are done. The first report has 0; later ones come from any thread, so they can arrive
    /// slightly out of order.
    Baking {
        /// Chunks so far.
        done: u64,
        /// Chunks in all.
        total: u64,
    },
}

/// What became of a map's bake.
#[derive(Debug, Clone)]
pub enum Refreshed {
    /// It was fresh, and is untouched.
    Fresh,
    /// It was baked.
    Baked {
        /// What was there before.
        was: BakeState,
        /// What was written.
        report: BakeReport,
    },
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

    /// Bakes the map unless its bake is fresh. The old file stays whole until the new one is.
    pub fn refresh_bake(
        &self,
        options: BakeOptions,
        progress: &(dyn Fn(BakeProgress) + Sync),
    ) -> Result<Refreshed, ShardError> {
        let was = self.bake_state();
        if was == BakeState::Fresh {
            return Ok(Refreshed::Fresh);
        }
        let (draft, has_waited) = self.begin_bake(progress)?;
        // The process that was waited for may have done the work.
        if has_waited && self.bake_state() == BakeState::Fresh {
            return Ok(Refreshed::Fresh);
        }
        Ok(Refreshed::Baked { was, report: self.write_bake(draft, options, progress)? })
    }

    /// Bakes the map without a look at its present bake.
    pub fn force_bake(
        &self,
        options: BakeOptions,
        progress: &(dyn Fn(BakeProgress) + Sync),
    ) -> Result<BakeReport, ShardError> {
        self.write_bake(self.begin_bake(progress)?.0, options, progress)
    }

    /// Starts the new file, and says whether it had to wait for another writer.
    fn begin_bake(&self, progress: &dyn Fn(BakeProgress)) -> Result<(Draft, bool), ShardError> {
        if !self.map.can_be_baked() {
            return Err(ShardError::CannotBeBaked(self.map.clone()));
        }
        let mut has_waited = false;
        let draft = Target::new(&self.bake_path).begin(|| {
            progress(BakeProgress::Waiting);
            has_waited = true;
        })?;
        Ok((draft, has_waited))
    }

    fn write_bake(
        &self,
        mut draft: Draft,
        options: BakeOptions,
        progress: &(dyn Fn(BakeProgress) + Sync),
    ) -> Result<BakeReport, ShardError> {
        let (done, total) = (AtomicU64::new(0), ChunkPos::all(self.identity().size).count() as u64);
        let advance =
            |chunks| progress(BakeProgress::Baking { done: done.fetch_add(chunks, Ordering::Relaxed) + chunks, total });
        advance(0);
        let report = thread::scope(|scope| {
            // The files are checked as soon as they have been read, while the draft is still being synced.
            let (report, check) = draft.write(|out| {
                let report = swb_bake::bake(&*self.terrain, self.identity(), options, out, &advance)?;
                Ok((report, thread::Builder::new().spawn_scoped(scope, || self.check_unchanged())?))
            })?;
            check.join().unwrap_or_else(|panic| resume_unwind(panic))?;
            Ok::<_, ShardError>(report)
        })?;
        draft.commit()?;
        Ok(report)
    }
}

impl fmt::Debug for MapFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MapFiles").field("map", &self.map).finish_non_exhaustive()
    }
}
