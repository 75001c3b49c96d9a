//! What a bake stores for one sector of 16 x 16 cells.
//!
//! As in the file, each value is kept in a *plane*: an array with one byte for each of the 256 cells, row by row.
//!
//! A cell has a *main entry*, with the steps from its lowest surface. A cell with several surfaces also has *strata*,
//! an entry for each. A cell with water well above or below its main entry also has a *swim entry*.

use std::fmt;

use swb_rules::{Area, Cell, Direction, Directions, MapSize, Steps};

/// Cells along a sector's side.
pub const SIDE: usize = 16;

/// Cells in a sector.
pub const CELLS: usize = SIDE * SIDE;

/// How many surfaces of a cell a bake looks at, counting the ground. The server ignores any after these.
pub const MAX_SURFACES: usize = 16;

/// An entry serves a lookup from this far above or below its height. Any further, and a step up could be wrongly
/// allowed or refused, since what can be climbed changes exactly there.
pub const HEIGHT_TOLERANCE: u16 = 2;

/// The water height of a cell with no swim entry.
pub const NO_WATER: i8 = i8::MIN;

pub(crate) const NO_STRATA: u16 = u16::MAX;
pub(crate) const MAX_STRATA_BYTES: usize = 65_535;
pub(crate) const ENTRY_BYTES: usize = 19;

/// The place of a sector, and so of its chunk, counted in sectors from the map's north-west corner. Places sort row
/// by row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct ChunkPos {
    /// The row.
    pub y: u16,
    /// The column.
    pub x: u16,
}

impl ChunkPos {
    /// The sector in column `x` and row `y`.
    #[inline]
    pub const fn new(x: u16, y: u16) -> Self {
        Self { y, x }
    }

    /// The sector that holds a cell of a map.
    #[inline]
    pub const fn of(cell: Cell) -> Self {
        Self::new((cell.x >> 4) as u16, (cell.y >> 4) as u16)
    }

    /// The columns and the rows of sectors that a map has.
    #[inline]
    pub const fn grid(size: MapSize) -> (u16, u16) {
        (size.width.div_ceil(SIDE as u16), size.height.div_ceil(SIDE as u16))
    }

    /// Every sector of a map, row by row.
    pub fn all(size: MapSize) -> impl Iterator<Item = Self> {
        let (columns, rows) = Self::grid(size);
        (0..rows).flat_map(move |y| (0..columns).map(move |x| Self::new(x, y)))
    }

    /// The sectors of a map that an area reaches into, row by row.
    #[inline]
    pub fn within(size: MapSize, area: Area) -> impl Iterator<Item = Self> {
        let on_map = area.overlap(size.area()).map(|area| (Self::of(area.first), Self::of(area.last)));
        let (columns, rows) = on_map.map_or((0..0, 0..0), |(first, last)| (first.x..last.x + 1, first.y..last.y + 1));
        rows.flat_map(move |y| columns.clone().map(move |x| Self::new(x, y)))
    }

    /// The sector's north-west cell.
    #[inline]
    pub const fn origin(self) -> Cell {
        Cell::new(self.x as i32 * SIDE as i32, self.y as i32 * SIDE as i32)
    }

    /// All its cells.
    #[inline]
    pub const fn area(self) -> Area {
        Area { first: self.origin(), last: self.cell(CellIndex(u8::MAX)) }
    }

    /// One of its cells.
    #[inline]
    pub const fn cell(self, index: CellIndex) -> Cell {
        self.origin().offset((index.0 % 16) as i32, (index.0 / 16) as i32)
    }
}

impl fmt::Display for ChunkPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "chunk ({}, {})", self.x, self.y)
    }
}

/// A cell's number in its sector, row by row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CellIndex(pub u8);

impl CellIndex {
    /// The number of a map's cell in the sector that holds it.
    #[inline]
    pub const fn of(cell: Cell) -> Self {
        Self(((cell.y & 15) << 4 | cell.x & 15) as u8)
    }

    /// Every cell, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=u8::MAX).map(Self)
    }

    /// The number, to index a plane with.
    #[inline]
    pub const fn get(self) -> usize {
        self.0 as usize
    }
}

/// One mover's steps from one height, as stored. The rule against cutting corners is not yet applied, and a height
/// that does not fit a byte has wrapped round.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Landings {
    /// The directions that have a landing.
    pub mask: Directions,
    /// The landing in each direction from north, or 0 where there is none.
    pub heights: [i8; 8],
}

