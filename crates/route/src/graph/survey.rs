//! Reads a sector's positions, and the steps from them, out of a world or a bake.

use std::ops::Range;

use rustc_hash::FxHashMap;
use swb_format::{CellIndex, Chunk, ChunkPos, Landings, Reader, SIDE, Unpacker};
use swb_rules::{
    Abilities, Cell, Column, Direction, Directions, Ground, Mover, STEP_HEIGHT, Steps, Tile, Traits,
    step::{Footing, Rule},
};
use swb_runtime::{Query, World};

/// Why a graph cannot be built, or cannot answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// The graph would pass [its limit](crate::GraphOptions::memory_limit), which is given in bytes.
    #[error(
        "the map is too large or too broken up for a graph of at most {} MB; plain searches still work",
        *.0 as f64 / 1e6
    )]
    TooLarge(usize),
    /// This sector has more than 16,384 positions, which is 64 floors on every cell.
    #[error(
        "the sector at {} has more than the graph's limit of {} places to stand; remove some of its floors",
        .0.origin(),
        MAX_POSITIONS
    )]
    TooManyFloors(ChunkPos),
    /// The map has a way, barriers close it, and the search for another has met its limit.
    #[error(
        "a locked door or a private house is in the way, and any way round it is too long to search for; ask in stages"
    )]
    TooFarRound,
    /// A chunk of the bake cannot be read.
    #[error("{0}")]
    Damaged(#[source] swb_format::FormatError),
    /// The world's multis or items have changed since the graph was last updated, or it is another world.
    #[error("the graph is not of this world as it is now; update it first")]
    Outdated,
    /// The request is for a mover that the graph does not [serve](crate::Graph::serves).
    #[error("the graph is for another sort of mover; build one for this mover")]
    OtherMover,
    /// The caller has ended the making of an [`Atlas`](crate::Atlas).
    #[error("the work was cancelled")]
    Cancelled,
}

/// The most positions that a sector may have.
const MAX_POSITIONS: usize = 1 << 14;

/// Cells along the side of a sector with the ring of cells round it.
const SPAN: usize = SIDE + 2;

const CELL_COUNT: usize = SPAN * SPAN;

/// Enough for the terrain of the sectors round those being read.
const CACHE_BYTES: usize = 1_000_000;

/// The positions of a sector and its ring. Cells are numbered row by row, the ring included.
#[derive(Clone, PartialEq)]
pub(super) struct Survey {
    /// Where each cell's heights start, and where the last one's end.
    pub starts: [u32; CELL_COUNT + 1],
    /// Each cell's heights, from the lowest up.
    pub heights: Vec<i16>,
    /// The steps from each of those, with the corner rule applied. The ring has none.
    pub steps: Vec<Directions>,
    /// Where each step onto a cell with several heights lands.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Choice {
    /// The step is from this cell, and this place in `heights`.
    pub cell: usize,
    pub position: usize,
    pub direction: Direction,
    pub z: i16,
}

pub(super) trait Surveyor {
    /// Fills `survey` for a sector.
    fn read(&mut self, sector: ChunkPos, survey: &mut Survey) -> Result<(), GraphError>;
}

impl Survey {
    pub fn new() -> Self {
        Self { starts: [0; _], heights: Vec::new(), steps: Vec::new(), choices: Vec::new() }
    }

    /// The places in `heights` and `steps` of one cell's positions.
    #[inline(always)]
    pub fn range(&self, cell: usize) -> Range<usize> {
        self.starts[cell] as usize..self.starts[cell + 1] as usize
    }

    /// The numbers of the sector's own cells, row by row.
    #[inline(always)]
    pub fn own_cells() -> impl Iterator<Item = usize> {
        (0..SIDE * SIDE).map(|cell| (cell / SIDE + 1) * SPAN + cell % SIDE + 1)
    }

    #[inline(always)]
    pub fn neighbour(cell: usize, direction: Direction) -> usize {
        let (dx, dy) = direction.offset();
        cell.wrapping_add_signed((dy * SPAN as i32 + dx) as isize)
    }

    /// The number of a cell of a sector or its ring.
    pub fn number_of(sector: ChunkPos, cell: Cell) -> usize {
        let corner = sector.origin().offset(-1, -1);
        (cell.y - corner.y) as usize * SPAN + (cell.x - corner.x) as usize
    }

