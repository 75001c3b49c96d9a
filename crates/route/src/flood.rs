//! Works back from the goal, to prove early that there is no route.
//!
//! The *flood* is the set of positions that are known to lead to the goal. If it stops growing and the start is not in
//! it, the goal is unreachable. For a goal in a locked room that takes a few steps, where A* from the start would have
//! to cover the whole continent.
//!
//! A step cannot always be taken back, as from a ledge, so the flood cannot grow by stepping outward from the goal.
//! Instead it lists the *floors* of each neighbouring cell, which are the heights at which a mover could stand there, and
//! takes in each floor that has a step into the flood.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use rustc_hash::FxHashMap;
use swb_rules::{Area, Cell, Direction, Directions, Position, Steps, step::resting_heights};
use swb_runtime::{Query, World};

use crate::{Request, route::estimate, table::Table};

/// What the flood has found out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum FloodResult {
    /// Nothing, so far.
    #[default]
    NotYet,
    /// It has met a position that A* has reached. So there is a way, and the flood stops.
    Joined,
    /// It is complete, and the start is not in it.
    Sealed,
}

/// A height at which the mover could stand on a cell, and whether that position is in the flood.
#[derive(Clone, Copy)]
struct Floor {
    z: i16,
    is_flooded: bool,
    /// The steps from it, once they have been asked for. Each of its eight neighbours may want them.
    steps: Option<Steps>,
}

#[derive(Default)]
pub(crate) struct Flood {
    pub result: FloodResult,
    /// How often `advance` has been called. Each call is one *turn*.
    turns: u32,
    /// An area that holds every cell that has been looked at.
    bounds: Option<Area>,
    /// How many of the goal's cells have been flooded, row by row. A goal with a range has many.
    goal_cells_done: u32,
    /// Where each cell's floors are in `floors`.
    cells: FxHashMap<Cell, Range<u32>>,
    floors: Vec<Floor>,
    settled: Settled,
    /// The positions in the flood, in the order in which they were taken in.
    flooded: Vec<Position>,
    /// The flooded positions whose neighbours are still to be looked at: the distance from the start in the high half,
    /// and the index in `flooded` in the low half. The nearest comes first, so that if there is a way, the flood soon
    /// meets A* and stops.
    open: BinaryHeap<Reverse<u64>>,
}

/// What a flood works on.
pub(crate) struct FloodContext<'a> {
    pub world: &'a World,
    pub query: &'a mut Query,
    pub request: &'a Request,
    /// The goal's cells.
    pub target: Area,
    /// The positions that A* has reached from the start.
    pub reached: &'a Table,
}

impl Flood {
    /// How far from its own cell a turn reads the world. It works out the steps of the cell's neighbours, and those
    /// depend on their own neighbours.
    pub const RANGE: i32 = 2;

    pub fn reset(&mut self) {
        if self.turns > 0 {
            self.settled.clear();
        }
        (self.result, self.turns, self.bounds, self.goal_cells_done) = Default::default();
        self.cells.clear();
        self.floors.clear();
        self.flooded.clear();
        self.open.clear();
    }

    /// Roughly how much work it has done, in expansions of A*. Listing the floors of a new cell costs most, and on open
    /// ground one turn lists several cells.
    pub fn work(&self) -> u32 {
        self.turns.max(self.cells.len() as u32)
    }

    /// The cell that the next turn works on. That turn reads no cell more than [`Flood::RANGE`] from it.
    pub fn next_cell(&self, target: Area) -> Option<Cell> {
        let next_flooded = || self.open.peek().map(|&Reverse(entry)| self.flooded[entry as u32 as usize].cell());
        self.next_goal_cell(target).or_else(next_flooded)
    }

    fn next_goal_cell(&self, Area { first, last }: Area) -> Option<Cell> {
        let width = first.x.abs_diff(last.x) + 1;
        let cell = first.offset((self.goal_cells_done % width) as i32, (self.goal_cells_done / width) as i32);
        (cell.y <= last.y).then_some(cell)
    }

