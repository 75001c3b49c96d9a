//! A pet's think, and the four peaceful orders.

use swb_runtime::Serial;

use super::{Order, standing::Source};
use crate::{motion::Goal, turn::Turn};

/// How near Come and Follow bring a pet.
const HEEL: u32 = 2;

impl Turn<'_> {
    pub fn think_as_pet(&mut self, master: Serial, order: Order) {
        match order {
            Order::Guard | Order::Attack(_) if self.is_dead => self.make_peace(),
            Order::Guard => self.guard(master),
            Order::Attack(victim) => self.attack(master, victim),
            _ if self.go_where_herded() => {}
            Order::Idle => self.stroll(),
            Order::Come => self.come(master),
            Order::Follow(leader) => self.follow_leader(leader),
            Order::Stay => self.stay(),
        }
    }

    fn come(&mut self, master: Serial) {
        if self.me.target.is_some_and(|target| self.quarry(target).is_none()) {
            self.make_peace();
        }
        let Some(mobile) = self.locate(master) else { return };
        if self.distance_to(mobile.position).whole() > HEEL {
            self.approach(Goal::Mobile(master), HEEL);
        } else {
            self.issue(Order::Stay, Source::SYSTEM);
        }
    }

    fn follow_leader(&mut self, leader: Serial) {
        match self.locate(leader) {
            Some(mobile) if self.distance_to(mobile.position).whole() <= self.me.profile.perception => {
                self.approach(Goal::Mobile(leader), HEEL);
            }
            None if self.is_deleted(leader) => self.idle_here(Source::SYSTEM),
            _ => {}
        }
    }

    /// A pet that was told to stay while on no map takes its post where it appears.
    fn stay(&mut self) {
        let post = *self.me.home.get_or_insert(self.me.position);
        if post.cell() != self.cell() {
            self.step_toward(post);
        }
    }
}
