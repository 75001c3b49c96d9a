//! What a pet can be told, what it can be doing, and why a call did nothing.

use swb_rules::MapId;
use swb_runtime::Serial;

/// An order that a pet stays under until it gets another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Order {
    /// It strolls round its home.
    Idle,
    /// It goes to its master, and then stays. It keeps its target until it has arrived.
    Come,
    /// It follows this mobile. It waits while that is beyond its perception, and idles if that is deleted.
    Follow(Serial),
    /// It keeps near its master, and fights whoever threatens either of them.
    Guard,
    /// It stands on its post.
    Stay,
    /// It chases this mobile.
    Attack(Serial),
}

/// The order that a pet goes back to when an attack ends: the last Stay, Follow or Guard that it was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum StandingOrder {
    /// It has none.
    Idle,
    /// To follow this mobile.
    Follow(Serial),
    /// To guard.
    Guard,
    /// To stand on its post.
    Stay,
}

/// What a pet can be told: an [`Order`], or a momentary command that is over when the call returns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Command {
    /// See [`Order::Idle`].
    Idle,
    /// See [`Order::Come`].
    Come,
    /// See [`Order::Follow`].
    Follow(Serial),
    /// See [`Order::Guard`].
    Guard,
    /// See [`Order::Stay`].
    Stay,
    /// See [`Order::Attack`].
    Attack(Serial),
    /// Drop the target, and stop following or guarding.
    Stop,
    /// Empty the pack.
    Drop,
    /// Take Follow, Stay and Stop from this player too.
    Friend(Serial),
    /// Stop taking orders from this player.
    Unfriend(Serial),
    /// Take a new name.
    Rename,
    /// Wait while it is offered to this player.
    Transfer(Serial),
    /// Go wild.
    Release,
    /// Go back to the standing order.
    Patrol,
}

impl Command {
    /// The order that this command gives; `None` for a momentary command.
    pub(crate) fn order(self) -> Option<Order> {
        match self {
            Self::Idle => Some(Order::Idle),
            Self::Come => Some(Order::Come),
            Self::Follow(leader) => Some(Order::Follow(leader)),
            Self::Guard => Some(Order::Guard),
            Self::Stay => Some(Order::Stay),
            Self::Attack(victim) => Some(Order::Attack(victim)),
            _ => None,
        }
    }
}

impl Order {
    /// The standing order that this order becomes when it is given, if it does.
    pub(crate) fn standing(self) -> Option<StandingOrder> {
        match self {
            Self::Follow(leader) => Some(StandingOrder::Follow(leader)),
            Self::Guard => Some(StandingOrder::Guard),
            Self::Stay => Some(StandingOrder::Stay),
            Self::Idle | Self::Come | Self::Attack(_) => None,
        }
    }
}

impl From<Order> for Command {
    fn from(order: Order) -> Self {
        match order {
            Order::Idle => Self::Idle,
            Order::Come => Self::Come,
            Order::Follow(leader) => Self::Follow(leader),
            Order::Guard => Self::Guard,
            Order::Stay => Self::Stay,
            Order::Attack(victim) => Self::Attack(victim),
        }
    }
}

impl From<StandingOrder> for Order {
    fn from(standing: StandingOrder) -> Self {
        match standing {
            StandingOrder::Idle => Self::Idle,
            StandingOrder::Follow(leader) => Self::Follow(leader),
            StandingOrder::Guard => Self::Guard,
            StandingOrder::Stay => Self::Stay,
        }
    }
}

/// A call that could not be carried out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("there is no creature {0}; spawn or restore it first")]
    UnknownCreature(Serial),
    #[error("creature {0} exists already; remove it first, or replace its profile")]
    SerialInUse(Serial),
    #[error("the host has no status for mobile {0}; create the mobile first")]
    UnknownMobile(Serial),
    #[error("mobile {0} is not in the scene of map {1}, where its status puts it; add it to that scene first")]
    NotInScene(Serial, MapId),
    #[error("creature {0} is not a pet; give it a master first")]
    NotAPet(Serial),
    #[error("creature {0} is not wild; only wild creatures can do that")]
    NotWild(Serial),
    #[error("creature {0} refuses: {1}")]
    Refused(Serial, Objection),
}

/// Why a creature does not do as it is told.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, thiserror::Error)]
#[allow(missing_docs)]
pub enum Objection {
    #[error("the issuer is dead, on another map or too far away")]
    OutOfEarshot,
    #[error("the issuer may not give that command")]
    NotAllowed,
    #[error("familiars take no such order")]
    Familiar,
    #[error("the host does not permit it")]
    Vetoed,
    #[error("it is dead")]
    Dead,
    #[error("it is pacified")]
    Pacified,
    #[error("the mobile that was named is not fit for that")]
    InvalidMobile,
    #[error("it has fought too recently")]
    InCombat,
}
