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
    versions: [Version; 3],
}

/// A kind of change to a scene, for [`Scene::changes_since`].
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

    #[inline]
    fn since(&self, then: Version) -> Option<impl Iterator<Item = Area>> {
        let count = usize::try_from(self.now.0.checked_sub(then.0)?).ok()?;
        Some(self.areas.range(self.areas.len().checked_sub(count)?..).copied())
    }
}

impl Scene {
    /// The present, for [`Scene::changes_since`].
    #[inline]
    pub fn revision(&self) -> Revision {
        Revision { scene: self.owner, versions: self.journals.each_ref().map(|journal| journal.now) }
    }

    /// Areas that hold every cell whose steps have been changed since then in one of these ways.
    ///
    /// `None` means that anything may have changed. A scene remembers 65,536 changes of each kind. It remembers nothing
    /// of another scene, or from before its terrain was replaced.
    #[inline]
    pub fn changes_since(&self, then: Revision, kinds: &[Change]) -> Option<impl Iterator<Item = Area>> {
        let since = move |&kind: &Change| self.journals[kind as usize].since(then.versions[kind as usize]);
        let is_known = then.scene == self.owner && kinds.iter().all(|kind| since(kind).is_some());
        is_known.then(|| kinds.iter().filter_map(since).flatten())
    }
}
