//! The positions that a search has reached.
//!
//! An open-addressed table whose hash keeps the map's layout, wrapped round a torus: a cell's neighbours are at fixed
//! distances from it, in three cache lines. A cell's other floors, and cells that wrap onto it, go a fixed jump further.

use swb_rules::{Cell, Direction, Directions, Position, Steps};

use crate::route::cost_of;

const FIRST_BITS: u32 = 16;

/// A key is the search's number, then z, y + 1 and x + 1: a route may start just off the map.
const Y_SHIFT: u32 = 17;
const Z_SHIFT: u32 = 34;
const ERA_SHIFT: u32 = 50;
const Z_BITS: u64 = 0xFFFF << Z_SHIFT;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(u32);

#[derive(Debug, Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct Node {
    key: u64,
    /// Of the cheapest way here so far.
    pub cost: u32,
    /// The height from which that way's last step was taken.
    pub from_z: i16,
    /// The direction of that step.
    pub via: Direction,
    pub is_expanded: bool,
}

impl Node {
    const VACANT: Self = Self { key: 0, cost: 0, from_z: 0, via: Direction::North, is_expanded: false };

    #[inline(always)]
    pub fn position(&self) -> Position {
        let field = |shift: u32| (self.key >> shift) as i32 & ((1 << Y_SHIFT) - 1);
        Position::new(field(0) - 1, field(Y_SHIFT) - 1, (self.key >> Z_SHIFT) as i16)
    }
}

pub(crate) struct Table {
    nodes: Vec<Node>,
    /// The nodes in transit while the table grows.
    moving: Vec<Node>,
    /// The search's number, as it stands in a key. Any node with another is vacant, so no search clears the table.
    era: u64,
    /// Homes are counted from here, so that one short search after another uses the same memory.
    origin: Cell,
    mask: usize,
    stride: usize,
    len: usize,
}

impl Table {
    pub fn new() -> Self {
        let mut table =
            Self { nodes: Vec::new(), moving: Vec::new(), era: 0, origin: Cell::default(), mask: 0, stride: 0, len: 0 };
        table.reset(Cell::default());
        table
    }

    pub fn reset(&mut self, origin: Cell) {
        self.origin = origin;
        self.begin_era(FIRST_BITS);
    }

    fn begin_era(&mut self, bits: u32) {
        self.era = self.era.checked_add(1 << ERA_SHIFT).unwrap_or_else(|| {
            self.nodes.fill(Node::VACANT);
            1 << ERA_SHIFT
        });
        if self.nodes.len() < 1 << bits {
            self.nodes = Vec::new();
            self.nodes = vec![Node::VACANT; 1 << bits];
        }
        // Off a power of two, so that the cells of a column do not share a cache set.
        (self.mask, self.stride, self.len) = ((1 << bits) - 1, (1 << (bits / 2)) + 12, 0);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.len > self.mask / 2
    }

    /// Doubles the table, which changes every slot.
    pub fn grow(&mut self) {
        let mut moving = std::mem::take(&mut self.moving);
        moving.clear();
        moving.extend(self.iter().map(|(_, node)| *node));
        self.begin_era(self.mask.count_ones() + 1);
        for node in &moving {
            let key = self.key(node.position());
            let slot = self.probe(node.position().cell(), key);
            self.nodes[slot] = Node { key, ..*node };
        }
        (self.len, self.moving) = (moving.len(), moving);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Slot, &Node)> {
        (0..).map(Slot).zip(&self.nodes[..=self.mask]).filter(|(_, node)| node.key >= self.era)
    }

    #[inline(always)]
    pub fn node_mut(&mut self, slot: Slot) -> &mut Node {
        &mut self.nodes[slot.0 as usize]
    }

    pub fn get(&self, at: Position) -> Option<&Node> {
        let key = self.key(at);
        Some(&self.nodes[self.probe(at.cell(), key)]).filter(|node| node.key == key)
    }

    /// The nodes on every floor of a cell.
    pub fn on_cell(&self, cell: Cell) -> impl Iterator<Item = &Node> {
        let slots = std::iter::successors(Some(self.home(cell)), |&slot| Some(self.jump(slot)));
        let run = slots.map(|slot| &self.nodes[slot]).take_while(|node| node.key >= self.era);
        run.filter(move |node| node.position().cell() == cell)
    }

    /// Those of a node's steps that may be the cheapest way yet to where they land. It has no branch to mispredict.
    #[inline(always)]
    pub fn promising(&self, node: &Node, steps: &Steps) -> Directions {
        let (home, base) = (self.home(node.position().cell()), node.key & !Z_BITS);
        let (nodes, heights, mut known) = (&self.nodes[..=self.mask], steps.heights(), 0);
        for direction in Direction::ALL {
            let (dx, dy) = direction.offset();
            let there = &nodes[home.wrapping_add_signed(dx as isize + dy as isize * self.stride as isize) & self.mask];
            let cell_key = base.wrapping_add_signed(i64::from(dx) + (i64::from(dy) << Y_SHIFT));
            let key = cell_key | u64::from(heights[direction.index()] as u16) << Z_SHIFT;
            known |= u8::from((there.key == key) & (there.cost <= node.cost + cost_of(direction))) << direction.index();
        }
        Directions(steps.open().0 & !known)
    }

    /// Records a way to a position, and gives its slot, unless one as cheap is known.
    #[inline(always)]
    pub fn improve(&mut self, at: Position, cost: u32, via: Direction, from_z: i16) -> Option<Slot> {
        let key = self.key(at);
        let slot = self.probe(at.cell(), key);
        let node = &mut self.nodes[slot];
        let is_known = node.key == key;
        if is_known & (node.cost <= cost) {
            return None;
        }
        *node = Node { key, cost, from_z, via, is_expanded: false };
        self.len += usize::from(!is_known);
        Some(Slot(slot as u32))
    }

    /// The slot that has this key, or else the vacant one where it belongs.
    #[inline(always)]
    fn probe(&self, cell: Cell, key: u64) -> usize {
        let mut slot = self.home(cell);
        while (self.nodes[slot].key != key) & (self.nodes[slot].key >= self.era) {
            slot = self.jump(slot);
        }
        slot
    }

    #[inline(always)]
    fn key(&self, at: Position) -> u64 {
        self.era | u64::from(at.z as u16) << Z_SHIFT | ((at.y + 1) as u64) << Y_SHIFT | (at.x + 1) as u64
    }

    #[inline(always)]
    fn home(&self, cell: Cell) -> usize {
        let (dx, dy) = (cell.x - self.origin.x, cell.y - self.origin.y);
        (dx as usize).wrapping_add((dy as usize).wrapping_mul(self.stride)) & self.mask
    }

    /// Odd, so that it visits every slot, and by the golden ratio, so that it soon leaves a filled region.
    #[inline(always)]
    fn jump(&self, slot: usize) -> usize {
        (slot + ((0x9E37_79B9_u32 >> (self.mask as u32).leading_zeros()) as usize | 1)) & self.mask
    }
}
