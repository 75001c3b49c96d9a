//! Shying away from players.

use swb_runtime::Serial;

use super::{Mood, scan::Among};
use crate::{Condition, Style, turn::Turn};

impl Turn<'_> {
    /// A peaceful creature's scan, and what it makes of the result. Returns whether that took up the think.
    pub(super) fn reacts_to_scan(&mut self) -> bool {
        if let Some(focus) = self.focus() {
            self.start_fight(focus.serial);
            return true;
        }
        let is_wary = self.is_wary_predator();
        let Some(found) = self.scan(if is_wary { Among::Players } else { Among::All }) else { return false };
        if is_wary || (self.me.profile.style == Style::Animal && self.shared.dice.one_in(2)) {
            let player = if is_wary { Some(found) } else { self.nearest_player() };
            self.set_mood(player.map_or(Mood::Wandering, |player| Mood::BackingOff { from: player.serial }));
        } else {
            self.start_fight(found.serial);
        }
        true
    }

    fn is_wary_predator(&self) -> bool {
        self.me.profile.style == Style::Predator && !self.status.health.is_below(100)
    }

    pub(super) fn back_off(&mut self, from: Serial) {
        if self.reacts_to_scan() || self.go_where_herded() {
            return;
        }
        let perception = self.me.profile.perception;
        match self.quarry(from).filter(|player| self.distance_to(player.position).whole() < perception) {
            None => self.start_wandering(),
            Some(_) if self.me.profile.style == Style::Predator && self.is_roused() => self.start_fight(from),
            Some(player) => _ = self.step_away_from(player.position),
        }
    }

    fn is_roused(&self) -> bool {
        !self.is_wary_predator() && !self.status.is(Condition::PACIFIED)
    }
}
