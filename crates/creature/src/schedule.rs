//! When one creature next thinks, and whether it is asleep.
//!
//! A *think* is one decision. A *wake* is a time at which the scheduler runs the creature: to think, or just to take
//! the next step of an approach. A creature has one wake booked at most.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
    mem,
};

use swb_runtime::Serial;

use crate::units::{Dice, Millis, Moment};

/// One creature's times. While the creature is asleep or on no map, its schedule is *stopped*: it has no next think. A
/// wild creature sleeps when no player is near; `scheduler.rs` has the exceptions.
pub(crate) struct Schedule {
    /// The time of its next wake. An entry on the [`Wheel`] for any other time is out of date. A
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

/// A creature's index in the roster. It is used again after the creature is removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(pub u32);

const SPOKES: u32 = 2048;

/// One booked wake. The fields are in the order by which wakes are sorted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Wake {
    pub due: Moment,
    pub serial: Serial,
    pub slot: Slot,
}

/// The booked wakes of all creatures, in a timing wheel: a ring of lists (spokes), one for each coming millisecond.
///
/// A wake is never taken off the wheel early. When a creature's wake is moved, the old entry stays, and is passed over
/// when it falls due because it no longer matches the creature's schedule.
pub(crate) struct Wheel {
    /// The time up to which wakes have been taken. The spokes hold those due in the [`SPOKES`] milliseconds after it.
    cursor: Moment,
    spokes: Vec<Vec<(Serial, Slot)>>,
    on_spokes: usize,
    /// Emptied lists, to be used again. Without this, each spoke would keep the memory of its busiest moment.
    spare: Vec<Vec<(Serial, Slot)>>,
    /// The wakes that fit no spoke: those due already, and those too far ahead.
    others: BinaryHeap<Reverse<Wake>>,
}

impl Wheel {
    pub fn new() -> Self {
        let spokes = vec![Vec::new(); SPOKES as usize];
        Self { cursor: Moment::default(), spokes, on_spokes: 0, spare: Vec::new(), others: BinaryHeap::new() }
    }

    pub fn book(&mut self, wake: Wake) {
        if (1..SPOKES).contains(&(wake.due - self.cursor).0) {
            let spoke = &mut self.spokes[spoke_of(wake.due)];
            if spoke.capacity() == 0 {
                *spoke = self.spare.pop().unwrap_or_default();
            }
            spoke.push((wake.serial, wake.slot));
            self.on_spokes += 1;
        } else {
            self.others.push(Reverse(wake));
        }
    }

    pub fn earliest(&self) -> Option<Moment> {
        let mut ahead = (1..SPOKES).take_while(|_| self.on_spokes > 0).map(|ahead| self.cursor + Millis(ahead));
        let on_spokes = ahead.find(|&moment| !self.spokes[spoke_of(moment)].is_empty());
        on_spokes.into_iter().chain(self.others.peek().map(|wake| wake.0.due)).min()
    }

    /// Appends all that is due by now, in order.
    pub fn take_due(&mut self, now: Moment, due: &mut VecDeque<Wake>) {
        let earlier = due.len();
        for ahead in 1..=(now - self.cursor).0.min(SPOKES) {
            if self.on_spokes == 0 {
                break;
            }
            let moment = self.cursor + Millis(ahead);
            let mut spoke = mem::take(&mut self.spokes[spoke_of(moment)]);
            if !spoke.is_empty() {
                self.on_spokes -= spoke.len();
                spoke.sort_unstable_by_key(|&(serial, _)| serial);
                due.extend(spoke.drain(..).map(|(serial, slot)| Wake { due: moment, serial, slot }));
                self.spare.push(spoke);
            }
        }
        self.cursor = now;
        let from_spokes = due.len();
        while self.others.peek().is_some_and(|wake| wake.0.due <= now) {
            due.extend(self.others.pop().map(|wake| wake.0));
        }
        if due.len() > from_spokes {
            due.make_contiguous()[earlier..].sort();
        }
    }
}

fn spoke_of(moment: Moment) -> usize {
    (moment.0 as u32 % SPOKES) as usize
}
