//! Whether a creature is wild, a pet or a familiar, and what is kept for each.

use swb_rules::Position;
use swb_runtime::Serial;

use crate::values::{Familiar, Moment, Order, StandingOrder};

/// Which of the three behaviours a creature has.
pub(crate) enum Role {
    Wild(Mood),
    Pet(Box<Pet>),
    Familiar(Bond),
}

/// What a wild creature is doing. [`Activity`](crate::Activity) describes each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mood {
    Wandering,
    BackingOff { from: Serial },
    Fighting,
    Fleeing { until: Moment },
    Investigating { until: Moment },
    Watching { until: Moment },
}

/// Where a target was last seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Sighting {
    pub target: Serial,
    pub position: Position,
}

/// A pet's master and orders.
pub(crate) struct Pet {
    pub master: Serial,
    pub order: Order,
    pub standing: StandingOrder,
    /// The other players from whom it takes Follow, Stay and Stop.
    pub friends: Vec<Serial>,
}

/// A familiar's kind, and the mobile that summoned it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bond {
    pub kind: Familiar,
    pub caster: Serial,
}
