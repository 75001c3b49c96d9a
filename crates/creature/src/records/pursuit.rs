//! What a creature remembers of the goal that it is approaching.

use swb_rules::{Cell, Position};
use swb_runtime::Serial;

use super::{follower::Follower, stall::Stall};
use crate::values::{Approach, Hindrance};

/// What a creature approaches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Mobile(Serial),
    Point(Position),
}

/// An approach that is under way. While a creature has one, it also wakes between thinks to take the next step.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Intent {
    pub goal: Goal,
    pub range: u32,
    /// The goal is a master or leader. The creature then has to end on the goal's floor, whatever the range, and walks
    /// a route to its end however long it is.
    pub is_to_heel: bool,
}

/// The state of a creature's approach to its goal.
#[derive(Default)]
pub(crate) struct Pursuit {
    pub intent: Option<Intent>,
    /// How its latest attempt ended.
    pub latest: Option<Approach>,
    /// The latest outcome other than waiting.
    pub verdict: Option<Approach>,
    /// The cell beside its target that it is heading for, which others of its pack then avoid.
    pub reserved: Option<Cell>,
    pub detour: Option<Box<Detour>>,
}

/// The approach to a goal that the creature could not walk straight to.
pub(crate) struct Detour {
    pub goal: Goal,
    pub follower: Follower,
    pub stall: Stall,
    /// What held it up in its latest attempt.
    pub hindrance: Hindrance,
}

impl Detour {
    pub fn to(goal: Goal) -> Self {
        Self { goal, follower: Follower::default(), stall: Stall::default(), hindrance: Hindrance::NoProgress }
    }
}

impl Pursuit {
    /// Forgets the goal and the route. The latest outcome stays, for the host to read.
    pub fn clear(&mut self) {
        *self = Self { latest: self.latest, ..Self::default() };
    }

    /// Where the latest route toward this goal ends, if the creature is on a detour to it.
    pub fn destination(&self, goal: Goal) -> Option<Position> {
        self.detour.as_ref().filter(|detour| detour.goal == goal)?.follower.destination
    }

    /// What held the creature up in its latest attempt, if it is on a detour.
    pub fn hindrance(&self) -> Option<Hindrance> {
        self.detour.as_ref().map(|detour| detour.hindrance)
    }

    /// Forgets the route and the progress made, because the host has moved the creature.
    pub fn lose_the_way(&mut self) {
        self.reserved = None;
        if let Some(detour) = &mut self.detour {
            detour.follower = Follower::default();
            detour.stall.start_afresh();
        }
    }
}
