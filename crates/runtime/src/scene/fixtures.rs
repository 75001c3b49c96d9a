//! The multis and the items in and beside one sector.

use std::sync::Arc;

use swb_format::{CellIndex, ChunkPos, SIDE};
use swb_rules::{Area, Cell, Origin, Position, Tile, TileTable};

use super::{Item, Serial, Version, mask::Mask, shape::Shape};

#[derive(Clone)]
pub(crate) struct Placement {
    pub shape: Arc<Shape>,
    pub position: Position,
    /// When it was placed, which decides the order of tiles on a cell.
    pub(super) order: u64,
}

impl Placement {
    /// Its parts on a cell, with their heights counted from `z`.
    #[inline]
    pub fn tiles(&self, cell: Cell, z: i16, table: &TileTable) -> impl Iterator<Item = Tile> {
        let (dx, dy) = (cell.x.saturating_sub(self.position.x), cell.y.saturating_sub(self.position.y));
        let parts = self.shape.parts_at(Cell::new(dx, dy));
        parts.iter().map(move |part| table.tile(part.id, z.saturating_add(part.dz), Origin::Part))
    }
}

#[derive(Clone, Copy)]
pub(super) struct PlacedItem {
    pub serial: Serial,
    pub item: Item,
    pub order: u64,
}

impl PlacedItem {
    fn rank(&self) -> (Cell, u64) {
        (self.item.position.cell(), self.order)
    }
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct Fixtures {
    /// The cells whose steps a multi or an item can change.
    near_any: Mask,
    /// The last change here.
    pub version: Version,
    near_multi: Mask,
    near_item: Mask,
    /// In order of placement, each with the cells that it covers or touches.
    multis: Vec<(Placement, Mask)>,
    /// By cell, then in order of placement.
    items: Vec<PlacedItem>,
    /// The last change in each row and each column. A cell has changed only if both have.
    row_changes: [Version; SIDE],
    column_changes: [Version; SIDE],
}

impl Fixtures {
    #[inline(always)]
    pub fn is_near(&self, cell: Cell) -> bool {
        self.near_any.contains(cell)
    }

    #[inline(always)]
    pub fn is_near_multi(&self, cell: Cell) -> bool {
        self.near_multi.contains(cell)
    }

    /// The multi within one cell, if there is just one and no item.
    pub fn lone_multi(&self, cell: Cell) -> Option<&Placement> {
        let mut near = self.multis.iter().filter(|(_, mask)| mask.contains(cell));
        near.next().filter(|_| near.next().is_none() && !self.near_item.contains(cell)).map(|(placement, _)| placement)
    }

    pub fn changed_cells(&self, since: Version) -> impl Iterator<Item = CellIndex> {
        let rows = (0..SIDE).filter(move |&y| self.row_changes[y] > since);
        rows.flat_map(move |y| {
            (0..SIDE).filter(move |&x| self.column_changes[x] > since).map(move |x| CellIndex((y * SIDE + x) as u8))
        })
    }

    /// Appends a cell's parts, then its items.
    pub fn append_tiles(&self, cell: Cell, table: &TileTable, tiles: &mut Vec<Tile>) {
        for (placement, _) in self.multis.iter().filter(|(_, mask)| mask.contains(cell)) {
            tiles.extend(placement.tiles(cell, placement.position.z, table));
        }
        tiles.extend(self.items_at(cell).map(|placed| placed.item.tile(table)));
    }

    pub(super) fn items_at(&self, cell: Cell) -> impl Iterator<Item = &PlacedItem> {
        let rest = &self.items[self.items.partition_point(|placed| placed.rank().0 < cell)..];
        rest.iter().take_while(move |placed| placed.rank().0 == cell)
    }

    pub(super) fn add_multi(&mut self, placement: &Placement, mask: Mask) {
        let place = self.multis.partition_point(|(other, _)| other.order < placement.order);
        self.multis.insert(place, (placement.clone(), mask));
        self.near_multi = self.near_multi.union(mask);
    }

    pub(super) fn remove_multi(&mut self, placement: &Placement) {
        self.multis.retain(|(other, _)| other.order != placement.order);
        self.near_multi = self.multis.iter().fold(Mask::default(), |all, (_, mask)| all.union(*mask));
    }

    pub(super) fn add_item(&mut self, placed: PlacedItem, mask: Mask) {
        self.items.insert(self.items.partition_point(|other| other.rank() < placed.rank()), placed);
        self.near_item = self.near_item.union(mask);
    }

    pub(super) fn remove_item(&mut self, placed: PlacedItem, sector: ChunkPos) {
        if let Ok(place) = self.items.binary_search_by_key(&placed.rank(), PlacedItem::rank) {
            self.items.remove(place);
        }
        if self.items_at(placed.rank().0).next().is_none() {
            self.near_item = Mask::default();
            self.items.iter().for_each(|other| self.near_item.add(Area::around(other.rank().0, 1), sector));
        }
    }

    /// Ends a change to these cells, and says whether anything is left in the sector.
    pub(super) fn record(&mut self, changed: Mask, version: Version) -> bool {
        let columns = changed.0.iter().fold(0, |all, row| all | row);
        for line in 0..SIDE {
            if changed.0[line] != 0 {
                self.row_changes[line] = version;
            }
            if columns >> line & 1 == 1 {
                self.column_changes[line] = version;
            }
        }
        (self.version, self.near_any) = (version, self.near_multi.union(self.near_item));
        !(self.multis.is_empty() && self.items.is_empty())
    }
}
