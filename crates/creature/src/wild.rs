//! What a creature with no master decides. Its [`Mood`] says which function a think goes to.

use std::ops::RangeInclusive;

use swb_rules::Position;
use swb_runtime::Serial;

use crate::{
    Approach, Condition, FightMode, Mode, Quirks, Spawner, Style,
    approach::{
        approach, fails_to_pursue, go_where_herded, has_slipped_away, heel, is_in_touch_with, is_too_far_to_wait_for,
    },
    creature::{Creature, Mood, Role, Seen},
    pursuit::Destination,
    scan::{Among, find_target, focus, nearest_player, scan},
    step::{Attempt, step_away_from, step_toward, stroll},
    turn::Turn,
    units::{Millis, Moment},
};

/// One think of a wild creature.
pub(crate) fn think(turn: &mut Turn, mood: Mood) {
    let is_calmed = turn.is_dead || (turn.status.is(Condition::PACIFIED) && turn.me.war_mode);
    match mood {
        Mood::Wandering if turn.is_dead => {}
        _ if is_calmed => turn.start_wandering(),
        Mood::Wandering => wander(turn),
        Mood::BackingOff { from } => back_off(turn, from),
        Mood::Fighting => fight(turn),
        Mood::Fleeing { until } => flee(turn, until),
        Mood::Investigating { until } => investigate(turn, until),
        Mood::Watching { until } => watch(turn, until),
    }
}

/// One think at peace. The creature does the first thing in this list that applies.
fn wander(turn: &mut Turn) {
    let is_occupied = reacts_to_scan(turn)
        || go_where_herded(turn)
        || follows_waypoints(turn)
        || follows_summoner(turn)
        || seeks_home(turn);
    if !is_occupied {
        stroll(turn);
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
        Some(cell) => _ = step_toward(turn, cell.at(here.z)),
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
                    || is_in_touch_with(turn, summoner, mobile.position)
            })
    };
    turn.me.ties().summoner.filter(is_near).map(|summoner| heel(turn, summoner, 1)).is_some()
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

/// Lets a creature at peace scan, and fight or back off from whomever it finds. Returns whether it found anyone.
fn reacts_to_scan(turn: &mut Turn) -> bool {
    if let Some(focus) = focus(turn) {
        turn.start_fight(focus.serial);
        return true;
    }
    let is_wary = is_wary_predator(turn);
    let Some(found) = scan(turn, if is_wary { Among::Players } else { Among::All }) else { return false };
    if is_wary || (turn.me.profile.style == Style::Animal && turn.shared.dice.one_in(2)) {
        let player = if is_wary { Some(found) } else { nearest_player(turn) };
        turn.set_mood(player.map_or(Mood::Wandering, |player| Mood::BackingOff { from: player.serial }));
    } else {
        turn.start_fight(found.serial);
    }
    true
}

/// A predator avoids players for as long as it is unhurt.
fn is_wary_predator(turn: &Turn) -> bool {
    turn.me.profile.style == Style::Predator && !turn.status.health.is_below(100)
}

/// One think of backing off: step away until the player is at the edge of perception.
fn back_off(turn: &mut Turn, from: Serial) {
    if reacts_to_scan(turn) || go_where_herded(turn) {
        return;
    }
    let perception = turn.me.profile.perception;
    match turn.quarry(from).filter(|player| turn.distance_to(player.position).whole() < perception) {
        None => turn.start_wandering(),
        Some(_) if turn.me.profile.style == Style::Predator && is_roused(turn) => turn.start_fight(from),
        Some(player) => _ = step_away_from(turn, player.position),
    }
}

/// Whether a predator that is backing off has been hurt, and turns to fight.
fn is_roused(turn: &Turn) -> bool {
    !is_wary_predator(turn) && !turn.status.is(Condition::PACIFIED)
}

/// One think of a chase. Losing sight of the target does not end it.
fn fight(turn: &mut Turn) {
    let focus = focus(turn);
    if let Some(focus) = focus {
        turn.take_target(focus.serial);
    }
    let Some(target) = turn.me.target.and_then(|target| turn.quarry(target)) else { return end_chase(turn) };
    keep_in_mind(turn, target);
    if turn.range_to(target.position) > turn.me.profile.perception && switches_from(turn, target) {
        return;
    }
    if has_slipped_away(turn, target) {
        return end_chase(turn);
    }
    if loses_nerve(turn) {
        return start_fleeing(turn, None);
    }
    // A creature that is pinned on its target keeps it when stuck. It would only take it again, and search again.
    let is_stuck = fails_to_pursue(turn, target) && focus.is_none();
    if is_stuck && !switches_from(turn, target) && is_too_far_to_wait_for(turn, target) {
        end_chase(turn);
    }
}

/// Scans, if a scan is due, and takes any other target that it finds. Returns whether it did.
fn switches_from(turn: &mut Turn, target: Seen) -> bool {
    let other = find_target(turn).filter(|found| found.serial != target.serial);
    other.map(|other| turn.take_target(other.serial)).is_some()
}

