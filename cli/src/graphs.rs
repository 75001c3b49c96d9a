//! Builds a world's graphs when a command first needs them, so that a short search never waits for one.

use anyhow::Result;
use swb_shard::{Graph, GraphOptions, Mover, Outcome, Query, Request, Search, SearchProgress, World};

/// A search that ends within so many expansions is short.
const SHORT: u32 = 20_000;

/// Building a graph takes about as long as expanding one position for every so many cells of the map.
const CELLS_AN_EXPANSION: u32 = 10;

pub struct Graphs<'a> {
    world: &'a World,
    /// One for each sort of mover, the oldest first.
    built: Vec<Graph>,
    /// Expansions that a graph would have saved, since the last was built.
    wasted: u32,
    /// A graph has proved too large, so plain searches go on without.
    has_failed: bool,
}

impl<'a> Graphs<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { world, built: Vec::new(), wasted: 0, has_failed: false }
    }

    /// A mover's graph, if it is there already.
    pub fn find(&self, mover: Mover) -> Option<&Graph> {
        self.built.iter().find(|graph| graph.serves(mover))
    }

    /// A mover's graph. Old ones make way for it, so that many sorts of mover do not fill the memory.
    pub fn get(&mut self, mover: Mover) -> Result<&Graph> {
        if let Some(place) = self.built.iter().position(|graph| graph.serves(mover)) {
            return Ok(&self.built[place]);
        }
        while self.built.iter().map(Graph::bytes).sum::<usize>() > GraphOptions::default().memory_limit / 2 {
            self.built.remove(0);
        }
        self.wasted = 0;
        Ok(self.built.push_mut(Graph::new(self.world, mover)?))
    }

    /// The outcome of a short search, unless it is not short or there is already a graph to ask.
    pub fn try_short(&self, search: &mut Search, query: &mut Query, request: Request) -> Option<Outcome> {
        let outcome = self.find(request.mover).is_none().then(|| self.run_short(search, query, request));
        outcome.filter(|outcome| !matches!(outcome, Outcome::GaveUp(_)))
    }

    fn run_short(&self, search: &mut Search, query: &mut Query, request: Request) -> Outcome {
        search.run(self.world, query, request.with_budget(request.budget.min(SHORT)))
    }

    /// Finds a route. A cheapest one needs a graph only to learn that there is none, so one is built only after such
    /// searches have taken as long as building it does. With a budget none is, or a line's answer in a batch would
    /// depend on the lines before it.
    pub fn route(&mut self, search: &mut Search, query: &mut Query, request: Request) -> Result<Outcome> {
        let (world, mover) = (self.world, request.mover);
        if request.is_fast {
            return self.fast_route(search, query, request);
        }
        if let Some(graph) = self.find(mover) {
            return Ok(search.run_with(graph, world, query, request)?);
        }
        search.start(request);
        let cells = u32::from(world.size().width) * u32::from(world.size().height);
        let mut slice =
            (cells / CELLS_AN_EXPANSION).saturating_sub(self.wasted).clamp(SHORT, swb_route::MAX_POSITIONS / 4);
        loop {
            let progress = match self.find(mover) {
                Some(graph) => search.poll_with(graph, world, query, slice)?,
                None => search.poll(world, query, slice),
            };
            if let SearchProgress::Done(outcome) = progress {
                if outcome == Outcome::Unreachable {
                    self.wasted = self.wasted.saturating_add(search.expanded());
                }
                return Ok(outcome);
            }
            if request.budget == u32::MAX && !self.has_failed {
                self.has_failed = self.get(mover).is_err();
            }
            slice = u32::MAX;
        }
    }

    /// With a budget the short search always comes first, so that a line's answer does not depend on the lines before it.
    fn fast_route(&mut self, search: &mut Search, query: &mut Query, request: Request) -> Result<Outcome> {
        let (world, tries_short) = (self.world, request.budget != u32::MAX || self.find(request.mover).is_none());
        let part = match tries_short.then(|| self.run_short(search, query, request)) {
            Some(Outcome::GaveUp(part)) => Some(part),
            Some(outcome) => return Ok(outcome),
            None => None,
        };
        Ok(match search.run_with(self.get(request.mover)?, world, query, request)? {
            // The budget ran out in the graph, before a step was taken.
            Outcome::GaveUp(route) if route.steps().is_empty() => Outcome::GaveUp(part.unwrap_or(route)),
            outcome => outcome,
        })
    }
}
