//! Builds the parts of a graph that depend on some sectors, level by level. A new graph is one whose sectors have all
//! changed.

use std::{
    num::NonZero,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use swb_format::ChunkPos;

use super::{
    Graph, GraphError,
    draft::Draft,
    groups::{group, link_groups},
    layout::Layout,
    level::{Node, Square},
    links::link_patches,
    patches::Splitter,
    survey::{Survey, Surveyor},
};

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

impl Graph {
    /// Refuses a huge map at once if the graph of a sample shows that the whole would be well past the memory limit.
    pub(super) fn check_sample<S: Surveyor>(&self, surveyor: impl Fn() -> S + Sync) -> Result<(), GraphError> {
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
    pub(super) fn rebuild<S: Surveyor>(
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
