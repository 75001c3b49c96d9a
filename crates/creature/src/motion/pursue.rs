//! Going after a target: where each style of fighter stands, and when a chase is lost.

use super::{
    approach::{approach, conclude},
    step::{face_when_still, step_away_from},
};
use crate::{
    records::Goal,
    turn::{Seen, Turn},
    values::{Approach, Distance, EventKind, Hindrance, Impasse, Millis, Style},
};

/// A chase ends after so long without a hostile act either way.
const TRUCE: Millis = Millis::seconds(60);

/// Moves toward the place from which the creature fights its target. If that fails, it reports the creature as stuck
/// and returns true.
pub(crate) fn fails_to_pursue(turn: &mut Turn, target: Seen) -> bool {
    let (goal, fight_range) = (Goal::Mobile(target.serial), turn.me.profile.fight_range);
    let style = turn.me.profile.style;
    let outcome = match style {
        Style::Archer { weapon_range } => keep_band(turn, target, fight_range, weapon_range),
        Style::Caster if !turn.sees(target) => Some(approach(turn, goal, 1)),
        _ => Some(approach(turn, goal, fight_range)),
    };
    if outcome == Some(Approach::Arrived) {
        face_when_still(turn, target.position);
    }
    let has_failed = outcome.is_some_and(Approach::is_failure);
    if has_failed {
        let hindrance = turn.me.pursuit.hindrance().unwrap_or(Hindrance::Immobile);
        let impasse = Impasse { at: turn.me.position, goal: target.position, hindrance };
        turn.emit(EventKind::Stuck(target.serial, impasse));
    }
    has_failed
}

/// Keeps the creature between two distances from another mobile. Returns `None` if it was too near and has tried a step
/// back, since that is not an approach.
fn keep_band(turn: &mut Turn, other: Seen, nearest: u32, furthest: u32) -> Option<Approach> {
    let distance = turn.distance_to(other.position).whole();
    if distance > furthest {
        Some(approach(turn, Goal::Mobile(other.serial), furthest))
    } else if distance < nearest {
        turn.me.pursuit.clear();
        step_away_from(turn, other.position);
        None
    } else {
        Some(conclude(turn, Approach::Arrived))
    }
}

/// Whether a chase is over because the target is beyond the leash, or no blow has been struck for too long.
pub(crate) fn has_slipped_away(turn: &Turn, target: Seen) -> bool {
    turn.range_to(target.position) > turn.me.profile.leash() || turn.now - turn.me.last_hostility >= TRUCE
}

/// Whether a creature that is stuck should drop its target. It waits for one that is near, and an archer waits for any.
pub(crate) fn is_too_far_to_wait_for(turn: &Turn, target: Seen) -> bool {
    let profile = &turn.me.profile;
    !matches!(profile.style, Style::Archer { .. })
        && turn.distance_to(target.position) > Distance::of(profile.perception.saturating_add(1))
}
