//! One map as it was at one moment, and what has been worked out about it since.

use std::{
    sync::{Arc, Mutex},
    time::SystemTime,
};

use swb_shard::{
    BakeChoice, DecorationChoice, Graph, GraphOptions, Identity, Input, MapDefinition, Mover, Position, RegionChange,
    ReloadError, Reloader, World, WorldOptions, world_data::WorldData,
};

use crate::{
    changes::ChangedCells,
    hindrance::{self, Hindrance},
    http::HttpError,
    jobs::{Failure, Job, Jobs, Work, lock},
    regions::RegionColours,
    shard_state::{ShardState, Source, ViewOptions},
};

const GRAPHS_KEPT: u64 = 2;
/// Few, so that those that nobody waits for any more are dropped before their turn.
const HINDRANCES_KEPT: u64 = 2;
const MAX_GRAPH_BYTES: usize = 150_000_000;

pub struct OpenMap {
    pub definition: MapDefinition,
    pub source: Source,
    /// Differs between any two states of the map that a page may meet.
    pub edition: u64,
    pub world: Arc<World>,
    pub data: Arc<WorldData>,
    pub warnings: Vec<String>,
    pub last_change: Option<Arc<LastChange>>,
    identity: Identity,
    /// The length and the time of the scene file, by which a change to it shows.
    scene_file: Option<(u64, SystemTime)>,
    graphs: Jobs<Mover, Regions>,
    hindrances: Jobs<(Position, Position, Mover), Option<Hindrance>>,
}

/// The last save that changed any cell. Later ones that change none leave it on show.
pub struct LastChange {
    pub edition: u64,
    pub cells: ChangedCells,
    /// Kept so that what was cut off can be worked out for any mover.
    before: Arc<World>,
    /// What was cut off or joined, for each mover that has been asked about.
    areas: Mutex<Vec<(Mover, Vec<RegionChange>)>>,
}

/// A mover's graph, and how it differs from the one before the last change.
pub struct Regions {
    pub graph: Arc<Graph>,
    pub colours: RegionColours,
    pub changes: Vec<RegionChange>,
}

impl OpenMap {
    /// Copies a map's files into memory. `after_save`, it fails if they look half written.
    pub fn read(
        options: &ViewOptions,
        reloader: &Reloader,
        state: &ShardState,
        definition: MapDefinition,
        after_save: bool,
        edition: u64,
    ) -> Result<Self, ReloadError> {
        if !after_save {
            reloader.forget(&definition);
        }
        let scene_file = options.scene.as_ref().and_then(|path| path.metadata().ok());
        let mut parts = WorldOptions::default();
        (parts.decoration, parts.skips_refused_items) = (DecorationChoice::Given(&state.data), true);
        (parts.scene, parts.reads_designs) = (options.scene.as_deref(), false);
        // A save makes the bake stale, which is not worth a warning.
        parts.bake = options.bake.as_deref().filter(|_| !after_save).map_or(BakeChoice::None, BakeChoice::At);
        let read = reloader.map_files(&definition).and_then(|files| Ok((state.shard.assemble(&files, parts)?, files)));
        let (warnings, (world, files)) = (options.take_warnings(&state.shard), read?);
        Ok(Self {
            definition,
            source: state.source,
            edition,
            world: Arc::new(world),
            data: Arc::clone(&state.data),
            warnings,
            last_change: None,
            identity: files.identity().clone(),
            scene_file: scene_file.and_then(|file| Some((file.len(), file.modified().ok()?))),
            graphs: Jobs::new(GRAPHS_KEPT),
            hindrances: Jobs::new(HINDRANCES_KEPT),
        })
    }

