//! The host's calls about one creature: adding and removing it, steering it, and all that concerns pets.
#![allow(clippy::redundant_closure_for_method_calls, reason = "a path to a method of `Turn` fixes its lifetime")]

use std::{sync::Arc, time::Duration};

use swb_rules::Position;
use swb_runtime::Serial;

use crate::{
    Command, Condition, Creatures, Error, Familiar, Host, Mode, Objection, Order, Profile, SavedPet, Spawner, Speeds,
    Territory, Waypoints,
    creature::{Bond, Creature, Patrol, Role},
    familiar, pet,
    turn::Turn,
    wild,
};

/// Pets within this range go along when their master travels.
const TRAVEL_RANGE: u32 = 3;

impl Creatures {
    /// Where a spawner puts a new creature of some kind: at the [server's height](swb_rules::spawn) on one of ten random
    /// cells, or else on itself. If a mobile stands there it tries another cell, where the server would try the floor above.
    pub fn spawn_position(&mut self, host: &dyn Host, spawner: &Spawner, profile: &Profile) -> Position {
        let abilities = profile.abilities(self.shared.settings.era);
        spawner.place(host.world(spawner.map), &mut self.shared.query, &mut self.shared.dice, abilities)
    }

    /// Takes charge of a new wild creature, whose mobile the host has made. If it has a spawner, that gives it its home.
    /// It does not scan for one rescan delay, unless it notices an enemy.
    pub fn spawn(&mut self, host: &mut dyn Host, creature: Serial, profile: Arc<Profile>) -> Result<(), Error> {
        self.enrol(host, creature, profile)?;
        self.act(host, creature, |turn| {
            turn.me.next_scan = turn.now + turn.me.profile.rescan_delay.into();
            if let Some(spawner) = turn.local_spawner() {
                turn.me.home = Some(if spawner.spawn_location_is_home { turn.me.position } else { spawner.position });
                turn.me.home_range = spawner.creature_home_range();
            }
        })
    }

    /// Takes charge of a creature from a save. It is wild, has no home and may scan at once; go on with
    /// [`set_home`](Self::set_home) or [`restore_pet`](Self::restore_pet).
    pub fn restore(&mut self, host: &mut dyn Host, creature: Serial, profile: Arc<Profile>) -> Result<(), Error> {
        self.enrol(host, creature, profile)?;
        self.act(host, creature, |_| ())
    }

    /// Makes a creature a caster's familiar.
    pub fn bind_familiar(
        &mut self,
        host: &mut dyn Host,
        creature: Serial,
        kind: Familiar,
        caster: Serial,
    ) -> Result<(), Error> {
        if caster == creature {
            return Err(Error::Refused(creature, Objection::InvalidMobile));
        }
        self.act(host, creature, |turn| familiar::become_familiar(turn, Bond { kind, caster }))
    }

    /// Replaces a creature's behaviour, and with it its speeds and its schedule.
    pub fn set_profile(&mut self, host: &mut dyn Host, creature: Serial, profile: Arc<Profile>) -> Result<(), Error> {
        if self.roster.slot(creature).is_some() {
            self.roster.note_profile(creature, &profile);
        }
        self.act(host, creature, |turn| {
            let me = &mut *turn.me;
            if !me.is_familiar() {
                me.speeds = if me.is_paragon { profile.speeds.as_paragon() } else { profile.speeds };
            }
            me.profile = profile;
            me.pursuit.clear();
            // A running schedule starts afresh. A stopped one is left alone, since it may hold a teleport home.
            if turn.schedule.is_running() {
                turn.schedule.stop();
            }
        })
    }

    /// Forgets a creature or a player that the host deletes.
    pub fn remove(&mut self, host: &mut dyn Host, mobile: Serial) {
        self.read_clock(host);
        if let Some(slot) = self.roster.slot(mobile) {
            self.roster.remove(slot);
        }
        self.place_player(host, mobile, None);
    }

    fn enrol(&mut self, host: &dyn Host, creature: Serial, profile: Arc<Profile>) -> Result<(), Error> {
        if self.roster.slot(creature).is_some() {
            return Err(Error::SerialInUse(creature));
        }
        if let Some(map) = host.status(creature).ok_or(Error::UnknownMobile(creature))?.map
            && host.world(map).is_some_and(|world| world.scene().mobile(creature).is_none())
        {
            return Err(Error::NotInScene(creature, map));
        }
        self.roster.insert(Creature::new(creature, profile));
        Ok(())
    }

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

