//! What sort of cell each is, told from a bake alone.
//!
//! A bake lists steps out of every cell, the inside of a wall included. So a cell counts as open only if some neighbour
//! has a step into it.

use swb_format::{CELLS, CellIndex, Chunk, Reader, Unpacker};
use swb_shard::{Area, Cell, ChunkPos, Directions};

use crate::{
    canvas::{MAX_PIXELS, PictureError, cell_count},
    look::Look,
};

#[derive(Clone, Copy, Default)]
struct Mark {
    lowest: i8,
    /// The height of the surface to be shown.
    shown: i8,
    /// Some of the constants below.
    facts: u8,
}

const WALKED_INTO: u8 = 1;
const SWUM_INTO: u8 = 2;
const HAS_STRATA: u8 = 4;

pub struct Survey {
    area: Area,
    /// The marks of each sector of the area, row by row. A sector that is not baked takes no room.
    sectors: Vec<Option<Box<[Mark; CELLS]>>>,
    first_sector: ChunkPos,
    sectors_across: usize,
}

impl Survey {
    /// Of a cell's surfaces it shows the one nearest `height`, or else the highest.
    pub fn new(reader: &Reader<impl AsRef<[u8]>>, area: Area, height: Option<i8>) -> Result<Self, PictureError> {
        let cells = cell_count(area);
        if cells > MAX_PIXELS {
            return Err(PictureError::TooManyCells(cells));
        }
        let (first, last) = (ChunkPos::of(area.first), ChunkPos::of(area.last));
        let all = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ChunkPos::new(x, y)));
        let sectors = all.map(|sector| reader.contains(sector).then(|| Box::new([Mark::default(); CELLS]))).collect();
        let mut survey = Self { area, sectors, first_sector: first, sectors_across: usize::from(last.x - first.x) + 1 };
        let (mut unpacker, mut chunk) = (Unpacker::default(), Chunk::default());
        let is_near = |at: &ChunkPos| area.widened(1).overlap(at.area()).is_some();
        for position in reader.positions().filter(is_near) {
            reader.read(position, &mut unpacker, &mut chunk)?;
            CellIndex::all().for_each(|cell| survey.add(&chunk, cell, height.unwrap_or(i8::MAX)));
        }
        Ok(survey)
    }

    fn add(&mut self, chunk: &Chunk, index: CellIndex, height: i8) {
        let (cell, number) = (chunk.position.cell(index), index.get());
        let (mut walk, mut swim) = (chunk.walk.masks[number], chunk.swim.masks[number] | chunk.water.masks[number]);
        let (lowest, mut shown, mut facts) = (chunk.heights[number], chunk.heights[number], 0);
        for entry in chunk.strata(index) {
            (walk, swim) = (walk | entry.walk.mask.0, swim | entry.swim.mask.0);
            facts |= if entry.z == lowest { 0 } else { HAS_STRATA };
            shown = std::cmp::min_by_key(shown, entry.z, |z| z.abs_diff(height));
        }
        if let Some(own) = self.mark_mut(cell) {
            *own = Mark { lowest, shown, facts: own.facts | facts };
        }
        for direction in Directions(walk | swim).iter() {
            if let Some(next) = self.mark_mut(cell.neighbour(direction)) {
                next.facts |= u8::from(Directions(walk).contains(direction)) * WALKED_INTO;
                next.facts |= u8::from(Directions(swim).contains(direction)) * SWUM_INTO;
            }
        }
    }

    #[inline]
    fn sector_number(&self, cell: Cell) -> Option<usize> {
        let (sector, first) = (ChunkPos::of(cell), self.first_sector);
        self.area
            .contains(cell)
            .then(|| usize::from(sector.y - first.y) * self.sectors_across + usize::from(sector.x - first.x))
    }

    #[inline]
    fn mark(&self, cell: Cell) -> Option<Mark> {
        Some(self.sectors[self.sector_number(cell)?].as_ref()?[CellIndex::of(cell).get()])
    }

    #[inline]
    fn mark_mut(&mut self, cell: Cell) -> Option<&mut Mark> {
        let number = self.sector_number(cell)?;
        Some(&mut self.sectors[number].as_mut()?[CellIndex::of(cell).get()])
    }

    pub fn look(&self, cell: Cell) -> Look {
        match self.mark(cell) {
            None => Look::NotBaked,
            Some(Mark { lowest, shown, facts }) if facts & (WALKED_INTO | HAS_STRATA) != 0 => {
                Look::of_surfaces(lowest.into(), shown.into())
            }
            Some(Mark { facts, .. }) if facts & SWUM_INTO != 0 => Look::Water,
            Some(_) => Look::Blocked,
        }
    }
}
