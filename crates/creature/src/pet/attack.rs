//! The Attack order, and standing down.

use swb_runtime::Serial;

use super::{Order, StandingOrder, standing::Source};
use crate::{Era, EventKind, FightMode, Hostility, turn::Turn};

impl Turn<'_> {
    pub(super) fn begin_attack(&mut self, victim: Serial) {
        if !self.is_dead && self.quarry(victim).is_some() {
            self.take_target(victim);
            self.me.last_hostility = self.now;
            self.emit(EventKind::Attacked(victim));
        }
    }

    pub(super) fn attack(&mut self, master: Serial, victim: Serial) {
        let Some(target) = self.quarry(victim) else { return self.finish_attack(master) };
        if self.me.target != Some(victim) {
            self.begin_attack(victim);
        }
        if self.has_slipped_away(target) || (self.fails_to_pursue(target) && self.is_too_far_to_wait_for(target)) {
            self.resume();
        }
    }

    fn finish_attack(&mut self, master: Serial) {
        let fights_on = self.me.pet().is_some_and(|pet| pet.standing != StandingOrder::Guard)
            && matches!(self.me.profile.fight_mode, FightMode::Closest | FightMode::Aggressor);
        match fights_on.then(|| self.nearest_threat(master)).flatten() {
            Some(threat) => self.issue(Order::Attack(threat.serial), Source::SYSTEM),
            None => self.resume(),
        }
    }

    pub fn suffer_attack_as_pet(&mut self, order: Order, attacker: Serial, hostility: Hostility) {
        if self.is_dead || self.me.master() == Some(attacker) || self.quarry(attacker).is_none() {
            return;
        }
        match order {
            Order::Guard if self.me.target.is_none() => self.take_target(attacker),
            Order::Guard | Order::Attack(_) => {}
            _ if hostility == Hostility::Continuing || self.stands_down() => {}
            _ => self.issue(Order::Attack(attacker), Source::SYSTEM),
        }
    }

    fn stands_down(&self) -> bool {
        let settings = &self.shared.settings;
        self.me.profile.stands_down.or(settings.pets_stand_down).unwrap_or(settings.era >= Era::Ml)
    }
}
