//! One thread's way into any number of worlds: its cache, what is on a cell, and what a bake holds there.

mod shared;
mod sight;
mod standing;
mod steps;

use std::fmt;

use swb_format::{CellIndex, Chunk, ChunkPos, Unpacker};
use swb_rules::{Area, Cell, Column, Ground, LandId, MapSize, Position, ServerRules, Static, Terrain, Tile, Traits};

use crate::{
    Bake, Counters, FallThrough, Lookup, LookupCounters, StepCounters, World,
    cache::{Cache, Handle, Key},
    pages::{Answer, GroundPage, Page, StoredPage, read_ground},
};

/// Owns a cache, scratch space and counters. Make one for each thread; it serves every world that it is given.
///
/// The cache changes how long an answer takes and never what it is. A query whose pages are cached allocates nothing.
pub struct Query {
    cache: Cache,
    lookups: LookupCounters,
    steps: StepCounters,
    fill_budget: FillBudget,
    tiles: Vec<Tile>,
    statics: Vec<Static>,
    unpacker: Unpacker,
    chunk: Box<Chunk>,
}

impl Query {
    /// The cache's limit unless another is chosen, in bytes.
    pub const DEFAULT_CACHE_LIMIT: usize = 40_000_000;

    /// A query with the default limit.
    pub fn new() -> Self {
        Self::with_cache_limit(Self::DEFAULT_CACHE_LIMIT)
    }

    /// A query whose cache holds at most so many bytes. 0 turns it off: only the sector last read is kept.
    ///
    /// A sector takes about 4 kB for each sort of mover, and as much again where the rule or a line of sight needs its
    /// terrain. If the [evictions](crate::CacheCounters) keep rising under steady load, raise the limit. Besides the
    /// cache, a query has about 0.2 MB of working space.
    pub fn with_cache_limit(bytes: usize) -> Self {
        Self {
            cache: Cache::new(bytes),
            lookups: LookupCounters::default(),
            steps: StepCounters::default(),
            fill_budget: FillBudget::new(),
            tiles: Vec::new(),
            statics: Vec::new(),
            unpacker: Unpacker::default(),
            chunk: Box::default(),
        }
    }

    /// The bytes that the cache holds now.
    pub fn cache_bytes(&self) -> usize {
        self.cache.bytes()
    }

    /// Empties the cache and gives its memory back. The counters go on.
    pub fn clear_cache(&mut self) {
        let counters = self.cache.counters;
        self.cache = Cache::new(self.cache.limit());
        self.cache.counters = counters;
        self.fill_budget.start_again();
    }

    /// What has been asked so far, and how it was answered.
    pub fn counters(&self) -> Counters {
        Counters { lookups: self.lookups, steps: self.steps, cache: self.cache.counters }
    }

    /// Sets every counter to 0.
    pub fn reset_counters(&mut self) {
        Counters { lookups: self.lookups, steps: self.steps, cache: self.cache.counters } = Counters::default();
    }

    /// Files an answer, unless its page was evicted while it was being worked out.
    fn remember(&mut self, key: Key, cell: Cell, answer: Answer) {
        if let Some(handle) = self.cache.find(key)
            && let Page::Answers(page) = self.cache.page_mut(handle)
        {
            page.put(CellIndex::of(cell), answer);
            self.cache.recharge(handle);
        }
    }

    /// Reads a chunk into `self.chunk`.
    fn decode(&mut self, bake: &Bake, position: ChunkPos) -> Result<(), FallThrough> {
        match bake.reader().read(position, &mut self.unpacker, &mut self.chunk) {
            Ok(true) => {
                self.cache.counters.chunks_decoded += 1;
                Ok(())
            }
            Ok(false) => Err(FallThrough::NotBaked),
            Err(_) => {
                self.cache.counters.chunks_damaged += 1;
                Err(FallThrough::Damaged)
            }
        }
    }
}

impl Default for Query {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("counters", &self.counters()).finish_non_exhaustive()
    }
}

