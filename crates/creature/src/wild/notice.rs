//! How a wild creature reacts when another mobile moves near it, or attacks it.
//!
//! Scans for a target are ten seconds apart by default. Noticing a movement picks no target itself: it only brings the
//! next scan forward, so that walking up to a monster gets a prompt reaction.

use swb_runtime::Serial;

use super::scan::focus;
use crate::{
    records::{Creature, Mood},
    turn::Turn,
    values::{Condition, FightMode, Host, Millis, Moment, Quirks},
};

/// What the scheduler must do after a creature has noticed an enemy.
#[derive(PartialEq, Eq)]
pub(crate) enum Noticing {
    /// Nothing: the creature scans on one of its usual thinks.
    Quiet,
    /// Make it think at once.
    AtOnce,
}

/// How a wild creature reacts to being attacked. Its next scan is due at once. It takes the attacker as its target,
/// unless it has one that is at least as near, has another as its focus, or is dead or pacified.
///
/// One that is fleeing goes on fleeing for now, but its time is cut short: it fights again as soon as it is not badly
/// hurt.
pub(crate) fn suffer_attack(turn: &mut Turn, mood: Mood, attacker: Serial) {
    turn.me.next_scan = Moment::LONG_AGO;
    let is_fleeing = matches!(mood, Mood::Fleeing { .. });
    if is_fleeing {
        turn.set_mood(Mood::Fleeing { until: turn.now });
    }
    let Some(attacker) = turn.quarry(attacker) else { return };
    let target = turn.me.target.and_then(|target| turn.locate(target));
    let is_nearer = target.is_none_or(|target| turn.distance_to(attacker.position) < turn.distance_to(target.position));
    let is_pinned = focus(turn).is_some_and(|focus| focus.serial != attacker.serial);
    if !is_nearer || is_pinned || turn.is_dead || turn.status.is(Condition::PACIFIED) {
        return;
    }
    if is_fleeing { turn.take_target(attacker.serial) } else { turn.start_fight(attacker.serial) }
}

/// Lets a creature scan on its next think, if it is of a kind that rescans whenever anything moves near it.
pub(crate) fn notice_any_movement(me: &mut Creature) {
    if me.profile.has(Quirks::RESCANS_ON_MOVEMENT) {
        me.next_scan = Moment::LONG_AGO;
    }
}

/// Brings a creature's next scan forward to within its notice delay, because `mover`, a living and visible enemy, has
/// moved near it. This applies only to a wild creature that has no target and may harm `mover`, and that is not
/// summoned, pacified or in aggressor mode.
pub(crate) fn notice_enemy(me: &mut Creature, host: &dyn Host, mover: Serial, now: Moment) -> Noticing {
    let is_alert = me.is_wild()
        && me.target.is_none()
        && me.ties().summoner.is_none()
        && me.profile.fight_mode != FightMode::Aggressor
        && host.may_harm(me.serial, mover)
        && host.status(me.serial).is_some_and(|status| !status.is(Condition::PACIFIED));
    if !is_alert {
        return Noticing::Quiet;
    }
    let delay = if me.is_paragon { Millis::ZERO } else { me.profile.notice_delay.into() };
    if !me.may_scan(now) {
        me.next_scan = me.next_scan.min(now + delay);
    }
    if delay == Millis::ZERO { Noticing::AtOnce } else { Noticing::Quiet }
}
