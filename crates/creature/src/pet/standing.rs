//! Changing orders: afresh, by resuming the standing order, and by stopping.
//!
//! A pet's *post* is the place where it was told to stay. It is kept as its home.

use swb_runtime::Serial;

use crate::{
    turn::Turn,
    values::{EventKind, Mode, Moment, Order, StandingOrder},
};

/// Where a change of order comes from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    /// From a mobile, or from the system.
    Issued(Option<Serial>),
    /// Resumed or restored, so the host should play no sound.
    Silent,
}

impl Source {
    pub const SYSTEM: Self = Self::Issued(None);
}

/// Gives a pet a fresh order. Stay, Follow and Guard also become its standing order, and Stay sets its post.
pub(super) fn issue(turn: &mut Turn, order: Order, source: Source) {
    if let Some(standing) = order.standing() {
        set_standing(turn, standing);
        turn.me.home = turn.me.whereabouts().filter(|_| order == Order::Stay);
    }
    enter(turn, order, source);
}

/// Goes back to the standing order, silently and without moving the post.
pub(super) fn resume(turn: &mut Turn) {
    let Some(standing) = turn.me.pet().map(|pet| pet.standing) else { return };
    turn.drop_target();
    match standing {
        StandingOrder::Follow(leader) if turn.is_deleted(leader) => idle_here(turn, Source::Silent),
        _ => enter(turn, standing.into(), Source::Silent),
    }
}

/// Carries out Stop, which ends a fight and cancels Follow or Guard.
pub(super) fn stop(turn: &mut Turn, issuer: Option<Serial>) {
    let Some((order, standing)) = turn.me.pet().map(|pet| (pet.order, pet.standing)) else { return };
    turn.make_peace();
    match (order, standing) {
        (Order::Stay, _) => {}
        (Order::Follow(_) | Order::Guard, _) => idle_here(turn, Source::Issued(issuer)),
        (_, StandingOrder::Idle) => idle_here(turn, Source::Silent),
        _ => resume(turn),
    }
}

/// Cancels the standing order, and lets the pet stroll round where it is.
pub(super) fn idle_here(turn: &mut Turn, source: Source) {
    set_standing(turn, StandingOrder::Idle);
    turn.me.home = turn.me.whereabouts();
    enter(turn, Order::Idle, source);
}

pub(super) fn set_standing(turn: &mut Turn, standing: StandingOrder) {
    if let Some(pet) = turn.me.pet_mut() {
        pet.standing = standing;
    }
}

/// Puts a pet under an order, and leaves the standing order and the post as they are.
pub(super) fn enter(turn: &mut Turn, order: Order, source: Source) {
    let Some(pet) = turn.me.pet_mut() else { return };
    pet.order = order;
    turn.emit(match source {
        Source::Issued(issuer) => EventKind::OrderChanged { order, issuer, silent: false },
        Source::Silent => EventKind::OrderChanged { order, issuer: None, silent: true },
    });
    match order {
        Order::Idle | Order::Follow(_) | Order::Stay => turn.make_peace(),
        Order::Attack(victim) => begin_attack(turn, victim),
        Order::Come | Order::Guard => {}
    }
    turn.me.mode = if matches!(order, Order::Idle | Order::Stay) { Mode::Passive } else { Mode::Active };
    turn.me.next_stroll = Moment::LONG_AGO;
    turn.me.pursuit.clear();
    turn.think_now();
}

/// Takes the victim of an Attack order as the target, and tells the host to start the fight.
pub(super) fn begin_attack(turn: &mut Turn, victim: Serial) {
    if !turn.is_dead && turn.quarry(victim).is_some() {
        turn.take_target(victim);
        turn.me.last_hostility = turn.now;
        turn.emit(EventKind::Attacked(victim));
    }
}
