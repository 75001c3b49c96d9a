//! Fast routes: nearly the cheapest, for a small part of the work.
//!
//! First [`Coarse`] finds a chain of the graph's patches from the start to the goal. Then [`Fine`] finds the steps,
//! looking only at those patches and their neighbours.
//!
//! The world may change between slices. The chain is only advice, so the search goes on with what it has, and checks
//! the route before it gives it.

use swb_format::CellIndex;
use swb_rules::{Area, Cell, Direction, Position};
use swb_runtime::{Change, Query, Revision, World};

use crate::{
    Graph, Outcome, Request, Route, Step,
    frontier::{Frontier, Slots, Visit},
    graph::{Node, NodeId, Spot, Square},
    route::{cost_of, estimate},
};

/// A route that seems to cost less than this is left to the exact search. That is quick enough for it, and a chain
/// that rounds one obstacle the wrong way could add a tenth to its cost.
const SHORT: u32 = 5000;

/// What both stages of a search work on.
pub(crate) struct FastContext<'a> {
    pub graph: &'a Graph,
    pub world: &'a World,
    pub query: &'a mut Query,
    pub request: &'a Request,
    /// The goal's cells.
    pub target: Area,
}

/// Why a stage has stopped.
enum StageEnd {
    /// It has come to the goal, with this visit.
    Reached(u32),
    RanDry,
    Spent,
}

pub(crate) enum FastProgress {
    Unfinished,
    Done(Outcome),
    /// The exact search must do this one: it is short, or mobiles block the chain.
    Declined,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    NotBegun,
    Coarse,
    Fine,
}

#[derive(Default)]
pub(crate) struct Fast {
    stage: Stage,
    /// The scene when the coarse stage began.
    began: Option<Revision>,
    is_second_chain: bool,
    coarse: Coarse,
    pub fine: Fine,
}

impl Fast {
    /// Makes ready for another request.
    pub fn reset(&mut self) {
        self.is_second_chain = false;
        self.start_again();
    }

    fn start_again(&mut self) {
        self.stage = Stage::NotBegun;
        self.fine.clear();
    }

    /// Expands up to `allowance` patches and positions, and subtracts those that it has. The goal must be in reach.
    pub fn advance(&mut self, context: &mut FastContext<'_>, allowance: &mut u32) -> FastProgress {
        let scene = context.world.scene();
        // Another world, or other terrain, has nothing in common with the work done so far.
        if self.began.is_none_or(|then| scene.changes_since(then, &[Change::Tiles]).is_none()) {
            self.start_again();
        }
        loop {
            let stop = match self.stage {
                Stage::NotBegun => {
                    self.coarse.begin(context);
                    (self.stage, self.began) = (Stage::Coarse, Some(scene.revision()));
                    continue;
                }
                Stage::Coarse => self.coarse.advance(context, allowance),
                Stage::Fine => self.fine.advance(context, allowance),
            };
            match stop {
                StageEnd::Spent => return FastProgress::Unfinished,
                StageEnd::Reached(end) if self.stage == Stage::Coarse => {
                    if self.coarse.cost_of(end) < SHORT {
                        return FastProgress::Declined;
                    }
                    self.fine.begin(context, &self.coarse.chain_to(end));
                    self.stage = Stage::Fine;
                }
                StageEnd::Reached(end) => {
                    let route = self.fine.route_to(end, context.request);
                    if self.began == Some(scene.revision()) || route.is_walkable(context.world, context.query, 0) {
                        return FastProgress::Done(Outcome::Found(route));
                    }
                    self.start_again();
                }
                // A change between slices may have cut the chain, so a second one is tried.
                StageEnd::RanDry if self.began != Some(scene.revision()) && !self.is_second_chain => {
                    self.is_second_chain = true;
                    self.start_again();
                }
                StageEnd::RanDry => return FastProgress::Declined,
            }
        }
    }

    /// The walkable part of the way to the position that seems nearest to the goal.
    pub fn best_part(&self, context: &mut FastContext<'_>) -> Route {
        let mut route = self.fine.route_to(self.fine.nearest(), context.request);
        route.keep_walkable(context.world, context.query);
        route
    }
}

