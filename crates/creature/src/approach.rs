//! Getting within a range of a goal, straight or by a route. Chasing, following, herding and investigating all come
//! down to this. Nothing here chooses the goal.
//!
//! To come *to heel* is to approach a master or a leader. Unlike other approaches, it must end on the goal's floor.

use swb_route::{Goal, Outcome, Request};
use swb_rules::{Abilities, Cell, Position, sight::eyes};
use swb_runtime::Serial;

use crate::{
    Approach, EventKind, Hindrance, Impasse, Quirks, Style,
    creature::Seen,
    crowd::{crowd_at, steer_through},
    pursuit::{Destination, Detour, Intent, Plan, RouteProgress},
    step::{Attempt, face_when_still, is_door_at, may_step, step_away_from, step_toward},
    turn::Turn,
    units::{Distance, Millis},
};

/// Makes one attempt to get within `range` of a goal, taking at most one step. While the approach is under way it
/// leaves an [`Intent`], so that the scheduler takes the next steps between thinks.
pub(crate) fn approach(turn: &mut Turn, goal: Destination, range: u32) -> Approach {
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
        Destination::Mobile(serial) => turn.locate(serial).map(|mobile| mobile.position),
        Destination::Point(point) => Some(point),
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
    if !turn.sees_point(if let Destination::Mobile(_) = intent.goal { eyes(place) } else { place }) {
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
    let mut outcome = follow_route(turn, &mut detour.progress, intent, place);
    if has_arrived(turn, intent, place) {
        return Approach::Arrived;
    }
    if outcome != Approach::Waiting {
        detour.hindrance = detour.progress.hindrance(turn.now);
        // A creature that is walking a complete route to its leader does not give up, even while the route leads away.
        let is_excused = intent.is_to_heel && turn.has_moved && detour.progress.is_well_under_way();
        detour.stall.record(place, turn.distance_to(place), is_excused);
        if detour.stall.has_given_up() {
            (detour.progress, outcome) = (RouteProgress::default(), Approach::GaveUp);
        }
    }
    turn.me.pursuit.detour = Some(detour);
    outcome
}

/// After a door would not open, searches leave out all doors for this long. A search cannot tell a locked door from the
/// rest, and would lead straight back to it.
const DOORS_SHUNNED: Millis = Millis::seconds(10);

/// Makes one attempt along the route to `goal`, after searching for one if need be. With no route, it steps straight at
/// the goal.
fn follow_route(turn: &mut Turn, progress: &mut RouteProgress, intent: Intent, goal: Position) -> Approach {
    let range = intent.range;
    progress.keep_track(turn.me.position);
    // Beyond the search range, a new search would only lose the route that has led there.
    let keeps_route =
        intent.is_to_heel && progress.next().is_some() && turn.range_to(goal) > turn.shared.settings.search_range;
    let mut is_fresh = false;
    if progress.wants_search(goal, turn.now) && !keeps_route {
        match search(turn, progress, goal, range) {
            Some(plan) => {
                progress.adopt(Some(plan));
                is_fresh = true;
            }
            None if progress.next().is_none() => return Approach::Waiting,
            None => {}
        }
    }
    if progress.next().is_none() && is_on_wrong_floor(turn, intent, goal) {
        // With no way up or down, stepping at the goal would only shuffle to and fro beneath it.
        return Approach::Blocked;
    }
    // It may have taken this turn's step already, in trying to go straight.
    if turn.has_moved {
        return Approach::Routing;
    }
    let mut attempt = step_along(turn, progress, goal);
    if attempt == Attempt::Blocked && progress.next().is_some() && !is_fresh {
        progress.adopt(search(turn, progress, goal, range));
        if progress.plan.is_none() {
            return Approach::Waiting;
        }
        attempt = step_along(turn, progress, goal);
    }
    progress.keep_track(turn.me.position);
    match attempt {
        Attempt::NotNow => Approach::Waiting,
        Attempt::Blocked if progress.next().is_none() => Approach::Blocked,
        _ => Approach::Routing,
    }
}

/// Whether a creature that is coming to heel is near enough to its leader, but above or below.
fn is_on_wrong_floor(turn: &Turn, intent: Intent, leader: Position) -> bool {
    intent.is_to_heel && turn.range_to(leader) <= intent.range && !turn.is_same_floor(turn.me.position, leader)
}

/// Steps toward the route's next cell, and takes note of a door there that would not open.
fn step_along(turn: &mut Turn, progress: &mut RouteProgress, goal: Position) -> Attempt {
    let next = progress.next();
    let attempt = step_toward(turn, next.unwrap_or(goal));
    if matches!(attempt, Attempt::Sidestep | Attempt::Blocked) && next.is_some_and(|next| is_door_at(turn, next)) {
        progress.shuns_doors = Some(turn.now + DOORS_SHUNNED);
    }
    attempt
}

/// Searches for a route, unless the goal or the settings rule that out. Returns `None` if the search has to wait for a
/// later tick.
fn search(turn: &mut Turn, progress: &RouteProgress, goal: Position, range: u32) -> Option<Plan> {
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
    let request = request(turn, progress, goal, range);
    let shared = &mut *turn.shared;
    if !shared.searches.admit(turn.me.serial, &shared.settings, &mut shared.counters) {
        return None;
    }
    let Some(world) = turn.me.map.and_then(|map| turn.host.world(map)) else {
        return plan(None, Some(Hindrance::NoRoute));
    };
    match shared.searches.run(world, &mut shared.query, request, &mut shared.counters) {
        Outcome::Found(route) => plan(Some(route), None),
        Outcome::GaveUp(route) => plan(Some(route), Some(Hindrance::SearchBudget)),
        Outcome::Unreachable if progress.is_shunning_doors(made) => plan(None, Some(Hindrance::LockedDoor)),
        Outcome::Unreachable => plan(None, Some(Hindrance::NoRoute)),
    }
}

/// The search to make. The route is to end beside the goal even when the range is longer, since otherwise it could end
/// on the wrong side of the goal's wall.
fn request(turn: &Turn, progress: &RouteProgress, goal: Position, range: u32) -> Request {
    let (profile, mut mover) = (&turn.me.profile, turn.mover());
    if profile.opens_doors() && !progress.is_shunning_doors(turn.now) {
        mover = mover.with(Abilities::DOORS);
    }
    if profile.has(Quirks::DESTROYS_CLUTTER) {
        mover = mover.with(Abilities::OBSTACLES);
    }
    Request::new(turn.me.position, Goal::within(goal, range.min(1)), mover)
        .with_budget(turn.shared.settings.search_budget)
        .by(turn.me.serial)
}

/// Makes one attempt to get within `range` of a master or leader, on the same floor.
pub(crate) fn heel(turn: &mut Turn, leader: Serial, range: u32) -> Approach {
    act_on(turn, Intent { goal: Destination::Mobile(leader), range, is_to_heel: true })
}

/// Whether a leader at `place` is near enough to be followed. That is so within the creature's perception, and also
/// within perception of the end of its route, so that it finishes a detour that leads far away.
pub(crate) fn is_in_touch_with(turn: &Turn, leader: Serial, place: Position) -> bool {
    let is_near = |from: Position| Distance::between(from.cell(), place.cell()).whole() <= turn.me.profile.perception;
    is_near(turn.me.position) || turn.me.pursuit.route_end(Destination::Mobile(leader)).is_some_and(is_near)
}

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
    let has_given_up = turn.cell() != point.cell() && approach(turn, Destination::Point(point), 0) == Approach::GaveUp;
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

/// A chase ends after so long without a hostile act either way.
const TRUCE: Millis = Millis::seconds(60);

/// Moves toward the place from which the creature fights its target. If that fails, it reports the creature as stuck
/// and returns true.
pub(crate) fn fails_to_pursue(turn: &mut Turn, target: Seen) -> bool {
    let (goal, fight_range) = (Destination::Mobile(target.serial), turn.me.profile.fight_range);
    let style = turn.me.profile.style;
    let outcome = match style {
        Style::Archer { weapon_range } => keep_band(turn, target, fight_range, weapon_range),
        Style::Caster if !turn.sees(target) => Some(approach(turn, goal, 1)),
        _ => Some(approach(turn, goal, fight_range)),
    };
    if outcome == Some(Approach::Arrived) {
        face_when_still(turn, target.position);
    }
    let has_failed = outcome.is_some_and(Approach::is_failure);
    if has_failed {
        let hindrance = turn.me.pursuit.hindrance().unwrap_or(Hindrance::Immobile);
        let impasse = Impasse { at: turn.me.position, goal: target.position, hindrance };
        turn.emit(EventKind::Stuck(target.serial, impasse));
    }
    has_failed
}

/// Keeps the creature between two distances from another mobile. Returns `None` if it was too near and has tried a step
/// back, since that is not an approach.
fn keep_band(turn: &mut Turn, other: Seen, nearest: u32, furthest: u32) -> Option<Approach> {
    let distance = turn.distance_to(other.position).whole();
    if distance > furthest {
        Some(approach(turn, Destination::Mobile(other.serial), furthest))
    } else if distance < nearest {
        turn.me.pursuit.clear();
        step_away_from(turn, other.position);
        None
    } else {
        Some(conclude(turn, Approach::Arrived))
    }
}

/// Whether a chase is over because the target is beyond the leash, or no blow has been struck for too long.
pub(crate) fn has_slipped_away(turn: &Turn, target: Seen) -> bool {
    turn.range_to(target.position) > turn.me.profile.leash() || turn.now - turn.me.last_hostility >= TRUCE
}

/// Whether a creature that is stuck should drop its target. It waits for one that is near, and an archer waits for any.
pub(crate) fn is_too_far_to_wait_for(turn: &Turn, target: Seen) -> bool {
    let profile = &turn.me.profile;
    !matches!(profile.style, Style::Archer { .. })
        && turn.distance_to(target.position) > Distance::of(profile.perception.saturating_add(1))
}
