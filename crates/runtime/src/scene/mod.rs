//! The multis, items and mobiles of one map.

mod crowd;
mod fixtures;
mod grid;
mod items;
mod journal;
mod mask;
mod mobiles;
mod multis;
mod shape;
mod things;

use std::{fmt, sync::Arc};

use rustc_hash::FxHashMap;
use swb_rules::{Area, Cell, MapSize, MultiId, Tile, TileTable};

use self::{crowd::Crowd, fixtures::PlacedItem, grid::Grid, journal::Journal, shape::Shape};
pub(crate) use self::{
    fixtures::{Fixtures, Placement},
    grid::sectors_of,
    journal::Version,
};
pub use self::{
    journal::Revision,
    things::{Item, Mobile, SceneError, Serial},
};
use crate::owner::Owner;

/// All that moves on a map. A change costs the same however much else the scene holds.
///
/// Whatever lies off the map is kept, and has no effect until it is moved onto it. A multi or an item keeps its place
/// in the order of placement when it moves or changes.
pub struct Scene {
    pub(crate) owner: Owner,
    fixtures: Grid<Fixtures>,
    crowd: Crowd,
    journal: Journal,
    placed: u64,
    designs: FxHashMap<MultiId, Arc<Shape>>,
    multis: FxHashMap<Serial, Placement>,
    items: FxHashMap<Serial, PlacedItem>,
    mobiles: FxHashMap<Serial, Mobile>,
}

impl Scene {
    pub(crate) fn new(size: MapSize) -> Self {
        Self {
            owner: Owner::new(),
            fixtures: Grid::new(size),
            crowd: Crowd::new(size),
            journal: Journal::default(),
            placed: 0,
            designs: FxHashMap::default(),
            multis: FxHashMap::default(),
            items: FxHashMap::default(),
            mobiles: FxHashMap::default(),
        }
    }

    /// The present, for [`Scene::changes_since`].
    pub fn revision(&self) -> Revision {
        Revision { scene: self.owner, version: self.journal.now }
    }

    /// Areas that hold every cell whose steps a multi or an item has changed since then. `None` if that is too long ago
    /// to tell, or was in another scene.
    pub fn changes_since(&self, then: Revision) -> Option<impl Iterator<Item = Area>> {
        self.journal.since(then.version).filter(|_| then.scene == self.owner)
    }

    #[inline(always)]
    pub(crate) fn fixtures(&self, cell: Cell) -> &Fixtures {
        self.fixtures.at(cell)
    }

    /// The same, if a multi or an item is within one cell.
    #[inline(always)]
    pub(crate) fn fixtures_near(&self, cell: Cell) -> Option<&Fixtures> {
        self.fixtures.used(cell).filter(|fixtures| fixtures.is_near(cell))
    }

    pub(crate) fn append_tiles(&self, cell: Cell, table: &TileTable, tiles: &mut Vec<Tile>) {
        self.fixtures(cell).append_tiles(cell, table, tiles);
    }

    fn next_in_order(&mut self) -> u64 {
        self.placed += 1;
        self.placed
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (multis, items, mobiles) = (self.multis.len(), self.items.len(), self.mobiles.len());
        write!(f, "Scene of {multis} multis, {items} items and {mobiles} mobiles")
    }
}

fn vacant<T>(things: &FxHashMap<Serial, T>, serial: Serial) -> Result<(), SceneError> {
    if things.contains_key(&serial) { Err(SceneError::SerialInUse(serial)) } else { Ok(()) }
}
