//! Keeping something for each sector of a map, and a bit for each cell of a sector.

use swb_format::{ChunkPos, SIDE};
use swb_rules::{Area, Cell, MapSize};

/// A value for each sector of a map, stored only for the sectors that are in use.
///
/// Most sectors hold nothing. So each has just a number in a directory, which is its place in a list of values.
pub(super) struct Grid<T> {
    size: MapSize,
    columns: usize,
    /// Each sector's place in `sectors`, row by row. Unused sectors all have place 0, which holds an empty value, so
    /// reading one needs no special case.
    directory: Vec<u32>,
    sectors: Vec<T>,
    /// Places in `sectors` whose sector has fallen out of use.
    free: Vec<u32>,
}

impl<T: Default> Grid<T> {
    pub fn new(size: MapSize) -> Self {
        let (columns, rows) = ChunkPos::grid(size);
        let directory = vec![0; usize::from(columns) * usize::from(rows)];
        Self { size, columns: columns.into(), directory, sectors: vec![T::default()], free: Vec::new() }
    }

    pub fn size(&self) -> MapSize {
        self.size
    }

    /// The sector of a cell, unless the cell is off the map.
    #[inline]
    pub fn sector_of(&self, cell: Cell) -> Option<ChunkPos> {
        self.size.contains(cell).then(|| ChunkPos::of(cell))
    }

    /// Whether no sector is in use: every place is free but place 0.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.sectors.len() == self.free.len() + 1
    }

    /// The sector of a cell, or the empty one if the cell is off the map.
    #[inline(always)]
    pub fn at(&self, cell: Cell) -> &T {
        let place = if self.size.contains(cell) { self.directory[self.number(ChunkPos::of(cell))] } else { 0 };
        &self.sectors[place as usize]
    }

    /// The sector of a cell, if it has anything on it.
    #[inline(always)]
    pub fn used(&self, cell: Cell) -> Option<&T> {
        if self.is_empty() || !self.size.contains(cell) {
            return None;
        }
        let place = self.directory[self.number(ChunkPos::of(cell))];
        (place != 0).then(|| &self.sectors[place as usize])
    }

    /// Changes a sector of the map. `change` returns whether the sector is still in use. If it is not, its value is
    /// later handed to another sector without being reset, so `change` must have left it empty.
    pub fn edit(&mut self, sector: ChunkPos, change: impl FnOnce(&mut T) -> bool) {
        let number = self.number(sector);
        if self.directory[number] == 0 {
            self.directory[number] = self.free.pop().unwrap_or_else(|| {
                self.sectors.push(T::default());
                self.sectors.len() as u32 - 1
            });
        }
        if !change(&mut self.sectors[self.directory[number] as usize]) {
            self.free.push(std::mem::take(&mut self.directory[number]));
        }
    }

    /// A sector's index in `directory`.
    #[inline(always)]
    fn number(&self, sector: ChunkPos) -> usize {
        usize::from(sector.y) * self.columns + usize::from(sector.x)
    }
}

/// Some of a sector's cells, row by row. Only a cell's place within its sector is looked at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct Mask(pub [u16; SIDE]);

impl Mask {
    /// The part of an area that lies in a sector.
    pub fn of(area: Area, sector: ChunkPos) -> Self {
        let mut mask = Self::default();
        if let Some(Area { first, last }) = area.overlap(sector.area()) {
            let bits = u16::MAX << (first.x & 15) & u16::MAX >> (15 - (last.x & 15));
            mask.0[first.y as usize % SIDE..=last.y as usize % SIDE].fill(bits);
        }
        mask
    }

    pub fn insert(&mut self, cell: Cell) {
        self.0[cell.y as usize % SIDE] |= 1 << (cell.x & 15);
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] | other.0[y]))
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] & other.0[y]))
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.y as usize % SIDE] >> (cell.x & 15) & 1 == 1
    }

    pub fn cells(self, sector: ChunkPos) -> impl Iterator<Item = Cell> + Clone {
        sector.area().cells().filter(move |&cell| self.contains(cell))
    }
}

/// Some of the cells of a sector and of the ring round it. With the ring, a sector knows what is beside each of its
/// own cells, and a step need not look at another sector.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct RingedMask([u32; SIDE + 2]);

impl RingedMask {
    /// Adds or removes a cell. One beyond the ring is ignored.
    #[inline]
    pub fn set(&mut self, sector: ChunkPos, cell: Cell, is_in: bool) {
        let corner = sector.origin().offset(-1, -1);
        if sector.area().widened(1).contains(cell) {
            let (x, row) = (cell.x - corner.x, &mut self.0[(cell.y - corner.y) as usize]);
            *row = *row & !(1 << x) | u32::from(is_in) << x;
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it has a cell of the sector itself.
    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.y as usize % SIDE + 1] >> ((cell.x & 15) + 1) & 1 == 1
    }

    /// The square of nine round a cell of the sector: three rows from the north, each with its west cell in bit 0.
    #[inline(always)]
    pub fn around(&self, cell: Cell) -> [u8; 3] {
        [0, 1, 2].map(|dy| (self.0[cell.y as usize % SIDE + dy] >> (cell.x & 15)) as u8 & 7)
    }

    /// The sector's cells that are in the set, or beside a cell that is.
    pub fn widened(&self) -> Mask {
        Mask(std::array::from_fn(|y| {
            let rows = self.0[y] | self.0[y + 1] | self.0[y + 2];
            (rows | rows >> 1 | rows >> 2) as u16
        }))
    }
}
