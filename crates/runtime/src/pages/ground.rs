//! A sector's land and statics, sorted by cell.

use swb_format::{CELLS, CellIndex, ChunkPos, SIDE};
use swb_rules::{Cell, Column, Ground, Land, LandBlock, Static, Terrain, Tile, Traits, sight};

pub(crate) struct GroundPage {
    /// Above this height the land and the statics of a cell block no line of sight.
    sight_tops: [i16; CELLS],
    grounds: [Ground; CELLS],
    /// Where each cell's statics start in `tiles`, and where the last cell's end.
    starts: [u32; CELLS + 1],
    tiles: Vec<Tile>,
}

impl GroundPage {
    pub fn new(terrain: &dyn Terrain, sector: ChunkPos, statics: &mut Vec<Static>) -> Box<Self> {
        let mut page = Box::new(Self {
            sight_tops: [0; CELLS],
            grounds: [Ground::default(); CELLS],
            starts: [0; CELLS + 1],
            tiles: Vec::new(),
        });
        page.load_land(terrain, sector);
        page.load_statics(terrain, sector, statics);
        page
    }

    fn load_land(&mut self, terrain: &dyn Terrain, sector: ChunkPos) {
        let (size, table) = (terrain.size(), terrain.tiles());
        // The sector is 2 x 2 blocks. A third row and column are read for the south and east corners of its last cells.
        let blocks: [LandBlock; 9] = std::array::from_fn(|number| {
            let block = size.block_of(sector.origin().offset(number as i32 % 3 * 8, number as i32 / 3 * 8));
            block.map(|block| terrain.land(block)).unwrap_or_default()
        });
        let row = |y: usize| -> [Land; SIDE + 1] { std::array::from_fn(|x| blocks[y / 8 * 3 + x / 8].get(x, y)) };
        let mut north = row(0);
        for y in 0..SIDE {
            let south = row(y + 1);
            for x in 0..SIDE {
                let (id, corners) = (north[x].id, [north[x].z, north[x + 1].z, south[x].z, south[x + 1].z]);
                let ground = Ground::new(id, table.land_traits(id), corners);
                self.grounds[y * SIDE + x] = ground;
                self.sight_tops[y * SIDE + x] = if id == sight::VOID { i16::MAX } else { ground.high.into() };
            }
            north = south;
        }
    }

    fn load_statics(&mut self, terrain: &dyn Terrain, sector: ChunkPos, statics: &mut Vec<Static>) {
        let (size, table) = (terrain.size(), terrain.tiles());
        statics.clear();
        for (dx, dy) in [(0, 0), (8, 0), (0, 8), (8, 8)] {
            let start = statics.len();
            if let Some(block) = size.block_of(sector.origin().offset(dx.into(), dy.into())) {
                terrain.statics(block, statics);
            }
            for item in statics.iter_mut().skip(start) {
                (item.x, item.y) = (item.x % 8 + dx, item.y % 8 + dy);
            }
        }
        let Some(first) = statics.first() else { return };
        let number = |item: &Static| (usize::from(item.y) * SIDE + usize::from(item.x)) % CELLS;
        // A counting sort by cell. `starts` first holds each cell's count, and then the end of its run. Filling each
        // run backwards keeps the file's order, and leaves `starts` at the run's start.
        for item in &*statics {
            self.starts[number(item)] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.tiles = vec![first.tile(table); statics.len()];
        for item in statics.iter().rev() {
            let (cell, tile) = (number(item), item.tile(table));
            self.starts[cell] -= 1;
            self.tiles[self.starts[cell] as usize] = tile;
            if tile.is(Traits::OPAQUE) {
                self.sight_tops[cell] = self.sight_tops[cell].max(tile.stand() as i16);
            }
        }
    }

    #[inline(always)]
    pub fn column(&self, cell: CellIndex) -> Column<'_> {
        let tiles = &self.tiles[self.starts[cell.get()] as usize..self.starts[cell.get() + 1] as usize];
        Column { ground: self.grounds[cell.get()], tiles }
    }

    /// True only if the land and the statics let a line of sight pass at this height.
    #[inline(always)]
    pub fn is_open_sky(&self, cell: CellIndex, z: i16) -> bool {
        z > self.sight_tops[cell.get()]
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.tiles)
    }
}

/// A cell's ground, with no page. Even a cell that is off the map may share corners with one that is on it.
pub(crate) fn read_ground(terrain: &dyn Terrain, cell: Cell) -> Ground {
    let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| {
        let corner = cell.offset(dx, dy);
        let block = terrain.size().block_of(corner);
        block.map(|block| terrain.land(block).get(corner.x as usize, corner.y as usize)).unwrap_or_default()
    });
    Ground::new(corners[0].id, terrain.tiles().land_traits(corners[0].id), corners.map(|land| land.z))
}
