//! The words for what happens in a run: the lines of the log, and the table at the end.

use serde::Serialize;
use swb_creature::{Activity, Command, EventKind, Hindrance, Impasse};
use swb_shard::{Position, Serial};

use crate::simulation::{Happening, Report, Simulation};

/// A line of the log.
#[derive(Serialize, Default)]
pub struct Entry<'a> {
    pub time: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub who: Option<&'a str>,
    pub event: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<[i32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub issuer: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub silent: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<[i32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<[i32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<u64>,
}

impl Simulation {
    pub fn entry(&self, report: Report) -> Entry<'_> {
        let name = |serial| Some(self.name(serial));
        let numbers = |at: Position| Some([at.x, at.y, at.z.into()]);
        let plain = |event| Entry { time: self.host.now, who: report.who.and_then(name), event, ..Entry::default() };
        let aimed = |event, target| Entry { target: name(target), ..plain(event) };
        let with_item = |event, item: Serial| Entry { item: Some(item.0), ..plain(event) };
        let ordered = |event, command, issuer: Option<Serial>| {
            let (order, target) = words_for(command);
            Entry { order: Some(order), target: target.and_then(name), issuer: issuer.and_then(name), ..plain(event) }
        };
        let kind = match report.what {
            Happening::Event(kind) => kind,
            Happening::Died => return plain("died"),
            Happening::Resurrected => return plain("resurrected"),
            Happening::DoorClosed(door) => return with_item("door_closed", door),
        };
        match kind {
            EventKind::Stepped { direction, to, run } => {
                Entry { direction: Some(direction.to_string()), to: numbers(to), run: Some(run), ..plain("stepped") }
            }
            EventKind::Turned(direction) => Entry { direction: Some(direction.to_string()), ..plain("turned") },
            EventKind::OpenedDoor(door) => with_item("opened_door", door),
            EventKind::DestroyedObstacle(item) => with_item("destroyed_obstacle", item),
            EventKind::Teleported(to) => Entry { to: numbers(to), ..plain("teleported") },
            EventKind::TargetAcquired(target) => aimed("took_target", target),
            EventKind::TargetDropped(target) => aimed("dropped_target", target),
            EventKind::Attacked(target) => aimed("attacked", target),
            EventKind::WarMode(true) => plain("entered_war_mode"),
            EventKind::WarMode(false) => plain("left_war_mode"),
            EventKind::Hid => plain("hid"),
            EventKind::Revealed => plain("revealed"),
            EventKind::OrderChanged { order, issuer, silent } => {
                Entry { silent: Some(silent), ..ordered("took_order", order.into(), issuer) }
            }
            EventKind::CommandAccepted { command, issuer } => ordered("accepted", command, issuer),
            EventKind::CommandRefused { command, issuer, reason } => {
                Entry { reason: Some(reason.to_string()), ..ordered("refused", command, issuer) }
            }
            EventKind::RestStarted(rest) => Entry { seconds: Some(rest.as_secs()), ..plain("rested") },
            EventKind::Stuck(target, Impasse { at, goal, hindrance }) => {
                let (cause, reason) = (Some(word_for(hindrance)), Some(hindrance.to_string()));
                Entry { at: numbers(at), goal: numbers(goal), cause, reason, ..aimed("stuck", target) }
            }
            EventKind::HerdingFinished => plain("reached_herding_point"),
            EventKind::Released => plain("released"),
            EventKind::DroppedPack => plain("dropped_pack"),
            EventKind::Despawned => plain("despawned"),
            _ => plain("other"),
        }
    }

    /// Where and why a creature is stuck, in words that can follow "is" or "was".
    pub fn explain(&self, target: Serial, Impasse { at, goal, hindrance }: Impasse) -> String {
        format!("stuck at {at} on the way to {} at {goal}: {hindrance}", self.name(target))
    }

    pub fn kind_of(&self, mobile: Serial) -> &'static str {
        match &self.actor(mobile).creature {
            None => "player",
            Some(creature) if creature.familiar.is_some() => "familiar",
            Some(creature) if creature.master.is_some() => "pet",
            Some(_) => "wild",
        }
    }

    /// What a mobile is doing, in a few words.
    pub fn doing(&self, mobile: Serial) -> String {
        let Some(body) = self.host.body(mobile) else { return "gone".into() };
        let (target, state) = (self.target_of(mobile), self.creatures.state(mobile));
        let is_on_its_way = self.itineraries.is_walking(mobile);
        let (verb, object) = match state.map(|state| (state, state.activity)) {
            None if target.is_some() => ("fighting", target),
            None => (if is_on_its_way { "on the move" } else { "standing" }, None),
            Some((state, _)) if state.next_wake.is_none() => ("asleep", None),
            Some((_, Activity::Fleeing)) => ("fleeing from", target),
            Some(_) if target.is_some() => ("fighting", target),
            Some((state, _)) if state.herding_point.is_some() => ("herded", None),
            Some((state, _)) if self.kind_of(mobile) == "familiar" => ("at heel of", state.master),
            Some((_, Activity::Obeying(order))) => words_for(order.into()),
            Some((_, Activity::Investigating)) => ("investigating", None),
            Some((_, Activity::Watching)) => ("watching", None),
            Some((_, Activity::BackingOff)) => ("backing off", None),
            Some(_) if body.dead => ("standing", None),
            Some(_) => ("wandering", None),
        };
        let object = object.map_or(String::new(), |object| format!(" {}", self.name(object)));
        format!("{verb}{object}{}{}", if body.hidden { ", hidden" } else { "" }, if body.dead { ", dead" } else { "" })
    }
}

