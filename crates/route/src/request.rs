//! What to search for.

use swb_rules::{Area, BODY_HEIGHT, Mover, Position, Steps};
use swb_runtime::{Query, Serial, World};

/// The positions that a search may expand unless it is told otherwise. The server's own search sees 38 x 38 cells;
/// this leaves room to spare for the hardest routes that it is known to find.
pub const DEFAULT_BUDGET: u32 = 5000;

/// Where a route may end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Goal {
    position: Position,
    range: u32,
    minds_height: bool,
}

impl Goal {
    /// On this cell, and less than 16 from this height.
    pub const fn at(position: Position) -> Self {
        Self::within(position, 0)
    }

    /// No more than `range` from this cell along x and along y, and less than 16 from this height.
    pub const fn within(position: Position, range: u32) -> Self {
        Self { position, range, minds_height: true }
    }

    /// The same goal, on any floor.
    pub const fn at_any_height(self) -> Self {
        Self { minds_height: false, ..self }
    }

    /// Its centre.
    pub const fn position(self) -> Position {
        self.position
    }

    /// Whether a route may end at this position.
    #[inline]
    pub fn is_met(self, at: Position) -> bool {
        let is_level = i32::from(at.z.abs_diff(self.position.z)) < BODY_HEIGHT;
        at.cell().range_to(self.position.cell()) <= self.range && (is_level || !self.minds_height)
    }

    /// Its cells on a map.
    pub(crate) fn area(self, world: &World) -> Option<Area> {
        let side =
            |centre: i32, sign: i64| (i64::from(centre) + sign * i64::from(self.range)).clamp(-1, 1 << 16) as i32;
        let corner = |sign| swb_rules::Cell::new(side(self.position.x, sign), side(self.position.y, sign));
        Area { first: corner(-1), last: corner(1) }.overlap(world.size().area())
    }
}

/// One search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// Where the mover is.
    pub start: Position,
    /// Where it wants to be.
    pub goal: Goal,
    /// Who it is.
    pub mover: Mover,
    /// How many positions may be expanded before the search gives up.
    pub budget: u32,
    /// The mover's own mobile in the scene, which is not in its way.
    pub own: Option<Serial>,
}

impl Request {
    /// A request with the [`DEFAULT_BUDGET`].
    pub const fn new(start: Position, goal: Goal, mover: Mover) -> Self {
        Self { start, goal, mover, budget: DEFAULT_BUDGET, own: None }
    }

    /// The same request with another budget.
    pub const fn with_budget(self, budget: u32) -> Self {
        Self { budget, ..self }
    }

    /// The same request, for a mover that is itself a mobile of the scene.
    pub const fn by(self, own: Serial) -> Self {
        Self { own: Some(own), ..self }
    }

    #[inline(always)]
    pub(crate) fn steps(&self, world: &World, query: &mut Query, from: Position) -> Steps {
        query.route_steps(world, from, self.mover, self.goal.position.cell(), self.own)
    }
}
