//! What a creature remembers of the goal that it is approaching: its route, and whether it is getting nearer.

use swb_route::Route;
use swb_rules::{Cell, Position};
use swb_runtime::Serial;

use crate::{
    Approach, Hindrance,
    units::{Distance, Millis, Moment},
};

/// What a creature approaches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Destination {
    Mobile(Serial),
    Point(Position),
}

/// An approach that is under way. While a creature has one, it also wakes between thinks to take the next step.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Intent {
    pub goal: Destination,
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
    pub goal: Destination,
    pub progress: RouteProgress,
    pub stall: Stall,
    /// What held it up in its latest attempt.
    pub hindrance: Hindrance,
}

impl Detour {
    pub fn to(goal: Destination) -> Self {
        Self { goal, progress: RouteProgress::default(), stall: Stall::default(), hindrance: Hindrance::NoProgress }
    }
}

impl Pursuit {
    /// Forgets the goal and the route. The latest outcome stays, for the host to read.
    pub fn clear(&mut self) {
        *self = Self { latest: self.latest, ..Self::default() };
    }

    /// Where the latest route toward this goal ends, if the creature is on a detour to it.
    pub fn route_end(&self, goal: Destination) -> Option<Position> {
        self.detour.as_ref().filter(|detour| detour.goal == goal)?.progress.route_end
    }

    /// What held the creature up in its latest attempt, if it is on a detour.
    pub fn hindrance(&self) -> Option<Hindrance> {
        self.detour.as_ref().map(|detour| detour.hindrance)
    }

    /// Forgets the route and the progress made, because the host has moved the creature.
    pub fn lose_the_way(&mut self) {
        self.reserved = None;
        if let Some(detour) = &mut self.detour {
            detour.progress = RouteProgress::default();
            detour.stall.start_afresh();
        }
    }
}

/// The least time before a search is repeated because it failed, or because the goal has moved.
const SEARCH_INTERVAL: Millis = Millis(2000);

/// A creature's route to its goal, and how far along it the creature is.
#[derive(Default)]
pub(crate) struct RouteProgress {
    pub plan: Option<Plan>,
    /// Until this time its searches go through no door, because one would not open.
    pub shuns_doors: Option<Moment>,
    /// Where the latest route ends. It outlasts the route, which any sidestep drops.
    pub route_end: Option<Position>,
}

/// The result of a search.
pub(crate) struct Plan {
    pub made: Moment,
    /// Where the goal was at the time of the search.
    pub goal: Position,
    /// Why no whole route was found; `None` if one was.
    pub failure: Option<Hindrance>,
    /// The route. A search that ran out of budget has failed, but still leaves one that leads toward the goal.
    pub route: Option<Route>,
    /// How many of the route's steps have been taken.
    pub walked: usize,
    /// Where the rest of the route starts.
    pub from: Position,
}

impl Plan {
    fn next(&self) -> Option<Position> {
        Some(self.route.as_ref()?.steps().get(self.walked)?.to)
    }
}

impl RouteProgress {
    pub fn next(&self) -> Option<Position> {
        self.plan.as_ref()?.next()
    }

    /// Replaces the plan.
    pub fn adopt(&mut self, plan: Option<Plan>) {
        self.route_end = plan.as_ref().and_then(|plan| plan.route.as_ref()).map(Route::end).or(self.route_end);
        self.plan = plan;
    }

    pub fn is_shunning_doors(&self, now: Moment) -> bool {
        self.shuns_doors.is_some_and(|until| now < until)
    }

    /// Whether it is past the first step of a route that leads all the way. First steps do not count, so that a
    /// creature whose routes keep being blocked still gives up in the end.
    pub fn is_well_under_way(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.failure.is_none() && plan.walked > 1)
    }

    /// The best explanation for not having got to the goal.
    pub fn hindrance(&self, now: Moment) -> Hindrance {
        let otherwise = if self.is_shunning_doors(now) { Hindrance::LockedDoor } else { Hindrance::NoProgress };
        self.plan.as_ref().and_then(|plan| plan.failure).unwrap_or(otherwise)
    }

    /// Whether it is time to search: there is no plan, the plan is out of date, or the route has been walked to its
    /// end.
    pub fn wants_search(&self, goal: Position, now: Moment) -> bool {
        self.plan.as_ref().is_none_or(|plan| {
            let is_outdated = now - plan.made >= SEARCH_INTERVAL && (plan.failure.is_some() || plan.goal != goal);
            is_outdated || (plan.failure.is_none() && plan.next().is_none())
        })
    }

    /// Notes where the creature is now. If it has left the route, by a sidestep or at an unexpected height, the route
    /// is dropped, since heading back for the next cell would only circle whatever stands there.
    pub fn keep_track(&mut self, position: Position) {
        let Some(plan) = &mut self.plan else { return };
        if plan.next() == Some(position) {
            (plan.walked, plan.from) = (plan.walked + 1, position);
        } else if plan.next().is_some() && plan.from != position {
            self.plan = None;
        }
    }
}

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
