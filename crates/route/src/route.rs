//! What a search gives, and what its steps cost.

use swb_rules::{Area, Cell, Direction, Position};
use swb_runtime::{Query, World};

use crate::Request;

/// How a search ended. It is true of the world as it was at that moment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// A cheapest route, or for a [fast request](Request::fast) nearly that.
    Found(Route),
    /// It is proved that there is none, within the request's bounds and greatest cost if it has those. A sealed
    /// room of N cells takes about 5 N expansions, however large the continent.
    Unreachable,
    /// The budget ran out. The route leads to the nearest position that was reached.
    GaveUp(Route),
}

/// One step of a route.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// Which way.
    pub direction: Direction,
    /// Where it lands.
    pub to: Position,
}

/// Steps that the live rule allowed a mover when a search returned them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Route {
    request: Request,
    steps: Vec<Step>,
}

#[inline(always)]
pub(crate) const fn cost_of(direction: Direction) -> u32 {
    if direction.is_diagonal() { 14 } else { 10 }
}

impl Route {
    pub(crate) fn new(request: Request, steps: Vec<Step>) -> Self {
        Self { request, steps }
    }

    /// Where it starts.
    pub fn start(&self) -> Position {
        self.request.start
    }

    /// Its steps; none if it starts where it ends.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Where it ends.
    pub fn end(&self) -> Position {
        self.steps.last().map_or(self.start(), |step| step.to)
    }

    /// 10 for each straight step and 14 for each diagonal one.
    pub fn cost(&self) -> u32 {
        self.steps.iter().map(|step| cost_of(step.direction)).sum()
    }

    /// Whether the mover could still take every step from number `first_step` on, and land at the same heights. It costs
    /// one cached answer a step.
    pub fn is_walkable(&self, world: &World, query: &mut Query, first_step: usize) -> bool {
        self.first_refused(world, query, first_step).is_none()
    }

    /// Cuts the route off before the first step that the mover could no longer take.
    pub(crate) fn keep_walkable(&mut self, world: &World, query: &mut Query) {
        if let Some(count) = self.first_refused(world, query, 0) {
            self.steps.truncate(count);
        }
    }

    fn first_refused(&self, world: &World, query: &mut Query, first_step: usize) -> Option<usize> {
        (first_step..self.steps.len()).find(|&number| {
            let from = number.checked_sub(1).map_or(self.start(), |previous| self.steps[previous].to);
            let Step { direction, to } = self.steps[number];
            self.request.steps(world, query, from).landing(direction) != Some(to.z)
        })
    }
}

/// The cost of the way from a cell to an area over open ground.
#[inline(always)]
pub(crate) fn estimate(from: Cell, to: Area) -> u32 {
    let dx = (to.first.x - from.x).max(from.x - to.last.x).max(0) as u32;
    let dy = (to.first.y - from.y).max(from.y - to.last.y).max(0) as u32;
    let (straight, diagonal) = (cost_of(Direction::North), cost_of(Direction::NorthEast));
    straight * dx.max(dy) + (diagonal - straight) * dx.min(dy)
}
