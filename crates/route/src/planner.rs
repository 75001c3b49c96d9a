//! Decides when a search is worth a graph, so that a short one never waits for a graph to be built.

use std::sync::Arc;

use swb_rules::{Groups, Mover};
use swb_runtime::{Query, World};

use crate::{Enclosure, Graph, GraphError, GraphOptions, MAX_POSITIONS, Outcome, Request, Search, SearchProgress};

/// A search that ends within so many expansions is short.
const SHORT: u32 = 20_000;

/// Building a graph takes about as long as expanding one position for every so many cells of the map.
const CELLS_AN_EXPANSION: u32 = 10;

/// Answers questions about the routes of one world. It builds a [`Graph`] for each sort of mover once that pays, and
/// keeps it true as the scene changes.
#[derive(Default)]
pub struct Planner {
    search: Search,
    /// The oldest first.
    graphs: Vec<Arc<Graph>>,
    /// Expansions that a graph would have saved, since the last was built.
    wasted: u32,
    /// Its caller builds the graphs, or one has proved too large.
    goes_without: bool,
}

/// What [`Planner::plan`] has found out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Plan {
    /// The route, or that there is none.
    pub outcome: Outcome,
    /// Whether the route is a cheapest one, and not only nearly so.
    pub is_cheapest: bool,
    /// Why no route was found, if more can be said than the outcome does.
    pub reason: Option<NoRoute>,
}

/// Why no route was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoRoute {
    /// One end is shut in.
    Enclosed(Enclosure),
    /// The map has a way, but mobiles, barriers or the request's own limits close it.
    Obstructed,
    /// Only a graph could tell more, and the planner may not build one.
    NeedsGraph,
}

impl Planner {
    /// A planner that builds its own graphs.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a caller that builds graphs in the background: [`Planner::plan`] then has this one or none.
    pub fn with_graph(graph: Option<Arc<Graph>>) -> Self {
        Self { graphs: Vec::from_iter(graph), goes_without: true, ..Self::default() }
    }

    /// The last search, which knows what it expanded.
    pub fn search(&self) -> &Search {
        &self.search
    }

    /// A mover's graph, built now if need be. Old ones make way for it, so that they do not fill the memory.
    pub fn graph(&mut self, world: &World, mover: Mover) -> Result<Arc<Graph>, GraphError> {
        if let Some(graph) = self.find(world, mover) {
            return Ok(graph);
        }
        while self.graphs.iter().map(|graph| graph.bytes()).sum::<usize>() > GraphOptions::default().memory_limit / 2 {
            self.graphs.remove(0);
        }
        self.wasted = 0;
        Ok(Arc::clone(self.graphs.push_mut(Arc::new(Graph::new(world, mover)?))))
    }

    /// A mover's graph, if it is there already and can be brought up to date.
    fn find(&mut self, world: &World, mover: Mover) -> Option<Arc<Graph>> {
        let place = self.graphs.iter().position(|graph| graph.serves(mover))?;
        let graph = &mut self.graphs[place];
        if graph.is_current(world) || Arc::get_mut(graph).is_some_and(|graph| graph.update(world).is_ok()) {
            return Some(Arc::clone(graph));
        }
        self.graphs.remove(place);
        None
    }

    /// Whether there is a route, mobiles aside. The answer is exact.
    pub fn reach(&mut self, world: &World, query: &mut Query, request: Request) -> Result<bool, GraphError> {
        // A search that fails settles nothing, since mobiles stop it.
        if self.find(world, request.mover).is_none()
            && matches!(self.run_short(world, query, request), Outcome::Found(_))
        {
            return Ok(true);
        }
        let (graph, Request { start, goal, mover, .. }) = (self.graph(world, request.mover)?, request.on(world));
        if mover.groups == Groups::NONE {
            return graph.reach(world, query, start, goal);
        }
        // A graph knows no barriers.
        let request = Request { ignores_mobiles: true, ..Request::fast(start, goal, mover) };
        match self.search.run_with(&graph, world, query, request)? {
            Outcome::GaveUp(_) => Err(GraphError::TooFarRound),
            outcome => Ok(outcome != Outcome::Unreachable),
        }
    }

