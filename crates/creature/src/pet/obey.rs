//! A pet's think, and the four peaceful orders.

use swb_runtime::Serial;

use super::{
    attack::attack,
    guard::guard,
    standing::{Source, idle_here, issue},
};
use crate::{motion, turn::Turn, values::Order};

/// How near Come and Follow bring a pet.
const HEEL: u32 = 2;

/// One think of a pet. Herding comes before every order but Guard and Attack.
pub(crate) fn think(turn: &mut Turn, master: Serial, order: Order) {
    match order {
        Order::Guard | Order::Attack(_) if turn.is_dead => turn.make_peace(),
        Order::Guard => guard(turn, master),
        Order::Attack(victim) => attack(turn, master, victim),
        _ if motion::go_where_herded(turn) => {}
        Order::Idle => motion::stroll(turn),
        Order::Come => come(turn, master),
        Order::Follow(leader) => follow_leader(turn, leader),
        Order::Stay => stay(turn),
    }
}

/// One think under Come, which turns into Stay once the pet is beside its master.
fn come(turn: &mut Turn, master: Serial) {
    if turn.me.target.is_some_and(|target| turn.quarry(target).is_none()) {
        turn.make_peace();
    }
    let Some(mobile) = turn.locate(master) else { return };
    let is_near = turn.distance_to(mobile.position).whole() <= HEEL;
    if is_near && turn.is_same_floor(turn.me.position, mobile.position) {
        return issue(turn, Order::Stay, Source::SYSTEM);
    }
    // With no way to its master's floor, this is as near as it gets.
    if motion::heel(turn, master, HEEL).is_failure() && is_near {
        issue(turn, Order::Stay, Source::SYSTEM);
    }
}

/// One think under Follow. The pet waits while its leader is too far away, or on another map.
fn follow_leader(turn: &mut Turn, leader: Serial) {
    match turn.locate(leader) {
        Some(mobile) if motion::is_in_touch_with(turn, leader, mobile.position) => _ = motion::heel(turn, leader, HEEL),
        None if turn.is_deleted(leader) => idle_here(turn, Source::SYSTEM),
        _ => {}
    }
}

/// One think under Stay: step back toward the post. A pet that was told to stay while on no map takes the place where
/// it appears as its post.
fn stay(turn: &mut Turn) {
    let post = *turn.me.home.get_or_insert(turn.me.position);
    if post.cell() != turn.cell() {
        motion::step_toward(turn, post);
    }
}
