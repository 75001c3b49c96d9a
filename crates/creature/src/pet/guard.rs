//! Guarding a master.

use swb_runtime::Serial;

use crate::{
    motion,
    turn::{Seen, Turn},
    values::Distance,
};

/// A guard that mills about picks a new direction for one step in so many.
const GUARD_TURNS: u32 = 2;

/// One think under Guard: fight a threat, or else keep near the master.
pub(super) fn guard(turn: &mut Turn, master: Serial) {
    if let Some(threat) = nearest_threat(turn, master) {
        turn.take_target(threat.serial);
        motion::fails_to_pursue(turn, threat);
        return;
    }
    turn.make_peace();
    let Some(ward) = turn.locate(master) else { return };
    let range = turn.shared.settings.guard_range;
    if turn.distance_to(ward.position).whole() > range || !turn.is_same_floor(turn.me.position, ward.position) {
        motion::heel(turn, master, range);
    } else {
        turn.me.pursuit.clear();
        motion::move_at_random(turn, GUARD_TURNS, None);
    }
}

/// The threat that is nearest the master, or nearest the pet if the master is on another map. A threat is a mobile in
/// sight that targets either of them or has lately attacked the master. The present target wins a tie.
pub(super) fn nearest_threat(turn: &mut Turn, master: Serial) -> Option<Seen> {
    let centre = turn.locate(master).map_or(turn.cell(), |mobile| mobile.position.cell());
    let records = turn.aggression_of(master);
    turn.best_in_sight(|turn, seen, _| {
        let is_threat = turn.target_of(seen.serial).is_some_and(|target| target == master || target == turn.me.serial)
            || records.iter().any(|record| (record.attacker, record.victim) == (seen.serial, master));
        let rank = (Distance::between(centre, seen.cell()), turn.me.target != Some(seen.serial));
        (is_threat && seen.serial != master).then_some(rank)
    })
}
