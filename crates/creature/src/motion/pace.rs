//! The time until the next step, and whether the client shows this one as a run.

use super::Goal;
use crate::{Condition, Era, Order, Quirks, clock::Millis, turn::Turn};

const HERDED_PACE: Millis = Millis(300);
const FASTEST_PACE: Millis = Millis(50);

/// Below so many percent, so many milliseconds are added.
const INJURIES: [(u32, u32); 3] = [(10, 150), (20, 100), (30, 50)];

impl Turn<'_> {
    pub(super) fn pace(&self) -> Millis {
        let mut pace = self.me.speeds.pace_millis(self.me.mode);
        if self.me.ties().herding_point.is_some_and(|point| self.is_heading_for(Goal::Point(point))) {
            pace = pace.min(HERDED_PACE);
        }
        if self.shared.settings.era >= Era::Aos && self.is_closing_on_master() {
            pace = pace.min(self.me.profile.follow_pace.into());
        }
        Millis(pace.0 + self.injury()).max(FASTEST_PACE)
    }

    fn is_closing_on_master(&self) -> bool {
        self.me.pet().is_some_and(|pet| {
            matches!(pet.order, Order::Follow(_) | Order::Guard)
                && self.me.target.is_none()
                && self.is_heading_for(Goal::Mobile(pet.master))
        })
    }

    fn is_heading_for(&self, goal: Goal) -> bool {
        self.me.pursuit.intent.is_some_and(|intent| intent.goal == goal)
    }

    fn injury(&self) -> u32 {
        let never_slows = self.me.profile.has(Quirks::NEVER_SLOWS) && !self.status.is(Condition::SUBDUED);
        if self.is_dead || never_slows || self.me.is_familiar() {
            return 0;
        }
        let vital = if self.shared.settings.era >= Era::Hs { self.status.stamina } else { self.status.health };
        INJURIES.into_iter().find(|&(percent, _)| vital.is_below(percent)).map_or(0, |(_, delay)| delay)
    }

    pub(super) fn is_run(&self, pace: Millis) -> bool {
        let settings = &self.shared.settings;
        let gait =
            if self.status.is(Condition::MOUNTED | Condition::FLYING) { settings.mounted } else { settings.on_foot };
        let walk = Millis::from(gait.walk);
        pace < walk && (pace < gait.run.into() || self.now - self.me.last_step < walk)
    }
}
