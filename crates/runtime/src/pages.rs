//! What the cache holds for a sector of 16 x 16 cells.

use swb_format::{CELLS, CellIndex, Chunk, ChunkPos, Entry, HEIGHT_TOLERANCE, Landings, SIDE};
use swb_rules::{
    Cell, Column, Direction, Directions, Ground, Land, LandBlock, Static, Steps, Terrain, Tile, Traits, sight,
};

use crate::{FallThrough, scene::Version};

/// One of the three things that can be cached for a sector.
pub(crate) enum Page {
    /// An unused entry of the cache.
    None,
    /// The sector's chunk, decoded, for lookups.
    Stored(StoredPage),
    /// Its land and statics, for the step rules and line of sight.
    Ground(Box<GroundPage>),
    /// The landings already known for one set of abilities, for steps.
    Answers(Answers),
}

impl Page {
    pub fn bytes(&self) -> usize {
        match self {
            Self::None => 0,
            Self::Stored(page) => page.bytes(),
            Self::Ground(page) => page.bytes(),
            Self::Answers(page) => page.bytes(),
        }
    }
}

/// An array that is made on the heap.
pub(crate) fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the length is N"))
}

/// A decoded chunk, laid out so that a lookup reads one place.
pub(crate) enum StoredPage {
    /// The reason why there is no chunk.
    Absent(FallThrough),
    Present {
        /// One for each cell, or for a uniform chunk a single one that stands for all.
        cells: Box<[Record]>,
        /// Every entry but the first of each cell. A cell's are the `more_count` from its `more_start`.
        more: Box<[Entry]>,
    },
}

/// A cell's entries in the order in which they are tried: its strata, or else its main entry and its swim entry.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    first: Entry,
    has_strata: bool,
    more_count: u8,
    more_start: u16,
}

impl StoredPage {
    pub fn new(chunk: &Chunk) -> Self {
        let mut more = Vec::new();
        let record = |cell| {
            let (more_start, mut strata) = (more.len(), chunk.strata(cell));
            let lowest = strata.next();
            more.extend(strata);
            if lowest.is_none() {
                more.extend(chunk.swim_entry(cell).map(|it| Entry {
                    z: it.z,
                    walk: Landings::default(),
                    swim: it.swim,
                }));
            }
            Record {
                first: lowest.unwrap_or_else(|| chunk.entry(cell)),
                has_strata: lowest.is_some(),
                more_count: (more.len() - more_start) as u8,
                more_start: more_start as u16,
            }
        };
        let cells = CellIndex::all().take(if chunk.uniform().is_some() { 1 } else { usize::MAX }).map(record).collect();
        Self::Present { cells, more: more.into() }
    }

    /// The first entry of a cell that is within `HEIGHT_TOLERANCE` of `z`.
    #[inline(always)]
    pub fn find(&self, cell: CellIndex, z: i16) -> Result<&Entry, FallThrough> {
        let (cells, more) = match self {
            Self::Absent(reason) => return Err(*reason),
            Self::Present { cells, more } => (cells, more),
        };
        // The length is 256 or 1, so the mask gives the cell's own index or 0.
        let record = &cells[cell.get() & (cells.len() - 1)];
        let serves = |entry: &&Entry| z.abs_diff(entry.z.into()) <= HEIGHT_TOLERANCE;
        if serves(&&record.first) {
            return Ok(&record.first);
        }
        let found = more[record.more_start.into()..].iter().take(record.more_count.into()).find(serves);
        found.ok_or(if record.has_strata { FallThrough::NoStratum } else { FallThrough::WrongHeight })
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Absent(_) => 0,
            Self::Present { cells, more } => size_of_val(&**cells) + size_of_val(&**more),
        }
    }
}

/// A sector's land and statics, sorted by cell.
pub(crate) struct GroundPage {
    /// Above this height the land and the statics of a cell block no line of sight.
    sight_tops: [i16; CELLS],
    grounds: [Ground; CELLS],
    /// Where each cell's statics start in `tiles`, and where the last cell's end.
    starts: [u32; CELLS + 1],
    tiles: Vec<Tile>,
}

impl GroundPage {
    pub fn new(terrain: &dyn Terrain, sector: ChunkPos, statics: &mut Vec<Static>) -> Box<Self> {
        let mut page = Box::new(Self {
            sight_tops: [0; CELLS],
            grounds: [Ground::default(); CELLS],
            starts: [0; CELLS + 1],
            tiles: Vec::new(),
        });
        page.load_land(terrain, sector);
        page.load_statics(terrain, sector, statics);
        page
    }