impl Query {
    /// Looks a position up in a world's bake.
    #[inline]
    pub fn lookup(&mut self, world: &World, at: Position) -> Lookup {
        let fixtures = world.scene().fixtures_near(at.cell());
        match world.bake() {
            _ if fixtures.is_some_and(|fixtures| fixtures.is_near_multi(at.cell())) => {
                self.fall_through(FallThrough::Multi)
            }
            Some(bake) => self.lookup_in(bake, world.size(), at),
            None if world.size().contains(at.cell()) => self.fall_through(FallThrough::NotBaked),
            None => self.fall_through(FallThrough::OffMap),
        }
    }

    /// Looks a position up in a bake alone, with no client files. The file does not state the map's size: if you do not
    /// know it, give [`Bake::extent`].
    #[inline]
    pub fn lookup_in(&mut self, bake: &Bake, size: MapSize, at: Position) -> Lookup {
        if !size.contains(at.cell()) {
            return self.fall_through(FallThrough::OffMap);
        }
        let handle = self.stored_page(bake, at.cell());
        let Page::Stored(page) = self.cache.page(handle) else { unreachable!("a bake owns no other kind of page") };
        match page.find(CellIndex::of(at.cell()), at.z) {
            Ok(entry) => {
                self.lookups.hit += 1;
                Lookup::Hit(*entry)
            }
            Err(reason) => self.fall_through(reason),
        }
    }

    /// Decodes an area's chunks for lookups now, and not on first use. The cache's limit still holds.
    pub fn preload_lookups(&mut self, bake: &Bake, area: Area) {
        ChunkPos::within(bake.extent(), area).for_each(|sector| _ = self.stored_page(bake, sector.origin()));
    }

    #[inline(always)]
    fn stored_page(&mut self, bake: &Bake, cell: Cell) -> Handle {
        let key = Key::new(bake.id, 0, cell);
        self.cache.find(key).unwrap_or_else(|| self.load_stored_page(bake, cell, key))
    }

    #[cold]
    fn load_stored_page(&mut self, bake: &Bake, cell: Cell, key: Key) -> Handle {
        let page =
            self.decode(bake, ChunkPos::of(cell)).map_or_else(StoredPage::Absent, |()| StoredPage::new(&self.chunk));
        self.cache.insert(key, Page::Stored(page))
    }

    #[inline]
    fn fall_through(&mut self, reason: FallThrough) -> Lookup {
        *match reason {
            FallThrough::OffMap => &mut self.lookups.off_map,
            FallThrough::Multi => &mut self.lookups.multi,
            FallThrough::NotBaked => &mut self.lookups.not_baked,
            FallThrough::Damaged => &mut self.lookups.damaged,
            FallThrough::NoStratum => &mut self.lookups.no_stratum,
            FallThrough::WrongHeight => &mut self.lookups.wrong_height,
        } += 1;
        Lookup::FallThrough(reason)
    }
}

/// The kind under which a sector's terrain is cached. Pages of answers use a mover's abilities as their kind, and no
/// abilities have this bit.
const GROUND: u8 = 0x80;

/// The land of a cave mouth, which bears nobody and buries nothing. Servers do not differ on it, nor on parts of multis.
pub(super) const NO_GROUND: Ground =
    Ground { id: LandId(2), traits: Traits::empty(), low: 0, mid: 0, high: 0, rules: ServerRules::MODERN_UO };

