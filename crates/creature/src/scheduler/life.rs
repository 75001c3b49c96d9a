//! Adding creatures, changing their kind, and removing them.

use std::sync::Arc;

use swb_rules::Position;
use swb_runtime::Serial;

use super::Creatures;
use crate::{
    familiar,
    records::{Bond, Creature},
    values::{Error, Familiar, Host, Objection, Profile, Spawner},
};

impl Creatures {
    /// Where a spawner puts a new creature of some kind.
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
}
