//! Resting, and strolling round a home or within a region.

use swb_rules::{Area, Cell, Position};

use crate::{EventKind, turn::Turn};

const REST_PERCENT: u32 = 5;

/// At the edge of its range, the chance of a random move and not a step home.
const ROAM_PERCENT: u32 = 60;

/// A stroller picks a new direction for one step in so many.
const STROLLER_TURNS: u32 = 3;

/// The ground that a creature with no home keeps to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Region {
    areas: Vec<Area>,
    entry: Cell,
}

impl Region {
    /// A region made of some areas. A creature that is outside heads for the entry.
    pub fn new(areas: Vec<Area>, entry: Cell) -> Self {
        Self { areas, entry }
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.areas.iter().any(|area| area.contains(cell))
    }
}

impl Turn<'_> {
    pub fn stroll(&mut self) {
        if self.now < self.me.next_stroll || !self.is_step_due() {
            return;
        }
        if self.shared.dice.percent(REST_PERCENT) {
            let rest = self.shared.dice.whole_seconds(self.shared.settings.rest_seconds.clone());
            self.me.next_stroll = self.now + rest;
            return self.emit(EventKind::RestStarted(rest.into()));
        }
        match (self.me.home, self.me.ties().region.clone()) {
            (Some(home), _) => self.stroll_round(home),
            (None, Some(region)) if region.contains(self.cell()) => self.move_at_random(STROLLER_TURNS, Some(&region)),
            (None, Some(region)) if self.shared.dice.one_in(2) => _ = self.step_toward(region.entry.at(0)),
            (None, _) => self.move_at_random(STROLLER_TURNS, None),
        }
    }

    fn stroll_round(&mut self, home: Position) {
        let (range, distance) = (u64::from(self.me.home_range), u64::from(self.distance_to(home).whole()));
        let roams =
            range > 0 && distance <= range && (distance < range * 2 / 3 || self.shared.dice.percent(ROAM_PERCENT));
        if roams {
            self.move_at_random(STROLLER_TURNS, None);
        } else if distance > 0 {
            self.step_toward(home);
        }
    }

    pub fn move_at_random(&mut self, turns_one_in: u32, region: Option<&Region>) {
        let dice = &mut self.shared.dice;
        if dice.one_in(4) {
            let direction = if dice.one_in(turns_one_in) { dice.direction() } else { self.me.facing };
            self.step_within(direction, region);
        }
    }
}
