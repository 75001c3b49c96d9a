//! [`Creatures`], the one handle that a host holds. It starts every turn, and is the only part that calls behaviours.
//!
//! - The host's calls: `life`, `controls`, `pets` and `news`; and `state`, for what it can read back.
//! - Time: `tick` finds the creatures that are due, and `wake` runs one and books its next wake.
#![allow(clippy::redundant_closure_for_method_calls, reason = "a path to a method of `Turn` fixes its lifetime")]

mod controls;
mod life;
mod news;
mod pets;
mod state;
mod tick;
mod wake;

use std::{collections::VecDeque, fmt, mem};

pub use state::{Activity, State};
use swb_runtime::{Query, Serial};
use wake::settle;

use crate::{
    records::{Planner, Roster, Sectors, Shared, Slot, Wake, Wheel},
    turn::Turn,
    values::{Clock, Counters, Dice, Error, Event, Host, Moment, Settings},
};

/// Every creature of a shard, on all its maps, and the schedule that wakes them.
pub struct Creatures {
    roster: Roster,
    wheel: Wheel,
    shared: Shared,
    /// Wakes that are due and not yet served.
    due: VecDeque<Wake>,
    /// Scratch space for the creatures that react at once to a move.
    bystanders: Vec<Serial>,
}

impl Creatures {
    /// A scheduler with no creatures. All its randomness comes from the seed.
    pub fn new(settings: Settings, seed: u64) -> Self {
        let shared = Shared {
            settings,
            clock: Clock::default(),
            dice: Dice::new(seed),
            query: Query::new(),
            planner: Planner::default(),
            sectors: Sectors::default(),
            events: Vec::new(),
            counters: Counters::default(),
        };
        Self { roster: Roster::default(), wheel: Wheel::new(), shared, due: VecDeque::new(), bystanders: Vec::new() }
    }

    /// Hands over what has happened since the last drain, in order. Events pile up until they are drained.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.shared.events.drain(..)
    }

    /// What a creature is doing; `None` if there is no such creature.
    pub fn state(&self, creature: Serial) -> Option<State> {
        let slot = self.roster.slot(creature)?;
        Some(State::of(self.roster.at(slot)?, self.roster.schedule(slot), &self.shared.clock))
    }

    /// How much work has been done.
    pub fn counters(&self) -> Counters {
        self.shared.counters
    }

    /// The settings, which can be changed at any time.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.shared.settings
    }

    /// The query that all creatures use. The host may use it for its own questions, or put another in its place.
    pub fn query_mut(&mut self) -> &mut Query {
        &mut self.shared.query
    }

    fn read_clock(&mut self, host: &dyn Host) {
        self.shared.clock.advance(host.now());
    }

    /// Runs a turn for one of the host's calls.
    fn act<R>(&mut self, host: &mut dyn Host, creature: Serial, act: impl FnOnce(&mut Turn) -> R) -> Result<R, Error> {
        self.read_clock(host);
        let slot = self.roster.slot(creature).ok_or(Error::UnknownCreature(creature))?;
        self.take_turn(host, slot, act).ok_or(Error::UnknownMobile(creature))
    }

    /// Runs `act` as a turn, then books the creature's next wake and tells those near by of any move. Returns `None` if
    /// the host has deleted the creature, which is then forgotten.
    #[inline]
    fn take_turn<R>(&mut self, host: &mut dyn Host, slot: Slot, act: impl FnOnce(&mut Turn) -> R) -> Option<R> {
        let (me, schedule, others) = self.roster.split(slot)?;
        let (serial, old_master) = (me.serial, me.master());
        let Some(mut turn) = Turn::begin(me, schedule, others, host, &mut self.shared) else {
            self.roster.remove(slot);
            return None;
        };
        let result = act(&mut turn);
        let due = settle(&mut turn);
        if mem::replace(&mut turn.schedule.booked, due) != due && due != Moment::NEVER {
            self.wheel.book(Wake { due, serial, slot });
        }
        let (new_master, has_despawned) = (turn.me.master(), turn.has_despawned);
        let moved_on = turn.me.map.filter(|_| turn.has_moved);
        if new_master != old_master {
            self.roster.change_master(serial, old_master, new_master);
        }
        if has_despawned {
            self.roster.remove(slot);
        } else if let Some(map) = moved_on {
            self.spread_news_of_move(host, serial, map);
        }
        Some(result)
    }
}

impl fmt::Debug for Creatures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Creatures").field("counters", &self.shared.counters).finish_non_exhaustive()
    }
}
