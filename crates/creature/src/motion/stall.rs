//! Giving up on a goal that gets no nearer.

use swb_rules::Position;

use crate::geometry::Distance;

const PATIENCE: u32 = 40;

#[derive(Default)]
pub(super) struct Stall {
    /// Where the goal was, and the nearest that the creature has been to it there.
    best: Option<(Position, Distance)>,
    fruitless: u32,
}

impl Stall {
    pub fn record(&mut self, goal: Position, distance: Distance) {
        if self.best.is_some_and(|(place, best)| place == goal && best <= distance) {
            self.fruitless += 1;
        } else {
            *self = Self { best: Some((goal, distance)), fruitless: 0 };
        }
    }

    pub fn has_given_up(&self) -> bool {
        self.fruitless >= PATIENCE
    }

    pub fn is_at(&self, goal: Position) -> bool {
        self.best.is_some_and(|(place, _)| place == goal)
    }

    /// Having given up lasts until the goal moves or changes.
    pub fn start_afresh(&mut self) {
        if !self.has_given_up() {
            *self = Self::default();
        }
    }
}
