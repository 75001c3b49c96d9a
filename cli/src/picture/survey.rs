//! What sort of cell each is, told from a bake alone.
//!
//! A bake lists steps out of every cell, the inside of a wall included. So a cell counts as open only if some neighbour
//! has a step into it.

use anyhow::{Result, ensure};
use swb_format::{CellIndex, Chunk, ChunkPos, Entry, Unpacker};
use swb_rules::{Area, Cell, Directions};

use super::{
    Canvas, Colour,
    canvas::{MAX_PIXELS, cell_count, sides},
    look::{self, Look},
};
use crate::bake_file::BakeReader;

#[derive(Clone, Copy, Default)]
struct Mark {
    /// The lowest and the highest stored height; `None` if the chunk is not baked.
    heights: Option<(i8, i8)>,
    is_walked_into: bool,
    is_swum_into: bool,
}

pub struct Survey {
    pub area: Area,
    marks: Vec<Mark>,
}

/// A cell's strata, or else its main entry.
pub fn floors(chunk: &Chunk, cell: CellIndex) -> impl Iterator<Item = Entry> {
    let strata = chunk.strata(cell);
    (strata.len() == 0).then(|| chunk.entry(cell)).into_iter().chain(strata)
}

impl Survey {
    /// The outer error is an area that is too large; the inner one, a damaged bake.
    pub fn new(reader: &BakeReader, area: Area) -> Result<Result<Self, swb_format::Error>> {
        let cells = cell_count(area);
        ensure!(cells <= MAX_PIXELS, "{cells} cells are past a picture's limit of {MAX_PIXELS}; draw a smaller area");
        let mut survey = Self { area, marks: vec![Mark::default(); cells as usize] };
        let (mut unpacker, mut chunk) = (Unpacker::default(), Chunk::default());
        let is_near = |at: &ChunkPos| area.widened(1).overlap(at.area()).is_some();
        let read = reader.positions().filter(is_near).try_for_each(|position| {
            reader.read(position, &mut unpacker, &mut chunk)?;
            CellIndex::all().for_each(|cell| survey.add(&chunk, cell));
            Ok(())
        });
        Ok(read.map(|()| survey))
    }

    fn add(&mut self, chunk: &Chunk, index: CellIndex) {
        let (cell, number) = (chunk.position.cell(index), index.get());
        let (mut walk, mut swim) = (chunk.walk.masks[number], chunk.swim.masks[number] | chunk.water.masks[number]);
        let mut top = chunk.heights[number];
        for entry in chunk.strata(index) {
            (walk, swim, top) = (walk | entry.walk.mask.0, swim | entry.swim.mask.0, entry.z);
        }
        if let Some(own) = self.number(cell) {
            self.marks[own].heights = Some((chunk.heights[number], top));
        }
        for direction in Directions(walk | swim).iter() {
            if let Some(next) = self.number(cell.neighbour(direction)) {
                self.marks[next].is_walked_into |= Directions(walk).contains(direction);
                self.marks[next].is_swum_into |= Directions(swim).contains(direction);
            }
        }
    }

    /// A cell's place in the area, row by row.
    #[inline]
    pub(super) fn number(&self, cell: Cell) -> Option<usize> {
        let Area { first, .. } = self.area;
        let number = || (cell.y - first.y) as usize * sides(self.area).0 as usize + (cell.x - first.x) as usize;
        self.area.contains(cell).then(number)
    }

    pub(super) fn look(&self, cell: Cell) -> Look {
        match self.number(cell).map(|number| self.marks[number]).unwrap_or_default() {
            Mark { heights: None, .. } => Look::NotBaked,
            Mark { heights: Some((lowest, highest)), is_walked_into, .. } if is_walked_into || lowest != highest => {
                Look::of_surfaces(lowest.into(), highest.into())
            }
            Mark { is_swum_into: true, .. } => Look::Water,
            _ => Look::Blocked,
        }
    }

    pub(super) fn has_strata(&self, cell: Cell) -> bool {
        self.number(cell)
            .and_then(|number| self.marks[number].heights)
            .is_some_and(|(lowest, highest)| lowest != highest)
    }

    /// Paints the terrain, and gives its key.
    pub fn paint(&self, canvas: &mut Canvas) -> Vec<(Colour, String)> {
        look::paint(canvas, |cell| self.look(cell))
    }
}
