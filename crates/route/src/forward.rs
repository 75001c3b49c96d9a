//! A* from the start.
//!
//! When the world changes during a pause, the search takes in every step that has become possible, but does not remove
//! those that no longer are. So its costs can be too low, and never too high. If its queue empties there is no route. A
//! route that it finds must be checked, and is a cheapest one if it can still be walked.

use swb_rules::{Area, Cell, Direction, Position};
use swb_runtime::{Query, World};

use crate::{
    Request, Route, Step,
    queue::Queue,
    route::{cost_of, estimate},
    source::Source,
    table::{Node, Table},
};

/// Why the search has stopped for now.
pub(crate) enum Stop {
    /// This position meets the goal.
    Reached(Position),
    /// No position is left that could lead to the goal within the greatest cost.
    RanDry,
    /// It has used its allowance.
    Spent,
}

pub(crate) struct Forward {
    pub table: Table,
    queue: Queue,
    /// The goal's cells.
    target: Area,
    /// The expanded position with the least estimate still to go, and that estimate.
    pub nearest: (Position, u32),
    /// Expanded positions whose steps may have changed.
    again: Vec<Position>,
}

impl Forward {
    pub fn new() -> Self {
        Self {
            table: Table::new(),
            queue: Queue::default(),
            target: Area::around(Cell::default(), 0),
            nearest: (Position::default(), 0),
            again: Vec::new(),
        }
    }

    /// Starts afresh. The start must be on the map or next to it.
    pub fn begin(&mut self, start: Position, target: Area) {
        let estimate = estimate(start.cell(), target);
        (self.target, self.nearest) = (target, (start, estimate));
        self.table.reset(start.cell());
        self.queue.reset(estimate);
        self.again.clear();
        self.queue.push(estimate, self.table.insert_start(start));
    }

    /// Expands up to `allowance` positions, and subtracts those that it has expanded.
    pub fn advance(
        &mut self,
        source: &mut impl Source,
        query: &mut Query,
        request: &Request,
        allowance: &mut u32,
    ) -> Stop {
        if request.has_limits() {
            self.run::<true>(source, query, request, allowance)
        } else {
            self.run::<false>(source, query, request, allowance)
        }
    }

    /// It is compiled twice, so that a request with no limits pays nothing for them.
    #[inline(never)]
    fn run<const HAS_LIMITS: bool>(
        &mut self,
        source: &mut impl Source,
        query: &mut Query,
        request: &Request,
        allowance: &mut u32,
    ) -> Stop {
        let (mut left, max_cost) = (*allowance, request.max_cost.filter(|_| HAS_LIMITS).unwrap_or(u32::MAX));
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
            // At each stop the position goes back in the queue, since a change in the world can make the search go on.
            if total > max_cost {
                self.queue.push(total, slot);
                break Stop::RanDry;
            }
            if to_go == 0 && request.goal.is_met(at) {
                self.queue.push(total, slot);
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
            source.prepare(at.cell(), 1);
            self.expand::<HAS_LIMITS>(source.world(), query, request, &node);
        };
        *allowance = left;
        stop
    }

    #[inline(always)]
    fn expand<const HAS_LIMITS: bool>(&mut self, world: &World, query: &mut Query, request: &Request, node: &Node) {
        let at = node.position();
        let steps =
            if HAS_LIMITS { request.steps(world, query, at) } else { request.steps_without_limits(world, query, at) };
        self.table.relax(node, &steps, |direction, cost, slot| {
            let (dx, dy) = direction.offset();
            self.queue.push(cost + estimate(Cell::new(at.x + dx, at.y + dy), self.target), slot);
        });
    }

    /// Doubles the table. That moves every node, so the queue is filled again.
    #[cold]
    fn grow(&mut self) {
        self.table.grow();
        self.queue.reset(self.queue.current());
        for (slot, node) in self.table.iter().filter(|(_, node)| !node.is_expanded) {
            self.queue.push(node.cost + estimate(node.position().cell(), self.target), slot);
        }
    }

    /// Whether a position in an area can have been expanded. It cannot if every route through the area would cost more
    /// than those that the search has looked at so far.
    pub fn may_have_expanded(&self, start: Position, area: Area) -> bool {
        let Area { first, last } = area;
        let exit = Cell::new(self.target.first.x.clamp(first.x, last.x), self.target.first.y.clamp(first.y, last.y));
        estimate(start.cell(), area) + estimate(exit, self.target) <= self.queue.current()
    }

    /// Notes the expanded positions of an area whose steps may have changed.
    pub fn mark_changed(&mut self, area: Area) {
        let nodes = area.cells().flat_map(|cell| self.table.on_cell(cell));
        self.again.extend(nodes.filter(|node| node.is_expanded).map(Node::position));
    }

    /// Expands the positions noted by [`Forward::mark_changed`] again, to take in their new steps.
    pub fn catch_up(&mut self, world: &World, query: &mut Query, request: &Request) {
        let mut again = std::mem::take(&mut self.again);
        again.sort_unstable();
        again.dedup();
        for at in again.drain(..) {
            if self.table.is_crowded() {
                self.grow();
            }
            if let Some(&node) = self.table.get(at).filter(|node| node.is_expanded) {
                self.expand::<true>(world, query, request, &node);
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
