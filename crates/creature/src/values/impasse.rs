//! Where and why a creature cannot get to its target.

use std::fmt;

use swb_rules::Position;

/// The details of an [`EventKind::Stuck`](crate::EventKind::Stuck).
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
