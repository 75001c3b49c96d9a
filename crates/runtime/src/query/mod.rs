//! One thread's way into any number of worlds.

mod columns;
mod landings;
mod lookup;
mod shared;
mod sight;
mod standing;
mod steps;
mod thrift;

use std::fmt;

pub use lookup::{FallThrough, Lookup};
use swb_format::{Chunk, ChunkPos, Unpacker};
use swb_rules::{Static, Tile};

use self::thrift::Thrift;
use crate::{Bake, Counters, LookupCounters, StepCounters, cache::Cache};

/// Owns a cache, scratch space and counters. Make one for each thread; it serves every world that it is given.
///
/// The cache changes how long an answer takes and never what it is. A query whose pages are cached allocates nothing.
pub struct Query {
    cache: Cache,
    lookups: LookupCounters,
    steps: StepCounters,
    thrift: Thrift,
    tiles: Vec<Tile>,
    statics: Vec<Static>,
    unpacker: Unpacker,
    chunk: Box<Chunk>,
}

impl Query {
    /// The cache's limit unless another is chosen, in bytes.
    pub const DEFAULT_CACHE_LIMIT: usize = 40_000_000;

    /// A query with the default limit.
    pub fn new() -> Self {
        Self::with_cache_limit(Self::DEFAULT_CACHE_LIMIT)
    }

    /// A query whose cache holds at most so many bytes. 0 turns it off: only the sector last read is kept.
    pub fn with_cache_limit(bytes: usize) -> Self {
        Self {
            cache: Cache::new(bytes),
            lookups: LookupCounters::default(),
            steps: StepCounters::default(),
            thrift: Thrift::new(),
            tiles: Vec::new(),
            statics: Vec::new(),
            unpacker: Unpacker::default(),
            chunk: Box::default(),
        }
    }

    /// The bytes that the cache holds now.
    pub fn cache_bytes(&self) -> usize {
        self.cache.bytes()
    }

    /// Empties the cache and gives its memory back. The counters go on.
    pub fn clear_cache(&mut self) {
        let counters = self.cache.counters;
        self.cache = Cache::new(self.cache.limit());
        self.cache.counters = counters;
        self.thrift.start_again();
    }

    /// What has been asked so far, and how it was answered.
    pub fn counters(&self) -> Counters {
        Counters { lookups: self.lookups, steps: self.steps, cache: self.cache.counters }
    }

    /// Sets every counter to 0.
    pub fn reset_counters(&mut self) {
        Counters { lookups: self.lookups, steps: self.steps, cache: self.cache.counters } = Counters::default();
    }

    /// Reads a chunk into `self.chunk`.
    fn decode(&mut self, bake: &Bake, position: ChunkPos) -> Result<(), FallThrough> {
        match bake.reader().read(position, &mut self.unpacker, &mut self.chunk) {
            Ok(true) => {
                self.cache.counters.chunks_decoded += 1;
                Ok(())
            }
            Ok(false) => Err(FallThrough::NotBaked),
            Err(_) => {
                self.cache.counters.chunks_damaged += 1;
                Err(FallThrough::Damaged)
            }
        }
    }
}

impl Default for Query {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("counters", &self.counters()).finish_non_exhaustive()
    }
}
