//! Running the creatures whose wakes are due.

use std::hint::black_box;

use swb_runtime::World;

use super::{
    Creatures,
    wake::{carry_on, run_wake},
};
use crate::{
    records::Wake,
    values::{Host, Millis, Time},
};

/// A tick runs at least this many of the wakes that are due, before `tick_span` can end it.
const LEAST_WAKES: usize = 1000;

/// How many creatures [`Creatures::fetch_ahead`] reads at a time.
const BATCH: usize = 64;

impl Creatures {
    /// Wakes the creatures that are due: the longest overdue first, and then by serial. After a pause, some searches and
    /// wakes are left for the next ticks: see [`tick_budget`](crate::Settings::tick_budget) and
    /// [`tick_span`](crate::Settings::tick_span).
    pub fn tick(&mut self, host: &mut dyn Host) {
        self.read_clock(host);
        self.shared.planner.begin_tick();
        while let Some(serial) = self.shared.planner.call_next(&self.shared.settings) {
            if let Some(slot) = self.roster.slot(serial) {
                self.take_turn(host, slot, carry_on);
            }
        }

        self.wheel.take_due(self.shared.clock.now, &mut self.due);
        let Some(horizon) = self.due.front().map(|first| first.due + self.shared.settings.tick_span.into()) else {
            return;
        };
        let mut served = 0;
        while let Some(wake) = self.due.pop_front_if(|wake| served < LEAST_WAKES || wake.due <= horizon) {
            if served.is_multiple_of(BATCH) {
                self.fetch_ahead(host);
            }
            self.serve(host, wake);
            served += 1;
            if self.due.is_empty() {
                // The turns of this tick may have made other creatures due at once.
                self.wheel.take_due(self.shared.clock.now, &mut self.due);
            }
        }
    }

    /// No tick before this time has anything to do, unless another call is made first. `None` if all creatures sleep.
    pub fn next_wake(&self) -> Option<Time> {
        let clock = &self.shared.clock;
        let is_behind = self.shared.planner.has_queue() || !self.due.is_empty();
        let wakes = self.wheel.earliest().into_iter().chain(is_behind.then_some(clock.now + Millis(1)));
        wakes.min().map(|wake| clock.time_of(wake.max(clock.now)))
    }

    /// Runs one wake, unless the creature's schedule has changed since it was booked.
    fn serve(&mut self, host: &mut dyn Host, wake: Wake) {
        let (now, schedule) = (self.shared.clock.now, self.roster.schedule_mut(wake.slot));
        if schedule.booked != wake.due {
            return;
        }
        if schedule.is_in_lull(now) {
            self.shared.counters.thinks += 1;
            schedule.think_of_nothing(now, &mut self.shared.dice);
            self.wheel.book(Wake { due: schedule.booked, ..wake });
        } else {
            self.take_turn(host, wake.slot, run_wake);
        }
    }

    /// Brings the data of the next creatures into the processor's cache, by reading it and doing nothing with it. In
    /// these tight loops the processor fetches many at once; in the turns it would wait for each.
    fn fetch_ahead(&self, host: &dyn Host) {
        let mut busy = [None; BATCH];
        let mut count = 0;
        for wake in self.due.iter().take(BATCH) {
            busy[count] = Some(wake.slot);
            count += usize::from(!self.roster.schedule(wake.slot).is_in_lull(self.shared.clock.now));
        }
        let creatures = || busy[..count].iter().filter_map(|&slot| self.roster.at(slot?));
        for it in creatures() {
            black_box((it.serial, it.position, it.next_scan, it.home, it.mode, it.pursuit.latest, it.speeds, it.map));
        }
        for it in creatures() {
            black_box(host.status(it.serial));
        }
        for it in creatures() {
            let Some(scene) = it.map.and_then(|map| host.world(map)).map(World::scene) else { continue };
            black_box((scene.mobile(it.serial), it.target.map(|target| scene.mobile(target))));
        }
    }
}
