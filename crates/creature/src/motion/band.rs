//! Taking up the place from which a creature fights.

use super::{Goal, Outcome};
use crate::{
    EventKind, Style,
    turn::{Seen, Turn},
};

impl Turn<'_> {
    /// One fighting think's movement. Returns whether the approach failed, which it has then reported.
    pub fn fails_to_pursue(&mut self, target: Seen) -> bool {
        let (goal, fight_range) = (Goal::Mobile(target.serial), self.me.profile.fight_range);
        let style = self.me.profile.style;
        let outcome = match style {
            Style::Archer { weapon_range } => self.keep_band(target, fight_range, weapon_range),
            Style::Caster if !self.sees(target) => Some(self.approach(goal, 1)),
            _ => Some(self.approach(goal, fight_range)),
        };
        if outcome == Some(Outcome::Arrived) {
            self.face_when_still(target.position);
        }
        let has_failed = outcome.is_some_and(Outcome::is_failure);
        if has_failed {
            self.emit(EventKind::Stuck(target.serial));
        }
        has_failed
    }

    /// Keeps between two whole distances. `None` while it retreats, which is no approach.
    pub fn keep_band(&mut self, other: Seen, nearest: u32, furthest: u32) -> Option<Outcome> {
        let distance = self.distance_to(other.position).whole();
        if distance > furthest {
            Some(self.approach(Goal::Mobile(other.serial), furthest))
        } else if distance < nearest {
            self.me.pursuit.clear();
            self.step_away_from(other.position);
            None
        } else {
            Some(self.conclude(Outcome::Arrived))
        }
    }
}
