//! A map's regions, numbered, with the steps that lead from one to another.

use std::{fmt, ops::RangeInclusive};

use swb_format::{CellIndex, ChunkPos, SIDE};
use swb_rules::{Area, Cell, Mover, Position};
use swb_runtime::World;

use super::{
    build::{Graph, GraphOptions},
    layout::{Layout, Spot},
    level::{Level, NodeId},
    regions::Region,
    stops::{OnProgress, StopSurveyor, Stops},
    survey::{GraphError, WorldSurveyor},
};

/// A region's place in [`Atlas::regions`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RegionId(pub u32);

/// A step from one region into another. There is no way back on foot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Crossing {
    /// Where it starts.
    pub from: (Position, RegionId),
    /// Where it lands.
    pub to: (Position, RegionId),
}

/// Some of a sector's cells: for each row from the north, a bit for each cell from the west.
pub type SectorCells = [u16; SIDE];

/// All the regions of a world and how they lead to one another, for a caller that adds moves of its own, such as teleports.
///
/// It is a [`Graph`] in which no step lands on a *stop*: a position where something else happens to the mover. A stop is
/// therefore a region of its own, with steps that leave it. An atlas needs no world once it is made, and is never updated.
pub struct Atlas {
    graph: Graph,
    regions: Vec<Region>,
    patches: Numbering,
    /// Each sector with two regions that a step from it leads between, in order.
    borders: Vec<(u32, RegionId, RegionId)>,
}

/// The region of each node of one level.
#[derive(Default)]
struct Numbering {
    /// Where each square's nodes start in `regions`, and where the last one's end.
    starts: Vec<u32>,
    regions: Vec<RegionId>,
}

impl Numbering {
    #[inline]
    fn of_square(&self, square: u32) -> &[RegionId] {
        &self.regions[self.starts[square as usize] as usize..self.starts[square as usize + 1] as usize]
    }

    #[inline]
    fn of(&self, id: NodeId) -> RegionId {
        self.regions[(self.starts[id.square as usize] + id.node) as usize]
    }

    /// A node is of its parent's region, and one that has no parent is a new region.
    fn new(level: &Level, above: Option<(&Level, &Self)>, regions: &mut Vec<Region>) -> Self {
        let mut numbering = Self { starts: vec![0], regions: Vec::new() };
        for square in 0..level.len() as u32 {
            for (id, node) in level.nodes(square) {
                let inherited = above.and_then(|(above, known)| Some(known.of(level.parent(id, above)?)));
                numbering.regions.push(inherited.unwrap_or_else(|| {
                    regions.push(Region { place: node.place(), size: node.size.into() });
                    RegionId(regions.len() as u32 - 1)
                }));
            }
            numbering.starts.push(numbering.regions.len() as u32);
        }
        numbering
    }
}

impl Atlas {
    /// Reads a world and its scene. Its threads tell `progress` of each area that they read, and a `Break` from it ends the
    /// work with [`GraphError::Cancelled`].
    pub fn new(
        world: &World,
        mover: Mover,
        stops: &[Position],
        options: GraphOptions,
        progress: OnProgress<'_>,
    ) -> Result<Self, GraphError> {
        let stops = &Stops::new(world.size(), stops);
        let surveyor = || StopSurveyor { inner: WorldSurveyor::new(world, mover), stops, progress };
        let graph = Graph::surveyed(world, mover, options, surveyor)?;

        let (mut regions, mut patches) = (Vec::new(), Numbering::default());
        for (height, level) in graph.levels.iter().enumerate().rev() {
            patches = Numbering::new(level, graph.levels.get(height + 1).map(|above| (above, &patches)), &mut regions);
        }
        let (sectors, mut borders, mut of_sector) = (graph.sectors(), Vec::new(), Vec::new());
        for sector in 0..sectors.len() as u32 {
            for (id, _) in sectors.nodes(sector) {
                let (from, onward) = (patches.of(id), sectors.edges(id).map(|(to, _)| patches.of(to)));
                of_sector.extend(onward.filter(|&to| to != from).map(|to| (sector, from, to)));
            }
            of_sector.sort_unstable();
            of_sector.dedup();
            borders.append(&mut of_sector);
        }
        Ok(Self { graph, regions, patches, borders })
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let Numbering { starts, regions } = &self.patches;
        let numbering = size_of_val(&**starts) + size_of_val(&**regions);
        self.graph.bytes() + numbering + size_of_val(&*self.regions) + size_of_val(&*self.borders)
    }

    /// Every region.
    #[inline]
    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    /// The region of a position, or `None` unless the mover can stand at exactly that height.
    pub fn region_at(&self, at: Position) -> Option<RegionId> {
        self.graph.locate(at).map(|(patch, _)| self.patches.of(patch))
    }

