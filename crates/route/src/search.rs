//! One search from beginning to end: the calls that start it, and run it whole or a slice at a time.

use std::fmt;

use swb_format::ChunkPos;
use swb_rules::{Area, Direction, Groups, Position};
use swb_runtime::{Change, Query, Revision, Scene, World};

use crate::{
    Graph, GraphError, Outcome, Request, Route, Step,
    fast::{Fast, FastContext, FastProgress},
    flood::{Flood, FloodContext, FloodResult},
    forward::{Forward, Stop},
    route::estimate,
    source::{Asked, Hosted, Source},
};

/// A search that has reached this many positions gives up, whatever its budget. It then holds under 1 GB.
pub const MAX_POSITIONS: u32 = 16_000_000;

/// Where a search stands after a slice.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SearchProgress {
    /// There is nothing to do: no search has been started, or the last one has already given its outcome.
    Idle,
    /// The search needs another slice.
    Unfinished,
    /// The search has ended.
    Done(Outcome),
}

/// Scratch space for one search at a time: 1 MB at first, and whatever its largest search has needed. A search that
/// needs no more allocates only its route.
pub struct Search {
    forward: Forward,
    flood: Flood,
    state: State,
    expanded: u32,
    /// Expansions since A* last got nearer the goal.
    stalled: u32,
    method: Method,
    straight: Vec<Step>,
    asked: Asked,
    fast: Fast,
}

/// Which method the last search used, and so where [`Search::explored`] finds its positions.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    None,
    Straight(Position),
    Forward,
    Fast,
}

#[derive(Clone, Copy)]
enum State {
    Idle,
    /// Started, and yet to have its first slice of the exact search.
    Waiting(Request),
    /// Between two slices, with the scene as the last one left it.
    Paused(Request, Revision),
}

impl Search {
    /// A search with nothing to do.
    pub fn new() -> Self {
        let (forward, (flood, straight, asked, fast)) = (Forward::new(), Default::default());
        Self {
            forward,
            flood,
            state: State::Idle,
            expanded: 0,
            stalled: 0,
            method: Method::None,
            straight,
            asked,
            fast,
        }
    }

    /// Searches to the end.
    pub fn run(&mut self, world: &World, query: &mut Query, request: Request) -> Outcome {
        self.start(request);
        loop {
            if let SearchProgress::Done(outcome) = self.poll(world, query, u32::MAX) {
                return outcome;
            }
        }
    }

    /// Searches to the end with a graph's help. A goal that is out of reach is known at once, whatever the budget, and a
    /// [fast request](Request::fast) follows the graph.
    ///
    /// The graph must be [up to date](Graph::update), and must [serve](Graph::serves) the request's mover.
    pub fn run_with(
        &mut self,
        graph: &Graph,
        world: &World,
        query: &mut Query,
        request: Request,
    ) -> Result<Outcome, GraphError> {
        self.start(request);
        loop {
            if let SearchProgress::Done(outcome) = self.poll_with(graph, world, query, u32::MAX)? {
                return Ok(outcome);
            }
        }
    }

    /// Searches to the end, for a host that does not report its changes as they happen.
    ///
    /// Before the search first reads a sector of the map, it calls `host`, which must make the scene true for that
    /// sector: its items, its mobiles, every multi that reaches into it, and any barriers and changed blocks.
    /// No sector is asked for twice.
    pub fn run_asking(
        &mut self,
        world: &mut World,
        query: &mut Query,
        request: Request,
        mut host: impl FnMut(&mut Scene, ChunkPos),
    ) -> Outcome {
        self.start(request);
        loop {
            if let SearchProgress::Done(outcome) = self.poll_asking(world, query, u32::MAX, &mut host) {
                return outcome;
            }
        }
    }

    /// Drops any search under way, and sets up another for [`Search::poll`].
    pub fn start(&mut self, request: Request) {
        (self.state, self.expanded, self.method) = (State::Waiting(request), 0, Method::None);
        self.asked.begin_search();
    }

    /// Whether a search has been started and has not given its outcome.
    pub fn is_running(&self) -> bool {
        !matches!(self.state, State::Idle)
    }

    /// Runs one slice, which expands at most so many positions. The outcome is given once; after that the search is idle.
    ///
    /// The world may change between calls. The search then first looks again at the changed cells that it has been to.
    /// That costs about an expansion each, outside the slice's count. It starts again, on the same budget, if the route
    /// that it finds has been blocked, or after more than 65,536 changes or changed cells.
    pub fn poll(&mut self, mut world: &World, query: &mut Query, expansions: u32) -> SearchProgress {
        self.poll_source(&mut world, query, expansions)
    }

