//! The positions that a search has reached, each with the cheapest way to it so far.
//!
//! This is a hash table with open addressing. A position's first choice of slot, its *home*, is `y * row + x` modulo the
//! table's size, so the table is laid out like the map: the homes of a cell's eight neighbours lie in three short runs,
//! which are quick to read. If the home is taken, by another floor of the cell or by a distant cell, the position tries
//! the slots after it at a fixed interval, the *jump*.
//!
//! The table is never cleared. Each search has a higher number than the last, its *era*, which is part of every key, and
//! a slot with a key from an earlier era counts as vacant.

use std::hint::select_unpredictable;

use swb_rules::{Cell, Direction, Directions, Position, Steps};

use crate::route::cost_of;

/// A search begins with 2 to this power of slots.
const FIRST_BITS: u32 = 16;

/// From its high bits to its low, a key holds the era, y + 1, x + 1 and z. The 1 is added because a route may start just
/// off the map.
const X_SHIFT: u32 = 16;
const Y_SHIFT: u32 = 33;
const ERA_SHIFT: u32 = 50;

/// A node's index in the table. It is valid until the table grows or is reset.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(u32);

/// A position that has been reached, which is packed into its `key`.
#[derive(Debug, Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct Node {
    key: u64,
    /// The cost of the cheapest way here so far.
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
        let field = |shift: u32| (self.key >> shift) as i32 & ((1 << (Y_SHIFT - X_SHIFT)) - 1);
        Position::new(field(X_SHIFT) - 1, field(Y_SHIFT) - 1, self.key as i16)
    }
}

/// What a step in one direction adds to a position's key, to its home and to its cost.
#[derive(Clone, Copy, Default)]
struct Stride {
    key: u64,
    home: u32,
    cost: u32,
}

pub(crate) struct Table {
    /// Only the first `mask + 1` are in use. The rest are kept from earlier, larger searches.
    nodes: Vec<Node>,
    /// Holds the nodes while the table grows. It is kept so that the next growth need not allocate.
    moving: Vec<Node>,
    /// The era, shifted to its place in a key.
    era: u64,
    start: Cell,
    /// Added to every home, to put the start in the middle of the table. Short searches then all use the same memory,
    /// which stays in the processor's cache.
    shift: u32,
    /// The number of slots in use, less 1. That number is a power of two.
    mask: u32,
    /// How far apart the homes of a cell and of the cell south of it are: about the square root of the number of slots.
    row: u32,
    jump: u32,
    strides: [Stride; 8],
    len: u32,
}

impl Table {
    pub fn new() -> Self {
        let (nodes, moving, start, strides) = Default::default();
        let mut table = Self { nodes, moving, era: 0, start, shift: 0, mask: 0, row: 0, jump: 0, strides, len: 0 };
        table.reset(start);
        table
    }

    pub fn reset(&mut self, start: Cell) {
        self.start = start;
        self.begin_era(FIRST_BITS);
    }

    /// Empties the table by starting a new era, and gives it 2 to the power of `bits` slots. Only when the era's bits
    /// overflow are the slots really cleared.
    fn begin_era(&mut self, bits: u32) {
        self.len = 0;
        self.era = self.era.checked_add(1 << ERA_SHIFT).unwrap_or_else(|| {
            self.nodes.fill(Node::VACANT);
            1 << ERA_SHIFT
        });
        if self.mask != (1 << bits) - 1 {
            self.resize(bits);
        }
        // `home` adds `shift`, so the old one must go before the new one is worked out.
        self.shift = 0;
        self.shift = (self.mask / 2).wrapping_sub(self.home(self.start));
    }

