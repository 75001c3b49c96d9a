//! A record of where the scene has lately changed, for whoever keeps results that were worked out from it.

use std::collections::VecDeque;

use swb_rules::Area;

use crate::cache_id::CacheId;

/// How many changes of each kind are remembered.
const KEPT: usize = 1 << 16;

/// A moment in the history of one scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Revision {
    pub(super) scene: CacheId,
    pub(super) versions: [Version; 3],
}

/// A kind of change to a scene, for [`Scene::changes_since`](crate::Scene::changes_since).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// A multi, an item or a block has changed.
    Tiles,
    /// A mobile has left or barriers have changed, which can open steps.
    Opening,
    /// A mobile has arrived, which can only close steps.
    Arrival,
}

impl Change {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Tiles, Self::Opening, Self::Arrival];
}

/// The number of changes so far.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) struct Version(u64);

/// The latest changes of one kind, each as an area that holds the cells whose steps it may have changed.
#[derive(Default)]
pub(super) struct Journal {
    pub now: Version,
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

    #[inline]
    pub fn since(&self, then: Version) -> Option<impl Iterator<Item = Area>> {
        let count = usize::try_from(self.now.0.checked_sub(then.0)?).ok()?;
        Some(self.areas.range(self.areas.len().checked_sub(count)?..).copied())
    }
}
