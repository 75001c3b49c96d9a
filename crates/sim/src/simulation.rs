//! Runs a checked scenario. The clock jumps from each moment at which something is due to the next.

use std::{
    collections::{HashSet, VecDeque},
    mem,
    sync::Arc,
};

use swb_creature::{
    Command, Condition, Creatures, Error, EventKind, HERDING_REACH, Hostility, Impasse, Settings, Status, Style, Vital,
    Waypoints, is_within_herding_reach,
};
use swb_shard::{Area, Item, Mobile, Mover, Position, Query, Serial, Step, World};

use crate::{
    host::{Member, Side, SimError, SimHost},
    play::{Action, Actor, Cue, Play},
    players::{Itineraries, Itinerary, Leg, Navigator},
};

/// The clock stops at every multiple of this, a *beat*, even if nothing is due.
pub const BEAT_MS: i64 = 100;

/// Blows are struck, and doors close, this often.
const ROUND_MS: i64 = 1000;

/// How long a player takes for a step.
const WALK_MS: i64 = 400;
const RUN_MS: i64 = 200;

const MAX_WARNINGS: usize = 20;

#[derive(Clone, Copy)]
pub struct Report {
    pub who: Option<Serial>,
    pub what: Happening,
}

#[derive(Clone, Copy)]
pub enum Happening {
    /// An event from the library. What players do is reported in the same form.
    Event(EventKind),
    Died,
    Resurrected,
    DoorClosed(Serial),
}

/// What one mobile has done so far.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub steps: u64,
    pub teleports: u64,
    pub targets: u64,
    pub stuck: u64,
    /// The target that it last failed to reach, with the place and the reason.
    pub last_stuck: Option<(Serial, Impasse)>,
}

impl Tally {
    pub fn count(&mut self, happening: Happening) {
        match happening {
            Happening::Event(EventKind::Stepped { .. }) => self.steps += 1,
            Happening::Event(EventKind::Teleported(_)) => self.teleports += 1,
            Happening::Event(EventKind::TargetAcquired(_)) => self.targets += 1,
            Happening::Event(EventKind::Stuck(target, impasse)) => {
                self.stuck += 1;
                self.last_stuck = Some((target, impasse));
            }
            _ => {}
        }
    }
}

pub struct Simulation {
    pub(crate) play: Play,
    pub(crate) host: SimHost,
    pub(crate) creatures: Creatures,
    /// What each mobile has done, indexed by serial.
    pub(crate) tallies: Vec<Tally>,
    pub(crate) itineraries: Itineraries,
    navigator: Navigator,
    /// The run ends early once the searches for its cues have expanded more positions than this.
    max_expansions: u64,
    /// The mobiles that have picked a target and not yet struck it.
    opening: HashSet<Serial>,
    cues_done: usize,
    has_begun: bool,
    reports: Vec<Report>,
    warnings: Vec<String>,
}

