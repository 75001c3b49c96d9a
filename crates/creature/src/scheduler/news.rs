//! What the host reports: moves and attacks.

use std::mem;

use swb_rules::MapId;
use swb_runtime::Serial;

use super::Creatures;
use crate::{
    pet,
    records::{Role, Sector},
    turn::Seen,
    values::{Condition, Host, Hostility, Regard, mobile_on},
    wild::{self, Noticing},
};

impl Creatures {
    /// Reports that the host has moved a mobile in any way: a step, a teleport, onto a map or off it. Call it after the
    /// change, and not for what the library did itself. Players wake the sectors round them, and creatures notice.
    pub fn moved(&mut self, host: &mut dyn Host, mobile: Serial) {
        self.read_clock(host);
        let status = host.status(mobile);
        let map = status.and_then(|status| status.map);
        if let Some(slot) = self.roster.slot(mobile) {
            self.take_turn(host, slot, |_| ());
        } else {
            let sector_on = |map| Some(Sector::of(map, mobile_on(host, Some(map), mobile)?.position.cell()));
            let sector = map.filter(|_| status.is_some_and(|status| status.is(Condition::PLAYER))).and_then(sector_on);
            self.place_player(host, mobile, sector);
        }
        if let Some(map) = map {
            self.spread_news_of_move(host, mobile, map);
        }
    }

    /// Reports a hostile act. Either party may be any mobile. Report every one: a chase without them ends after a minute.
    pub fn attacked(&mut self, host: &mut dyn Host, attacker: Serial, victim: Serial, hostility: Hostility) {
        self.read_clock(host);
        for (one, other) in [(attacker, victim), (victim, attacker)] {
            if let Some(creature) = self.roster.get_mut(one).filter(|creature| creature.target == Some(other)) {
                creature.last_hostility = self.shared.clock.now;
            }
        }
        let Some(slot) = self.roster.slot(victim) else { return };
        self.take_turn(host, slot, |turn| match turn.me.role {
            Role::Wild(mood) => wild::suffer_attack(turn, mood, attacker),
            Role::Pet(ref pet) => pet::suffer_attack(turn, pet.order, attacker, hostility),
            // Its next think finds the attack among the host's records.
            Role::Familiar(_) => {}
        });
    }

    /// Notes which sector a player is in, and wakes or puts to sleep the creatures for whom that makes a difference.
    pub(super) fn place_player(&mut self, host: &mut dyn Host, player: Serial, sector: Option<Sector>) {
        for changed in self.shared.sectors.place_player(player, sector) {
            let Some(world) = host.world(changed.map) else { continue };
            let mut residents: Vec<_> = changed.mobiles(world.scene()).collect();
            residents.sort_unstable();
            for resident in residents {
                if let Some(slot) = self.roster.slot(resident) {
                    self.take_turn(host, slot, |turn| turn.look_for_players());
                }
            }
        }
    }

    /// Lets the creatures near a mobile notice that it has moved.
    pub(super) fn spread_news_of_move(&mut self, host: &mut dyn Host, mover: Serial, map: MapId) {
        let Some(scene) = host.world(map).map(swb_runtime::World::scene) else { return };
        let Some(mobile) = scene.mobile(mover) else { return };
        let (now, is_exposed) = (self.shared.clock.now, Seen::if_exposed(mover, mobile).is_some());
        let mut startled = mem::take(&mut self.bystanders);
        scene.mobiles_within(mobile.position.cell(), self.shared.settings.notice_range).for_each(|(serial, _)| {
            // The host is asked first: most bystanders are not enemies, and their records then need not be read.
            let is_enemy = is_exposed && serial != mover && host.regard(serial, mover) != Regard::Neutral;
            let is_jumpy = self.roster.rescans_on_movement(serial) && serial != mover;
            if (is_enemy || is_jumpy)
                && let Some(creature) = self.roster.get_mut(serial)
            {
                wild::notice_any_movement(creature);
                if is_enemy && wild::notice_enemy(creature, host, mover, now) == Noticing::AtOnce {
                    startled.push(serial);
                }
            }
        });
        for serial in startled.drain(..) {
            if let Some(slot) = self.roster.slot(serial) {
                self.take_turn(host, slot, |turn| turn.think_now());
            }
        }
        self.bystanders = startled;
    }
}
