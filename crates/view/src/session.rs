//! The last good state of the files, which every request reads and a save replaces.

use std::{
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::{Duration, SystemTime},
};

use serde::Serialize;
use swb_shard::{MapDefinition, ReloadError, Reloader, ShardOptions};

use crate::{
    http::{Code, HttpError},
    jobs::{lock, wait_turn},
    kept::Kept,
    open_map::OpenMap,
    shard_state::{ShardState, Source, ViewOptions},
};

/// Maps stay in memory while they have no more cells than this in all: Trammel and one small facet.
const CELLS_KEPT: u64 = 36_000_000;

/// The longest that a page's request for news is kept waiting.
const LONGEST_POLL: Duration = Duration::from_secs(25);

pub struct Session {
    options: ViewOptions,
    reloader: Reloader,
    state: Mutex<State>,
    has_news: Condvar,
    /// Held while files are read, so that only one map at a time is on its way into memory.
    reading: Mutex<()>,
}

struct State {
    /// One for each source. The one that is shown by default comes first.
    shards: Vec<Arc<ShardState>>,
    maps: Kept<Arc<OpenMap>>,
    news: News,
}

#[derive(Serialize, Clone, Copy)]
#[serde(rename_all = "kebab-case")]
enum Activity {
    Watching,
    /// Files are being written.
    Waiting,
    Reading,
}

/// What a page is told whenever there is news.
#[derive(Serialize, Clone)]
pub struct News {
    /// Rises with any news. It starts from the clock, so that a page notices a server that was started again.
    version: u64,
    /// The version at which the files were last read.
    reading: u64,
    activity: Activity,
    /// Why the last save is not shown, or not for every map.
    problems: Vec<String>,
}

/// What became of a save.
#[derive(Default)]
pub struct Reloaded {
    /// Each map that differs, with the number of its cells that do.
    pub changed: Vec<(MapDefinition, usize)>,
    pub problems: Vec<String>,
}

