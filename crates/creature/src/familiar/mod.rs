//! What a necromancer's familiar decides: `assist` picks its fights, `keep_up` follows the caster, and `hiding` hides
//! with the caster.

mod assist;
mod hiding;
mod keep_up;

use assist::enemy_of_party;
pub(crate) use hiding::{is_hidden, mirror_caster};
use keep_up::keep_up;

use crate::{
    motion,
    records::{Bond, Role},
    turn::Turn,
    values::{EventKind, Familiar, Mode},
};

/// Turns any creature into a familiar.
pub(crate) fn become_familiar(turn: &mut Turn, bond: Bond) {
    turn.start_wandering();
    let me = &mut *turn.me;
    (me.role, me.speeds, me.mode, me.home) = (Role::Familiar(bond), Familiar::SPEEDS, Mode::Active, None);
    mirror_caster(turn);
}

/// One think of a familiar. It does the first that applies: despawn, wait, be herded, fight, follow.
pub(crate) fn think(turn: &mut Turn, bond: Bond) {
    if turn.is_deleted(bond.caster) {
        turn.emit(EventKind::DroppedPack);
        return turn.despawn();
    }
    let Some(caster) = turn.locate(bond.caster) else {
        turn.me.pursuit.clear();
        return turn.make_peace();
    };
    if turn.me.ties().herding_point.is_some() {
        turn.make_peace();
        if motion::go_where_herded(turn) {
            return;
        }
    }
    let may_fight = bond.kind.fights() && !caster.hidden && !turn.is_dead;
    if let Some(enemy) = may_fight.then(|| enemy_of_party(turn, bond.caster, caster.position)).flatten() {
        turn.take_target(enemy.serial);
        motion::fails_to_pursue(turn, enemy);
    } else {
        turn.make_peace();
        keep_up(turn, bond.caster, caster.position);
    }
}
