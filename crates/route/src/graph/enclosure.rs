//! Why there is no way: which end is shut in, and with how much room.
//!
//! It floods from both ends by turns, and stops when one flood is complete. So it costs what the smaller side costs. The
//! floods go over the level above the sectors, which is the highest that still has every position.

use rustc_hash::{FxHashMap, FxHashSet};
use swb_rules::Position;
use swb_runtime::{Query, World};

use super::{Graph, GraphError, NodeId, level::Level};
use crate::Goal;

/// One end of a route.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RouteEnd {
    /// Where the mover is.
    Start,
    /// Where it wants to be.
    Goal,
}

/// Why a goal is out of reach.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Enclosure {
    /// The end that has less room; of two with the same, the start.
    pub end: RouteEnd,
    /// For the start, how many positions can be reached from it. For the goal, from how many it can be reached. It is 0
    /// for a goal where the mover cannot stand, and for such a start if no step leads off it.
    pub size: u64,
}

impl Graph {
    /// Why there is no route, or `None` if there is one. It takes longer than [`Graph::reach`], in proportion to the
    /// enclosed area.
    pub fn enclosure(
        &self,
        world: &World,
        query: &mut Query,
        start: Position,
        goal: Goal,
    ) -> Result<Option<Enclosure>, GraphError> {
        if self.reach(world, query, start, goal)? {
            return Ok(None);
        }
        let mut ahead = Flood::new(self, RouteEnd::Start, self.start_patches(world, query, start));
        let mut behind = Flood::new(self, RouteEnd::Goal, self.goal_patches(goal));
        loop {
            let smaller = if ahead.size <= behind.size { &mut ahead } else { &mut behind };
            if !smaller.advance() {
                return Ok(Some(Enclosure { end: smaller.end, size: smaller.size }));
            }
        }
    }
}

struct Flood<'a> {
    level: &'a Level,
    end: RouteEnd,
    seen: FxHashSet<NodeId>,
    /// The positions of the nodes that have been seen.
    size: u64,
    waiting: Vec<NodeId>,
    /// A graph stores only the edges that leave a node. These are the edges of the squares in `reversed`, turned round.
    sources: FxHashMap<NodeId, Vec<NodeId>>,
    reversed: FxHashSet<u32>,
}

impl<'a> Flood<'a> {
    fn new(graph: &'a Graph, end: RouteEnd, patches: Vec<NodeId>) -> Self {
        let (level, (seen, waiting, sources, reversed)) = (&graph.levels[1], Default::default());
        let mut flood = Self { level, end, seen, size: 0, waiting, sources, reversed };
        patches.into_iter().filter_map(|patch| graph.sectors().parent(patch, level)).for_each(|node| flood.add(node));
        flood
    }

    fn add(&mut self, node: NodeId) {
        if self.seen.insert(node) {
            self.size += self.level.node(node).map_or(0, |node| u64::from(node.size));
            self.waiting.push(node);
        }
    }

    /// Spreads from one node. False if the flood is complete.
    fn advance(&mut self) -> bool {
        let (level, Some(node)) = (self.level, self.waiting.pop()) else { return false };
        match self.end {
            RouteEnd::Start => level.edges(node).for_each(|(to, _)| self.add(to)),
            RouteEnd::Goal => {
                for square in level.around(node.square).filter(|&square| self.reversed.insert(square)) {
                    for (from, _) in level.nodes(square) {
                        level.edges(from).for_each(|(to, _)| self.sources.entry(to).or_default().push(from));
                    }
                }
                self.sources.remove(&node).into_iter().flatten().for_each(|from| self.add(from));
            }
        }
        true
    }
}
