//! Changing a scene a sector or a block at a time, for a host that has no events and must read its own map again.
//!
//! Each sector remembers the lists that it was last given, so an unchanged list costs one comparison. A changed one
//! outdates only the cells where it differs.

use rustc_hash::FxHashMap;
use swb_format::ChunkPos;
use swb_rules::{Area, BlockPos, Cell, LandBlock, Position, Static, Terrain};

use super::{
    fixtures::{Fixtures, Placement},
    grid::{Mask, RingedMask},
    shape::Shape,
    state::PlacedItem,
};
use crate::{Barrier, Change, CustomDesign, Item, Mobile, Multi, Scene, SceneError, Serial, cache_id::CacheId};

impl Scene {
    /// Makes these the items of the sector of 16 x 16 cells that `cell` is in. Those on one cell count in the list's
    /// order.
    ///
    /// An item that was elsewhere is moved here, and one that was here and is not listed is removed, however it was
    /// added. What is off the map is ignored. Giving the same list again allocates nothing and outdates nothing.
    pub fn set_sector_items(&mut self, cell: Cell, items: &[(Serial, Item)]) -> Result<(), SceneError> {
        let Some(sector) = self.fixtures.sector_of(cell) else { return Ok(()) };
        let fixtures = self.fixtures(cell);
        if fixtures.item_count == fixtures.listed_items.len() && fixtures.listed_items == items {
            return Ok(());
        }
        self.check_list(sector, items.iter().map(|(serial, item)| (*serial, item.position)))?;
        let (size, cell_of) = (self.fixtures.size(), |(_, item): &(Serial, Item)| item.position.cell());
        let on_map = || items.iter().copied().filter(|item| size.contains(cell_of(item)));
        let mut by_cell: Vec<_> = on_map().collect();
        by_cell.sort_by_key(cell_of);

        let mut unchanged = Mask::default();
        for pile in by_cell.chunk_by(|a, b| cell_of(a) == cell_of(b)) {
            let cell = cell_of(&pile[0]);
            if pile.len() > Self::MAX_STACK {
                return Err(SceneError::TooManyItems(cell));
            }
            if self.items_at(cell).eq(pile.iter().copied()) {
                unchanged.insert(cell);
            }
        }
        let had_items = self.fixtures(cell).item_cells;
        for cell in sector.area().cells().filter(|&cell| had_items.contains(cell) && !unchanged.contains(cell)) {
            while let Some(last) = self.piles.get(&cell).and_then(|pile| pile.last()) {
                self.lift_item(last.serial);
            }
        }
        for (serial, item) in on_map().filter(|item| !unchanged.contains(cell_of(item))) {
            self.lift_item(serial);
            let order = self.next_in_order();
            self.lay_item(PlacedItem { serial, item, order });
        }
        self.fixtures.edit(sector, |fixtures| {
            fixtures.listed_items.clear();
            fixtures.listed_items.extend(on_map());
            fixtures.is_used()
        });
        Ok(())
    }

    /// Makes these the mobiles of the sector that `cell` is in, as [`Scene::set_sector_items`] does for items.
    pub fn set_sector_mobiles(&mut self, cell: Cell, mobiles: &[(Serial, Mobile)]) -> Result<(), SceneError> {
        let Some(sector) = self.fixtures.sector_of(cell).filter(|&sector| !self.crowd.is_as_listed(sector, mobiles))
        else {
            return Ok(());
        };
        self.check_list(sector, mobiles.iter().map(|(serial, mobile)| (*serial, mobile.position)))?;
        for place in (0..self.crowd.count(sector)).rev() {
            let serial = self.crowd.member(sector, place);
            if self.serials.binary_search(&serial).is_err() {
                self.remove_mobile(serial)?;
            }
        }
        let size = self.fixtures.size();
        let on_map = mobiles.iter().copied().filter(|(_, mobile)| size.contains(mobile.position.cell()));
        for (serial, mobile) in on_map.clone() {
            if self.mobile(serial) != Some(mobile) {
                self.put_mobile(serial, mobile);
            }
        }
        self.crowd.remember_list(sector, on_map);
        Ok(())
    }

