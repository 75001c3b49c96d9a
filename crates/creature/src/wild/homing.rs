//! Bringing a lured creature back.

use std::ops::RangeInclusive;

use swb_rules::Position;

use crate::{FightMode, Quirks, Spawner, clock::Moment, motion::Attempt, turn::Turn};

/// A sleeper is left where it is within its home range and this.
const SLEEPING_MARGIN: u32 = 5;
const SLIP_SECONDS: RangeInclusive<u32> = 15..=59;
const STEP_HOME_PERCENT: u32 = 10;
const FAILURES_TO_TELEPORT: u8 = 6;

impl Turn<'_> {
    /// Its spawner, if that is on its map.
    pub fn local_spawner(&self) -> Option<Spawner> {
        self.host.spawner(self.me.serial).filter(|spawner| Some(spawner.map) == self.me.map)
    }

    pub fn fresh_spawn_position(&mut self, spawner: &Spawner) -> Position {
        spawner.place(self.host, self.shared, self.mover().abilities)
    }

    /// As it falls asleep.
    pub fn return_to_bounds(&mut self) {
        let has_strayed = |spawner: &Spawner| spawner.return_on_deactivate && !spawner.contains(self.me.position);
        if let Some(spawner) = self.local_spawner().filter(has_strayed) {
            let position = self.fresh_spawn_position(&spawner);
            self.teleport(position);
        }
    }

    /// As it falls asleep.
    pub fn time_to_slip_home(&mut self) -> Moment {
        match self.missed_home(SLEEPING_MARGIN) {
            Some(_) => self.now + self.shared.dice.whole_seconds(SLIP_SECONDS),
            None => Moment::NEVER,
        }
    }

    /// At that time, if it has slept since.
    pub fn slip_home(&mut self) {
        if let Some(home) = self.missed_home(SLEEPING_MARGIN) {
            self.teleport(home);
        }
    }

    /// Returns whether that took up the think.
    pub(super) fn seeks_home(&mut self) -> bool {
        let Some(home) = self.missed_home(0) else {
            self.me.failed_steps_home = 0;
            return false;
        };
        if !self.shared.dice.percent(STEP_HOME_PERCENT) {
            return false;
        }
        match self.step_toward(home) {
            Attempt::NotNow => {}
            Attempt::Clean | Attempt::Sidestep => self.me.failed_steps_home = 0,
            Attempt::Blocked => self.me.failed_steps_home += 1,
        }
        if self.me.failed_steps_home == FAILURES_TO_TELEPORT {
            self.me.failed_steps_home = 0;
            self.teleport(home);
        }
        true
    }

    /// The home of a home seeker that is beyond its range and a margin.
    fn missed_home(&self, margin: u32) -> Option<Position> {
        let me = &*self.me;
        let seeks = me.profile.has(Quirks::SEEKS_HOME)
            && me.profile.fight_mode != FightMode::None
            && me.ties().summoner.is_none();
        let is_far = |&home: &Position| self.range_to(home) > me.home_range.saturating_add(margin);
        me.home.filter(|home| seeks && is_far(home) && self.local_spawner().is_some())
    }
}
