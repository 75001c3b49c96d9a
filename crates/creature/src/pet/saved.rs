//! Saving a pet's orders, restoring them, and the master's login.

use swb_rules::Position;
use swb_runtime::Serial;

use super::{Command, Order, StandingOrder, standing::Source};
use crate::{creature::Creature, geometry::Distance, turn::Turn};

/// A pet with no job follows a master who logs in this near.
const LOGIN_DISTANCE: Distance = Distance::of(12);

/// What a host stores so that a pet keeps its orders.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SavedPet {
    /// Its master.
    pub master: Serial,
    /// Its order. The library saves no momentary command; one from another program's save falls back to the standing
    /// order.
    pub order: Command,
    /// The order that it goes back to.
    pub standing: StandingOrder,
    /// Its home, which on Stay is its post.
    pub home: Option<Position>,
    /// The other players whom it obeys.
    pub friends: Vec<Serial>,
}

impl SavedPet {
    /// A pet with no standing order, home or friends.
    pub fn new(master: Serial, order: Command) -> Self {
        Self { master, order, standing: StandingOrder::Idle, home: None, friends: Vec::new() }
    }

    pub(crate) fn of(creature: &Creature) -> Option<Self> {
        let pet = creature.pet()?;
        let (order, friends) = (pet.order.into(), pet.friends.clone());
        Some(Self { master: pet.master, order, standing: pet.standing, home: creature.home, friends })
    }
}

impl Turn<'_> {
    pub fn restore_pet(&mut self, saved: SavedPet) {
        let order = saved.order.order().unwrap_or(saved.standing.into());
        self.belong_to(saved.master);
        self.set_standing(order.standing().unwrap_or(saved.standing));
        self.me.home = saved.home;
        if let Some(pet) = self.me.pet_mut() {
            pet.friends = saved.friends;
        }
        self.enter(order, Source::Silent);
        // A whole shard is restored at once, so its pets start spread out like any other creature.
        self.schedule.stop();
    }

    pub fn greet_master(&mut self) {
        let Some(master) = self.me.pet().filter(|pet| pet.order.standing().is_none()).map(|pet| pet.master) else {
            return;
        };
        let is_near = self.locate(master).is_some_and(|mobile| self.distance_to(mobile.position) <= LOGIN_DISTANCE);
        self.issue(if is_near { Order::Follow(master) } else { Order::Stay }, Source::Silent);
    }
}
