//! Placing, moving and removing houses and boats.

use std::sync::Arc;

use swb_format::ChunkPos;
use swb_rules::{Area, Design, MultiId, Position};

use super::{Fixtures, Placement, Scene, SceneError, Serial, Shape, mask::Mask, sectors_of, vacant};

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
        self.place(serial, Shape::new(design.into()), position)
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
        self.change_multi(serial, |placement| placement.shape = Shape::new(design.into()))
    }

    /// Takes a multi away.
    pub fn remove_multi(&mut self, serial: Serial) -> Result<(), SceneError> {
        self.lift(serial).map(drop)
    }

    fn shape(&self, design: MultiId) -> Result<Arc<Shape>, SceneError> {
        self.designs.get(&design).cloned().ok_or(SceneError::UnknownDesign(design))
    }

    fn place(&mut self, serial: Serial, shape: Arc<Shape>, position: Position) -> Result<(), SceneError> {
        vacant(&self.multis, serial)?;
        let order = self.next_in_order();
        self.lay(serial, Placement { shape, position, order });
        Ok(())
    }

    fn change_multi(&mut self, serial: Serial, change: impl FnOnce(&mut Placement)) -> Result<(), SceneError> {
        let mut placement = self.lift(serial)?;
        change(&mut placement);
        self.lay(serial, placement);
        Ok(())
    }

    fn lay(&mut self, serial: Serial, placement: Placement) {
        self.edit_under(&placement, |sector, mask| sector.add_multi(&placement, mask));
        self.multis.insert(serial, placement);
    }

    fn lift(&mut self, serial: Serial) -> Result<Placement, SceneError> {
        let placement = self.multis.remove(&serial).ok_or(SceneError::UnknownSerial(serial))?;
        self.edit_under(&placement, |sector, _| sector.remove_multi(&placement));
        Ok(placement)
    }

    /// Edits each sector in which a multi covers or touches cells.
    fn edit_under(&mut self, placement: &Placement, edit: impl Fn(&mut Fixtures, Mask)) {
        let Position { x, y, .. } = placement.position;
        let placed = |area: &Area| Area { first: area.first.offset(x, y), last: area.last.offset(x, y) };
        let areas = placement.shape.reach.iter().map(placed);
        let Some(bounds) = areas.clone().reduce(Area::joined) else { return };
        let (version, size) = (self.journal.add(bounds), self.fixtures.size());
        let pieces = areas.flat_map(|area| sectors_of(size, area).map(move |sector| (sector, Mask::of(area, sector))));
        let mut pieces: Vec<(ChunkPos, Mask)> = pieces.collect();
        pieces.sort_unstable_by_key(|&(sector, _)| sector);
        for pieces in pieces.chunk_by(|a, b| a.0 == b.0) {
            let mask = pieces.iter().fold(Mask::default(), |all, &(_, mask)| all.union(mask));
            self.fixtures.edit(pieces[0].0, |sector| {
                edit(sector, mask);
                sector.record(mask, version)
            });
        }
    }
}
