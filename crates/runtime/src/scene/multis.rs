//! Placing, moving and removing houses and boats.

use std::sync::Arc;

use swb_format::ChunkPos;
use swb_rules::{Area, Design, MultiId, Position};

use super::{Fixtures, Placement, Scene, SceneError, Serial, Shape, mask::Mask, sectors_of, vacant};

/// The cells that a multi covers or touches.
pub(super) struct Cover {
    /// `None` for a multi with no parts.
    bounds: Option<Area>,
    /// Those on the map, by sector.
    sectors: Vec<(ChunkPos, Mask)>,
}

impl Scene {
    /// Makes designs known by their ids. Multis that are already placed keep the design that they have.
    pub fn set_designs(&mut self, designs: impl IntoIterator<Item = (MultiId, Arc<Design>)>) {
        self.designs.extend(designs.into_iter().map(|(id, design)| (id, Shape::new(design))));
    }

    /// Places a house or a boat of a known design.
    pub fn place_multi(&mut self, serial: Serial, design: MultiId, position: Position) -> Result<(), SceneError> {
        self.place(serial, self.shape(design)?, position)
    }

    /// Places a multi that brings its own parts.
    pub fn place_custom_multi(&mut self, serial: Serial, design: Design, position: Position) -> Result<(), SceneError> {
        self.place(serial, Shape::new(design), position)
    }

    /// Moves a multi. What stands on it is the host's to move.
    pub fn move_multi(&mut self, serial: Serial, position: Position) -> Result<(), SceneError> {
        self.change_multi(serial, |placement| placement.position = position)
    }

    /// Gives a multi another known design, which is how a boat changes its heading.
    pub fn turn_multi(&mut self, serial: Serial, design: MultiId) -> Result<(), SceneError> {
        let shape = self.shape(design)?;
        self.change_multi(serial, |placement| placement.shape = shape)
    }

    /// Gives a multi parts of its own.
    pub fn redesign_multi(&mut self, serial: Serial, design: Design) -> Result<(), SceneError> {
        self.change_multi(serial, |placement| placement.shape = Shape::new(design))
    }

    /// Takes a multi away.
    pub fn remove_multi(&mut self, serial: Serial) -> Result<(), SceneError> {
        let placement = self.multis.remove(&serial).ok_or(SceneError::UnknownSerial(serial))?;
        let cover = self.cover(&placement);
        self.multi_sectors -= cover.sectors.len();
        self.edit_under(&cover, |sector, _| sector.remove_multi(&placement));
        Ok(())
    }

    pub(super) fn shape(&self, design: MultiId) -> Result<Shape, SceneError> {
        self.designs.get(&design).cloned().ok_or(SceneError::UnknownDesign(design))
    }

    fn place(&mut self, serial: Serial, shape: Shape, position: Position) -> Result<(), SceneError> {
        vacant(self.multis.contains_key(&serial), serial)?;
        let placement = Placement { shape, position, order: self.next_in_order() };
        let cover = self.cover(&placement);
        self.check_room_for_multi(&placement, &cover, None)?;
        self.lay_multi(serial, placement, &cover);
        Ok(())
    }

    fn change_multi(&mut self, serial: Serial, change: impl FnOnce(&mut Placement)) -> Result<(), SceneError> {
        let old = self.multis.get(&serial).ok_or(SceneError::UnknownSerial(serial))?;
        let mut placement = old.clone();
        change(&mut placement);
        let cover = self.cover(&placement);
        self.check_room_for_multi(&placement, &cover, Some(old))?;
        self.remove_multi(serial)?;
        self.lay_multi(serial, placement, &cover);
        Ok(())
    }

    /// Checks the limits, as they would stand once the multi's `old` self had gone.
    fn check_room_for_multi(&self, new: &Placement, cover: &Cover, old: Option<&Placement>) -> Result<(), SceneError> {
        let total = self.multi_sectors + cover.sectors.len();
        if total > Self::MAX_MULTI_SECTORS
            && total - old.map_or(0, |old| self.cover(old).sectors.len()) > Self::MAX_MULTI_SECTORS
        {
            return Err(SceneError::TooManyMultis);
        }
        for (sector, _) in &cover.sectors {
            let fixtures = self.fixtures(sector.origin());
            let freed = old.filter(|old| fixtures.has_multi(old)).map_or(0, |old| old.shape.design.tallest_stack());
            if fixtures.stack - freed + new.shape.design.tallest_stack() > Self::MAX_STACK {
                return Err(SceneError::TooManyParts(sector.origin()));
            }
        }
        Ok(())
    }

    pub(super) fn lay_multi(&mut self, serial: Serial, placement: Placement, cover: &Cover) {
        self.multi_sectors += cover.sectors.len();
        self.edit_under(cover, |sector, mask| sector.add_multi(&placement, mask));
        self.multis.insert(serial, placement);
    }

    pub(super) fn cover(&self, placement: &Placement) -> Cover {
        let (Position { x, y, .. }, size) = (placement.position, self.fixtures.size());
        let placed = |area: &Area| Area { first: area.first.offset(x, y), last: area.last.offset(x, y) };
        let areas = placement.shape.design.reach().iter().map(placed);
        let bounds = areas.clone().reduce(Area::joined);
        let pieces = areas.flat_map(|area| sectors_of(size, area).map(move |sector| (sector, Mask::of(area, sector))));
        let mut sectors: Vec<_> = pieces.collect();
        sectors.sort_unstable_by_key(|&(sector, _)| sector);
        sectors.dedup_by(|piece, kept| {
            if piece.0 == kept.0 {
                kept.1 = kept.1.union(piece.1);
            }
            piece.0 == kept.0
        });
        Cover { bounds, sectors }
    }

    fn edit_under(&mut self, cover: &Cover, edit: impl Fn(&mut Fixtures, Mask)) {
        let Some(bounds) = cover.bounds else { return };
        let version = self.tile_changes.add(bounds);
        for &(sector, mask) in &cover.sectors {
            self.fixtures.edit(sector, |fixtures| {
                edit(fixtures, mask);
                fixtures.record(mask, version)
            });
        }
    }
}
