//! Bakes the maps whose bakes are missing or stale.

use std::{
    panic::resume_unwind,
    sync::atomic::{AtomicU64, Ordering},
    thread,
};

use swb_client::MapDefinition;
use swb_files::{Draft, Target};
use swb_format::{BakeTime, ChunkPos};

use crate::{BakeOptions, BakeReport, BakeState, MapFiles, Shard, ShardError};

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

impl Shard {
    /// Bakes each of [`Shard::maps`] whose bake is missing or stale, on every core. It stops at the first error; to go on
    /// past one, call [`Shard::refresh_bake`] for each map.
    pub fn refresh_bakes(
        &self,
        progress: &(dyn Fn(&MapDefinition, BakeProgress) + Sync),
    ) -> Result<Vec<(MapDefinition, Refreshed)>, ShardError> {
        let refresh = |map: &MapDefinition| Ok((map.clone(), self.refresh_bake(map, &|step| progress(map, step))?));
        self.maps().iter().filter(|map| map.can_be_baked()).map(refresh).collect()
    }

    /// Bakes one map unless its bake is fresh. To choose the level of compression, call [`MapFiles::refresh_bake`].
    pub fn refresh_bake(
        &self,
        map: &MapDefinition,
        progress: &(dyn Fn(BakeProgress) + Sync),
    ) -> Result<Refreshed, ShardError> {
        let mut options = BakeOptions::default();
        let now = std::time::SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs());
        options.time = BakeTime::from_unix_seconds(now).unwrap_or_default();
        Target::sweep(&self.choices().bake_folder);
        self.map_files(map)?.refresh_bake(options, progress)
    }
}

impl MapFiles {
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