/// The `cause` of a `stuck` line in the log.
fn word_for(hindrance: Hindrance) -> &'static str {
    match hindrance {
        Hindrance::NoRoute => "no_route",
        Hindrance::LockedDoor => "locked_door",
        Hindrance::SearchBudget => "search_budget",
        Hindrance::BeyondSearchRange => "beyond_search_range",
        Hindrance::LastStep => "last_step",
        Hindrance::NoProgress => "no_progress",
        Hindrance::Immobile => "immobile",
        Hindrance::PathfindingOff => "other",
    }
}

/// A command as a scenario spells it, and the mobile that it names.
fn words_for(command: Command) -> (&'static str, Option<Serial>) {
    match command {
        Command::Idle => ("idle", None),
        Command::Come => ("come", None),
        Command::Follow(leader) => ("follow", Some(leader)),
        Command::Guard => ("guard", None),
        Command::Stay => ("stay", None),
        Command::Attack(victim) => ("attack", Some(victim)),
        Command::Stop => ("stop", None),
        Command::Drop => ("drop", None),
        Command::Friend(player) => ("friend", Some(player)),
        Command::Unfriend(player) => ("unfriend", Some(player)),
        Command::Rename => ("rename", None),
        Command::Transfer(player) => ("transfer", Some(player)),
        Command::Release => ("release", None),
        Command::Patrol => ("patrol", None),
    }
}

/// The table at the end of a run.
pub fn summary(simulation: &Simulation) -> Vec<String> {
    let mut lines = Vec::new();
    let width = simulation.play.cast.iter().map(|actor| actor.name.chars().count()).fold("name".len(), usize::max);
    let mut row = |[name, kind, steps, teleports, targets, stuck, place, doing]: [&str; 8]| {
        lines.push(format!(
            "{name:<width$}  {kind:<8}  {steps:>5}  {teleports:>9}  {targets:>7}  {stuck:>5}  {place:<17}  {doing}"
        ));
    };
    row(["name", "kind", "steps", "teleports", "targets", "stuck", "ends at", "doing"]);
    for (serial, tally) in simulation.serials().zip(&simulation.tallies) {
        let [steps, teleports, targets, stuck] =
            [tally.steps, tally.teleports, tally.targets, tally.stuck].map(|count| count.to_string());
        let place = simulation.host.body(serial).map_or("-".into(), |body| body.position.to_string());
        let (name, kind) = (simulation.name(serial), simulation.kind_of(serial));
        let mut doing = simulation.doing(serial);
        if let Some((target, impasse)) = tally.last_stuck {
            doing = format!("{doing}; was last {}", simulation.explain(target, impasse));
        }
        row([name, kind, &steps, &teleports, &targets, &stuck, &place, &doing]);
    }
    let (play, counters) = (&simulation.play, simulation.creatures.counters());
    lines.push(format!(
        "{} s with seed {}: {} thinks, {} scans, {} searches of {} expansions in all",
        simulation.seconds(),
        play.seed,
        counters.thinks,
        counters.scans,
        counters.searches,
        counters.expansions
    ));
    lines
}
