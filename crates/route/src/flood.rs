//! Gathers the positions from which the goal can be reached, to prove soon that the start is not among them.
//!
//! Steps are one-way, so the flood does not step outward from the goal. It asks of every height at which a mover could
//! rest on a neighbouring cell whether a step from there lands in the flood.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use rustc_hash::FxHashMap;
use swb_rules::{Area, Cell, Direction, Position, step::resting_heights};
use swb_runtime::{Query, World};

use crate::{Request, forward::estimate, settled::Settled, table::Table};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Finding {
    #[default]
    NotYet,
    /// It has met a position that the start leads to, and has nothing more to tell.
    Joined,
    Sealed,
}

#[derive(Clone, Copy)]
struct Floor {
    z: i16,
    is_flooded: bool,
}

#[derive(Default)]
pub(crate) struct Flood {
    pub finding: Finding,
    turns: u32,
    /// Holds every cell that has been looked at.
    bounds: Option<Area>,
    goal_cells_done: u32,
    cells: FxHashMap<Cell, Range<u32>>,
    floors: Vec<Floor>,
    settled: Settled,
    flooded: Vec<Position>,
    /// The distance from the start, and below it the place in `flooded`. Nearest first, so that where there is a way
    /// the flood soon meets it and stops.
    open: BinaryHeap<Reverse<u64>>,
}

/// What a flood works on.
pub(crate) struct Context<'a> {
    pub world: &'a World,
    pub query: &'a mut Query,
    pub request: &'a Request,
    pub target: Area,
    pub reached: &'a Table,
}

impl Flood {
    pub fn reset(&mut self) {
        if self.turns > 0 {
            self.settled.clear();
        }
        (self.finding, self.turns, self.bounds, self.goal_cells_done) = Default::default();
        self.cells.clear();
        self.floors.clear();
        self.flooded.clear();
        self.open.clear();
    }

    /// A measure of the time that it has taken. Across open ground a turn brings several new cells, and they cost most.
    pub fn work(&self) -> u32 {
        self.turns.max(self.cells.len() as u32)
    }

    /// Looks at one more cell of the goal, or one more flooded position.
    pub fn advance(&mut self, context: &mut Context<'_>) {
        self.turns += 1;
        let Area { first, last } = context.target;
        let width = first.x.abs_diff(last.x) + 1;
        let cell = first.offset((self.goal_cells_done % width) as i32, (self.goal_cells_done / width) as i32);
        if cell.y <= last.y {
            self.goal_cells_done += 1;
            self.admit(context, cell, |context, at| context.request.goal.is_met(at));
        } else if let Some(Reverse(entry)) = self.open.pop() {
            self.spread(context, self.flooded[entry as u32 as usize]);
        } else {
            self.finding = Finding::Sealed;
        }
    }

    /// The part of an area in which a change can matter to it.
    pub fn stake_in(&self, area: Area) -> Option<Area> {
        self.bounds.filter(|_| self.finding == Finding::NotYet)?.overlap(area)
    }

    /// Takes in the floors that an area has gained, and the steps from it that have become possible. What has been flooded
    /// stays so, which can only delay a proof.
    pub fn mend(&mut self, context: &mut Context<'_>, area: Area) {
        for cell in area.cells() {
            let Some(known) = self.cells.get(&cell).cloned() else { continue };
            self.settled.set(cell, false);
            for number in self.survey(context, cell, known) {
                let Floor { z, is_flooded } = self.floors[number as usize];
                if is_flooded {
                    continue;
                }
                let is_in_flood = |(direction, z): (Direction, i16)| self.contains(cell.neighbour(direction).at(z));
                let mut steps = context.request.steps(context.world, context.query, cell.at(z)).iter();
                if context.request.goal.is_met(cell.at(z)) || steps.any(is_in_flood) {
                    self.admit(context, cell, |_, at| at.z == z);
                }
            }
        }
    }

    fn contains(&self, at: Position) -> bool {
        let mut floors =
            self.cells.get(&at.cell()).cloned().unwrap_or_default().map(|number| self.floors[number as usize]);
        floors.any(|floor| floor.z == at.z && floor.is_flooded)
    }

    fn spread(&mut self, context: &mut Context<'_>, to: Position) {
        if context.reached.get(to).is_some() {
            self.finding = Finding::Joined;
            return;
        }
        for way in self.settled.lacks_around(to.cell()).iter() {
            self.admit(context, to.cell().neighbour(way), |context, from| {
                context.request.steps(context.world, context.query, from).landing(way.opposite()) == Some(to.z)
            });
        }
    }

    /// Floods those floors of a cell that pass a test.
    #[inline]
    fn admit(
        &mut self,
        context: &mut Context<'_>,
        cell: Cell,
        mut passes: impl FnMut(&mut Context<'_>, Position) -> bool,
    ) {
        let floors = self.cells.get(&cell).cloned().unwrap_or_else(|| self.survey(context, cell, 0..0));
        let mut is_settled = true;
        for floor in &mut self.floors[floors.start as usize..floors.end as usize] {
            let at = cell.at(floor.z);
            if !floor.is_flooded && passes(context, at) {
                floor.is_flooded = true;
                let distance = estimate(cell, Area::around(context.request.start.cell(), 0));
                self.open.push(Reverse(u64::from(distance) << 32 | self.flooded.len() as u64));
                self.flooded.push(at);
            }
            is_settled &= floor.is_flooded;
        }
        self.settled.set(cell, is_settled);
    }

    /// Lists the heights at which a route can be on a cell, after those that are `known` already.
    fn survey(&mut self, context: &mut Context<'_>, cell: Cell, known: Range<u32>) -> Range<u32> {
        let (first, world, Request { start, mover, .. }) = (self.floors.len(), context.world, *context.request);
        known.clone().for_each(|number| self.floors.push(self.floors[number as usize]));
        let mut add = |z| {
            if self.floors[first..].iter().all(|floor| floor.z != z) {
                self.floors.push(Floor { z, is_flooded: false });
            }
        };
        if world.size().contains(cell) {
            resting_heights(context.query.column(world, cell), mover.abilities_on(world.map())).for_each(&mut add);
        }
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
