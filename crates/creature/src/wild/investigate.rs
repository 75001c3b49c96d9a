//! Going to where a target was last seen, and watching for it there.

use swb_rules::Position;
use swb_runtime::Serial;

use super::Mood;
use crate::{
    Outcome,
    clock::{Millis, Moment},
    motion::Goal,
    turn::{Seen, Turn},
};

const WATCH: Millis = Millis::seconds(10);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Sighting {
    target: Serial,
    position: Position,
}

impl Turn<'_> {
    pub(super) fn keep_in_mind(&mut self, target: Seen) {
        let sighting = Some(Sighting { target: target.serial, position: target.position });
        if sighting != self.me.sighting && self.sees(target) {
            self.me.sighting = sighting;
        }
    }

    pub(super) fn end_chase(&mut self) {
        let is_worth_a_look =
            |sighting: &Sighting| self.me.target == Some(sighting.target) && !self.is_dead_or_deleted(sighting.target);
        self.me.sighting = self.me.sighting.filter(is_worth_a_look);
        self.drop_target();
        if self.me.sighting.is_some() {
            self.set_mood(Mood::Investigating { until: self.now + self.shared.settings.investigation_time.into() });
        } else {
            self.start_watching();
        }
    }

    pub(super) fn investigate(&mut self, until: Moment) {
        if self.takes_up_a_fight() {
            return;
        }
        let spot = self.me.sighting.filter(|_| self.now < until).map(|sighting| Goal::Point(sighting.position));
        let outcome = spot.map(|spot| self.approach(spot, self.shared.settings.investigation_range));
        if outcome.is_none_or(|outcome| outcome == Outcome::Arrived || outcome.is_failure()) {
            self.start_watching();
        }
    }

    fn start_watching(&mut self) {
        self.me.pursuit.clear();
        self.set_mood(Mood::Watching { until: self.now + WATCH });
    }

    pub(super) fn watch(&mut self, until: Moment) {
        if !self.takes_up_a_fight() && self.now >= until {
            self.start_wandering();
        }
    }

    fn takes_up_a_fight(&mut self) -> bool {
        // With a leash shorter than its perception, it would drop what it had just taken.
        let reach = self.me.profile.perception.min(self.me.profile.leash());
        let remembered = self.me.sighting.and_then(|sighting| self.quarry(sighting.target));
        let found = remembered.filter(|&seen| self.range_to(seen.position) <= reach && self.sees(seen));
        found.or_else(|| self.find_target()).map(|found| self.start_fight(found.serial)).is_some()
    }
}