/// How a wild creature reacts to being attacked. Its next scan is due at once. It takes the attacker as its target,
/// unless it has one that is at least as near, has another as its focus, or is dead or pacified.
///
/// One that is fleeing goes on fleeing for now, but its time is cut short: it fights again as soon as it is not badly
/// hurt.
pub(crate) fn suffer_attack(turn: &mut Turn, mood: Mood, attacker: Serial) {
    turn.me.next_scan = Moment::LONG_AGO;
    let is_fleeing = matches!(mood, Mood::Fleeing { .. });
    if is_fleeing {
        turn.set_mood(Mood::Fleeing { until: turn.now });
    }
    let Some(attacker) = turn.quarry(attacker) else { return };
    let target = turn.me.target.and_then(|target| turn.locate(target));
    let is_nearer = target.is_none_or(|target| turn.distance_to(attacker.position) < turn.distance_to(target.position));
    let is_pinned = focus(turn).is_some_and(|focus| focus.serial != attacker.serial);
    if !is_nearer || is_pinned || turn.is_dead || turn.status.is(Condition::PACIFIED) {
        return;
    }
    if is_fleeing { turn.take_target(attacker.serial) } else { turn.start_fight(attacker.serial) }
}

const FLIGHT_SECONDS: RangeInclusive<u32> = 10..=39;
/// The chance, on each think of a fight, that a badly hurt creature starts to flee.
const FLIGHT_PERCENT: u32 = 10;

/// Rolls whether a creature starts to flee on this think.
fn loses_nerve(turn: &mut Turn) -> bool {
    is_badly_hurt(turn) && turn.shared.dice.percent(FLIGHT_PERCENT)
}

fn is_badly_hurt(turn: &Turn) -> bool {
    let threshold = match turn.me.profile.style {
        Style::Melee | Style::Archer { .. } | Style::Caster => 20,
        Style::Animal => 10,
        Style::Predator | Style::Berserker => return false,
    };
    !turn.me.is_paragon && !turn.status.health.is_above(threshold)
}

/// Makes a creature flee for a given time, or else for a random one.
pub(crate) fn start_fleeing(turn: &mut Turn, length: Option<Millis>) {
    let until = turn.now + length.unwrap_or_else(|| turn.shared.dice.whole_seconds(FLIGHT_SECONDS));
    turn.me.pursuit.clear();
    turn.set_mood(Mood::Fleeing { until });
}

/// One think of fleeing. The creature fights again once the time is up and it has recovered.
fn flee(turn: &mut Turn, until: Moment) {
    let target = turn.me.target.and_then(|target| turn.quarry(target));
    match target.filter(|target| turn.range_to(target.position) <= turn.me.profile.leash()) {
        None => turn.start_wandering(),
        Some(_) if turn.now >= until && !is_badly_hurt(turn) => {
            // The time spent fleeing must not count toward ending the chase for want of blows.
            turn.me.last_hostility = turn.now;
            turn.set_mood(Mood::Fighting);
        }
        Some(target) => _ = step_away_from(turn, target.position),
    }
}

/// How long a creature stands in wait after a chase.
const WATCH: Millis = Millis::seconds(10);

/// Remembers where the target is, if it is in sight.
fn keep_in_mind(turn: &mut Turn, target: Seen) {
    if turn.me.sighting != Some(target) && turn.sees(target) {
        turn.me.sighting = Some(target);
    }
}

/// Drops the target. The creature goes to where it last saw it, or stands and watches if there is nothing to look for.
fn end_chase(turn: &mut Turn) {
    let is_worth_a_look =
        |sighting: &Seen| turn.me.target == Some(sighting.serial) && !turn.is_dead_or_deleted(sighting.serial);
    turn.me.sighting = turn.me.sighting.filter(is_worth_a_look);
    turn.drop_target();
    if turn.me.sighting.is_some() {
        turn.set_mood(Mood::Investigating { until: turn.now + turn.shared.settings.investigation_time.into() });
    } else {
        start_watching(turn);
    }
}

/// One think of walking to where the target was last seen.
fn investigate(turn: &mut Turn, until: Moment) {
    if takes_up_a_fight(turn) {
        return;
    }
    let spot = turn.me.sighting.filter(|_| turn.now < until).map(|sighting| Destination::Point(sighting.position));
    let outcome = spot.map(|spot| approach(turn, spot, turn.shared.settings.investigation_range));
    if outcome.is_none_or(|outcome| outcome == Approach::Arrived || outcome.is_failure()) {
        start_watching(turn);
    }
}

fn start_watching(turn: &mut Turn) {
    turn.me.pursuit.clear();
    turn.set_mood(Mood::Watching { until: turn.now + WATCH });
}

/// One think of standing in wait after a chase.
fn watch(turn: &mut Turn, until: Moment) {
    if !takes_up_a_fight(turn) && turn.now >= until {
        turn.start_wandering();
    }
}

/// Starts a fight with the lost target if it is in sight again, which needs no scan, or else with whomever a scan
/// finds. Returns whether it did.
fn takes_up_a_fight(turn: &mut Turn) -> bool {
    // A target beyond the leash would be dropped again on the next think.
    let reach = turn.me.profile.perception.min(turn.me.profile.leash());
    let remembered = turn.me.sighting.and_then(|sighting| turn.quarry(sighting.serial));
    let found = remembered.filter(|&seen| turn.range_to(seen.position) <= reach && turn.sees(seen));
    found.or_else(|| find_target(turn)).map(|found| turn.start_fight(found.serial)).is_some()
}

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
fn seeks_home(turn: &mut Turn) -> bool {
    let Some(home) = missed_home(turn, 0) else {
        turn.me.failed_steps_home = 0;
        return false;
    };
    if !turn.shared.dice.percent(STEP_HOME_PERCENT) {
        return false;
    }
    match step_toward(turn, home) {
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
