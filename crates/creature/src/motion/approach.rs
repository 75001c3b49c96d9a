//! The one way of seeking a goal: get within a range of it.

use swb_rules::{Cell, Position, sight::eyes};
use swb_runtime::Serial;

use super::{Attempt, follower::Follower, stall::Stall};
use crate::{Quirks, turn::Turn};

/// How one attempt to approach a goal ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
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

impl Outcome {
    /// Whether it is blocked, gave up or has no valid goal.
    pub const fn is_failure(self) -> bool {
        matches!(self, Self::Blocked | Self::GaveUp | Self::Invalid)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Mobile(Serial),
    Point(Position),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Intent {
    pub goal: Goal,
    pub range: u32,
}

/// What approaches leave behind.
#[derive(Default)]
pub(crate) struct Pursuit {
    pub intent: Option<Intent>,
    pub latest: Option<Outcome>,
    /// The latest outcome other than waiting.
    pub verdict: Option<Outcome>,
    /// The cell beside its target that it has claimed.
    pub reserved: Option<Cell>,
    detour: Option<Box<Detour>>,
}

/// A goal that could not be walked straight to.
struct Detour {
    goal: Goal,
    follower: Follower,
    stall: Stall,
}

impl Pursuit {
    pub fn clear(&mut self) {
        *self = Self { latest: self.latest, ..Self::default() };
    }

    /// After a teleport, neither the route nor the best distance so far means anything.
    pub fn lose_the_way(&mut self) {
        self.reserved = None;
        if let Some(detour) = &mut self.detour {
            detour.follower = Follower::default();
            detour.stall.start_afresh();
        }
    }
}

impl Turn<'_> {
    pub fn approach(&mut self, goal: Goal, range: u32) -> Outcome {
        let intent = Intent { goal, range };
        self.me.pursuit.intent = Some(intent);
        let outcome = self.close_in(intent);
        self.conclude(outcome)
    }

    /// A move wake: one more step of the approach under way, and no decision.
    pub fn carry_on(&mut self) {
        self.mirror_caster();
        let Some(Intent { goal, range }) = self.me.pursuit.intent else { return };
        self.shared.counters.move_wakes += 1;
        match goal {
            // It would be following a target that it has no way of knowing about.
            Goal::Mobile(serial) if self.me.target == Some(serial) && self.quarry(serial).is_none() => {
                self.conclude(Outcome::Invalid);
            }
            Goal::Point(point) if self.me.ties().herding_point == Some(point) => _ = self.go_where_herded(),
            _ => _ = self.approach(goal, range),
        }
    }

    pub(super) fn conclude(&mut self, outcome: Outcome) -> Outcome {
        let pursuit = &mut self.me.pursuit;
        match outcome {
            Outcome::Arrived | Outcome::Invalid => pursuit.clear(),
            Outcome::Blocked | Outcome::GaveUp => pursuit.intent = None,
            Outcome::Waiting | Outcome::Direct | Outcome::Routing => {}
        }
        pursuit.latest = Some(outcome);
        if outcome != Outcome::Waiting {
            pursuit.verdict = Some(outcome);
        }
        outcome
    }

    fn close_in(&mut self, intent @ Intent { goal, range }: Intent) -> Outcome {
        let place = match goal {
            Goal::Mobile(serial) => self.locate(serial).map(|mobile| mobile.position),
            Goal::Point(point) => Some(point),
        };
        let Some(place) = place.filter(|_| !self.me.profile.has(Quirks::IMMOBILE)) else { return Outcome::Invalid };
        if self.has_arrived(place, range) {
            return Outcome::Arrived;
        }
        let detour = &mut self.me.pursuit.detour;
        if let Some(stale) = detour.take_if(|detour| detour.goal != goal || detour.stall.has_given_up())
            && stale.goal == goal
            && stale.stall.is_at(place)
        {
            *detour = Some(stale);
            return Outcome::GaveUp;
        }
        if !self.may_step() {
            return Outcome::Waiting;
        }
        if self.me.pursuit.detour.is_none() {
            let outcome = self.go_straight(intent, place);
            if self.has_arrived(place, range) {
                return Outcome::Arrived;
            }
            if let Some(outcome) = outcome {
                return outcome;
            }
        }
        self.go_round(intent, place)
    }

    fn has_arrived(&self, place: Position, range: u32) -> bool {
        self.range_to(place) <= range
            && (range > self.shared.settings.same_floor_range || self.is_same_floor(self.me.position, place))
    }

    /// `None` hands over to the path follower.
    fn go_straight(&mut self, intent: Intent, place: Position) -> Option<Outcome> {
        if !self.sees_point(if let Goal::Mobile(_) = intent.goal { eyes(place) } else { place }) {
            return None;
        }
        if let Some(crowd) = self.crowd_at(intent, place) {
            return self.steer_through(&crowd, place);
        }
        let before = self.distance_to(place);
        match self.step_toward(place) {
            Attempt::NotNow => Some(Outcome::Waiting),
            Attempt::Clean if self.distance_to(place) < before => Some(Outcome::Direct),
            _ => None,
        }
    }

    fn go_round(&mut self, Intent { goal, range }: Intent, place: Position) -> Outcome {
        let fresh = || Box::new(Detour { goal, follower: Follower::default(), stall: Stall::default() });
        let mut detour = self.me.pursuit.detour.take().unwrap_or_else(fresh);
        let mut outcome = self.follow(&mut detour.follower, place, range);
        if self.has_arrived(place, range) {
            return Outcome::Arrived;
        }
        if outcome != Outcome::Waiting {
            detour.stall.record(place, self.distance_to(place));
            if detour.stall.has_given_up() {
                (detour.follower, outcome) = (Follower::default(), Outcome::GaveUp);
            }
        }
        self.me.pursuit.detour = Some(detour);
        outcome
    }
}
