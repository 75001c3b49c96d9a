//! What is on a cell.

use swb_format::{CellIndex, ChunkPos};
use swb_rules::{Cell, Column};

use crate::{
    Query, World,
    cache::{Cache, Handle, Key},
    pages::{GroundPage, Page, ground_off_map},
};

/// No set of abilities has this bit, so the page stands apart from the world's pages of answers.
const GROUND: u8 = 0x80;

impl Query {
    /// A cell's ground, statics, parts and items, for the functions of [`swb_rules::step`].
    #[inline]
    pub fn column(&mut self, world: &World, cell: Cell) -> Column<'_> {
        if !world.size().contains(cell) {
            return Column { ground: ground_off_map(&*world.terrain, cell), tiles: &[] };
        }
        let handle = self.ground_page(world, cell);
        let column = as_ground(&self.cache, handle).column(CellIndex::of(cell));
        let Some(fixtures) = world.scene().fixtures_near(cell) else { return column };
        column.tiles.clone_into(&mut self.tiles);
        fixtures.append_tiles(cell, world.tiles(), &mut self.tiles);
        Column { ground: column.ground, tiles: &self.tiles }
    }

    /// For a cell of the map.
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
