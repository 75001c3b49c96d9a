//! Gaining, changing and losing a master.

use swb_runtime::Serial;

use super::{Order, Pet, StandingOrder, standing::Source};
use crate::{EventKind, Quirks, creature::Role, turn::Turn};

impl Turn<'_> {
    pub fn come_under_control(&mut self, master: Serial) {
        self.belong_to(master);
        self.issue(Order::Come, Source::SYSTEM);
    }

    pub fn change_hands(&mut self, master: Serial) {
        self.belong_to(master);
        self.follow_master();
    }

    pub fn follow_master(&mut self) {
        if let Some(master) = self.me.pet().map(|pet| pet.master) {
            self.issue(Order::Follow(master), Source::SYSTEM);
        }
    }

    /// Leaves nothing of a former life: no target, focus, home, waypoints, friends or standing order.
    pub(super) fn belong_to(&mut self, master: Serial) {
        self.make_peace();
        let pet = Pet { master, order: Order::Idle, standing: StandingOrder::Idle, friends: Vec::new() };
        (self.me.role, self.me.home, self.me.sighting) = (Role::Pet(Box::new(pet)), None, None);
        if self.me.has_had_ties() {
            let ties = self.me.ties_mut();
            (ties.patrol, ties.region, ties.focus) = (None, None, None);
        }
    }

    pub(super) fn release(&mut self) {
        self.start_wandering();
        self.emit(EventKind::Released);
        if self.is_dead || self.me.ties().summoner.is_some() || self.me.profile.has(Quirks::VANISHES_ON_RELEASE) {
            self.despawn();
        } else if let Some(spawner) = self.local_spawner() {
            self.me.home = Some(self.fresh_spawn_position(&spawner));
            self.me.home_range = spawner.creature_home_range();
        } else {
            self.me.home = self.me.whereabouts();
        }
    }
}
