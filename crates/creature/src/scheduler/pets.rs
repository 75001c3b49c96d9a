//! What a host does with pets.

use swb_runtime::Serial;

use super::Creatures;
use crate::{
    pet::{self, SavedPet},
    records::Role,
    turn::Turn,
    values::{Command, Error, Host, Objection, Order},
};

/// Pets within this range go along when their master travels.
const TRAVEL_RANGE: u32 = 3;

impl Creatures {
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
