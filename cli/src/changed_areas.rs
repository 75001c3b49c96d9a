//! Gathers the changes of sectors that touch into areas, for `swb diff` and the viewer.

use std::collections::BTreeMap;

use swb_shard::{Area, Cell, ChunkPos};

/// The changed cells of one sector, or of several that touch.
#[derive(Clone, Copy)]
pub struct ChangedArea {
    pub bounds: Area,
    pub cells: usize,
    pub sectors: usize,
}

impl ChangedArea {
    /// The area of these cells of a sector. With none, its bounds are the sector's.
    pub fn of(sector: ChunkPos, cells: impl Iterator<Item = Cell>) -> Self {
        let mut count = 0;
        let bounds = cells.inspect(|_| count += 1).map(|cell| Area::around(cell, 0)).reduce(Area::joined);
        Self { bounds: bounds.unwrap_or(sector.area()), cells: count, sectors: 1 }
    }
}

/// Joins the areas of sectors that share a side or a corner. They come in the order of their first sectors.
pub fn join_touching(mut left: BTreeMap<ChunkPos, ChangedArea>) -> Vec<ChangedArea> {
    let around = |line: u16| line.saturating_sub(1)..=line + 1;
    let mut areas = Vec::new();
    while let Some((first, mut area)) = left.pop_first() {
        let mut to_visit = vec![first];
        while let Some(ChunkPos { x, y }) = to_visit.pop() {
            for next in around(y).flat_map(|y| around(x).map(move |x| ChunkPos::new(x, y))) {
                let Some(more) = left.remove(&next) else { continue };
                area.bounds = area.bounds.joined(more.bounds);
                area.cells += more.cells;
                area.sectors += more.sectors;
                to_visit.push(next);
            }
        }
        areas.push(area);
    }
    areas
}
