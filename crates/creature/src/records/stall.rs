//! Giving up on a goal that gets no nearer.

use swb_rules::Position;

use crate::values::Distance;

/// A creature gives up after this many attempts that bring it no nearer than it has already been.
const PATIENCE: u32 = 40;

/// A creature's progress toward a goal. The count starts again whenever the goal moves.
#[derive(Default)]
pub(crate) struct Stall {
    /// Where the goal was, and the nearest that the creature has been to it there.
    best: Option<(Position, Distance)>,
    /// The attempts since it last got nearer.
    fruitless: u32,
}

impl Stall {
    /// Notes how far from the goal an attempt has left the creature. With `is_excused`, an attempt that got no nearer
    /// does not count toward giving up.
    pub fn record(&mut self, goal: Position, distance: Distance, is_excused: bool) {
        if self.best.is_some_and(|(place, best)| place == goal && best <= distance) {
            self.fruitless += u32::from(!is_excused);
        } else {
            *self = Self { best: Some((goal, distance)), fruitless: 0 };
        }
    }

    pub fn has_given_up(&self) -> bool {
        self.fruitless >= PATIENCE
    }

    /// Whether the goal is still where it was.
    pub fn is_at(&self, goal: Position) -> bool {
        self.best.is_some_and(|(place, _)| place == goal)
    }

    /// Forgets the progress so far. A creature that has given up stays so until the goal moves or changes.
    pub fn start_afresh(&mut self) {
        if !self.has_given_up() {
            *self = Self::default();
        }
    }
}
