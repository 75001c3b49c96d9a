//! When one creature next thinks, and whether it is asleep.
//!
//! A *think* is one decision. A *wake* is a time at which the scheduler runs the creature: to think, or just to take
//! the next step of an approach. A creature has one wake booked at most.

use crate::values::{Dice, Millis, Moment};

/// One creature's times. While the creature is asleep or on no map, its schedule is *stopped*: it has no next think. A
/// wild creature sleeps when no player is near; `scheduler/wake.rs` has the exceptions.
pub(crate) struct Schedule {
    /// The time of its next wake. An entry on the timing wheel (`wheel.rs`) for any other time is out of date. A
    /// stopped schedule can still have a wake, at which a creature that fell asleep far from home is teleported back.
    pub booked: Moment,
    pub last_think: Moment,
    /// The time of its next think, or [`Moment::NEVER`] while the schedule is stopped.
    pub next_think: Moment,
    /// The end of its *lull*: a time in which it is known that a think would do nothing, as while an idle creature
    /// rests. The scheduler skips such thinks without reading the creature or asking the host.
    pub lull_ends: Moment,
    /// The time between thinks that `next_think` was worked out from. If the creature's period is now shorter than
    /// this, its next think is brought forward.
    pub period: Millis,
    /// `Turn::think_now` has asked for a think at once. It takes place even if the creature would otherwise be asleep.
    pub must_think: bool,
    /// A player is near enough to keep its sector awake.
    pub is_watched: bool,
}

impl Schedule {
    pub const STOPPED: Self = Self {
        booked: Moment::NEVER,
        last_think: Moment::LONG_AGO,
        next_think: Moment::NEVER,
        lull_ends: Moment::LONG_AGO,
        period: Millis::ZERO,
        must_think: false,
        is_watched: false,
    };

    pub fn is_running(&self) -> bool {
        self.next_think != Moment::NEVER
    }

    pub fn stop(&mut self) {
        (self.booked, self.next_think, self.must_think) = (Moment::NEVER, Moment::NEVER, false);
        self.end_lull();
    }

    pub fn is_in_lull(&self, now: Moment) -> bool {
        now < self.lull_ends
    }

    pub fn end_lull(&mut self) {
        self.lull_ends = Moment::LONG_AGO;
    }

    /// Skips a think that falls in a lull, and sets the time of the next as a real one would. The caller must put the
    /// new wake on the wheel.
    pub fn think_of_nothing(&mut self, now: Moment, dice: &mut Dice) {
        let next = now + jittered(self.period, dice);
        (self.last_think, self.next_think, self.booked) = (now, next, next);
    }
}

/// The period, changed at random by up to an eighth either way, so that idle creatures do not move in unison.
pub(crate) fn jittered(period: Millis, dice: &mut Dice) -> Millis {
    let reach = period.0 / 8;
    Millis(period.0 - reach + dice.up_to(Millis(2 * reach)).0)
}
