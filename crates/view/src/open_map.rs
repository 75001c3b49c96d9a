//! The shard and one of its maps as they were at one moment, and what has been worked out about the map since.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock},
    time::SystemTime,
};

use swb_audit::{AuditFile, Finding, audit_worlds};
use swb_shard::{
    BakeChoice, DecorationChoice, Graph, GraphOptions, Identity, Input, MapDefinition, Mover, Notice, NoticeKind,
    RegionChange, ReloadError, Reloader, Shard, World, WorldOptions, world_data::WorldData,
};

use crate::{
    changes::ChangedCells,
    http::HttpError,
    jobs::{Job, lock},
    regions::RegionColours,
};

/// Two, so that pages that show different movers do not take turns at building theirs.
const GRAPHS_KEPT: usize = 2;
const MAX_GRAPH_BYTES: usize = 150_000_000;

/// What the command line chose, besides the shard.
pub struct ViewOptions {
    pub scene: Option<PathBuf>,
    /// A bake, or a folder of them.
    pub bake: Option<PathBuf>,
    /// The words for an error and for a notice, which may name the program's options.
    pub describe_error: fn(&(dyn std::error::Error + 'static)) -> String,
    pub describe_notice: fn(&Notice) -> String,
}

impl ViewOptions {
    fn take_warnings(&self, shard: &Shard) -> Vec<String> {
        // Those about world data are left to `swb audit`.
        let is_shown = |notice: &&Notice| notice.is_warning() && *notice.kind() != NoticeKind::WorldData;
        shard.take_notices().iter().filter(is_shown).map(self.describe_notice).collect()
    }
}

pub struct ShardState {
    pub shard: Arc<Shard>,
    pub data: Arc<WorldData>,
    pub warnings: Vec<String>,
    /// The length and the time of the scene file and of the audit's file, by which a change to them shows.
    side_files: Vec<Option<(u64, SystemTime)>>,
}

impl ShardState {
    /// With what is wrong with the world data, if that is an earlier state.
    pub fn read(options: &ViewOptions, reloader: &Reloader) -> Result<(Self, Option<ReloadError>), ReloadError> {
        let shard = reloader.shard();
        if options.scene.is_some() {
            // A scene is of one map.
            shard.only_map()?;
        }
        let mut warnings = options.take_warnings(&shard);
        let (data, problem) = reloader.world_data();
        warnings.extend(data.errors.iter().map(ToString::to_string));
        let paths: Vec<_> = options.scene.iter().cloned().chain([AuditFile::path_for(&shard)]).collect();
        reloader.follow(&paths);
        let side_files = paths.iter().map(|path| path.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok());
        Ok((Self { shard, data, warnings, side_files: side_files.collect() }, problem))
    }
}

pub struct OpenMap {
    pub definition: MapDefinition,
    /// Differs between any two states of the map that a page may meet.
    pub edition: u64,
    pub world: Arc<World>,
    pub state: Arc<ShardState>,
    pub warnings: Vec<String>,
    /// What the last save changed, if there has been one.
    pub changed: Option<ChangedCells>,
    identity: Identity,
    has_scene: bool,
    /// The last to be used comes last.
    graphs: Mutex<Vec<(Mover, Arc<Job<Regions>>)>>,
    findings: OnceLock<Arc<Job<Vec<Finding>>>>,
}

/// A mover's graph, and how it differs from the one before the last save.
pub struct Regions {
    pub graph: Arc<Graph>,
    pub colours: RegionColours,
    /// `None` if there was no graph for this mover then.
    pub changes: Option<Vec<RegionChange>>,
}

impl OpenMap {
    /// Copies a map's files into memory. `after_save`, it fails if they look half written.
    pub fn read(
        options: &ViewOptions,
        reloader: &Reloader,
        state: &Arc<ShardState>,
        definition: MapDefinition,
        after_save: bool,
        edition: u64,
    ) -> Result<Self, ReloadError> {
        if !after_save {
            reloader.forget(&definition);
        }
        let mut parts = WorldOptions::default();
        (parts.decoration, parts.skips_refused_items) = (DecorationChoice::Given(&state.data), true);
        (parts.scene, parts.reads_designs) = (options.scene.as_deref(), false);
        // A save makes the bake stale, which is not worth a warning.
        parts.bake = options.bake.as_deref().filter(|_| !after_save).map_or(BakeChoice::None, BakeChoice::At);
        let read = reloader.map_files(&definition).and_then(|files| Ok((state.shard.assemble(&files, parts)?, files)));
        let (warnings, (world, files)) = (options.take_warnings(&state.shard), read?);
        Ok(Self {
            definition,
            edition,
            world: Arc::new(world),
            state: Arc::clone(state),
            warnings,
            changed: None,
            identity: files.identity().clone(),
            has_scene: options.scene.is_some(),
            graphs: Mutex::default(),
            findings: OnceLock::new(),
        })
    }

    fn has_same_files(&self, other: &Self) -> bool {
        (&self.definition, &self.identity, &self.state.side_files)
            == (&other.definition, &other.identity, &other.state.side_files)
            && Arc::ptr_eq(&self.state.data, &other.state.data)
    }

    /// Finds the cells that differ from an earlier state, and starts on what was cut off or joined. It is false if nothing
    /// differs at all.
    pub fn compare_with(&mut self, earlier: &Self) -> bool {
        // A scene also depends on the designs of houses and boats, which no identity covers.
        if self.has_same_files(earlier) && !self.has_scene {
            return false;
        }
        let table = |map: &Self| [Input::TileTable, Input::Corrections].map(|it| map.identity.inputs.get(&it).copied());
        let only_terrain = !self.has_scene
            && (table(self), self.world.size()) == (table(earlier), earlier.world.size())
            && !self.state.data.source.is_live()
            && !earlier.state.data.source.is_live()
            && self.state.data.decoration == earlier.state.data.decoration;
        self.changed = Some(ChangedCells::between(&earlier.world, &self.world, only_terrain));
        if self.changed_count() == 0 && self.has_same_files(earlier) {
            return false;
        }
        let last_used = lock(&earlier.graphs).last().cloned();
        if let Some((mover, regions)) = last_used {
            lock(&self.graphs).push((mover, self.start_regions(mover, Some(regions))));
        }
        true
    }

    /// Frees the graphs that a save does not need, to make room for the map's next state.
    pub fn keep_last_graph(&self) {
        let mut graphs = lock(&self.graphs);
        let older = graphs.len().saturating_sub(1);
        graphs.drain(..older);
    }

    pub fn changed_count(&self) -> usize {
        self.changed.as_ref().map_or(0, ChangedCells::count)
    }

    pub fn regions(&self, mover: Mover) -> Result<Arc<Regions>, HttpError> {
        let mut graphs = lock(&self.graphs);
        let known = graphs.iter().position(|&(own, _)| own == mover).map(|place| graphs.remove(place).1);
        let regions = known.unwrap_or_else(|| self.start_regions(mover, None));
        graphs.push((mover, Arc::clone(&regions)));
        if graphs.len() > GRAPHS_KEPT {
            graphs.remove(0);
        }
        drop(graphs);
        regions.get()
    }

    /// A mover's regions, if they happen to be there.
    pub fn ready_regions(&self, mover: Mover) -> Option<Arc<Regions>> {
        lock(&self.graphs).iter().find(|&&(own, _)| own == mover)?.1.ready()
    }

    fn start_regions(&self, mover: Mover, earlier: Option<Arc<Job<Regions>>>) -> Arc<Job<Regions>> {
        self.start(move |world| {
            let options = GraphOptions { memory_limit: MAX_GRAPH_BYTES, ..GraphOptions::default() };
            let graph = Graph::with_options(world, mover, options)?;
            // Jobs run in order, so the earlier one is over.
            let earlier = earlier.and_then(|earlier| earlier.ready());
            let changes = earlier.map(|earlier| graph.changes_since(&earlier.graph));
            Ok(Regions { colours: RegionColours::new(&graph, world.size()), graph: graph.into(), changes })
        })
    }

    /// The findings that belong to no map come with those of every map.
    pub fn findings(&self) -> Result<Arc<Vec<Finding>>, HttpError> {
        let state = Arc::clone(&self.state);
        let audit = move |world: &Arc<World>| {
            // When nothing else holds the world, a save or another map has taken its place.
            let go_on =
                |_| if Arc::strong_count(world) > 1 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
            // On the threads that draw tiles, the audit would keep them waiting.
            let threads = rayon::ThreadPoolBuilder::new().build()?;
            let file = AuditFile::read(&AuditFile::path_for(&state.shard))?;
            let mut all = threads.install(|| audit_worlds(&state.shard, &state.data, &file, &[world], &go_on))?;
            all.findings.retain(|finding| finding.map.is_none_or(|map| map == world.map()));
            all.errors.pop().map_or(Ok(all.findings), |error| Err(error.into()))
        };
        self.findings.get_or_init(|| self.start(audit)).get()
    }

    /// A job that is waiting its turn does not keep the map in memory.
    fn start<T: Send + Sync + 'static>(
        &self,
        job: impl FnOnce(&Arc<World>) -> Result<T, Box<dyn std::error::Error>> + Send + 'static,
    ) -> Arc<Job<T>> {
        let world = Arc::downgrade(&self.world);
        Job::start(move || job(&world.upgrade().ok_or("the map has changed meanwhile")?))
    }
}
