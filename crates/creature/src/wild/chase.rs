//! Chasing a target, and letting it go.

use super::{
    flee::{loses_nerve, start_fleeing},
    investigate::{end_chase, keep_in_mind},
    scan::{find_target, focus},
};
use crate::{
    motion,
    turn::{Seen, Turn},
};

/// One think of a chase. Losing sight of the target does not end it.
pub(super) fn fight(turn: &mut Turn) {
    let focus = focus(turn);
    if let Some(focus) = focus {
        turn.take_target(focus.serial);
    }
    let Some(target) = turn.me.target.and_then(|target| turn.quarry(target)) else { return end_chase(turn) };
    keep_in_mind(turn, target);
    if turn.range_to(target.position) > turn.me.profile.perception && switches_from(turn, target) {
        return;
    }
    if motion::has_slipped_away(turn, target) {
        return end_chase(turn);
    }
    if loses_nerve(turn) {
        return start_fleeing(turn, None);
    }
    // A creature that is pinned on its target keeps it when stuck. It would only take it again, and search again.
    let is_stuck = motion::fails_to_pursue(turn, target) && focus.is_none();
    if is_stuck && !switches_from(turn, target) && motion::is_too_far_to_wait_for(turn, target) {
        end_chase(turn);
    }
}

/// Scans, if a scan is due, and takes any other target that it finds. Returns whether it did.
fn switches_from(turn: &mut Turn, target: Seen) -> bool {
    let other = find_target(turn).filter(|found| found.serial != target.serial);
    other.map(|other| turn.take_target(other.serial)).is_some()
}
