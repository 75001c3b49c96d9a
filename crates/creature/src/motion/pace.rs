//! The time until the next step, and whether the client shows this one as a run.

use crate::{
    records::Goal,
    turn::Turn,
    values::{Condition, Era, Millis, Order, Quirks},
};

const HERDED_PACE: Millis = Millis(300);
const FASTEST_PACE: Millis = Millis(50);

/// Pairs of a percentage of health, and the milliseconds that are added to the pace below it.
const INJURIES: [(u32, u32); 3] = [(10, 150), (20, 100), (30, 50)];

/// The time from this step to the next. It is worked out for each step and never stored, so that caps and injuries
/// leave the creature's own speeds alone.
pub(super) fn pace(turn: &Turn) -> Millis {
    let mut pace = turn.me.speeds.pace_millis(turn.me.mode);
    if turn.me.ties().herding_point.is_some_and(|point| is_heading_for(turn, Goal::Point(point))) {
        pace = pace.min(HERDED_PACE);
    }
    if turn.shared.settings.era >= Era::Aos && is_closing_on_master(turn) {
        pace = pace.min(turn.me.profile.follow_pace.into());
    }
    Millis(pace.0 + injury(turn)).max(FASTEST_PACE)
}

fn is_closing_on_master(turn: &Turn) -> bool {
    turn.me.pet().is_some_and(|pet| {
        matches!(pet.order, Order::Follow(_) | Order::Guard)
            && turn.me.target.is_none()
            && is_heading_for(turn, Goal::Mobile(pet.master))
    })
}

fn is_heading_for(turn: &Turn, goal: Goal) -> bool {
    turn.me.pursuit.intent.is_some_and(|intent| intent.goal == goal)
}

/// The milliseconds that injury adds to the pace.
fn injury(turn: &Turn) -> u32 {
    let never_slows = turn.me.profile.has(Quirks::NEVER_SLOWS) && !turn.status.is(Condition::SUBDUED);
    if turn.is_dead || never_slows || turn.me.is_familiar() {
        return 0;
    }
    let vital = if turn.shared.settings.era >= Era::Hs { turn.status.stamina } else { turn.status.health };
    INJURIES.into_iter().find(|&(percent, _)| vital.is_below(percent)).map_or(0, |(_, delay)| delay)
}

/// Whether clients should show a step as a run. A fast step shown as a walk snaps forward, but a single running step
/// looks like a twitch, so a middling pace runs only straight after another step.
pub(super) fn is_run(turn: &Turn, pace: Millis) -> bool {
    let settings = &turn.shared.settings;
    let gait = if turn.status.is(Condition::MOUNTED | Condition::FLYING) { settings.mounted } else { settings.on_foot };
    let walk = Millis::from(gait.walk);
    pace < walk && (pace < gait.run.into() || turn.now - turn.me.last_step < walk)
}
