//! A* over positions, along a chain of patches.
//!
//! It may enter the chain's patches and their neighbours, which together are the *corridor*. In each it heads for the
//! place of a patch some way further down the chain. So it cuts the chain's corners, and seldom has to turn back.

use swb_format::CellIndex;
use swb_rules::{Area, Cell, Direction, Position};

use super::{
    Context, Stop,
    frontier::{Frontier, Slots, Visit},
};
use crate::{
    Request, Route, Step,
    forward::estimate,
    graph::{NodeId, Spot, Square},
    route::cost_of,
};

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
    pub(super) fn clear(&mut self) {
        self.frontier.reset(0);
        self.nearest = (u32::MAX, 0);
    }

    pub(super) fn begin(&mut self, context: &Context<'_>, chain: &[(NodeId, Cell)]) {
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

    pub(super) fn advance(&mut self, context: &mut Context<'_>, allowance: &mut u32) -> Stop {
        while let Some((number, visit)) = self.frontier.peek() {
            if context.request.goal.is_met(visit.at.to) {
                return Stop::Reached(number);
            }
            let Some(left) = allowance.checked_sub(1) else { return Stop::Spent };
            *allowance = left;
            self.frontier.close(number);
            // Visit 1 is the start.
            if number == 1 || context.world.scene().is_crowded(visit.at.to.cell()) {
                self.expand_by_rule(context, number, &visit);
            } else {
                self.expand(context, number, &visit);
            }
        }
        Stop::RanDry
    }

    /// Takes the steps that the graph has stored.
    #[inline(always)]
    fn expand(&mut self, context: &Context<'_>, number: u32, visit: &Visit<Step>) -> Option<()> {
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
    fn expand_by_rule(&mut self, context: &mut Context<'_>, number: u32, visit: &Visit<Step>) {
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

    pub(super) fn nearest(&self) -> u32 {
        self.nearest.1
    }

    pub(super) fn route_to(&self, end: u32, request: &Request) -> Route {
        let mut steps: Vec<_> = self.frontier.way_back(end).map(|visit| visit.at).collect();
        steps.pop();
        steps.reverse();
        Route::new(*request, steps)
    }

    pub fn explored(&self) -> impl Iterator<Item = Position> {
        self.frontier.expanded().map(|step| step.to)
    }
}
