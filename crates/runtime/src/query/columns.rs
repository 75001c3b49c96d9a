//! What is on a cell.

use swb_format::{CellIndex, ChunkPos};
use swb_rules::{Area, Cell, Column, Ground, LandId, Static, Terrain, Tile, Traits};

use crate::{
    Query, World,
    cache::{Cache, Handle, Key},
    pages::{GroundPage, Page, read_ground},
};

/// The kind under which a sector's terrain is cached. Pages of answers use a mover's abilities as their kind, and no
/// abilities have this bit.
const GROUND: u8 = 0x80;

/// The land of a cave mouth, which bears nobody and buries nothing.
pub(super) const NO_GROUND: Ground = Ground { id: LandId(2), traits: Traits::empty(), low: 0, mid: 0, high: 0 };

impl Query {
    /// A cell's ground, statics, parts and items, for the functions of [`swb_rules::step`].
    #[inline]
    pub fn column(&mut self, world: &World, cell: Cell) -> Column<'_> {
        if !world.size().contains(cell) {
            return Column { ground: read_ground(&world.scene().terrain, cell), tiles: &[] };
        }
        let handle = self.ground_page(world, cell);
        let column = as_ground(&self.cache, handle).column(CellIndex::of(cell));
        let Some(fixtures) = world.scene().fixtures_near(cell) else { return column };
        let ground = if fixtures.is_edited(cell) {
            read_edited(&world.scene().terrain, cell, &mut self.statics, &mut self.tiles)
        } else {
            column.tiles.clone_into(&mut self.tiles);
            column.ground
        };
        world.scene().append_tiles(cell, world.tiles(), &mut self.tiles);
        Column { ground, tiles: &self.tiles }
    }

    /// Calls `visit` with the [`Query::column`] of every cell of an area, row by row. It is several times quicker than
    /// asking for each.
    #[inline]
    pub fn for_each_column(&mut self, world: &World, area: Area, mut visit: impl FnMut(Cell, Column<'_>)) {
        for y in area.first.y..=area.last.y {
            let mut next = Some(area.first.x);
            while let Some(x) = next.filter(|&x| x <= area.last.x) {
                // A run of cells in one sector, which are all on the map or else are taken one at a time.
                let (first, last) = (Cell::new(x, y), Cell::new(area.last.x.min(x | 15), y));
                let count = last.x - x + 1;
                let cells = (0..count).map(|dx| Cell::new(x + dx, y));
                if world.size().contains(first) && world.size().contains(last) && !world.scene().has_fixtures(first) {
                    let handle = self.ground_page(world, first);
                    let page = as_ground(&self.cache, handle);
                    for cell in cells {
                        visit(cell, page.column(CellIndex::of(cell)));
                    }
                } else {
                    for cell in cells {
                        visit(cell, self.column(world, cell));
                    }
                }
                next = last.x.checked_add(1);
            }
        }
    }

    /// The page of terrain for a cell of the map.
    #[inline(always)]
    pub(super) fn ground_page(&mut self, world: &World, cell: Cell) -> Handle {
        let key = Key::new(world.owner, GROUND, cell);
        self.cache.find(key).unwrap_or_else(|| self.load_ground_page(world, cell, key))
    }

    #[cold]
    fn load_ground_page(&mut self, world: &World, cell: Cell, key: Key) -> Handle {
        let page = GroundPage::new(&*world.terrain, ChunkPos::of(cell), &mut self.statics);
        self.cache.insert(key, Page::Ground(page))
    }
}

/// Gives a cell's ground, and puts its statics in `tiles`. The pages hold the map's files, and so cannot serve a cell that
/// the host has edited. `statics` is scratch space.
#[cold]
fn read_edited(terrain: &dyn Terrain, cell: Cell, statics: &mut Vec<Static>, tiles: &mut Vec<Tile>) -> Ground {
    statics.clear();
    tiles.clear();
    if let Some(block) = terrain.size().block_of(cell) {
        terrain.statics(block, statics);
        tiles.extend(statics.iter().filter(|item| item.cell(block) == cell).map(|item| item.tile(terrain.tiles())));
    }
    read_ground(terrain, cell)
}

#[inline(always)]
pub(super) fn as_ground(cache: &Cache, handle: Handle) -> &GroundPage {
    match cache.page(handle) {
        Page::Ground(page) => page,
        _ => unreachable!("the key names the kind of page"),
    }
}
