//! What happens when a creature wakes, and when it wakes next.

use crate::{
    familiar, motion, pet,
    records::{Goal, Role, jittered},
    turn::Turn,
    values::{Approach, Millis, Mode, Moment, Quirks},
    wild,
};

/// A creature that starts or wakes first thinks after a random delay of up to this, so that a whole sector does not
/// think in one tick.
const START_SPREAD: Millis = Millis(256);

/// Runs a creature's wake. What it is for follows from the schedule: a think if one is due, a step if not, and a
/// teleport home if the creature is asleep.
pub(super) fn run_wake(turn: &mut Turn) {
    turn.schedule.booked = Moment::NEVER;
    if turn.me.map.is_none() {
        return;
    }
    if !turn.schedule.is_running() {
        wild::slip_home(turn);
    } else if turn.schedule.next_think <= turn.now {
        think(turn);
    } else {
        carry_on(turn);
    }
}

/// Lets a creature decide what to do, and sets the time of its next think.
fn think(turn: &mut Turn) {
    turn.shared.counters.thinks += 1;
    turn.schedule.must_think = false;
    familiar::mirror_caster(turn);
    decide(turn);
    familiar::mirror_caster(turn);

    // A pet that changed its own order in this think has asked for another at once. It gets only one such think in a
    // millisecond, so that a tick always ends.
    let thinks_again = turn.schedule.must_think && turn.schedule.last_think != turn.now;
    let period = turn.me.speeds.think_millis(turn.me.mode);
    let wait = match turn.me.mode {
        _ if thinks_again => Millis::ZERO,
        Mode::Passive => jittered(period, &mut turn.shared.dice),
        Mode::Active | Mode::Custom(_) => period,
    };
    let schedule = &mut *turn.schedule;
    (schedule.last_think, schedule.next_think) = (turn.now, turn.now + wait);
    (schedule.period, schedule.must_think) = (period, thinks_again);
}

/// Hands a think to the behaviour that suits the creature. Any approach under way ends unless the think renews it.
fn decide(turn: &mut Turn) {
    turn.me.pursuit.intent = None;
    motion::drop_far_herding_point(turn);
    match turn.me.role {
        Role::Wild(mood) => wild::think(turn, mood),
        Role::Pet(ref pet) => pet::think(turn, pet.master, pet.order),
        Role::Familiar(bond) => familiar::think(turn, bond),
    }
}

/// Takes one more step of the approach under way, without deciding anything.
pub(super) fn carry_on(turn: &mut Turn) {
    familiar::mirror_caster(turn);
    let Some(intent) = turn.me.pursuit.intent else { return };
    turn.shared.counters.move_wakes += 1;
    match intent.goal {
        // The target has hidden, died or left since the last think, so the creature must not step after it.
        Goal::Mobile(serial) if turn.me.target == Some(serial) && turn.quarry(serial).is_none() => {
            motion::conclude(turn, Approach::Invalid);
        }
        Goal::Point(point) if turn.me.ties().herding_point == Some(point) => _ = motion::go_where_herded(turn),
        _ => _ = motion::act_on(turn, intent),
    }
}

/// Brings the schedule up to date at the end of a turn: puts the creature to sleep, wakes it, or moves its next think
/// forward. Returns the time of its next wake.
#[inline]
pub(super) fn settle(turn: &mut Turn) -> Moment {
    if turn.me.map.is_none() {
        turn.schedule.stop();
        turn.me.pursuit.intent = None;
        return Moment::NEVER;
    }
    if should_sleep(turn) {
        if !turn.schedule.is_running() {
            return turn.schedule.booked;
        }
        turn.me.pursuit.intent = None;
        wild::return_to_bounds(turn);
        if should_sleep(turn) {
            turn.schedule.stop();
            return wild::time_to_slip_home(turn);
        }
    }

    let period = turn.me.speeds.think_millis(turn.me.mode);
    let schedule = &mut *turn.schedule;
    if !schedule.is_running() {
        schedule.next_think = turn.now + turn.shared.dice.up_to(START_SPREAD);
    } else if period < schedule.period {
        schedule.next_think = schedule.next_think.min((schedule.last_think + period).max(turn.now));
    }
    schedule.period = period;
    schedule.lull_ends = if schedule.must_think { Moment::LONG_AGO } else { wild::end_of_lull(turn.me, turn.now) };

    // It also wakes for the next step of an approach. But a step that was due and could not be taken waits for the next
    // think, or a frozen creature would wake in every tick.
    let is_step_pending = turn.me.next_step > turn.now || schedule.booked == turn.me.next_step;
    if turn.me.pursuit.intent.is_some() && is_step_pending {
        schedule.next_think.min(turn.me.next_step)
    } else {
        schedule.next_think
    }
}

/// Only wild creatures sleep, and only with no player near and no waypoints to walk.
fn should_sleep(turn: &Turn) -> bool {
    let me = &*turn.me;
    !(turn.schedule.is_watched || turn.schedule.must_think)
        && me.is_wild()
        && !me.profile.has(Quirks::ALWAYS_AWAKE)
        && me.ties().patrol.is_none()
}
