//! Carrying out the script.

use anyhow::Result;
use swb_creature::{Condition, Error, EventKind, HERDING_REACH, Vital, is_within_herding_reach};
use swb_rules::Position;
use swb_runtime::Serial;

use super::{
    Simulation,
    itinerary::Leg,
    play::{Action, Cue},
    report::Happening,
};

impl Simulation {
    pub(super) fn perform(&mut self, Cue { number, who, action, .. }: Cue) -> Result<()> {
        if let Some(reason) = self.hindrance(who, &action) {
            self.warn(number, format!("{} {reason}", self.name(who)));
            return Ok(());
        }
        let (state, shard) = (self.creatures.state(who), &mut self.shard);
        let mut result = Ok(());
        match action {
            Action::Go { to, run } => self.itineraries.add(who, Leg { cue: number, to, run }),
            Action::Teleport { to, with_pets } => {
                let pets = if with_pets { self.creatures.travellers(shard, who) } else { Vec::new() };
                [who].into_iter().chain(pets).try_for_each(|mobile| self.teleport(mobile, to))?;
            }
            Action::Attack(victim) if state.is_some() => result = self.creatures.engage(shard, who, victim),
            Action::Attack(victim) => {
                shard.change_member(who, |member| member.status.target = Some(victim));
                self.report(who, Happening::Event(EventKind::TargetAcquired(victim)));
                self.strike(who, victim);
            }
            Action::Peace => {
                let mut target = None;
                shard.change_member(who, |member| target = member.status.target.take());
                if let Some(target) = target {
                    self.report(who, Happening::Event(EventKind::TargetDropped(target)));
                }
            }
            Action::SetHidden(hidden) => {
                shard.change_body(who, |body| body.hidden = hidden)?;
                self.report(who, Happening::Event(if hidden { EventKind::Hid } else { EventKind::Revealed }));
            }
            Action::SetFrozen(frozen) => {
                shard.change_member(who, |it| it.status.condition.set(Condition::FROZEN, frozen));
            }
            Action::Health(percent) => shard.change_member(who, |it| {
                (it.status.health, it.status.stamina) = (Vital::percent(percent), Vital::percent(percent));
            }),
            Action::SetDead(dead) => {
                shard.change_body(who, |body| body.dead = dead)?;
                if state.is_some() {
                    result =
                        if dead { self.creatures.died(shard, who) } else { self.creatures.resurrected(shard, who) };
                }
                self.report(who, if dead { Happening::Died } else { Happening::Resurrected });
            }
            Action::Delete => {
                self.delete(who)?;
                self.report(who, Happening::Event(EventKind::Despawned));
            }
            Action::Herd(point) => result = self.creatures.herd(shard, who, Some(point)),
            Action::Order(command) => {
                result = self.creatures.command(shard, who, command, state.and_then(|state| state.master));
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
    fn hindrance(&self, who: Serial, action: &Action) -> Option<String> {
        let Some(body) = self.shard.body(who) else { return Some("is gone".into()) };
        let is_player = self.creatures.state(who).is_none();
        let reason = match *action {
            Action::Attack(_) if is_player && body.dead => "is dead",
            Action::Attack(victim) if is_player && self.shard.body(victim).is_none_or(|victim| victim.dead) => {
                "cannot attack one who is dead or gone"
            }
            Action::SetDead(true) if body.dead => "is dead already",
            Action::SetDead(false) if !body.dead => "is not dead",
            Action::SetHidden(false) if !self.creatures.may_reveal(&self.shard, who) => {
                "hides as long as its caster does"
            }
            Action::Herd(to) if !is_within_herding_reach(body.position.cell(), to.cell()) => {
                return Some(format!("is more than {HERDING_REACH} from the herding point"));
            }
            _ => return None,
        };
        Some(reason.into())
    }

    fn teleport(&mut self, mobile: Serial, to: Position) -> Result<()> {
        self.shard.world.scene_mut().move_mobile(mobile, to)?;
        self.itineraries.remove(mobile);
        self.creatures.moved(&mut self.shard, mobile);
        self.report(mobile, Happening::Event(EventKind::Teleported(to)));
        Ok(())
    }
}
