//! What the library tells the host.

use std::time::Duration;

use swb_rules::{Direction, Position};
use swb_runtime::Serial;

use super::{
    clock::Time,
    error::Objection,
    impasse::Impasse,
    order::{Command, Order},
};

/// Something that a creature did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Event {
    /// When it happened, by the host's clock.
    pub time: Time,
    /// The creature that did it.
    pub creature: Serial,
    /// What it did.
    pub kind: EventKind,
}

/// What a creature did. Steps, teleports and hiding are in the scene already; the rest is for the host to act on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// It took a step, and faces that way.
    Stepped {
        /// Which way.
        direction: Direction,
        /// Where it is now.
        to: Position,
        /// Clients should show it running.
        run: bool,
    },
    /// It turned on the spot.
    Turned(Direction),
    /// It asked for this door to be opened, and [`Host::clear_way`](crate::Host::clear_way) agreed.
    OpenedDoor(Serial),
    /// It asked for this item to be destroyed, and [`Host::clear_way`](crate::Host::clear_way) agreed.
    DestroyedObstacle(Serial),
    /// It jumped to another place on its map.
    Teleported(Position),
    /// It has a new target, in place of any other.
    TargetAcquired(Serial),
    /// It gave this target up, and has none.
    TargetDropped(Serial),
    /// A pet began to carry out an Attack order: the host starts the fight.
    Attacked(Serial),
    /// It entered or left war mode.
    WarMode(bool),
    /// A familiar hid with its caster.
    Hid,
    /// A familiar showed itself with its caster.
    Revealed,
    /// A pet has a new order, or the same one afresh.
    OrderChanged {
        /// The order that it is under now.
        order: Order,
        /// Who gave it; nobody for the system.
        issuer: Option<Serial>,
        /// It was resumed or restored, so there should be no sound or message.
        silent: bool,
    },
    /// A pet accepted a momentary command. The host does its part, such as emptying the pack or opening a trade.
    CommandAccepted {
        /// The command.
        command: Command,
        /// Who gave it; nobody for the system.
        issuer: Option<Serial>,
    },
    /// A pet refused a command from someone who may give it.
    CommandRefused {
        /// The command.
        command: Command,
        /// Who gave it; nobody for the system.
        issuer: Option<Serial>,
        /// Why.
        reason: Objection,
    },
    /// It will not stroll for this long.
    RestStarted(Duration),
    /// It cannot get to this target. The event comes again at every think for as long as that lasts.
    /// The host may answer it by having a caster teleport.
    Stuck(Serial, Impasse),
    /// It stands on its herding point.
    HerdingFinished,
    /// A pet has no master any more.
    Released,
    /// A familiar is about to despawn: the host drops what it carries.
    DroppedPack,
    /// The library has forgotten it: the host deletes the mobile.
    Despawned,
}
