//! Going to a herding point.

use swb_rules::Cell;

use super::approach::approach;
use crate::{
    records::Goal,
    turn::Turn,
    values::{Approach, Distance, EventKind},
};

/// A creature forgets a herding point that is further away than this, in a straight line.
pub const HERDING_REACH: u32 = 15;

/// Whether a creature on one cell would go to a herding point on another.
pub fn is_within_herding_reach(creature: Cell, point: Cell) -> bool {
    Distance::between(creature, point) <= Distance::of(HERDING_REACH)
}

/// Makes one attempt to reach the herding point. Returns false if there is none, and the creature is free to do
/// something else.
pub(crate) fn go_where_herded(turn: &mut Turn) -> bool {
    drop_far_herding_point(turn);
    let Some(point) = turn.me.ties().herding_point else { return false };
    let has_given_up = turn.cell() != point.cell() && approach(turn, Goal::Point(point), 0) == Approach::GaveUp;
    if turn.cell() == point.cell() {
        stop_herding(turn);
        turn.emit(EventKind::HerdingFinished);
    } else if has_given_up {
        stop_herding(turn);
    }
    true
}

/// Forgets a herding point that is out of reach.
pub(crate) fn drop_far_herding_point(turn: &mut Turn) {
    if turn.me.ties().herding_point.is_some_and(|point| !is_within_herding_reach(turn.cell(), point.cell())) {
        stop_herding(turn);
    }
}

fn stop_herding(turn: &mut Turn) {
    turn.me.ties_mut().herding_point = None;
    turn.me.pursuit.clear();
}
