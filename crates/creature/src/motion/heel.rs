//! Coming to heel: keeping beside a master or a leader. Unlike other approaches, it must end on the leader's floor.

use swb_rules::Position;
use swb_runtime::Serial;

use super::approach::act_on;
use crate::{
    records::{Goal, Intent},
    turn::Turn,
    values::{Approach, Distance},
};

/// Makes one attempt to get within `range` of a master or leader, on the same floor.
pub(crate) fn heel(turn: &mut Turn, leader: Serial, range: u32) -> Approach {
    act_on(turn, Intent { goal: Goal::Mobile(leader), range, is_to_heel: true })
}

/// Whether a leader at `place` is near enough to be followed. That is so within the creature's perception, and also
/// within perception of the end of its route, so that it finishes a detour that leads far away.
pub(crate) fn is_in_touch_with(turn: &Turn, leader: Serial, place: Position) -> bool {
    let is_near = |from: Position| Distance::between(from.cell(), place.cell()).whole() <= turn.me.profile.perception;
    is_near(turn.me.position) || turn.me.pursuit.destination(Goal::Mobile(leader)).is_some_and(is_near)
}
