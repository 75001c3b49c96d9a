//! A* over the graph's patches.

use swb_rules::{Area, Cell};

use super::{Context, Stop, frontier::Frontier};
use crate::{
    forward::estimate,
    graph::{Node, NodeId},
};

#[derive(Default)]
pub(super) struct Coarse {
    /// Each patch with the cell of its place.
    frontier: Frontier<(NodeId, Cell)>,
}

impl Coarse {
    pub fn begin(&mut self, context: &mut Context<'_>) {
        let start = context.request.start;
        self.frontier.reset(context.graph.sectors().len());
        for patch in context.graph.start_patches(context.world, context.query, start) {
            let place = context.graph.sectors().node(patch).map_or(start, Node::place);
            self.offer(context, patch, estimate(place.cell(), Area::around(start.cell(), 0)), 0);
        }
    }

    pub fn advance(&mut self, context: &Context<'_>, allowance: &mut u32) -> Stop {
        let goals = context.graph.goal_patches(context.request.goal);
        while let Some((number, visit)) = self.frontier.peek() {
            if goals.binary_search(&visit.at.0).is_ok() {
                return Stop::Reached(number);
            }
            let Some(left) = allowance.checked_sub(1) else { return Stop::Spent };
            *allowance = left;
            self.frontier.close(number);
            for (patch, edge) in context.graph.sectors().edges(visit.at.0) {
                self.offer(context, patch, visit.cost.saturating_add(edge.cost.into()), number);
            }
        }
        Stop::RanDry
    }

    #[inline(always)]
    fn offer(&mut self, context: &Context<'_>, patch: NodeId, cost: u32, from: u32) {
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
