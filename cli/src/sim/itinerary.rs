//! The walks that the players have still to make, and whose step is next.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use swb_route::Step;
use swb_rules::Position;
use swb_runtime::Serial;

/// One `walk` or `run` cue.
#[derive(Clone, Copy)]
pub struct Leg {
    /// Its index in the script.
    pub cue: usize,
    pub to: Position,
    pub run: bool,
}

/// The walks of one player, in order.
#[derive(Default)]
pub struct Itinerary {
    pub legs: VecDeque<Leg>,
    /// What is left of the first leg, once it has been planned.
    pub steps: VecDeque<Step>,
    /// The earliest time for the player's next step.
    pub next_step: i64,
}

impl Itinerary {
    pub fn end_leg(&mut self) {
        self.legs.pop_front();
        self.steps.clear();
    }
}

/// Every player's itinerary.
#[derive(Default)]
pub struct Itineraries {
    by_player: BTreeMap<Serial, Itinerary>,
    /// The players who have a leg left, by the time of their next step. The clock can stop every millisecond, which is
    /// too often to look at all players.
    walking: BTreeSet<(i64, Serial)>,
}

impl Itineraries {
    pub fn add(&mut self, player: Serial, leg: Leg) {
        let mut itinerary = self.remove(player).unwrap_or_default();
        itinerary.legs.push_back(leg);
        self.insert(player, itinerary);
    }

    pub fn insert(&mut self, player: Serial, itinerary: Itinerary) {
        self.walking.extend(itinerary.legs.front().map(|_| (itinerary.next_step, player)));
        self.by_player.insert(player, itinerary);
    }

    pub fn remove(&mut self, player: Serial) -> Option<Itinerary> {
        self.by_player.remove(&player).inspect(|itinerary| _ = self.walking.remove(&(itinerary.next_step, player)))
    }

    pub fn is_walking(&self, player: Serial) -> bool {
        self.by_player.get(&player).is_some_and(|itinerary| !itinerary.legs.is_empty())
    }

    /// The time of the next step of any player.
    pub fn next_step(&self) -> Option<i64> {
        self.walking.first().map(|&(time, _)| time)
    }

    /// The players whose step is due.
    pub fn due(&self, now: i64) -> BTreeSet<Serial> {
        self.walking.iter().take_while(|&&(time, _)| time <= now).map(|&(_, player)| player).collect()
    }
}