    /// Makes these the multis whose parts lie on the cells of the sector that `cell` is in, in the list's order.
    ///
    /// **The list speaks for this sector's cells alone**, as a server's own list does. So list a multi in every
    /// sector that its [footprint](swb_rules::Design::footprint) reaches into, and give each of those sectors again
    /// after it has moved. Multis that were placed by serial are not affected, and come first on a cell. Giving the same
    /// list again allocates nothing and outdates nothing.
    pub fn set_sector_multis(&mut self, cell: Cell, multis: &[Multi]) -> Result<(), SceneError> {
        let Some(sector) = self.fixtures.sector_of(cell) else { return Ok(()) };
        if self.fixtures(cell).listed_multis.iter().map(|(multi, _)| multi).eq(multis) {
            return Ok(());
        }
        let with_parts = |multi: &Multi| Ok((multi.clone(), self.shape(multi.design.clone())?.design));
        let listed = multis.iter().map(with_parts).collect::<Result<Vec<_>, _>>()?;
        if listed.iter().map(|(_, design)| design.tallest_stack()).sum::<usize>() > Self::MAX_STACK {
            return Err(SceneError::TooManyParts(sector.origin()));
        }
        self.lay_listed_multis(sector, listed);
        Ok(())
    }

    fn lay_listed_multis(&mut self, sector: ChunkPos, new: Vec<(Multi, CustomDesign)>) {
        // The multis with which both lists begin and end have not changed, nor has their order.
        let old = &self.fixtures(sector.origin()).listed_multis[..];
        let same_start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let (gone, come) = (&old[same_start..], &new[same_start..]);
        let same_end = gone.iter().rev().zip(come.iter().rev()).take_while(|(a, b)| a == b).count();
        let (gone, come) = (&gone[..gone.len() - same_end], &come[..come.len() - same_end]);
        let covered = cells_under(&new, sector);
        let footprints = gone.iter().chain(come).map(|(multi, design)| design.footprint(multi.position.cell()));
        // Within its footprint, a multi that comes or goes can hide the parts of another, or show them.
        let contested =
            footprints.fold(Mask::default(), |all, area| all.union(Mask::of(area, sector))).intersection(covered);
        let changed = cells_under(gone, sector).union(cells_under(come, sector)).union(contested).cells(sector);

        self.fixtures.edit(sector, |fixtures| {
            fixtures.listed_multis = new;
            fixtures.is_used()
        });
        let cells: Vec<_> = changed.map(|cell| (cell, covered.contains(cell))).collect();
        self.record_cells(&cells, |fixtures| &mut fixtures.listed_cells);
    }

