//! What to search for.

use swb_rules::{Area, BODY_HEIGHT, Cell, Direction, Directions, Groups, MapSize, Mover, MoverKind, Position, Steps};
use swb_runtime::{Query, Serial, World};

/// The positions that a search may expand unless it is told otherwise. The server's own search sees 38 x 38 cells;
/// this leaves room to spare for the hardest routes that it is known to find.
pub const DEFAULT_BUDGET: u32 = 5000;

/// Where a route may end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Goal {
    position: Position,
    pub(crate) range: u32,
    pub(crate) minds_height: bool,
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

    /// Those of its cells that are on the map, if any are.
    pub(crate) fn area(self, map: MapSize) -> Option<Area> {
        let side =
            |centre: i32, sign: i64| (i64::from(centre) + sign * i64::from(self.range)).clamp(-1, 1 << 16) as i32;
        let corner = |sign| Cell::new(side(self.position.x, sign), side(self.position.y, sign));
        Area { first: corner(-1), last: corner(1) }.overlap(map.area())
    }
}

/// One search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
    /// Every step must land in this area. The start may be outside it.
    pub bounds: Option<Area>,
    /// A route that costs more than this does not count.
    pub max_cost: Option<u32>,
    /// A route of nearly the cheapest cost will do: see [`Request::fast`].
    pub is_fast: bool,
    /// No mobile is in the way.
    pub ignores_mobiles: bool,
}

impl Request {
    /// A request with the [`DEFAULT_BUDGET`].
    pub const fn new(start: Position, goal: Goal, mover: Mover) -> Self {
        Self {
            start,
            goal,
            mover,
            budget: DEFAULT_BUDGET,
            own: None,
            bounds: None,
            max_cost: None,
            is_fast: false,
            ignores_mobiles: false,
        }
    }

    /// A request for a route of nearly the cheapest cost, over any distance. It has no budget.
    ///
    /// It is fast only in [`Search::run_with`](crate::Search::run_with) and
    /// [`Search::poll_with`](crate::Search::poll_with), which have a graph. Without one, or with bounds, a greatest
    /// cost or a mover that is in some group, the search finds a cheapest route in the usual way. So it does if the
    /// route seems to cost less than 5,000, or mobiles block the graph's way. If it is given a budget, and that runs out
    /// while the graph is being searched, the part of a route that comes back has no steps.
    pub const fn fast(start: Position, goal: Goal, mover: Mover) -> Self {
        Self { is_fast: true, budget: u32::MAX, ..Self::new(start, goal, mover) }
    }

    /// The same request with another budget.
    pub const fn with_budget(self, budget: u32) -> Self {
        Self { budget, ..self }
    }

    /// The same request, for a mover that is itself a mobile of the scene.
    pub const fn by(self, own: Serial) -> Self {
        Self { own: Some(own), ..self }
    }

    /// The same request, for a route that stays in an area. If there is none, the outcome is
    /// [`Unreachable`](crate::Outcome::Unreachable).
    pub const fn with_bounds(self, bounds: Area) -> Self {
        Self { bounds: Some(bounds), ..self }
    }

    /// The same request, for a route of at most this [cost](crate::Route::cost). If there is none, the outcome is
    /// [`Unreachable`](crate::Outcome::Unreachable).
    pub const fn with_max_cost(self, max_cost: u32) -> Self {
        Self { max_cost: Some(max_cost), ..self }
    }

    /// The cells on which a route of one step or more can end, if there are any.
    pub(crate) fn target(&self, world: &World) -> Option<Area> {
        let area = self.goal.area(world.size())?;
        self.bounds.map_or(Some(area), |bounds| area.overlap(bounds))
    }

    pub(crate) fn is_in_bounds(&self, cell: Cell) -> bool {
        self.bounds.is_none_or(|bounds| bounds.contains(cell))
    }

    /// The steps that a route may take from a position.
    #[inline(always)]
    pub(crate) fn steps(&self, world: &World, query: &mut Query, from: Position) -> Steps {
        let steps = if self.ignores_mobiles {
            self.steps_past_mobiles(world, query, from)
        } else {
            query.route_steps(world, from, self.mover, self.goal.position.cell(), self.own)
        };
        self.bounds.as_ref().map_or(steps, |bounds| steps.only(ways_into(bounds, from.cell())))
    }

    #[inline(never)]
    fn steps_past_mobiles(&self, world: &World, query: &mut Query, from: Position) -> Steps {
        // A pet steps as a creature does, but through mobiles.
        let kind = if self.mover.kind == MoverKind::Creature { MoverKind::Pet } else { self.mover.kind };
        query.steps(world, from, Mover { kind, ..self.mover })
    }

    /// The request with its mover in all the groups that it is in on a world.
    pub(crate) fn on(self, world: &World) -> Self {
        Self { mover: world.scene().with_wild_groups(self.mover), ..self }
    }

    /// Whether a graph can guide it. The barriers against all wild creatures are few and small, so they are got round as
    /// mobiles are.
    pub(crate) fn suits_graph(&self, world: &World) -> bool {
        let wild = world.scene().with_wild_groups(self.mover.in_groups(Groups::NONE)).groups;
        self.bounds.is_none() && self.max_cost.is_none() && self.mover.groups == wild
    }

    /// Whether its steps are other than the usual ones, or a greatest cost can rule out a route.
    pub(crate) fn has_limits(&self) -> bool {
        self.bounds.is_some() || self.max_cost.is_some() || self.mover.groups != Groups::NONE || self.ignores_mobiles
    }

    /// [`Request::steps`] for a request that has no limits, compiled without the tests for them.
    #[inline(always)]
    pub(crate) fn steps_without_limits(&self, world: &World, query: &mut Query, from: Position) -> Steps {
        query.route_steps(world, from, self.mover.in_groups(Groups::NONE), self.goal.position.cell(), self.own)
    }
}

/// The directions in which a cell's neighbour is in an area.
#[inline(always)]
fn ways_into(area: &Area, from: Cell) -> Directions {
    let Area { first, last } = *area;
    let is_well_inside = first.x < from.x && from.x < last.x && first.y < from.y && from.y < last.y;
    if is_well_inside { Directions::ALL } else { ways_at_edge(area, from) }
}

#[inline(never)]
fn ways_at_edge(area: &Area, from: Cell) -> Directions {
    Direction::ALL.into_iter().filter(|&way| area.contains(from.neighbour(way))).collect()
}
