//! What is on a cell.

use swb_format::{CellIndex, ChunkPos};
use swb_rules::{Area, Cell, Column, Ground, LandId, Traits};

use crate::{
    Query, World,
    cache::{Cache, Handle, Key},
    pages::{GroundPage, Page, ground_off_map},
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
            return Column { ground: ground_off_map(&*world.terrain, cell), tiles: &[] };
        }
        let handle = self.ground_page(world, cell);
        let column = as_ground(&self.cache, handle).column(CellIndex::of(cell));
        if world.scene().fixtures_near(cell).is_none() {
            return column;
        }
        column.tiles.clone_into(&mut self.tiles);
        world.scene().append_tiles(cell, world.tiles(), &mut self.tiles);
        Column { ground: column.ground, tiles: &self.tiles }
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

#[inline(always)]
pub(super) fn as_ground(cache: &Cache, handle: Handle) -> &GroundPage {
    match cache.page(handle) {
        Page::Ground(page) => page,
        _ => unreachable!("the key names the kind of page"),
    }
}
