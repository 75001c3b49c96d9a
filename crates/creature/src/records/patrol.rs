//! A creature's waypoints, and which of them comes next.

use swb_rules::Cell;

use crate::values::Waypoints;

pub(crate) struct Patrol {
    cells: Vec<Cell>,
    is_looped: bool,
    current: usize,
}

impl Patrol {
    /// `None` if there are no waypoints.
    pub fn new(waypoints: Waypoints) -> Option<Self> {
        let (cells, is_looped) = match waypoints {
            Waypoints::Once(cells) => (cells, false),
            Waypoints::Looped(cells) => (cells, true),
        };
        (!cells.is_empty()).then_some(Self { cells, is_looped, current: 0 })
    }

    /// The waypoint to head for, which is the next one if the creature stands on the current one. `None` after the
    /// last.
    pub fn heading_from(&mut self, here: Cell) -> Option<Cell> {
        if self.cells.get(self.current) == Some(&here) {
            self.current += 1;
            if self.is_looped {
                self.current %= self.cells.len();
            }
        }
        self.cells.get(self.current).copied()
    }
}
