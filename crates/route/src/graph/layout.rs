//! A sector's positions, with the steps from each and the patch that it is in, at about two bytes a position.
//!
//! Where a step lands is not stored. It is on the height of the next cell that is nearest to the mover's own, unless the
//! step is in a short list of exceptions.

use swb_format::{CELLS, CellIndex, ChunkPos, SIDE};
use swb_rules::{Area, Direction, Directions, Position};

use super::survey::{Choice, Survey};

/// What the allocator adds to each block, for the graph's count of its memory.
pub(super) const BLOCK_OVERHEAD: usize = 16;

/// A position's number in its sector. A cell's lowest position has the cell's number, and the others follow from 256,
/// in order of cell and height. A cell with no position leaves its number unused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spot(pub u16);

#[derive(PartialEq, Eq)]
pub(crate) struct Layout {
    /// The cells that have a position, and those that have several.
    has_one: CellSet,
    has_more: CellSet,
    steps: Numbers,
    heights: Numbers,
    patches: Numbers,
    /// The cell of each spot from 256 on.
    upper_cells: Box<[u8]>,
    /// The steps that do not land on the nearest height, in order, each with the height on which it does.
    exceptions: Box<[(Spot, u8, i16)]>,
}

impl Layout {
    pub(super) fn new(draft: &Draft) -> Self {
        let (mut has_one, mut has_more) = <(CellSet, CellSet)>::default();
        for (bits, row) in has_one.0.iter_mut().zip(draft.heights.as_chunks::<SIDE>().0) {
            *bits = row.iter().rev().fold(0, |bits, z| bits << 1 | u16::from(z.is_some()));
        }
        draft.cells[CELLS..].iter().for_each(|&cell| has_more.insert(cell));
        Self {
            has_one,
            has_more,
            steps: Numbers::new(draft, |spot| draft.steps[spot].0.into()),
            heights: Numbers::new(draft, |spot| draft.heights[spot].unwrap_or(0)),
            patches: Numbers::new(draft, |spot| draft.patches[spot] as i16),
            upper_cells: draft.cells[CELLS..].iter().map(|cell| cell.0).collect(),
            exceptions: draft.exceptions.as_slice().into(),
        }
    }

    /// One more than the highest spot.
    #[inline]
    pub fn spot_count(&self) -> usize {
        CELLS + self.upper_cells.len()
    }

    /// A cell's positions, from the lowest up.
    #[inline]
    pub fn spots(&self, cell: CellIndex) -> impl Iterator<Item = Spot> + use<> {
        let upper = if self.has_more.contains(cell) {
            self.upper_cells.partition_point(|&it| it < cell.0)..self.upper_cells.partition_point(|&it| it <= cell.0)
        } else {
            0..0
        };
        let lowest = self.has_one.contains(cell).then_some(Spot(cell.0.into()));
        lowest.into_iter().chain(upper.map(|upper| Spot((CELLS + upper) as u16)))
    }

    /// The positions in an area, given which sector this is.
    pub(super) fn positions_in(&self, sector: ChunkPos, area: Area) -> impl Iterator<Item = (Position, Spot)> {
        let cells = sector.area().overlap(area).into_iter().flat_map(Area::cells);
        cells.flat_map(move |cell| self.spots(CellIndex::of(cell)).map(move |spot| (cell.at(self.height(spot)), spot)))
    }

    pub fn spot_at(&self, cell: CellIndex, z: i16) -> Option<Spot> {
        self.spots(cell).find(|&spot| self.height(spot) == z)
    }

    /// The position of a cell that is nearest to a height; of two, the lower.
    pub fn nearest_spot(&self, cell: CellIndex, z: i16) -> Option<Spot> {
        self.spots(cell).min_by_key(|&spot| self.height(spot).abs_diff(z))
    }

    #[inline(always)]
    pub fn height(&self, spot: Spot) -> i16 {
        self.heights.get(spot)
    }

    #[inline(always)]
    pub fn patch(&self, spot: Spot) -> u32 {
        self.patches.get(spot) as u32
    }

    #[inline(always)]
    pub fn steps(&self, spot: Spot) -> Directions {
        Directions(self.steps.get(spot) as u8)
    }

