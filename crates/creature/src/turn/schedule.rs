//! When a creature wakes, and when it sleeps.

use super::Turn;
use crate::{
    Mode, Quirks,
    clock::{Millis, Moment},
    dice::Dice,
};

const START_SPREAD: Millis = Millis(256);

pub(crate) struct Schedule {
    /// The wake that is on the wheel.
    pub booked: Moment,
    pub last_think: Moment,
    /// [`Moment::NEVER`] while the schedule is stopped.
    next_think: Moment,
    /// Its thinks before this are known to do nothing.
    lull_ends: Moment,
    /// The period from which `next_think` was worked out.
    period: Millis,
    /// It thinks once, even if it is then to sleep.
    is_prodded: bool,
    /// Its sector is active.
    is_watched: bool,
}

impl Schedule {
    pub const STOPPED: Self = Self {
        booked: Moment::NEVER,
        last_think: Moment::LONG_AGO,
        next_think: Moment::NEVER,
        lull_ends: Moment::LONG_AGO,
        period: Millis::ZERO,
        is_prodded: false,
        is_watched: false,
    };

    pub fn is_running(&self) -> bool {
        self.next_think != Moment::NEVER
    }

    pub fn stop(&mut self) {
        (self.booked, self.next_think, self.is_prodded) = (Moment::NEVER, Moment::NEVER, false);
        self.end_lull();
    }

    pub fn is_in_lull(&self, now: Moment) -> bool {
        now < self.lull_ends
    }

    pub fn end_lull(&mut self) {
        self.lull_ends = Moment::LONG_AGO;
    }

    /// All that a think comes to during a lull.
    pub fn think_of_nothing(&mut self, now: Moment, dice: &mut Dice) {
        let next = now + jittered(self.period, dice);
        (self.last_think, self.next_think, self.booked) = (now, next, next);
    }
}

impl Turn<'_> {
    /// Serves the wake that was booked.
    pub fn wake(&mut self) {
        self.schedule.booked = Moment::NEVER;
        if self.me.map.is_none() {
            return;
        }
        if !self.schedule.is_running() {
            self.slip_home();
        } else if self.schedule.next_think <= self.now {
            self.think();
        } else {
            self.carry_on();
        }
    }

    fn think(&mut self) {
        self.shared.counters.thinks += 1;
        self.schedule.is_prodded = false;
        self.mirror_caster();
        self.decide();
        self.mirror_caster();

        // An order that a pet gives itself prods it too, but only once in a millisecond, so that a tick always ends.
        let thinks_again = self.schedule.is_prodded && self.schedule.last_think != self.now;
        let period = self.me.speeds.think_millis(self.me.mode);
        let wait = match self.me.mode {
            _ if thinks_again => Millis::ZERO,
            Mode::Passive => jittered(period, &mut self.shared.dice),
            Mode::Active | Mode::Custom(_) => period,
        };
        let schedule = &mut *self.schedule;
        (schedule.last_think, schedule.next_think) = (self.now, self.now + wait);
        (schedule.period, schedule.is_prodded) = (period, thinks_again);
    }

    pub fn prod(&mut self) {
        self.schedule.next_think = self.schedule.next_think.min(self.now);
        self.schedule.is_prodded = true;
    }

    pub fn look_for_players(&mut self) {
        self.schedule.is_watched = self.sector().is_some_and(|sector| self.shared.sectors.is_active(sector));
    }

    /// Starts, stops or hastens the schedule to suit all that has changed, and returns the next wake.
    #[inline]
    pub fn settle(&mut self) -> Moment {
        if self.me.map.is_none() {
            self.schedule.stop();
            self.me.pursuit.intent = None;
            return Moment::NEVER;
        }
        if self.should_sleep() {
            if !self.schedule.is_running() {
                return self.schedule.booked;
            }
            self.me.pursuit.intent = None;
            self.return_to_bounds();
            if self.should_sleep() {
                self.schedule.stop();
                return self.time_to_slip_home();
            }
        }

        let period = self.me.speeds.think_millis(self.me.mode);
        let schedule = &mut *self.schedule;
        if !schedule.is_running() {
            schedule.next_think = self.now + self.shared.dice.up_to(START_SPREAD);
        } else if period < schedule.period {
            schedule.next_think = schedule.next_think.min((schedule.last_think + period).max(self.now));
        }
        schedule.period = period;
        schedule.lull_ends = if schedule.is_prodded { Moment::LONG_AGO } else { self.me.end_of_lull(self.now) };

        // A step that was due and could not be taken waits for the next think.
        let is_step_pending = self.me.next_step > self.now || schedule.booked == self.me.next_step;
        if self.me.pursuit.intent.is_some() && is_step_pending {
            schedule.next_think.min(self.me.next_step)
        } else {
            schedule.next_think
        }
    }

    fn should_sleep(&self) -> bool {
        let me = &*self.me;
        !(self.schedule.is_watched || self.schedule.is_prodded)
            && me.is_wild()
            && !me.profile.has(Quirks::ALWAYS_AWAKE)
            && me.ties().patrol.is_none()
    }
}

fn jittered(period: Millis, dice: &mut Dice) -> Millis {
    let reach = period.0 / 8;
    Millis(period.0 - reach + dice.up_to(Millis(2 * reach)).0)
}
