//! One search from beginning to end: the calls that start it, and run it whole or a slice at a time.

mod exact;

use std::fmt;

use swb_format::ChunkPos;
use swb_rules::{Area, Groups, Position};
use swb_runtime::{Query, Revision, Scene, World};

use crate::{
    Graph, GraphError, Request, Route, Step,
    fast::{self, Fast, FastProgress},
    flood::Flood,
    forward::{Forward, estimate},
    source::{Asked, Hosted, Source},
};

/// A search that has reached this many positions gives up, whatever its budget. It then holds under 1 GB.
pub const MAX_POSITIONS: u32 = 16_000_000;

/// How a search ended. It is true of the world as it was at that moment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// A cheapest route, or for a [fast request](Request::fast) nearly that.
    Found(Route),
    /// It is proved that there is none, within the request's bounds and greatest cost if it has those.
    Unreachable,
    /// The budget ran out. The route leads to the nearest position that was reached.
    GaveUp(Route),
}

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
    /// It starts again, on the same budget, if the route that it finds has been blocked, or after a vast change.
    pub fn poll(&mut self, mut world: &World, query: &mut Query, expansions: u32) -> SearchProgress {
        self.poll_source(&mut world, query, expansions)
    }

    /// [`Search::poll`], with a graph as for [`Search::run_with`]. Update the graph between slices as the world changes.
    /// After an error the search is as it was.
    ///
    /// A search that began with no graph can go on with one.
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
        let has_limits = request.bounds.is_some() || request.max_cost.is_some() || request.mover.groups != Groups::NONE;
        let is_fast = request.is_fast && !has_limits;
        let Some(target) = request.target(world).filter(|_| is_fast && !request.goal.is_met(request.start)) else {
            return Ok(self.poll(world, query, expansions));
        };
        Ok(self.poll_fast(&mut fast::Context { graph, world, query, request: &request, target }, expansions))
    }

    fn poll_fast(&mut self, context: &mut fast::Context<'_>, expansions: u32) -> SearchProgress {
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
