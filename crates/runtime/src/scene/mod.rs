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
    journal::{Change, Revision},
    shape::CustomDesign,
    things::{Item, Mobile, Multi, MultiDesign, SceneError, Serial},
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
/// A scene is indexed for one terrain, so it cannot be moved out of its world. The type parameter only leaves it
/// unsized, which makes the compiler refuse that. Use [`World::copy_scene_from`](crate::World::copy_scene_from).
///
/// ```compile_fail,E0277
/// fn exchange(a: &mut swb_runtime::World, b: &mut swb_runtime::World) {
///     std::mem::swap(a.scene_mut(), b.scene_mut());
/// }
/// ```
pub struct Scene<Immovable: ?Sized = [()]> {
    pub(crate) owner: Owner,
    fixtures: Grid<Fixtures>,
    crowd: Crowd,
    pub(crate) terrain: EditedTerrain,
    barriers: FxHashMap<ChunkPos, Vec<Barrier>>,
    /// One for each kind of [`Change`].
    journals: [Journal; 3],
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
    _immovable: Immovable,
}

impl Scene<[(); 0]> {
    pub(crate) fn new(terrain: Arc<dyn Terrain>) -> Self {
        let size = terrain.size();
        Self {
            owner: Owner::new(),
            fixtures: Grid::new(size),
            crowd: Crowd::new(size),
            terrain: EditedTerrain { original: terrain, blocks: FxHashMap::default() },
            barriers: FxHashMap::default(),
            journals: Default::default(),
            placed: 0,
            designs: FxHashMap::default(),
            multis: FxHashMap::default(),
            multi_sectors: 0,
            items: FxHashMap::default(),
            piles: FxHashMap::default(),
            serials: Vec::new(),
            _immovable: [],
        }
    }
}

impl Scene {
    /// The most items that one cell may hold. It is also the most parts that the multis in one sector may stack, with
    /// each multi counted at its tallest cell, and the most barriers in one sector. The time that a step takes grows with the square of a stack.
    pub const MAX_STACK: usize = 1024;

    /// The most sectors that the multis placed by serial may reach into, counted once for each multi. A house
    /// reaches into about four.
    pub const MAX_MULTI_SECTORS: usize = 1_000_000;

    /// Gives an empty scene all that another holds. The designs get new ids, so no answer that was cached for the other
    /// terrain or tile table is ever found again.
    pub(crate) fn fill_from(&mut self, other: &Self) {
        (self.placed, self.barriers) = (other.placed, other.barriers.clone());
        for (block, (land, statics)) in &other.terrain.blocks {
            // The other scene took the block, so it is within the limits.
            _ = self.set_block(block.origin(), land, statics);
        }
        let mut ids = FxHashMap::default();
        let mut renamed =
            |shape: &Shape| Shape { owner: *ids.entry(shape.owner).or_insert_with(Owner::new), ..shape.clone() };
        self.designs = other.designs.iter().map(|(&id, shape)| (id, renamed(shape))).collect();
        for (&serial, placement) in &other.multis {
            self.lay_multi(serial, Placement { shape: renamed(&placement.shape), ..*placement });
        }
        for sector in sectors_of(other.fixtures.size(), self.fixtures.size().area()) {
            let listed = &other.fixtures(sector.origin()).listed_multis;
            if !listed.is_empty() {
                self.lay_listed_multis(sector, listed.clone());
            }
        }
        other.piles.values().flatten().for_each(|&placed| self.lay_item(placed));
        other.crowd.all().for_each(|(serial, mobile)| _ = self.crowd.put(serial, mobile));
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
    fn record_cells(&mut self, cells: &[(Cell, bool)], set: fn(&mut Fixtures) -> &mut RingedMask) {
        let Some(bounds) = cells.iter().map(|&(cell, _)| Area::around(cell, 1)).reduce(Area::joined) else { return };
        let version = self.note(Change::Tiles, bounds);
        for near in sectors_of(self.fixtures.size(), bounds) {
            self.fixtures.edit(near, |fixtures| {
                let mut changed = RingedMask::default();
                for &(cell, belongs) in cells {
                    set(fixtures).set(near, cell, belongs);
                    changed.set(near, cell, true);
                }
                fixtures.record(changed.widened(), version)
            });
        }
    }

    fn note(&mut self, kind: Change, area: Area) -> Version {
        self.journals[kind as usize].add(area)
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