    fn load_land(&mut self, terrain: &dyn Terrain, sector: ChunkPos) {
        let (size, table) = (terrain.size(), terrain.tiles());
        // The sector is 2 x 2 blocks. A third row and column are read for the south and east corners of its last cells.
        let blocks: [LandBlock; 9] = std::array::from_fn(|number| {
            let block = size.block_of(sector.origin().offset(number as i32 % 3 * 8, number as i32 / 3 * 8));
            block.map(|block| terrain.land(block)).unwrap_or_default()
        });
        let row = |y: usize| -> [Land; SIDE + 1] { std::array::from_fn(|x| blocks[y / 8 * 3 + x / 8].get(x, y)) };
        let mut north = row(0);
        for y in 0..SIDE {
            let south = row(y + 1);
            for x in 0..SIDE {
                let (id, corners) = (north[x].id, [north[x].z, north[x + 1].z, south[x].z, south[x + 1].z]);
                let ground = table.ground(id, corners);
                self.grounds[y * SIDE + x] = ground;
                self.sight_tops[y * SIDE + x] = if id == sight::VOID { i16::MAX } else { ground.high.into() };
            }
            north = south;
        }
    }

    fn load_statics(&mut self, terrain: &dyn Terrain, sector: ChunkPos, statics: &mut Vec<Static>) {
        let (size, table) = (terrain.size(), terrain.tiles());
        statics.clear();
        for (dx, dy) in [(0, 0), (8, 0), (0, 8), (8, 8)] {
            let start = statics.len();
            if let Some(block) = size.block_of(sector.origin().offset(dx.into(), dy.into())) {
                terrain.statics(block, statics);
            }
            for item in statics.iter_mut().skip(start) {
                (item.x, item.y) = (item.x % 8 + dx, item.y % 8 + dy);
            }
        }
        let Some(first) = statics.first() else { return };
        let number = |item: &Static| (usize::from(item.y) * SIDE + usize::from(item.x)) % CELLS;
        // A counting sort by cell. `starts` first holds each cell's count, and then the end of its run. Filling each
        // run backwards keeps the file's order, and leaves `starts` at the run's start.
        for item in &*statics {
            self.starts[number(item)] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.tiles = vec![first.tile(table); statics.len()];
        for item in statics.iter().rev() {
            let (cell, tile) = (number(item), item.tile(table));
            self.starts[cell] -= 1;
            self.tiles[self.starts[cell] as usize] = tile;
            if tile.is(Traits::OPAQUE) {
                self.sight_tops[cell] = self.sight_tops[cell].max(tile.stand() as i16);
            }
        }
    }

    #[inline(always)]
    pub fn column(&self, cell: CellIndex) -> Column<'_> {
        let tiles = &self.tiles[self.starts[cell.get()] as usize..self.starts[cell.get() + 1] as usize];
        Column { ground: self.grounds[cell.get()], tiles }
    }

    /// True only if the land and the statics let a line of sight pass at this height.
    #[inline(always)]
    pub fn is_open_sky(&self, cell: CellIndex, z: i16) -> bool {
        z > self.sight_tops[cell.get()]
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.tiles)
    }
}

/// A cell's ground, with no page. Even a cell that is off the map may share corners with one that is on it.
pub(crate) fn read_ground(terrain: &dyn Terrain, cell: Cell) -> Ground {
    let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| {
        let corner = cell.offset(dx, dy);
        let block = terrain.size().block_of(corner);
        block.map(|block| terrain.land(block).get(corner.x as usize, corner.y as usize)).unwrap_or_default()
    });
    terrain.tiles().ground(corners[0].id, corners.map(|land| land.z))
}

/// The most answers that are kept for one cell, which is more than a bake can store. Those for further heights are
/// worked out each time.
const MAX_HEIGHTS_A_CELL: usize = 24;

/// Where an answer came from. `Empty` marks a place that holds none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Source {
    Empty,
    Bake,
    Rule,
}

/// The landings in all eight directions from one position. It ignores mobiles and the corner rule, which
/// `query/steps.rs` applies on each request.
#[derive(Debug, Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct Answer {
    /// How far above `z` the landing in each direction is.
    rises: [i8; 8],
    /// The height that the mover steps from.
    z: i16,
    /// Used only by `query/shared.rs`: the answer is valid if all terrain on the nine cells is below this height, which
    /// is counted from the multi's own.
    pub floor: i16,
    /// Links the answers for a cell's several heights: one more than the next one's place in `Further`, or 0.
    next: u16,
    open: Directions,
    source: Source,
}

impl Answer {
    const EMPTY: Self = Self { rises: [0; 8], z: 0, floor: 0, next: 0, open: Directions::NONE, source: Source::Empty };

