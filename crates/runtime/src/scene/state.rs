//! What a scene holds, and what queries read from it.

use std::{fmt, sync::Arc};

use rustc_hash::FxHashMap;
use swb_format::ChunkPos;
use swb_rules::{
    Area, BlockPos, Cell, Directions, Groups, LandBlock, MapSize, Mover, MoverKind, MultiId, Position, ServerRules,
    Static, Steps, Terrain, Tile, TileTable,
};

use super::{
    blank::Blank,
    crowd::Crowd,
    fixtures::{Fixtures, Placement},
    grid::{Grid, Mask},
    journal::{Journal, Version},
    shape::Shape,
    things::{MAX_MULTI_SECTORS, MAX_STACK},
};
use crate::{Barrier, BarrierKind, Change, Item, Revision, Serial, cache_id::CacheId};

/// All that moves on a map. A change costs the same however much else the scene holds.
///
/// Whatever lies off the map is kept, and has no effect until it is moved onto it. An item keeps its place in the
/// order of placement when it moves or changes. Tiles on one cell are tried in that order.
///
/// Only the cells that a multi or an item covers or touches leave the bake. Their answers are cached for every floor,
/// and dropped when something changes in or beside them.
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
    pub(crate) id: CacheId,
    pub(super) fixtures: Grid<Fixtures>,
    pub(crate) crowd: Crowd,
    pub(crate) terrain: EditedTerrain,
    /// Each sector's barriers, after the cells that are in or beside one.
    pub(super) barriers: FxHashMap<ChunkPos, (Mask, Vec<Barrier>)>,
    /// The groups that every wild creature is in: the living, and the dead.
    pub(super) wild_groups: [Groups; 2],
    /// One for each kind of [`Change`].
    pub(super) journals: [Journal; 3],
    /// How many multis and items have been placed, which gives each its place in the order.
    pub(super) placed: u64,
    pub(super) designs: FxHashMap<MultiId, Shape>,
    pub(super) multis: FxHashMap<Serial, Placement>,
    /// The number of sectors that each multi reaches into, summed.
    pub(super) multi_sectors: usize,
    /// The cell of each item, whose pile has the rest.
    pub(super) items: FxHashMap<Serial, Cell>,
    /// The items of each cell that has any, in order of placement.
    pub(super) piles: FxHashMap<Cell, Vec<PlacedItem>>,
    /// Scratch space for checking a host's list.
    pub(super) serials: Vec<Serial>,
    _immovable: Immovable,
}