    /// [`Search::poll`], with a graph as for [`Search::run_with`]. Update the graph between slices as the world changes.
    /// After an error the search is as it was.
    ///
    /// A search that began with no graph can go on with one. A fast one may miss a way that opens between its slices.
    pub fn poll_with(
        &mut self,
        graph: &Graph,
        world: &World,
        query: &mut Query,
        expansions: u32,
    ) -> Result<SearchProgress, GraphError> {
        let (State::Waiting(request) | State::Paused(request, _)) = self.state else { return Ok(SearchProgress::Idle) };
        if !graph.serves(request.mover) {
            return Err(GraphError::OtherMover);
        }
        if !graph.reach(world, query, request.start, request.goal)? {
            self.state = State::Idle;
            return Ok(SearchProgress::Done(Outcome::Unreachable));
        }
        let request = request.on(world);
        let is_fast = request.is_fast && request.suits_graph(world);
        let Some(target) = request.target(world).filter(|_| is_fast && !request.goal.is_met(request.start)) else {
            return Ok(self.poll(world, query, expansions));
        };
        Ok(self.poll_fast(&mut FastContext { graph, world, query, request: &request, target }, expansions))
    }

    fn poll_fast(&mut self, context: &mut FastContext<'_>, expansions: u32) -> SearchProgress {
        let request = *context.request;
        if std::mem::replace(&mut self.method, Method::Fast) != Method::Fast {
            self.fast.reset();
        }
        let allowance = expansions.min(request.budget - self.expanded);
        let mut left = allowance;
        let progress = self.fast.advance(context, &mut left);
        self.expanded += allowance - left;
        // The exact search has nothing to resume, should it take over.
        self.state = State::Waiting(request);
        let outcome = match progress {
            FastProgress::Done(outcome) => outcome,
            FastProgress::Unfinished if self.expanded == request.budget => {
                Outcome::GaveUp(self.fast.best_part(context))
            }
            FastProgress::Unfinished => return SearchProgress::Unfinished,
            FastProgress::Declined => {
                self.state = State::Waiting(Request { is_fast: false, ..request });
                return self.poll(context.world, context.query, left);
            }
        };
        self.state = State::Idle;
        SearchProgress::Done(outcome)
    }

    /// [`Search::poll`], with a host as for [`Search::run_asking`].
    ///
    /// The host's world may change between slices. So each slice asks again for the sectors that it reads, and the
    /// slice that gives the outcome first asks again for all that the search has read.
    pub fn poll_asking(
        &mut self,
        world: &mut World,
        query: &mut Query,
        expansions: u32,
        mut host: impl FnMut(&mut Scene, ChunkPos),
    ) -> SearchProgress {
        self.poll_hosted(world, query, expansions, &mut host)
    }

    fn poll_hosted(
        &mut self,
        world: &mut World,
        query: &mut Query,
        expansions: u32,
        host: &mut dyn FnMut(&mut Scene, ChunkPos),
    ) -> SearchProgress {
        let mut asked = std::mem::take(&mut self.asked);
        let progress = self.poll_source(&mut Hosted::new(world, &mut asked, host), query, expansions);
        self.asked = asked;
        progress
    }

    fn poll_source(&mut self, source: &mut impl Source, query: &mut Query, expansions: u32) -> SearchProgress {
        let (request, paused) = match self.state {
            State::Idle => return SearchProgress::Idle,
            State::Waiting(request) => (request, None),
            State::Paused(request, then) => (request, Some(then)),
        };
        let request = request.on(source.world());
        let can_step = source.world().size().area().widened(1).contains(request.start.cell());
        let is_near = |&target: &Area| request.max_cost.is_none_or(|max| estimate(request.start.cell(), target) <= max);
        let outcome = match request.target(source.world()).filter(|_| can_step).filter(is_near) {
            _ if request.goal.is_met(request.start) => Some(Outcome::Found(Route::new(request, Vec::new()))),
            None => Some(Outcome::Unreachable),
            Some(target) => self.slice(source, query, &request, target, paused, expansions),
        };
        self.state = if outcome.is_some() { State::Idle } else { State::Paused(request, revision(source)) };
        outcome.map_or(SearchProgress::Unfinished, SearchProgress::Done)
    }

    /// The positions that the present or the last search has expanded, from either end.
    pub fn expanded(&self) -> u32 {
        self.expanded
    }

