//! Numbers for the things that cached pages are made from.

use std::sync::atomic::{AtomicU64, Ordering};

/// A number that stands for one world, scene, bake or design, and is never used again in the process. Cached pages are
/// filed under it. So one query can serve many worlds, and cannot mistake a replaced bake's pages for the new one's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CacheId(pub u64);

impl CacheId {
    pub const NONE: Self = Self(0);

    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
