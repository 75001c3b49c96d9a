//! Getting within a range of a goal. Chasing, following, herding and investigating all come down to this.

use swb_rules::{Position, sight::eyes};

use super::{
    crowd::{crowd_at, steer_through},
    detour::{follow_route, is_on_wrong_floor},
    step::{Attempt, may_step, step_toward},
};
use crate::{
    records::{Detour, Follower, Goal, Intent},
    turn::Turn,
    values::{Approach, Quirks},
};

/// Makes one attempt to get within `range` of a goal, taking at most one step. While the approach is under way it
/// leaves an [`Intent`], so that the scheduler takes the next steps between thinks.
pub(crate) fn approach(turn: &mut Turn, goal: Goal, range: u32) -> Approach {
    act_on(turn, Intent { goal, range, is_to_heel: false })
}

/// Makes one attempt at the approach that an intent describes.
pub(crate) fn act_on(turn: &mut Turn, intent: Intent) -> Approach {
    turn.me.pursuit.intent = Some(intent);
    let outcome = close_in(turn, intent);
    conclude(turn, outcome)
}

/// Records how an attempt ended, and forgets whatever that outcome makes useless.
pub(crate) fn conclude(turn: &mut Turn, outcome: Approach) -> Approach {
    let pursuit = &mut turn.me.pursuit;
    match outcome {
        Approach::Arrived | Approach::Invalid => pursuit.clear(),
        Approach::Blocked | Approach::GaveUp => pursuit.intent = None,
        Approach::Waiting | Approach::Direct | Approach::Routing => {}
    }
    pursuit.latest = Some(outcome);
    if outcome != Approach::Waiting {
        pursuit.verdict = Some(outcome);
    }
    outcome
}

/// The attempt itself: straight at the goal while that works, and from then on by a route.
fn close_in(turn: &mut Turn, intent @ Intent { goal, .. }: Intent) -> Approach {
    let place = match goal {
        Goal::Mobile(serial) => turn.locate(serial).map(|mobile| mobile.position),
        Goal::Point(point) => Some(point),
    };
    let Some(place) = place.filter(|_| !turn.me.profile.has(Quirks::IMMOBILE)) else { return Approach::Invalid };
    if has_arrived(turn, intent, place) {
        return Approach::Arrived;
    }
    // A detour to another goal is dropped. So is one that was given up, once its goal has moved.
    let detour = &mut turn.me.pursuit.detour;
    if let Some(stale) = detour.take_if(|detour| detour.goal != goal || detour.stall.has_given_up())
        && stale.goal == goal
        && stale.stall.is_at(place)
    {
        *detour = Some(stale);
        return Approach::GaveUp;
    }
    if !may_step(turn) {
        return Approach::Waiting;
    }
    if turn.me.pursuit.detour.is_none() && !is_on_wrong_floor(turn, intent, place) {
        let outcome = go_straight(turn, intent, place);
        if has_arrived(turn, intent, place) {
            return Approach::Arrived;
        }
        if let Some(outcome) = outcome {
            return outcome;
        }
    }
    go_round(turn, intent, place)
}

fn has_arrived(turn: &Turn, intent: Intent, place: Position) -> bool {
    let minds_floor = intent.is_to_heel || intent.range <= turn.shared.settings.same_floor_range;
    turn.range_to(place) <= intent.range && (!minds_floor || turn.is_same_floor(turn.me.position, place))
}

/// Steps straight at a goal that is in sight. Returns `None` if that did not bring the creature nearer, and a route is
/// needed. A sidestep never counts as progress, or a creature would pace to and fro inside a U-shaped wall.
fn go_straight(turn: &mut Turn, intent: Intent, place: Position) -> Option<Approach> {
    if !turn.sees_point(if let Goal::Mobile(_) = intent.goal { eyes(place) } else { place }) {
        return None;
    }
    if let Some(crowd) = crowd_at(turn, intent, place) {
        return steer_through(turn, &crowd, place);
    }
    let before = turn.distance_to(place);
    match step_toward(turn, place) {
        Attempt::NotNow => Some(Approach::Waiting),
        Attempt::Clean if turn.distance_to(place) < before => Some(Approach::Direct),
        _ => None,
    }
}

/// Makes one attempt along a route, and gives up after too many that get no nearer.
fn go_round(turn: &mut Turn, intent: Intent, place: Position) -> Approach {
    let mut detour = turn.me.pursuit.detour.take().unwrap_or_else(|| Box::new(Detour::to(intent.goal)));
    let mut outcome = follow_route(turn, &mut detour.follower, intent, place);
    if has_arrived(turn, intent, place) {
        return Approach::Arrived;
    }
    if outcome != Approach::Waiting {
        detour.hindrance = detour.follower.hindrance(turn.now);
        // A creature that is walking a complete route to its leader does not give up, even while the route leads away.
        let is_excused = intent.is_to_heel && turn.has_moved && detour.follower.is_well_under_way();
        detour.stall.record(place, turn.distance_to(place), is_excused);
        if detour.stall.has_given_up() {
            (detour.follower, outcome) = (Follower::default(), Approach::GaveUp);
        }
    }
    turn.me.pursuit.detour = Some(detour);
    outcome
}
