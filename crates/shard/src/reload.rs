//! Reads a shard again after each save, and keeps the last good state.

use std::{
    collections::HashMap,
    ffi::OsString,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use swb_client::MapDefinition;
use swb_files::{FileError, Notice, NoticeKind};

use crate::{
    error::{OpenError, ShardError},
    map_files::MapFiles,
    options::{DataChoice, ShardOptions},
    server::{inputs::terrain_inputs, layout},
    shard::Shard,
    watch::{Inputs, Mark, Watcher, lock},
    world_data::WorldData,
};

/// Follows a shard's files while they are edited. Whatever cannot be read, or looks half saved, stays as it was.
///
/// ```no_run
/// use swb_shard::{ReloadError, Reloader, ShardOptions, World, WorldOptions};
///
/// let mut options = ShardOptions::default();
/// options.folder = Some("/srv/ModernUO".into());
/// let reloader = Reloader::open(options)?;
/// let read = || -> Result<World, ReloadError> {
///     let files = reloader.map_files(&reloader.shard().map("Trammel")?)?;
///     Ok(reloader.shard().assemble(&files, WorldOptions::default())?)
/// };
/// let (mut world, mut has_failed) = (read()?, false);
/// loop {
///     reloader.wait(has_failed, || println!("a save has begun"));
///     has_failed = reloader.reload().and_then(|()| read()).map(|new| world = new).is_err();
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reloader {
    options: ShardOptions,
    watcher: Mutex<Watcher>,
    last_good: Mutex<LastGood>,
}

/// Why a save is not taken up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ReloadError {
    #[error("cannot watch for changes to files: {0}")]
    Watch(#[source] Box<dyn std::error::Error + Send + Sync>),
    #[error("{0}")]
    Open(#[from] OpenError),
    #[error("{0}")]
    Shard(#[from] ShardError),
    #[error(transparent)]
    Data(FileError),
    #[error("{0}, as if a save were not finished; save again, or restart swb if this is meant")]
    Unfinished(String),
}

struct LastGood {
    shard: Arc<Shard>,
    reading: Reading,
    data: HashMap<DataChoice, DataState>,
    /// By the map's index.
    maps: HashMap<u32, MapState>,
}

#[derive(Default)]
struct DataState {
    data: Option<Arc<WorldData>>,
    /// Those of its files that were not empty.
    filled: Vec<PathBuf>,
    /// The snapshot's file, as it was before `data` was read.
    snapshot: Option<Mark>,
}

struct MapState {
    reading: Reading,
    /// The names of its files, and of those that they are links to, in lower case.
    names: Vec<OsString>,
    /// Its bake, if that has been brought up to date since they were last saved, and how it was left.
    bake: Option<(PathBuf, Option<Mark>)>,
}

impl Reloader {
    /// Opens the shard, and begins to follow its client files and its configuration.
    pub fn open(options: ShardOptions) -> Result<Self, ReloadError> {
        let mut watcher = Watcher::new().map_err(|cause| ReloadError::Watch(cause.into()))?;
        let (shard, reading) = open_and_follow(&options, &mut watcher)?;
        let last_good = LastGood { shard, reading, data: HashMap::new(), maps: HashMap::new() };
        Ok(Self { options, watcher: Mutex::new(watcher), last_good: Mutex::new(last_good) })
    }

    /// The shard as it last opened well.
    pub fn shard(&self) -> Arc<Shard> {
        Arc::clone(&lock(&self.last_good).shard)
    }

    /// Follows more files, such as a scene. They need not exist.
    pub fn follow<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) {
        let mut inputs = Inputs::default();
        paths.into_iter().for_each(|path| inputs.add_path(path));
        lock(&self.watcher).follow(inputs);
    }

    /// Waits until something has been saved and the files are quiet, and calls `on_start` at the first sign of it. If
    /// the last try `has_failed`, it also ends when an editor lets go of a file.
    ///
    /// Meanwhile other threads can read maps. Calls that follow more files wait with it.
    pub fn wait(&self, has_failed: bool, on_start: impl FnOnce()) {
        // The work is not generic, so that it is compiled once and not for each caller.
        self.wait_boxed(has_failed, Box::new(on_start));
    }

    fn wait_boxed(&self, has_failed: bool, on_start: Box<dyn FnOnce() + '_>) {
        let has_lost_bake = || lock(&self.last_good).maps.values().any(MapState::has_lost_bake);
        let saved = lock(&self.watcher).wait(has_failed, has_lost_bake, on_start);
        let (names, maps) =
            (saved.iter().map(|path| name_of(path)).collect::<Vec<_>>(), &mut lock(&self.last_good).maps);
        // A file that belongs to no one map, such as the tile table or a setting, may concern them all.
        let concerns_all =
            names.is_empty() || !names.iter().all(|name| maps.values().any(|it| it.names.contains(name)));
        for map in maps.values_mut() {
            if concerns_all || names.iter().any(|name| map.names.contains(name)) || map.has_lost_bake() {
                map.bake = None;
            }
        }
    }

    /// Opens the shard again. After an error, [`Reloader::shard`] is the one from before.
    pub fn reload(&self) -> Result<(), ReloadError> {
        let (shard, reading) = open_and_follow(&self.options, &mut lock(&self.watcher))?;
        let last_good = &mut *lock(&self.last_good);
        reading.check_against(&last_good.reading)?;
        (last_good.shard, last_good.reading) = (shard, reading);
        Ok(())
    }

    /// [`Shard::map_files`], but it fails if they look half saved beside those of the last call.
    pub fn map_files(&self, map: &MapDefinition) -> Result<MapFiles, ReloadError> {
        let LastGood { shard, maps, .. } = &mut *lock(&self.last_good);
        let earlier = shard.take_notices();
        let (files, notices) = (shard.map_files(map), shard.take_notices());
        let reading = Reading::of(&notices, files.iter().flat_map(MapFiles::paths).map(|(_, path)| path));
        shard.note(earlier);
        if let (Ok(_), Some(last)) = (&files, maps.get(&map.index)) {
            reading.check_against(&last.reading)?;
        }
        shard.note(notices);
        let (files, real) = (files?, reading.used.iter().flat_map(|path| path.canonicalize()));
        let names = reading.used.iter().cloned().chain(real).map(|path| name_of(&path)).collect();
        maps.insert(map.index, MapState { reading, names, bake: None });
        Ok(files)
    }

    /// Has the next [`Reloader::map_files`] take a map's files as they are.
    pub fn forget(&self, map: &MapDefinition) {
        lock(&self.last_good).maps.remove(&map.index);
    }

    /// Whether a map's files have been read.
    pub fn knows(&self, map: &MapDefinition) -> bool {
        lock(&self.last_good).maps.contains_key(&map.index)
    }

    /// Notes that a map's bake is fresh. [`Reloader::wait`] then also ends if the bake is deleted or replaced.
    pub fn set_baked(&self, map: &MapDefinition) {
        let LastGood { shard, maps, .. } = &mut *lock(&self.last_good);
        let path = shard.bake_path(map);
        maps.entry(map.index).and_modify(|map| map.bake = Some((path.clone(), Mark::of(&path))));
    }

    /// Whether no save has concerned a map since [`Reloader::set_baked`].
    pub fn is_baked(&self, map: &MapDefinition) -> bool {
        lock(&self.last_good).maps.get(&map.index).is_some_and(|map| map.bake.is_some())
    }

    /// Reads the world data, and follows its files. If nothing in it has changed, it is the same `Arc` as before.
    ///
    /// It is that too, with the reason, if a file has become unreadable or empty.
    pub fn world_data(&self) -> (Arc<WorldData>, Option<ReloadError>) {
        self.world_data_from(&self.options.data)
    }

    /// [`Reloader::world_data`] from another source than the options name. Each choice has its own last good state.
    pub fn world_data_from(&self, choice: &DataChoice) -> (Arc<WorldData>, Option<ReloadError>) {
        let shard = self.shard();
        let root = shard.choices().folder.as_ref().filter(|_| *choice != DataChoice::Bare);
        // The shard's own snapshot is followed before there is one, so that its first is noticed.
        let own: Vec<_> = root.iter().flat_map(|root| [root.join(layout::DATA), layout::snapshot(root)]).collect();
        let snapshot = shard.snapshot_for(choice);
        self.follow(own.iter().chain(&snapshot));
        let mark = snapshot.and_then(|path| Mark::of(&path));
        let mut new = shard.world_data_from(choice);
        self.follow(&new.paths);
        let states = &mut lock(&self.last_good).data;
        let DataState { data, filled, snapshot } = states.entry(choice.clone()).or_default();
        // An editor empties a file before it writes it, and an empty file of decoration has no error to show for that.
        let is_empty = |path: &&PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
        let emptied =
            filled.iter().find(is_empty).map(|it| ReloadError::Unfinished(format!("{} is empty", it.display())));
        if let Some(old) = data {
            let texts = |data: &WorldData| data.errors.iter().map(ToString::to_string).collect::<Vec<_>>();
            // An edit moves the line of an old error, so only a rise in a file's number of them counts.
            let count = |data: &WorldData, path: &Path| data.errors.iter().filter(|error| error.path == path).count();
            let (known, has_more) = (texts(old), |path: &Path| count(&new, path) > count(old, path));
            let broken = new.errors.iter().position(|it| !known.contains(&it.to_string()) && has_more(&it.path));
            let problem = broken.map(|it| ReloadError::Data(new.errors.remove(it))).or(emptied);
            let is_same = (&new.source, &new.places, texts(&new), &mark) == (&old.source, &old.places, known, snapshot)
                && (&new.decoration, &new.teleporters, &new.spawners, &new.regions)
                    == (&old.decoration, &old.teleporters, &old.spawners, &old.regions);
            if problem.is_some() || is_same {
                return (Arc::clone(old), problem);
            }
        }
        (*snapshot, *filled) = (mark, new.paths.iter().filter(|path| !is_empty(path)).cloned().collect());
        (Arc::clone(data.insert(Arc::new(new))), None)
    }
}

fn open_and_follow(options: &ShardOptions, watcher: &mut Watcher) -> Result<(Arc<Shard>, Reading), OpenError> {
    // A folder that has come back is watched again even if the shard does not open.
    let shard = options.open().inspect_err(|_| watcher.follow(Inputs::default()))?;
    let mut inputs = Inputs::default();
    for (path, kind) in terrain_inputs(shard.choices()) {
        inputs.add(&path, kind);
    }
    watcher.follow(inputs);
    let reading = Reading::of(&shard.notices(), [&*shard.choices().tile_table]);
    Ok((Arc::new(shard), reading))
}

impl MapState {
    fn has_lost_bake(&self) -> bool {
        self.bake.as_ref().is_some_and(|(path, mark)| Mark::of(path) != *mark)
    }
}

/// How whole some files were when they were read.
///
/// The server reads files that are cut short or missing, and so does `swb`, with a warning. But when that happens to
/// files that were whole, an editor has almost always stopped halfway.
struct Reading {
    /// The text of each notice that a file is missing or has the wrong length, and the same in short.
    defects: Vec<(String, String)>,
    /// One can go missing with no notice: a patch, or a file that a later folder has too.
    used: Vec<PathBuf>,
}

impl Reading {
    fn of<'a>(notices: &[Notice], used: impl IntoIterator<Item = &'a Path>) -> Self {
        let defects = notices.iter().filter_map(|notice| Some((notice.to_string(), describe_defect(notice)?)));
        Self { defects: defects.collect(), used: used.into_iter().map(Into::into).collect() }
    }

    fn check_against(&self, last_good: &Self) -> Result<(), ReloadError> {
        let new = self.defects.iter().find(|defect| !last_good.defects.contains(defect)).map(|defect| defect.1.clone());
        let gone =
            || last_good.used.iter().find(|path| !path.exists()).map(|it| format!("{} is missing", it.display()));
        new.or_else(gone).map(ReloadError::Unfinished).map_or(Ok(()), Err)
    }
}

fn describe_defect(notice: &Notice) -> Option<String> {
    match notice.kind() {
        NoticeKind::WrongLength(path) => Some(format!("{} has the wrong length", path.display())),
        NoticeKind::NoStatics(missing) => Some(format!("{missing} is missing or empty")),
        NoticeKind::FolderMissing(path) => Some(format!("{} is missing", path.display())),
        _ => None,
    }
}

fn name_of(path: &Path) -> OsString {
    path.file_name().unwrap_or_default().to_ascii_lowercase()
}