/// A* over the graph's patches.
#[derive(Default)]
struct Coarse {
    /// Each patch with the cell of its place.
    frontier: Frontier<(NodeId, Cell)>,
}

impl Coarse {
    pub fn begin(&mut self, context: &mut FastContext<'_>) {
        let start = context.request.start;
        self.frontier.reset(context.graph.sectors().len());
        for patch in context.graph.start_patches(context.world, context.query, start) {
            let place = context.graph.sectors().node(patch).map_or(start, Node::place);
            self.offer(context, patch, estimate(place.cell(), Area::around(start.cell(), 0)), 0);
        }
    }

    pub fn advance(&mut self, context: &FastContext<'_>, allowance: &mut u32) -> StageEnd {
        let goals = context.graph.goal_patches(context.request.goal);
        while let Some((number, visit)) = self.frontier.peek() {
            if goals.binary_search(&visit.at.0).is_ok() {
                return StageEnd::Reached(number);
            }
            let Some(left) = allowance.checked_sub(1) else { return StageEnd::Spent };
            *allowance = left;
            self.frontier.close(number);
            for (patch, edge) in context.graph.sectors().edges(visit.at.0) {
                self.offer(context, patch, visit.cost.saturating_add(edge.cost.into()), number);
            }
        }
        StageEnd::RanDry
    }

    #[inline(always)]
    fn offer(&mut self, context: &FastContext<'_>, patch: NodeId, cost: u32, from: u32) {
        if self.frontier.is_better(patch.square, patch.node, cost)
            && let Some(square) = context.graph.sectors().get(patch.square)
        {
            let (known, place) =
                (self.frontier.slots.get(patch.square, patch.node), square.nodes[patch.node as usize].place().cell());
            let to_go = estimate(place, context.target);
            let number = self.frontier.record(known, (patch, place), cost, from, to_go);
            self.frontier.slots.set(patch.square, patch.node, square.nodes.len(), number);
        }
    }

    pub fn cost_of(&self, end: u32) -> u32 {
        self.frontier.visit(end).map_or(0, |visit| visit.cost)
    }

    /// The patches from the start to a visit, each with the cell of its place.
    pub fn chain_to(&self, end: u32) -> Vec<(NodeId, Cell)> {
        let mut chain: Vec<_> = self.frontier.way_back(end).map(|visit| visit.at).collect();
        chain.reverse();
        chain
    }
}

/// How many patches down the chain it heads for.
const AHEAD: usize = 3;

/// Its estimates are raised by one part in so many. It then steps round a tree and goes on, where it would otherwise
/// first try all the other ways that seem as cheap.
const HASTE: u32 = 32;

/// Where a search heads for from one patch of the chain, and what the way on from there is taken to cost.
#[derive(Clone, Copy)]
struct Aim {
    area: Area,
    onward: u32,
}

/// A* over positions, along a chain of patches.
///
/// It may enter the chain's patches and their neighbours, which together are the *corridor*. In each it heads for the
/// place of a patch some way further down the chain. So it cuts the chain's corners, and seldom has to turn back.
#[derive(Default)]
pub(crate) struct Fine {
    /// Each position is reached by a step. That of the start means nothing.
    frontier: Frontier<Step>,
    /// For each patch of the corridor, one more than the index of its aim.
    corridor: Slots,
    aims: Vec<Aim>,
    /// The least estimate still to go, and the visit that has it.
    nearest: (u32, u32),
}

impl Fine {
    fn clear(&mut self) {
        self.frontier.reset(0);
        self.nearest = (u32::MAX, 0);
    }

    fn begin(&mut self, context: &FastContext<'_>, chain: &[(NodeId, Cell)]) {
        let sectors = context.graph.sectors();
        self.frontier.reset(sectors.len());
        self.corridor.reset(sectors.len());
        let mut admit = |patch: NodeId, link: u32| {
            let count = sectors.get(patch.square).map_or(0, |square| square.nodes.len());
            self.corridor.set(patch.square, patch.node, count, link + 1);
        };
        for (link, &(patch, _)) in chain.iter().enumerate().rev() {
            sectors.edges(patch).for_each(|(neighbour, _)| admit(neighbour, link as u32));
        }
        (0..).zip(chain).for_each(|(link, &(patch, _))| admit(patch, link));

        let mut aim = Aim { area: context.target, onward: 0 };
        self.aims.clear();
        self.aims.resize(chain.len(), aim);
        for link in (0..chain.len().saturating_sub(AHEAD + 1)).rev() {
            let place = chain[link + AHEAD].1;
            aim = Aim { area: Area::around(place, 0), onward: aim.onward + estimate(place, aim.area) };
            self.aims[link] = aim;
        }
        self.frontier.record(0, Step { direction: Direction::North, to: context.request.start }, 0, 0, 0);
    }