    /// Where a step from one of this sector's positions lands, given the cell that it enters and that cell's sector.
    #[inline(always)]
    pub fn landing(&self, from: Spot, direction: Direction, next: &Self, cell: CellIndex) -> Option<Spot> {
        if next.has_more.contains(cell) {
            self.landing_among_floors(from, direction, next, cell)
        } else {
            next.has_one.contains(cell).then_some(Spot(cell.0.into()))
        }
    }

    fn landing_among_floors(&self, from: Spot, direction: Direction, next: &Self, cell: CellIndex) -> Option<Spot> {
        let exception = self.exceptions.binary_search_by_key(&(from, direction.index() as u8), |it| (it.0, it.1));
        next.nearest_spot(cell, exception.map_or_else(|_| self.height(from), |found| self.exceptions[found].2))
    }

    /// Whether it is all one level patch. Runs of such sectors, as at sea, share one layout.
    pub(super) fn is_featureless(&self) -> bool {
        [&self.steps, &self.heights, &self.patches].iter().all(|numbers| matches!(numbers, Numbers::Same(_)))
    }

    /// Whether it is featureless, and every step can be taken.
    pub(super) fn is_open_plain(&self) -> bool {
        self.is_featureless() && self.steps == Numbers::Same(Directions::ALL.0.into())
    }

    /// The cells from which a step within the sector may enter another patch: all but those deep in the first patch.
    pub(super) fn mixed_cells(&self) -> CellSet {
        if matches!(self.patches, Numbers::Same(_)) {
            return CellSet::default();
        }
        let mut others = self.has_more;
        self.has_one.cells().filter(|cell| self.patch(Spot(cell.0.into())) != 0).for_each(|cell| others.insert(cell));
        CellSet(std::array::from_fn(|y| {
            let rows = others.0[y.saturating_sub(1)] | others.0[y] | others.0[(y + 1).min(SIDE - 1)];
            rows << 1 | rows | rows >> 1
        }))
    }

    pub(super) fn bytes(&self) -> usize {
        let blocks = [&self.steps, &self.heights, &self.patches].map(Numbers::bytes);
        let blocks = blocks.into_iter().chain([self.upper_cells.len(), size_of_val(&*self.exceptions)]);
        let lists: usize = blocks.filter(|&bytes| bytes > 0).map(|bytes| bytes + BLOCK_OVERHEAD).sum();
        if self.is_featureless() { 0 } else { size_of::<Self>() + 2 * BLOCK_OVERHEAD + lists }
    }
}

/// A number for each spot, in as few bytes as their spread allows.
#[derive(PartialEq, Eq)]
enum Numbers {
    Same(i16),
    /// The least, and how far above it each is.
    Bytes(i16, Box<[u8]>),
    Words(Box<[i16]>),
}

impl Numbers {
    #[inline(always)]
    fn new(draft: &Draft, value: impl Fn(usize) -> i16) -> Self {
        let spots = 0..draft.cells.len();
        let values = spots.clone().filter(|&spot| draft.heights[spot].is_some()).map(&value);
        let (least, most) = values.fold((i16::MAX, i16::MIN), |(least, most), it| (least.min(it), most.max(it)));
        match most.abs_diff(least) {
            0 => Self::Same(least),
            1..256 => Self::Bytes(least, spots.map(|spot| value(spot).wrapping_sub(least) as u8).collect()),
            _ => Self::Words(spots.map(value).collect()),
        }
    }

    #[inline(always)]
    fn get(&self, spot: Spot) -> i16 {
        match self {
            Self::Same(all) => *all,
            Self::Bytes(least, above) => least.wrapping_add(above[usize::from(spot.0)].into()),
            Self::Words(words) => words[usize::from(spot.0)],
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Same(_) => 0,
            Self::Bytes(_, above) => above.len(),
            Self::Words(words) => size_of_val(&**words),
        }
    }
}

/// Some of a sector's cells, row by row.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct CellSet([u16; SIDE]);

impl CellSet {
    fn insert(&mut self, cell: CellIndex) {
        self.0[cell.get() / SIDE] |= 1 << (cell.get() % SIDE);
    }

