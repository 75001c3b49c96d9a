//! A terrain that comes from no file, and takes each block from its host.

use std::{
    collections::hash_map::Entry,
    sync::{Mutex, MutexGuard, PoisonError},
};

use rustc_hash::FxHashMap;
use swb_rules::{BlockPos, LandBlock, MapSize, Static, Terrain, TileTable};

type Blocks = FxHashMap<BlockPos, (LandBlock, Box<[Static]>)>;

/// A terrain must never change. So a block is settled for good when it is first given, or as an empty one if it is read
/// before that.
pub(crate) struct Blank {
    size: MapSize,
    tiles: TileTable,
    settled: Mutex<Blocks>,
}

impl Blank {
    pub fn new(size: MapSize, tiles: TileTable) -> Self {
        Self { size, tiles, settled: Mutex::default() }
    }

    /// Takes a block, and says so, unless it is settled already.
    pub fn settle(&self, block: BlockPos, land: &LandBlock, statics: &[Static]) -> bool {
        let mut settled = self.settled();
        let Entry::Vacant(place) = settled.entry(block) else { return false };
        place.insert((land.clone(), statics.into()));
        true
    }

    fn settled(&self) -> MutexGuard<'_, Blocks> {
        self.settled.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Terrain for Blank {
    fn size(&self) -> MapSize {
        self.size
    }

    fn tiles(&self) -> &TileTable {
        &self.tiles
    }

    fn land(&self, block: BlockPos) -> LandBlock {
        self.settled().entry(block).or_default().0.clone()
    }

    fn statics(&self, block: BlockPos, out: &mut Vec<Static>) {
        out.extend(&self.settled().entry(block).or_default().1);
    }
}
