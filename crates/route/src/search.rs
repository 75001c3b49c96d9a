//! Runs the search and the flood by turns, whole or a slice at a time.

use std::fmt;

use swb_rules::{Area, Position};
use swb_runtime::{Query, Revision, World};

use crate::{
    Request, Route, Step,
    flood::{Context, Finding, Flood},
    forward::{Forward, Stop},
    straight,
};

/// A search that has reached this many positions gives up, whatever its budget. It then holds under 1 GB.
pub const MAX_POSITIONS: u32 = 16_000_000;

/// The flood's turn comes after so many expansions.
const TURN: u32 = 64;

/// While the search gets no nearer the goal, the flood looks at one position for so many of the search's.
const FLOOD_SHARE: u32 = 4;

/// A change to more cells than this is quicker to meet by starting again.
const MAX_REPAIR_CELLS: usize = 1 << 16;

/// How a search ended. It is true of the world as it was at that moment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// A cheapest route.
    Found(Route),
    /// It is proved that there is none.
    Unreachable,
    /// The budget ran out. The route leads to the nearest position that was reached.
    GaveUp(Route),
}

/// Scratch space for one search at a time: 1 MB at first, and whatever its largest search has needed. A search that
/// needs no more allocates only its route.
pub struct Search {
    forward: Forward,
    flood: Flood,
    state: State,
    expanded: u32,
    /// Expansions since the search last got nearer.
    stalled: u32,
    method: Method,
    straight: Vec<Step>,
}

/// Whose work the last search has left behind.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    None,
    Straight(Position),
    Forward,
}

#[derive(Clone, Copy)]
enum State {
    Idle,
    Waiting(Request),
    Paused(Request, Revision),
}

impl Search {
    /// A search with nothing to do.
    pub fn new() -> Self {
        let (forward, flood) = (Forward::new(), Flood::default());
        Self { forward, flood, state: State::Idle, expanded: 0, stalled: 0, method: Method::None, straight: Vec::new() }
    }

    /// Searches to the end.
    pub fn run(&mut self, world: &World, query: &mut Query, request: Request) -> Outcome {
        self.start(request);
        loop {
            if let Some(outcome) = self.advance(world, query, u32::MAX) {
                return outcome;
            }
        }
    }

    /// Drops any search under way, and sets up another for [`Search::advance`].
    pub fn start(&mut self, request: Request) {
        (self.state, self.expanded, self.method) = (State::Waiting(request), 0, Method::None);
    }

    /// Whether a search has been started and has not given its outcome.
    pub fn is_running(&self) -> bool {
        !matches!(self.state, State::Idle)
    }

    /// Expands at most so many positions, and gives the outcome if the search has ended. It is given once.
    ///
    /// The world may change between calls. The search then mends what the change has touched, and starts again, on the
    /// same budget, only if the route that it finds has been blocked.
    pub fn advance(&mut self, world: &World, query: &mut Query, expansions: u32) -> Option<Outcome> {
        let (request, paused) = match self.state {
            State::Idle => return None,
            State::Waiting(request) => (request, None),
            State::Paused(request, then) => (request, Some(then)),
        };
        let can_step = world.size().area().widened(1).contains(request.start.cell());
        let outcome = match request.goal.area(world).filter(|_| can_step) {
            _ if request.goal.is_met(request.start) => Some(Outcome::Found(Route::new(request, Vec::new()))),
            None => Some(Outcome::Unreachable),
            Some(target) => self.slice(world, query, &request, target, paused, expansions),
        };
        self.state = if outcome.is_some() { State::Idle } else { State::Paused(request, world.scene().revision()) };
        outcome
    }

    /// The positions that the present or the last search has expanded, from either end.
    pub fn expanded(&self) -> u32 {
        self.expanded
    }

    /// Those that it has expanded from the start, in no order.
    pub fn explored(&self) -> impl Iterator<Item = Position> {
        let nodes = (self.method == Method::Forward).then(|| self.forward.table.iter()).into_iter().flatten();
        let (start, steps) = match self.method {
            Method::Straight(start) => (Some(start), self.straight.split_last().map(|(_, rest)| rest)),
            _ => (None, None),
        };
        let walked = start.into_iter().chain(steps.into_iter().flatten().map(|step| step.to));
        nodes.filter(|(_, node)| node.is_expanded).map(|(_, node)| node.position()).chain(walked)
    }

