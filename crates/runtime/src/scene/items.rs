//! Adding, moving and removing items.

use swb_format::ChunkPos;
use swb_rules::{Area, Cell, Position};

use super::{Fixtures, Item, PlacedItem, Scene, SceneError, Serial, mask::Mask, sectors_of, vacant};

impl Scene {
    /// Adds an item, after those that its cell has.
    pub fn add_item(&mut self, serial: Serial, item: Item) -> Result<(), SceneError> {
        vacant(&self.items, serial)?;
        let order = self.next_in_order();
        self.lay_item(PlacedItem { serial, item, order });
        Ok(())
    }

    /// Moves an item.
    pub fn move_item(&mut self, serial: Serial, position: Position) -> Result<(), SceneError> {
        let item = self.item(serial).ok_or(SceneError::UnknownSerial(serial))?;
        self.update_item(serial, Item { position, ..item })
    }

    /// Replaces all that is known of an item, as when a door swings open.
    pub fn update_item(&mut self, serial: Serial, item: Item) -> Result<(), SceneError> {
        let placed = self.lift_item(serial)?;
        self.lay_item(PlacedItem { item, ..placed });
        Ok(())
    }

    /// Takes an item away.
    pub fn remove_item(&mut self, serial: Serial) -> Result<Item, SceneError> {
        self.lift_item(serial).map(|placed| placed.item)
    }

    /// An item by its serial.
    pub fn item(&self, serial: Serial) -> Option<Item> {
        self.items.get(&serial).map(|placed| placed.item)
    }

    /// The items on a cell of the map, in order of placement.
    pub fn items_at(&self, cell: Cell) -> impl Iterator<Item = (Serial, Item)> {
        self.fixtures(cell).items_at(cell).map(|placed| (placed.serial, placed.item))
    }

    fn lay_item(&mut self, placed: PlacedItem) {
        self.edit_beside(placed.item.position.cell(), |fixtures, _, mask| fixtures.add_item(placed, mask));
        self.items.insert(placed.serial, placed);
    }

    fn lift_item(&mut self, serial: Serial) -> Result<PlacedItem, SceneError> {
        let placed = self.items.remove(&serial).ok_or(SceneError::UnknownSerial(serial))?;
        self.edit_beside(placed.item.position.cell(), |fixtures, sector, _| fixtures.remove_item(placed, sector));
        Ok(placed)
    }

    /// Edits each sector that has a cell within one of this.
    fn edit_beside(&mut self, cell: Cell, edit: impl Fn(&mut Fixtures, ChunkPos, Mask)) {
        let area = Area::around(cell, 1);
        let version = self.journal.add(area);
        for sector in sectors_of(self.fixtures.size(), area) {
            let mask = Mask::of(area, sector);
            self.fixtures.edit(sector, |fixtures| {
                edit(fixtures, sector, mask);
                fixtures.record(mask, version)
            });
        }
    }
}
