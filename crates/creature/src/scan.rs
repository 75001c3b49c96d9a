//! Choosing a target.
//!
//! Scans for a target are ten seconds apart by default. Noticing a movement picks no target itself: it only brings the
//! next scan forward, so that walking up to a monster gets a prompt reaction.

use swb_runtime::{Mobile, Serial};

use crate::{
    Condition, FightMode, Host, Regard,
    creature::{Creature, Seen},
    turn::Turn,
    units::{Distance, Millis, Moment},
};

/// How good a target is; the lowest is picked. All ranks of one scan are of the same variant.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Near(Distance),
    Strong(std::cmp::Reverse<u32>),
    Weak(u32),
}

/// Whom a scan looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Among {
    All,
    /// Players only. The nearest is picked, whatever the fight mode.
    Players,
}

/// The mobile that the host has pinned the creature on, or else whomever a scan finds.
pub(crate) fn find_target(turn: &mut Turn) -> Option<Seen> {
    focus(turn).or_else(|| scan(turn, Among::All))
}

/// The mobile that the host has pinned the creature on, if it is alive, visible and within the leash.
pub(crate) fn focus(turn: &Turn) -> Option<Seen> {
    let focus = turn.me.ties().focus.filter(|_| !turn.status.is(Condition::PACIFIED))?;
    turn.quarry(focus).filter(|focus| turn.range_to(focus.position) <= turn.me.profile.leash())
}

/// Looks round for the best target. Scans are costly, so this finds nobody until the rescan delay since the last has
/// passed.
pub(crate) fn scan(turn: &mut Turn, among: Among) -> Option<Seen> {
    let mode = turn.me.profile.fight_mode;
    if !turn.me.may_scan(turn.now) || mode == FightMode::None || turn.status.is(Condition::PACIFIED) {
        return None;
    }
    let opponents = opponents(turn);
    if mode == FightMode::Aggressor && opponents.is_empty() && !turn.status.is(Condition::IN_FACTION) {
        return None;
    }
    turn.me.next_scan = turn.now + turn.me.profile.rescan_delay.into();
    turn.shared.counters.scans += 1;
    turn.best_in_sight(|turn, seen, mobile| rank(turn, seen, mobile, among, &opponents))
}

/// The nearest player that a scan would accept. It ignores the rescan delay, being part of a think that has just
/// scanned.
pub(crate) fn nearest_player(turn: &mut Turn) -> Option<Seen> {
    let opponents = opponents(turn);
    turn.best_in_sight(|turn, seen, mobile| rank(turn, seen, mobile, Among::Players, &opponents))
}

/// The mobiles that are in a fight with the creature already. It is empty for fight modes that do not care.
fn opponents(turn: &Turn) -> Vec<Serial> {
    if !matches!(turn.me.profile.fight_mode, FightMode::Aggressor | FightMode::Evil) {
        return Vec::new();
    }
    let records = turn.aggression_of(turn.me.serial);
    records.into_iter().filter_map(|record| record.opponent_of(turn.me.serial)).collect()
}

/// How good a target a mobile is; `None` if it may not be picked at all.
fn rank(turn: &Turn, seen: Seen, mobile: Mobile, among: Among, opponents: &[Serial]) -> Option<Rank> {
    let (me, other) = (&*turn.me, seen.serial);
    let regard = turn.host.regard(me.serial, other);
    if regard == Regard::Neutral || mobile.staff || me.ties().summoner == Some(other) {
        return None;
    }
    let status = turn.host.status(other).filter(|status| !status.is(Condition::INVULNERABLE))?;
    let creature = turn.others.get(other);
    let has_quarrel = || regard == Regard::FactionEnemy || opponents.contains(&other);
    let is_evil = || turn.is_in(creature.and_then(Creature::master).unwrap_or(other), Condition::EVIL);
    let suits = match me.profile.fight_mode {
        FightMode::Aggressor => has_quarrel(),
        FightMode::Evil => has_quarrel() || is_evil(),
        _ => true,
    };
    let is_fair_game = suits
        && (among == Among::All || status.is(Condition::PLAYER))
        && !creature.is_some_and(Creature::is_familiar)
        && turn.host.may_harm(me.serial, other);
    is_fair_game.then(|| match (me.profile.fight_mode, among) {
        (FightMode::Strongest, Among::All) => Rank::Strong(std::cmp::Reverse(status.strength)),
        (FightMode::Weakest, Among::All) => Rank::Weak(status.health.current),
        _ => Rank::Near(turn.distance_to(seen.position)),
    })
}

/// Brings a creature's next scan forward to within its notice delay, because `mover`, a living and visible enemy, has
/// moved near it. This applies only to a wild creature that has no target and may harm `mover`, and that is not
/// summoned, pacified or in aggressor mode. Returns whether it should think at once.
pub(crate) fn notice_enemy(me: &mut Creature, host: &dyn Host, mover: Serial, now: Moment) -> bool {
    let is_alert = me.is_wild()
        && me.target.is_none()
        && me.ties().summoner.is_none()
        && me.profile.fight_mode != FightMode::Aggressor
        && host.may_harm(me.serial, mover)
        && host.status(me.serial).is_some_and(|status| !status.is(Condition::PACIFIED));
    if !is_alert {
        return false;
    }
    let delay = if me.is_paragon { Millis::ZERO } else { me.profile.notice_delay.into() };
    if !me.may_scan(now) {
        me.next_scan = me.next_scan.min(now + delay);
    }
    delay == Millis::ZERO
}
