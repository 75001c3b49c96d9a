//! The coarse graph: which positions of a map lead to which, for one sort of mover.
//!
//! A *position* here is a cell and a height at which the mover can stand. The positions of each sector are split into
//! *patches*, within which the mover can go anywhere and come back. Patches are the nodes of the graph, and a step from
//! one patch into another is a directed edge. That loses nothing about who can reach what.
//!
//! Above the sectors are levels of ever larger *squares*, each made of 4 x 4 of the level below. A square merges the
//! nodes that can reach one another without leaving it, and passes up only those that a way in or out of it could use.
//! A node that is not passed up is a whole *region*. So a change to a sector redoes one square of each level, and a
//! question reads one square of each level for either end.
//!
//! | File | Job |
//! |---|---|
//! | `survey.rs`, `baked.rs` | read a sector's positions and steps, from a world or from a bake alone |
//! | `draft.rs`, `patches.rs`, `layout.rs` | number the positions, split them into patches, and store them compactly |
//! | `level.rs`, `links.rs`, `groups.rs` | the squares of one level; the edges between patches; the levels above |
//! | `build.rs` | runs all that for the sectors that have changed, on several threads |
//! | `reach.rs`, `enclosure.rs`, `regions.rs`, `compare.rs` | the questions |

mod baked;
mod build;
mod compare;
mod draft;
mod enclosure;
mod groups;
mod layout;
mod level;
mod links;
mod patches;
mod reach;
mod regions;
mod survey;

use std::fmt;

use swb_format::{ChunkPos, Reader};
use swb_rules::{MapId, MapSize, Mover};
use swb_runtime::{Change, Revision, World};

use self::{baked::BakeSurveyor, level::Level, survey::WorldSurveyor};
pub use self::{
    compare::{RegionChange, RegionChangeKind},
    enclosure::{Enclosure, RouteEnd},
    regions::Region,
};
pub(crate) use self::{
    layout::Spot,
    level::{Node, NodeId, Square},
};

/// Which positions of a world lead to which, for one sort of mover. Mobiles play no part in it.
///
/// It answers [`Graph::reach`] in microseconds, names the [`Region`] of any position, and guides
/// [fast routes](crate::Request::fast). Any number of threads can ask it at once. After a multi or an item has
/// changed, call [`Graph::update`]; until then, questions about that world are refused.
///
/// ```
/// # use std::sync::Arc;
/// # use swb_route::{Goal, Graph};
/// # use swb_rules::{MapId, MapSize, Mover, Position};
/// # use swb_runtime::{Change, Item, Query, Serial, World};
/// # let terrain = swb_sample::World::flat(MapSize::new(64, 1));
/// # let identity = terrain.identity(MapId(0));
/// # let (mut world, mut query) = (World::new(Arc::new(terrain), identity), Query::new());
/// let (start, goal) = (Position::new(0, 0, 0), Goal::at(Position::new(63, 0, 0)));
/// let mut graph = Graph::new(&world, Mover::CREATURE)?;
/// assert!(graph.reach(&world, &mut query, start, goal)?);
///
/// world.scene_mut().add_item(Serial(1), Item::fixed(swb_sample::tiles::DOOR, Position::new(30, 0, 0)))?;
/// graph.update(&world)?;
/// assert!(!graph.reach(&world, &mut query, start, goal)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Graph {
    mover: Mover,
    map: MapId,
    size: MapSize,
    options: GraphOptions,
    /// The scene that it is true of. `None` for the graph of a bake, and after an update has failed.
    revision: Option<Revision>,
    /// From the sectors up to a single square.
    levels: Vec<Level>,
    bytes: usize,
}

/// How a [`Graph`] is built.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GraphOptions {
    /// The most threads to use; 0, the default, is one for each core. They end before the call returns.
    pub threads: usize,
    /// The most bytes that the graph may take: 450 MB by default, which is over ten times what Trammel needs.
    pub memory_limit: usize,
}

impl Default for GraphOptions {
    fn default() -> Self {
        Self { threads: 0, memory_limit: 450_000_000 }
    }
}

/// Why a graph cannot be built, or cannot answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// The graph would pass [`GraphOptions::memory_limit`], which is given in bytes.
    #[error(
        "the map is too large or too broken up for a graph of at most {} MB; plain searches still work",
        *.0 as f64 / 1e6
    )]
    TooLarge(usize),
    /// This sector has more than 16,384 positions, which is 64 floors on every cell.
    #[error(
        "the sector at {} has more than the graph's limit of {} places to stand; remove some of its floors",
        .0.origin(),
        survey::MAX_POSITIONS
    )]
    TooManyFloors(ChunkPos),
    /// A chunk of the bake cannot be read.
    #[error("{0}")]
    Damaged(#[source] swb_format::FormatError),
    /// The world's multis or items have changed since the graph was last updated, or it is another world.
    #[error("the graph is not of this world as it is now; update it first")]
    Outdated,
    /// The request is for a mover that the graph does not [serve](Graph::serves).
    #[error("the graph is for another sort of mover; build one for this mover")]
    OtherMover,
}