    /// Each pair of regions with a step from the first to the second, once and in order.
    pub fn links(&self) -> Vec<(RegionId, RegionId)> {
        let mut links: Vec<_> = self.borders.iter().map(|&(_, from, to)| (from, to)).collect();
        links.sort_unstable();
        links.dedup();
        links
    }

    /// The positions of an area, with their regions.
    pub fn positions_in(&self, area: Area) -> Vec<(Position, RegionId)> {
        let mut positions = Vec::new();
        for (sector, layout, regions) in self.sectors_in(area) {
            let all = layout.positions_in(sector, area);
            positions.extend(all.map(|(at, spot)| (at, regions[layout.patch(spot) as usize])));
        }
        positions
    }

    /// The regions that have a position in a box, once and in order.
    pub fn regions_in(&self, area: Area, heights: &RangeInclusive<i16>) -> Vec<RegionId> {
        let mut found = Vec::new();
        for (sector, layout, regions) in self.sectors_in(area) {
            for (at, spot) in layout.positions_in(sector, area) {
                let region = regions[layout.patch(spot) as usize];
                if heights.contains(&at.z) && found.last() != Some(&region) {
                    found.push(region);
                    if regions.len() == 1 {
                        break;
                    }
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn sectors_in(&self, area: Area) -> impl Iterator<Item = (ChunkPos, &Layout, &[RegionId])> {
        ChunkPos::within(self.graph.size, area).filter_map(|sector| {
            let (number, square) = self.graph.sector(sector)?;
            Some((sector, square.layout(), self.patches.of_square(number)))
        })
    }

    /// Visits every step between two regions that are wanted, in that order. Only the sectors that have one are read.
    pub fn for_each_crossing(&self, is_wanted: &dyn Fn(RegionId, RegionId) -> bool, visit: &mut dyn FnMut(Crossing)) {
        let sectors = self.graph.sectors();
        for borders in self.borders.chunk_by(|a, b| a.0 == b.0) {
            let number = borders[0].0;
            let wanted: Vec<_> = borders.iter().map(|it| (it.1, it.2)).filter(|it| is_wanted(it.0, it.1)).collect();
            let Some(square) = sectors.get(number).filter(|_| !wanted.is_empty()) else { continue };
            let (layout, (x, y)) = (square.layout(), sectors.coordinates(number));
            let (sector, regions) = (ChunkPos::new(x as u16, y as u16), self.patches.of_square(number));
            for (at, spot) in layout.positions_in(sector, sector.area()) {
                let from = (at, regions[layout.patch(spot) as usize]);
                for way in layout.steps(spot).iter() {
                    let cell = at.cell().neighbour(way);
                    let to = self.landing(cell, |next| layout.landing(spot, way, next, CellIndex::of(cell)));
                    if let Some(to) = to.filter(|to| wanted.binary_search(&(from.1, to.1)).is_ok()) {
                        visit(Crossing { from, to });
                    }
                }
            }
        }
    }

    #[inline]
    fn landing(&self, cell: Cell, spot_in: impl Fn(&Layout) -> Option<Spot>) -> Option<(Position, RegionId)> {
        let square = self.graph.sectors().sector_of(cell)?;
        let layout = self.graph.sectors().get(square)?.layout();
        let spot = spot_in(layout)?;
        Some((cell.at(layout.height(spot)), self.patches.of(NodeId { square, node: layout.patch(spot) })))
    }

    /// Visits the cells of some sets of regions, a sector at a time and row by row. `set_of` numbers a region's set.
    pub fn for_each_footprint(
        &self,
        set_of: &dyn Fn(RegionId) -> Option<u32>,
        visit: &mut dyn FnMut(u32, ChunkPos, SectorCells),
    ) {
        let mut footprints: Vec<(u32, SectorCells)> = Vec::new();
        for (sector, layout, regions) in self.sectors_in(self.graph.size.area()) {
            footprints.extend(regions.iter().filter_map(|&region| Some((set_of(region)?, [0; SIDE]))));
            if footprints.is_empty() {
                continue;
            }
            footprints.sort_unstable_by_key(|&(set, _)| set);
            footprints.dedup_by_key(|&mut (set, _)| set);
            let place_of = |region| footprints.binary_search_by_key(&set_of(region)?, |&(set, _)| set).ok();
            let places: Vec<_> = regions.iter().map(|&region| place_of(region)).collect();
            for (at, spot) in layout.positions_in(sector, sector.area()) {
                if let Some(place) = places[layout.patch(spot) as usize] {
                    footprints[place].1[at.y as usize % SIDE] |= 1 << (at.x as usize % SIDE);
                }
            }
            footprints.drain(..).for_each(|(set, cells)| visit(set, sector, cells));
        }
    }
}

impl fmt::Debug for Atlas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Atlas").field("regions", &self.regions.len()).finish_non_exhaustive()
    }
}
