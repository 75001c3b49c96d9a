//! A map that can be edited in memory.

use std::{collections::BTreeMap, sync::Arc};

use swb_rules::{
    BlockPos, Cell, Design, Fingerprint, Identity, ItemId, Land, LandBlock, MapId, MapSize, MultiId, Static, Terrain,
    TileTable,
};

use crate::tiles;

/// Land, statics, a tile table and multi designs.
#[derive(Debug, Clone)]
pub struct Sample {
    /// The tile table.
    pub table: TileTable,
    /// The houses and boats that can be placed.
    pub designs: BTreeMap<MultiId, Arc<Design>>,
    size: MapSize,
    /// Column by column, as in the files.
    pub(crate) blocks: Vec<(LandBlock, Vec<Static>)>,
}

impl Sample {
    /// Level grass at height 0, with the tiles of [`tiles`].
    pub fn flat(size: MapSize) -> Self {
        let blocks = vec![Default::default(); size.block_count()];
        let mut world = Self { table: tiles::table(), designs: BTreeMap::new(), size, blocks };
        size.cells().for_each(|cell| world.set_land(cell, Land { id: tiles::GRASS, z: 0 }));
        world
    }

    /// Replaces a cell's land. A cell outside the blocks cannot be changed.
    pub fn set_land(&mut self, cell: Cell, land: Land) {
        if let Some(number) = self.size.block_of(cell).map(|block| self.number_of(block)) {
            self.blocks[number].0.set(cell.x as usize, cell.y as usize, land);
        }
    }

    /// Adds a static after those that the cell has. A cell outside the blocks cannot be changed.
    pub fn add_static(&mut self, cell: Cell, id: ItemId, z: i8) {
        if let Some(number) = self.size.block_of(cell).map(|block| self.number_of(block)) {
            self.blocks[number].1.push(Static { id, x: cell.x as u8 % 8, y: cell.y as u8 % 8, z });
        }
    }

    /// An identity for baking this world without going through files. It tells nothing of the content.
    pub fn identity(&self, map: MapId) -> Identity {
        Identity::new(map, self.size, Fingerprint(0))
    }

    fn number_of(&self, block: BlockPos) -> usize {
        usize::from(block.x) * usize::from(self.size.height / 8) + usize::from(block.y)
    }
}

impl Terrain for Sample {
    fn size(&self) -> MapSize {
        self.size
    }

    fn tiles(&self) -> &TileTable {
        &self.table
    }

    fn land(&self, block: BlockPos) -> LandBlock {
        self.blocks[self.number_of(block)].0.clone()
    }

    fn statics(&self, block: BlockPos, out: &mut Vec<Static>) {
        out.extend_from_slice(&self.blocks[self.number_of(block)].1);
    }
}
