//! Creatures with no master.

mod back_off;
mod chase;
mod flee;
mod homing;
mod investigate;
mod notice;
mod scan;
mod stroll;
mod wander;

pub(crate) use investigate::Sighting;
pub(crate) use notice::Noticing;
pub use stroll::Region;
use swb_runtime::Serial;
pub(crate) use wander::Patrol;
pub use wander::Waypoints;

use crate::{Activity, Condition, clock::Moment, creature::Role, turn::Turn};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mood {
    Wandering,
    BackingOff { from: Serial },
    Fighting,
    Fleeing { until: Moment },
    Investigating { until: Moment },
    Watching { until: Moment },
}

impl Mood {
    pub fn activity(self) -> Activity {
        match self {
            Self::Wandering => Activity::Wandering,
            Self::BackingOff { .. } => Activity::BackingOff,
            Self::Fighting => Activity::Fighting,
            Self::Fleeing { .. } => Activity::Fleeing,
            Self::Investigating { .. } => Activity::Investigating,
            Self::Watching { .. } => Activity::Watching,
        }
    }
}

impl Turn<'_> {
    pub fn think_wild(&mut self, mood: Mood) {
        let is_calmed = self.is_dead || (self.status.is(Condition::PACIFIED) && self.me.war_mode);
        match mood {
            Mood::Wandering if self.is_dead => {}
            _ if is_calmed => self.start_wandering(),
            Mood::Wandering => self.wander(),
            Mood::BackingOff { from } => self.back_off(from),
            Mood::Fighting => self.fight(),
            Mood::Fleeing { until } => self.flee(until),
            Mood::Investigating { until } => self.investigate(until),
            Mood::Watching { until } => self.watch(until),
        }
    }

    fn set_mood(&mut self, mood: Mood) {
        self.me.role = Role::Wild(mood);
    }
}
