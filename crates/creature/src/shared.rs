//! What all creatures of a shard share.

use std::collections::{VecDeque, hash_map::Entry};

use rustc_hash::{FxHashMap, FxHashSet};
use swb_route::{Outcome, Request, Search};
use swb_rules::{Area, Cell, MapId};
use swb_runtime::{Query, Scene, Serial, World};

use crate::{
    Counters, Event, Settings,
    units::{Clock, Dice},
};

pub(crate) struct Shared {
    pub settings: Settings,
    pub clock: Clock,
    pub dice: Dice,
    pub query: Query,
    pub searches: SearchQueue,
    pub sectors: Sectors,
    pub events: Vec<Event>,
    pub counters: Counters,
}

/// The one route search that all creatures share, and the queue for it when a tick has done its share of searching.
#[derive(Default)]
pub(crate) struct SearchQueue {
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

impl SearchQueue {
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

    /// Whether a creature may search now. If not, it is queued.
    pub fn admit(&mut self, creature: Serial, settings: &Settings, counters: &mut Counters) -> bool {
        let may_search = self.has_room(settings) && (self.queue.is_empty() || self.called == Some(creature));
        if !may_search && self.queued.insert(creature) {
            self.queue.push_back(creature);
            counters.searches_put_off += 1;
        }
        may_search
    }

    pub fn run(&mut self, world: &World, query: &mut Query, request: Request, counters: &mut Counters) -> Outcome {
        let outcome = self.search.run(world, query, request);
        self.spent = self.spent.saturating_add(self.search.expanded().max(1));
        counters.searches += 1;
        counters.expansions += u64::from(self.search.expanded());
        outcome
    }

    fn has_room(&self, settings: &Settings) -> bool {
        self.spent == 0 || self.spent.saturating_add(settings.search_budget) <= settings.tick_budget
    }
}

const SIDE: i32 = 16;

/// A player keeps awake the sectors within this many of its own, along each axis.
const PLAYER_REACH: u32 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Sector {
    pub map: MapId,
    x: i32,
    y: i32,
}

impl Sector {
    pub fn of(map: MapId, cell: Cell) -> Self {
        Self { map, x: cell.x.div_euclid(SIDE), y: cell.y.div_euclid(SIDE) }
    }

    pub fn mobiles(self, scene: &Scene) -> impl Iterator<Item = Serial> {
        let centre = Cell::new(self.x.saturating_mul(SIDE), self.y.saturating_mul(SIDE)).offset(SIDE / 2, SIDE / 2);
        let near = scene.mobiles_within(centre, SIDE as u32 / 2);
        near.filter(move |(_, mobile)| Self::of(self.map, mobile.position.cell()) == self).map(|(serial, _)| serial)
    }

    fn in_reach(self) -> impl Iterator<Item = Self> {
        Area::around(Cell::new(self.x, self.y), PLAYER_REACH).cells().map(move |Cell { x, y }| Self { x, y, ..self })
    }
}

/// Which sectors have a player near enough to keep them awake.
#[derive(Default)]
pub(crate) struct Sectors {
    players: FxHashMap<Serial, Sector>,
    /// How many players keep each active sector awake.
    watchers: FxHashMap<Sector, u32>,
}

impl Sectors {
    pub fn is_active(&self, sector: Sector) -> bool {
        self.watchers.contains_key(&sector)
    }

    /// Moves a player to a sector, or off all maps. Returns the sectors that woke or fell asleep.
    pub fn place_player(&mut self, player: Serial, new: Option<Sector>) -> Vec<Sector> {
        let old = match new {
            Some(sector) => self.players.insert(player, sector),
            None => self.players.remove(&player),
        };
        let mut changed = Vec::new();
        if old == new {
            return changed;
        }
        for sector in new.into_iter().flat_map(Sector::in_reach) {
            let watchers = self.watchers.entry(sector).or_default();
            *watchers += 1;
            changed.extend((*watchers == 1).then_some(sector));
        }
        for sector in old.into_iter().flat_map(Sector::in_reach) {
            if let Entry::Occupied(mut watchers) = self.watchers.entry(sector) {
                *watchers.get_mut() -= 1;
                if *watchers.get() == 0 {
                    changed.push(watchers.remove_entry().0);
                }
            }
        }
        changed
    }
}