    /// Takes one turn: floods the next cell of the goal or, when those are done, spreads from one flooded position.
    pub fn advance(&mut self, context: &mut FloodContext<'_>) {
        self.turns += 1;
        if let Some(cell) = self.next_goal_cell(context.target) {
            self.goal_cells_done += 1;
            self.admit(context, cell, |context, at, _| context.request.goal.is_met(at));
        } else if let Some(Reverse(entry)) = self.open.pop() {
            self.spread(context, self.flooded[entry as u32 as usize]);
        } else {
            self.result = FloodResult::Sealed;
        }
    }

    /// If the flood has sealed the goal, an area with every cell from which it has looked at a step.
    pub fn seal(&self) -> Option<Area> {
        self.bounds.filter(|_| self.result == FloodResult::Sealed)
    }

    /// The part of an area in which a change can matter to the flood.
    pub fn affected_part(&self, area: Area) -> Option<Area> {
        self.bounds.filter(|_| self.result != FloodResult::Joined)?.overlap(area)
    }

    /// Catches up with a change in an area: takes in its new floors, and those that now have a step into the flood.
    ///
    /// A position that no longer leads to the goal stays in the flood. That can delay a proof, but never make it wrong.
    pub fn mend(&mut self, context: &mut FloodContext<'_>, area: Area) {
        self.result = FloodResult::NotYet;
        for cell in area.cells() {
            let Some(known) = self.cells.get(&cell).cloned() else { continue };
            self.settled.set(cell, false);
            for number in self.survey(context, cell, known) {
                self.floors[number as usize].steps = None;
                let Floor { z, is_flooded, .. } = self.floors[number as usize];
                if is_flooded {
                    continue;
                }
                let is_in_flood = |(direction, z): (Direction, i16)| self.contains(cell.neighbour(direction).at(z));
                let mut steps = context.request.steps(context.world, context.query, cell.at(z)).iter();
                if context.request.goal.is_met(cell.at(z)) || steps.any(is_in_flood) {
                    self.admit(context, cell, |_, at, _| at.z == z);
                }
            }
        }
    }

    fn contains(&self, at: Position) -> bool {
        let mut floors =
            self.cells.get(&at.cell()).cloned().unwrap_or_default().map(|number| self.floors[number as usize]);
        floors.any(|floor| floor.z == at.z && floor.is_flooded)
    }

    /// Floods every neighbouring floor that has a step onto a flooded position.
    fn spread(&mut self, context: &mut FloodContext<'_>, to: Position) {
        if context.reached.get(to).is_some() {
            self.result = FloodResult::Joined;
            return;
        }
        for way in self.settled.lacks_around(to.cell()).iter() {
            self.admit(context, to.cell().neighbour(way), |context, from, steps| {
                let steps = steps.get_or_insert_with(|| context.request.steps(context.world, context.query, from));
                steps.landing(way.opposite()) == Some(to.z)
            });
        }
    }

