//! When a creature wakes, and when it sleeps.

use super::Turn;
use crate::{
    Mode, Quirks,
    clock::{Millis, Moment},
};

const START_SPREAD: Millis = Millis(256);

pub(crate) struct Schedule {
    /// The wake that is on the wheel.
    pub booked: Moment,
    pub last_think: Moment,
    /// [`Moment::NEVER`] while the schedule is stopped.
    next_think: Moment,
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
        period: Millis::ZERO,
        is_prodded: false,
        is_watched: false,
    };

    pub fn is_running(&self) -> bool {
        self.next_think != Moment::NEVER
    }

    pub fn stop(&mut self) {
        (self.next_think, self.is_prodded) = (Moment::NEVER, false);
    }
}

impl Turn<'_> {
    /// Serves the wake that was booked.
    pub fn wake(&mut self) {
        self.me.schedule.booked = Moment::NEVER;
        if self.me.map.is_none() {
            return;
        }
        if !self.me.schedule.is_running() {
            self.slip_home();
        } else if self.me.schedule.next_think <= self.now {
            self.think();
        } else {
            self.carry_on();
        }
    }

    fn think(&mut self) {
        self.shared.counters.thinks += 1;
        self.me.schedule.is_prodded = false;
        self.mirror_caster();
        self.decide();
        self.mirror_caster();

        // An order that a pet gives itself prods it too, but only once in a millisecond, so that a tick always ends.
        let thinks_again = self.me.schedule.is_prodded && self.me.schedule.last_think != self.now;
        let period = self.me.speeds.think_millis(self.me.mode);
        let wait = if thinks_again { Millis::ZERO } else { self.jittered(period) };
        let schedule = &mut self.me.schedule;
        (schedule.last_think, schedule.next_think) = (self.now, self.now + wait);
        (schedule.period, schedule.is_prodded) = (period, thinks_again);
    }

    fn jittered(&mut self, period: Millis) -> Millis {
        if self.me.mode != Mode::Passive {
            return period;
        }
        let reach = period.0 / 8;
        Millis(period.0 - reach + self.shared.dice.up_to(Millis(2 * reach)).0)
    }

    pub fn prod(&mut self) {
        self.me.schedule.next_think = self.me.schedule.next_think.min(self.now);
        self.me.schedule.is_prodded = true;
    }

    pub fn look_for_players(&mut self) {
        self.me.schedule.is_watched = self.sector().is_some_and(|sector| self.shared.sectors.is_active(sector));
    }

    /// Starts, stops or hastens the schedule to suit all that has changed, and returns the next wake.
    #[inline]
    pub fn settle(&mut self) -> Moment {
        if self.me.map.is_none() {
            self.me.schedule.stop();
            self.me.pursuit.intent = None;
            return Moment::NEVER;
        }
        if self.should_sleep() {
            if !self.me.schedule.is_running() {
                return self.me.schedule.booked;
            }
            self.me.pursuit.intent = None;
            self.return_to_bounds();
            if self.should_sleep() {
                self.me.schedule.stop();
                return self.time_to_slip_home();
            }
        }

        let period = self.me.speeds.think_millis(self.me.mode);
        let schedule = &mut self.me.schedule;
        if !schedule.is_running() {
            schedule.next_think = self.now + self.shared.dice.up_to(START_SPREAD);
        } else if period < schedule.period {
            schedule.next_think = schedule.next_think.min((schedule.last_think + period).max(self.now));
        }
        schedule.period = period;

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
        !(me.schedule.is_watched || me.schedule.is_prodded)
            && me.is_wild()
            && !me.profile.has(Quirks::ALWAYS_AWAKE)
            && me.ties().patrol.is_none()
    }
}
