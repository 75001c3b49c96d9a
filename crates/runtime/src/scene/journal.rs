//! A record of where the scene has lately changed, for whoever keeps results that were worked out from it.

use std::collections::VecDeque;

use swb_rules::Area;

use super::Scene;
use crate::owner::Owner;

/// How many changes of each kind are remembered.
const KEPT: usize = 1 << 16;

/// A moment in the history of one scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Revision {
    scene: Owner,
    tiles: Version,
    openings: Version,
    arrivals: Version,
}

/// The number of changes so far.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) struct Version(u64);

/// The latest changes of one kind, each as an area that holds the cells whose steps it may have changed.
#[derive(Default)]
pub(super) struct Journal {
    now: Version,
    areas: VecDeque<Area>,
}

impl Journal {
    pub fn add(&mut self, area: Area) -> Version {
        if self.areas.len() == KEPT {
            self.areas.pop_front();
        }
        self.areas.push_back(area);
        self.now.0 += 1;
        self.now
    }

    fn since(&self, then: Version) -> Option<impl Iterator<Item = Area>> {
        let count = usize::try_from(self.now.0.checked_sub(then.0)?).ok()?;
        Some(self.areas.range(self.areas.len().checked_sub(count)?..).copied())
    }
}

impl Scene {
    /// The present, for [`Scene::all_changes_since`] and its like.
    #[inline]
    pub fn revision(&self) -> Revision {
        Revision {
            scene: self.owner,
            tiles: self.tile_changes.now,
            openings: self.openings.now,
            arrivals: self.arrivals.now,
        }
    }

    /// Areas that hold every cell whose steps have changed since then, for any reason.
    ///
    /// `None` means that anything may have changed. A scene remembers 65,536 changes to multis and items, and as many
    /// moves of mobiles. It remembers nothing of another scene, or from before its world or its terrain was replaced.
    pub fn all_changes_since(&self, then: Revision) -> Option<impl Iterator<Item = Area>> {
        Some(self.changes_since(then)?.chain(self.arrivals.since(then.arrivals)?))
    }

    /// Like [`Scene::all_changes_since`], but **without the cells where a mobile has arrived**. An arrival can only
    /// close a step, so this suits a search that checks its route at the end.
    pub fn changes_since(&self, then: Revision) -> Option<impl Iterator<Item = Area>> {
        Some(self.tile_changes_since(then)?.chain(self.openings.since(then.openings)?))
    }

    /// Like [`Scene::all_changes_since`], for multis and items alone.
    pub fn tile_changes_since(&self, then: Revision) -> Option<impl Iterator<Item = Area>> {
        self.tile_changes.since(then.tiles).filter(|_| then.scene == self.owner)
    }
}
