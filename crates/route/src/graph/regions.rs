//! Which region a position is in, and what was cut off or joined between two states of a map.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use swb_format::{CellIndex, ChunkPos};
use swb_rules::{Area, BODY_HEIGHT, Position};

use super::level::NodeId;
use crate::Graph;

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
        ChunkPos::within(self.size, area).filter_map(|sector| Some((sector, self.sector(sector)?))).flat_map(
            move |(sector, (number, square))| {
                let (layout, regions) = (square.layout(), self.regions_of_patches(number));
                layout.positions_in(sector, area).map(move |(at, spot)| (at, regions[layout.patch(spot) as usize]))
            },
        )
    }

    /// The regions that have a position in an area, the largest first. It is quickest for whole sectors.
    pub fn regions_in(&self, area: Area) -> Vec<Region> {
        let mut regions = FxHashSet::default();
        for sector in ChunkPos::within(self.size, area) {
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

/// An area that has left a region, or has become part of one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RegionChange {
    /// Which of the two.
    pub kind: RegionChangeKind,
    /// A position in the area, as it is now.
    pub place: Position,
    /// How many positions the area has, of those that are there both before and after.
    pub size: u64,
    /// The region that it was in.
    pub before: Region,
    /// The region that it is in now.
    pub after: Region,
}

/// What has happened to an area.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RegionChangeKind {
    /// A mover can no longer go between it and the greater part of its old region, both ways.
    CutOff,
    /// A mover can now go between it and the greater part of its new region, both ways.
    Joined,
}

/// For each old and new region, the size of their piece and a place in it.
///
/// The positions that both states have are sorted into *pieces*, by their old region and their new one. Where an old
/// region is now in several pieces, all but the largest were cut off. Where a new region is made of several, all but the
/// largest were joined to it.
type Pieces = FxHashMap<(Region, Region), (u64, Position)>;

impl Graph {
    /// The areas that were cut off between an `earlier` graph and this one, then those that were joined, each the
    /// largest first. To keep an earlier state, clone the graph before updating it.
    ///
    /// A position that has only risen or sunk, by less than 16, counts as the same. Ground that is only in one of the two
    /// graphs is neither cut off nor joined.
    pub fn changes_since(&self, earlier: &Self) -> Vec<RegionChange> {
        let mut pieces = Pieces::default();
        ChunkPos::all(self.size).for_each(|sector| _ = self.add_pieces(earlier, sector, &mut pieces));
        let mut pieces: Vec<_> = pieces.into_iter().collect();
        pieces.sort_unstable_by_key(|&(_, (size, place))| (Reverse(size), place));

        let (mut changes, mut seen) = (Vec::new(), <[FxHashSet<Region>; 2]>::default());
        for ((before, after), (size, place)) in pieces {
            let kinds = [(RegionChangeKind::CutOff, before), (RegionChangeKind::Joined, after)];
            for ((kind, region), seen) in kinds.into_iter().zip(&mut seen) {
                if !seen.insert(region) {
                    changes.push(RegionChange { kind, place, size, before, after });
                }
            }
        }
        changes.sort_by_key(|change| change.kind);
        changes
    }

    fn add_pieces(&self, earlier: &Self, sector: ChunkPos, pieces: &mut Pieces) -> Option<()> {
        let ((old_number, old), (new_number, new)) = (earlier.sector(sector)?, self.sector(sector)?);
        let (before, after) = (earlier.regions_of_patches(old_number), self.regions_of_patches(new_number));
        let mut add = |old: u32, new: u32, size: u32, place| {
            pieces.entry((before[old as usize], after[new as usize])).or_insert((0, place)).0 += u64::from(size);
        };
        if old.layout() == new.layout() {
            (0..).zip(&new.nodes).for_each(|(patch, node)| add(patch, patch, node.size, node.place()));
            return Some(());
        }
        let (old, new) = (old.layout(), new.layout());
        for (at, spot) in new.positions_in(sector, sector.area()) {
            let cell = CellIndex::of(at.cell());
            // Each must be the other's nearest, or a new floor would be taken for the one under it.
            if let Some(former) = old.nearest_spot(cell, at.z)
                && new.nearest_spot(cell, old.height(former)) == Some(spot)
                && i32::from(old.height(former).abs_diff(at.z)) < BODY_HEIGHT
            {
                add(old.patch(former), new.patch(spot), 1, at);
            }
        }
        Some(())
    }
}
