//! Resting, and strolling round a home or within a region.

use swb_rules::Position;

use super::step::{is_step_due, step_toward, step_within};
use crate::{
    turn::Turn,
    values::{EventKind, Territory},
};

/// The chance that a creature starts a rest when it could stroll.
const REST_PERCENT: u32 = 5;

/// In the outer third of its home range, the chance that it moves at random and not toward home.
const ROAM_PERCENT: u32 = 60;

/// A strolling creature picks a new direction for one step in this many.
const STROLLER_TURNS: u32 = 3;

/// One think with nothing to do: now and then start a rest, and otherwise perhaps take a step.
pub(crate) fn stroll(turn: &mut Turn) {
    if turn.now < turn.me.next_stroll || !is_step_due(turn) {
        return;
    }
    if turn.shared.dice.percent(REST_PERCENT) {
        let rest = turn.shared.dice.whole_seconds(turn.shared.settings.rest_seconds.clone());
        turn.me.next_stroll = turn.now + rest;
        return turn.emit(EventKind::RestStarted(rest.into()));
    }
    match (turn.me.home, turn.me.ties().region.clone()) {
        (Some(home), _) => stroll_round(turn, home),
        (None, Some(region)) if region.contains(turn.cell()) => move_at_random(turn, STROLLER_TURNS, Some(&region)),
        (None, Some(region)) if turn.shared.dice.one_in(2) => _ = step_toward(turn, region.entry.at(0)),
        (None, _) => move_at_random(turn, STROLLER_TURNS, None),
    }
}

/// Moves at random near home, and heads back more often the further out the creature is.
fn stroll_round(turn: &mut Turn, home: Position) {
    let (range, distance) = (u64::from(turn.me.home_range), u64::from(turn.distance_to(home).whole()));
    let roams = range > 0 && distance <= range && (distance < range * 2 / 3 || turn.shared.dice.percent(ROAM_PERCENT));
    if roams {
        move_at_random(turn, STROLLER_TURNS, None);
    } else if distance > 0 {
        step_toward(turn, home);
    }
}

/// Takes a step one time in four. One such step in `turns_one_in` goes in a random direction, and the rest go straight
/// on.
pub(crate) fn move_at_random(turn: &mut Turn, turns_one_in: u32, region: Option<&Territory>) {
    let dice = &mut turn.shared.dice;
    if dice.one_in(4) {
        let direction = if dice.one_in(turns_one_in) { dice.direction() } else { turn.me.facing };
        step_within(turn, direction, region);
    }
}
