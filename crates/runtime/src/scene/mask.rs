//! A set of a sector's cells.

use swb_format::{ChunkPos, SIDE};
use swb_rules::{Area, Cell};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct Mask(pub [u16; SIDE]);

impl Mask {
    /// The part of an area that lies in a sector.
    pub fn of(area: Area, sector: ChunkPos) -> Self {
        let mut mask = Self::default();
        mask.add(area, sector);
        mask
    }

    pub fn add(&mut self, area: Area, sector: ChunkPos) {
        if let Some(Area { first, last }) = area.overlap(sector.area()) {
            let bits = u16::MAX << (first.x & 15) & u16::MAX >> (15 - (last.x & 15));
            self.0[first.y as usize % SIDE..=last.y as usize % SIDE].iter_mut().for_each(|row| *row |= bits);
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] | other.0[y]))
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.y as usize % SIDE] >> (cell.x & 15) & 1 == 1
    }
}
