//! A sector's positions in plain lists, from the time they are surveyed until they are packed into a layout.

use swb_format::{CELLS, CellIndex, SIDE};
use swb_rules::{Direction, Directions};

use super::{
    layout::Spot,
    survey::{Choice, Survey},
};

/// The first four lists have a value for every spot.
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
