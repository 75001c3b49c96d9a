//! Adding, moving, finding and removing one multi, item or mobile.

use std::sync::Arc;

use swb_format::ChunkPos;
use swb_rules::{Area, Cell, Design, MultiId, Position};

use super::{
    fixtures::{Fixtures, Placement},
    grid::Mask,
    shape::Shape,
    state::PlacedItem,
};
use crate::{Change, CustomDesign, Item, Mobile, MultiDesign, Scene, SceneError, Serial};

impl Scene {
    /// Makes designs known by their ids. Multis that are already placed keep the design that they have.
    pub fn set_designs(&mut self, designs: impl IntoIterator<Item = (MultiId, Arc<Design>)>) {
        self.designs.extend(designs.into_iter().map(|(id, design)| (id, Shape::new(CustomDesign::new(design)))));
    }

    /// Places a house or a boat.
    pub fn place_multi(
        &mut self,
        serial: Serial,
        design: impl Into<MultiDesign>,
        at: Position,
    ) -> Result<(), SceneError> {
        let shape = self.shape(design.into())?;
        vacant(self.multis.contains_key(&serial), serial)?;
        let placement = Placement { shape, position: at, order: self.next_in_order() };
        self.check_room_for_multi(&placement, None)?;
        self.lay_multi(serial, placement);
        Ok(())
    }

    /// The smallest rectangle that holds all of a multi.
    pub fn multi_footprint(&self, serial: Serial) -> Option<Area> {
        self.multis.get(&serial).map(Placement::footprint)
    }

    /// Moves a multi. What stands on it is the host's to move.
    ///
    /// As in the server, it goes to the end of the order of placement if its footprint enters or leaves a sector.
    pub fn move_multi(&mut self, serial: Serial, position: Position) -> Result<(), SceneError> {
        let (order, size) = (self.next_in_order(), self.fixtures.size());
        self.change_multi(serial, |placement| {
            let before = placement.footprint();
            placement.position = position;
            if !ChunkPos::within(size, before).eq(ChunkPos::within(size, placement.footprint())) {
                placement.order = order;
            }
        })
    }

    /// Gives a multi another known design, which is how a boat changes its heading. As in the server, it goes to
    /// the end of the order of placement.
    pub fn turn_multi(&mut self, serial: Serial, design: MultiId) -> Result<(), SceneError> {
        let (shape, order) = (self.shape(design.into())?, self.next_in_order());
        self.change_multi(serial, |placement| (placement.shape, placement.order) = (shape, order))
    }

    /// Gives a multi another design, as when a house is customised. It keeps its place in the order.
    pub fn redesign_multi(&mut self, serial: Serial, design: impl Into<MultiDesign>) -> Result<(), SceneError> {
        let shape = self.shape(design.into())?;
        self.change_multi(serial, |placement| placement.shape = shape)
    }

    /// Takes a multi away.
    pub fn remove_multi(&mut self, serial: Serial) -> Result<(), SceneError> {
        let placement = self.multis.remove(&serial).ok_or(SceneError::UnknownSerial(serial))?;
        self.multi_sectors -= self.sectors_near(&placement).count();
        self.edit_near(&placement, |_, fixtures| fixtures.remove_multi(&placement));
        Ok(())
    }

    pub(super) fn shape(&self, design: MultiDesign) -> Result<Shape, SceneError> {
        match design {
            MultiDesign::Known(id) => self.designs.get(&id).cloned().ok_or(SceneError::UnknownDesign(id)),
            MultiDesign::Custom(design) => Ok(Shape::new(design)),
        }
    }

    fn change_multi(&mut self, serial: Serial, change: impl FnOnce(&mut Placement)) -> Result<(), SceneError> {
        let old = self.multis.get(&serial).ok_or(SceneError::UnknownSerial(serial))?;
        let mut placement = old.clone();
        change(&mut placement);
        self.check_room_for_multi(&placement, Some(old))?;
        self.remove_multi(serial)?;
        self.lay_multi(serial, placement);
        Ok(())
    }