impl From<Steps> for Landings {
    fn from(steps: Steps) -> Self {
        Self { mask: steps.open(), heights: Direction::ALL.map(|d| steps.landing(d).map_or(0, |z| z as i8)) }
    }
}

impl From<Landings> for Steps {
    #[inline]
    fn from(landings: Landings) -> Self {
        Self::new(landings.mask, landings.heights.map(i16::from))
    }
}

/// The steps from one height of a cell: its main entry, or a stratum.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Entry {
    /// The height.
    pub z: i8,
    /// For a mover that walks and cannot swim.
    pub walk: Landings,
    /// For a mover that swims and cannot walk.
    pub swim: Landings,
}

impl Entry {
    fn to_bytes(self) -> [u8; ENTRY_BYTES] {
        let mut bytes = [0; ENTRY_BYTES];
        bytes[..3].copy_from_slice(&[self.z as u8, self.walk.mask.0, self.swim.mask.0]);
        bytes[3..11].copy_from_slice(&self.walk.heights.map(i8::cast_unsigned));
        bytes[11..].copy_from_slice(&self.swim.heights.map(i8::cast_unsigned));
        bytes
    }

    fn from_bytes(bytes: &[u8; ENTRY_BYTES]) -> Self {
        let landings = |mask: usize, first: usize| Landings {
            mask: Directions(bytes[mask]),
            heights: std::array::from_fn(|direction| bytes[first + direction] as i8),
        };
        Self { z: bytes[0] as i8, walk: landings(1, 3), swim: landings(2, 11) }
    }
}

/// A swimmer's steps from water that is well above or below a cell's main entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SwimEntry {
    /// The water's height.
    pub z: i8,
    /// The steps from it.
    pub swim: Landings,
}

/// One mover's [`Landings`] for every cell of a sector.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layer {
    /// Each cell's mask.
    pub masks: [u8; CELLS],
    /// For each direction, each cell's landing.
    pub heights: [[i8; CELLS]; 8],
}

impl Layer {
    /// No steps from any cell.
    pub const EMPTY: Self = Self { masks: [0; CELLS], heights: [[0; CELLS]; 8] };

    /// One cell's landings.
    #[inline]
    pub fn get(&self, cell: CellIndex) -> Landings {
        let heights = std::array::from_fn(|direction| self.heights[direction][cell.get()]);
        Landings { mask: Directions(self.masks[cell.get()]), heights }
    }

    /// Replaces one cell's landings.
    #[inline]
    pub fn set(&mut self, cell: CellIndex, landings: Landings) {
        self.masks[cell.get()] = landings.mask.0;
        for (plane, height) in self.heights.iter_mut().zip(landings.heights) {
            plane[cell.get()] = height;
        }
    }

    fn fill(&mut self, landings: Landings) {
        self.masks.fill(landings.mask.0);
        for (plane, height) in self.heights.iter_mut().zip(landings.heights) {
            plane.fill(height);
        }
    }

    #[inline(always)]
    fn is_uniform(&self) -> bool {
        is_filled(&self.masks, self.masks[0]) && self.heights.iter().all(|plane| is_filled(plane, plane[0]))
    }
}

/// Whether every cell has this value. It has no early exit, so that it compiles to vector instructions.
#[inline(always)]
pub(crate) fn is_filled<T: Copy + PartialEq>(plane: &[T; CELLS], value: T) -> bool {
    plane.iter().fold(true, |same, &other| same & (other == value))
}

/// All that a bake holds for one sector.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chunk {
    /// Its place.
    pub position: ChunkPos,
    /// The height of each cell's main entry.
    pub heights: [i8; CELLS],
    /// The main entries of the walker.
    pub walk: Layer,
    /// The main entries of the swimmer.
    pub swim: Layer,
    /// The height of each cell's swim entry, or [`NO_WATER`].
    pub water_heights: [i8; CELLS],
    /// The swim entries; empty for a cell that has none.
    pub water: Layer,
    pub(crate) strata_offsets: [u16; CELLS],
    pub(crate) strata: Vec<u8>,
}

impl Default for Chunk {
    fn default() -> Self {
        Self {
            position: ChunkPos::default(),
            heights: [0; CELLS],
            walk: Layer::EMPTY,
            swim: Layer::EMPTY,
            water_heights: [NO_WATER; CELLS],
            water: Layer::EMPTY,
            strata_offsets: [NO_STRATA; CELLS],
            strata: Vec::new(),
        }
    }
}

