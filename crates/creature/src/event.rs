//! What the library tells the host.

use std::{fmt, time::Duration};

use swb_rules::{Direction, Position};
use swb_runtime::Serial;

use crate::{Command, Objection, Order, Time};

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

/// The details of an [`EventKind::Stuck`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Impasse {
    /// Where the creature is.
    pub at: Position,
    /// Where its target is.
    pub goal: Position,
    /// What keeps them apart.
    pub hindrance: Hindrance,
}

/// What keeps a creature from its goal. It displays as a short clause.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hindrance {
    /// A search proved that there is no route. Other mobiles count as obstacles, so a crowd can cause this too.
    NoRoute,
    /// A door on its route would not open, and it has no way round.
    LockedDoor,
    /// Its search used up [`Settings::search_budget`](crate::Settings::search_budget) without finding a route.
    SearchBudget,
    /// The goal is beyond [`Settings::search_range`](crate::Settings::search_range), and the straight way is blocked.
    BeyondSearchRange,
    /// [`Settings::pathfinding`](crate::Settings::pathfinding) is off, and the straight way is blocked.
    PathfindingOff,
    /// It is beside the goal's cell, and cannot step onto it.
    LastStep,
    /// It has a route, but has gone so long without getting nearer that it has given up.
    NoProgress,
    /// It has [`Quirks::IMMOBILE`](crate::Quirks::IMMOBILE).
    Immobile,
}

impl fmt::Display for Hindrance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NoRoute => "the terrain, items or other mobiles leave no route",
            Self::LockedDoor => "a door on the way will not open",
            Self::SearchBudget => "its search ran out of budget before it found a route",
            Self::BeyondSearchRange => "the straight way is blocked, and the goal is too far off for a search",
            Self::PathfindingOff => "the straight way is blocked, and pathfinding is off",
            Self::LastStep => "it cannot take the last step",
            Self::NoProgress => "it gave up on a route that brought it no nearer",
            Self::Immobile => "it is immobile",
        })
    }
}

/// How one attempt to approach a goal ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Approach {
    /// It is within range.
    Arrived,
    /// It cannot step just now, or its search waits for a later tick.
    Waiting,
    /// It stepped straight at the goal.
    Direct,
    /// It has a route, or found some other step.
    Routing,
    /// It has no step and no route.
    Blocked,
    /// It has got no nearer for too long, and waits for the goal to move.
    GaveUp,
    /// The goal is gone or on another map, or the creature is immobile.
    Invalid,
}

impl Approach {
    /// Whether it is blocked, gave up or has no valid goal.
    pub const fn is_failure(self) -> bool {
        matches!(self, Self::Blocked | Self::GaveUp | Self::Invalid)
    }
}

/// Totals since the scheduler was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Counters {
    /// Thinks: the times that a creature decided what to do.
    pub thinks: u64,
    /// The times that a creature woke between thinks, only to take the next step toward its goal.
    pub move_wakes: u64,
    /// Steps taken.
    pub steps: u64,
    /// Scans: the times that a creature looked round for a target.
    pub scans: u64,
    /// Route searches.
    pub searches: u64,
    /// Positions that those searches expanded.
    pub expansions: u64,
    /// Searches that were put off to a later tick.
    pub searches_put_off: u64,
}