    /// Checks the limits, as they would stand once the multi's `old` self had gone.
    fn check_room_for_multi(&self, new: &Placement, old: Option<&Placement>) -> Result<(), SceneError> {
        let room = (Self::MAX_MULTI_SECTORS + old.map_or(0, |old| self.sectors_near(old).count()))
            .saturating_sub(self.multi_sectors);
        if self.sectors_near(new).nth(room).is_some() {
            return Err(SceneError::TooManyMultis);
        }
        for sector in self.sectors_near(new) {
            let fixtures = self.fixtures(sector.origin());
            let freed = old.filter(|old| fixtures.has_multi(old)).map_or(0, |old| old.shape.design.tallest_stack());
            if fixtures.stack - freed + new.shape.design.tallest_stack() > Self::MAX_STACK {
                return Err(SceneError::TooManyParts(sector.origin()));
            }
        }
        Ok(())
    }

    pub(super) fn lay_multi(&mut self, serial: Serial, placement: Placement) {
        let (Position { x, y, .. }, size) = (placement.position, self.fixtures.size());
        let placed = |area: &Area| Area { first: area.first.offset(x, y), last: area.last.offset(x, y) };
        let areas = placement.shape.design.reach().iter().map(placed);
        // The cells that its parts cover or touch, as several masks for each sector.
        let pieces =
            areas.flat_map(|area| ChunkPos::within(size, area).map(move |sector| (sector, Mask::of(area, sector))));
        let mut pieces: Vec<_> = pieces.collect();
        pieces.sort_unstable_by_key(|&(sector, _)| sector);

        self.multi_sectors += self.sectors_near(&placement).count();
        self.edit_near(&placement, |sector, fixtures| {
            let here = pieces[pieces.partition_point(|it| it.0 < sector)..].iter().take_while(|it| it.0 == sector);
            fixtures.add_multi(&placement, here.fold(Mask::default(), |all, it| all.union(it.1)));
        });
        self.multis.insert(serial, placement);
    }

    /// The sectors in or beside a multi's footprint. It matters even where it has no part, since it can hide another's.
    fn sectors_near(&self, placement: &Placement) -> impl Iterator<Item = ChunkPos> + use<> {
        ChunkPos::within(self.fixtures.size(), placement.footprint().widened(1))
    }

    fn edit_near(&mut self, placement: &Placement, edit: impl Fn(ChunkPos, &mut Fixtures)) {
        let changed = placement.footprint().widened(1);
        let version = self.note(Change::Tiles, changed);
        for sector in self.sectors_near(placement) {
            self.fixtures.edit(sector, |fixtures| {
                edit(sector, fixtures);
                fixtures.record(Mask::of(changed, sector), version)
            });
        }
    }

    /// Adds an item, after those that its cell has.
    pub fn add_item(&mut self, serial: Serial, item: Item) -> Result<(), SceneError> {
        vacant(self.items.contains_key(&serial), serial)?;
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
        let placed = self.placed_item(serial).ok_or(SceneError::UnknownSerial(serial))?;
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
        self.placed_item(serial).map(|placed| placed.item)
    }

    fn placed_item(&self, serial: Serial) -> Option<PlacedItem> {
        self.piles.get(self.items.get(&serial)?)?.iter().rfind(|placed| placed.serial == serial).copied()
    }

    /// Makes room for so many more items, which saves time and memory when there are many to add.
    pub fn reserve_items(&mut self, count: usize) {
        self.items.reserve(count);
        self.piles.reserve(count);
    }

    fn check_room_for_item(&self, cell: Cell) -> Result<(), SceneError> {
        let is_full = self.piles.get(&cell).is_some_and(|pile| pile.len() >= Self::MAX_STACK);
        if is_full { Err(SceneError::TooManyItems(cell)) } else { Ok(()) }
    }

    pub(super) fn lay_item(&mut self, placed: PlacedItem) {
        let cell = placed.item.position.cell();
        let pile = self.piles.entry(cell).or_insert_with(|| Vec::with_capacity(1));
        pile.insert(pile.partition_point(|other| other.order < placed.order), placed);
        self.items.insert(placed.serial, cell);
        self.record_pile(cell, 1);
    }

