//! The Attack order, and standing down.

use swb_runtime::Serial;

use super::{
    guard::nearest_threat,
    standing::{Source, begin_attack, issue, resume},
};
use crate::{
    motion,
    turn::Turn,
    values::{Era, FightMode, Hostility, Order, StandingOrder},
};

/// One think under an Attack order.
pub(super) fn attack(turn: &mut Turn, master: Serial, victim: Serial) {
    let Some(target) = turn.quarry(victim) else { return finish_attack(turn, master) };
    if turn.me.target != Some(victim) {
        begin_attack(turn, victim);
    }
    if motion::has_slipped_away(turn, target)
        || (motion::fails_to_pursue(turn, target) && motion::is_too_far_to_wait_for(turn, target))
    {
        resume(turn);
    }
}

/// The victim is dead, gone or hidden. The pet attacks the next threat, or else goes back to its standing order.
fn finish_attack(turn: &mut Turn, master: Serial) {
    let fights_on = turn.me.pet().is_some_and(|pet| pet.standing != StandingOrder::Guard)
        && matches!(turn.me.profile.fight_mode, FightMode::Closest | FightMode::Aggressor);
    match fights_on.then(|| nearest_threat(turn, master)).flatten() {
        Some(threat) => issue(turn, Order::Attack(threat.serial), Source::SYSTEM),
        None => resume(turn),
    }
}

/// How a pet reacts to being attacked.
pub(crate) fn suffer_attack(turn: &mut Turn, order: Order, attacker: Serial, hostility: Hostility) {
    if turn.is_dead || turn.me.master() == Some(attacker) || turn.quarry(attacker).is_none() {
        return;
    }
    match order {
        Order::Guard if turn.me.target.is_none() => turn.take_target(attacker),
        Order::Guard | Order::Attack(_) => {}
        _ if hostility == Hostility::Continuing || stands_down(turn) => {}
        _ => issue(turn, Order::Attack(attacker), Source::SYSTEM),
    }
}

/// Whether the pet ignores attacks while it is under a peaceful order.
fn stands_down(turn: &Turn) -> bool {
    let settings = &turn.shared.settings;
    turn.me.profile.stands_down.or(settings.pets_stand_down).unwrap_or(settings.era >= Era::Ml)
}
