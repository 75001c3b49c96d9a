//! Names for the things that cached pages are made from.

use std::sync::atomic::{AtomicU64, Ordering};

/// A world, a scene, a bake or a design. No two in a process share one, so a query can serve any number of worlds,
/// and never takes the page of a replaced bake for its successor's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Owner(pub u64);

impl Owner {
    pub const NOBODY: Self = Self(0);

    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