impl Chunk {
    /// A cell's main entry.
    #[inline]
    pub fn entry(&self, cell: CellIndex) -> Entry {
        Entry { z: self.heights[cell.get()], walk: self.walk.get(cell), swim: self.swim.get(cell) }
    }

    /// Replaces a cell's main entry.
    pub fn set_entry(&mut self, cell: CellIndex, entry: Entry) {
        self.heights[cell.get()] = entry.z;
        self.walk.set(cell, entry.walk);
        self.swim.set(cell, entry.swim);
    }

    /// A cell's swim entry.
    #[inline]
    pub fn swim_entry(&self, cell: CellIndex) -> Option<SwimEntry> {
        let z = self.water_heights[cell.get()];
        (z != NO_WATER).then(|| SwimEntry { z, swim: self.water.get(cell) })
    }

    /// Replaces a cell's swim entry.
    #[inline]
    pub fn set_swim_entry(&mut self, cell: CellIndex, entry: Option<SwimEntry>) {
        self.water_heights[cell.get()] = entry.map_or(NO_WATER, |entry| entry.z);
        self.water.set(cell, entry.map(|entry| entry.swim).unwrap_or_default());
    }

    /// A cell's strata, lowest first. A cell with one surface has none.
    #[inline]
    pub fn strata(&self, cell: CellIndex) -> impl ExactSizeIterator<Item = Entry> {
        let offset = self.strata_offsets[cell.get()];
        let list = self.strata.get(usize::from(offset)..).filter(|_| offset != NO_STRATA);
        let (&count, entries) = list.and_then(<[u8]>::split_first).unwrap_or((&0, &[]));
        entries.as_chunks().0.iter().take(count.into()).map(Entry::from_bytes)
    }

    /// Stores a cell's strata, unless they would overflow the chunk's room for them. Call it in order of cell.
    #[inline]
    pub fn push_strata(&mut self, cell: CellIndex, strata: &[Entry]) {
        if let Ok(count @ 1..) = u8::try_from(strata.len())
            && self.has_room_for_strata(strata.len())
        {
            self.strata_offsets[cell.get()] = self.strata.len() as u16;
            self.strata.push(count);
            self.strata.extend(strata.iter().flat_map(|stratum| stratum.to_bytes()));
        }
    }

    /// Whether one more cell with so many strata would fit.
    #[inline]
    pub fn has_room_for_strata(&self, count: usize) -> bool {
        count.saturating_mul(ENTRY_BYTES) < MAX_STRATA_BYTES.saturating_sub(self.strata.len())
    }

    /// Whether any cell has strata.
    #[inline]
    pub fn has_strata(&self) -> bool {
        !self.strata.is_empty()
    }

    /// Whether any cell has a swim entry.
    #[inline(always)]
    pub fn has_swim_entries(&self) -> bool {
        !is_filled(&self.water_heights, NO_WATER)
    }

    /// The entry that all cells share, if that is all that the chunk holds.
    #[inline(always)]
    pub fn uniform(&self) -> Option<Entry> {
        let same = is_filled(&self.heights, self.heights[0]) && self.walk.is_uniform() && self.swim.is_uniform();
        (same && !self.has_strata() && !self.has_swim_entries()).then(|| self.entry(CellIndex(0)))
    }

    /// The cells for which two chunks hold anything different.
    pub fn differing_cells(&self, other: &Self) -> impl Iterator<Item = CellIndex> {
        CellIndex::all().filter(|&cell| {
            self.entry(cell) != other.entry(cell)
                || self.swim_entry(cell) != other.swim_entry(cell)
                || !self.strata(cell).eq(other.strata(cell))
        })
    }

    /// Takes away all swim entries and strata.
    #[inline(always)]
    pub fn clear_extras(&mut self) {
        if self.has_swim_entries() {
            self.water_heights = [NO_WATER; CELLS];
            self.water = Layer::EMPTY;
        }
        if self.has_strata() {
            self.strata_offsets = [NO_STRATA; CELLS];
            self.strata.clear();
        }
    }

    pub(crate) fn fill(&mut self, entry: Entry) {
        self.heights.fill(entry.z);
        self.walk.fill(entry.walk);
        self.swim.fill(entry.swim);
    }
}
