//! Finds the edges that leave a sector's patches.

use swb_format::{CellIndex, ChunkPos, SIDE};
use swb_rules::{Area, Cell, Direction, Directions};

use super::level::{Edge, Level, Square};
use crate::{forward::estimate, route::cost_of};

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
                    add(edges, from, Edge { offset, node, cost: cost as u16 });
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
fn add(edges: &mut Vec<(u32, Edge)>, from: u32, edge: Edge) {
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
