//! Builds the parts of a graph that depend on some sectors, level by level. A new graph is one whose sectors have all
//! changed.

use std::{
    fmt,
    num::NonZero,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use swb_format::{ChunkPos, Reader};
use swb_rules::{MapId, MapSize, Mover};
use swb_runtime::{Change, Revision, World};

use super::{
    layout::{Draft, Layout},
    level::{Level, Node, Square},
    nodes::{Splitter, group, link_groups, link_patches},
    survey::{BakeSurveyor, Survey, Surveyor, WorldSurveyor},
};
use crate::GraphError;

/// Sectors are read in groups of so many a side, so that the terrain round one is still cached for the next.
const GROUP_SIDE: u16 = 16;

/// A thread takes so many squares at a time.
const SHARE: usize = 256;

/// So many squares are made before they replace the old ones, which bounds the memory that both take.
const BATCH: usize = 1 << 14;

/// A map of more sectors than this, which is 16,384 cells a side, takes too long to find out that it is too large.
const SAMPLED_FROM: usize = 1 << 20;

/// The sample of such a map is so many squares, with so many sectors a side.
const SAMPLES: u32 = 512;
const SAMPLE_SIDE: u16 = 8;

type Made = Option<Box<Square>>;

/// Which positions of a world lead to which, for one sort of mover. Mobiles play no part in it.
///
/// It answers [`Graph::reach`] in microseconds, names the [region](crate::Region) of any position, and guides
/// [fast routes](crate::Request::fast). Any number of threads can ask it at once. After a multi or an item has
/// changed, call [`Graph::update`]; until then, questions about that world are refused. It knows only what the scene
/// holds, so it does not suit a host that fills in each sector only when a search asks for it.
///
/// ```
/// # use std::sync::Arc;
/// # use swb_route::{Goal, Graph};
/// # use swb_rules::{MapId, MapSize, Mover, Position};
/// # use swb_runtime::{Item, Query, Serial, World};
/// # let terrain = swb_sample::Sample::flat(MapSize::new(64, 1));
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
    pub(super) mover: Mover,
    map: MapId,
    pub(super) size: MapSize,
    options: GraphOptions,
    /// The scene that it is true of. `None` for the graph of a bake, and after an update has failed.
    revision: Option<Revision>,
    /// From the sectors up to a single square.
    pub(super) levels: Vec<Level>,
    bytes: usize,
}

/// How a [`Graph`] is built.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GraphOptions {
    /// The most threads to use; 0, the default, is one for each core. They end before the call returns.
    pub threads: usize,
    /// The most bytes that the graph may take: 450 MB by default, which is over ten times what Trammel needs.
    /// A map of over 16,384 x 16,384 cells is first judged by a sample.
    pub memory_limit: usize,
}

impl Default for GraphOptions {
    fn default() -> Self {
        Self { threads: 0, memory_limit: 450_000_000 }
    }
}

impl Graph {
    /// Builds the graph of a world and its scene, on every core. It reads the terrain, and needs no bake.
    pub fn new(world: &World, mover: Mover) -> Result<Self, GraphError> {
        Self::with_options(world, mover, GraphOptions::default())
    }

    /// [`Graph::new`], with a choice of threads and memory.
    pub fn with_options(world: &World, mover: Mover, options: GraphOptions) -> Result<Self, GraphError> {
        let graph = Self::surveyed(world, mover, options, || WorldSurveyor::new(world, mover))?;
        Ok(Self { revision: Some(world.scene().revision()), ..graph })
    }

