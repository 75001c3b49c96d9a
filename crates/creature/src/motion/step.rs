//! One attempt at a step.

use swb_rules::{Direction, Position};

use super::{
    obstacles::clear_way,
    pace::{is_run, pace},
};
use crate::{
    turn::Turn,
    values::{Clearance, Condition, EventKind, Millis, Mode, Quirks, Territory, direction_toward},
};

/// A creature turns on the spot only this long after a step. Any sooner, clients show it as a jerk.
const STRIDE: Millis = Millis(400);

/// How an attempt at a step ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Attempt {
    /// It stepped in the direction that it wanted.
    Clean,
    /// That way was blocked, and it stepped to one side.
    Sidestep,
    Blocked,
    /// Its next step is not due, it cannot move just now, or it is waiting for the host to clear the way.
    NotNow,
}

/// Whether the pace of the last step has passed.
pub(super) fn is_step_due(turn: &Turn) -> bool {
    turn.me.next_step <= turn.now
}

/// Whether a step is due and nothing holds the creature in place.
pub(super) fn may_step(turn: &Turn) -> bool {
    is_step_due(turn)
        && !turn.status.is(Condition::FROZEN | Condition::CASTING)
        && !turn.me.profile.has(Quirks::IMMOBILE)
}

pub(crate) fn step_toward(turn: &mut Turn, place: Position) -> Attempt {
    step(turn, direction_toward(turn.cell(), place.cell()))
}

pub(crate) fn step_away_from(turn: &mut Turn, place: Position) -> Attempt {
    step(turn, direction_toward(turn.cell(), place.cell()).opposite())
}

/// Tries a step. If it is blocked, tries 45 and then 90 degrees to one side, chosen at random.
pub(super) fn step(turn: &mut Turn, direction: Direction) -> Attempt {
    step_within(turn, direction, None)
}

/// Like [`step`], but if a region is given, neither the step nor a sidestep may leave it.
pub(super) fn step_within(turn: &mut Turn, direction: Direction, region: Option<&Territory>) -> Attempt {
    let cell = turn.cell();
    let stays_inside = |direction| region.is_none_or(|region| region.contains(cell.neighbour(direction)));
    if !stays_inside(direction) {
        return Attempt::Blocked;
    }
    let attempt = step_straight(turn, direction);
    if attempt != Attempt::Blocked {
        return attempt;
    }
    let side = if turn.shared.dice.one_in(2) { 1 } else { -1 };
    if [side, 2 * side]
        .map(|eighths| direction.turned(eighths))
        .into_iter()
        .any(|way| stays_inside(way) && take_step(turn, way))
    {
        return Attempt::Sidestep;
    }
    turn.face(direction);
    Attempt::Blocked
}

/// Tries a step with no sidestep, opening a door or destroying an obstacle if the creature can.
pub(super) fn step_straight(turn: &mut Turn, direction: Direction) -> Attempt {
    if !may_step(turn) {
        return Attempt::NotNow;
    }
    if take_step(turn, direction) {
        return Attempt::Clean;
    }
    match clear_way(turn, direction) {
        Clearance::Done if take_step(turn, direction) => Attempt::Clean,
        Clearance::Later => {
            turn.face(direction);
            Attempt::NotNow
        }
        _ => Attempt::Blocked,
    }
}

/// Takes a step if the live rule allows it, and sets the time of the next. Returns whether it did.
fn take_step(turn: &mut Turn, direction: Direction) -> bool {
    let (from, mover) = (turn.me.position, turn.mover());
    let landing = turn.world_and_query().and_then(|(world, query)| query.step(world, from, direction, mover));
    let Some(to) = landing.map(|z| from.cell().neighbour(direction).at(z)).filter(|&to| turn.relocate(to)) else {
        return false;
    };
    let pace = pace(turn);
    turn.emit(EventKind::Stepped { direction, to, run: is_run(turn, pace) });
    turn.shared.counters.steps += 1;
    let me = &mut *turn.me;
    (me.facing, me.last_step, me.next_step) = (direction, turn.now, turn.now + pace);
    if me.target.is_some() || me.is_wild() {
        me.mode = if me.war_mode || me.target.is_some() { Mode::Active } else { Mode::Passive };
    }
    true
}

/// Turns the creature toward a place, unless it has only just stepped.
pub(super) fn face_when_still(turn: &mut Turn, place: Position) {
    if turn.now - turn.me.last_step > STRIDE && place.cell() != turn.cell() {
        turn.face(direction_toward(turn.cell(), place.cell()));
    }
}
