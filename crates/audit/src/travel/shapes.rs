//! The size and the cells of sets of nodes.

use swb_route::SectorCells;
use swb_shard::{Area, ChunkPos, MapId};

use super::{journeys::Journeys, network::Node};

/// A shape that would take more boxes than this is given by whole sectors.
const MOST_BOXES: usize = 20_000;

/// Past so many boxes in all the shapes together, each is given by whole sectors.
const MOST_IN_ALL: usize = 2_000_000;

#[derive(Clone, Default)]
pub(super) struct Shape {
    /// How many positions it has.
    pub size: u64,
    /// Its cells, map by map.
    pub boxes: Vec<(MapId, Area)>,
    is_coarse: bool,
}

/// The shapes of so many sets. `set_of` numbers a node's set.
pub(super) fn measure(journeys: &Journeys<'_>, count: usize, set_of: &dyn Fn(Node) -> Option<u32>) -> Vec<Shape> {
    let (mut shapes, mut in_all) = (vec![Shape::default(); count], 0);
    for node in journeys.network.nodes() {
        if let Some(set) = set_of(node) {
            shapes[set as usize].size += journeys.network.size(node);
        }
    }
    for chart in journeys.charts.iter().filter(|_| count > 0) {
        chart.atlas.for_each_footprint(&|region| set_of(chart.node(region)), &mut |set, sector, cells| {
            let shape = &mut shapes[set as usize];
            if !shape.is_coarse && (shape.boxes.len() > MOST_BOXES || in_all > MOST_IN_ALL) {
                shape.make_coarse();
            }
            let before = shape.boxes.len();
            if shape.is_coarse {
                shape.add(chart.map, sector.area());
            } else {
                shape.add_cells(chart.map, sector, cells);
            }
            in_all += shape.boxes.len() - before;
        });
        for (at, node) in chart.loose_in(chart.size.area()) {
            if let Some(set) = set_of(node) {
                shapes[set as usize].add(chart.map, Area::around(at.cell(), 0));
            }
        }
    }
    for shape in &mut shapes {
        shape.boxes.sort_by_key(|&(map, _)| map);
    }
    shapes
}

impl Shape {
    /// Lengthens the last box if this one lies just east of it.
    fn add(&mut self, map: MapId, area: Area) {
        match self.boxes.last_mut() {
            Some((same, last))
                if *same == map
                    && (last.first.y, last.last.y) == (area.first.y, area.last.y)
                    && (last.first.x..=last.last.x + 1).contains(&area.first.x) =>
            {
                *last = last.joined(area);
            }
            _ => self.boxes.push((map, area)),
        }
    }

    /// Takes each run of cells in a row, with as many rows below it as have those cells too.
    fn add_cells(&mut self, map: MapId, sector: ChunkPos, mut cells: SectorCells) {
        for top in 0..cells.len() {
            while cells[top] != 0 {
                let left = cells[top].trailing_zeros();
                let width = (cells[top] >> left).trailing_ones();
                let run = (u16::MAX >> (u16::BITS - width)) << left;
                let height = cells[top..].iter().take_while(|&&row| row & run == run).count();
                cells[top..top + height].iter_mut().for_each(|row| *row &= !run);
                let first = sector.origin().offset(left as i32, top as i32);
                self.add(map, Area { first, last: first.offset(width as i32 - 1, height as i32 - 1) });
            }
        }
    }

    fn make_coarse(&mut self) {
        self.is_coarse = true;
        for (map, area) in std::mem::take(&mut self.boxes) {
            self.add(map, ChunkPos::of(area.first).area().joined(ChunkPos::of(area.last).area()));
        }
    }
}
