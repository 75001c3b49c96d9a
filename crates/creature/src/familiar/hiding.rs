//! A familiar is hidden exactly when its caster is.

use swb_runtime::Serial;

use crate::{
    records::Role,
    turn::Turn,
    values::{EventKind, Host, mobile_on},
};

/// Whether a mobile on any map is hidden; `None` if it is in no scene.
pub(crate) fn is_hidden(host: &dyn Host, mobile: Serial) -> Option<bool> {
    Some(mobile_on(host, host.status(mobile)?.map, mobile)?.hidden)
}

/// Hides or reveals a familiar to match its caster. Does nothing for other creatures.
#[inline]
pub(crate) fn mirror_caster(turn: &mut Turn) {
    if let Role::Familiar(bond) = turn.me.role
        && let Some(hidden) = is_hidden(turn.host, bond.caster)
        && !turn.has_despawned
    {
        set_hidden(turn, hidden);
    }
}

fn set_hidden(turn: &mut Turn, hidden: bool) {
    let serial = turn.me.serial;
    let Some(mut mobile) = turn.locate(serial).filter(|mobile| mobile.hidden != hidden) else { return };
    mobile.hidden = hidden;
    let world = turn.me.map.and_then(|map| turn.host.world_mut(map));
    if world.is_some_and(|world| world.scene_mut().update_mobile(serial, mobile).is_ok()) {
        if hidden {
            turn.make_peace();
        }
        turn.emit(if hidden { EventKind::Hid } else { EventKind::Revealed });
    }
}
