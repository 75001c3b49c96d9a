//! Running from a fight.

use std::ops::RangeInclusive;

use super::Mood;
use crate::{
    Style,
    clock::{Millis, Moment},
    turn::Turn,
};

const FLIGHT_SECONDS: RangeInclusive<u32> = 10..=39;
const FLIGHT_PERCENT: u32 = 10;

impl Turn<'_> {
    pub(super) fn loses_nerve(&mut self) -> bool {
        self.is_badly_hurt() && self.shared.dice.percent(FLIGHT_PERCENT)
    }

    fn is_badly_hurt(&self) -> bool {
        let threshold = match self.me.profile.style {
            Style::Melee | Style::Archer { .. } | Style::Caster => 20,
            Style::Animal => 10,
            Style::Predator | Style::Berserker => return false,
        };
        !self.me.is_paragon && !self.status.health.is_above(threshold)
    }

    pub fn start_fleeing(&mut self, length: Option<Millis>) {
        let until = self.now + length.unwrap_or_else(|| self.shared.dice.whole_seconds(FLIGHT_SECONDS));
        self.me.pursuit.clear();
        self.set_mood(Mood::Fleeing { until });
    }

    pub(super) fn flee(&mut self, until: Moment) {
        let target = self.me.target.and_then(|target| self.quarry(target));
        match target.filter(|target| self.range_to(target.position) <= self.me.profile.leash()) {
            None => self.start_wandering(),
            Some(_) if self.now >= until && !self.is_badly_hurt() => {
                // The flight was no truce.
                self.me.last_hostility = self.now;
                self.set_mood(Mood::Fighting);
            }
            Some(target) => _ = self.step_away_from(target.position),
        }
    }
}