    /// Finds the cells that differ from an earlier state, and starts on what was cut off or joined. It gives their number,
    /// or `None` if nothing differs at all.
    pub fn compare_with(&mut self, earlier: &Self) -> Option<usize> {
        let has_same_files = Arc::ptr_eq(&self.data, &earlier.data)
            && (&self.definition, &self.identity, self.scene_file)
                == (&earlier.definition, &earlier.identity, earlier.scene_file);
        // Houses and boats also depend on their designs, which no identity covers.
        let may_have_multis = self.scene_file.is_some() || self.source == Source::Live;
        if has_same_files && !may_have_multis {
            return None;
        }
        let table = |map: &Self| [Input::TileTable, Input::Corrections].map(|it| map.identity.inputs.get(&it).copied());
        let only_terrain = !may_have_multis
            && (table(self), self.world.size()) == (table(earlier), earlier.world.size())
            && self.data.decoration == earlier.data.decoration;
        let cells = ChangedCells::between(&earlier.world, &self.world, only_terrain);
        let count = cells.count();
        if count == 0 {
            self.last_change.clone_from(&earlier.last_change);
            return (!has_same_files).then_some(0);
        }
        let (edition, before) = (self.edition, Arc::clone(&earlier.world));
        self.last_change = Some(Arc::new(LastChange { edition, cells, before, areas: Mutex::default() }));
        if let Some((mover, regions)) = earlier.graphs.last() {
            self.graphs.start(mover, self.find_regions(mover, Some(regions)));
        }
        Some(count)
    }

    /// Frees the graphs that a save does not need, to make room for the map's next state.
    pub fn keep_last_graph(&self) {
        self.graphs.keep_last();
    }

    pub fn regions(&self, mover: Mover) -> Result<Arc<Regions>, HttpError> {
        self.graphs.get(mover, self.find_regions(mover, None))
    }

    /// A mover's regions, if they happen to be there.
    pub fn ready_regions(&self, mover: Mover) -> Option<Arc<Regions>> {
        self.graphs.ready(mover)
    }

    /// `earlier` is the job for the same mover before the last change, if that is at hand.
    fn find_regions(&self, mover: Mover, earlier: Option<Arc<Job<Regions>>>) -> impl Work<Regions> + use<> {
        let last_change = self.last_change.clone();
        self.on_world(move |world| {
            let graph = build_graph(world, mover)?;
            // Jobs run in order, so the earlier one is over.
            let earlier = earlier.and_then(|job| job.ready()).map(|regions| Arc::clone(&regions.graph));
            let changes = last_change.map(|it| it.areas(mover, earlier, &graph)).transpose()?.unwrap_or_default();
            Ok(Regions { colours: RegionColours::new(&graph, world.size()), graph, changes })
        })
    }

    /// What is in the way between two places that no route joins.
    pub fn hindrance(&self, start: Position, end: Position, mover: Mover) -> Result<Arc<Option<Hindrance>>, HttpError> {
        let data = Arc::clone(&self.data);
        let work = self.on_world(move |world| Ok(hindrance::find(world, &data, start, end, mover)));
        self.hindrances.get((start, end, mover), work)
    }

    /// Work that is waiting its turn does not keep the map in memory.
    fn on_world<T, F: FnOnce(&World) -> Result<T, Failure> + Send + 'static>(
        &self,
        work: F,
    ) -> impl Work<T> + use<T, F> {
        let world = Arc::downgrade(&self.world);
        move || work(&*world.upgrade().ok_or("the map has changed meanwhile")?)
    }
}

impl LastChange {
    fn areas(&self, mover: Mover, earlier: Option<Arc<Graph>>, graph: &Graph) -> Result<Vec<RegionChange>, Failure> {
        let mut known = lock(&self.areas);
        if let Some((_, areas)) = known.iter().find(|(own, _)| *own == mover) {
            return Ok(areas.clone());
        }
        let earlier = earlier.map_or_else(|| build_graph(&self.before, mover), Ok)?;
        Ok(known.push_mut((mover, self.cells.region_changes(&earlier, graph))).1.clone())
    }
}

fn build_graph(world: &World, mover: Mover) -> Result<Arc<Graph>, Failure> {
    let options = GraphOptions { memory_limit: MAX_GRAPH_BYTES, ..GraphOptions::default() };
    Ok(Graph::with_options(world, mover, options)?.into())
}
