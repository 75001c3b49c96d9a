//! Reads a sector's positions, and a walker's steps from them, out of a bake alone.
//!
//! A bake has an entry for every cell, even inside a wall. So an entry counts as a position only if some neighbour has a
//! step that lands on it.

use swb_format::{CellIndex, Chunk, ChunkPos, Landings, Reader, Unpacker};
use swb_rules::{Cell, Direction, Mover, Steps};

use super::{
    GraphError,
    survey::{SPAN, Survey, Surveyor},
};

/// Decoded chunks are kept in so many rows and columns, which hold those round the sectors that are read together.
const KEPT_ROWS: u16 = 4;
const KEPT_COLUMNS: u16 = 32;

/// Cells along the side of a sector with two rings. The outer ring tells which entries of the inner one count.
const WIDE_SPAN: usize = SPAN + 2;

pub(super) struct BakeSurveyor<'a, D> {
    bake: &'a Reader<D>,
    unpacker: Unpacker,
    kept: Vec<Kept>,
    /// The walker's entries for the sector and two rings, cell by cell, with where each cell's start.
    entries: Vec<(i8, Landings)>,
    starts: Vec<usize>,
}

#[derive(Default)]
struct Kept {
    sector: Option<ChunkPos>,
    /// False also if the bake lacks the chunk.
    has_steps: bool,
    is_baked: bool,
    chunk: Box<Chunk>,
}

fn place_of(sector: ChunkPos) -> usize {
    usize::from(sector.y % KEPT_ROWS * KEPT_COLUMNS + sector.x % KEPT_COLUMNS)
}

impl<'a, D: AsRef<[u8]>> BakeSurveyor<'a, D> {
    pub fn new(bake: &'a Reader<D>) -> Self {
        let kept = (0..KEPT_ROWS * KEPT_COLUMNS).map(|_| Kept::default()).collect();
        Self { bake, unpacker: Unpacker::default(), kept, entries: Vec::new(), starts: Vec::new() }
    }

    /// Decodes a chunk unless it is kept, and says whether a walker has any step in it.
    fn load(&mut self, sector: ChunkPos) -> Result<bool, GraphError> {
        let kept = &mut self.kept[place_of(sector)];
        if kept.sector.replace(sector) != Some(sector) {
            kept.is_baked = self.bake.read(sector, &mut self.unpacker, &mut kept.chunk).map_err(GraphError::Damaged)?;
            kept.has_steps = kept.is_baked && (kept.chunk.has_strata() || kept.chunk.walk.masks != [0; _]);
        }
        Ok(kept.has_steps)
    }

    fn list_entries(&mut self, cell: Cell) {
        let (kept, index) = (&self.kept[place_of(ChunkPos::of(cell))], CellIndex::of(cell));
        if kept.is_baked && kept.sector == Some(ChunkPos::of(cell)) && self.bake.extent().contains(cell) {
            let (chunk, first) = (&*kept.chunk, self.entries.len());
            if chunk.has_strata() {
                self.entries.extend(chunk.strata(index).map(|entry| (entry.z, entry.walk)));
                self.entries[first..].sort_by_key(|&(z, _)| z);
            }
            if self.entries.len() == first {
                self.entries.push((chunk.heights[index.get()], chunk.walk.get(index)));
            }
        }
        self.starts.push(self.entries.len());
    }

    /// The entries of a cell of the survey, or of one that is so far from it.
    #[inline(always)]
    fn entries(&self, cell: usize, (dx, dy): (i32, i32)) -> &[(i8, Landings)] {
        let wide = (cell / SPAN + 1) * WIDE_SPAN + cell % SPAN + 1;
        let wide = wide.wrapping_add_signed((dy * WIDE_SPAN as i32 + dx) as isize);
        &self.entries[self.starts[wide]..self.starts[wide + 1]]
    }

    fn is_landed_on(&self, cell: usize, z: i8) -> bool {
        Direction::ALL.into_iter().any(|way| {
            let lands = |(_, it): &(i8, Landings)| it.mask.contains(way) && it.heights[way.index()] == z;
            self.entries(cell, way.opposite().offset()).iter().any(lands)
        })
    }
}

impl<D: AsRef<[u8]>> Surveyor for BakeSurveyor<'_, D> {
    fn read(&mut self, sector: ChunkPos, survey: &mut Survey) -> Result<(), GraphError> {
        let mut has_steps = false;
        for near in super::level::sectors_in(self.bake.extent(), sector.area().widened(1)) {
            has_steps |= self.load(near)?;
        }
        survey.heights.clear();
        if !has_steps {
            survey.starts.fill(0);
            return Ok(());
        }
        self.entries.clear();
        self.starts.clear();
        self.starts.push(0);
        sector.area().widened(2).cells().for_each(|cell| self.list_entries(cell));
        for cell in 0..SPAN * SPAN {
            for &(z, _) in self.entries(cell, (0, 0)).iter().filter(|&&(z, _)| self.is_landed_on(cell, z)) {
                if survey.heights[survey.starts[cell] as usize..].last() != Some(&z.into()) {
                    survey.heights.push(z.into());
                }
            }
            survey.starts[cell + 1] = survey.heights.len() as u32;
        }
        survey.begin_steps(sector)?;
        for cell in Survey::own_cells() {
            for position in survey.range(cell) {
                let mut entries = self.entries(cell, (0, 0)).iter();
                let Some(&(_, landings)) = entries.find(|it| survey.heights[position] == it.0.into()) else { continue };
                let steps = Steps::from(landings).only(Mover::CREATURE.past_corners(landings.mask));
                let is_stored = |&(way, z): &(Direction, i16)| {
                    survey.heights[survey.range(Survey::neighbour(cell, way))].contains(&z)
                };
                let steps = steps.only(steps.iter().filter(is_stored).map(|(way, _)| way).collect());
                survey.set_steps(cell, position, steps);
            }
        }
        Ok(())
    }
}