impl Session {
    pub fn open(shard: ShardOptions, options: ViewOptions) -> Result<Self, ReloadError> {
        let reloader = Reloader::open(shard)?;
        let shards = ShardState::read_all(&options, &reloader, None)?;
        let version = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as u64);
        let news = News { version, reading: version, activity: Activity::Watching, problems: Vec::new() };
        let maps = Kept::new(CELLS_KEPT, |map: &Arc<OpenMap>| map.world.size().block_count() as u64 * 64);
        let state = State { shards, maps, news };
        Ok(Self { options, reloader, state: Mutex::new(state), has_news: Condvar::new(), reading: Mutex::new(()) })
    }

    /// The shard as a source has it. With none, or one that the shard lacks, it is the default one.
    pub fn shard(&self, source: Option<Source>) -> Arc<ShardState> {
        let shards = &lock(&self.state).shards;
        Arc::clone(shards.iter().find(|shard| Some(shard.source) == source).unwrap_or(&shards[0]))
    }

    pub(crate) fn sources(&self) -> Vec<Source> {
        lock(&self.state).shards.iter().map(|shard| shard.source).collect()
    }

    /// The maps that can be shown: those that have files, and any that are in memory and have lost theirs.
    pub fn definitions(&self) -> Vec<MapDefinition> {
        let state = lock(&self.state);
        let in_memory = state.maps.iter().map(|map| &map.definition);
        let mut all: Vec<_> = state.shards[0].shard.maps().iter().chain(in_memory).cloned().collect();
        all.sort_by_key(|map| map.index);
        all.dedup_by_key(|map| map.index);
        all
    }

    pub(crate) fn map(&self, index: u32, source: Option<Source>) -> Result<Arc<OpenMap>, HttpError> {
        let in_memory = || {
            let source = self.shard(source).source;
            lock(&self.state).maps.find(|map| (map.definition.index, map.source) == (index, source))
        };
        if let Some(map) = in_memory() {
            return Ok(map);
        }
        let definition = self.definitions().into_iter().find(|map| map.index == index);
        let definition =
            definition.ok_or_else(|| HttpError(Code::NotFound, format!("there is no map {index} here")))?;
        let reading = lock(&self.reading);
        if let Some(map) = in_memory() {
            return Ok(map);
        }
        if !lock(&self.state).maps.make_room() {
            drop(reading);
            return Err(wait_turn());
        }
        self.load(definition, source).map_err(|error| HttpError(Code::Conflict, (self.options.describe_error)(&error)))
    }

    /// Brings a map into memory.
    pub fn load(&self, definition: MapDefinition, source: Option<Source>) -> Result<Arc<OpenMap>, ReloadError> {
        let (shard, edition) = (self.shard(source), lock(&self.state).news.reading);
        let map = Arc::new(OpenMap::read(&self.options, &self.reloader, &shard, definition, false, edition)?);
        lock(&self.state).maps.add(Arc::clone(&map));
        Ok(map)
    }

    /// The news, as soon as its version is not `known`.
    pub(crate) fn news(&self, known: Option<u64>) -> News {
        let is_old = |state: &mut State| Some(state.news.version) == known;
        let waited = self.has_news.wait_timeout_while(lock(&self.state), LONGEST_POLL, is_old);
        waited.unwrap_or_else(PoisonError::into_inner).0.news.clone()
    }

    /// Waits for a save, and reads the shard and the maps in memory again. Whatever cannot be read stays as it was.
    pub fn follow_save(&self, has_failed: bool) -> Reloaded {
        self.reloader.wait(has_failed, || self.publish(|news| news.activity = Activity::Waiting));
        let _reading = lock(&self.reading);
        self.publish(|news| news.activity = Activity::Reading);
        let mut reloaded = Reloaded::default();
        if let Err(error) = self.read_again(&mut reloaded) {
            reloaded.problems.push((self.options.describe_error)(&error));
        }
        self.publish(|news| {
            (news.activity, news.reading) = (Activity::Watching, news.version);
            news.problems.clone_from(&reloaded.problems);
        });
        // A page learns those of its own source with the shard.
        reloaded.problems.extend(lock(&self.state).shards.iter().flat_map(|shard| shard.problems.clone()));
        reloaded.problems.sort();
        reloaded.problems.dedup();
        reloaded
    }

    fn read_again(&self, reloaded: &mut Reloaded) -> Result<(), ReloadError> {
        self.reloader.reload()?;
        let shards = ShardState::read_all(&self.options, &self.reloader, Some(&self.shard(None)))?;
        let edition = lock(&self.state).news.version;
        let maps: Vec<_> = lock(&self.state).maps.iter().cloned().collect();
        let mut renewed = Vec::new();
        for old in maps {
            let Some(open) = shards.iter().find(|shard| shard.source == old.source) else { continue };
            old.keep_last_graph();
            let read = open.shard.map(&old.definition.index.to_string()).map_err(ReloadError::from);
            match read.and_then(|it| OpenMap::read(&self.options, &self.reloader, open, it, true, edition)) {
                Ok(mut new) => {
                    let Some(cells) = new.compare_with(&old) else { continue };
                    reloaded.changed.push((new.definition.clone(), cells));
                    renewed.push((old, Arc::new(new)));
                }
                Err(error) => reloaded.problems.push((self.options.describe_error)(&error)),
            }
        }
        // All change at once, so that no audit takes the data of one moment with the map of another.
        let state = &mut *lock(&self.state);
        state.maps.retain(|map| shards.iter().any(|shard| shard.source == map.source));
        for (old, new) in renewed {
            state.maps.iter_mut().filter(|map| Arc::ptr_eq(map, &old)).for_each(|map| *map = Arc::clone(&new));
        }
        state.shards = shards;
        Ok(())
    }

    fn publish(&self, change: impl FnOnce(&mut News)) {
        let news = &mut lock(&self.state).news;
        news.version += 1;
        change(news);
        self.has_news.notify_all();
    }
}