impl Graph {
    /// Builds the graph of a world and its scene, on every core. It reads the terrain, and needs no bake.
    pub fn new(world: &World, mover: Mover) -> Result<Self, GraphError> {
        Self::with_options(world, mover, GraphOptions::default())
    }

    /// [`Graph::new`], with a choice of threads and memory.
    pub fn with_options(world: &World, mover: Mover, options: GraphOptions) -> Result<Self, GraphError> {
        let mut graph = Self::empty(world.map(), world.size(), mover, options);
        graph.check_sample(|| WorldSurveyor::new(world, mover))?;
        graph.rebuild(ChunkPos::all(world.size()).collect(), || WorldSurveyor::new(world, mover))?;
        graph.revision = Some(world.scene().revision());
        Ok(graph)
    }

    /// The graph of a creature on foot, from a bake alone. It knows regions, and is of no world.
    ///
    /// It has only the heights and steps that the bake stores, which now and then differ from the live rule's.
    pub fn of_bake<D: AsRef<[u8]> + Sync>(bake: &Reader<D>, options: GraphOptions) -> Result<Self, GraphError> {
        let mut graph = Self::empty(bake.header().map, bake.extent(), Mover::CREATURE, options);
        let area = graph.size.area();
        let sectors = bake.positions().filter(|sector| area.contains(sector.origin())).collect();
        graph.rebuild(sectors, || BakeSurveyor::new(bake))?;
        Ok(graph)
    }

    fn empty(map: MapId, size: MapSize, mover: Mover, options: GraphOptions) -> Self {
        Self { mover, map, size, options, revision: None, levels: Level::all(size), bytes: 0 }
    }

    /// Catches up with a world, by reading again the sectors where a multi or an item has changed. It costs next to
    /// nothing if none has.
    ///
    /// The whole graph is built again if the scene cannot [tell what has changed](swb_runtime::Scene::changes_since).
    /// After an error the graph is empty, until an update succeeds.
    pub fn update(&mut self, world: &World) -> Result<(), GraphError> {
        if self.is_current(world) {
            return Ok(());
        }
        let mover = self.mover;
        let result = if let Some(sectors) = self.changed_sectors(world) {
            self.rebuild(sectors, || WorldSurveyor::new(world, mover))
        } else {
            *self = Self::empty(world.map(), world.size(), mover, self.options);
            Self::with_options(world, mover, self.options).map(|graph| *self = graph)
        };
        match result {
            Ok(()) => self.revision = Some(world.scene().revision()),
            Err(_) => *self = Self::empty(self.map, self.size, mover, self.options),
        }
        result
    }

    /// Whether it is true of this world as it is now.
    pub fn is_current(&self, world: &World) -> bool {
        let changes = self.revision.and_then(|then| world.scene().changes_since(then, &[Change::Tiles]));
        changes.is_some_and(|mut changes| changes.next().is_none())
    }

    /// Whether a mover takes the same steps as the one that the graph was built for. A creature and a pet do, for one.
    pub fn serves(&self, mover: Mover) -> bool {
        let sort = |mover: Mover| (mover.abilities_on(self.map), mover.needs_both_corners());
        sort(mover) == sort(self.mover)
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn check_current(&self, world: &World) -> Result<(), GraphError> {
        if self.is_current(world) { Ok(()) } else { Err(GraphError::Outdated) }
    }

    /// The lowest level, whose squares are sectors and whose nodes are patches.
    #[inline]
    pub(crate) fn sectors(&self) -> &Level {
        &self.levels[0]
    }

    /// `None` if that is not known, or if so much has changed that it is quicker to start again.
    fn changed_sectors(&self, world: &World) -> Option<Vec<ChunkPos>> {
        let (mut changed, most) = (Vec::new(), self.sectors().len().max(1 << 18));
        for area in world.scene().changes_since(self.revision?, &[Change::Tiles])? {
            changed.extend(level::sectors_in(self.size, area));
            if changed.len() > most {
                return None;
            }
        }
        Some(changed)
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph").field("mover", &self.mover).field("bytes", &self.bytes).finish_non_exhaustive()
    }
}
