//! A familiar is hidden exactly when its caster is.

use swb_runtime::Serial;

use crate::{EventKind, Host, creature::Role, host::mobile_on, turn::Turn};

/// `None` if the mobile is in no scene.
pub(crate) fn is_hidden(host: &dyn Host, mobile: Serial) -> Option<bool> {
    Some(mobile_on(host, host.status(mobile)?.map, mobile)?.hidden)
}

impl Turn<'_> {
    /// Does nothing for other creatures.
    #[inline]
    pub fn mirror_caster(&mut self) {
        if let Role::Familiar(bond) = self.me.role
            && let Some(hidden) = is_hidden(self.host, bond.caster)
            && !self.has_despawned
        {
            self.set_hidden(hidden);
        }
    }

    fn set_hidden(&mut self, hidden: bool) {
        let serial = self.me.serial;
        let Some(mut mobile) = self.locate(serial).filter(|mobile| mobile.hidden != hidden) else { return };
        mobile.hidden = hidden;
        let world = self.me.map.and_then(|map| self.host.world_mut(map));
        if world.is_some_and(|world| world.scene_mut().update_mobile(serial, mobile).is_ok()) {
            if hidden {
                self.make_peace();
            }
            self.emit(if hidden { EventKind::Hid } else { EventKind::Revealed });
        }
    }
}
