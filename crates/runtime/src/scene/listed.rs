//! Changing a scene a sector at a time, for a host that has no events and must read its own sectors again.
//!
//! Each sector remembers the lists that it was last given, so an unchanged list costs one comparison. A changed one
//! outdates only the cells where it differs.

use swb_format::ChunkPos;
use swb_rules::{Cell, Position};

use super::{CustomDesign, Item, Mobile, Multi, PlacedItem, Scene, SceneError, Serial, mask::Mask};

impl Scene {
    /// Makes these the items of the sector of 16 x 16 cells that `cell` is in. Those on one cell count in the list's
    /// order.
    ///
    /// An item that was elsewhere is moved here, and one that was here and is not listed is removed, however it was
    /// added. What is off the map is ignored. Giving the same list again allocates nothing and outdates nothing.
    pub fn set_sector_items(&mut self, cell: Cell, items: &[(Serial, Item)]) -> Result<(), SceneError> {
        let Some(sector) = self.sector_of(cell) else { return Ok(()) };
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
        let Some(sector) = self.sector_of(cell).filter(|&sector| !self.crowd.is_as_listed(sector, mobiles)) else {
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
    /// sector that its [footprint](swb_rules::Design::footprint) reaches into, and give each of those sectors again after it has moved. Multis that were placed
    /// by serial are not affected, and come first on a cell. Giving the same list again allocates nothing and outdates
    /// nothing.
    pub fn set_sector_multis(&mut self, cell: Cell, multis: &[Multi]) -> Result<(), SceneError> {
        let Some(sector) = self.sector_of(cell) else { return Ok(()) };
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

    pub(super) fn lay_listed_multis(&mut self, sector: ChunkPos, new: Vec<(Multi, CustomDesign)>) {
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
