//! What a host can make any creature do.

use std::{sync::Arc, time::Duration};

use swb_rules::Position;
use swb_runtime::Serial;

use super::Creatures;
use crate::{
    familiar, pet,
    records::{Patrol, Role},
    values::{Command, Condition, Error, Host, Mode, Objection, Speeds, Territory, Waypoints},
    wild,
};

impl Creatures {
    /// Makes a think due at once, even for a creature that sleeps.
    pub fn think_now(&mut self, host: &mut dyn Host, creature: Serial) -> Result<(), Error> {
        self.act(host, creature, |turn| turn.think_now())
    }

    /// Replaces a creature's speeds. Read them from its [`state`](Self::state) to change a part.
    pub fn set_speeds(&mut self, host: &mut dyn Host, creature: Serial, speeds: Speeds) -> Result<(), Error> {
        self.act(host, creature, |turn| turn.me.speeds = speeds)
    }

    /// Chooses which of its speeds a creature uses.
    pub fn set_mode(&mut self, host: &mut dyn Host, creature: Serial, mode: Mode) -> Result<(), Error> {
        self.act(host, creature, |turn| turn.me.mode = mode)
    }

    /// A paragon is a fifth quicker, notices at once and never flees.
    pub fn set_paragon(&mut self, host: &mut dyn Host, creature: Serial, is_paragon: bool) -> Result<(), Error> {
        self.act(host, creature, |turn| {
            let me = &mut *turn.me;
            if me.is_paragon != is_paragon && !me.is_familiar() {
                me.speeds = if is_paragon { me.speeds.as_paragon() } else { me.speeds.as_ordinary() };
            }
            me.is_paragon = is_paragon;
        })
    }

    /// Gives a creature a home to stroll round, or takes it away.
    pub fn set_home(
        &mut self,
        host: &mut dyn Host,
        creature: Serial,
        home: Option<Position>,
        range: u32,
    ) -> Result<(), Error> {
        self.act(host, creature, |turn| (turn.me.home, turn.me.home_range) = (home, range))
    }

    /// Gives a creature a region to keep to while it has no home.
    pub fn set_region(
        &mut self,
        host: &mut dyn Host,
        creature: Serial,
        region: Option<Arc<Territory>>,
    ) -> Result<(), Error> {
        self.act(host, creature, |turn| turn.me.ties_mut().region = region)
    }

    /// Gives a wild creature waypoints, which keep it awake. An empty list takes them away.
    pub fn set_waypoints(&mut self, host: &mut dyn Host, creature: Serial, waypoints: Waypoints) -> Result<(), Error> {
        self.act(host, creature, |turn| turn.me.ties_mut().patrol = Patrol::new(waypoints))
    }

    /// Marks a creature as summoned by a mobile, whom it then never picks in a scan.
    pub fn set_summoner(
        &mut self,
        host: &mut dyn Host,
        creature: Serial,
        summoner: Option<Serial>,
    ) -> Result<(), Error> {
        self.act(host, creature, |turn| turn.me.ties_mut().summoner = summoner)
    }

    /// Pins a wild creature on a mobile, its *focus*, as provocation does: it fights that mobile without scanning for
    /// another. With `None`, it chooses its own targets again.
    pub fn set_focus(&mut self, host: &mut dyn Host, creature: Serial, focus: Option<Serial>) -> Result<(), Error> {
        self.act(host, creature, |turn| turn.me.ties_mut().focus = focus)
    }

    /// Gives a creature a herding point, or takes it away.
    pub fn herd(&mut self, host: &mut dyn Host, creature: Serial, point: Option<Position>) -> Result<(), Error> {
        self.act(host, creature, |turn| {
            turn.me.ties_mut().herding_point = point;
            turn.me.pursuit.clear();
        })
    }

    /// Gives a creature a target. For a pet this is an Attack from the system; a familiar keeps it only while it would
    /// have chosen it.
    pub fn engage(&mut self, host: &mut dyn Host, creature: Serial, target: Serial) -> Result<(), Error> {
        self.act(host, creature, |turn| {
            let objection = match turn.me.role {
                Role::Pet(_) => return pet::command(turn, Command::Attack(target), None),
                Role::Familiar(bond)
                    if !bond.kind.fights() || familiar::is_hidden(turn.host, bond.caster) == Some(true) =>
                {
                    Objection::Familiar
                }
                _ if turn.is_dead => Objection::Dead,
                _ if turn.status.is(Condition::PACIFIED) => Objection::Pacified,
                _ if turn.quarry(target).is_none() => Objection::InvalidMobile,
                Role::Familiar(_) => {
                    turn.take_target(target);
                    return Ok(());
                }
                Role::Wild(_) => {
                    turn.start_fight(target);
                    return Ok(());
                }
            };
            Err(Error::Refused(creature, objection))
        })?
    }

    /// Makes a wild creature run from its target, for a given time or for the usual random one. With no target it does
    /// nothing.
    pub fn flee(&mut self, host: &mut dyn Host, creature: Serial, time: Option<Duration>) -> Result<(), Error> {
        self.act(host, creature, |turn| {
            if !turn.me.is_wild() {
                return Err(Error::NotWild(creature));
            }
            if turn.me.target.is_some() {
                wild::start_fleeing(turn, time.map(Into::into));
            }
            Ok(())
        })?
    }

    /// Whether the host may reveal a mobile. Ask before revealing any: the familiar of a hidden caster must stay
    /// hidden.
    pub fn may_reveal(&self, host: &dyn Host, mobile: Serial) -> bool {
        let caster = self.roster.get(mobile).filter(|creature| creature.is_familiar()).and_then(|it| it.master());
        caster.and_then(|caster| familiar::is_hidden(host, caster)) != Some(true)
    }
}