    fn resize(&mut self, bits: u32) {
        if self.nodes.len() < 1 << bits {
            // The old table is freed first, so that the two are never in memory together.
            self.nodes = Vec::new();
            self.nodes = vec![Node::VACANT; 1 << bits];
        }
        self.mask = (1 << bits) - 1;
        // A row is not a power of two long, or the cells of a column would compete for one set of the processor's cache.
        self.row = (1 << (bits / 2)) + 12;
        // The jump is odd, so that it visits every slot in the end. It is the table's size over the golden ratio, so that
        // it soon leaves a filled region.
        self.jump = 0x9E37_79B9 >> (32 - bits) | 1;
        self.strides = Direction::ALL.map(|direction| {
            let (dx, dy) = direction.offset();
            Stride { key: key_stride(direction), home: (dx + dy * self.row as i32) as u32, cost: cost_of(direction) }
        });
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    /// Whether it is half full. The caller must then call `grow`, since nothing else keeps slots vacant.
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
            let (slot, key) = self.find(node.position());
            self.nodes[slot] = Node { key, ..*node };
        }
        (self.len, self.moving) = (moving.len() as u32, moving);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Slot, &Node)> {
        (0..=self.mask).map(Slot).zip(&self.nodes).filter(|(_, node)| node.key >= self.era)
    }

    #[inline(always)]
    pub fn node_mut(&mut self, slot: Slot) -> &mut Node {
        &mut self.nodes[slot.0 as usize]
    }

    pub fn get(&self, at: Position) -> Option<&Node> {
        let (slot, key) = self.find(at);
        Some(&self.nodes[slot]).filter(|node| node.key == key)
    }

    /// The nodes on every floor of a cell.
    pub fn on_cell(&self, cell: Cell) -> impl Iterator<Item = &Node> {
        let slots = std::iter::successors(Some(self.home(cell)), |slot| Some(slot.wrapping_add(self.jump)));
        let run = slots.map(|slot| &self.nodes[(slot & self.mask) as usize]).take_while(|node| node.key >= self.era);
        run.filter(move |node| node.position().cell() == cell)
    }

    /// Puts the start in an empty table.
    pub fn insert_start(&mut self, start: Position) -> Slot {
        let (slot, key) = self.find(start);
        (self.nodes[slot], self.len) = (Node { key, ..Node::VACANT }, 1);
        Slot(slot as u32)
    }

    /// Tries each step from a node. Where the step is the cheapest way yet to its landing, records it and calls
    /// `improved` with the step's direction, the landing's new cost and its slot.
    #[inline(always)]
    pub fn relax(&mut self, from: &Node, steps: &Steps, mut improved: impl FnMut(Direction, u32, Slot)) {
        // `base` is the node's key without its height. Adding a stride and a landing's height gives that landing's key.
        let (home, base, heights) =
            (self.home(from.position().cell()), from.key >> X_SHIFT << X_SHIFT, steps.heights());
        let promising = self.promising(home, base, from.cost, heights).unwrap_or(Directions::ALL);
        let nodes = &mut self.nodes[..=self.mask as usize];
        for via in steps.only(promising).open().iter() {
            let stride = self.strides[via.index()];
            let (key, cost) =
                (base.wrapping_add(stride.key) + u64::from(heights[via.index()] as u16), from.cost + stride.cost);
            let slot = probe(nodes, home.wrapping_add(stride.home), self.jump, key, self.era);
            let is_known = nodes[slot].key == key;
            if !is_known | (cost < nodes[slot].cost) {
                nodes[slot] = Node { key, cost, from_z: from.key as i16, via, is_expanded: false };
                self.len += u32::from(!is_known);
                improved(via, cost, Slot(slot as u32));
            }
        }
    }

    /// The directions that [`Table::relax`] needs to try. Most steps land on a position that is in its home slot and
    /// already has as cheap a way to it, and this rules those out without a branch that the processor could mispredict.
    /// `None` if the neighbours' homes wrap round the table's end.
    #[inline(always)]
    fn promising(&self, home: u32, base: u64, cost: u32, heights: &[i16; 8]) -> Option<Directions> {
        let row = self.row as usize;
        let around = self.nodes.get(((home & self.mask) as usize).checked_sub(row + 1)?..)?.get(..2 * row + 3)?;
        let rows: [&[Node; 3]; 3] = [around.first_chunk()?, around[row..].first_chunk()?, around.last_chunk()?];
        let mut promising = 0_u32;
        for direction in Direction::ALL.into_iter().rev() {
            let (dx, dy) = direction.offset();
            let there = &rows[(dy + 1) as usize][(dx + 1) as usize];
            let key = base.wrapping_add(key_stride(direction)) + u64::from(heights[direction.index()] as u16);
            let known = select_unpredictable(there.key == key, there.cost, u32::MAX);
            promising = promising * 2 + u32::from(cost + cost_of(direction) < known);
        }
        Some(Directions(promising as u8))
    }

    /// A position's slot and its key. If the position is not in the table, the slot is the vacant one where it would go.
    #[inline(always)]
    fn find(&self, at: Position) -> (usize, u64) {
        let key = self.era | ((at.y + 1) as u64) << Y_SHIFT | ((at.x + 1) as u64) << X_SHIFT | u64::from(at.z as u16);
        (probe(&self.nodes[..=self.mask as usize], self.home(at.cell()), self.jump, key, self.era), key)
    }

    /// A cell's home, before it is reduced to the table's size.
    #[inline(always)]
    fn home(&self, cell: Cell) -> u32 {
        (cell.y as u32).wrapping_mul(self.row).wrapping_add(cell.x as u32).wrapping_add(self.shift)
    }
}

#[inline(always)]
fn key_stride(direction: Direction) -> u64 {
    let (dx, dy) = direction.offset();
    ((i64::from(dx) << X_SHIFT) + (i64::from(dy) << Y_SHIFT)) as u64
}

/// The first slot from `home` on that has this key or is vacant.
#[inline(always)]
fn probe(nodes: &[Node], home: u32, jump: u32, key: u64, era: u64) -> usize {
    let mask = nodes.len() - 1;
    let mut slot = home as usize & mask;
    // "Vacant" and "has the key" are tested as one, since the processor cannot predict which of them ends the loop.
    while select_unpredictable(nodes[slot].key == key, 0, nodes[slot].key) >= era {
        slot = (slot + jump as usize) & mask;
    }
    slot
}