    pub fn cell_of(sector: ChunkPos, number: usize) -> Cell {
        sector.origin().offset((number % SPAN) as i32 - 1, (number / SPAN) as i32 - 1)
    }

    /// Follows the listing of the heights: checks their number, and makes room for their steps.
    pub fn begin_steps(&mut self, sector: ChunkPos) -> Result<(), GraphError> {
        let in_row = |row: usize| self.starts[row * SPAN + SPAN - 1] - self.starts[row * SPAN + 1];
        if (1..=SIDE).map(in_row).sum::<u32>() as usize > MAX_POSITIONS {
            return Err(GraphError::TooManyFloors(sector));
        }
        self.steps.clear();
        self.steps.resize(self.heights.len(), Directions::NONE);
        self.choices.clear();
        Ok(())
    }

    /// Stores the steps from one position. Each must land on one of the heights.
    pub fn set_steps(&mut self, cell: usize, position: usize, steps: Steps) {
        self.steps[position] = steps.open();
        for (direction, z) in steps.iter() {
            if self.range(Self::neighbour(cell, direction)).len() > 1 {
                self.choices.push(Choice { cell, position, direction, z });
            }
        }
    }
}

/// Applies the live rule. Most cells are bare ground, and between those the rule comes down to comparing two heights,
/// which is done for the whole sector at once.
pub(super) struct WorldSurveyor<'a> {
    world: &'a World,
    mover: Mover,
    abilities: Abilities,
    query: Query,
    grounds: [Ground; CELL_COUNT],
    /// The tiles that can affect a step, cell by cell, and where each cell's start.
    tiles: Vec<Tile>,
    tile_starts: [u32; CELL_COUNT + 1],
    /// The height to be climbed to enter each cell of bare ground, or else [`CLOSED`] or [`BY_RULE`].
    edges: [i16; CELL_COUNT],
    /// The height to which a mover on each cell of bare ground can climb.
    limits: [i16; CELL_COUNT],
    /// Landings on tall piles of tiles, by the cell and the footing's base, reach and reference. The rule takes long
    /// there, and a cell's eight neighbours mostly ask the same.
    on_piles: FxHashMap<(usize, [i32; 3]), Option<i16>>,
}

/// More tiles than this on a cell are a tall pile.
const TALL_PILE: usize = 12;

/// The mover can stand nowhere on the cell.
const CLOSED: i16 = i16::MAX;

/// The cell has tiles, and a place to stand.
const BY_RULE: i16 = i16::MAX - 1;

impl<'a> WorldSurveyor<'a> {
    pub fn new(world: &'a World, mover: Mover) -> Self {
        Self {
            world,
            mover,
            abilities: mover.abilities_on(world.map()),
            query: Query::with_cache_limit(CACHE_BYTES),
            grounds: [Ground::default(); _],
            tiles: Vec::new(),
            tile_starts: [0; _],
            edges: [CLOSED; _],
            limits: [0; _],
            on_piles: FxHashMap::default(),
        }
    }

    /// Notes each cell's ground and tiles.
    fn read_columns(&mut self, sector: ChunkPos) {
        let mut number = 0;
        self.tiles.clear();
        self.on_piles.clear();
        self.query.for_each_column(
            self.world,
            sector.area().widened(1),
            #[inline(always)]
            |_, column| {
                self.grounds[number] = column.ground;
                if !column.tiles.is_empty() {
                    self.tiles.extend(
                        column.tiles.iter().filter(|tile| tile.is_solid() || tile.is(Traits::WET | Traits::HOVER)),
                    );
                }
                number += 1;
                self.tile_starts[number] = self.tiles.len() as u32;
            },
        );
    }

    /// Lists each cell's heights, and notes its edge and its limit.
    fn list_heights(&mut self, sector: ChunkPos, survey: &mut Survey) {
        let (corner, size) = (sector.origin().offset(-1, -1), self.world.size());
        survey.heights.clear();
        for y in 0..SPAN {
            for x in 0..SPAN {
                let (number, cell) = (y * SPAN + x, Cell::new(corner.x + x as i32, corner.y + y as i32));
                let ground = self.grounds[number];
                self.edges[number] = if self.tile_starts[number] != self.tile_starts[number + 1] {
                    let standing = self.query.standing_heights(self.world, cell, self.mover);
                    survey.heights.extend(&standing);
                    if standing.is_empty() { CLOSED } else { BY_RULE }
                } else if ground.carries(self.abilities) && size.contains(cell) {
                    survey.heights.push(ground.mid.into());
                    self.limits[number] = i16::from(ground.high) + STEP_HEIGHT as i16;
                    ground.low.into()
                } else {
                    CLOSED
                };
                survey.starts[number + 1] = survey.heights.len() as u32;
            }
        }
    }

