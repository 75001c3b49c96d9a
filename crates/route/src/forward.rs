//! A* from the start.
//!
//! When the world changes under it, the search takes in every step that has become possible, and keeps those that no
//! longer are. So its costs are never too high: if it runs dry there is no route, and a route of its that can be walked
//! is a cheapest one.

use swb_rules::{Area, Cell, Direction, Position};
use swb_runtime::{Query, World};

use crate::{
    Request, Route, Step,
    queue::Queue,
    route::cost_of,
    table::{Node, Table},
};

/// Why the search has stopped for now.
pub(crate) enum Stop {
    Reached(Position),
    RanDry,
    Spent,
}

pub(crate) struct Forward {
    pub table: Table,
    queue: Queue,
    /// The goal's cells.
    target: Area,
    /// The expanded position with the least estimate still to go, and that estimate.
    pub nearest: (Position, u32),
    /// Expanded positions that may gain steps when a mobile leaves.
    crowded: Vec<Position>,
    again: Vec<Position>,
}

impl Forward {
    pub fn new() -> Self {
        Self {
            table: Table::new(),
            queue: Queue::default(),
            target: Area::around(Cell::default(), 0),
            nearest: (Position::default(), 0),
            crowded: Vec::new(),
            again: Vec::new(),
        }
    }

    /// The start is on the map or next to it.
    pub fn begin(&mut self, start: Position, target: Area) {
        let estimate = estimate(start.cell(), target);
        (self.target, self.nearest) = (target, (start, estimate));
        self.table.reset(start.cell());
        self.queue.reset(estimate);
        self.crowded.clear();
        self.again.clear();
        self.queue.push(estimate, self.table.insert_start(start));
    }

    /// Expands up to `allowance` positions, and takes what it spends from that.
    #[inline(never)]
    pub fn advance(&mut self, world: &World, query: &mut Query, request: &Request, allowance: &mut u32) -> Stop {
        let mut left = *allowance;
        let stop = loop {
            if self.table.is_crowded() {
                self.grow();
            }
            let Some((total, slot)) = self.queue.pop() else { break Stop::RanDry };
            let node = self.table.node_mut(slot);
            if node.is_expanded {
                continue;
            }
            let (at, to_go) = (node.position(), total - node.cost);
            if to_go == 0 && request.goal.is_met(at) {
                break Stop::Reached(at);
            }
            if left == 0 {
                self.queue.push(total, slot);
                break Stop::Spent;
            }
            left -= 1;
            node.is_expanded = true;
            let node = *node;
            if to_go < self.nearest.1 {
                self.nearest = (at, to_go);
            }
            self.expand(world, query, request, &node);
        };
        *allowance = left;
        stop
    }

    #[inline(always)]
    fn expand(&mut self, world: &World, query: &mut Query, request: &Request, node: &Node) {
        let at = node.position();
        let steps = request.steps(world, query, at);
        if world.scene().is_crowded(at.cell()) {
            self.crowded.push(at);
        }
        self.table.relax(node, &steps, |direction, cost, slot| {
            let (dx, dy) = direction.offset();
            self.queue.push(cost + estimate(Cell::new(at.x + dx, at.y + dy), self.target), slot);
        });
    }

    #[cold]
    fn grow(&mut self) {
        self.table.grow();
        self.queue.reset(self.queue.current());
        for (slot, node) in self.table.iter().filter(|(_, node)| !node.is_expanded) {
            self.queue.push(node.cost + estimate(node.position().cell(), self.target), slot);
        }
    }

    /// Holds every expanded position.
    pub fn bounds(&self, start: Position) -> Area {
        Area::around(start.cell(), self.queue.current() / cost_of(Direction::North))
    }

    /// Notes the expanded positions of an area whose steps may have changed.
    pub fn doubt(&mut self, area: Area) {
        let nodes = area.cells().flat_map(|cell| self.table.on_cell(cell));
        self.again.extend(nodes.filter(|node| node.is_expanded).map(Node::position));
    }

    /// Takes in the new steps of the positions in doubt, and of those that had a mobile beside them.
    pub fn catch_up(&mut self, world: &World, query: &mut Query, request: &Request) {
        let mut again = std::mem::take(&mut self.again);
        again.append(&mut self.crowded);
        again.sort_unstable();
        again.dedup();
        for at in again.drain(..) {
            if self.table.is_crowded() {
                self.grow();
            }
            if let Some(&node) = self.table.get(at).filter(|node| node.is_expanded) {
                self.expand(world, query, request, &node);
            }
        }
        self.again = again;
    }

    /// The way to a position that has been reached.
    pub fn route_to(&self, end: Position, request: &Request) -> Route {
        let most = self.table.get(end).map_or(0, |node| node.cost / cost_of(Direction::North));
        let (mut steps, mut to) = (Vec::with_capacity(most as usize), end);
        while let Some(node) = self.table.get(to).filter(|node| node.cost > 0) {
            steps.push(Step { direction: node.via, to });
            to = to.cell().neighbour(node.via.opposite()).at(node.from_z);
        }
        steps.reverse();
        Route::new(*request, steps)
    }
}

/// The cost of the way from a cell to an area over open ground.
#[inline(always)]
pub(crate) fn estimate(from: Cell, to: Area) -> u32 {
    let dx = (to.first.x - from.x).max(from.x - to.last.x).max(0) as u32;
    let dy = (to.first.y - from.y).max(from.y - to.last.y).max(0) as u32;
    let (straight, diagonal) = (cost_of(Direction::North), cost_of(Direction::NorthEast));
    straight * dx.max(dy) + (diagonal - straight) * dx.min(dy)
}