impl Scene<[(); 0]> {
    pub(crate) fn new(terrain: Arc<dyn Terrain>) -> Self {
        let size = terrain.size();
        Self {
            id: CacheId::new(),
            fixtures: Grid::new(size),
            crowd: Crowd::new(size),
            terrain: EditedTerrain { original: terrain, blank: None, blocks: FxHashMap::default() },
            barriers: FxHashMap::default(),
            wild_groups: [Groups::NONE; 2],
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
    /// each multi counted at its tallest cell, and the most barriers in one sector. The time that a step takes grows
    /// with the square of a stack.
    pub const MAX_STACK: usize = MAX_STACK;

    /// The most sectors that the multis placed by serial may reach into, counted once for each multi. A house
    /// reaches into about four.
    pub const MAX_MULTI_SECTORS: usize = MAX_MULTI_SECTORS;

    /// The present, for [`Scene::changes_since`].
    #[inline]
    pub fn revision(&self) -> Revision {
        Revision { scene: self.id, versions: self.journals.each_ref().map(|journal| journal.now) }
    }

    /// Areas that hold every cell whose steps have been changed since then in one of these ways.
    ///
    /// `None` means that anything may have changed. A scene remembers 65,536 changes of each kind. It remembers nothing
    /// of another scene, or from before its terrain was replaced.
    #[inline]
    pub fn changes_since(&self, then: Revision, kinds: &[Change]) -> Option<impl Iterator<Item = Area>> {
        let since = move |&kind: &Change| self.journals[kind as usize].since(then.versions[kind as usize]);
        let is_known = then.scene == self.id && kinds.iter().all(|kind| since(kind).is_some());
        is_known.then(|| kinds.iter().filter_map(since).flatten())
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

    /// The items that were added by serial, in no order.
    pub fn items(&self) -> impl Iterator<Item = (Serial, Item)> {
        self.piles.values().flatten().map(|placed| (placed.serial, placed.item))
    }

    /// The items on a cell of the map, in order of placement.
    #[inline]
    pub fn items_at(&self, cell: Cell) -> impl Iterator<Item = (Serial, Item)> {
        let pile = self.fixtures(cell).item_cells.contains(cell).then(|| self.piles.get(&cell)).flatten();
        pile.map_or(&[][..], Vec::as_slice).iter().map(|placed| (placed.serial, placed.item))
    }

    /// Adds a cell's parts and its items to its statics, in the server's order.
    pub(crate) fn append_tiles(&self, cell: Cell, table: &TileTable, tiles: &mut Vec<Tile>) {
        let statics = tiles.len();
        self.fixtures(cell).append_parts(cell, table, tiles);
        if table.rules().contains(ServerRules::PARTS_FIRST) {
            tiles.rotate_left(statics);
        }
        tiles.extend(self.items_at(cell).map(|(_, item)| item.tile(table)));
    }

    pub(super) fn barriers_of(&self, sector: ChunkPos) -> &[Barrier] {
        self.barriers.get(&sector).map_or(&[], |(_, barriers)| barriers)
    }

    /// Puts every creature that has no master in some groups besides its own, whenever it steps or searches here.
    pub fn set_wild_groups(&mut self, living: Groups, dead: Groups) {
        self.wild_groups = [living, dead];
        self.note(Change::Opening, self.fixtures.size().area());
    }

    /// A mover in all the groups that it is in here: see [`Scene::set_wild_groups`].
    #[inline(always)]
    pub fn with_wild_groups(&self, mover: Mover) -> Mover {
        let wild = if mover.kind == MoverKind::Creature { self.wild_groups[usize::from(mover.dead)].0 } else { 0 };
        mover.in_groups(Groups(mover.groups.0 | wild))
    }

    /// The barriers that hold a position.
    #[inline]
    pub fn barriers_at(&self, at: Position) -> impl Iterator<Item = &Barrier> {
        let sector = self.fixtures.sector_of(at.cell()).filter(|_| !self.barriers.is_empty());
        sector.map_or(&[][..], |sector| self.barriers_of(sector)).iter().filter(move |barrier| barrier.contains(at))
    }

    /// Those at `to` that are closed to a mover which steps there, their directions aside.
    pub fn barriers_against(&self, from: Position, to: Position, mover: Mover) -> impl Iterator<Item = &Barrier> {
        let groups = self.with_wild_groups(mover).groups;
        let closed = move |at| self.barriers_at(at).filter(move |it| it.closed_to.intersects(groups));
        let is_in = move |serial| closed(from).any(|it| it.serial == serial && it.kind == BarrierKind::NoEntry);
        closed(to).filter(move |it| it.kind != BarrierKind::NoEntry || !is_in(it.serial))
    }

    /// What the barriers of some groups do to the steps from a position.
    #[inline(never)]
    pub(crate) fn apply_barriers(&self, from: Position, landings: &Steps, groups: Groups) -> Barred {
        let around = Area::around(from.cell(), 1);
        if let Some(sector) = self.fixtures.sector_of(around.first).filter(|it| it.area().contains(around.last))
            && self.barriers.get(&sector).is_none_or(|(near, _)| !near.contains(from.cell()))
        {
            return Barred { solid: Directions::NONE, closed: Directions::NONE };
        }
        let near = || {
            let listed = ChunkPos::within(self.fixtures.size(), around).flat_map(|sector| self.barriers_of(sector));
            listed.filter(move |it| it.closed_to.intersects(groups) && it.area.overlap(around).is_some())
        };
        let is_in =
            |serial| near().any(|it| it.serial == serial && it.kind == BarrierKind::NoEntry && it.contains(from));
        let (mut solid, mut closed) = (Directions::NONE, Directions::NONE);
        near().filter(|it| it.kind != BarrierKind::NoEntry || !is_in(it.serial)).for_each(|barrier| {
            let inside = landings.iter().filter(|&(way, z)| barrier.contains(from.cell().neighbour(way).at(z)));
            let ways: Directions = inside.map(|(way, _)| way).collect();
            closed.0 |= ways.0 & barrier.ways.0;
            if barrier.kind == BarrierKind::Solid {
                solid.0 |= ways.0;
            }
        });
        Barred { solid, closed }
    }

    pub(super) fn note(&mut self, kind: Change, area: Area) -> Version {
        self.journals[kind as usize].add(area)
    }

    pub(super) fn next_in_order(&mut self) -> u64 {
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

#[derive(Clone, Copy)]
pub(super) struct PlacedItem {
    pub serial: Serial,
    pub item: Item,
    /// When it was placed, which decides the order of tiles on a cell.
    pub order: u64,
}

/// The landings round a position that lie in barriers.
pub(crate) struct Barred {
    /// Those that cannot help a diagonal step past a corner.
    pub solid: Directions,
    /// Those that the mover may not step onto.
    pub closed: Directions,
}

/// A terrain with the host's changes. The original never changes, since threads share it and bakes are made from it. A
/// changed block is kept here instead, and its cells leave the bake just as those beside an item do.
pub(crate) struct EditedTerrain {
    pub(super) original: Arc<dyn Terrain>,
    /// The original again, if it takes its blocks from the host.
    pub(crate) blank: Option<Arc<Blank>>,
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
