//! Runs a checked scenario. The clock jumps from each moment at which something is due to the next.

use std::{collections::BTreeSet, mem, sync::Arc};

use anyhow::Result;
use swb_creature::{Command, Condition, Creatures, EventKind, Hostility, Settings, Status, Style, Waypoints};
use swb_runtime::{Item, Mobile, Query, Serial, World};

use super::{
    itinerary::Itineraries,
    play::{Actor, Play},
    players::Navigator,
    report::{Happening, Report},
    shard::{Member, Shard, Side},
    summary::Tally,
};

/// The clock stops at every multiple of this, a *beat*, even if nothing is due.
pub const BEAT_MS: i64 = 100;

/// Blows are struck, and doors close, this often.
const ROUND_MS: i64 = 1000;

const MAX_WARNINGS: usize = 20;

pub struct Simulation {
    pub play: Play,
    pub shard: Shard,
    pub creatures: Creatures,
    /// What each mobile has done, indexed by serial.
    pub tallies: Vec<Tally>,
    pub(super) itineraries: Itineraries,
    pub(super) navigator: Navigator,
    /// The run ends early once the searches for its cues have expanded more positions than this.
    max_expansions: u64,
    /// The mobiles that have picked a target and not yet struck it.
    opening: BTreeSet<Serial>,
    cues_done: usize,
    has_begun: bool,
    reports: Vec<Report>,
    warnings: Vec<String>,
}

impl Simulation {
    pub fn new(world: World, play: Play, max_expansions: u64) -> Result<Self> {
        let (mut shard, mut settings) = (Shard::new(world), Settings::default());
        settings.era = play.era;
        let mut creatures = Creatures::new(settings, play.seed);
        // A scenario's door takes the place of the shard's own, so that it can be locked and is opened only once.
        for (item, _) in &play.items {
            let is_same = |(_, old): &(Serial, Item)| (old.id, old.position) == (item.id, item.position);
            let same = shard.world.scene().items_at(item.position.cell()).find(is_same);
            same.map(|(serial, _)| shard.world.scene_mut().remove_item(serial)).transpose()?;
        }
        for (serial, &(item, is_locked)) in (0..).map(Serial).zip(&play.items) {
            shard.world.scene_mut().add_item(serial, item)?;
            shard.locked.extend(is_locked.then_some(serial));
        }
        for (serial, actor) in (0..).map(Serial).zip(&play.cast) {
            bring_on(serial, actor, &mut shard, &mut creatures)?;
        }
        let tallies = vec![Tally::default(); play.cast.len()];
        let (itineraries, navigator, opening, reports, warnings) = Default::default();
        Ok(Self {
            play,
            shard,
            creatures,
            tallies,
            itineraries,
            navigator,
            max_expansions,
            opening,
            cues_done: 0,
            has_begun: false,
            reports,
            warnings,
        })
    }

    /// Goes on to the next moment at which anything is due, and returns what happens then. `None` at the end.
    pub fn advance(&mut self) -> Result<Option<Vec<Report>>> {
        if mem::replace(&mut self.has_begun, true) {
            if self.shard.now >= self.play.length || self.is_over_limit() {
                return Ok(None);
            }
            self.shard.now = self.next_stop();
        }
        self.take_events()?;
        while let Some(&cue) = self.play.cues.get(self.cues_done).filter(|cue| cue.time <= self.shard.now) {
            self.cues_done += 1;
            self.perform(cue)?;
            self.take_events()?;
        }
        self.walk_players()?;
        if self.shard.now % ROUND_MS == 0 {
            self.end_round()?;
        }
        self.creatures.tick(&mut self.shard);
        self.take_events()?;
        Ok(Some(mem::take(&mut self.reports)))
    }

    /// Whether the players' searches have used up what the run allows them. Creatures need no such limit, since the
    /// library bounds their searches in each tick.
    pub fn is_over_limit(&self) -> bool {
        self.navigator.expansions > self.max_expansions
    }

    fn next_stop(&self) -> i64 {
        let now = self.shard.now;
        let due = [
            self.itineraries.next_step(),
            self.creatures.next_wake().map(|wake| wake.0),
            self.play.cues.get(self.cues_done).map(|cue| cue.time),
        ];
        let beat = (now - now % BEAT_MS + BEAT_MS).min(self.play.length);
        due.into_iter().flatten().fold(beat, i64::min).max(now + 1)
    }

