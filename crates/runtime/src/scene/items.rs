//! Adding, moving and removing items.

use swb_rules::{Area, Cell, Position};

use super::{Change, Item, Scene, SceneError, Serial, mask::Mask, sectors_of, vacant};

#[derive(Clone, Copy)]
pub(super) struct PlacedItem {
    pub serial: Serial,
    pub item: Item,
    /// When it was placed, which decides the order of tiles on a cell.
    pub order: u64,
}

impl Scene {
    /// Adds an item, after those that its cell has.
    pub fn add_item(&mut self, serial: Serial, item: Item) -> Result<(), SceneError> {
        vacant(self.item(serial).is_some(), serial)?;
        self.check_room_for_item(item.position.cell())?;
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
        let placed = *self.items.get(&serial).ok_or(SceneError::UnknownSerial(serial))?;
        if placed.item.position.cell() != item.position.cell() {
            self.check_room_for_item(item.position.cell())?;
        }
        self.lift_item(serial);
        self.lay_item(PlacedItem { item, ..placed });
        Ok(())
    }

    /// Takes an item away.
    pub fn remove_item(&mut self, serial: Serial) -> Result<Item, SceneError> {
        self.lift_item(serial).ok_or(SceneError::UnknownSerial(serial))
    }

    /// An item by its serial.
    pub fn item(&self, serial: Serial) -> Option<Item> {
        self.items.get(&serial).map(|placed| placed.item)
    }

    /// The items on a cell of the map, in order of placement.
    #[inline]
    pub fn items_at(&self, cell: Cell) -> impl Iterator<Item = (Serial, Item)> {
        let pile = self.fixtures(cell).item_cells.contains(cell).then(|| self.piles.get(&cell)).flatten();
        pile.map_or(&[][..], Vec::as_slice).iter().map(|placed| (placed.serial, placed.item))
    }

    fn check_room_for_item(&self, cell: Cell) -> Result<(), SceneError> {
        let is_full = self.piles.get(&cell).is_some_and(|pile| pile.len() >= Self::MAX_STACK);
        if is_full { Err(SceneError::TooManyItems(cell)) } else { Ok(()) }
    }

    pub(super) fn lay_item(&mut self, placed: PlacedItem) {
        let cell = placed.item.position.cell();
        let pile = self.piles.entry(cell).or_insert_with(|| Vec::with_capacity(1));
        pile.insert(pile.partition_point(|other| other.order < placed.order), placed);
        self.items.insert(placed.serial, placed);
        self.record_pile(cell, 1);
    }

    pub(super) fn lift_item(&mut self, serial: Serial) -> Option<Item> {
        let placed = self.items.remove(&serial)?;
        let cell = placed.item.position.cell();
        let pile = self.piles.get_mut(&cell)?;
        pile.remove(pile.partition_point(|other| other.order < placed.order));
        if pile.is_empty() {
            self.piles.remove(&cell);
        }
        self.record_pile(cell, -1);
        Some(placed.item)
    }

    /// Tells each sector within one cell that a pile has grown or shrunk.
    fn record_pile(&mut self, cell: Cell, growth: isize) {
        let (area, has_items, home) = (Area::around(cell, 1), self.piles.contains_key(&cell), self.sector_of(cell));
        let version = self.note(Change::Tiles, area);
        for sector in sectors_of(self.fixtures.size(), area).filter(|_| home.is_some()) {
            self.fixtures.edit(sector, |fixtures| {
                fixtures.item_cells.set(sector, cell, has_items);
                if home == Some(sector) {
                    fixtures.item_count = fixtures.item_count.saturating_add_signed(growth);
                    fixtures.listed_items.clear();
                }
                fixtures.record(Mask::of(area, sector), version)
            });
        }
    }
}
