//! Makes a square's nodes and edges: patches for a sector, and groups of nodes for the levels above.

use petgraph::{algo::kosaraju_scc, graph::DiGraph};
use swb_format::{CELLS, CellIndex, ChunkPos, SIDE};
use swb_rules::{Area, Cell, Direction, Directions};

use super::{
    layout::{Draft, refill},
    level::{Edge, FAN, Level, Node, NodeId, Sides, Square},
};
use crate::route::{cost_of, estimate};

/// The way from a patch's place to any of its positions is at most so many steps longer than on open ground.
const DETOUR: u16 = 2;

const NO_PATCH: u16 = u16::MAX;

/// Splits a sector's positions into patches.
///
/// A patch grows from one position, its *place*, by steps that can be taken both ways. So all its positions can reach
/// one another. It takes in only positions to which the way is nearly straight. So the distance between two places is a
/// fair guess at the cost of walking it, even in a maze, and fast routes rely on that.
pub(super) struct Splitter {
    /// Every cell, the nearest to the sector's middle first. Places are tried in this order, so that on open ground they
    /// form a regular grid.
    middle_first: Vec<CellIndex>,
    /// The growing patch's spots, each with the number of steps to it.
    queue: Vec<(usize, u16)>,
    /// A bit for each cell whose lowest position is in no patch yet, with an empty ring round them.
    free: [u32; SIDE + 2],
}

impl Splitter {
    pub fn new() -> Self {
        let mut middle_first: Vec<_> = CellIndex::all().collect();
        let from_middle = |line: usize| line.abs_diff(SIDE / 2).pow(2);
        middle_first.sort_by_key(|cell| from_middle(cell.get() % SIDE) + from_middle(cell.get() / SIDE));
        Self { middle_first, queue: Vec::new(), free: [0; _] }
    }

    /// Gives each of a draft's positions its patch, and returns the patches.
    pub fn split(&mut self, sector: ChunkPos, draft: &mut Draft) -> Vec<Node> {
        refill(&mut draft.patches, draft.cells.len(), NO_PATCH);
        self.free = std::array::from_fn(|row| if (1..=SIDE).contains(&row) { 0xFFFF << 1 } else { 0 });
        let mut patches = Vec::new();
        for turn in 0..draft.cells.len() {
            let spot = if turn < CELLS { self.middle_first[turn].get() } else { turn };
            if let (Some(z), NO_PATCH) = (draft.heights[spot], draft.patches[spot]) {
                let mut patch = Node::new(sector.cell(draft.cells[spot]).at(z));
                self.grow(draft, spot, patches.len() as u16);
                for &(member, _) in &self.queue {
                    let (x, y) = coordinates(draft.cells[member]);
                    patch.sides.0 |= Sides::at(x.into(), y.into(), SIDE as u32).0;
                }
                patch.size = self.queue.len() as u32;
                patches.push(patch);
            }
        }
        patches
    }

