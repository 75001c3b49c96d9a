//! What was cut off, and what was joined, between two states of a map.
//!
//! The positions that both states have are sorted into *pieces*, by their old region and their new one. Where an old
//! region is now in several pieces, all but the largest were cut off. Where a new region is made of several, all but the
//! largest were joined to it.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use swb_format::{CellIndex, ChunkPos};
use swb_rules::{BODY_HEIGHT, Position};

use super::{Graph, Region};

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
