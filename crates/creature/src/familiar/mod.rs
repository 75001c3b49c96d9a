//! A necromancer's familiars.

mod assist;
mod hiding;
mod keep_up;

pub(crate) use hiding::is_hidden;
use swb_runtime::Serial;

use crate::{EventKind, Mode, Speeds, creature::Role, turn::Turn};

/// A kind of familiar.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Familiar {
    /// Fights.
    DarkWolf,
    /// Fights.
    VampireBat,
    /// Fights.
    HordeMinion,
    /// Never takes a target.
    ShadowWisp,
    /// Never takes a target.
    DeathAdder,
}

impl Familiar {
    pub(crate) const SPEEDS: Speeds = Speeds::from_millis([100; 4]);

    pub(crate) fn fights(self) -> bool {
        matches!(self, Self::DarkWolf | Self::VampireBat | Self::HordeMinion)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Bond {
    pub kind: Familiar,
    pub caster: Serial,
}

impl Turn<'_> {
    pub fn become_familiar(&mut self, bond: Bond) {
        self.start_wandering();
        let me = &mut *self.me;
        (me.role, me.speeds, me.mode, me.home) = (Role::Familiar(bond), Familiar::SPEEDS, Mode::Active, None);
        self.mirror_caster();
    }

    pub fn think_as_familiar(&mut self, bond: Bond) {
        if self.is_deleted(bond.caster) {
            self.emit(EventKind::DroppedPack);
            return self.despawn();
        }
        let Some(caster) = self.locate(bond.caster) else {
            self.me.pursuit.clear();
            return self.make_peace();
        };
        if self.me.ties().herding_point.is_some() {
            self.make_peace();
            if self.go_where_herded() {
                return;
            }
        }
        let may_fight = bond.kind.fights() && !caster.hidden && !self.is_dead;
        if let Some(enemy) = may_fight.then(|| self.enemy_of_party(bond.caster, caster.position)).flatten() {
            self.take_target(enemy.serial);
            self.fails_to_pursue(enemy);
        } else {
            self.make_peace();
            self.keep_up(bond.caster, caster.position);
        }
    }
}