    /// An answer that the live rule gave. `None` if a drop or a climb does not fit in a byte.
    pub fn by_rule(z: i16, steps: Steps) -> Option<Self> {
        let mut rises = [0; 8];
        for (direction, landing) in steps.iter() {
            rises[direction.index()] = i8::try_from(i32::from(landing) - i32::from(z)).ok()?;
        }
        Some(Self { rises, z, open: steps.open(), source: Source::Rule, ..Self::EMPTY })
    }

    /// An answer from a bake's entry. `None` if a drop or a climb does not fit in a byte.
    #[inline]
    pub fn baked(z: i8, landings: Landings) -> Option<Self> {
        let rises = landings.heights.map(|height| height.wrapping_sub(z));
        let wrapped = |d: Direction| landings.mask.contains(d) & landings.heights[d.index()].checked_sub(z).is_none();
        let fits = !Direction::ALL.into_iter().fold(false, |any, direction| any | wrapped(direction));
        fits.then_some(Self { rises, z: z.into(), open: landings.mask, source: Source::Bake, ..Self::EMPTY })
    }

    #[inline(always)]
    pub fn is_baked(&self) -> bool {
        self.source == Source::Bake
    }

    /// The steps of a mover at `z`. The height is passed in because an answer that a design's placements share is filed
    /// under a height relative to the multi.
    #[inline(always)]
    pub fn steps(&self, z: i16) -> Steps {
        Steps::new(self.open, std::array::from_fn(|direction| z.wrapping_add(self.rises[direction].into())))
    }
}

/// A sector's answers for one set of abilities. Most cells have one height, so each cell's first answer is found
/// without a search.
pub(crate) struct Answers {
    first: Box<[Answer; CELLS]>,
    /// The last change to the sector that the answers allow for.
    pub version: Version,
    further: Box<Further>,
}

/// The answers for second and later heights. `free` begins a chain of the places that can be used again.
#[derive(Default)]
struct Further {
    answers: Vec<Answer>,
    free: u16,
}

impl Answers {
    pub fn new(version: Version) -> Self {
        Self { first: boxed(Answer::EMPTY), version, further: Box::default() }
    }

    #[inline(always)]
    pub fn get(&self, cell: CellIndex, z: i16) -> Option<&Answer> {
        let mut answer = &self.first[cell.get()];
        while answer.z != z {
            answer = self.further.answers.get(usize::from(answer.next).wrapping_sub(1))?;
        }
        (answer.source != Source::Empty).then_some(answer)
    }

    /// Starts to fetch the answers north and south of a cell, which a search is about to want. Each row is in another
    /// cache line, and a search cannot go on until it has the answer.
    #[inline(always)]
    pub fn prefetch_near(&self, cell: CellIndex) {
        for rows in [-2_i8, -1, 1, 2] {
            prefetch(&self.first[usize::from(cell.0.wrapping_add_signed(rows * SIDE as i8))]);
        }
    }

    /// Adds the answer for a height that has none.
    #[inline]
    pub fn put(&mut self, cell: CellIndex, answer: Answer) {
        let first = &mut self.first[cell.get()];
        if first.source == Source::Empty {
            *first = answer;
        } else if self.further.chain(first.next).count() + 1 < MAX_HEIGHTS_A_CELL {
            first.next = self.further.add(Answer { next: first.next, ..answer });
        }
    }

    /// Drops a cell's answers, and says how many there were.
    pub fn forget(&mut self, cell: CellIndex) -> u64 {
        let first = std::mem::replace(&mut self.first[cell.get()], Answer::EMPTY);
        let (mut link, mut count) = (first.next, u64::from(first.source != Source::Empty));
        while let Some(answer) = self.further.answers.get_mut(usize::from(link).wrapping_sub(1)) {
            let next = std::mem::replace(&mut answer.next, self.further.free);
            (self.further.free, link, count) = (link, next, count + 1);
        }
        count
    }

    pub fn bytes(&self) -> usize {
        size_of::<Answer>() * (CELLS + self.further.answers.capacity()) + size_of::<Further>()
    }
}

impl Further {
    fn chain(&self, link: u16) -> impl Iterator<Item = &Answer> {
        let at = |link: u16| self.answers.get(usize::from(link).wrapping_sub(1));
        std::iter::successors(at(link), move |answer| at(answer.next))
    }

    fn add(&mut self, answer: Answer) -> u16 {
        let link = self.free;
        if let Some(slot) = self.answers.get_mut(usize::from(link).wrapping_sub(1)) {
            self.free = std::mem::replace(slot, answer).next;
            return link;
        }
        self.answers.push(answer);
        self.answers.len() as u16
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline(always)]
fn prefetch(answer: &Answer) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program can see.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(answer).cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch(_: &Answer) {}