    /// Lets everyone in reach of a target strike it, and closes doors. Blows do no harm, but a chase ends without them,
    /// and guards and familiars react to them.
    fn end_round(&mut self) -> Result<()> {
        for attacker in self.serials() {
            let Some(victim) = self.target_of(attacker) else { continue };
            let reach = self.actor(attacker).creature.as_ref().map_or(1, |creature| match creature.profile.style {
                Style::Archer { weapon_range } => weapon_range,
                _ => creature.profile.fight_range,
            });
            let [one, other] = [attacker, victim].map(|serial| self.shard.body(serial).filter(|body| !body.dead));
            if one.zip(other).is_some_and(|(one, other)| one.position.cell().range_to(other.position.cell()) <= reach) {
                self.strike(attacker, victim);
            }
        }
        self.shard.forget_old_blows();
        for door in self.shard.close_doors()? {
            self.reports.push(Report { who: None, what: Happening::DoorClosed(door) });
        }
        Ok(())
    }

    pub(super) fn strike(&mut self, attacker: Serial, victim: Serial) {
        let is_first = self.shard.record_blow(attacker, victim) | self.opening.remove(&attacker);
        let hostility = if is_first { Hostility::Opening } else { Hostility::Continuing };
        self.creatures.attacked(&mut self.shard, attacker, victim, hostility);
    }

    /// Reports the library's events, and does what a shard would do about them.
    fn take_events(&mut self) -> Result<()> {
        for event in self.creatures.drain_events().collect::<Vec<_>>() {
            let who = event.creature;
            self.report(who, Happening::Event(event.kind));
            match event.kind {
                EventKind::DestroyedObstacle(_) => self.navigator.forget_failures(),
                EventKind::Despawned => self.delete(who)?,
                EventKind::Released => {
                    let team = self.actor(who).creature.as_ref().map(|creature| creature.profile.team);
                    self.shard.change_member(who, |member| member.side = team.map_or(member.side, Side::Wild));
                }
                EventKind::CommandAccepted { command: Command::Transfer(buyer), .. } => {
                    self.creatures.complete_transfer(&mut self.shard, who, buyer)?;
                    self.take_events()?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn delete(&mut self, mobile: Serial) -> Result<()> {
        self.shard.world.scene_mut().remove_mobile(mobile)?;
        self.shard.members[mobile.0 as usize] = None;
        self.itineraries.remove(mobile);
        self.creatures.remove(&mut self.shard, mobile);
        Ok(())
    }

    pub(super) fn report(&mut self, who: Serial, what: Happening) {
        if matches!(what, Happening::Event(EventKind::TargetAcquired(_))) {
            self.opening.insert(who);
        }
        self.tallies[who.0 as usize].count(what);
        self.reports.push(Report { who: Some(who), what });
    }

    /// Warns of a cue that could not be carried out.
    pub(super) fn warn(&mut self, cue: usize, text: impl std::fmt::Display) {
        let seconds = self.shard.now as f64 / 1000.0;
        match self.warnings.len() {
            ..MAX_WARNINGS => self.warnings.push(format!("script[{cue}], at {seconds} s: {text}")),
            MAX_WARNINGS => self.warnings.push("further cues could not be carried out".into()),
            _ => {}
        }
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn serials(&self) -> impl Iterator<Item = Serial> + use<> {
        (0..self.play.cast.len() as u32).map(Serial)
    }

    pub fn actor(&self, serial: Serial) -> &Actor {
        &self.play.cast[serial.0 as usize]
    }

    pub fn name(&self, serial: Serial) -> &str {
        &self.actor(serial).name
    }

    pub fn target_of(&self, mobile: Serial) -> Option<Serial> {
        self.creatures.state(mobile).map_or(self.shard.member(mobile)?.status.target, |state| state.target)
    }

    pub fn world_and_query(&mut self) -> (&World, &mut Query) {
        (&self.shard.world, self.creatures.query_mut())
    }
}

/// Puts a player or a creature on the map at the start of the run.
fn bring_on(serial: Serial, actor: &Actor, shard: &mut Shard, creatures: &mut Creatures) -> Result<()> {
    shard.world.scene_mut().add_mobile(serial, Mobile::new(actor.start))?;
    let status = Status::on(shard.world.map());
    let Some(creature) = &actor.creature else {
        shard.members.push(Some(Member { status: status.with(Condition::PLAYER), side: Side::Players }));
        creatures.moved(shard, serial);
        return Ok(());
    };
    let side = if creature.master.is_some() { Side::Players } else { Side::Wild(creature.profile.team) };
    shard.members.push(Some(Member { status, side }));
    creatures.restore(shard, serial, Arc::new(creature.profile.clone()))?;
    creatures.set_paragon(shard, serial, creature.is_paragon)?;
    match (creature.master, creature.familiar) {
        (Some(caster), Some(kind)) => creatures.bind_familiar(shard, serial, kind, caster)?,
        (Some(master), None) => creatures.control(shard, serial, master)?,
        (None, _) => {
            creatures.set_home(shard, serial, Some(actor.start), creature.profile.home_range)?;
            creatures.set_waypoints(shard, serial, Waypoints::Looped(creature.waypoints.clone()))?;
        }
    }
    Ok(())
}
