//! The multis, items and mobiles of one map.
//!
//! `multis`, `items` and `mobiles` change one thing at a time, by its serial, and `listed` a whole sector at a time.
//! They keep two indexes by sector up to date, which queries read: `fixtures` for multis and items, and `crowd` for
//! mobiles. `barriers` are places that are closed to some movers, and `edits` are changes to the land and statics. Each
//! change is noted in a `journal`.

mod barriers;
mod crowd;
mod edits;
mod fixtures;
mod grid;
mod items;
mod journal;
mod listed;
mod mask;
mod mobiles;
mod multis;
mod shape;
mod things;

use std::{fmt, sync::Arc};

use rustc_hash::FxHashMap;
use swb_format::ChunkPos;
use swb_rules::{Area, Cell, MultiId, Terrain, Tile, TileTable};

pub(crate) use self::{
    barriers::Barred,
    fixtures::{Fixtures, Placement},
    grid::sectors_of,
    journal::Version,
};
pub use self::{
    barriers::{Barrier, BarrierKind},
    journal::Revision,
    shape::CustomDesign,
    things::{Item, Mobile, Multi, SceneError, Serial},
};
use self::{
    crowd::Crowd, edits::EditedTerrain, grid::Grid, items::PlacedItem, journal::Journal, mask::RingedMask, shape::Shape,
};
use crate::owner::Owner;

/// All that moves on a map. A change costs the same however much else the scene holds.
///
/// Whatever lies off the map is kept, and has no effect until it is moved onto it. An item keeps its place in the
/// order of placement when it moves or changes.
///
/// Two worlds can exchange their scenes with [`std::mem::swap`], whatever their sizes. Each scene is then indexed
/// anew when it is next used, which takes about as long as filling it did.
pub struct Scene {
    pub(crate) owner: Owner,
    /// The world, with its terrain, for which the indexes were made and answers were cached.
    pub(crate) world: Owner,
    fixtures: Grid<Fixtures>,
    crowd: Crowd,
    pub(crate) terrain: EditedTerrain,
    barriers: FxHashMap<ChunkPos, Vec<Barrier>>,
    /// Where multis, items, land and statics have changed.
    tile_changes: Journal,
    /// Where a mobile has left or barriers have changed, which can open steps.
    openings: Journal,
    /// Where a mobile has arrived, which can only close them.
    arrivals: Journal,
    /// How many multis and items have been placed, which gives each its place in the order.
    placed: u64,
    designs: FxHashMap<MultiId, Shape>,
    multis: FxHashMap<Serial, Placement>,
    /// The number of sectors that each multi reaches into, summed.
    multi_sectors: usize,
    items: FxHashMap<Serial, PlacedItem>,
    /// The items of each cell that has any, in order of placement.
    piles: FxHashMap<Cell, Vec<PlacedItem>>,
    /// Scratch space for checking a host's list.
    serials: Vec<Serial>,
}

impl Scene {
    /// The most items that one cell may hold. It is also the most parts that the multis in one sector may stack, with
    /// each multi counted at its tallest cell, and the most barriers in one sector. The time that a step takes grows with the square of a stack.
    pub const MAX_STACK: usize = 1024;

    /// The most sectors that the multis placed by serial may reach into, counted once for each multi. A house
    /// reaches into about four.
    pub const MAX_MULTI_SECTORS: usize = 1_000_000;

    pub(crate) fn new(world: Owner, terrain: Arc<dyn Terrain>) -> Self {
        let size = terrain.size();
        Self {
            owner: Owner::new(),
            world,
            fixtures: Grid::new(size),
            crowd: Crowd::new(size),
            terrain: EditedTerrain { original: terrain, blocks: FxHashMap::default() },
            barriers: FxHashMap::default(),
            tile_changes: Journal::default(),
            openings: Journal::default(),
            arrivals: Journal::default(),
            placed: 0,
            designs: FxHashMap::default(),
            multis: FxHashMap::default(),
            multi_sectors: 0,
            items: FxHashMap::default(),
            piles: FxHashMap::default(),
            serials: Vec::new(),
        }
    }