    fn advance(&mut self, context: &mut FastContext<'_>, allowance: &mut u32) -> StageEnd {
        while let Some((number, visit)) = self.frontier.peek() {
            if context.request.goal.is_met(visit.at.to) {
                return StageEnd::Reached(number);
            }
            let Some(left) = allowance.checked_sub(1) else { return StageEnd::Spent };
            *allowance = left;
            self.frontier.close(number);
            // Visit 1 is the start.
            if number == 1 || context.world.scene().is_crowded(visit.at.to.cell()) {
                self.expand_by_rule(context, number, &visit);
            } else {
                self.expand(context, number, &visit);
            }
        }
        StageEnd::RanDry
    }

    /// Takes the steps that the graph has stored.
    #[inline(always)]
    fn expand(&mut self, context: &FastContext<'_>, number: u32, visit: &Visit<Step>) -> Option<()> {
        let (sectors, cell) = (context.graph.sectors(), visit.at.to.cell());
        let own_sector = sectors.sector_of(cell)?;
        let own = sectors.get(own_sector)?;
        let spot = own.layout().spot_at(CellIndex::of(cell), visit.at.to.z)?;
        for direction in own.layout().steps(spot).iter() {
            let to = cell.neighbour(direction);
            let Some(sector) = sectors.sector_of(to) else { continue };
            let Some(next) = (if sector == own_sector { Some(own) } else { sectors.get(sector) }) else { continue };
            if let Some(landing) = own.layout().landing(spot, direction, next.layout(), CellIndex::of(to)) {
                self.offer((sector, next, landing), to, direction, number, visit.cost);
            }
        }
        Some(())
    }

    /// Asks the world for the steps. The graph knows no mobiles, and the start may not be one of its positions.
    #[inline(never)]
    fn expand_by_rule(&mut self, context: &mut FastContext<'_>, number: u32, visit: &Visit<Step>) {
        for (direction, z) in context.request.steps(context.world, context.query, visit.at.to).iter() {
            let to = visit.at.to.cell().neighbour(direction);
            if let Some((patch, landing)) = context.graph.locate(to.at(z))
                && let Some(next) = context.graph.sectors().get(patch.square)
            {
                self.offer((patch.square, next, landing), to, direction, number, visit.cost);
            }
        }
    }

    #[inline(always)]
    fn offer(&mut self, landing: (u32, &Square, Spot), cell: Cell, direction: Direction, from: u32, cost: u32) {
        let ((sector, square, spot), cost) = (landing, cost + cost_of(direction));
        let (layout, index) = (square.layout(), u32::from(spot.0));
        if self.frontier.is_better(sector, index, cost)
            && let Some(aim) = self.aims.get((self.corridor.get(sector, layout.patch(spot)) as usize).wrapping_sub(1))
        {
            let (step, to_go) =
                (Step { direction, to: cell.at(layout.height(spot)) }, estimate(cell, aim.area) + aim.onward);
            let known = self.frontier.slots.get(sector, index);
            let number = self.frontier.record(known, step, cost, from, to_go + to_go / HASTE);
            self.frontier.slots.set(sector, index, layout.spot_count(), number);
            self.nearest = self.nearest.min((to_go, number));
        }
    }

    fn nearest(&self) -> u32 {
        self.nearest.1
    }

    fn route_to(&self, end: u32, request: &Request) -> Route {
        let mut steps: Vec<_> = self.frontier.way_back(end).map(|visit| visit.at).collect();
        steps.pop();
        steps.reverse();
        Route::new(*request, steps)
    }

    pub fn explored(&self) -> impl Iterator<Item = Position> {
        self.frontier.expanded().map(|step| step.to)
    }
}
