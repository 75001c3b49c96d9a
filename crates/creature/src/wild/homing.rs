//! Bringing back a creature that has been lured from its spawner, unseen if possible.

use std::ops::RangeInclusive;

use swb_rules::Position;

use crate::{
    motion::{self, Attempt},
    turn::Turn,
    values::{FightMode, Moment, Quirks, Spawner},
};

/// A creature that falls asleep is teleported home only from beyond its home range plus this.
const SLEEPING_MARGIN: u32 = 5;
/// How long after falling asleep that happens.
const SLIP_SECONDS: RangeInclusive<u32> = 15..=59;
/// The chance, on each think, that a creature which is awake and far from home steps toward it.
const STEP_HOME_PERCENT: u32 = 10;
/// It teleports home when this many of those steps in a row are blocked.
const FAILURES_TO_TELEPORT: u8 = 6;

/// Teleports a creature that is falling asleep back inside its spawner's bounds, if the spawner asks for that.
pub(crate) fn return_to_bounds(turn: &mut Turn) {
    let has_strayed = |spawner: &Spawner| spawner.return_on_deactivate && !spawner.contains(turn.me.position);
    if let Some(spawner) = turn.local_spawner().filter(has_strayed) {
        let position = turn.fresh_spawn_position(&spawner);
        turn.teleport(position);
    }
}

/// When a creature that is falling asleep far from home should be teleported there, or [`Moment::NEVER`].
pub(crate) fn time_to_slip_home(turn: &mut Turn) -> Moment {
    match missed_home(turn, SLEEPING_MARGIN) {
        Some(_) => turn.now + turn.shared.dice.whole_seconds(SLIP_SECONDS),
        None => Moment::NEVER,
    }
}

/// Teleports a sleeping creature home, at the time that [`time_to_slip_home`] gave.
pub(crate) fn slip_home(turn: &mut Turn) {
    if let Some(home) = missed_home(turn, SLEEPING_MARGIN) {
        turn.teleport(home);
    }
}

/// Now and then steps a creature that has strayed toward its home, and teleports it there if it is blocked too often.
/// Returns whether it tried, which uses up the think.
pub(super) fn seeks_home(turn: &mut Turn) -> bool {
    let Some(home) = missed_home(turn, 0) else {
        turn.me.failed_steps_home = 0;
        return false;
    };
    if !turn.shared.dice.percent(STEP_HOME_PERCENT) {
        return false;
    }
    match motion::step_toward(turn, home) {
        Attempt::NotNow => {}
        Attempt::Clean | Attempt::Sidestep => turn.me.failed_steps_home = 0,
        Attempt::Blocked => turn.me.failed_steps_home += 1,
    }
    if turn.me.failed_steps_home == FAILURES_TO_TELEPORT {
        turn.me.failed_steps_home = 0;
        turn.teleport(home);
    }
    true
}

/// The creature's home, if it is of a kind that seeks it and is further away than its home range plus `margin`.
fn missed_home(turn: &Turn, margin: u32) -> Option<Position> {
    let me = &*turn.me;
    let seeks =
        me.profile.has(Quirks::SEEKS_HOME) && me.profile.fight_mode != FightMode::None && me.ties().summoner.is_none();
    let is_far = |&home: &Position| turn.range_to(home) > me.home_range.saturating_add(margin);
    me.home.filter(|home| seeks && is_far(home) && turn.local_spawner().is_some())
}