    /// Floods those floors of a cell that pass a test.
    #[inline]
    fn admit(
        &mut self,
        context: &mut FloodContext<'_>,
        cell: Cell,
        mut passes: impl FnMut(&mut FloodContext<'_>, Position, &mut Option<Steps>) -> bool,
    ) {
        let floors = self.cells.get(&cell).cloned().unwrap_or_else(|| self.survey(context, cell, 0..0));
        let mut is_settled = true;
        for floor in &mut self.floors[floors.start as usize..floors.end as usize] {
            let at = cell.at(floor.z);
            if !floor.is_flooded && passes(context, at, &mut floor.steps) {
                floor.is_flooded = true;
                let distance = estimate(cell, Area::around(context.request.start.cell(), 0));
                self.open.push(Reverse(u64::from(distance) << 32 | self.flooded.len() as u64));
                self.flooded.push(at);
            }
            is_settled &= floor.is_flooded;
        }
        self.settled.set(cell, is_settled);
    }

    /// Lists a cell's floors, and says where they are in `floors`.
    ///
    /// `known` is where they were before, or empty. A cell's floors must lie together, so those are copied to the end
    /// and the new ones added after them. If none is new, the copy is dropped.
    fn survey(&mut self, context: &mut FloodContext<'_>, cell: Cell, known: Range<u32>) -> Range<u32> {
        let (first, world, Request { start, mover, .. }) = (self.floors.len(), context.world, *context.request);
        known.clone().for_each(|number| self.floors.push(self.floors[number as usize]));
        let mut add = |z| {
            if self.floors[first..].iter().all(|floor| floor.z != z) {
                self.floors.push(Floor { z, is_flooded: false, steps: None });
            }
        };
        if world.size().contains(cell) && context.request.is_in_bounds(cell) {
            resting_heights(context.query.column(world, cell), mover.abilities_on(world.map())).for_each(&mut add);
        }
        // The start counts as a floor even if nothing could stand there, since a route may begin at any height.
        if cell == start.cell() {
            add(start.z);
        }
        if !known.is_empty() && self.floors.len() - first == known.len() {
            self.floors.truncate(first);
            return known;
        }
        let (here, floors) = (Area::around(cell, 0), first as u32..self.floors.len() as u32);
        self.bounds = Some(self.bounds.map_or(here, |bounds| bounds.joined(here)));
        self.cells.insert(cell, floors.clone());
        floors
    }
}

const SIDE: usize = 64;

/// No cell of a map, or of the ring round it, has this tag.
const NOBODY: u32 = u32::MAX;

/// The cells whose floors are all in the flood, which it need not look at again.
///
/// It is a cache of 64 x 64 places. A cell's place is its coordinates modulo 64, and a tag says which cell is there now.
/// A cell may be pushed out by another, which only costs the flood one more look; it is never mistaken for another.
struct Settled(Box<[u32; SIDE * SIDE]>);

impl Settled {
    fn clear(&mut self) {
        self.0.fill(NOBODY);
    }

    fn set(&mut self, cell: Cell, is_settled: bool) {
        self.0[place(cell)] = if is_settled { tag(cell) } else { NOBODY };
    }

    /// The directions in which a cell's neighbour is not known to be settled.
    fn lacks_around(&self, cell: Cell) -> Directions {
        let lacks = |cell| u8::from(self.0[place(cell)] != tag(cell));
        Directions(Direction::ALL.into_iter().fold(0, |set, way| set | lacks(cell.neighbour(way)) << way.index()))
    }
}

impl Default for Settled {
    fn default() -> Self {
        Self(Box::new([NOBODY; SIDE * SIDE]))
    }
}

fn place(cell: Cell) -> usize {
    cell.y as usize % SIDE * SIDE + cell.x as usize % SIDE
}

/// Which square of 64 x 64 a cell is in. With its place, that identifies the cell.
fn tag(cell: Cell) -> u32 {
    // Adding `SIDE` keeps the coordinate -1, just off the map, from being negative.
    let turn = |along: i32| ((along + SIDE as i32) as u32) / SIDE as u32;
    turn(cell.y) << 16 | turn(cell.x)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_never_taken_for_another_at_its_place() {
        let is_known =
            |settled: &Settled, cell: Cell| !settled.lacks_around(cell.offset(0, 1)).contains(Direction::North);
        let alike = [-1, 63, 127, 65_535];
        let cells = || alike.into_iter().flat_map(|x| alike.map(|y| Cell::new(x, y)));
        let mut settled = Settled::default();
        for cell in cells() {
            settled.set(cell, true);
            assert_eq!(cells().filter(|&other| is_known(&settled, other)).collect::<Vec<_>>(), [cell]);
            settled.set(cell, false);
            assert!(!is_known(&settled, cell));
        }
    }
}
