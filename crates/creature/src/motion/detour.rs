//! Searching for a route, and walking it.

use swb_route::Request;
use swb_rules::{Abilities, Position};

use super::{
    obstacles::is_door_at,
    step::{Attempt, step_toward},
};
use crate::{
    records::{Admission, Follower, Intent, Plan},
    turn::Turn,
    values::{Approach, Hindrance, Millis, Quirks},
};

/// After a door would not open, searches leave out all doors for this long. A search cannot tell a locked door from the
/// rest, and would lead straight back to it.
const DOORS_SHUNNED: Millis = Millis::seconds(10);

/// Makes one attempt along the route to `goal`, after searching for one if need be. With no route, it steps straight at
/// the goal.
pub(super) fn follow_route(turn: &mut Turn, follower: &mut Follower, intent: Intent, goal: Position) -> Approach {
    let range = intent.range;
    follower.keep_track(turn.me.position);
    // Beyond the search range, a new search would only lose the route that has led there.
    let keeps_route =
        intent.is_to_heel && follower.next().is_some() && turn.range_to(goal) > turn.shared.settings.search_range;
    let mut is_fresh = false;
    if follower.wants_search(goal, turn.now) && !keeps_route {
        match search(turn, follower, goal, range) {
            Some(plan) => {
                follower.adopt(Some(plan));
                is_fresh = true;
            }
            None if follower.next().is_none() => return Approach::Waiting,
            None => {}
        }
    }
    if follower.next().is_none() && is_on_wrong_floor(turn, intent, goal) {
        // With no way up or down, stepping at the goal would only shuffle to and fro beneath it.
        return Approach::Blocked;
    }
    // It may have taken this turn's step already, in trying to go straight.
    if turn.has_moved {
        return Approach::Routing;
    }
    let mut attempt = step_along(turn, follower, goal);
    if attempt == Attempt::Blocked && follower.next().is_some() && !is_fresh {
        follower.adopt(search(turn, follower, goal, range));
        if follower.plan.is_none() {
            return Approach::Waiting;
        }
        attempt = step_along(turn, follower, goal);
    }
    follower.keep_track(turn.me.position);
    match attempt {
        Attempt::NotNow => Approach::Waiting,
        Attempt::Blocked if follower.next().is_none() => Approach::Blocked,
        _ => Approach::Routing,
    }
}

/// Whether a creature that is coming to heel is near enough to its leader, but above or below.
pub(super) fn is_on_wrong_floor(turn: &Turn, intent: Intent, leader: Position) -> bool {
    intent.is_to_heel && turn.range_to(leader) <= intent.range && !turn.is_same_floor(turn.me.position, leader)
}

/// Steps toward the route's next cell, and takes note of a door there that would not open.
fn step_along(turn: &mut Turn, follower: &mut Follower, goal: Position) -> Attempt {
    let next = follower.next();
    let attempt = step_toward(turn, next.unwrap_or(goal));
    if matches!(attempt, Attempt::Sidestep | Attempt::Blocked) && next.is_some_and(|next| is_door_at(turn, next)) {
        follower.shuns_doors = Some(turn.now + DOORS_SHUNNED);
    }
    attempt
}

/// Searches for a route, unless the goal or the settings rule that out. Returns `None` if the search has to wait for a
/// later tick.
fn search(turn: &mut Turn, follower: &Follower, goal: Position, range: u32) -> Option<Plan> {
    let (from, made) = (turn.me.position, turn.now);
    let plan = |route, failure| Some(Plan { made, goal, failure, route, walked: 0, from });
    let settings = &turn.shared.settings;
    if turn.range_to(goal) <= 1 && turn.is_same_floor(from, goal) {
        return plan(None, Some(Hindrance::LastStep));
    } else if !settings.pathfinding {
        return plan(None, Some(Hindrance::PathfindingOff));
    } else if turn.range_to(goal) > settings.search_range {
        return plan(None, Some(Hindrance::BeyondSearchRange));
    }
    let request = request(turn, follower, goal, range);
    let shared = &mut *turn.shared;
    match shared.planner.admit(turn.me.serial, &shared.settings) {
        Admission::Granted => {}
        Admission::StillQueued => return None,
        Admission::Queued => {
            shared.counters.searches_put_off += 1;
            return None;
        }
    }
    let Some(world) = turn.me.map.and_then(|map| turn.host.world(map)) else {
        return plan(None, Some(Hindrance::NoRoute));
    };
    let (outcome, expanded) = shared.planner.run(world, &mut shared.query, request);
    shared.counters.searches += 1;
    shared.counters.expansions += u64::from(expanded);
    match outcome {
        swb_route::Outcome::Found(route) => plan(Some(route), None),
        swb_route::Outcome::GaveUp(route) => plan(Some(route), Some(Hindrance::SearchBudget)),
        swb_route::Outcome::Unreachable if follower.is_shunning_doors(made) => plan(None, Some(Hindrance::LockedDoor)),
        swb_route::Outcome::Unreachable => plan(None, Some(Hindrance::NoRoute)),
    }
}

/// The search to make. The route is to end beside the goal even when the range is longer, since otherwise it could end
/// on the wrong side of the goal's wall.
fn request(turn: &Turn, follower: &Follower, goal: Position, range: u32) -> Request {
    let (profile, mut mover) = (&turn.me.profile, turn.mover());
    if profile.opens_doors() && !follower.is_shunning_doors(turn.now) {
        mover = mover.with(Abilities::DOORS);
    }
    if profile.has(Quirks::DESTROYS_CLUTTER) {
        mover = mover.with(Abilities::OBSTACLES);
    }
    Request::new(turn.me.position, swb_route::Goal::within(goal, range.min(1)), mover)
        .with_budget(turn.shared.settings.search_budget)
        .by(turn.me.serial)
}
