//! Choosing a target.

use swb_runtime::{Mobile, Serial};

use crate::{
    Condition, FightMode, Regard,
    clock::Moment,
    creature::Creature,
    geometry::Distance,
    turn::{Seen, Turn},
};

/// The least is picked. One scan makes ranks of one kind only.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Near(Distance),
    Strong(std::cmp::Reverse<u32>),
    Weak(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Among {
    All,
    /// The nearest of them, whatever the fight mode's ranking.
    Players,
}

impl Creature {
    pub fn may_scan(&self, now: Moment) -> bool {
        self.next_scan <= now || self.next_scan - now > self.profile.rescan_delay.into()
    }
}

impl Turn<'_> {
    /// Its focus, or else what a scan finds.
    pub(super) fn find_target(&mut self) -> Option<Seen> {
        self.focus().or_else(|| self.scan(Among::All))
    }

    pub(super) fn focus(&self) -> Option<Seen> {
        let focus = self.me.ties().focus.filter(|_| !self.status.is(Condition::PACIFIED))?;
        self.quarry(focus).filter(|focus| self.range_to(focus.position) <= self.me.profile.leash())
    }

    /// Finds nobody while the gate is shut.
    pub(super) fn scan(&mut self, among: Among) -> Option<Seen> {
        let mode = self.me.profile.fight_mode;
        if !self.me.may_scan(self.now) || mode == FightMode::None || self.status.is(Condition::PACIFIED) {
            return None;
        }
        let opponents = self.opponents();
        if mode == FightMode::Aggressor && opponents.is_empty() && !self.status.is(Condition::IN_FACTION) {
            return None;
        }
        self.me.next_scan = self.now + self.me.profile.rescan_delay.into();
        self.shared.counters.scans += 1;
        self.best_in_sight(|turn, seen, mobile| turn.rank(seen, mobile, among, &opponents))
    }

    /// Looks again, within the think that has just scanned.
    pub(super) fn nearest_player(&mut self) -> Option<Seen> {
        let opponents = self.opponents();
        self.best_in_sight(|turn, seen, mobile| turn.rank(seen, mobile, Among::Players, &opponents))
    }

    /// Those already in a fight with it, for the modes that ask.
    fn opponents(&self) -> Vec<Serial> {
        if !matches!(self.me.profile.fight_mode, FightMode::Aggressor | FightMode::Evil) {
            return Vec::new();
        }
        let records = self.aggression_of(self.me.serial);
        records.into_iter().filter_map(|record| record.opponent_of(self.me.serial)).collect()
    }

    fn rank(&self, seen: Seen, mobile: Mobile, among: Among, opponents: &[Serial]) -> Option<Rank> {
        let (me, other) = (&*self.me, seen.serial);
        let regard = self.host.regard(me.serial, other);
        if regard == Regard::Neutral || mobile.staff || me.ties().summoner == Some(other) {
            return None;
        }
        let status = self.host.status(other).filter(|status| !status.is(Condition::INVULNERABLE))?;
        let creature = self.others.get(other);
        let has_quarrel = || regard == Regard::FactionEnemy || opponents.contains(&other);
        let is_evil = || self.is_in(creature.and_then(Creature::master).unwrap_or(other), Condition::EVIL);
        let suits = match me.profile.fight_mode {
            FightMode::Aggressor => has_quarrel(),
            FightMode::Evil => has_quarrel() || is_evil(),
            _ => true,
        };
        let is_fair_game = suits
            && (among == Among::All || status.is(Condition::PLAYER))
            && !creature.is_some_and(Creature::is_familiar)
            && self.host.may_harm(me.serial, other);
        is_fair_game.then(|| match (me.profile.fight_mode, among) {
            (FightMode::Strongest, Among::All) => Rank::Strong(std::cmp::Reverse(status.strength)),
            (FightMode::Weakest, Among::All) => Rank::Weak(status.health.current),
            _ => Rank::Near(self.distance_to(seen.position)),
        })
    }
}