    /// An area that has every cell on which the outcome of the last [asking search](Search::run_asking) depends, if any
    /// does. For a goal that is shut in, that is often far less than the search has read. The ground of its last
    /// cells has corners on the land to their south and east.
    pub fn basis(&self) -> Option<Area> {
        let seal = self.flood.seal().filter(|_| self.method == Method::Forward).map(|area| area.widened(1));
        seal.or(self.asked.read)
    }

    /// The positions that it has expanded from the start, in no order.
    pub fn explored(&self) -> impl Iterator<Item = Position> {
        let nodes = (self.method == Method::Forward).then(|| self.forward.table.iter()).into_iter().flatten();
        let (start, steps) = match self.method {
            Method::Straight(start) => (Some(start), self.straight.split_last().map(|(_, rest)| rest)),
            _ => (None, None),
        };
        let walked = start.into_iter().chain(steps.into_iter().flatten().map(|step| step.to));
        let guided = (self.method == Method::Fast).then(|| self.fast.fine.explored()).into_iter().flatten();
        nodes.filter(|(_, node)| node.is_expanded).map(|(_, node)| node.position()).chain(walked).chain(guided)
    }
}

fn revision(source: &impl Source) -> Revision {
    source.world().scene().revision()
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

/// A* expands this many positions before the flood may take its turn.
const TURN: u32 = 64;

/// While A* gets no nearer the goal, the flood expands one position for every so many that A* expands.
const FLOOD_SHARE: u32 = 4;

/// If more cells than this have changed in one pause, the search starts again. Repairing it would make one slice long.
const MAX_REPAIR_CELLS: usize = 1 << 16;

impl Search {
    fn begin(&mut self, request: &Request, target: Area) {
        self.forward.begin(request.start, target);
        self.flood.reset();
        (self.stalled, self.method) = (0, Method::Forward);
    }

    /// One slice of the search for a cheapest route. It tries the straight walk, and then runs A* from the start. While
    /// A* gets no nearer the goal, the flood from the goal takes turns with it. Whichever first knows the outcome ends
    /// the search.
    ///
    /// `paused` is the scene at the end of the previous slice, if there was one.
    fn slice<S: Source>(
        &mut self,
        source: &mut S,
        query: &mut Query,
        request: &Request,
        target: Area,
        paused: Option<Revision>,
        expansions: u32,
    ) -> Option<Outcome> {
        let end = self.expanded.saturating_add(expansions).min(request.budget);
        if paused.is_none() && walk_straight(source, query, request, target, end - self.expanded, &mut self.straight) {
            self.expanded += self.straight.len() as u32;
            self.method = Method::Straight(request.start);
            return Some(Outcome::Found(Route::new(*request, self.straight.clone())));
        }
        // A mended search may hold steps that are no longer possible, so its routes are checked before they are given.
        let mut is_mended = self.resume(source.world(), query, request, target, paused);
        loop {
            let before = revision(source);
            let stop = self.take_turns(source, query, request, target, end);
            let is_exhausted = self.expanded == request.budget || self.is_full();
            if S::HAS_HOST {
                let would_end = is_exhausted || !matches!(stop, Stop::Spent);
                if (would_end && source.revisit()) || revision(source) != before {
                    is_mended = self.resume(source.world(), query, request, target, Some(before));
                    continue;
                }
            }
            let world = source.world();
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
                Stop::Spent if is_exhausted => {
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

    /// Gives the flood the turns that it is due, and then A* one turn, until `end` positions have been expanded.
    fn take_turns<S: Source>(
        &mut self,
        source: &mut S,
        query: &mut Query,
        request: &Request,
        target: Area,
        end: u32,
    ) -> Stop {
        while self.flood.result == FloodResult::NotYet
            && self.flood.work() < self.flood_allowance(request)
            && self.expanded < end
        {
            if S::HAS_HOST
                && let Some(cell) = self.flood.next_cell(target)
            {
                source.prepare(cell, Flood::RANGE);
            }
            let world = source.world();
            self.flood.advance(&mut FloodContext { world, query, request, target, reached: &self.forward.table });
            self.expanded += 1;
        }
        if self.flood.result == FloodResult::Sealed {
            return Stop::RanDry;
        }

        let (turn, to_go) = (TURN.min(end - self.expanded), self.forward.nearest.1);
        let mut left = turn;
        let stop = self.forward.advance(source, query, request, &mut left);
        self.expanded += turn - left;
        self.stalled = if self.forward.nearest.1 < to_go { 0 } else { self.stalled + turn };
        stop
    }

    /// Mends the work done up to `then`, and says so. If there is none, or too much has changed, it starts afresh.
    fn resume(
        &mut self,
        world: &World,
        query: &mut Query,
        request: &Request,
        target: Area,
        then: Option<Revision>,
    ) -> bool {
        let is_mended = then.is_some_and(|then| self.mend(world, query, request, target, then));
        if !is_mended {
            self.begin(request, target);
        }
        is_mended
    }

    /// How much work the flood may have done by now.
    fn flood_allowance(&self, request: &Request) -> u32 {
        // Barriers are there to shut places, so a search that they hold up most often has no route at all.
        if request.mover.groups == Groups::NONE {
            self.stalled.saturating_sub(TURN) / FLOOD_SHARE
        } else {
            self.stalled * 2
        }
    }

    /// Whether the search has reached [`MAX_POSITIONS`]. A unit of the flood's work counts as four positions.
    fn is_full(&self) -> bool {
        self.forward.table.len() + self.flood.work() * 4 >= MAX_POSITIONS
    }

    /// Brings a paused search up to date, unless too much has changed.
    fn mend(&mut self, world: &World, query: &mut Query, request: &Request, target: Area, then: Revision) -> bool {
        // An arrival can only close a step, and the route is checked at the end.
        let Some(changes) = world.scene().changes_since(then, &[Change::Tiles, Change::Opening]) else { return false };
        let mut cells_left = MAX_REPAIR_CELLS;
        for change in changes.filter_map(|change| change.overlap(world.size().area().widened(1))) {
            let ahead = Some(change).filter(|&change| self.forward.may_have_expanded(request.start, change));
            let behind = self.flood.affected_part(change);
            let cells = ahead.or(behind).map_or(0, |area| area.cells().take(cells_left + 1).count());
            let Some(left) = cells_left.checked_sub(cells) else { return false };
            cells_left = left;
            if let Some(area) = ahead {
                self.forward.mark_changed(area);
            }
            if let Some(area) = behind {
                self.flood
                    .mend(&mut FloodContext { world, query, request, target, reached: &self.forward.table }, area);
            }
        }
        self.forward.catch_up(world, query, request);
        true
    }
}

/// The direction to take, by the sign of the distance left in y and then in x. The middle entry is never used.
const HEADINGS: [[Direction; 3]; 3] = [
    [Direction::NorthWest, Direction::North, Direction::NorthEast],
    [Direction::West, Direction::North, Direction::East],
    [Direction::SouthWest, Direction::South, Direction::SouthEast],
];

/// Walks towards the goal as if the ground were open, and says whether that reaches it in at most `most` steps. The
/// steps are put in `route`.
///
/// The walk is a mixture of one straight direction and one diagonal. It fails as soon as both are blocked.
///
/// No route can be cheaper than such a walk, and it succeeds for most short requests, which then need no search.
fn walk_straight(
    source: &mut impl Source,
    query: &mut Query,
    request: &Request,
    target: Area,
    most: u32,
    route: &mut Vec<Step>,
) -> bool {
    let mut at = request.start;
    let dx = at.x.clamp(target.first.x, target.last.x) - at.x;
    let dy = at.y.clamp(target.first.y, target.last.y) - at.y;
    let heading = |dx: i32, dy: i32| HEADINGS[(dy.signum() + 1) as usize][(dx.signum() + 1) as usize];
    let ways = [if dx.abs() > dy.abs() { heading(dx, 0) } else { heading(0, dy) }, heading(dx, dy)];
    let mut left = [dx.abs().abs_diff(dy.abs()), dx.abs().min(dy.abs()) as u32];
    route.clear();
    if left[0] + left[1] > most {
        return false;
    }
    for _ in 0..left[0] + left[1] {
        source.prepare(at.cell(), 1);
        let steps = request.steps(source.world(), query, at);
        // Take the direction that has more steps left, so that both stay available for as long as possible.
        let usable = [0, 1].map(|way| left[way] * u32::from(steps.open().contains(ways[way])));
        if usable[0] | usable[1] == 0 {
            return false;
        }
        let way = usize::from(usable[1] > usable[0]);
        left[way] -= 1;
        at = at.cell().neighbour(ways[way]).at(steps.heights()[ways[way].index()]);
        route.push(Step { direction: ways[way], to: at });
    }
    request.goal.is_met(at)
}