    /// The same, with the cells along the sector's sides.
    pub fn with_border(self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] | if y == 0 || y == SIDE - 1 { u16::MAX } else { 1 << (SIDE - 1) | 1 }))
    }

    #[inline(always)]
    pub fn cells(mut self) -> impl Iterator<Item = CellIndex> {
        let mut y = 0;
        std::iter::from_fn(move || {
            while *self.0.get(y)? == 0 {
                y += 1;
            }
            let x = self.0[y].trailing_zeros() as usize;
            self.0[y] &= self.0[y] - 1;
            Some(CellIndex((y * SIDE + x) as u8))
        })
    }

    #[inline(always)]
    pub fn contains(&self, cell: CellIndex) -> bool {
        self.0[cell.get() / SIDE] >> (cell.get() % SIDE) & 1 == 1
    }
}

/// A sector's positions in plain lists, from the time they are surveyed until they are packed into a layout. The first
/// four lists have a value for every spot.
#[derive(Default)]
pub(super) struct Draft {
    pub cells: Vec<CellIndex>,
    /// `None` for the spot of a cell that has no position.
    pub heights: Vec<Option<i16>>,
    pub steps: Vec<Directions>,
    pub patches: Vec<u16>,
    /// The steps that land on a spot above a cell's lowest, in order, each with that spot.
    upper_landings: Vec<(Spot, u8, Spot)>,
    /// For each spot, the directions of those steps.
    to_upper: Vec<Directions>,
    /// The steps that do not land on the nearest height, as a layout has them.
    pub exceptions: Vec<(Spot, u8, i16)>,
    /// The spot of each of the survey's positions. Those of the ring have none.
    spots: Vec<Option<Spot>>,
}

impl Draft {
    /// Takes everything but the patches from a survey. False if the sector has no position.
    pub fn fill(&mut self, survey: &Survey) -> bool {
        if survey.heights.is_empty() || Survey::own_cells().all(|cell| survey.range(cell).is_empty()) {
            return false;
        }
        self.number_spots(survey);
        refill(&mut self.to_upper, self.cells.len(), Directions::NONE);
        self.upper_landings.clear();
        self.exceptions.clear();
        for &Choice { cell, position, direction, z } in &survey.choices {
            let Some(from) = self.spots[position] else { continue };
            let floors = survey.range(Survey::neighbour(cell, direction));
            let (heights, way) = (&survey.heights[floors.clone()], direction.index() as u8);
            if heights.iter().min_by_key(|other| other.abs_diff(survey.heights[position])) != Some(&z) {
                self.exceptions.push((from, way, z));
            }
            let floor = heights.partition_point(|&other| other < z);
            if let Some(landing) = self.spots[floors.start + floor].filter(|_| floor > 0) {
                self.upper_landings.push((from, way, landing));
                self.to_upper[usize::from(from.0)].0 |= 1 << way;
            }
        }
        self.upper_landings.sort_unstable();
        self.exceptions.sort_unstable();
        true
    }

    fn number_spots(&mut self, survey: &Survey) {
        self.cells.clear();
        self.cells.extend((0..CELLS).map(|cell| CellIndex(cell as u8)));
        refill(&mut self.heights, CELLS, None);
        refill(&mut self.steps, CELLS, Directions::NONE);
        refill(&mut self.spots, survey.heights.len(), None);
        for (index, cell) in Survey::own_cells().enumerate() {
            let mut positions = survey.range(cell);
            if let Some(lowest) = positions.next() {
                self.spots[lowest] = Some(Spot(index as u16));
                (self.heights[index], self.steps[index]) = (Some(survey.heights[lowest]), survey.steps[lowest]);
            }
            for upper in positions {
                self.spots[upper] = Some(Spot(self.cells.len() as u16));
                self.cells.push(CellIndex(index as u8));
                self.heights.push(Some(survey.heights[upper]));
                self.steps.push(survey.steps[upper]);
            }
        }
    }

    /// The directions in which a spot's steps land above the next cell's lowest position, within the sector.
    #[inline(always)]
    pub fn to_upper(&self, spot: usize) -> Directions {
        self.to_upper[spot]
    }

    /// The spot on which a step lands. There must be such a step, and it must stay in the sector.
    #[inline(always)]
    pub fn landing(&self, from: usize, direction: Direction) -> usize {
        if self.to_upper[from].contains(direction) {
            let step = (Spot(from as u16), direction.index() as u8);
            return self.upper_landings[self.upper_landings.partition_point(|it| (it.0, it.1) < step)].2.0.into();
        }
        let (dx, dy) = direction.offset();
        self.cells[from].get().wrapping_add_signed((dy * SIDE as i32 + dx) as isize)
    }
}

pub(super) fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.clear();
    list.resize(length, value);
}