impl Simulation {
    pub fn new(world: World, play: Play, max_expansions: u64) -> Result<Self, SimError> {
        let (mut host, mut settings) = (SimHost::new(world), Settings::default());
        settings.era = play.era;
        let mut creatures = Creatures::new(settings, play.seed);
        // A scenario's door takes the place of the shard's own, so that it can be locked and is opened only once.
        for (item, _) in &play.items {
            let is_same = |(_, old): &(Serial, Item)| (old.id, old.position) == (item.id, item.position);
            let same = host.world.scene().items_at(item.position.cell()).find(is_same);
            same.map(|(serial, _)| host.world.scene_mut().remove_item(serial)).transpose()?;
        }
        for (serial, &(item, is_locked)) in (0..).map(Serial).zip(&play.items) {
            host.world.scene_mut().add_item(serial, item)?;
            host.locked.extend(is_locked.then_some(serial));
        }
        for (serial, actor) in (0..).map(Serial).zip(&play.cast) {
            add_actor(serial, actor, &mut host, &mut creatures)?;
        }
        let tallies = vec![Tally::default(); play.cast.len()];
        let (itineraries, navigator, opening, reports, warnings) = Default::default();
        Ok(Self {
            play,
            host,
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
    pub fn advance(&mut self) -> Result<Option<Vec<Report>>, SimError> {
        if mem::replace(&mut self.has_begun, true) {
            if self.host.now >= self.play.length || self.is_over_limit() {
                return Ok(None);
            }
            self.host.now = self.next_stop();
        }
        self.take_events()?;
        while let Some(&cue) = self.play.cues.get(self.cues_done).filter(|cue| cue.time <= self.host.now) {
            self.cues_done += 1;
            self.perform(cue)?;
            self.take_events()?;
        }
        self.walk_players()?;
        if self.host.now % ROUND_MS == 0 {
            self.end_round()?;
        }
        self.creatures.tick(&mut self.host);
        self.take_events()?;
        Ok(Some(mem::take(&mut self.reports)))
    }

    /// Whether the players' searches have used up what the run allows them. Creatures need no such limit, since the
    /// library bounds their searches in each tick.
    pub fn is_over_limit(&self) -> bool {
        self.navigator.expansions > self.max_expansions
    }

    fn next_stop(&self) -> i64 {
        let now = self.host.now;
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
    fn end_round(&mut self) -> Result<(), SimError> {
        for attacker in self.serials() {
            let Some(victim) = self.target_of(attacker) else { continue };
            let reach = self.actor(attacker).creature.as_ref().map_or(1, |creature| match creature.profile.style {
                Style::Archer { weapon_range } => weapon_range,
                _ => creature.profile.fight_range,
            });
            let [one, other] = [attacker, victim].map(|serial| self.host.body(serial).filter(|body| !body.dead));
            if one.zip(other).is_some_and(|(one, other)| one.position.cell().range_to(other.position.cell()) <= reach) {
                self.strike(attacker, victim);
            }
        }
        self.host.forget_old_blows();
        for door in self.host.close_doors()? {
            self.reports.push(Report { who: None, what: Happening::DoorClosed(door) });
        }
        Ok(())
    }

    fn strike(&mut self, attacker: Serial, victim: Serial) {
        let is_first = self.host.record_blow(attacker, victim) | self.opening.remove(&attacker);
        let hostility = if is_first { Hostility::Opening } else { Hostility::Continuing };
        self.creatures.attacked(&mut self.host, attacker, victim, hostility);
    }

    /// Reports the library's events, and does what a shard would do about them.
    fn take_events(&mut self) -> Result<(), SimError> {
        for event in self.creatures.drain_events().collect::<Vec<_>>() {
            let who = event.creature;
            self.report(who, Happening::Event(event.kind));
            match event.kind {
                EventKind::DestroyedObstacle(_) => self.navigator.forget_failures(),
                EventKind::Despawned => self.delete(who)?,
                EventKind::Released => {
                    let team = self.actor(who).creature.as_ref().map(|creature| creature.profile.team);
                    self.host.change_member(who, |member| member.side = team.map_or(member.side, Side::Wild));
                }
                EventKind::CommandAccepted { command: Command::Transfer(buyer), .. } => {
                    self.creatures.complete_transfer(&mut self.host, who, buyer)?;
                    self.take_events()?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn delete(&mut self, mobile: Serial) -> Result<(), SimError> {
        self.host.world.scene_mut().remove_mobile(mobile)?;
        self.host.members[mobile.0 as usize] = None;
        self.itineraries.remove(mobile);
        self.creatures.remove(&mut self.host, mobile);
        Ok(())
    }

    fn report(&mut self, who: Serial, what: Happening) {
        if matches!(what, Happening::Event(EventKind::TargetAcquired(_))) {
            self.opening.insert(who);
        }
        self.tallies[who.0 as usize].count(what);
        self.reports.push(Report { who: Some(who), what });
    }

    /// Warns of a cue that could not be carried out.
    fn warn(&mut self, cue: usize, text: impl std::fmt::Display) {
        let seconds = self.seconds();
        match self.warnings.len() {
            ..MAX_WARNINGS => self.warnings.push(format!("script[{cue}], at {seconds} s: {text}")),
            MAX_WARNINGS => self.warnings.push("further cues could not be carried out".into()),
            _ => {}
        }
    }

    /// How far the run has come.
    pub fn seconds(&self) -> f64 {
        self.host.now as f64 / 1000.0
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
        self.creatures.state(mobile).map_or(self.host.member(mobile)?.status.target, |state| state.target)
    }

    pub fn world_and_query(&mut self) -> (&World, &mut Query) {
        (&self.host.world, self.creatures.query_mut())
    }

    fn perform(&mut self, Cue { number, who, action, .. }: Cue) -> Result<(), SimError> {
        if let Some(reason) = self.why_not(who, &action) {
            self.warn(number, format!("{} {reason}", self.name(who)));
            return Ok(());
        }
        let (state, host) = (self.creatures.state(who), &mut self.host);
        let mut result = Ok(());
        match action {
            Action::Go { to, run } => self.itineraries.add(who, Leg { cue: number, to, run }),
            Action::Teleport { to, with_pets } => {
                let pets = if with_pets { self.creatures.travellers(host, who) } else { Vec::new() };
                [who].into_iter().chain(pets).try_for_each(|mobile| self.teleport(mobile, to))?;
            }
            Action::Attack(victim) if state.is_some() => result = self.creatures.engage(host, who, victim),
            Action::Attack(victim) => {
                host.change_member(who, |member| member.status.target = Some(victim));
                self.report(who, Happening::Event(EventKind::TargetAcquired(victim)));
                self.strike(who, victim);
            }
            Action::Peace => {
                let mut target = None;
                host.change_member(who, |member| target = member.status.target.take());
                if let Some(target) = target {
                    self.report(who, Happening::Event(EventKind::TargetDropped(target)));
                }
            }
            Action::SetHidden(hidden) => {
                host.change_body(who, |body| body.hidden = hidden)?;
                self.report(who, Happening::Event(if hidden { EventKind::Hid } else { EventKind::Revealed }));
            }
            Action::SetFrozen(frozen) => {
                host.change_member(who, |it| it.status.condition.set(Condition::FROZEN, frozen));
            }
            Action::Health(percent) => host.change_member(who, |it| {
                (it.status.health, it.status.stamina) = (Vital::percent(percent), Vital::percent(percent));
            }),
            Action::SetDead(dead) => {
                host.change_body(who, |body| body.dead = dead)?;
                if state.is_some() {
                    result = if dead { self.creatures.died(host, who) } else { self.creatures.resurrected(host, who) };
                }
                self.report(who, if dead { Happening::Died } else { Happening::Resurrected });
            }
            Action::Delete => {
                self.delete(who)?;
                self.report(who, Happening::Event(EventKind::Despawned));
            }
            Action::Herd(point) => result = self.creatures.herd(host, who, Some(point)),
            Action::Order(command) => {
                result = self.creatures.command(host, who, command, state.and_then(|state| state.master));
            }
        }
        match result {
            Err(Error::Refused(_, reason)) => self.warn(number, format!("{} refuses: {reason}", self.name(who))),
            Err(Error::NotAPet(_)) => self.warn(number, format!("{} has no master any more", self.name(who))),
            result => result?,
        }
        Ok(())
    }

    /// Why a cue cannot be carried out, where the library would not say.
    fn why_not(&self, who: Serial, action: &Action) -> Option<String> {
        let Some(body) = self.host.body(who) else { return Some("is gone".into()) };
        let is_player = self.creatures.state(who).is_none();
        let reason = match *action {
            Action::Attack(_) if is_player && body.dead => "is dead",
            Action::Attack(victim) if is_player && self.host.body(victim).is_none_or(|victim| victim.dead) => {
                "cannot attack one who is dead or gone"
            }
            Action::SetDead(true) if body.dead => "is dead already",
            Action::SetDead(false) if !body.dead => "is not dead",
            Action::SetHidden(false) if !self.creatures.may_reveal(&self.host, who) => {
                "hides as long as its caster does"
            }
            Action::Herd(to) if !is_within_herding_reach(body.position.cell(), to.cell()) => {
                return Some(format!("is more than {HERDING_REACH} from the herding point"));
            }
            _ => return None,
        };
        Some(reason.into())
    }

    fn teleport(&mut self, mobile: Serial, to: Position) -> Result<(), SimError> {
        self.host.world.scene_mut().move_mobile(mobile, to)?;
        self.itineraries.remove(mobile);
        self.creatures.moved(&mut self.host, mobile);
        self.report(mobile, Happening::Event(EventKind::Teleported(to)));
        Ok(())
    }

    /// Lets each player whose step is due take it.
    fn walk_players(&mut self) -> Result<(), SimError> {
        for player in self.itineraries.due(self.host.now) {
            let mut itinerary = self.itineraries.remove(player).unwrap_or_default();
            self.walk(player, &mut itinerary)?;
            self.itineraries.insert(player, itinerary);
        }
        Ok(())
    }

    fn walk(&mut self, player: Serial, itinerary: &mut Itinerary) -> Result<(), SimError> {
        let (Some(&leg), Some(body)) = (itinerary.legs.front(), self.host.body(player)) else { return Ok(()) };
        let pace = if leg.run { RUN_MS } else { WALK_MS };
        if self.host.member(player).is_some_and(|member| member.status.condition.contains(Condition::FROZEN)) {
            itinerary.next_step = self.host.now + pace;
            return Ok(());
        }
        if itinerary.steps.is_empty() {
            if self.is_over_limit() {
                return Ok(());
            }
            itinerary.steps = self.plan(player, body.position, leg);
        }
        let Some(Step { direction, to, .. }) = itinerary.steps.pop_front() else {
            itinerary.end_leg();
            return Ok(());
        };
        let mut mover = Mover::PLAYER;
        mover.dead = body.dead;
        let can_step = |simulation: &mut Self| {
            let (world, query) = simulation.world_and_query();
            query.step(world, body.position, direction, mover) == Some(to.z)
        };
        if !(can_step(self) || (self.open_doors_between(player, body.position, to) && can_step(self))) {
            self.warn(leg.cue, format!("{} is stopped at {} by a locked door", self.name(player), body.position));
            itinerary.end_leg();
            return Ok(());
        }
        self.host.world.scene_mut().move_mobile(player, to)?;
        self.creatures.moved(&mut self.host, player);
        self.report(player, Happening::Event(EventKind::Stepped { direction, to, run: leg.run }));
        itinerary.next_step = self.host.now + pace;
        if itinerary.steps.is_empty() {
            itinerary.end_leg();
        }
        Ok(())
    }

    /// The steps of a leg. If there is no route, it warns and returns none.
    fn plan(&mut self, player: Serial, from: Position, leg: Leg) -> VecDeque<Step> {
        let route = self.navigator.route(&self.host.world, self.creatures.query_mut(), from, leg.to);
        route.unwrap_or_else(|advice| {
            self.warn(leg.cue, format!("{} cannot get from {from} to {}: {advice}", self.name(player), leg.to));
            VecDeque::new()
        })
    }

    /// Opens the doors on a step's destination and on the corners that it passes. Returns whether any opened.
    fn open_doors_between(&mut self, player: Serial, from: Position, to: Position) -> bool {
        let world = &self.host.world;
        let cells = Area::around(from.cell(), 0).joined(Area::around(to.cell(), 0)).cells();
        let items = cells.flat_map(|cell| world.scene().items_at(cell));
        let doors = items.filter(|(_, item)| {
            let tile = item.tile(world.tiles());
            tile.is_door() && tile.is_level_with(to.z)
        });
        let mut doors: Vec<_> = doors.map(|(serial, _)| serial).collect();
        doors.retain(|&door| self.host.open_door(door));
        for &door in &doors {
            self.report(player, Happening::Event(EventKind::OpenedDoor(door)));
        }
        !doors.is_empty()
    }
}

/// Puts a player or a creature on the map at the start of the run.
fn add_actor(serial: Serial, actor: &Actor, host: &mut SimHost, creatures: &mut Creatures) -> Result<(), SimError> {
    host.world.scene_mut().add_mobile(serial, Mobile::new(actor.start))?;
    let status = Status::on(host.world.map());
    let Some(creature) = &actor.creature else {
        host.members.push(Some(Member { status: status.with(Condition::PLAYER), side: Side::Players }));
        creatures.moved(host, serial);
        return Ok(());
    };
    let side = if creature.master.is_some() { Side::Players } else { Side::Wild(creature.profile.team) };
    host.members.push(Some(Member { status, side }));
    creatures.restore(host, serial, Arc::new(creature.profile.clone()))?;
    creatures.set_paragon(host, serial, creature.is_paragon)?;
    match (creature.master, creature.familiar) {
        (Some(caster), Some(kind)) => creatures.bind_familiar(host, serial, kind, caster)?,
        (Some(master), None) => creatures.control(host, serial, master)?,
        (None, _) => {
            creatures.set_home(host, serial, Some(actor.start), creature.profile.home_range)?;
            creatures.set_waypoints(host, serial, Waypoints::Looped(creature.waypoints.clone()))?;
        }
    }
    Ok(())
}
