//! How an attempt to approach a goal ends.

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
