//! The shard's configuration and world data, as they were at one moment.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use anyhow::Result;
use swb_audit::AuditFile;
use swb_shard::{
    Notice, Shard, ShardOptions,
    world_data::{DataError, WorldData},
};

use crate::{
    advice,
    watch::{Gaps, Inputs},
};

/// What the command line chose.
pub struct Sources {
    pub options: ShardOptions,
    /// Whether the shard's world data is left out.
    pub is_bare: bool,
    pub scene: Option<PathBuf>,
    /// A bake, or a folder of them.
    pub bake: Option<PathBuf>,
}

/// The length and the time of the scene file and of the audit's file, by which a change to them shows.
pub type SideFiles = [Option<(u64, SystemTime)>; 2];

pub struct OpenShard {
    pub shard: Shard,
    pub data: Arc<WorldData>,
    pub side_files: SideFiles,
    pub warnings: Vec<String>,
    gaps: Gaps,
    /// The data's files and folders as they are now, even if `data` is an earlier state, each with whether it is there.
    data_paths: Vec<(PathBuf, bool)>,
}

impl OpenShard {
    pub fn read(sources: &Sources) -> Result<Self> {
        let shard = sources.options.open().map_err(|error| *error.cause)?;
        if sources.scene.is_some() {
            // A scene is of one map.
            shard.only_map()?;
        }
        let notices = shard.take_notices();
        let data = if sources.is_bare { WorldData::default() } else { shard.world_data() };
        let mut warnings = warnings(&notices);
        warnings.extend(data.errors.iter().map(ToString::to_string));
        let side_files = side_paths(sources, &shard).map(|path| {
            let file = path?.metadata().ok()?;
            Some((file.len(), file.modified().ok()?))
        });
        let gaps = Gaps::among(&notices).using([&*shard.choices().tile_table]);
        let data_paths = data.paths.iter().map(|path| (path.clone(), path.exists())).collect();
        Ok(Self { shard, data: Arc::new(data), side_files, warnings, gaps, data_paths })
    }

    pub fn inputs(&self, sources: &Sources) -> Inputs {
        let mut inputs = Inputs::of(&self.shard, &self.gaps);
        let data_folder = self.shard.choices().folder.as_ref().map(|shard| shard.join(swb_shard::server::layout::DATA));
        let side_paths = side_paths(sources, &self.shard);
        self.data_paths
            .iter()
            .map(|(path, _)| path)
            .chain(&data_folder)
            .chain(side_paths.iter().flatten())
            .for_each(|path| inputs.add_path(path));
        inputs
    }

    /// Makes this the successor of the last good state, unless it looks half written.
    ///
    /// If a data file has become unreadable or has gone, the earlier world data stays, and the answer is what is wrong
    /// with the file. One that has gone counts as deleted at the next save.
    pub fn succeed(&mut self, last_good: &Self) -> Result<Option<String>> {
        self.gaps.check_against(&last_good.gaps)?;
        let (new, old) = (&*self.data, &*last_good.data);
        // An edit moves the line of an old error, so only a rise in a file's number of them counts.
        let count = |data: &WorldData, path: &Path| data.errors.iter().filter(|error| error.path() == path).count();
        let is_new = |error: &&DataError| {
            !last_good.warnings.contains(&error.to_string()) && count(new, error.path()) > count(old, error.path())
        };
        let gone = last_good.data_paths.iter().find(|(path, was_there)| *was_there && !path.exists());
        let gone = gone
            .map(|(path, _)| format!("{} is missing; if that is meant, it counts from the next save", path.display()));
        let problem = new.errors.iter().find(is_new).map(ToString::to_string).or(gone);
        let is_same = (&new.decoration, &new.teleporters, &new.spawners, &new.regions, &new.places)
            == (&old.decoration, &old.teleporters, &old.spawners, &old.regions, &old.places)
            && new.errors.len() == old.errors.len();
        if problem.is_some() {
            self.warnings.clone_from(&last_good.warnings);
        }
        if problem.is_some() || is_same {
            self.data = Arc::clone(&last_good.data);
        }
        Ok(problem)
    }
}

fn side_paths(sources: &Sources, shard: &Shard) -> [Option<PathBuf>; 2] {
    [sources.scene.clone(), Some(AuditFile::path_for(shard))]
}

pub fn warnings(notices: &[Notice]) -> Vec<String> {
    notices.iter().filter(|notice| notice.is_warning()).map(advice::describe_notice).collect()
}