    pub(super) fn surveyed<S: Surveyor>(
        world: &World,
        mover: Mover,
        options: GraphOptions,
        surveyor: impl Fn() -> S + Sync + Copy,
    ) -> Result<Self, GraphError> {
        let mut graph = Self::empty(world.map(), world.size(), mover, options);
        graph.check_sample(surveyor)?;
        graph.rebuild(ChunkPos::all(world.size()).collect(), surveyor)?;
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

    /// A sector's number and its square, if it has a position.
    pub(super) fn sector(&self, sector: ChunkPos) -> Option<(u32, &Square)> {
        let number = self.sectors().sector_of(sector.origin())?;
        Some((number, self.sectors().get(number)?))
    }

    /// `None` if that is not known, or if so much has changed that it is quicker to start again.
    fn changed_sectors(&self, world: &World) -> Option<Vec<ChunkPos>> {
        let (mut changed, most) = (Vec::new(), self.sectors().len().max(1 << 18));
        for area in world.scene().changes_since(self.revision?, &[Change::Tiles])? {
            changed.extend(ChunkPos::within(self.size, area));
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

impl Graph {
    /// Refuses a huge map at once if the graph of a sample shows that the whole would be well past the memory limit.
    fn check_sample<S: Surveyor>(&self, surveyor: impl Fn() -> S + Sync) -> Result<(), GraphError> {
        // Stepping by these shares of the width and the height spreads places evenly, in no pattern that a map repeats.
        const STRIDES: (f64, f64) = (0.754_877_666, 0.569_840_291);
        let (all, limit) = (self.sectors().len(), self.options.memory_limit);
        if all <= SAMPLED_FROM {
            return Ok(());
        }
        let (columns, rows) = ChunkPos::grid(self.size);
        let mut sectors = Vec::new();
        for number in 0..SAMPLES {
            let along = |stride: f64, count: u16| {
                let first = ((f64::from(number) * stride).fract() * f64::from(count / SAMPLE_SIDE)) as u16;
                first * SAMPLE_SIDE..(first + 1) * SAMPLE_SIDE
            };
            let row = |y| along(STRIDES.0, columns).map(move |x| ChunkPos::new(x, y));
            sectors.extend(along(STRIDES.1, rows).flat_map(row));
        }
        let (count, mut sample) = (sectors.len(), Self::empty(self.map, self.size, self.mover, self.options));
        sample.rebuild(sectors, surveyor)?;
        let expected = sample.bytes as f64 * all as f64 / count as f64;
        if expected > limit as f64 * 1.1 { Err(GraphError::TooLarge(limit)) } else { Ok(()) }
    }

    /// Reads these sectors again, and redoes each level above them. After an error the graph must be discarded.
    fn rebuild<S: Surveyor>(
        &mut self,
        mut sectors: Vec<ChunkPos>,
        surveyor: impl Fn() -> S + Sync,
    ) -> Result<(), GraphError> {
        sectors.sort_unstable_by_key(|&sector| (sector.y / GROUP_SIDE, sector.x / GROUP_SIDE, sector));
        sectors.dedup();
        let mut changed = self.read_sectors(&sectors, surveyor)?;
        self.link(0, &changed)?;
        for height in 1..self.levels.len() {
            let (below, level) = (&self.levels[height - 1], &self.levels[height]);
            changed = distinct(changed.iter().map(|&square| below.square_above(square, level)));
            self.regroup(height, &changed)?;
            self.link(height, &changed)?;
        }
        Ok(())
    }

    /// Replaces the sectors whose positions or steps are no longer the same, and gives their numbers.
    fn read_sectors<S: Surveyor>(
        &mut self,
        sectors: &[ChunkPos],
        surveyor: impl Fn() -> S + Sync,
    ) -> Result<Vec<u32>, GraphError> {
        let mut changed = Vec::new();
        for batch in sectors.chunks(BATCH) {
            let read = |reader: &mut SectorReader<S>, sector| Ok((reader.read(sector)?, ()));
            for (sector, square, ()) in self.make(batch, || SectorReader::new(surveyor()), read)? {
                let Some(number) = self.sectors().sector_of(sector.origin()) else { continue };
                if square.as_deref().map(Square::layout) != self.sectors().get(number).map(Square::layout) {
                    self.replace(0, number, square);
                    changed.push(number);
                }
            }
        }
        Ok(changed)
    }

    fn regroup(&mut self, height: usize, squares: &[u32]) -> Result<(), GraphError> {
        for batch in squares.chunks(BATCH / 16) {
            let regroup = |(): &mut (), square| {
                let grouping = group(&self.levels[height - 1], &self.levels[height], square);
                Ok((Square::new(&grouping.nodes, None), grouping.parents))
            };
            for (number, square, parents) in self.make(batch, || (), regroup)? {
                self.replace(height, number, square);
                for (member, parent) in parents {
                    if let Some(part) = self.levels[height - 1].get_mut(member.square) {
                        part.nodes[member.node as usize].parent = parent;
                    }
                }
            }
        }
        Ok(())
    }

    /// Finds the edges of some new squares, and of their neighbours, whose edges may lead into them.
    fn link(&mut self, height: usize, changed: &[u32]) -> Result<(), GraphError> {
        let level = &self.levels[height];
        let squares = if changed.len() > level.len() / 9 {
            (0..level.len() as u32).filter(|&square| level.get(square).is_some()).collect()
        } else {
            distinct(changed.iter().flat_map(|&square| level.around(square)))
        };
        for batch in squares.chunks(BATCH) {
            let level = &self.levels[height];
            let link = |edges: &mut Vec<_>, number| {
                let Some(square) = level.get(number) else { return Ok((None, ())) };
                edges.clear();
                match height.checked_sub(1) {
                    None => link_patches(level, number, square, edges),
                    Some(below) => link_groups(&self.levels[below], level, number, edges),
                }
                Ok((Some(Box::new(square.with_edges(edges))), ()))
            };
            for (number, square, ()) in self.make(batch, Vec::new, link)? {
                self.replace(height, number, square);
            }
        }
        Ok(())
    }

    fn replace(&mut self, height: usize, number: u32, square: Made) {
        let old = std::mem::replace(self.levels[height].get_mut(number), square);
        self.bytes += self.levels[height].get(number).map_or(0, Square::bytes);
        self.bytes -= old.map_or(0, |old| old.bytes());
    }

    /// Makes a square for each job, in no order, and stops as soon as they and the graph pass the memory limit. Each
    /// thread has its own `scratch`.
    fn make<Job: Copy + Send + Sync, Scratch, Extra: Send>(
        &self,
        jobs: &[Job],
        scratch: impl Fn() -> Scratch + Sync,
        square_for: impl Fn(&mut Scratch, Job) -> Result<(Made, Extra), GraphError> + Sync,
    ) -> Result<Vec<(Job, Made, Extra)>, GraphError> {
        let (next_share, bytes, limit) = (AtomicUsize::new(0), AtomicUsize::new(self.bytes), self.options.memory_limit);
        let work = || {
            let (mut scratch, mut made) = (scratch(), Vec::new());
            while let Some(share) = jobs.chunks(SHARE).nth(next_share.fetch_add(1, Relaxed)) {
                for &job in share {
                    let (square, extra) = square_for(&mut scratch, job)?;
                    if square.as_ref().is_some_and(|it| bytes.fetch_add(it.bytes(), Relaxed) + it.bytes() > limit) {
                        return Err(GraphError::TooLarge(limit));
                    }
                    made.push((job, square, extra));
                }
            }
            Ok(made)
        };
        let threads = match (jobs.len() / SHARE, self.options.threads) {
            (0 | 1, _) => return work(),
            (shares, 0) => thread::available_parallelism().map_or(1, NonZero::get).min(shares),
            (shares, threads) => threads.min(shares),
        };
        thread::scope(|scope| {
            // If the system has no more threads to give, fewer do the work.
            let helpers: Vec<_> =
                (1..threads).filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
            let mut made = work()?;
            for helper in helpers {
                made.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Ok(made)
        })
    }
}

fn distinct(numbers: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

/// One thread's means of turning a sector into a square.
struct SectorReader<S> {
    surveyor: S,
    survey: Survey,
    draft: Draft,
    splitter: Splitter,
    /// The last featureless sector. At sea the next is most often just the same, and can share its layout.
    model: Option<(Survey, Node, Arc<Layout>)>,
}

impl<S: Surveyor> SectorReader<S> {
    fn new(surveyor: S) -> Self {
        Self { surveyor, survey: Survey::new(), draft: Draft::default(), splitter: Splitter::new(), model: None }
    }

    fn read(&mut self, sector: ChunkPos) -> Result<Made, GraphError> {
        self.surveyor.read(sector, &mut self.survey)?;
        if let Some((_, patch, layout)) = self.model.as_ref().filter(|(survey, ..)| *survey == self.survey) {
            return Ok(Square::new(&[patch.moved_to(sector)], Some(layout.clone())));
        }
        if !self.draft.fill(&self.survey) {
            return Ok(None);
        }
        let patches = self.splitter.split(sector, &mut self.draft);
        let layout = Arc::new(Layout::new(&self.draft));
        if layout.is_featureless() {
            self.model = Some((self.survey.clone(), patches[0], layout.clone()));
        }
        Ok(Square::new(&patches, Some(layout)))
    }
}
