//! A map's fixed content: land and statics, a block at a time.

use crate::{BlockPos, Cell, Column, Ground, ItemId, LandId, MapSize, Origin, Tile, TileTable};

/// The land of one cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Land {
    /// Its kind.
    pub id: LandId,
    /// The height of its north-west corner.
    pub z: i8,
}

/// The land of 8 x 8 cells, row by row, each `u16 id, i8 z` as in a map file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LandBlock(pub [u8; 192]);

impl Default for LandBlock {
    #[inline]
    fn default() -> Self {
        Self([0; 192])
    }
}

impl LandBlock {
    /// The land at a column and a row of the block. Only their low three bits count.
    #[inline(always)]
    pub fn get(&self, x: usize, y: usize) -> Land {
        let at = (y % 8 * 8 + x % 8) * 3;
        Land { id: LandId(u16::from_le_bytes([self.0[at], self.0[at + 1]])), z: self.0[at + 2] as i8 }
    }

    /// Replaces the land at a column and a row of the block.
    pub fn set(&mut self, x: usize, y: usize, land: Land) {
        let at = (y % 8 * 8 + x % 8) * 3;
        let [low, high] = land.id.0.to_le_bytes();
        self.0[at..at + 3].copy_from_slice(&[low, high, land.z as u8]);
    }
}

/// A fixed item of the map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Static {
    /// Its kind.
    pub id: ItemId,
    /// Its column in the block. Only the low three bits count.
    pub x: u8,
    /// Its row in the block. Only the low three bits count.
    pub y: u8,
    /// The height of its base.
    pub z: i8,
}

impl Static {
    /// Its cell, given its block.
    #[inline]
    pub fn cell(self, block: BlockPos) -> Cell {
        block.origin().offset((self.x % 8).into(), (self.y % 8).into())
    }

    /// The static as the rules see it.
    #[inline]
    pub fn tile(self, table: &TileTable) -> Tile {
        table.tile(self.id, self.z.into(), Origin::Static)
    }
}

/// A map's land and statics. It never changes, and is asked only for whole blocks inside its size.
pub trait Terrain: Send + Sync {
    /// The map's size.
    fn size(&self) -> MapSize;

    /// The tile table, with any corrections applied. It also says whose rules apply.
    fn tiles(&self) -> &TileTable;

    /// A block's land.
    fn land(&self, block: BlockPos) -> LandBlock;

    /// Appends a block's statics, in file order.
    fn statics(&self, block: BlockPos, out: &mut Vec<Static>);
}

/// Reads a [`Terrain`] a cell at a time, and keeps the last few blocks so as not to read them again.
pub struct TerrainView<'a> {
    terrain: &'a dyn Terrain,
    size: MapSize,
    table: &'a TileTable,
    blocks: [Block; 4],
    tiles: Vec<Tile>,
}

#[derive(Default)]
struct Block {
    position: Option<BlockPos>,
    land: LandBlock,
    statics: Vec<Static>,
}

impl<'a> TerrainView<'a> {
    /// A view of a terrain.
    pub fn new(terrain: &'a dyn Terrain) -> Self {
        Self { terrain, size: terrain.size(), table: terrain.tiles(), blocks: Default::default(), tiles: Vec::new() }
    }

    fn block(&mut self, cell: Cell) -> Option<&Block> {
        let position = self.size.block_of(cell)?;
        let block = &mut self.blocks[usize::from(position.x % 2 * 2 + position.y % 2)];
        if block.position != Some(position) {
            block.position = Some(position);
            block.land = self.terrain.land(position);
            block.statics.clear();
            self.terrain.statics(position, &mut block.statics);
        }
        Some(block)
    }

    /// A cell's land. Outside the blocks it has id 0 and height 0.
    pub fn land(&mut self, cell: Cell) -> Land {
        self.block(cell).map(|block| block.land.get(cell.x as usize, cell.y as usize)).unwrap_or_default()
    }

    /// A cell's ground.
    pub fn ground(&mut self, cell: Cell) -> Ground {
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| self.land(cell.offset(dx, dy)));
        self.table.ground(corners[0].id, corners.map(|land| land.z))
    }

    /// A cell's ground and statics, and whatever `more` adds to those.
    pub fn column_with(&mut self, cell: Cell, more: impl FnOnce(&mut Vec<Tile>)) -> Column<'_> {
        let (ground, table) = (self.ground(cell), self.table);
        let mut tiles = std::mem::take(&mut self.tiles);
        tiles.clear();
        if let Some(Block { position: Some(position), statics, .. }) = self.block(cell) {
            tiles.extend(statics.iter().filter(|item| item.cell(*position) == cell).map(|item| item.tile(table)));
        }
        more(&mut tiles);
        self.tiles = tiles;
        Column { ground, tiles: &self.tiles }
    }

    /// A cell's ground and statics.
    pub fn column(&mut self, cell: Cell) -> Column<'_> {
        self.column_with(cell, |_| ())
    }
}
