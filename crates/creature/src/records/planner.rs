//! The one route search that all creatures share, and the queue for it when a tick has done its share of searching.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use swb_route::{Outcome, Request, Search};
use swb_runtime::{Query, Serial, World};

use crate::values::Settings;

#[derive(Default)]
pub(crate) struct Planner {
    search: Search,
    /// The positions that this tick's searches have expanded.
    spent: u32,
    /// The creatures whose searches were put off, in order. They go before any newcomer.
    queue: VecDeque<Serial>,
    /// The same creatures, for looking one up.
    queued: FxHashSet<Serial>,
    /// The creature that has just been taken off the queue, and may search now.
    called: Option<Serial>,
}

/// Whether a creature may search now, has been put in the queue, or was in it already.
pub(crate) enum Admission {
    Granted,
    Queued,
    StillQueued,
}

impl Planner {
    pub fn begin_tick(&mut self) {
        self.spent = 0;
    }

    pub fn has_queue(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Takes the next creature off the queue, if this tick has room for another search. The caller is to give it a turn
    /// at once, in which it asks again.
    pub fn call_next(&mut self, settings: &Settings) -> Option<Serial> {
        self.called = if self.has_room(settings) { self.queue.pop_front() } else { None };
        self.called.inspect(|serial| _ = self.queued.remove(serial))
    }

    /// Decides whether a creature may search now, and queues it if not.
    pub fn admit(&mut self, creature: Serial, settings: &Settings) -> Admission {
        if self.has_room(settings) && (self.queue.is_empty() || self.called == Some(creature)) {
            Admission::Granted
        } else if self.queued.insert(creature) {
            self.queue.push_back(creature);
            Admission::Queued
        } else {
            Admission::StillQueued
        }
    }

    /// Runs a search. Returns its outcome and the number of positions that it expanded.
    pub fn run(&mut self, world: &World, query: &mut Query, request: Request) -> (Outcome, u32) {
        let outcome = self.search.run(world, query, request);
        let expanded = self.search.expanded();
        self.spent = self.spent.saturating_add(expanded.max(1));
        (outcome, expanded)
    }

    fn has_room(&self, settings: &Settings) -> bool {
        self.spent == 0 || self.spent.saturating_add(settings.search_budget) <= settings.tick_budget
    }
}
