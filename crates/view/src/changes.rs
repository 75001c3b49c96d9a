//! The cells that a save has changed, and the areas that changed cells make up.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap, HashSet},
};

use rayon::prelude::*;
use swb_format::CellIndex;
use swb_shard::{Area, Cell, ChunkPos, Graph, Query, RegionChange, Terrain, World};

/// A cell has changed if the rules see other ground, tiles or mobiles on it.
pub struct ChangedCells {
    sectors: BTreeMap<ChunkPos, Vec<CellIndex>>,
    /// The changes of sectors that touch, taken together, the most first.
    pub groups: Vec<ChangedArea>,
}

impl ChangedCells {
    /// If `only_terrain` can differ, a sector whose blocks are the same is not looked at cell by cell.
    pub fn between(old: &World, new: &World, only_terrain: bool) -> Self {
        let compare = |[before, after]: &mut [Query; 2], sector: ChunkPos| {
            if only_terrain && has_same_blocks(&**old.terrain(), &**new.terrain(), sector) {
                return None;
            }
            let differs = |&index: &CellIndex| {
                let cell = sector.cell(index);
                let (was, is) = (before.column(old, cell), after.column(new, cell));
                (was.ground != is.ground || was.tiles != is.tiles) && new.size().contains(cell)
            };
            Some((sector, CellIndex::all().filter(differs).collect::<Vec<_>>())).filter(|(_, cells)| !cells.is_empty())
        };
        let all: Vec<_> = ChunkPos::all(new.size()).collect();
        let queries = || [Query::with_cache_limit(0), Query::with_cache_limit(0)];
        let mut sectors: BTreeMap<_, _> = all.into_par_iter().map_init(queries, compare).flatten().collect();

        let [was, is] = [old, new].map(|world| {
            let mobiles = world.scene().mobiles_within(Cell::new(0, 0), u16::MAX.into());
            mobiles.map(|(_, mobile)| mobile.position).collect::<HashSet<_>>()
        });
        for cell in was.symmetric_difference(&is).map(|at| at.cell()).filter(|&cell| new.size().contains(cell)) {
            let (cells, index) = (sectors.entry(ChunkPos::of(cell)).or_default(), CellIndex::of(cell));
            cells.extend((!cells.contains(&index)).then_some(index));
        }
        let mut groups = changed_areas(&mut sectors.iter().map(|(&sector, cells)| (sector, &cells[..])));
        groups.sort_by_key(|area| (Reverse(area.cells), area.bounds.first.y, area.bounds.first.x));
        Self { sectors, groups }
    }

    pub fn count(&self) -> usize {
        self.groups.iter().map(|area| area.cells).sum()
    }

    /// What was cut off or joined between two graphs. Each area's place is beside a changed cell if it has such a place,
    /// since that is where to look for the cause.
    pub fn region_changes(&self, earlier: &Graph, now: &Graph) -> Vec<RegionChange> {
        const MAX_CELLS_TRIED: usize = 20_000;
        let (mut changes, mut places) = (now.changes_since(earlier), HashMap::new());
        let cells = self.sectors.iter().flat_map(|(sector, cells)| cells.iter().map(|&index| sector.cell(index)));
        for cell in cells.take(if changes.is_empty() { 0 } else { MAX_CELLS_TRIED }) {
            for (at, after) in now.positions_in(Area::around(cell, 1)) {
                places.entry((earlier.region_at(at), after)).or_insert(at);
            }
        }
        for change in &mut changes {
            change.place = places.get(&(Some(change.before), change.after)).copied().unwrap_or(change.place);
        }
        changes
    }

    /// Those in the sectors that an area reaches into.
    pub fn near(&self, area: Area) -> impl Iterator<Item = Cell> {
        let near = self.sectors.iter().filter(move |(sector, _)| sector.area().overlap(area).is_some());
        near.flat_map(|(sector, cells)| cells.iter().map(|&index| sector.cell(index)))
    }
}

/// The land to the east and the south counts too, since it has corners of the sector's cells.
fn has_same_blocks(old: &dyn Terrain, new: &dyn Terrain, sector: ChunkPos) -> bool {
    let (mut was, mut is) = (Vec::new(), Vec::new());
    [0, 8, 16].into_iter().flat_map(|dx| [0, 8, 16].map(|dy| (dx, dy))).all(|(dx, dy)| {
        let Some(block) = new.size().block_of(sector.origin().offset(dx, dy)) else { return true };
        if dx.max(dy) < 16 {
            old.statics(block, &mut was);
            new.statics(block, &mut is);
        }
        was == is && old.land(block) == new.land(block)
    })
}

/// The changed cells of one sector, or of several that touch.
#[derive(Clone, Copy)]
pub struct ChangedArea {
    pub bounds: Area,
    pub cells: usize,
    pub sectors: usize,
}

/// Joins the changed cells of sectors that share a side or a corner. The areas come in the order of their first sectors.
pub fn changed_areas(sectors: &mut dyn Iterator<Item = (ChunkPos, &[CellIndex])>) -> Vec<ChangedArea> {
    let area_of = |(sector, cells): (ChunkPos, &[CellIndex])| {
        let bounds = cells.iter().map(|&index| Area::around(sector.cell(index), 0)).reduce(Area::joined)?;
        Some((sector, ChangedArea { bounds, cells: cells.len(), sectors: 1 }))
    };
    let mut left: BTreeMap<_, _> = sectors.filter_map(area_of).collect();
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
