//! Shying away from players.

use swb_runtime::Serial;

use super::scan::{Among, focus, nearest_player, scan};
use crate::{
    motion,
    records::Mood,
    turn::Turn,
    values::{Condition, Style},
};

/// Lets a creature at peace scan, and fight or back off from whomever it finds. Returns whether it found anyone.
pub(super) fn reacts_to_scan(turn: &mut Turn) -> bool {
    if let Some(focus) = focus(turn) {
        turn.start_fight(focus.serial);
        return true;
    }
    let is_wary = is_wary_predator(turn);
    let Some(found) = scan(turn, if is_wary { Among::Players } else { Among::All }) else { return false };
    if is_wary || (turn.me.profile.style == Style::Animal && turn.shared.dice.one_in(2)) {
        let player = if is_wary { Some(found) } else { nearest_player(turn) };
        turn.set_mood(player.map_or(Mood::Wandering, |player| Mood::BackingOff { from: player.serial }));
    } else {
        turn.start_fight(found.serial);
    }
    true
}

/// A predator avoids players for as long as it is unhurt.
fn is_wary_predator(turn: &Turn) -> bool {
    turn.me.profile.style == Style::Predator && !turn.status.health.is_below(100)
}

/// One think of backing off: step away until the player is at the edge of perception.
pub(super) fn back_off(turn: &mut Turn, from: Serial) {
    if reacts_to_scan(turn) || motion::go_where_herded(turn) {
        return;
    }
    let perception = turn.me.profile.perception;
    match turn.quarry(from).filter(|player| turn.distance_to(player.position).whole() < perception) {
        None => turn.start_wandering(),
        Some(_) if turn.me.profile.style == Style::Predator && is_roused(turn) => turn.start_fight(from),
        Some(player) => _ = motion::step_away_from(turn, player.position),
    }
}

/// Whether a predator that is backing off has been hurt, and turns to fight.
fn is_roused(turn: &Turn) -> bool {
    !is_wary_predator(turn) && !turn.status.is(Condition::PACIFIED)
}