    /// For each cell, the directions in which a step from bare ground lands on bare ground, and those in which the next
    /// cell needs the rule. It is written to compile to vector instructions.
    fn bare_steps(&self) -> ([u16; CELL_COUNT], [u16; CELL_COUNT]) {
        const INNER: Range<usize> = SPAN + 1..CELL_COUNT - SPAN - 1;
        let (mut open, mut by_rule) = ([0; CELL_COUNT], [0; CELL_COUNT]);
        for direction in Direction::ALL {
            let (edges, bit) = (&self.edges[Survey::neighbour(INNER.start, direction)..], 1 << direction.index());
            let cells = open[INNER].iter_mut().zip(&mut by_rule[INNER]).zip(&self.limits[INNER]);
            for (((open, by_rule), &limit), &edge) in cells.zip(edges) {
                *open |= if edge <= limit { bit } else { 0 };
                *by_rule |= if edge == BY_RULE { bit } else { 0 };
            }
        }
        (open, by_rule)
    }

    fn column(&self, cell: usize) -> Column<'_> {
        let tiles = &self.tiles[self.tile_starts[cell] as usize..self.tile_starts[cell + 1] as usize];
        Column { ground: self.grounds[cell], tiles }
    }

    fn landing(&mut self, footing: Footing, cell: usize) -> Option<i16> {
        let (column, key) = (self.column(cell), (cell, [footing.base, footing.reach, footing.reference]));
        let is_tall = column.tiles.len() > TALL_PILE;
        if is_tall && let Some(&known) = self.on_piles.get(&key) {
            return known;
        }
        let landing = footing.landing(column).map(|landing| landing.z);
        if is_tall {
            self.on_piles.insert(key, landing);
        }
        landing
    }

    fn steps_by_rule(&mut self, cell: usize, z: i16) -> Steps {
        let footing = Footing::new(Rule::Live, self.column(cell), self.abilities, z);
        let landings = Steps::from_fn(|direction| {
            let next = Survey::neighbour(cell, direction);
            match self.edges[next] {
                CLOSED => None,
                BY_RULE => self.landing(footing, next),
                edge => (i32::from(edge) <= footing.reach + STEP_HEIGHT).then_some(self.grounds[next].mid.into()),
            }
        });
        landings.only(self.mover.past_corners(landings.open()))
    }
}

impl Surveyor for WorldSurveyor<'_> {
    fn read(&mut self, sector: ChunkPos, survey: &mut Survey) -> Result<(), GraphError> {
        self.read_columns(sector);
        self.list_heights(sector, survey);
        survey.begin_steps(sector)?;
        if survey.heights.is_empty() {
            return Ok(());
        }
        let (open, by_rule) = self.bare_steps();
        for cell in Survey::own_cells() {
            if self.edges[cell] < BY_RULE && by_rule[cell] == 0 {
                survey.steps[survey.starts[cell] as usize] = self.mover.past_corners(Directions(open[cell] as u8));
            } else {
                for position in survey.range(cell) {
                    survey.set_steps(cell, position, self.steps_by_rule(cell, survey.heights[position]));
                }
            }
        }
        Ok(())
    }
}

/// Decoded chunks are kept in so many rows and columns, which hold those round the sectors that are read together.
const KEPT_ROWS: u16 = 4;
const KEPT_COLUMNS: u16 = 32;

/// Cells along the side of a sector with two rings. The outer ring tells which entries of the inner one count.
const WIDE_SPAN: usize = SPAN + 2;

/// Reads a walker's steps out of a bake alone. A bake has an entry for every cell, even inside a wall. So an entry counts
/// as a position only if some neighbour has a step that lands on it.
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
        for near in ChunkPos::within(self.bake.extent(), sector.area().widened(1)) {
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
