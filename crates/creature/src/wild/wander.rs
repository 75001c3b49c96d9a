//! What a wild creature does at peace.

use swb_rules::Cell;

use super::Mood;
use crate::{
    FightMode, Mode, Quirks,
    clock::Moment,
    creature::{Creature, Role},
    motion::Goal,
    turn::Turn,
};

/// Cells that a wild creature walks to in turn, each in a straight line.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Waypoints {
    /// After the last, it has no waypoints.
    Once(Vec<Cell>),
    /// After the last comes the first.
    Looped(Vec<Cell>),
}

pub(crate) struct Patrol {
    cells: Vec<Cell>,
    is_looped: bool,
    current: usize,
}

impl Patrol {
    pub fn new(waypoints: Waypoints) -> Option<Self> {
        let (cells, is_looped) = match waypoints {
            Waypoints::Once(cells) => (cells, false),
            Waypoints::Looped(cells) => (cells, true),
        };
        (!cells.is_empty()).then_some(Self { cells, is_looped, current: 0 })
    }

    /// The waypoint to head for from here.
    fn heading_from(&mut self, here: Cell) -> Option<Cell> {
        if self.cells.get(self.current) == Some(&here) {
            self.current += 1;
            if self.is_looped {
                self.current %= self.cells.len();
            }
        }
        self.cells.get(self.current).copied()
    }
}

impl Creature {
    /// Until this moment [`Turn::wander`] would do nothing, whatever the host said, so the host need not be asked.
    pub fn end_of_lull(&self, now: Moment) -> Moment {
        let only_scans_and_strolls = matches!(self.role, Role::Wild(Mood::Wandering))
            && self.mode == Mode::Passive
            && !self.has_had_ties()
            && !self.profile.has(Quirks::SEEKS_HOME);
        let next_stroll = self.next_stroll.max(self.next_step);
        match self.profile.fight_mode {
            _ if !only_scans_and_strolls => Moment::LONG_AGO,
            FightMode::None => next_stroll,
            _ if self.may_scan(now) => Moment::LONG_AGO,
            _ => next_stroll.min(self.next_scan),
        }
    }
}

impl Turn<'_> {
    pub fn start_wandering(&mut self) {
        self.make_peace();
        self.me.pursuit.clear();
        (self.me.sighting, self.me.mode) = (None, Mode::Passive);
        self.set_mood(Mood::Wandering);
    }

    pub(super) fn wander(&mut self) {
        let is_occupied = self.reacts_to_scan()
            || self.go_where_herded()
            || self.follows_waypoints()
            || self.follows_summoner()
            || self.seeks_home();
        if !is_occupied {
            self.stroll();
        }
    }

    fn follows_waypoints(&mut self) -> bool {
        if self.me.ties().patrol.is_none() {
            return false;
        }
        let here = self.me.position;
        let patrol = &mut self.me.ties_mut().patrol;
        match patrol.as_mut().and_then(|patrol| patrol.heading_from(here.cell())) {
            None => *patrol = None,
            Some(cell) if cell == here.cell() => {}
            Some(cell) => _ = self.step_toward(cell.at(here.z)),
        }
        true
    }

    fn follows_summoner(&mut self) -> bool {
        let profile = &self.me.profile;
        let is_near = |&summoner: &_| {
            profile.has(Quirks::FOLLOWS_SUMMONER)
                && self.locate(summoner).is_some_and(|mobile| self.range_to(mobile.position) <= profile.perception)
        };
        self.me.ties().summoner.filter(is_near).map(|summoner| self.approach(Goal::Mobile(summoner), 1)).is_some()
    }
}
