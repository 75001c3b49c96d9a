//! Which region a position is in.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use swb_format::ChunkPos;
use swb_rules::{Area, Position};

use super::{Graph, NodeId, Square, level::sectors_in};

/// All the positions that a mover can go to from one of them and come back from. Beyond a ledge is another region.
///
/// Two regions of one graph are equal only if they are the same. They are true of the world as it was when the graph
/// was last updated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Region {
    /// One of its positions. The same world always gives the same one.
    pub place: Position,
    /// How many positions it has. A cell counts once for each floor.
    pub size: u64,
}

impl Graph {
    /// The region of a position, or `None` unless the mover can stand at exactly that height.
    pub fn region_at(&self, at: Position) -> Option<Region> {
        self.region_of(self.locate(at)?.0)
    }

    /// Every position of an area at which the mover can stand, with its region. They come a sector at a time, and a
    /// cell's positions come together, from the lowest up.
    pub fn positions_in(&self, area: Area) -> impl Iterator<Item = (Position, Region)> {
        sectors_in(self.size, area).filter_map(|sector| Some((sector, self.sector(sector)?))).flat_map(
            move |(sector, (number, square))| {
                let (layout, regions) = (square.layout(), self.regions_of_patches(number));
                layout.positions_in(sector, area).map(move |(at, spot)| (at, regions[layout.patch(spot) as usize]))
            },
        )
    }

    /// The regions that have a position in an area, the largest first. It is quickest for whole sectors.
    pub fn regions_in(&self, area: Area) -> Vec<Region> {
        let mut regions = FxHashSet::default();
        for sector in sectors_in(self.size, area) {
            match (sector.area().overlap(area), self.sector(sector)) {
                (Some(part), Some((number, _))) if part == sector.area() => {
                    regions.extend(self.regions_of_patches(number));
                }
                (Some(part), Some(_)) => regions.extend(self.positions_in(part).map(|(_, region)| region)),
                _ => {}
            }
        }
        let mut regions: Vec<_> = regions.into_iter().collect();
        regions.sort_unstable_by_key(|region| (Reverse(region.size), region.place));
        regions
    }

    /// A sector's number and its square, if it has a position.
    pub(super) fn sector(&self, sector: ChunkPos) -> Option<(u32, &Square)> {
        let number = self.sectors().sector_of(sector.origin())?;
        Some((number, self.sectors().get(number)?))
    }

    pub(super) fn regions_of_patches(&self, sector: u32) -> Vec<Region> {
        self.sectors().nodes(sector).filter_map(|(patch, _)| self.region_of(patch)).collect()
    }

    /// The region that a patch is part of: the highest node above it.
    fn region_of(&self, patch: NodeId) -> Option<Region> {
        let (mut height, mut id) = (0, patch);
        while let Some(parent) = self.levels.get(height + 1).and_then(|above| self.levels[height].parent(id, above)) {
            (height, id) = (height + 1, parent);
        }
        self.levels[height].node(id).map(|node| Region { place: node.place(), size: node.size.into() })
    }
}
