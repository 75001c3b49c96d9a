//! What a creature with no master decides. Its [`Mood`] says which file a think goes to.
//!
//! - At peace: `wander`, `back_off`, and `homing` for one that has strayed.
//! - In and after a fight: `chase`, `flee` and `investigate`.
//! - Finding a target: `scan`, and `notice` for what brings a scan forward.

mod back_off;
mod chase;
mod flee;
mod homing;
mod investigate;
mod notice;
mod scan;
mod wander;

use back_off::back_off;
use chase::fight;
use flee::flee;
pub(crate) use flee::start_fleeing;
pub(crate) use homing::{return_to_bounds, slip_home, time_to_slip_home};
use investigate::{investigate, watch};
pub(crate) use notice::{Noticing, notice_any_movement, notice_enemy, suffer_attack};
pub(crate) use wander::end_of_lull;
use wander::wander;

use crate::{records::Mood, turn::Turn, values::Condition};

/// One think of a wild creature.
pub(crate) fn think(turn: &mut Turn, mood: Mood) {
    let is_calmed = turn.is_dead || (turn.status.is(Condition::PACIFIED) && turn.me.war_mode);
    match mood {
        Mood::Wandering if turn.is_dead => {}
        _ if is_calmed => turn.start_wandering(),
        Mood::Wandering => wander(turn),
        Mood::BackingOff { from } => back_off(turn, from),
        Mood::Fighting => fight(turn),
        Mood::Fleeing { until } => flee(turn, until),
        Mood::Investigating { until } => investigate(turn, until),
        Mood::Watching { until } => watch(turn, until),
    }
}
