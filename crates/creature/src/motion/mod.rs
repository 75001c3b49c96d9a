//! How any creature gets about. The files build on one another in this order:
//!
//! - `pace` and `obstacles`: how long a step takes, and clearing its way.
//! - `step`: one attempt at a step. `stroll` takes such steps at random.
//! - `crowd` and `detour`: steering round allies, and walking a route.
//! - `approach`: getting within range of a goal, by whichever of those suits.
//! - `heel`, `herding` and `pursue`: approaching a leader, a herding point and a target.
//!
//! Nothing here chooses a goal; that is for `wild`, `pet` and `familiar`.

mod approach;
mod crowd;
mod detour;
mod heel;
mod herding;
mod obstacles;
mod pace;
mod pursue;
mod step;
mod stroll;

pub(crate) use approach::{act_on, approach, conclude};
pub(crate) use heel::{heel, is_in_touch_with};
pub use herding::{HERDING_REACH, is_within_herding_reach};
pub(crate) use herding::{drop_far_herding_point, go_where_herded};
pub(crate) use pursue::{fails_to_pursue, has_slipped_away, is_too_far_to_wait_for};
pub(crate) use step::{Attempt, step_away_from, step_toward};
pub(crate) use stroll::{move_at_random, stroll};
