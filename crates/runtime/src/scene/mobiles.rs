//! Adding, moving, removing and finding mobiles.

use swb_rules::{Area, Cell, Directions, Position};

use super::{Mobile, Scene, SceneError, Serial, vacant};

impl Scene {
    /// Adds a mobile.
    pub fn add_mobile(&mut self, serial: Serial, mobile: Mobile) -> Result<(), SceneError> {
        vacant(&self.mobiles, serial)?;
        self.mobiles.insert(serial, mobile);
        self.crowd.replace(serial, None, Some(mobile));
        Ok(())
    }

    /// Moves a mobile, whatever the rules say.
    pub fn move_mobile(&mut self, serial: Serial, position: Position) -> Result<(), SceneError> {
        self.change_mobile(serial, |mobile| mobile.position = position)
    }

    /// Replaces all that is known of a mobile.
    pub fn update_mobile(&mut self, serial: Serial, mobile: Mobile) -> Result<(), SceneError> {
        self.change_mobile(serial, |old| *old = mobile)
    }

    /// Takes a mobile away.
    pub fn remove_mobile(&mut self, serial: Serial) -> Result<Mobile, SceneError> {
        let mobile = self.mobiles.remove(&serial).ok_or(SceneError::UnknownSerial(serial))?;
        self.replace_mobile(serial, mobile, None);
        Ok(mobile)
    }

    /// A mobile by its serial.
    #[inline]
    pub fn mobile(&self, serial: Serial) -> Option<Mobile> {
        self.mobiles.get(&serial).copied()
    }

    /// The mobiles on the map within a range of a cell. The same changes give the same order.
    #[inline]
    pub fn mobiles_within(&self, centre: Cell, range: u32) -> impl Iterator<Item = (Serial, Mobile)> {
        self.crowd.within(Area::around(centre, range))
    }

    /// False only if no mobile can be in the way of any step from this cell.
    #[inline(always)]
    pub(crate) fn is_crowded(&self, cell: Cell) -> bool {
        !self.taken_around(cell).is_empty()
    }

    #[inline(always)]
    pub(crate) fn taken_around(&self, cell: Cell) -> Directions {
        self.crowd.taken_around(cell)
    }

    /// Whether a mobile stands in the way of one that would be here. The dead and hidden staff do not.
    pub fn is_occupied(&self, at: Position, except: Option<Serial>) -> bool {
        self.crowd.is_occupied(at, except)
    }

    fn change_mobile(&mut self, serial: Serial, change: impl FnOnce(&mut Mobile)) -> Result<(), SceneError> {
        let mobile = self.mobiles.get_mut(&serial).ok_or(SceneError::UnknownSerial(serial))?;
        let old = *mobile;
        change(mobile);
        let new = *mobile;
        self.replace_mobile(serial, old, Some(new));
        Ok(())
    }

    fn replace_mobile(&mut self, serial: Serial, old: Mobile, new: Option<Mobile>) {
        self.crowd.replace(serial, Some(old), new);
        if old.is_obstacle() && new.is_none_or(|new| new.position != old.position || !new.is_obstacle()) {
            self.journal.add(Area::around(old.position.cell(), 1));
        }
    }
}
