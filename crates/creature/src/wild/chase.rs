//! Chasing a target, and letting it go.

use swb_runtime::Serial;

use super::Mood;
use crate::{
    Style,
    clock::Millis,
    geometry::Distance,
    turn::{Seen, Turn},
};

/// A chase ends after so long without a hostile act either way.
const TRUCE: Millis = Millis::seconds(60);

impl Turn<'_> {
    pub fn start_fight(&mut self, target: Serial) {
        self.take_target(target);
        self.set_mood(Mood::Fighting);
    }

    pub(super) fn fight(&mut self) {
        let focus = self.focus();
        if let Some(focus) = focus {
            self.take_target(focus.serial);
        }
        let Some(target) = self.me.target.and_then(|target| self.quarry(target)) else { return self.end_chase() };
        self.keep_in_mind(target);
        if self.range_to(target.position) > self.me.profile.perception && self.switches_from(target) {
            return;
        }
        if self.has_slipped_away(target) {
            return self.end_chase();
        }
        if self.loses_nerve() {
            return self.start_fleeing(None);
        }
        // A focus would only be taken again, with a new search each time.
        let is_stuck = self.fails_to_pursue(target) && focus.is_none();
        if is_stuck && !self.switches_from(target) && self.is_too_far_to_wait_for(target) {
            self.end_chase();
        }
    }

    fn switches_from(&mut self, target: Seen) -> bool {
        let other = self.find_target().filter(|found| found.serial != target.serial);
        other.map(|other| self.take_target(other.serial)).is_some()
    }

    pub fn has_slipped_away(&self, target: Seen) -> bool {
        self.range_to(target.position) > self.me.profile.leash() || self.now - self.me.last_hostility >= TRUCE
    }

    /// Whether a failed approach ends the chase.
    pub fn is_too_far_to_wait_for(&self, target: Seen) -> bool {
        let profile = &self.me.profile;
        !matches!(profile.style, Style::Archer { .. })
            && self.distance_to(target.position) > Distance::of(profile.perception.saturating_add(1))
    }
}
