//! Where a search gets its world from: as it stands, or with each sector brought up to date by the host first.
//!
//! The search is compiled once for each, so one that has no host pays nothing for the other.

use swb_format::ChunkPos;
use swb_rules::{Area, Cell, MapSize};
use swb_runtime::{Scene, World};

pub(crate) trait Source {
    /// Whether the scene can change in the middle of a slice.
    const HAS_HOST: bool;

    fn world(&self) -> &World;

    /// Brings the cells within a range of one up to date. The range is less than half a sector.
    fn prepare(&mut self, centre: Cell, range: i32);

    /// Brings up to date the sectors that the search last touched in an earlier slice. False if there are none.
    fn revisit(&mut self) -> bool;
}

impl Source for &World {
    const HAS_HOST: bool = false;

    #[inline(always)]
    fn world(&self) -> &World {
        self
    }

    #[inline(always)]
    fn prepare(&mut self, _: Cell, _: i32) {}

    fn revisit(&mut self) -> bool {
        false
    }
}

/// Which sectors a search has asked its host for, and in which slice.
///
/// Slices are numbered on from one search to the next, so a new search has nothing to clear.
#[derive(Default)]
pub(crate) struct Asked {
    size: Option<MapSize>,
    columns: usize,
    /// For each sector of the map, row by row, the last slice that asked for it.
    last_slice: Vec<u64>,
    /// The sectors of the present search.
    sectors: Vec<ChunkPos>,
    /// An area that has every cell which it has read.
    pub read: Option<Area>,
    slice: u64,
    slice_before_search: u64,
}

impl Asked {
    pub fn begin_search(&mut self) {
        self.sectors.clear();
        self.read = None;
        self.slice_before_search = self.slice;
    }

    fn begin_slice(&mut self, size: MapSize) {
        if self.size.replace(size) != Some(size) {
            let (columns, rows) = ChunkPos::grid(size);
            self.columns = columns.into();
            if self.last_slice.len() < self.columns * usize::from(rows) {
                self.last_slice = vec![0; self.columns * usize::from(rows)];
            }
            self.begin_search();
        }
        self.slice += 1;
    }

    #[inline(always)]
    fn number(&self, sector: ChunkPos) -> usize {
        usize::from(sector.y) * self.columns + usize::from(sector.x)
    }
}

/// A world for one slice, with the host that keeps its scene true.
pub(crate) struct Hosted<'a> {
    world: &'a mut World,
    asked: &'a mut Asked,
    host: &'a mut dyn FnMut(&mut Scene, ChunkPos),
}

impl<'a> Hosted<'a> {
    pub fn new(world: &'a mut World, asked: &'a mut Asked, host: &'a mut dyn FnMut(&mut Scene, ChunkPos)) -> Self {
        asked.begin_slice(world.size());
        Self { world, asked, host }
    }

    #[inline(always)]
    fn is_stale(&self, sector: ChunkPos) -> bool {
        self.asked.last_slice[self.asked.number(sector)] != self.asked.slice
    }

    #[inline(never)]
    fn ask(&mut self, sector: ChunkPos) {
        let number = self.asked.number(sector);
        if std::mem::replace(&mut self.asked.last_slice[number], self.asked.slice) <= self.asked.slice_before_search {
            self.asked.sectors.push(sector);
        }
        (self.host)(self.world.scene_mut(), sector);
    }
}

impl Source for Hosted<'_> {
    const HAS_HOST: bool = true;

    #[inline(always)]
    fn world(&self) -> &World {
        self.world
    }

    #[inline(always)]
    fn prepare(&mut self, centre: Cell, range: i32) {
        let (last, square) = (
            self.world.size().area().last,
            Area { first: centre.offset(-range, -range), last: centre.offset(range, range) },
        );
        self.asked.read = Some(self.asked.read.map_or(square, |read| read.joined(square)));
        // A cell's ground has corners on the cells to its south and east, so the square reaches further that way.
        let (near, far) = (-range, range + 1);
        // So small a square has a corner in every sector that it reaches into.
        for (dx, dy) in [(near, near), (far, near), (near, far), (far, far)] {
            let sector =
                ChunkPos::of(Cell::new((centre.x + dx).min(last.x).max(0), (centre.y + dy).min(last.y).max(0)));
            if self.is_stale(sector) {
                self.ask(sector);
            }
        }
    }

    fn revisit(&mut self) -> bool {
        let mut has_asked = false;
        for number in 0..self.asked.sectors.len() {
            let sector = self.asked.sectors[number];
            if self.is_stale(sector) {
                self.ask(sector);
                has_asked = true;
            }
        }
        has_asked
    }
}
