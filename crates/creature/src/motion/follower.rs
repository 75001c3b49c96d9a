//! Searching for a route, and walking it.

use swb_route::{Request, Route};
use swb_rules::{Abilities, Position};

use super::{Attempt, Outcome};
use crate::{
    Quirks,
    clock::{Millis, Moment},
    planner::Admission,
    turn::Turn,
};

const SEARCH_INTERVAL: Millis = Millis(2000);

/// A search cannot tell a locked door from the rest, and would lead straight back to it.
const DOORS_SHUNNED: Millis = Millis::seconds(10);

#[derive(Default)]
pub(super) struct Follower {
    plan: Option<Plan>,
    /// Until then, routes go through no door.
    shuns_doors: Option<Moment>,
}

/// The result of a search.
struct Plan {
    made: Moment,
    goal: Position,
    is_found: bool,
    /// A search that ran out of budget has failed, and still leaves a route toward the goal.
    route: Option<Route>,
    walked: usize,
    /// Where the rest of the route starts.
    from: Position,
}

impl Plan {
    fn next(&self) -> Option<Position> {
        Some(self.route.as_ref()?.steps().get(self.walked)?.to)
    }
}

impl Follower {
    fn next(&self) -> Option<Position> {
        self.plan.as_ref()?.next()
    }

    fn wants_search(&self, goal: Position, now: Moment) -> bool {
        self.plan.as_ref().is_none_or(|plan| {
            let is_outdated = now - plan.made >= SEARCH_INTERVAL && (!plan.is_found || plan.goal != goal);
            is_outdated || (plan.is_found && plan.next().is_none())
        })
    }

    /// A route that the creature has left, by a sidestep or at an unexpected height, is dropped: heading back for its
    /// next cell would circle whatever stands there.
    fn keep_track(&mut self, position: Position) {
        let Some(plan) = &mut self.plan else { return };
        if plan.next() == Some(position) {
            (plan.walked, plan.from) = (plan.walked + 1, position);
        } else if plan.next().is_some() && plan.from != position {
            self.plan = None;
        }
    }
}

impl Turn<'_> {
    pub(super) fn follow(&mut self, follower: &mut Follower, goal: Position, range: u32) -> Outcome {
        follower.keep_track(self.me.position);
        let mut is_fresh = false;
        if follower.wants_search(goal, self.now) {
            match self.plan(follower, goal, range) {
                Some(plan) => (follower.plan, is_fresh) = (Some(plan), true),
                None if follower.next().is_none() => return Outcome::Waiting,
                None => {}
            }
        }
        if self.has_moved {
            return Outcome::Routing;
        }
        let mut attempt = self.step_along(follower, goal);
        if attempt == Attempt::Blocked && follower.next().is_some() && !is_fresh {
            follower.plan = self.plan(follower, goal, range);
            if follower.plan.is_none() {
                return Outcome::Waiting;
            }
            attempt = self.step_along(follower, goal);
        }
        follower.keep_track(self.me.position);
        match attempt {
            Attempt::NotNow => Outcome::Waiting,
            Attempt::Blocked if follower.next().is_none() => Outcome::Blocked,
            _ => Outcome::Routing,
        }
    }

    fn step_along(&mut self, follower: &mut Follower, goal: Position) -> Attempt {
        let next = follower.next();
        let attempt = self.step_toward(next.unwrap_or(goal));
        if matches!(attempt, Attempt::Sidestep | Attempt::Blocked) && next.is_some_and(|next| self.is_door_at(next)) {
            follower.shuns_doors = Some(self.now + DOORS_SHUNNED);
        }
        attempt
    }

    /// `None` if the search has to wait for a later tick.
    fn plan(&mut self, follower: &Follower, goal: Position, range: u32) -> Option<Plan> {
        let from = self.me.position;
        let failed = Plan { made: self.now, goal, is_found: false, route: None, walked: 0, from };
        let settings = &self.shared.settings;
        let is_beside = self.range_to(goal) <= 1 && self.is_same_floor(from, goal);
        if !settings.pathfinding || is_beside || self.range_to(goal) > settings.search_range {
            return Some(failed);
        }
        let request = self.request(follower, goal, range);
        let shared = &mut *self.shared;
        match shared.planner.admit(self.me.serial, &shared.settings) {
            Admission::Granted => {}
            Admission::StillQueued => return None,
            Admission::Queued => {
                shared.counters.searches_put_off += 1;
                return None;
            }
        }
        let Some(world) = self.me.map.and_then(|map| self.host.world(map)) else { return Some(failed) };
        let (outcome, expanded) = shared.planner.run(world, &mut shared.query, request);
        shared.counters.searches += 1;
        shared.counters.expansions += u64::from(expanded);
        Some(match outcome {
            swb_route::Outcome::Found(route) => Plan { is_found: true, route: Some(route), ..failed },
            swb_route::Outcome::GaveUp(route) => Plan { route: Some(route), ..failed },
            swb_route::Outcome::Unreachable => failed,
        })
    }

    /// The route ends beside the goal even for a longer range, or it would lead to the outside of the goal's wall.
    fn request(&self, follower: &Follower, goal: Position, range: u32) -> Request {
        let (profile, mut mover) = (&self.me.profile, self.mover());
        if profile.opens_doors() && follower.shuns_doors.is_none_or(|until| until <= self.now) {
            mover = mover.with(Abilities::DOORS);
        }
        if profile.has(Quirks::DESTROYS_CLUTTER) {
            mover = mover.with(Abilities::OBSTACLES);
        }
        Request::new(self.me.position, swb_route::Goal::within(goal, range.min(1)), mover)
            .with_budget(self.shared.settings.search_budget)
            .by(self.me.serial)
    }
}
