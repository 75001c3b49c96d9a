//! Following the caster, by teleport when walking will not do.

use swb_rules::{Mover, Position};
use swb_runtime::Serial;

use crate::{motion, records::Goal, turn::Turn, values::Approach};

/// On open ground, a familiar that is further behind than this teleports.
const WALKING_RANGE: u32 = 10;

/// Follows the caster, who is at `place`. A familiar teleports if it has fallen behind on open ground or has given up,
/// but never while it walks a route.
pub(super) fn keep_up(turn: &mut Turn, caster: Serial, place: Position) {
    motion::approach(turn, Goal::Mobile(caster), 1);
    let is_left_behind = match turn.me.pursuit.verdict {
        Some(Approach::Direct) => turn.range_to(place) > WALKING_RANGE,
        verdict => verdict == Some(Approach::GaveUp),
    };
    if is_left_behind && let Some(landing) = landing_beside(turn, place) {
        turn.teleport(landing);
    }
}

/// Where to teleport to: of the cells that the caster could step to, the one nearest the familiar. Asking for the
/// caster's steps keeps the landing on the caster's side of any wall.
fn landing_beside(turn: &mut Turn, caster: Position) -> Option<Position> {
    let (world, query) = turn.world_and_query()?;
    let steps = query.steps(world, caster, Mover::PLAYER);
    let mut spots: Vec<_> = steps.iter().map(|(direction, z)| caster.cell().neighbour(direction).at(z)).collect();
    spots.sort_by_key(|&spot| turn.distance_to(spot));
    spots.into_iter().find(|&spot| turn.is_same_floor(spot, caster) && turn.fits(spot))
}
