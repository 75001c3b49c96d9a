//! One map with its decoration and scene, as it was at one moment, and what has been worked out about it since.

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result};
use swb_audit::Finding;
use swb_shard::{
    BakeChoice, DecorationChoice, Graph, GraphOptions, Identity, Input, MapDefinition, Mover, RegionChange, World,
    WorldOptions, world_data::WorldData,
};

use super::{
    changes::ChangedCells,
    findings,
    http::Refusal,
    lock,
    open_shard::{OpenShard, SideFiles, Sources, warnings},
    slow::Slow,
};
use crate::{picture::RegionColours, watch::Gaps};

/// Two, so that pages that show different movers do not take turns at building theirs.
const GRAPHS_KEPT: usize = 2;
const MAX_GRAPH_BYTES: usize = 150_000_000;

pub struct OpenMap {
    pub definition: MapDefinition,
    /// Differs between any two states of the map that a page may meet.
    pub edition: u64,
    pub world: Arc<World>,
    pub data: Arc<WorldData>,
    pub warnings: Vec<String>,
    /// What the last save changed, if there has been one.
    pub changed: Option<ChangedCells>,
    identity: Identity,
    side_files: SideFiles,
    has_scene: bool,
    gaps: Gaps,
    /// The last to be used comes last.
    graphs: Mutex<Vec<(Mover, Arc<Slow<Regions>>)>>,
    findings: OnceLock<Arc<Slow<Vec<Finding>>>>,
}

/// A mover's graph, and how it differs from the one before the last save.
pub struct Regions {
    pub graph: Graph,
    pub colours: RegionColours,
    /// `None` if there was no graph for this mover then.
    pub changes: Option<Vec<RegionChange>>,
}

impl OpenMap {
    /// Copies a map's files into memory. With a `last_good` state, it fails if they look half written.
    pub fn read(
        sources: &Sources,
        open: &OpenShard,
        definition: MapDefinition,
        last_good: Option<&Self>,
        edition: u64,
    ) -> Result<Self> {
        let OpenShard { shard, data, side_files, .. } = open;
        let files = shard.map_files(&definition);
        let (mut notices, files) = (shard.take_notices(), files?);
        let (gaps, identity) =
            (Gaps::among(&notices).using(files.paths().map(|(_, path)| path)), files.identity().clone());
        last_good.map_or(Ok(()), |last_good| gaps.check_against(&last_good.gaps))?;

        let mut options = WorldOptions::default();
        (options.decoration, options.skips_refused_items) = (DecorationChoice::Given(data), true);
        (options.scene, options.reads_designs) = (sources.scene.as_deref(), false);
        // A save makes the bake stale, which is not worth a warning.
        options.bake = sources.bake.as_deref().filter(|_| last_good.is_none()).map_or(BakeChoice::None, BakeChoice::At);
        let world = shard.assemble(&files, options);
        notices.extend(shard.take_notices());
        let (world, warnings) = (world?, warnings(&notices));
        Ok(Self {
            definition,
            edition,
            world: Arc::new(world),
            data: Arc::clone(data),
            warnings,
            changed: None,
            identity,
            side_files: *side_files,
            has_scene: sources.scene.is_some(),
            gaps,
            graphs: Mutex::default(),
            findings: OnceLock::new(),
        })
    }

    fn has_same_files(&self, other: &Self) -> bool {
        (&self.definition, &self.identity, self.side_files) == (&other.definition, &other.identity, other.side_files)
            && Arc::ptr_eq(&self.data, &other.data)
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
            && self.data.decoration == earlier.data.decoration;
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

    pub fn regions(&self, mover: Mover) -> Result<Arc<Regions>, Refusal> {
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

    fn start_regions(&self, mover: Mover, earlier: Option<Arc<Slow<Regions>>>) -> Arc<Slow<Regions>> {
        self.start(move |world| {
            let mut options = GraphOptions::default();
            options.memory_limit = MAX_GRAPH_BYTES;
            let graph = Graph::with_options(world, mover, options)?;
            // Jobs run in order, so the earlier one is over.
            let earlier = earlier.and_then(|earlier| earlier.ready());
            let changes = earlier.map(|earlier| graph.changes_since(&earlier.graph));
            Ok(Regions { colours: RegionColours::new(&graph, world.size()), graph, changes })
        })
    }

    pub fn findings(&self, open: &Arc<OpenShard>) -> Result<Arc<Vec<Finding>>, Refusal> {
        let (open, data) = (Arc::clone(open), Arc::clone(&self.data));
        self.findings.get_or_init(|| self.start(move |world| findings::find(&open.shard, &data, world))).get()
    }

    /// A job that is waiting its turn does not keep the map in memory.
    fn start<T: Send + Sync + 'static>(
        &self,
        job: impl FnOnce(&Arc<World>) -> Result<T> + Send + 'static,
    ) -> Arc<Slow<T>> {
        let world = Arc::downgrade(&self.world);
        Slow::start(move || job(&world.upgrade().context("the map has changed meanwhile")?))
    }
}
