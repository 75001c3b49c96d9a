//! What a query has been asked, and how it answered.

/// Totals since a query was made, or since they were last reset.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[allow(missing_docs)]
pub struct Counters {
    pub lookups: LookupCounters,
    pub steps: StepCounters,
    pub cache: CacheCounters,
}

/// Lookups, by their answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[allow(missing_docs)]
pub struct LookupCounters {
    pub hit: u64,
    pub off_map: u64,
    pub multi: u64,
    pub not_baked: u64,
    pub damaged: u64,
    pub no_stratum: u64,
    pub wrong_height: u64,
}

/// Requests for a position's steps, by where the answer came from. Each is counted once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct StepCounters {
    /// From the bake.
    pub baked: u64,
    /// From an earlier answer by the rule, away from multis and items.
    pub cached: u64,
    /// From an earlier answer by the rule, beside a multi or an item.
    pub cached_in_scene: u64,
    /// From an answer for the same design, placed anywhere.
    pub shared: u64,
    /// By the rule, away from multis and items: there was no bake, or it could not be proved the same.
    pub fell_through: u64,
    /// By the rule, beside a multi or an item.
    pub fell_through_in_scene: u64,
}

impl StepCounters {
    /// All requests.
    pub fn total(&self) -> u64 {
        self.baked + self.cached + self.cached_in_scene + self.shared + self.fell_through + self.fell_through_in_scene
    }
}

/// The cache, which holds pages of 16 x 16 cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct CacheCounters {
    /// Times that a page was there.
    pub hits: u64,
    /// Times that a page had to be made.
    pub misses: u64,
    /// Pages dropped to stay within the limit.
    pub evictions: u64,
    /// Answers dropped because the scene changed beside them.
    pub invalidations: u64,
    /// Chunks decoded from a bake.
    pub chunks_decoded: u64,
    /// Chunks that could not be decoded.
    pub chunks_damaged: u64,
}
