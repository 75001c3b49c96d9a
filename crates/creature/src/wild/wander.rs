//! What a wild creature does at peace.

use super::{back_off::reacts_to_scan, homing::seeks_home};
use crate::{
    motion,
    records::{Creature, Mood, Role},
    turn::Turn,
    values::{FightMode, Mode, Moment, Quirks},
};

/// One think at peace. The creature does the first thing in this list that applies.
pub(super) fn wander(turn: &mut Turn) {
    let is_occupied = reacts_to_scan(turn)
        || motion::go_where_herded(turn)
        || follows_waypoints(turn)
        || follows_summoner(turn)
        || seeks_home(turn);
    if !is_occupied {
        motion::stroll(turn);
    }
}

/// Steps straight toward the current waypoint. Returns false if the creature has none.
fn follows_waypoints(turn: &mut Turn) -> bool {
    if turn.me.ties().patrol.is_none() {
        return false;
    }
    let here = turn.me.position;
    let patrol = &mut turn.me.ties_mut().patrol;
    match patrol.as_mut().and_then(|patrol| patrol.heading_from(here.cell())) {
        None => *patrol = None,
        Some(cell) if cell == here.cell() => {}
        Some(cell) => _ = motion::step_toward(turn, cell.at(here.z)),
    }
    true
}

/// Keeps raised undead beside their summoner. Returns false if there is nobody to follow.
fn follows_summoner(turn: &mut Turn) -> bool {
    let profile = &turn.me.profile;
    let is_near = |&summoner: &_| {
        profile.has(Quirks::FOLLOWS_SUMMONER)
            && turn.locate(summoner).is_some_and(|mobile| {
                turn.range_to(mobile.position) <= profile.perception
                    || motion::is_in_touch_with(turn, summoner, mobile.position)
            })
    };
    turn.me.ties().summoner.filter(is_near).map(|summoner| motion::heel(turn, summoner, 1)).is_some()
}

/// The time until which [`wander`] is sure to do nothing, whatever the host would say: the creature can neither scan
/// nor stroll before then, and has nothing else to do. It is in the past if there is no such time. Whatever is added to
/// `wander` must be allowed for here.
pub(crate) fn end_of_lull(me: &Creature, now: Moment) -> Moment {
    let only_scans_and_strolls = matches!(me.role, Role::Wild(Mood::Wandering))
        && me.mode == Mode::Passive
        && !me.has_had_ties()
        && !me.profile.has(Quirks::SEEKS_HOME);
    let next_stroll = me.next_stroll.max(me.next_step);
    match me.profile.fight_mode {
        _ if !only_scans_and_strolls => Moment::LONG_AGO,
        FightMode::None => next_stroll,
        _ if me.may_scan(now) => Moment::LONG_AGO,
        _ => next_stroll.min(me.next_scan),
    }
}
