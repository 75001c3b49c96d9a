//! What one sector knows of the multis and the items in it and beside it. Together they are called fixtures.

use swb_format::{CellIndex, SIDE};
use swb_rules::{Area, Cell, Position, ServerRules, Tile, TileTable};

use super::{
    grid::{Mask, RingedMask},
    journal::Version,
    shape::Shape,
};
use crate::{CustomDesign, Item, Multi, Serial};

/// A multi that was placed by its serial.
#[derive(Clone)]
pub(crate) struct Placement {
    pub shape: Shape,
    pub position: Position,
    /// When it was placed, which decides the order of tiles on a cell.
    pub(super) order: u64,
}

impl Placement {
    /// Its parts on a cell, with their heights counted from its own.
    #[inline]
    pub fn relative_tiles(&self, cell: Cell, table: &TileTable) -> impl Iterator<Item = Tile> {
        self.shape.design.tiles(self.position.cell().at(0), cell, table)
    }

    /// Whether each part's height on the map is the multi's own plus that of [`Placement::relative_tiles`].
    pub fn keeps_its_shape(&self) -> bool {
        !self.shape.design.wraps_at(0) && !self.shape.design.wraps_at(self.position.z)
    }

    pub(super) fn footprint(&self) -> Area {
        self.shape.design.footprint(self.position.cell())
    }
}

/// One sector's multis and items, and when they last changed. The fields that every step reads come first, so that they
/// share a cache line.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Fixtures {
    /// The cells whose steps a multi, an item or an edited block can change.
    near_any: Mask,
    /// The last change here.
    pub version: Version,
    /// The cells that any multi covers or touches.
    near_multi: Mask,
    /// The cells that a multi placed by serial covers or touches.
    near_placed: Mask,
    /// The multis placed by serial whose footprint is in or beside the sector, in order of placement. Each has the cells
    /// that its parts cover or touch.
    multis: Vec<(Placement, Mask)>,
    /// The sum of their tallest stacks of parts.
    pub(super) stack: usize,
    /// The multis that the host listed for this sector, each with its parts. They count on this sector's cells only.
    pub(super) listed_multis: Vec<(Multi, CustomDesign)>,
    /// The cells that have a part of a listed multi.
    pub(super) listed_cells: RingedMask,
    /// The cells that have an item.
    pub(super) item_cells: RingedMask,
    /// The cells whose ground or statics come from an edited block.
    pub(super) edited_cells: RingedMask,
    /// The number of items in the sector itself.
    pub(super) item_count: usize,
    /// The items as the host last listed them. It is emptied when one of them changes in another way.
    pub(super) listed_items: Vec<(Serial, Item)>,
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

    #[inline(always)]
    pub fn is_edited(&self, cell: Cell) -> bool {
        self.edited_cells.contains(cell)
    }

    /// The multi within one cell, if it was placed by serial and the scene has nothing else there.
    pub fn lone_multi(&self, cell: Cell) -> Option<&Placement> {
        let is_alone =
            [&self.item_cells, &self.listed_cells, &self.edited_cells].iter().all(|it| it.around(cell) == [0; 3]);
        let mut near = self.multis.iter().filter(|(placement, _)| placement.footprint().widened(1).contains(cell));
        near.next().filter(|_| is_alone && near.next().is_none()).map(|(placement, _)| placement)
    }

    /// Every cell whose steps have changed since then, and perhaps some others.
    pub fn changed_cells(&self, since: Version) -> impl Iterator<Item = CellIndex> {
        let rows = (0..SIDE).filter(move |&y| self.row_changes[y] > since);
        rows.flat_map(move |y| {
            (0..SIDE).filter(move |&x| self.column_changes[x] > since).map(move |x| CellIndex((y * SIDE + x) as u8))
        })
    }

    /// Appends the parts that the server finds on a cell: see `Design::footprint`.
    pub(super) fn append_parts(&self, cell: Cell, table: &TileTable, tiles: &mut Vec<Tile>) {
        let placed = self.multis.iter().map(|(placement, _)| (&placement.shape.design, placement.position));
        let listed = self.listed_multis.iter().map(|(multi, design)| (design, multi.position));
        for (design, at) in placed.chain(listed).filter(|(design, at)| design.footprint(at.cell()).contains(cell)) {
            let count = tiles.len();
            tiles.extend(design.tiles(at, cell, table));
            if tiles.len() == count && !table.rules().contains(ServerRules::ALL_MULTIS) {
                break;
            }
        }
    }

    pub(super) fn has_multi(&self, placement: &Placement) -> bool {
        self.multis.binary_search_by_key(&placement.order, |(other, _)| other.order).is_ok()
    }

    pub(super) fn add_multi(&mut self, placement: &Placement, mask: Mask) {
        let place = self.multis.partition_point(|(other, _)| other.order < placement.order);
        self.multis.reserve_exact(usize::from(self.multis.is_empty()));
        self.multis.insert(place, (placement.clone(), mask));
        self.near_placed = self.near_placed.union(mask);
        self.stack += placement.shape.design.tallest_stack();
    }

    pub(super) fn remove_multi(&mut self, placement: &Placement) {
        self.multis.retain(|(other, _)| other.order != placement.order);
        self.near_placed = self.multis.iter().fold(Mask::default(), |all, (_, mask)| all.union(*mask));
        self.stack -= placement.shape.design.tallest_stack();
    }

    /// Ends a change to the steps of these cells, and says whether anything is left in or beside the sector.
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
        self.version = version;
        self.near_multi = self.near_placed.union(self.listed_cells.widened());
        self.near_any = self.near_multi.union(self.item_cells.widened()).union(self.edited_cells.widened());
        self.is_used()
    }

    pub(super) fn is_used(&self) -> bool {
        self.near_any != Mask::default() || !self.multis.is_empty() || !self.listed_multis.is_empty()
    }
}