    pub(super) fn lift_item(&mut self, serial: Serial) -> Option<Item> {
        let cell = self.items.remove(&serial)?;
        let pile = self.piles.get_mut(&cell)?;
        let placed = pile.remove(pile.iter().rposition(|placed| placed.serial == serial)?);
        if pile.is_empty() {
            self.piles.remove(&cell);
        }
        self.record_pile(cell, -1);
        Some(placed.item)
    }

    /// Tells each sector within one cell that a pile has grown or shrunk.
    fn record_pile(&mut self, cell: Cell, growth: isize) {
        let (area, has_items, home) =
            (Area::around(cell, 1), self.piles.contains_key(&cell), self.fixtures.sector_of(cell));
        let version = self.note(Change::Tiles, area);
        for sector in ChunkPos::within(self.fixtures.size(), area).filter(|_| home.is_some()) {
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

    /// Adds a mobile.
    pub fn add_mobile(&mut self, serial: Serial, mobile: Mobile) -> Result<(), SceneError> {
        vacant(self.mobile(serial).is_some(), serial)?;
        self.put_mobile(serial, mobile);
        Ok(())
    }

    /// Moves a mobile, whatever the rules say.
    pub fn move_mobile(&mut self, serial: Serial, position: Position) -> Result<(), SceneError> {
        let mobile = self.mobile(serial).ok_or(SceneError::UnknownSerial(serial))?;
        self.put_mobile(serial, Mobile { position, ..mobile });
        Ok(())
    }

    /// Replaces all that is known of a mobile.
    pub fn update_mobile(&mut self, serial: Serial, mobile: Mobile) -> Result<(), SceneError> {
        self.mobile(serial).ok_or(SceneError::UnknownSerial(serial))?;
        self.put_mobile(serial, mobile);
        Ok(())
    }

    /// Takes a mobile away.
    pub fn remove_mobile(&mut self, serial: Serial) -> Result<Mobile, SceneError> {
        let mobile = self.crowd.remove(serial).ok_or(SceneError::UnknownSerial(serial))?;
        self.record_mobile(Some(mobile), None);
        Ok(mobile)
    }

    /// A mobile by its serial.
    #[inline]
    pub fn mobile(&self, serial: Serial) -> Option<Mobile> {
        self.crowd.get(serial)
    }

    /// The mobiles on the map within a range of a cell. The same changes give the same order.
    #[inline]
    pub fn mobiles_within(&self, centre: Cell, range: u32) -> impl Iterator<Item = (Serial, Mobile)> {
        self.crowd.within(Area::around(centre, range))
    }

    /// Whether a mobile may be in the way of a step from this cell. If not, none is, at any height. It costs a few
    /// instructions.
    #[inline(always)]
    pub fn is_crowded(&self, cell: Cell) -> bool {
        !self.crowd.taken_around(cell).is_empty()
    }

    /// Whether a mobile stands in the way of one that would be here. The dead and hidden staff do not.
    #[inline]
    pub fn is_occupied(&self, at: Position, except: Option<Serial>) -> bool {
        self.crowd.is_occupied(at, except)
    }

    /// Adds a mobile, or replaces the one with its serial.
    pub(super) fn put_mobile(&mut self, serial: Serial, mobile: Mobile) {
        let old = self.crowd.put(serial, mobile);
        self.record_mobile(old, Some(mobile));
    }

    fn record_mobile(&mut self, old: Option<Mobile>, new: Option<Mobile>) {
        let [left, entered] = [old, new].map(|mobile| mobile.filter(|it| it.is_obstacle()).map(|it| it.position));
        for (kind, position) in [(Change::Opening, left), (Change::Arrival, entered)] {
            if let Some(position) = position.filter(|_| left != entered) {
                self.note(kind, Area::around(position.cell(), 1));
            }
        }
    }
}

fn vacant(is_in_use: bool, serial: Serial) -> Result<(), SceneError> {
    if is_in_use { Err(SceneError::SerialInUse(serial)) } else { Ok(()) }
}
