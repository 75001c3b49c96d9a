//! Gaining, changing and losing a master.

use swb_runtime::Serial;

use super::standing::{Source, issue};
use crate::{
    records::{Pet, Role},
    turn::Turn,
    values::{EventKind, Order, Quirks, StandingOrder},
};

/// Makes a creature a pet, starting on Come.
pub(crate) fn come_under_control(turn: &mut Turn, master: Serial) {
    belong_to(turn, master);
    issue(turn, Order::Come, Source::SYSTEM);
}

/// Gives a pet to a new master, whom it follows.
pub(crate) fn change_hands(turn: &mut Turn, master: Serial) {
    belong_to(turn, master);
    follow_master(turn);
}

/// Orders a pet to follow its master. Does nothing for other creatures.
pub(crate) fn follow_master(turn: &mut Turn) {
    if let Some(master) = turn.me.pet().map(|pet| pet.master) {
        issue(turn, Order::Follow(master), Source::SYSTEM);
    }
}

/// Makes a creature this master's pet, with no target, focus, home, waypoints, friends or standing order.
pub(super) fn belong_to(turn: &mut Turn, master: Serial) {
    turn.make_peace();
    let pet = Pet { master, order: Order::Idle, standing: StandingOrder::Idle, friends: Vec::new() };
    (turn.me.role, turn.me.home, turn.me.sighting) = (Role::Pet(Box::new(pet)), None, None);
    if turn.me.has_had_ties() {
        let ties = turn.me.ties_mut();
        (ties.patrol, ties.region, ties.focus) = (None, None, None);
    }
}

/// Makes a pet wild, and gives it a home. One that cannot live on its own despawns.
pub(super) fn release(turn: &mut Turn) {
    turn.start_wandering();
    turn.emit(EventKind::Released);
    if turn.is_dead || turn.me.ties().summoner.is_some() || turn.me.profile.has(Quirks::VANISHES_ON_RELEASE) {
        turn.despawn();
    } else if let Some(spawner) = turn.local_spawner() {
        turn.me.home = Some(turn.fresh_spawn_position(&spawner));
        turn.me.home_range = spawner.creature_home_range();
    } else {
        turn.me.home = turn.me.whereabouts();
    }
}