impl Query {
    /// A cell's ground, statics, parts and items, for the functions of [`swb_rules::step`].
    #[inline]
    pub fn column(&mut self, world: &World, cell: Cell) -> Column<'_> {
        if !world.size().contains(cell) {
            return Column { ground: read_ground(&world.scene().terrain, cell), tiles: &[] };
        }
        let handle = self.ground_page(world, cell);
        let column = as_ground(&self.cache, handle).column(CellIndex::of(cell));
        let Some(fixtures) = world.scene().fixtures_near(cell) else { return column };
        let ground = if fixtures.is_edited(cell) {
            read_edited(&world.scene().terrain, cell, &mut self.statics, &mut self.tiles)
        } else {
            column.tiles.clone_into(&mut self.tiles);
            column.ground
        };
        world.scene().append_tiles(cell, world.tiles(), &mut self.tiles);
        Column { ground, tiles: &self.tiles }
    }

    /// Calls `visit` with the [`Query::column`] of every cell of an area, row by row. It is several times quicker than
    /// asking for each.
    #[inline]
    pub fn for_each_column(&mut self, world: &World, area: Area, mut visit: impl FnMut(Cell, Column<'_>)) {
        for y in area.first.y..=area.last.y {
            let mut next = Some(area.first.x);
            while let Some(x) = next.filter(|&x| x <= area.last.x) {
                // A run of cells in one sector, which are all on the map or else are taken one at a time.
                let (first, last) = (Cell::new(x, y), Cell::new(area.last.x.min(x | 15), y));
                let count = last.x - x + 1;
                let cells = (0..count).map(|dx| Cell::new(x + dx, y));
                if world.size().contains(first) && world.size().contains(last) && !world.scene().has_fixtures(first) {
                    let handle = self.ground_page(world, first);
                    let page = as_ground(&self.cache, handle);
                    for cell in cells {
                        visit(cell, page.column(CellIndex::of(cell)));
                    }
                } else {
                    for cell in cells {
                        visit(cell, self.column(world, cell));
                    }
                }
                next = last.x.checked_add(1);
            }
        }
    }

    /// The page of terrain for a cell of the map.
    #[inline(always)]
    fn ground_page(&mut self, world: &World, cell: Cell) -> Handle {
        let key = Key::new(world.id, GROUND, cell);
        self.cache.find(key).unwrap_or_else(|| self.load_ground_page(world, cell, key))
    }

    #[cold]
    fn load_ground_page(&mut self, world: &World, cell: Cell, key: Key) -> Handle {
        let page = GroundPage::new(&*world.terrain, ChunkPos::of(cell), &mut self.statics);
        self.cache.insert(key, Page::Ground(page))
    }
}

/// Gives a cell's ground, and puts its statics in `tiles`. The pages hold the map's files, and so cannot serve a cell that
/// the host has edited. `statics` is scratch space.
#[cold]
fn read_edited(terrain: &dyn Terrain, cell: Cell, statics: &mut Vec<Static>, tiles: &mut Vec<Tile>) -> Ground {
    statics.clear();
    tiles.clear();
    if let Some(block) = terrain.size().block_of(cell) {
        terrain.statics(block, statics);
        tiles.extend(statics.iter().filter(|item| item.cell(block) == cell).map(|item| item.tile(terrain.tiles())));
    }
    read_ground(terrain, cell)
}

#[inline(always)]
pub(super) fn as_ground(cache: &Cache, handle: Handle) -> &GroundPage {
    match cache.page(handle) {
        Page::Ground(page) => page,
        _ => unreachable!("the key names the kind of page"),
    }
}

/// What a filling costs, in answers served from the bake.
const PRICE: u64 = 48;

/// The most that can be saved up, and what a new query starts with.
const MOST_SAVED: u64 = 256 * PRICE;

/// Decides whether a new page of answers is filled from the bake, or left to the rule.
///
/// Filling a page takes as long as working out a few dozen answers by the rule. That pays when a search covers the
/// sector, and is wasted when steps are asked for here and there. So a query has a budget: each answer that it
/// serves from the bake adds 1, and each filling takes [`PRICE`]. When the budget is spent, new pages start empty.
struct FillBudget {
    saved: u64,
    /// The query's count of answers from the bake, when it was last looked at.
    counted: u64,
}

impl FillBudget {
    fn new() -> Self {
        Self { saved: MOST_SAVED, counted: 0 }
    }

    fn start_again(&mut self) {
        self.saved = MOST_SAVED;
    }

    /// Whether to fill the next page, given the query's count of answers from the bake.
    fn allows_filling(&mut self, baked_answers: u64) -> bool {
        // The count is lower than before if the counters have been reset.
        let earned = baked_answers.saturating_sub(std::mem::replace(&mut self.counted, baked_answers));
        // Each new page adds 1 too, so that one is filled now and then, and shows when the bake pays again.
        self.saved = (self.saved + earned + 1).min(MOST_SAVED);
        let is_allowed = self.saved >= PRICE;
        if is_allowed {
            self.saved -= PRICE;
        }
        is_allowed
    }
}
