//! The walks that the players have still to make, and their routes.

use std::collections::{BTreeSet, HashMap, VecDeque};

use swb_shard::{Goal, Mover, Outcome, Position, Query, Request, Search, Serial, Step, World};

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
    by_player: HashMap<Serial, Itinerary>,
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

const SEARCH_BUDGET: u32 = 100_000;

/// Finds the players' routes.
#[derive(Default)]
pub struct Navigator {
    search: Search,
    /// The starts and goals for which a search has failed, each with the advice for the user.
    failures: HashMap<(Position, Position), &'static str>,
    /// The positions that all its searches have expanded.
    pub expansions: u64,
}

impl Navigator {
    /// Call this when an obstacle is gone for good. Doors and mobiles make no difference to these routes.
    pub fn forget_failures(&mut self) {
        self.failures.clear();
    }

    /// A cheapest route, or advice. It is planned for a ghost, because a player opens doors and pushes past mobiles.
    pub fn route(
        &mut self,
        world: &World,
        query: &mut Query,
        from: Position,
        to: Position,
    ) -> Result<VecDeque<Step>, &'static str> {
        if let Some(advice) = self.failures.get(&(from, to)) {
            return Err(advice);
        }
        let mut ghost = Mover::PLAYER;
        ghost.dead = true;
        let outcome = self.search.run(world, query, Request::new(from, Goal::at(to), ghost).with_budget(SEARCH_BUDGET));
        self.expansions += u64::from(self.search.expanded());
        let advice = match outcome {
            Outcome::Found(route) => return Ok(route.steps().iter().copied().collect()),
            Outcome::Unreachable => "there is no way; use \"teleport\"",
            Outcome::GaveUp(_) => "no way was found; go there in shorter legs",
        };
        self.failures.insert((from, to), advice);
        Err(advice)
    }
}
