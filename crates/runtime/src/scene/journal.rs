//! Where steps have lately changed.

use std::collections::VecDeque;

use swb_rules::Area;

use crate::owner::Owner;

const KEPT: usize = 1 << 16;

/// A moment in the history of one scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Revision {
    pub(super) scene: Owner,
    pub(super) version: Version,
}

/// The number of changes so far.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) struct Version(u64);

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

    pub fn since(&self, then: Version) -> Option<impl Iterator<Item = Area>> {
        let count = usize::try_from(self.now.0.checked_sub(then.0)?).ok()?;
        Some(self.areas.range(self.areas.len().checked_sub(count)?..).copied())
    }
}
