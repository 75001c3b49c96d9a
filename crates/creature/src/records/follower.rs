//! A creature's route, and how far along it the creature is.

use swb_route::Route;
use swb_rules::Position;

use crate::values::{Hindrance, Millis, Moment};

/// The least time before a search is repeated because it failed, or because the goal has moved.
const SEARCH_INTERVAL: Millis = Millis(2000);

/// The path follower: one creature's route to its goal. It has nothing to do with a master's followers, which are its
/// pets and familiars.
#[derive(Default)]
pub(crate) struct Follower {
    pub plan: Option<Plan>,
    /// Until this time its searches go through no door, because one would not open.
    pub shuns_doors: Option<Moment>,
    /// Where the latest route ends. It outlasts the route, which any sidestep drops.
    pub destination: Option<Position>,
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

impl Follower {
    pub fn next(&self) -> Option<Position> {
        self.plan.as_ref()?.next()
    }

    /// Replaces the plan.
    pub fn adopt(&mut self, plan: Option<Plan>) {
        self.destination = plan.as_ref().and_then(|plan| plan.route.as_ref()).map(Route::end).or(self.destination);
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