    fn begin(&mut self, request: &Request, target: Area) {
        self.forward.begin(request.start, target);
        self.flood.reset();
        (self.stalled, self.method) = (0, Method::Forward);
    }

    fn slice(
        &mut self,
        world: &World,
        query: &mut Query,
        request: &Request,
        target: Area,
        paused: Option<Revision>,
        expansions: u32,
    ) -> Option<Outcome> {
        let end = self.expanded.saturating_add(expansions).min(request.budget);
        if paused.is_none() && straight::walk(world, query, request, target, end, &mut self.straight) {
            (self.expanded, self.method) = (self.straight.len() as u32, Method::Straight(request.start));
            return Some(Outcome::Found(Route::new(*request, self.straight.clone())));
        }
        let mut is_mended = paused.is_some_and(|then| self.mend(world, query, request, target, then));
        if !is_mended {
            self.begin(request, target);
        }
        loop {
            while self.flood.finding == Finding::NotYet
                && self.flood.work() < self.flood_allowance()
                && self.expanded < end
            {
                self.flood.advance(&mut Context { world, query, request, target, reached: &self.forward.table });
                self.expanded += 1;
            }
            if self.flood.finding == Finding::Sealed {
                return Some(Outcome::Unreachable);
            }

            let (turn, to_go) = (TURN.min(end - self.expanded), self.forward.nearest.1);
            let mut left = turn;
            let stop = self.forward.advance(world, query, request, &mut left);
            self.expanded += turn - left;
            self.stalled = if self.forward.nearest.1 < to_go { 0 } else { self.stalled + turn };
            match stop {
                Stop::RanDry => return Some(Outcome::Unreachable),
                Stop::Reached(at) => {
                    let route = self.forward.route_to(at, request);
                    if !is_mended || route.is_walkable(world, query, 0) {
                        return Some(Outcome::Found(route));
                    }
                    self.begin(request, target);
                    is_mended = false;
                }
                Stop::Spent if self.expanded == request.budget || self.is_full() => {
                    let mut route = self.forward.route_to(self.forward.nearest.0, request);
                    if is_mended {
                        route.keep_walkable(world, query);
                    }
                    return Some(Outcome::GaveUp(route));
                }
                Stop::Spent if self.expanded == end => return None,
                Stop::Spent => {}
            }
        }
    }

    fn flood_allowance(&self) -> u32 {
        self.stalled.saturating_sub(TURN) / FLOOD_SHARE
    }

    fn is_full(&self) -> bool {
        self.forward.table.len() + self.flood.work() * 4 >= MAX_POSITIONS
    }

    /// Brings a paused search up to date, unless too much has changed.
    fn mend(&mut self, world: &World, query: &mut Query, request: &Request, target: Area, then: Revision) -> bool {
        let Some(changes) = world.scene().changes_since(then) else { return false };
        let explored = self.forward.bounds(request.start).overlap(world.size().area().widened(1));
        let mut cells_left = MAX_REPAIR_CELLS;
        for change in changes {
            if self.flood.bounds.is_some_and(|bounds| bounds.overlap(change).is_some()) {
                self.flood.reset();
            }
            if let Some(area) = explored.and_then(|explored| explored.overlap(change)) {
                let Some(left) = cells_left.checked_sub(area.cells().take(cells_left + 1).count()) else {
                    return false;
                };
                cells_left = left;
                self.forward.doubt(area);
            }
        }
        self.forward.catch_up(world, query, request);
        if self.flood.finding == Finding::NotYet {
            self.flood.catch_up(&mut Context { world, query, request, target, reached: &self.forward.table });
        }
        true
    }
}

impl Default for Search {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("is_running", &self.is_running())
            .field("expanded", &self.expanded)
            .finish_non_exhaustive()
    }
}
