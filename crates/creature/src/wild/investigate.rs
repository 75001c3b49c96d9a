//! Going to where a target was last seen, and watching for it there.

use super::scan::find_target;
use crate::{
    motion,
    records::{Goal, Mood, Sighting},
    turn::{Seen, Turn},
    values::{Approach, Millis, Moment},
};

/// How long a creature stands in wait after a chase.
const WATCH: Millis = Millis::seconds(10);

/// Remembers where the target is, if it is in sight.
pub(super) fn keep_in_mind(turn: &mut Turn, target: Seen) {
    let sighting = Some(Sighting { target: target.serial, position: target.position });
    if sighting != turn.me.sighting && turn.sees(target) {
        turn.me.sighting = sighting;
    }
}

/// Drops the target. The creature goes to where it last saw it, or stands and watches if there is nothing to look for.
pub(super) fn end_chase(turn: &mut Turn) {
    let is_worth_a_look =
        |sighting: &Sighting| turn.me.target == Some(sighting.target) && !turn.is_dead_or_deleted(sighting.target);
    turn.me.sighting = turn.me.sighting.filter(is_worth_a_look);
    turn.drop_target();
    if turn.me.sighting.is_some() {
        turn.set_mood(Mood::Investigating { until: turn.now + turn.shared.settings.investigation_time.into() });
    } else {
        start_watching(turn);
    }
}

/// One think of walking to where the target was last seen.
pub(super) fn investigate(turn: &mut Turn, until: Moment) {
    if takes_up_a_fight(turn) {
        return;
    }
    let spot = turn.me.sighting.filter(|_| turn.now < until).map(|sighting| Goal::Point(sighting.position));
    let outcome = spot.map(|spot| motion::approach(turn, spot, turn.shared.settings.investigation_range));
    if outcome.is_none_or(|outcome| outcome == Approach::Arrived || outcome.is_failure()) {
        start_watching(turn);
    }
}

fn start_watching(turn: &mut Turn) {
    turn.me.pursuit.clear();
    turn.set_mood(Mood::Watching { until: turn.now + WATCH });
}

/// One think of standing in wait after a chase.
pub(super) fn watch(turn: &mut Turn, until: Moment) {
    if !takes_up_a_fight(turn) && turn.now >= until {
        turn.start_wandering();
    }
}

/// Starts a fight with the lost target if it is in sight again, which needs no scan, or else with whomever a scan
/// finds. Returns whether it did.
fn takes_up_a_fight(turn: &mut Turn) -> bool {
    // A target beyond the leash would be dropped again on the next think.
    let reach = turn.me.profile.perception.min(turn.me.profile.leash());
    let remembered = turn.me.sighting.and_then(|sighting| turn.quarry(sighting.target));
    let found = remembered.filter(|&seen| turn.range_to(seen.position) <= reach && turn.sees(seen));
    found.or_else(|| find_target(turn)).map(|found| turn.start_fight(found.serial)).is_some()
}
