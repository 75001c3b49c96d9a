//! Which sectors have a player near enough to keep them awake.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use swb_rules::{Area, Cell, MapId};
use swb_runtime::{Scene, Serial};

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
