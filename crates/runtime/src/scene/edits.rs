//! Land and statics that the host has changed since the map was read.
//!
//! The terrain itself never changes, since threads share it and bakes are made from it. A changed block is kept in the
//! scene instead, and its cells leave the bake just as those beside an item do.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use swb_rules::{Area, BlockPos, Cell, LandBlock, MapSize, Static, Terrain, TileTable};

use super::{Scene, SceneError};

/// A terrain with the host's changes.
pub(crate) struct EditedTerrain {
    pub(super) original: Arc<dyn Terrain>,
    /// Only the blocks that differ from the original.
    pub(super) blocks: FxHashMap<BlockPos, (LandBlock, Vec<Static>)>,
}

impl Terrain for EditedTerrain {
    fn size(&self) -> MapSize {
        self.original.size()
    }

    fn tiles(&self) -> &TileTable {
        self.original.tiles()
    }

    fn land(&self, block: BlockPos) -> LandBlock {
        self.blocks.get(&block).map_or_else(|| self.original.land(block), |(land, _)| land.clone())
    }

    fn statics(&self, block: BlockPos, out: &mut Vec<Static>) {
        match self.blocks.get(&block) {
            Some((_, statics)) => out.extend(statics),
            None => self.original.statics(block, out),
        }
    }
}

impl Scene {
    /// Makes these the land and the statics of the block of 8 x 8 cells that `cell` is in. Statics on one cell count in
    /// the list's order.
    ///
    /// Giving a block what it has already outdates nothing, and giving it what the map's files have returns it to the bake.
    pub fn set_block(&mut self, cell: Cell, land: &LandBlock, statics: &[Static]) -> Result<(), SceneError> {
        let size = self.fixtures.size();
        let Some(block) = size.block_of(cell) else { return Ok(()) };
        let new = (land.clone(), by_cell(statics.to_vec()));
        if new == read(&self.terrain, block) {
            return Ok(());
        }
        if new == read(&*self.terrain.original, block) {
            self.terrain.blocks.remove(&block);
        } else if let Some(stack) =
            new.1.chunk_by(|a, b| (a.x, a.y) == (b.x, b.y)).find(|it| it.len() > Self::MAX_STACK)
        {
            return Err(SceneError::TooManyItems(stack[0].cell(block)));
        } else {
            self.terrain.blocks.insert(block, new);
        }

        // A cell's ground has a corner on each of three cells to its south and east, which may be in other blocks.
        let changed = Area { first: block.origin().offset(-1, -1), last: block.origin().offset(7, 7) };
        let is_edited = |cell: Cell| {
            let corners = Area { first: cell, last: cell.offset(1, 1) }.cells();
            corners.filter_map(|corner| size.block_of(corner)).any(|block| self.terrain.blocks.contains_key(&block))
        };
        let cells: Vec<_> = changed.cells().map(|cell| (cell, is_edited(cell))).collect();
        self.record_cells(&cells, |fixtures| &mut fixtures.edited_cells);
        Ok(())
    }
}

fn read(terrain: &dyn Terrain, block: BlockPos) -> (LandBlock, Vec<Static>) {
    let mut statics = Vec::new();
    terrain.statics(block, &mut statics);
    (terrain.land(block), by_cell(statics))
}

/// Only the order on each cell matters, so two lists are compared in this one form.
fn by_cell(mut statics: Vec<Static>) -> Vec<Static> {
    for item in &mut statics {
        (item.x, item.y) = (item.x % 8, item.y % 8);
    }
    statics.sort_by_key(|item| (item.x, item.y));
    statics
}
