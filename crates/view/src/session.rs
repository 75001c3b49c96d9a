//! The last good state of the files, which every request reads and a save replaces.

use std::{
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::{Duration, SystemTime},
};

use serde::Serialize;
use swb_shard::{MapDefinition, ReloadError, Reloader, ShardOptions};

use crate::{
    http::{Code, HttpError},
    jobs::lock,
    open_map::{OpenMap, ShardState, ViewOptions},
};

/// Maps stay in memory while they have no more cells than this in all: Trammel and one small facet. The last one that was
/// asked for always stays.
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
    shard: Arc<ShardState>,
    /// The last to be used comes last.
    maps: Vec<Arc<OpenMap>>,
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
    /// Why the last save is not shown, or not all of it.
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
        let shard = Arc::new(ShardState::read(&options, &reloader)?.0);
        let version = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as u64);
        let news = News { version, reading: version, activity: Activity::Watching, problems: Vec::new() };
        let state = State { shard, maps: Vec::new(), news };
        Ok(Self { options, reloader, state: Mutex::new(state), has_news: Condvar::new(), reading: Mutex::new(()) })
    }

    pub fn shard(&self) -> Arc<ShardState> {
        Arc::clone(&lock(&self.state).shard)
    }

    /// The maps that can be shown: those that have files, and any that are in memory and have lost theirs.
    pub fn definitions(&self) -> Vec<MapDefinition> {
        let state = lock(&self.state);
        let in_memory = state.maps.iter().map(|map| &map.definition);
        let mut all: Vec<_> = state.shard.shard.maps().iter().chain(in_memory).cloned().collect();
        all.sort_by_key(|map| map.index);
        all.dedup_by_key(|map| map.index);
        all
    }

    pub(crate) fn map(&self, index: u32) -> Result<Arc<OpenMap>, HttpError> {
        if let Some(map) = self.in_memory(index) {
            return Ok(map);
        }
        let definition = self.definitions().into_iter().find(|map| map.index == index);
        let definition =
            definition.ok_or_else(|| HttpError(Code::NotFound, format!("there is no map {index} here")))?;
        self.load(definition).map_err(|error| HttpError(Code::Conflict, (self.options.describe_error)(&error)))
    }

    /// Brings a map into memory, unless it is there.
    pub fn load(&self, definition: MapDefinition) -> Result<Arc<OpenMap>, ReloadError> {
        let _reading = lock(&self.reading);
        if let Some(map) = self.in_memory(definition.index) {
            return Ok(map);
        }
        let (shard, edition) = (self.shard(), lock(&self.state).news.reading);
        let map = Arc::new(OpenMap::read(&self.options, &self.reloader, &shard, definition, false, edition)?);
        let cells = |map: &Arc<OpenMap>| map.world.size().block_count() as u64 * 64;
        let maps = &mut lock(&self.state).maps;
        maps.push(Arc::clone(&map));
        while maps.len() > 1 && maps.iter().map(cells).sum::<u64>() > CELLS_KEPT {
            maps.remove(0);
        }
        Ok(map)
    }

    fn in_memory(&self, index: u32) -> Option<Arc<OpenMap>> {
        let maps = &mut lock(&self.state).maps;
        let place = maps.iter().position(|map| map.definition.index == index)?;
        maps[place..].rotate_left(1);
        maps.last().cloned()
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
        reloaded
    }

    fn read_again(&self, reloaded: &mut Reloaded) -> Result<(), ReloadError> {
        self.reloader.reload()?;
        let (open, problem) = ShardState::read(&self.options, &self.reloader)?;
        reloaded.problems.extend(problem.map(|problem| problem.to_string()));
        let open = Arc::new(open);
        let edition = lock(&self.state).news.version;
        let maps = lock(&self.state).maps.clone();
        for old in maps {
            old.keep_last_graph();
            let index = old.definition.index;
            let read = open.shard.map(&index.to_string()).map_err(ReloadError::from);
            match read
                .and_then(|definition| OpenMap::read(&self.options, &self.reloader, &open, definition, true, edition))
            {
                Ok(mut new) => {
                    if !new.compare_with(&old) {
                        continue;
                    }
                    let (new, maps) = (Arc::new(new), &mut lock(&self.state).maps);
                    maps.iter_mut().filter(|map| map.definition.index == index).for_each(|map| *map = Arc::clone(&new));
                    reloaded.changed.push((new.definition.clone(), new.changed_count()));
                }
                Err(error) => reloaded.problems.push((self.options.describe_error)(&error)),
            }
        }
        lock(&self.state).shard = open;
        Ok(())
    }

    fn publish(&self, change: impl FnOnce(&mut News)) {
        let news = &mut lock(&self.state).news;
        news.version += 1;
        change(news);
        self.has_news.notify_all();
    }
}
