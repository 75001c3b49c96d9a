//! Placing, moving and removing houses and boats.

use std::sync::Arc;

use swb_format::ChunkPos;
use swb_rules::{Area, Design, MultiId, Position};

use super::{
    Change, CustomDesign, Fixtures, MultiDesign, Placement, Scene, SceneError, Serial, Shape, mask::Mask, sectors_of,
    vacant,
};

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

    /// Moves a multi. What stands on it is the host's to move.
    ///
    /// As in the server, it goes to the end of the order of placement if its footprint enters or leaves a sector.
    pub fn move_multi(&mut self, serial: Serial, position: Position) -> Result<(), SceneError> {
        let (order, size) = (self.next_in_order(), self.fixtures.size());
        self.change_multi(serial, |placement| {
            let before = placement.footprint();
            placement.position = position;
            if !sectors_of(size, before).eq(sectors_of(size, placement.footprint())) {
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
        let pieces = areas.flat_map(|area| sectors_of(size, area).map(move |sector| (sector, Mask::of(area, sector))));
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
        sectors_of(self.fixtures.size(), placement.footprint().widened(1))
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
}
