//! What another's movement, or an attack, does to a wild creature.

use swb_runtime::Serial;

use super::Mood;
use crate::{
    Condition, FightMode, Host, Quirks,
    clock::{Millis, Moment},
    creature::Creature,
    turn::Turn,
};

#[derive(PartialEq, Eq)]
pub(crate) enum Noticing {
    Quiet,
    /// It is to be prodded.
    AtOnce,
}

impl Creature {
    pub fn notice_any_movement(&mut self) {
        if self.profile.has(Quirks::RESCANS_ON_MOVEMENT) {
            self.next_scan = Moment::LONG_AGO;
        }
    }

    /// For an enemy that is alive and visible.
    pub fn notice_enemy(&mut self, host: &dyn Host, mover: Serial, now: Moment) -> Noticing {
        let is_alert = self.is_wild()
            && self.target.is_none()
            && self.ties().summoner.is_none()
            && self.profile.fight_mode != FightMode::Aggressor
            && host.may_harm(self.serial, mover)
            && host.status(self.serial).is_some_and(|status| !status.is(Condition::PACIFIED));
        if !is_alert {
            return Noticing::Quiet;
        }
        let delay = if self.is_paragon { Millis::ZERO } else { self.profile.notice_delay.into() };
        if !self.may_scan(now) {
            self.next_scan = self.next_scan.min(now + delay);
        }
        if delay == Millis::ZERO { Noticing::AtOnce } else { Noticing::Quiet }
    }
}

impl Turn<'_> {
    pub fn suffer_attack_wild(&mut self, mood: Mood, attacker: Serial) {
        self.me.next_scan = Moment::LONG_AGO;
        let is_fleeing = matches!(mood, Mood::Fleeing { .. });
        if is_fleeing {
            self.set_mood(Mood::Fleeing { until: self.now });
        }
        let Some(attacker) = self.quarry(attacker) else { return };
        let target = self.me.target.and_then(|target| self.locate(target));
        let is_nearer =
            target.is_none_or(|target| self.distance_to(attacker.position) < self.distance_to(target.position));
        let is_pinned = self.focus().is_some_and(|focus| focus.serial != attacker.serial);
        if !is_nearer || is_pinned || self.is_dead || self.status.is(Condition::PACIFIED) {
            return;
        }
        if is_fleeing { self.take_target(attacker.serial) } else { self.start_fight(attacker.serial) }
    }
}
