//! One level of the graph: a grid of squares, each with its nodes and the edges that leave them.

use std::sync::Arc;

use swb_format::{CellIndex, ChunkPos};
use swb_rules::{Cell, MapSize, Position};

use super::layout::{BLOCK_OVERHEAD, Layout};

/// Squares of one level along the side of a square of the next.
pub(super) const FAN: u32 = 4;

#[derive(Clone)]
pub(crate) struct Level {
    columns: u32,
    rows: u32,
    /// Row by row. A square with no nodes is `None`.
    squares: Vec<Option<Box<Square>>>,
}

#[derive(Clone)]
pub(crate) struct Square {
    /// Above the sectors, an edge within the square always leads to a node with a lower number.
    pub nodes: Box<[Node]>,
    /// In order of the node that they leave.
    edges: Box<[Edge]>,
    /// A sector's positions. The squares above have none.
    layout: Option<Arc<Layout>>,
}

/// A square's number in its level, and a node's in that square.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId {
    pub square: u32,
    pub node: u32,
}

/// Positions that can all reach one another.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    /// How many.
    pub size: u32,
    /// One of them, well inside if there is room.
    place: (u16, u16, i16),
    /// The sides of the square on which it has a position.
    pub(super) sides: Sides,
    /// Whether it is passed up, to be part of a node of the next level.
    pub(super) is_passed_up: bool,
    /// That node, if it is.
    pub(super) parent: u32,
    /// Where its edges end among the square's.
    edges_end: u32,
}

/// A bit each for west, east, north and south.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sides(pub u8);

impl Sides {
    /// The sides that a column and a row lie on, in a square of so many along each side.
    pub fn at(x: u32, y: u32, side: u32) -> Self {
        Self(u8::from(x == 0) | u8::from(x == side - 1) << 1 | u8::from(y == 0) << 2 | u8::from(y == side - 1) << 3)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    /// How far east and south the square that it leads to is: -1, 0 or 1.
    pub offset: (i8, i8),
    pub node: u32,
    /// Between patches, about what it costs to go from the place of one to the place of the other. Otherwise 0.
    pub cost: u16,
}

impl Node {
    pub(super) fn new(place: Position) -> Self {
        let place = (place.x as u16, place.y as u16, place.z);
        Self { size: 0, place, sides: Sides::default(), is_passed_up: true, parent: 0, edges_end: 0 }
    }

    /// The same patch in another sector.
    pub(super) fn moved_to(self, sector: ChunkPos) -> Self {
        let place = sector.cell(CellIndex::of(self.place().cell())).at(self.place.2);
        Self { place: Self::new(place).place, ..self }
    }

    #[inline]
    pub fn place(&self) -> Position {
        Position::new(self.place.0.into(), self.place.1.into(), self.place.2)
    }
}

impl Square {
    /// A square with no edges yet, or `None` if it has no nodes.
    pub(super) fn new(nodes: &[Node], layout: Option<Arc<Layout>>) -> Option<Box<Self>> {
        (!nodes.is_empty()).then(|| Box::new(Self { nodes: nodes.into(), edges: Box::default(), layout }))
    }

    /// The same square with these edges, each given with the node that it leaves. Of repeats, the cheapest is kept.
    pub(super) fn with_edges(&self, edges: &mut Vec<(u32, Edge)>) -> Self {
        edges.sort_unstable();
        edges.dedup_by_key(|(from, edge)| (*from, edge.offset, edge.node));
        let mut nodes = self.nodes.clone();
        for (number, node) in (0..).zip(&mut nodes) {
            node.edges_end = edges.partition_point(|&(from, _)| from <= number) as u32;
        }
        Self { nodes, edges: edges.iter().map(|&(_, edge)| edge).collect(), layout: self.layout.clone() }
    }

    #[inline]
    pub fn edges(&self, node: u32) -> &[Edge] {
        let start = node.checked_sub(1).map_or(0, |before| self.nodes[before as usize].edges_end);
        &self.edges[start as usize..self.nodes[node as usize].edges_end as usize]
    }

    /// The nodes of this same square that a node has edges to.
    pub(super) fn inner_edges(&self, node: u32) -> impl Iterator<Item = usize> {
        self.edges(node).iter().filter(|edge| edge.offset == (0, 0)).map(|edge| edge.node as usize)
    }

