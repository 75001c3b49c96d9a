//! Saving a pet's orders, restoring them, and the master's login.

use swb_rules::Position;
use swb_runtime::Serial;

use super::{
    ownership::belong_to,
    standing::{Source, enter, issue, set_standing},
};
use crate::{
    records::Creature,
    turn::Turn,
    values::{Command, Distance, Order, StandingOrder},
};

/// A pet that is not on Stay, Follow or Guard follows a master who logs in this near.
const LOGIN_DISTANCE: Distance = Distance::of(12);

/// What a host stores so that a pet keeps its orders.
#[derive(Debug, Clone, PartialEq, Eq)]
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

/// Makes a creature the pet that was saved.
pub(crate) fn restore_pet(turn: &mut Turn, saved: SavedPet) {
    let order = saved.order.order().unwrap_or(saved.standing.into());
    belong_to(turn, saved.master);
    set_standing(turn, order.standing().unwrap_or(saved.standing));
    turn.me.home = saved.home;
    if let Some(pet) = turn.me.pet_mut() {
        pet.friends = saved.friends;
    }
    enter(turn, order, Source::Silent);
}

/// The master has logged in. A pet that is not on Stay, Follow or Guard follows if it is near, and otherwise stays.
pub(crate) fn greet_master(turn: &mut Turn) {
    let Some(master) = turn.me.pet().filter(|pet| pet.order.standing().is_none()).map(|pet| pet.master) else {
        return;
    };
    let is_near = turn.locate(master).is_some_and(|mobile| turn.distance_to(mobile.position) <= LOGIN_DISTANCE);
    issue(turn, if is_near { Order::Follow(master) } else { Order::Stay }, Source::Silent);
}
