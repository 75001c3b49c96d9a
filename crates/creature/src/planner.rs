//! One search for all creatures, and each tick's budget for it.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use swb_route::{Outcome, Request, Search};
use swb_runtime::{Query, Serial, World};

use crate::Settings;

#[derive(Default)]
pub(crate) struct Planner {
    search: Search,
    /// Expansions in this tick.
    spent: u32,
    /// Those whose search was put off, in order. They go before any newcomer.
    queue: VecDeque<Serial>,
    queued: FxHashSet<Serial>,
    called: Option<Serial>,
}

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

    /// The next in the queue, who is to ask again at once, if this tick has room for it.
    pub fn call_next(&mut self, settings: &Settings) -> Option<Serial> {
        self.called = if self.has_room(settings) { self.queue.pop_front() } else { None };
        self.called.inspect(|serial| _ = self.queued.remove(serial))
    }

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

    /// Also returns the number of expansions.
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