    /// The same things, indexed for another world. The copy and its designs have new owners, so no answer that was
    /// cached for the old terrain or tile table is ever found again.
    #[cold]
    pub(crate) fn copy_for(&self, world: Owner, terrain: Arc<dyn Terrain>) -> Self {
        let size = terrain.size();
        let mut copy = Self { placed: self.placed, barriers: self.barriers.clone(), ..Self::new(world, terrain) };
        for (block, (land, statics)) in &self.terrain.blocks {
            // This scene took the block, so it is within the limits.
            _ = copy.set_block(block.origin(), land, statics);
        }
        let mut owners = FxHashMap::default();
        let mut renamed =
            |shape: &Shape| Shape { owner: *owners.entry(shape.owner).or_insert_with(Owner::new), ..shape.clone() };
        copy.designs = self.designs.iter().map(|(&id, shape)| (id, renamed(shape))).collect();
        for (&serial, placement) in &self.multis {
            copy.lay_multi(serial, Placement { shape: renamed(&placement.shape), ..*placement });
        }
        for sector in sectors_of(self.fixtures.size(), size.area()) {
            let listed = &self.fixtures(sector.origin()).listed_multis;
            if !listed.is_empty() {
                copy.lay_listed_multis(sector, listed.clone());
            }
        }
        self.piles.values().flatten().for_each(|&placed| copy.lay_item(placed));
        self.crowd.all().for_each(|(serial, mobile)| _ = copy.crowd.put(serial, mobile));
        copy
    }

    /// The multis and items in and beside a cell's sector.
    #[inline(always)]
    pub(crate) fn fixtures(&self, cell: Cell) -> &Fixtures {
        self.fixtures.at(cell)
    }

    /// The same, if a multi or an item is within one cell.
    #[inline(always)]
    pub(crate) fn fixtures_near(&self, cell: Cell) -> Option<&Fixtures> {
        self.fixtures.used(cell).filter(|fixtures| fixtures.is_near(cell))
    }

    /// Whether a cell's sector has a multi or an item in or beside it.
    #[inline(always)]
    pub(crate) fn has_fixtures(&self, cell: Cell) -> bool {
        self.fixtures.used(cell).is_some()
    }

    /// Appends a cell's parts, then its items.
    pub(crate) fn append_tiles(&self, cell: Cell, table: &TileTable, tiles: &mut Vec<Tile>) {
        self.fixtures(cell).append_parts(cell, table, tiles);
        tiles.extend(self.items_at(cell).map(|(_, item)| item.tile(table)));
    }

    /// The sector of a cell, unless the cell is off the map.
    #[inline]
    fn sector_of(&self, cell: Cell) -> Option<ChunkPos> {
        self.fixtures.size().contains(cell).then(|| ChunkPos::of(cell))
    }

    /// Ends a change to some cells. Each comes with whether it now belongs in `set`, which every sector within one cell has.
    fn record_cells(
        &mut self,
        cells: impl Iterator<Item = (Cell, bool)> + Clone,
        set: fn(&mut Fixtures) -> &mut RingedMask,
    ) {
        let Some(bounds) = cells.clone().map(|(cell, _)| Area::around(cell, 1)).reduce(Area::joined) else { return };
        let version = self.tile_changes.add(bounds);
        for near in sectors_of(self.fixtures.size(), bounds) {
            self.fixtures.edit(near, |fixtures| {
                let mut changed = RingedMask::default();
                for (cell, belongs) in cells.clone() {
                    set(fixtures).set(near, cell, belongs);
                    changed.set(near, cell, true);
                }
                fixtures.record(changed.widened(), version)
            });
        }
    }

    fn next_in_order(&mut self) -> u64 {
        self.placed += 1;
        self.placed
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (multis, items, mobiles) = (self.multis.len(), self.items.len(), self.crowd.len());
        write!(f, "Scene of {multis} multis, {items} items and {mobiles} mobiles")
    }
}

fn vacant(is_in_use: bool, serial: Serial) -> Result<(), SceneError> {
    if is_in_use { Err(SceneError::SerialInUse(serial)) } else { Ok(()) }
}