    fn grow(&mut self, draft: &mut Draft, place: usize, patch: u16) {
        let (place_x, place_y) = coordinates(draft.cells[place]);
        self.queue.clear();
        self.take(draft, place, patch, 0);
        let mut done = 0;
        while let Some(&(from, steps)) = self.queue.get(done) {
            done += 1;
            let to_upper = draft.to_upper(from).0;
            for direction in Directions(draft.steps[from].0 & self.free_around(draft.cells[from]).0 | to_upper).iter() {
                let (to, back) = (draft.landing(from, direction), direction.opposite());
                let (x, y) = coordinates(draft.cells[to]);
                if draft.patches[to] == NO_PATCH
                    && draft.steps[to].contains(back)
                    && draft.landing(to, back) == from
                    && steps < x.abs_diff(place_x).max(y.abs_diff(place_y)) + DETOUR
                {
                    self.take(draft, to, patch, steps + 1);
                }
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, draft: &mut Draft, spot: usize, patch: u16, steps: u16) {
        draft.patches[spot] = patch;
        self.queue.push((spot, steps));
        if spot < CELLS {
            self.free[spot / SIDE + 1] &= !(2 << (spot % SIDE));
        }
    }

    /// The neighbours in the sector whose lowest position is in no patch yet.
    #[inline(always)]
    fn free_around(&self, cell: CellIndex) -> Directions {
        let square = (0..3)
            .fold(0, |square, dy| square | (self.free[cell.get() / SIDE + dy] >> (cell.get() % SIDE) & 7) << (3 * dy));
        Directions(WAYS[square as usize])
    }
}

/// For a square of nine cells, given as bits row by row, the directions of those that are set from the middle one.
static WAYS: [u8; 512] = {
    let (mut ways, mut entry) = ([0; 512], 0);
    while entry < 512 * 8 {
        let (square, direction) = (entry / 8, Direction::ALL[entry % 8]);
        let (dx, dy) = direction.offset();
        ways[square] |= ((square >> (4 + 3 * dy + dx) & 1) << direction.index()) as u8;
        entry += 1;
    }
    ways
};

fn coordinates(cell: CellIndex) -> (u16, u16) {
    ((cell.get() % SIDE) as u16, (cell.get() / SIDE) as u16)
}

/// A step most often repeats the edge of one of the last few, and is then merged with it at once.
const RECENT: usize = 4;

/// Appends an edge for the steps from each of a sector's patches into each other patch. There may be repeats.
pub(super) fn link_patches(sectors: &Level, number: u32, square: &Square, edges: &mut Vec<(u32, Edge)>) {
    let (layout, (x, y)) = (square.layout(), sectors.coordinates(number));
    let sector = ChunkPos::new(x as u16, y as u16);
    let neighbours: [[Option<&Square>; 3]; 3] =
        [-16, 0, 16].map(|dy| [-16, 0, 16].map(|dx| sectors.get(sectors.sector_of(sector.origin().offset(dx, dy))?)));
    if neighbours.as_flattened().iter().all(|square| square.is_some_and(|square| square.layout().is_open_plain())) {
        return edges.extend(Direction::ALL.map(|direction| {
            let (dx, dy) = direction.offset();
            (0, Edge { offset: (dx as i8, dy as i8), node: 0, cost: (SIDE as u32 * cost_of(direction)) as u16 })
        }));
    }
    let mixed = layout.mixed_cells();
    for index in mixed.with_border().cells() {
        let cell = sector.cell(index);
        let ways = if mixed.contains(index) { Directions::ALL } else { ways_out(cell) };
        for spot in layout.spots(index) {
            let from = layout.patch(spot);
            let cost_here = cost_to_place(cell, square, from);
            for direction in Directions(layout.steps(spot).0 & ways.0).iter() {
                let to = cell.neighbour(direction);
                let offset = (((to.x >> 4) - x as i32) as i8, ((to.y >> 4) - y as i32) as i8);
                let Some(next) = neighbours[(offset.1 + 1) as usize][(offset.0 + 1) as usize] else { continue };
                let Some(landing) = layout.landing(spot, direction, next.layout(), CellIndex::of(to)) else { continue };
                let node = next.layout().patch(landing);
                if (offset, node) != ((0, 0), from) {
                    let cost = cost_here + cost_of(direction) + cost_to_place(to, next, node);
                    add_edge(edges, from, Edge { offset, node, cost: cost as u16 });
                }
            }
        }
    }
}

#[inline(always)]
fn cost_to_place(cell: Cell, square: &Square, patch: u32) -> u32 {
    let place = square.nodes[patch as usize].place().cell();
    estimate(cell, Area { first: place, last: place })
}

#[inline(always)]
fn add_edge(edges: &mut Vec<(u32, Edge)>, from: u32, edge: Edge) {
    let is_same = |it: &&mut (u32, Edge)| (it.0, it.1.offset, it.1.node) == (from, edge.offset, edge.node);
    match edges.iter_mut().rev().take(RECENT).find(is_same) {
        Some((_, known)) => known.cost = known.cost.min(edge.cost),
        None => edges.push((from, edge)),
    }
}

/// The directions in which a step from a cell leaves its sector.
fn ways_out(cell: Cell) -> Directions {
    const NORTH: u8 = 0b1000_0011;
    let (x, y) = (cell.x & 15, cell.y & 15);
    let on_sides = [y == 0, x == 15, y == 15, x == 0];
    Directions((0..4).filter(|&side| on_sides[side]).fold(0, |ways, side| ways | NORTH.rotate_left(2 * side as u32)))
}

/// A square's nodes, and which of them each node below belongs to.
pub(super) struct Grouping {
    pub nodes: Vec<Node>,
    pub parents: Vec<(NodeId, u32)>,
}

/// Makes a square from the 4 x 4 below it.
///
/// Nodes that can reach one another within the square become one. Such a group can be part of a larger one, or of a way
/// through the square, only if it can be reached from the square's sides and leads back to them. Only then is it passed
/// up, which keeps the higher levels small however many rooms and roofs a map has.
pub(super) fn group(below: &Level, level: &Level, square: u32) -> Grouping {
    // These are in order, so a node's index can be found by searching.
    let members: Vec<_> = passed_up(below, level, square).collect();
    let mut graph = DiGraph::<(), ()>::with_capacity(members.len(), 8 * members.len());
    let indexes: Vec<_> = members.iter().map(|_| graph.add_node(())).collect();
    for (&(id, _), &from) in members.iter().zip(&indexes) {
        for to in below.edges(id).filter_map(|(to, _)| members.binary_search_by_key(&to, |member| member.0).ok()) {
            graph.add_edge(from, indexes[to], ());
        }
    }

    // A group comes after every other that it leads to.
    let groups = kosaraju_scc(&graph);
    let (mut nodes, mut parents) = (Vec::new(), members.iter().map(|&(id, _)| (id, 0)).collect::<Vec<_>>());
    for (number, group) in (0..).zip(&groups) {
        nodes.push(merge(below, group.iter().map(|member| members[member.index()])));
        for member in group {
            parents[member.index()].1 = number;
        }
    }
    let onward =
        |group: usize| groups[group].iter().flat_map(|&it| graph.neighbors(it)).map(|to| parents[to.index()].1);
    let mut is_entered: Vec<_> = nodes.iter().map(|node| node.sides != Sides::default()).collect();
    let mut leads_out = is_entered.clone();
    for group in 0..groups.len() {
        leads_out[group] |= onward(group).any(|to| leads_out[to as usize]);
    }
    for group in (0..groups.len()).rev() {
        if is_entered[group] {
            onward(group).for_each(|to| is_entered[to as usize] = true);
        }
        nodes[group].is_passed_up = is_entered[group] && leads_out[group];
    }
    Grouping { nodes, parents }
}

/// Appends the edges of a square's nodes, which are those of their members. There may be repeats.
pub(super) fn link_groups(below: &Level, level: &Level, square: u32, edges: &mut Vec<(u32, Edge)>) {
    let (x, y) = level.coordinates(square);
    for (id, member) in passed_up(below, level, square) {
        let (column, row) = below.coordinates(id.square);
        for (to, Edge { offset: (dx, dy), .. }) in below.edges(id) {
            let Some(target) = below.node(to).filter(|target| target.is_passed_up) else { continue };
            let offset =
                |line: u32, step: i8, own: u32| (line.wrapping_add_signed(step.into()) / FAN).wrapping_sub(own) as i8;
            let edge = Edge { offset: (offset(column, dx, x), offset(row, dy, y)), node: target.parent, cost: 0 };
            if (edge.offset, edge.node) != ((0, 0), member.parent) {
                edges.push((member.parent, edge));
            }
        }
    }
}

fn passed_up<'a>(below: &'a Level, level: &'a Level, square: u32) -> impl Iterator<Item = (NodeId, &'a Node)> {
    level.parts(square, below).flat_map(|part| below.nodes(part)).filter(|(_, node)| node.is_passed_up)
}

/// One node for several. Its place is that of the largest.
fn merge<'a>(below: &Level, members: impl Iterator<Item = (NodeId, &'a Node)> + Clone) -> Node {
    let largest = members.clone().max_by_key(|&(id, member)| (member.size, id));
    let mut node = Node::new(largest.map(|(_, member)| member.place()).unwrap_or_default());
    for (id, member) in members {
        let (x, y) = below.coordinates(id.square);
        node.sides.0 |= member.sides.0 & Sides::at(x % FAN, y % FAN, FAN).0;
        node.size = node.size.saturating_add(member.size);
    }
    node
}
