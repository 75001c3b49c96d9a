//! Where a host can tell a wild creature to roam: within a region, or along waypoints.

use swb_rules::{Area, Cell};

/// The ground that a creature with no home keeps to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Territory {
    areas: Vec<Area>,
    pub(crate) entry: Cell,
}

impl Territory {
    /// A region made of some areas. A creature that is outside heads for the entry.
    pub fn new(areas: Vec<Area>, entry: Cell) -> Self {
        Self { areas, entry }
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.areas.iter().any(|area| area.contains(cell))
    }
}

/// Cells that a wild creature walks to in turn, each in a straight line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Waypoints {
    /// After the last, it has no waypoints.
    Once(Vec<Cell>),
    /// After the last comes the first.
    Looped(Vec<Cell>),
}
