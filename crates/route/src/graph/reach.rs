//! Whether there is a way from a start to a goal, and if not, which end is shut in.
//!
//! Both ends climb the levels together. At each level the start takes in the nodes that it leads to within its square,
//! and the goal those that lead to it within its own. Any route lies wholly in a square of some level, and there the two
//! sets meet.

use rustc_hash::{FxHashMap, FxHashSet};
use swb_format::{CellIndex, ChunkPos};
use swb_rules::{Groups, Mover, MoverKind, Position};
use swb_runtime::{Query, World};

use super::{
    layout::Spot,
    level::{Level, NodeId, Square},
};
use crate::{Goal, Graph, GraphError};

impl Graph {
    /// Whether the graph's mover has a route from `start` to `goal`, mobiles and barriers aside. The answer is exact.
    ///
    /// The start need not be a place to stand: as in a search, what counts is where steps from it land.
    pub fn reach(&self, world: &World, query: &mut Query, start: Position, goal: Goal) -> Result<bool, GraphError> {
        self.check_current(world)?;
        Ok(goal.is_met(start) || self.leads_to(self.start_patches(world, query, start), self.goal_patches(goal)))
    }

    fn leads_to(&self, mut ahead: Vec<NodeId>, mut behind: Vec<NodeId>) -> bool {
        let mut marks = Vec::new();
        for [below, level] in self.levels.array_windows() {
            if ahead.is_empty() || behind.is_empty() {
                break;
            }
            ahead = climb(&ahead, below, level, RouteEnd::Start, &mut marks);
            behind = climb(&behind, below, level, RouteEnd::Goal, &mut marks);
            if ahead.iter().any(|node| behind.binary_search(node).is_ok()) {
                return true;
            }
        }
        false
    }

    /// The patch and the spot of a position at which the mover can stand.
    pub(crate) fn locate(&self, at: Position) -> Option<(NodeId, Spot)> {
        let square = self.sectors().sector_of(at.cell())?;
        let layout = self.sectors().get(square)?.layout();
        let spot = layout.spot_at(CellIndex::of(at.cell()), at.z)?;
        Some((NodeId { square, node: layout.patch(spot) }, spot))
    }

    /// The patch of a start, or if it is in none, those that its steps land in.
    pub(crate) fn start_patches(&self, world: &World, query: &mut Query, start: Position) -> Vec<NodeId> {
        if let Some((patch, _)) = self.locate(start) {
            return vec![patch];
        }
        // A pet steps as a creature does, but through mobiles.
        let mut mover: Mover = self.mover.in_groups(Groups::NONE);
        if mover.kind == MoverKind::Creature {
            mover.kind = MoverKind::Pet;
        }
        let landings = query.steps(world, start, mover).iter().map(|(way, z)| start.cell().neighbour(way).at(z));
        landings.filter_map(|landing| Some(self.locate(landing)?.0)).collect()
    }

    /// The patches that have a position which meets a goal, in order.
    pub(crate) fn goal_patches(&self, goal: Goal) -> Vec<NodeId> {
        let mut patches = Vec::new();
        let Some(area) = goal.area(self.size) else { return patches };
        for sector in ChunkPos::within(self.size, area) {
            let Some((square, sector_square)) = self.sector(sector) else { continue };
            let layout = sector_square.layout();
            let positions = layout.positions_in(sector, area).filter(|&(at, _)| goal.is_met(at));
            let mut here: Vec<_> = positions.map(|(_, spot)| NodeId { square, node: layout.patch(spot) }).collect();
            here.sort_unstable();
            here.dedup();
            patches.append(&mut here);
        }
        patches
    }
}

/// The nodes of `level` that some nodes below are part of, with all that they lead to within their squares, or for the
/// goal's end all that lead to them. They are in order.
fn climb(nodes: &[NodeId], below: &Level, level: &Level, end: RouteEnd, marks: &mut Vec<bool>) -> Vec<NodeId> {
    let mut parents: Vec<_> = nodes.iter().filter_map(|&node| below.parent(node, level)).collect();
    parents.sort_unstable();
    let mut all = Vec::new();
    for parents in parents.chunk_by(|a, b| a.square == b.square) {
        let number = parents[0].square;
        let Some(square) = level.get(number) else { continue };
        marks.clear();
        marks.resize(square.nodes.len(), false);
        for parent in parents {
            marks[parent.node as usize] = true;
        }
        spread(square, end, marks);
        all.extend(
            (0..).zip(&*marks).filter(|(_, is_marked)| **is_marked).map(|(node, _)| NodeId { square: number, node }),
        );
    }
    all
}

/// One pass is enough, since every edge within a square leads to a lower number.
fn spread(square: &Square, end: RouteEnd, marks: &mut [bool]) {
    match end {
        RouteEnd::Start => {
            for node in (0..marks.len()).rev() {
                if marks[node] {
                    square.inner_edges(node as u32).for_each(|to| marks[to] = true);
                }
            }
        }
        RouteEnd::Goal => {
            for node in 0..marks.len() {
                marks[node] = marks[node] || square.inner_edges(node as u32).any(|to| marks[to]);
            }
        }
    }
}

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
        let mut ahead = NodeFlood::new(self, RouteEnd::Start, self.start_patches(world, query, start));
        let mut behind = NodeFlood::new(self, RouteEnd::Goal, self.goal_patches(goal));
        loop {
            let smaller = if ahead.size <= behind.size { &mut ahead } else { &mut behind };
            if !smaller.advance() {
                return Ok(Some(Enclosure { end: smaller.end, size: smaller.size }));
            }
        }
    }
}

/// Both ends are flooded by turns until one flood is complete, so that costs what the smaller side costs. The floods
/// go over the level above the sectors, which is the highest that still has every position.
struct NodeFlood<'a> {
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

impl<'a> NodeFlood<'a> {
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
