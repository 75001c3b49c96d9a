//! Adding, moving, removing and finding mobiles.

use swb_rules::{Area, Cell, Directions, Position};

use super::{Change, Mobile, Scene, SceneError, Serial, vacant};

impl Scene {
    /// Adds a mobile.
    pub fn add_mobile(&mut self, serial: Serial, mobile: Mobile) -> Result<(), SceneError> {
        vacant(self.mobile(serial).is_some(), serial)?;
        self.put_mobile(serial, mobile);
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
        let mut mobile = self.mobile(serial).ok_or(SceneError::UnknownSerial(serial))?;
        change(&mut mobile);
        self.put_mobile(serial, mobile);
        Ok(())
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
