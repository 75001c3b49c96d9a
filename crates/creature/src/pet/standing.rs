//! Changing orders: afresh, by resuming the standing order, and by stopping.

use swb_runtime::Serial;

use super::{Order, StandingOrder};
use crate::{EventKind, Mode, clock::Moment, turn::Turn};

#[derive(Clone, Copy)]
pub(crate) enum Source {
    /// From a mobile, or from the system.
    Issued(Option<Serial>),
    Silent,
}

impl Source {
    pub const SYSTEM: Self = Self::Issued(None);
}

impl Turn<'_> {
    /// A fresh order.
    pub(super) fn issue(&mut self, order: Order, source: Source) {
        if let Some(standing) = order.standing() {
            self.set_standing(standing);
            self.me.home = self.me.whereabouts().filter(|_| order == Order::Stay);
        }
        self.enter(order, source);
    }

    pub(super) fn resume(&mut self) {
        let Some(standing) = self.me.pet().map(|pet| pet.standing) else { return };
        self.drop_target();
        match standing {
            StandingOrder::Follow(leader) if self.is_deleted(leader) => self.idle_here(Source::Silent),
            _ => self.enter(standing.into(), Source::Silent),
        }
    }

    pub(super) fn stop(&mut self, issuer: Option<Serial>) {
        let Some((order, standing)) = self.me.pet().map(|pet| (pet.order, pet.standing)) else { return };
        self.make_peace();
        match (order, standing) {
            (Order::Stay, _) => {}
            (Order::Follow(_) | Order::Guard, _) => self.idle_here(Source::Issued(issuer)),
            (_, StandingOrder::Idle) => self.idle_here(Source::Silent),
            _ => self.resume(),
        }
    }

    /// Cancels the standing order.
    pub(super) fn idle_here(&mut self, source: Source) {
        self.set_standing(StandingOrder::Idle);
        self.me.home = self.me.whereabouts();
        self.enter(Order::Idle, source);
    }

    pub(super) fn set_standing(&mut self, standing: StandingOrder) {
        if let Some(pet) = self.me.pet_mut() {
            pet.standing = standing;
        }
    }

    /// Takes an order up, and leaves the standing order and the post as they are.
    pub(super) fn enter(&mut self, order: Order, source: Source) {
        let Some(pet) = self.me.pet_mut() else { return };
        pet.order = order;
        self.emit(match source {
            Source::Issued(issuer) => EventKind::OrderChanged { order, issuer, silent: false },
            Source::Silent => EventKind::OrderChanged { order, issuer: None, silent: true },
        });
        match order {
            Order::Idle | Order::Follow(_) | Order::Stay => self.make_peace(),
            Order::Attack(victim) => self.begin_attack(victim),
            Order::Come | Order::Guard => {}
        }
        self.me.mode = if matches!(order, Order::Idle | Order::Stay) { Mode::Passive } else { Mode::Active };
        self.me.next_stroll = Moment::LONG_AGO;
        self.me.pursuit.clear();
        self.prod();
    }
}
