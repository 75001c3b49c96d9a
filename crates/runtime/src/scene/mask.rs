//! Sets of cells, one bit for each: those of a sector, and those of a sector with the ring of cells round it.

use swb_format::{ChunkPos, SIDE};
use swb_rules::{Area, Cell};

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