    /// Finds a route. A cheapest one needs a graph only to learn that there is none, so one is built only after such
    /// searches have taken as long as building it does. A request with a budget causes none to be built, or its answer
    /// would depend on the requests before it.
    pub fn route(&mut self, world: &World, query: &mut Query, request: Request) -> Result<Outcome, GraphError> {
        if request.is_fast {
            return self.fast_route(world, query, request);
        }
        if let Some(graph) = self.find(world, request.mover) {
            return self.search.run_with(&graph, world, query, request);
        }
        self.search.start(request);
        let cells = u32::from(world.size().width) * u32::from(world.size().height);
        let mut slice = (cells / CELLS_AN_EXPANSION).saturating_sub(self.wasted).clamp(SHORT, MAX_POSITIONS / 4);
        loop {
            let progress = match self.find(world, request.mover) {
                Some(graph) => self.search.poll_with(&graph, world, query, slice)?,
                None => self.search.poll(world, query, slice),
            };
            if let SearchProgress::Done(outcome) = progress {
                if outcome == Outcome::Unreachable {
                    self.wasted = self.wasted.saturating_add(self.search.expanded());
                }
                return Ok(outcome);
            }
            if request.budget == u32::MAX && !self.goes_without {
                self.goes_without = self.graph(world, request.mover).is_err();
            }
            slice = u32::MAX;
        }
    }

    /// Finds a cheapest route within the request's budget, or else one that is nearly so within four times that, or
    /// else says why there is none.
    pub fn plan(&mut self, world: &World, query: &mut Query, request: Request) -> Result<Plan, GraphError> {
        let (Request { start, goal, mover, budget, .. }, known) = (request, self.find(world, request.mover));
        let is_hopeless =
            known.as_ref().is_some_and(|graph| matches!(graph.reach(world, query, start, goal), Ok(false)));
        let outcome = if is_hopeless { Outcome::Unreachable } else { self.search.run(world, query, request) };
        let (outcome, reason) = if matches!(outcome, Outcome::Found(_)) {
            (outcome, None)
        } else if known.is_none() && self.goes_without {
            (outcome, Some(NoRoute::NeedsGraph))
        } else if let Some(enclosure) = self.graph(world, mover)?.enclosure(world, query, start, goal)? {
            (Outcome::Unreachable, Some(NoRoute::Enclosed(enclosure)))
        } else if outcome == Outcome::Unreachable {
            (outcome, Some(NoRoute::Obstructed))
        } else {
            let (graph, fast) = (self.graph(world, mover)?, Request { is_fast: true, ..request });
            let outcome = self.search.run_with(&graph, world, query, fast.with_budget(budget.saturating_mul(4)))?;
            return Ok(Plan { outcome, is_cheapest: false, reason: None });
        };
        Ok(Plan { outcome, is_cheapest: true, reason })
    }

    /// With a budget the short search always comes first, so that the answer does not depend on the requests before it.
    fn fast_route(&mut self, world: &World, query: &mut Query, request: Request) -> Result<Outcome, GraphError> {
        let tries_short = request.budget != u32::MAX || self.find(world, request.mover).is_none();
        let part = match tries_short.then(|| self.run_short(world, query, request)) {
            Some(Outcome::GaveUp(part)) => Some(part),
            Some(outcome) => return Ok(outcome),
            None => None,
        };
        let graph = self.graph(world, request.mover)?;
        Ok(match self.search.run_with(&graph, world, query, request)? {
            // The budget ran out in the graph, before a step was taken.
            Outcome::GaveUp(route) if route.steps().is_empty() => Outcome::GaveUp(part.unwrap_or(route)),
            outcome => outcome,
        })
    }

    fn run_short(&mut self, world: &World, query: &mut Query, request: Request) -> Outcome {
        self.search.run(world, query, request.with_budget(request.budget.min(SHORT)))
    }
}
