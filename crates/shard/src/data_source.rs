//! The one place that chooses between a snapshot and the data files, and says which it chose.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use swb_files::{FileError, Notice, NoticeKind};

use crate::{
    DataChoice, Server, Shard, ShardError,
    server::{
        data::{self, Wanted},
        layout,
    },
    snapshot,
    world_data::{DataSource, WorldData},
};

const NO_FILES: &str = "only the client's land and statics are used, since this server's data files are not read";
const NO_SNAPSHOT: &str = "only the client's land and statics are used, with no doors, houses, teleporters or spawners; \
    to add those, run 'swb plugin install' and boot the server once";

impl Shard {
    /// Reads all that is on the maps, from the source that [`ShardOptions::data`](crate::ShardOptions::data) chose: by
    /// default the shard's snapshot, or else its data files. Client folders alone have nothing.
    ///
    /// The [notices](Shard::take_notices) tell the source and its age, what could not be taken into account, and what the
    /// server reads in another way than it looks. A snapshot that cannot be read whole gives its error and nothing else.
    pub fn world_data(&self) -> WorldData {
        self.world_data_from(&self.choices().data)
    }

    /// [`Shard::world_data`] from another source than the options name.
    pub fn world_data_from(&self, choice: &DataChoice) -> WorldData {
        self.read_data(choice, Wanted::All)
    }

    /// Reads only what [`WorldData::decorate`] needs, where that saves time.
    pub fn decoration(&self) -> WorldData {
        self.read_data(&self.choices().data, Wanted::Items)
    }

    /// [`Shard::decoration`], where a file that cannot be read whole is an error, since a door that is missing would make
    /// answers wrong.
    pub fn whole_decoration(&self) -> Result<WorldData, ShardError> {
        let mut data = self.decoration();
        self.note(data.errors.iter().skip(1).map(left_out));
        let first = data.errors.drain(..).next();
        match first {
            Some(error) => Err(error_of(&data, error)),
            None => Ok(data),
        }
    }

    /// Whether it has data files that can be read, which only ModernUO's folder has.
    pub fn has_data_files(&self) -> bool {
        self.choices().folder_server == Some(Server::ModernUo)
    }

    /// The snapshot that the options name, or else the shard's own if it has one.
    pub fn snapshot_path(&self) -> Option<PathBuf> {
        self.snapshot_for(&self.choices().data).or_else(|| self.snapshot_for(&DataChoice::Usual))
    }

    /// The snapshot that a choice means now, if it means one.
    pub fn snapshot_for(&self, choice: &DataChoice) -> Option<PathBuf> {
        // One that is there but cannot be reached is an error, and no reason to answer from the data files.
        let is_there = |path: &PathBuf| {
            path.is_symlink() || path.try_exists().unwrap_or_else(|_| path.parent().is_some_and(Path::is_dir))
        };
        match choice {
            DataChoice::Snapshot(path) => Some(path.clone()),
            DataChoice::Usual => self.choices().folder.as_deref().map(layout::snapshot).filter(is_there),
            DataChoice::Files | DataChoice::Bare => None,
        }
    }

    fn read_data(&self, choice: &DataChoice, wanted: Wanted) -> WorldData {
        let data = match (self.snapshot_for(choice), &self.choices().folder) {
            (Some(path), _) => self.read_snapshot(&path, wanted),
            (None, Some(folder)) if *choice != DataChoice::Bare => {
                if !self.has_data_files() {
                    let text = if self.snapshot_path().is_some() { NO_FILES } else { NO_SNAPSHOT };
                    self.note([Notice::remark(text).of_kind(NoticeKind::NeedsSnapshot)]);
                    return WorldData::default();
                }
                self.noting(|notices| data::read(folder, self.defined_maps(), wanted, notices))
            }
            (None, _) => return WorldData::default(),
        };
        // The age changes, so a host that never takes its notices would otherwise gather one for each reading.
        self.notices().retain(|notice| !matches!(notice.kind(), NoticeKind::DataSource | NoticeKind::NewerDataFile));
        self.note(data.notice());
        data
    }

    fn read_snapshot(&self, path: &Path, wanted: Wanted) -> WorldData {
        let read = snapshot::read(path, self.defined_maps());
        let mut data = read.unwrap_or_else(|error| WorldData {
            source: DataSource::Snapshot { path: path.into(), taken: None, newer_file: None },
            errors: vec![error],
            ..WorldData::default()
        });
        data.paths.push(path.into());
        let Some(folder) = &self.choices().folder else { return data };
        data.folder.clone_from(folder);
        if !self.has_data_files() {
            return data;
        }
        if let DataSource::Snapshot { taken: Some(taken), newer_file, .. } = &mut data.source {
            // A snapshot's time is rounded down to a second.
            let is_newer = |&(saved, _): &(_, _)| *taken + Duration::from_secs(1) < saved;
            *newer_file = data::newest_file(folder).filter(is_newer).map(|(_, name)| name);
        }
        if wanted == Wanted::All {
            let mut named = self.noting(|notices| data::read_places(folder, self.defined_maps(), notices));
            data.places = named.places;
            data.paths.append(&mut named.paths);
            data.errors.append(&mut named.errors);
        }
        data
    }
}

impl WorldData {
    /// A remark that says where it came from, how old that is, and whether a data file is newer.
    pub fn notice(&self) -> Option<Notice> {
        let (more, kind) = match &self.source {
            _ if self.source == DataSource::None || self.is_unread() => return None,
            DataSource::Snapshot { newer_file: Some(file), .. } => {
                (format!("; {file} is newer, so its changes may not show"), NoticeKind::NewerDataFile)
            }
            _ => (String::new(), NoticeKind::DataSource),
        };
        Some(Notice::remark(format_args!("using {}{more}", self.source)).of_kind(kind))
    }

    /// Whether it is empty only because its snapshot could not be read.
    pub fn is_unread(&self) -> bool {
        self.source.is_live() && self.errors.iter().any(|error| error.path == path_of(self))
    }
}

/// The snapshot that some data came from, or else the shard's folder.
pub(crate) fn path_of(data: &WorldData) -> &Path {
    if let DataSource::Snapshot { path, .. } = &data.source { path } else { &data.folder }
}

/// An error in reading or placing some data. The way round it depends on the source.
pub(crate) fn error_of(data: &WorldData, error: FileError) -> ShardError {
    if data.source.is_live() { ShardError::Snapshot(error) } else { ShardError::Decoration(error) }
}

pub(crate) fn left_out(error: &FileError) -> Notice {
    Notice::warning(error).of_kind(NoticeKind::DecorationLeftOut)
}
