//! A value for each sector of a map, stored only for the sectors that are in use.
//!
//! Most sectors hold nothing. So each has just a number in a directory, which is its place in a list of values.

use swb_format::ChunkPos;
use swb_rules::{Area, Cell, MapSize};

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

/// The sectors of a map that an area reaches into.
#[inline]
pub(crate) fn sectors_of(size: MapSize, area: Area) -> impl Iterator<Item = ChunkPos> {
    let on_map = area.overlap(size.area()).map(|area| (ChunkPos::of(area.first), ChunkPos::of(area.last)));
    let (columns, rows) = on_map.map_or((0..0, 0..0), |(first, last)| (first.x..last.x + 1, first.y..last.y + 1));
    rows.flat_map(move |y| columns.clone().map(move |x| ChunkPos::new(x, y)))
}