    /// Ends a change to some cells. Each comes with whether it now belongs in `set`, which every sector within one cell has.
    fn record_cells(&mut self, cells: &[(Cell, bool)], set: fn(&mut Fixtures) -> &mut RingedMask) {
        let Some(bounds) = cells.iter().map(|&(cell, _)| Area::around(cell, 1)).reduce(Area::joined) else { return };
        let version = self.note(Change::Tiles, bounds);
        for near in ChunkPos::within(self.fixtures.size(), bounds) {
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

    /// Gives an empty scene all that another holds. The designs get new ids, so no answer that was cached for the other
    /// terrain or tile table is ever found again.
    pub(crate) fn fill_from(&mut self, other: &Self) {
        (self.placed, self.barriers, self.wild_groups) = (other.placed, other.barriers.clone(), other.wild_groups);
        for (block, (land, statics)) in &other.terrain.blocks {
            // The other scene took the block, so it is within the limits.
            _ = self.set_block(block.origin(), land, statics);
        }
        let mut ids = FxHashMap::default();
        let mut renamed =
            |shape: &Shape| Shape { id: *ids.entry(shape.id).or_insert_with(CacheId::new), ..shape.clone() };
        self.designs = other.designs.iter().map(|(&id, shape)| (id, renamed(shape))).collect();
        for (&serial, placement) in &other.multis {
            self.lay_multi(serial, Placement { shape: renamed(&placement.shape), ..*placement });
        }
        for sector in ChunkPos::within(other.fixtures.size(), self.fixtures.size().area()) {
            let listed = &other.fixtures(sector.origin()).listed_multis;
            if !listed.is_empty() {
                self.lay_listed_multis(sector, listed.clone());
            }
        }
        other.piles.values().flatten().for_each(|&placed| self.lay_item(placed));
        other.crowd.all().for_each(|(serial, mobile)| _ = self.crowd.put(serial, mobile));
    }

    /// Checks that everything in a list is in the sector, and is listed once. Leaves its serials sorted in `serials`.
    fn check_list(
        &mut self,
        sector: ChunkPos,
        list: impl Iterator<Item = (Serial, Position)>,
    ) -> Result<(), SceneError> {
        self.serials.clear();
        for (serial, position) in list {
            if !sector.area().contains(position.cell()) {
                return Err(SceneError::OutsideSector(serial));
            }
            if self.fixtures.size().contains(position.cell()) {
                self.serials.push(serial);
            }
        }
        self.serials.sort_unstable();
        self.serials
            .windows(2)
            .find(|pair| pair[0] == pair[1])
            .map_or(Ok(()), |pair| Err(SceneError::ListedTwice(pair[0])))
    }

    /// Makes these the barriers of the sector that `cell` is in. The list speaks for this sector's cells alone, so list a
    /// barrier in every sector that it reaches into.
    pub fn set_sector_barriers(&mut self, cell: Cell, barriers: &[Barrier]) -> Result<(), SceneError> {
        let Some(sector) = self.fixtures.sector_of(cell) else { return Ok(()) };
        if barriers.len() > Self::MAX_STACK {
            return Err(SceneError::TooManyBarriers(sector.origin()));
        }
        let clipped = barriers.iter().filter_map(|it| Some(Barrier { area: it.area.overlap(sector.area())?, ..*it }));
        if self.barriers_of(sector).iter().copied().eq(clipped.clone()) {
            return Ok(());
        }
        let near = clipped.clone().fold(Mask::default(), |all, it| all.union(Mask::of(it.area.widened(1), sector)));
        self.barriers.insert(sector, (near, clipped.collect()));
        self.note(Change::Opening, sector.area().widened(1));
        Ok(())
    }

    /// Makes these the land and the statics of the block of 8 x 8 cells that `cell` is in. Statics on one cell count in
    /// the list's order.
    ///
    /// Giving a block what it has already outdates nothing, and giving it what the map's files have returns it to the bake.
    pub fn set_block(&mut self, cell: Cell, land: &LandBlock, statics: &[Static]) -> Result<(), SceneError> {
        let size = self.fixtures.size();
        let Some(block) = size.block_of(cell) else { return Ok(()) };
        let blank = self.terrain.blank.as_ref().filter(|_| statics.len() <= Self::MAX_STACK);
        if blank.is_some_and(|blank| blank.settle(block, land, statics)) {
            return Ok(());
        }
        let new = (land.clone(), by_cell(statics.to_vec()));
        if new == read(&self.terrain, block) {
            return Ok(());
        }
        if new == read(&*self.terrain.original, block) {
            self.terrain.blocks.remove(&block);
        } else if let Some(stack) =
            new.1.chunk_by(|a, b| (a.x, a.y) == (b.x, b.y)).find(|it| it.len() > Self::MAX_STACK)
        {
            return Err(SceneError::TooManyItems(stack[0].cell(block)));
        } else {
            self.terrain.blocks.insert(block, new);
        }

        // A cell's ground has a corner on each of three cells to its south and east, which may be in other blocks.
        let changed = Area { first: block.origin().offset(-1, -1), last: block.origin().offset(7, 7) };
        let is_edited = |cell: Cell| {
            let corners = Area { first: cell, last: cell.offset(1, 1) }.cells();
            corners.filter_map(|corner| size.block_of(corner)).any(|block| self.terrain.blocks.contains_key(&block))
        };
        let cells: Vec<_> = changed.cells().map(|cell| (cell, is_edited(cell))).collect();
        self.record_cells(&cells, |fixtures| &mut fixtures.edited_cells);
        Ok(())
    }
}

fn read(terrain: &dyn Terrain, block: BlockPos) -> (LandBlock, Vec<Static>) {
    let mut statics = Vec::new();
    terrain.statics(block, &mut statics);
    (terrain.land(block), by_cell(statics))
}

/// Only the order on each cell matters, so two lists are compared in this one form.
fn by_cell(mut statics: Vec<Static>) -> Vec<Static> {
    for item in &mut statics {
        (item.x, item.y) = (item.x % 8, item.y % 8);
    }
    statics.sort_by_key(|item| (item.x, item.y));
    statics
}

/// The cells of a sector on which any of these multis has a part.
fn cells_under(multis: &[(Multi, CustomDesign)], sector: ChunkPos) -> Mask {
    let mut mask = Mask::default();
    for (multi, design) in multis {
        let covered = sector.area().cells().filter(|&cell| !design.parts_at(multi.position.cell(), cell).is_empty());
        covered.for_each(|cell| mask.insert(cell));
    }
    mask
}