    #[inline]
    pub fn layout(&self) -> &Layout {
        self.layout.as_deref().expect("only a sector is asked for its layout")
    }

    pub(super) fn bytes(&self) -> usize {
        let own = size_of::<Self>() + size_of_val(&*self.nodes) + size_of_val(&*self.edges) + 3 * BLOCK_OVERHEAD;
        own + self.layout.as_deref().map_or(0, Layout::bytes)
    }
}

impl Level {
    /// Empty levels for a map: its sectors, and at least one more.
    pub(super) fn all(size: MapSize) -> Vec<Self> {
        let new = |columns: u32, rows: u32| Self { columns, rows, squares: vec![None; (columns * rows) as usize] };
        let (columns, rows) = ChunkPos::grid(size);
        let mut levels = vec![new(columns.into(), rows.into())];
        while let [.., last] = &levels[..]
            && (levels.len() < 2 || last.len() > 1)
        {
            levels.push(new(last.columns.div_ceil(FAN), last.rows.div_ceil(FAN)));
        }
        levels
    }

    /// The number of squares, empty ones included.
    pub fn len(&self) -> usize {
        self.squares.len()
    }

    #[inline]
    pub fn get(&self, square: u32) -> Option<&Square> {
        self.squares.get(square as usize)?.as_deref()
    }

    pub(super) fn get_mut(&mut self, square: u32) -> &mut Option<Box<Square>> {
        &mut self.squares[square as usize]
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> Option<&Node> {
        self.get(id.square)?.nodes.get(id.node as usize)
    }

    /// The edges that leave a node, each with the node that it leads to.
    #[inline]
    pub fn edges(&self, id: NodeId) -> impl Iterator<Item = (NodeId, Edge)> {
        let square = self.get(id.square).filter(|square| (id.node as usize) < square.nodes.len());
        square.map_or(&[][..], |square| square.edges(id.node)).iter().map(move |&edge| {
            let step = i32::from(edge.offset.1) * self.columns as i32 + i32::from(edge.offset.0);
            (NodeId { square: id.square.wrapping_add_signed(step), node: edge.node }, edge)
        })
    }

    /// A square's nodes.
    pub(super) fn nodes(&self, square: u32) -> impl Iterator<Item = (NodeId, &Node)> {
        let nodes = self.get(square).map_or(&[][..], |square| &square.nodes);
        (0..).map(move |node| NodeId { square, node }).zip(nodes)
    }

    /// The number of the square in a column and a row, if there is one.
    #[inline]
    pub(super) fn number(&self, x: u32, y: u32) -> Option<u32> {
        (x < self.columns && y < self.rows).then(|| y * self.columns + x)
    }

    /// The number of a cell's sector.
    #[inline]
    pub fn sector_of(&self, cell: Cell) -> Option<u32> {
        self.number((cell.x >> 4) as u32, (cell.y >> 4) as u32)
    }

    /// The column and the row of a square.
    #[inline]
    pub(super) fn coordinates(&self, square: u32) -> (u32, u32) {
        (square % self.columns, square / self.columns)
    }

    /// A square and its neighbours.
    pub(super) fn around(&self, square: u32) -> impl Iterator<Item = u32> {
        let (x, y) = self.coordinates(square);
        (0..9).filter_map(move |at| self.number((x + at % 3).wrapping_sub(1), (y + at / 3).wrapping_sub(1)))
    }

    /// The squares of the level `below` that make up one of this level.
    pub(super) fn parts(&self, square: u32, below: &Self) -> impl Iterator<Item = u32> {
        let (x, y) = self.coordinates(square);
        (0..FAN * FAN).filter_map(move |at| below.number(x * FAN + at % FAN, y * FAN + at / FAN))
    }

    /// The square of the level `above` that one of this level is part of.
    #[inline]
    pub(super) fn square_above(&self, square: u32, above: &Self) -> u32 {
        let (x, y) = self.coordinates(square);
        y / FAN * above.columns + x / FAN
    }

    /// The node of the level `above` that a node is part of, if it is passed up.
    #[inline]
    pub(super) fn parent(&self, id: NodeId, above: &Self) -> Option<NodeId> {
        let node = self.node(id).filter(|node| node.is_passed_up)?;
        Some(NodeId { square: self.square_above(id.square, above), node: node.parent })
    }
}