    /// Gives a creature a territory to keep to while it has no home.
    pub fn set_region(
        &mut self,
        host: &mut dyn Host,
        creature: Serial,
        territory: Option<Arc<Territory>>,
    ) -> Result<(), Error> {
        self.act(host, creature, |turn| turn.me.ties_mut().territory = territory)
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

    /// Gives a creature a herding point, or takes it away. Its pace is at most 300 ms while it heads there.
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

    /// Gives a creature a master, as when it is tamed, bought or summoned. It starts on Come.
    pub fn control(&mut self, host: &mut dyn Host, creature: Serial, master: Serial) -> Result<(), Error> {
        self.give_to(host, creature, master, |turn| pet::come_under_control(turn, master))
    }

    /// Gives a pet a command, from a mobile or from the system. Lost loyalty is a release from the system.
    ///
    /// A command that the issuer may not give, or gives from too far, is ignored: the error is the only sign of it.
    /// Any other refusal is also an event.
    pub fn command(
        &mut self,
        host: &mut dyn Host,
        pet: Serial,
        command: Command,
        issuer: Option<Serial>,
    ) -> Result<(), Error> {
        self.act(host, pet, |turn| pet::command(turn, command, issuer))?
    }

    /// Hands a pet over when the trade that a Transfer opened is done. It forgets its friends and follows its new master.
    pub fn complete_transfer(&mut self, host: &mut dyn Host, pet: Serial, master: Serial) -> Result<(), Error> {
        if self.roster.get(pet).is_some_and(|creature| creature.is_wild()) {
            return Err(Error::NotAPet(pet));
        }
        self.give_to(host, pet, master, |turn| pet::change_hands(turn, master))
    }

    /// What to store of a pet. `None` for any other creature.
    pub fn save_pet(&self, pet: Serial) -> Option<SavedPet> {
        SavedPet::of(self.roster.get(pet)?)
    }

    /// Makes a creature the pet that it was. The mobiles that it names may be restored later, before the next tick.
    pub fn restore_pet(&mut self, host: &mut dyn Host, creature: Serial, saved: SavedPet) -> Result<(), Error> {
        self.give_to(host, creature, saved.master, |turn| {
            pet::restore_pet(turn, saved);
            // A whole shard is restored at once. Stopping the schedule makes it start again after a random delay, so that
            // the pets do not all think in the same tick.
            turn.schedule.stop();
        })
    }

    /// Reports that a player has logged in and is in the scene. Pets with no Stay, Follow or Guard are given one.
    pub fn logged_in(&mut self, host: &mut dyn Host, player: Serial) {
        self.moved(host, player);
        let pets: Vec<_> = self.roster.followers_of(player).filter_map(|pet| self.roster.slot(pet)).collect();
        for slot in pets {
            self.take_turn(host, slot, pet::greet_master);
        }
    }

    /// Reports that a creature has died and stays in the scene as a ghost. A pet follows its master.
    pub fn died(&mut self, host: &mut dyn Host, creature: Serial) -> Result<(), Error> {
        self.act(
            host,
            creature,
            |turn| if turn.me.is_wild() { turn.start_wandering() } else { pet::follow_master(turn) },
        )
    }

    /// Reports that a creature lives again, which starts its schedule if that had stopped.
    pub fn resurrected(&mut self, host: &mut dyn Host, creature: Serial) -> Result<(), Error> {
        self.act(host, creature, |_| ())
    }

    /// The pets and familiars that go along if their master now recalls or takes a gate. Ask before moving the master;
    /// then move those that the shard allows, and report each as [`moved`](Self::moved).
    pub fn travellers(&self, host: &dyn Host, master: Serial) -> Vec<Serial> {
        let world = host.status(master).and_then(|status| host.world(status.map?));
        let cell_of = |mobile| Some(world?.scene().mobile(mobile)?.position.cell());
        let is_at_heel = |&follower: &Serial| {
            let is_willing = self.roster.get(follower).is_some_and(|creature| match &creature.role {
                Role::Pet(pet) => matches!(pet.order, Order::Follow(_) | Order::Come | Order::Guard),
                role => matches!(role, Role::Familiar(_)),
            });
            is_willing && cell_of(master).zip(cell_of(follower)).is_some_and(|(a, b)| a.range_to(b) <= TRAVEL_RANGE)
        };
        self.roster.followers_of(master).filter(is_at_heel).collect()
    }

    /// Runs a turn that gives a creature a master, unless it is a familiar or would be its own master.
    fn give_to(
        &mut self,
        host: &mut dyn Host,
        creature: Serial,
        master: Serial,
        change: impl FnOnce(&mut Turn),
    ) -> Result<(), Error> {
        if master == creature {
            return Err(Error::Refused(creature, Objection::InvalidMobile));
        }
        if self.roster.get(creature).is_some_and(|creature| creature.is_familiar()) {
            return Err(Error::Refused(creature, Objection::Familiar));
        }
        self.act(host, creature, change)
    }
}
