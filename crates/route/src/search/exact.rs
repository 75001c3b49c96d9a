//! One slice of the search for a cheapest route.
//!
//! It tries the straight walk, and then runs A* from the start. While A* gets no nearer the goal, the flood from the goal
//! takes turns with it. Whichever of the two first knows the outcome ends the search.

use swb_rules::{Area, Groups};
use swb_runtime::{Change, Query, Revision, World};

use super::{MAX_POSITIONS, Method, Outcome, Search, revision};
use crate::{
    Request, Route,
    flood::{Context, Finding, Flood},
    forward::Stop,
    source::Source,
    straight,
};

/// A* expands this many positions before the flood may take its turn.
const TURN: u32 = 64;

/// While A* gets no nearer the goal, the flood expands one position for every so many that A* expands.
const FLOOD_SHARE: u32 = 4;

/// If more cells than this have changed in one pause, the search starts again. Repairing it would make one slice long.
const MAX_REPAIR_CELLS: usize = 1 << 16;

impl Search {
    fn begin(&mut self, request: &Request, target: Area) {
        self.forward.begin(request.start, target);
        self.flood.reset();
        (self.stalled, self.method) = (0, Method::Forward);
    }

    /// `paused` is the scene at the end of the previous slice, if there was one.
    pub(super) fn slice<S: Source>(
        &mut self,
        source: &mut S,
        query: &mut Query,
        request: &Request,
        target: Area,
        paused: Option<Revision>,
        expansions: u32,
    ) -> Option<Outcome> {
        let end = self.expanded.saturating_add(expansions).min(request.budget);
        if paused.is_none() && straight::walk(source, query, request, target, end - self.expanded, &mut self.straight) {
            self.expanded += self.straight.len() as u32;
            self.method = Method::Straight(request.start);
            return Some(Outcome::Found(Route::new(*request, self.straight.clone())));
        }
        // A mended search may hold steps that are no longer possible, so its routes are checked before they are given.
        let mut is_mended = self.resume(source.world(), query, request, target, paused);
        loop {
            let before = revision(source);
            let stop = self.take_turns(source, query, request, target, end);
            let is_exhausted = self.expanded == request.budget || self.is_full();
            if S::HAS_HOST {
                let would_end = is_exhausted || !matches!(stop, Stop::Spent);
                if (would_end && source.revisit()) || revision(source) != before {
                    is_mended = self.resume(source.world(), query, request, target, Some(before));
                    continue;
                }
            }
            let world = source.world();
            match stop {
                Stop::RanDry => return Some(Outcome::Unreachable),
                Stop::Reached(at) => {
                    let route = self.forward.route_to(at, request);
                    if !is_mended || route.is_walkable(world, query, 0) {
                        return Some(Outcome::Found(route));
                    }
                    self.begin(request, target);
                    is_mended = false;
                }
                Stop::Spent if is_exhausted => {
                    let mut route = self.forward.route_to(self.forward.nearest.0, request);
                    if is_mended {
                        route.keep_walkable(world, query);
                    }
                    return Some(Outcome::GaveUp(route));
                }
                Stop::Spent if self.expanded == end => return None,
                Stop::Spent => {}
            }
        }
    }

    /// Gives the flood the turns that it is due, and then A* one turn, until `end` positions have been expanded.
    fn take_turns<S: Source>(
        &mut self,
        source: &mut S,
        query: &mut Query,
        request: &Request,
        target: Area,
        end: u32,
    ) -> Stop {
        while self.flood.finding == Finding::NotYet
            && self.flood.work() < self.flood_allowance(request)
            && self.expanded < end
        {
            if S::HAS_HOST
                && let Some(cell) = self.flood.next_cell(target)
            {
                source.prepare(cell, Flood::RANGE);
            }
            let world = source.world();
            self.flood.advance(&mut Context { world, query, request, target, reached: &self.forward.table });
            self.expanded += 1;
        }
        if self.flood.finding == Finding::Sealed {
            return Stop::RanDry;
        }

        let (turn, to_go) = (TURN.min(end - self.expanded), self.forward.nearest.1);
        let mut left = turn;
        let stop = self.forward.advance(source, query, request, &mut left);
        self.expanded += turn - left;
        self.stalled = if self.forward.nearest.1 < to_go { 0 } else { self.stalled + turn };
        stop
    }

    /// Mends the work done up to `then`, and says so. If there is none, or too much has changed, it starts afresh.
    fn resume(
        &mut self,
        world: &World,
        query: &mut Query,
        request: &Request,
        target: Area,
        then: Option<Revision>,
    ) -> bool {
        let is_mended = then.is_some_and(|then| self.mend(world, query, request, target, then));
        if !is_mended {
            self.begin(request, target);
        }
        is_mended
    }

    /// How much work the flood may have done by now.
    fn flood_allowance(&self, request: &Request) -> u32 {
        // Barriers are there to shut places, so a search that they hold up most often has no route at all.
        if request.mover.groups == Groups::NONE {
            self.stalled.saturating_sub(TURN) / FLOOD_SHARE
        } else {
            self.stalled * 2
        }
    }

    /// Whether the search has reached [`MAX_POSITIONS`]. A unit of the flood's work counts as four positions.
    fn is_full(&self) -> bool {
        self.forward.table.len() + self.flood.work() * 4 >= MAX_POSITIONS
    }

    /// Brings a paused search up to date, unless too much has changed.
    fn mend(&mut self, world: &World, query: &mut Query, request: &Request, target: Area, then: Revision) -> bool {
        // An arrival can only close a step, and the route is checked at the end.
        let Some(changes) = world.scene().changes_since(then, &[Change::Tiles, Change::Opening]) else { return false };
        let mut cells_left = MAX_REPAIR_CELLS;
        for change in changes.filter_map(|change| change.overlap(world.size().area().widened(1))) {
            let ahead = Some(change).filter(|&change| self.forward.may_have_expanded(request.start, change));
            let behind = self.flood.affected_part(change);
            let cells = ahead.or(behind).map_or(0, |area| area.cells().take(cells_left + 1).count());
            let Some(left) = cells_left.checked_sub(cells) else { return false };
            cells_left = left;
            if let Some(area) = ahead {
                self.forward.doubt(area);
            }
            if let Some(area) = behind {
                self.flood.mend(&mut Context { world, query, request, target, reached: &self.forward.table }, area);
            }
        }
        self.forward.catch_up(world, query, request);
        true
    }
}
