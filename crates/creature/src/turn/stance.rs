//! A creature's target, war mode and facing, each changed with its event.

use swb_rules::Direction;
use swb_runtime::Serial;

use super::Turn;
use crate::{EventKind, Mode};

impl Turn<'_> {
    pub fn take_target(&mut self, target: Serial) {
        if self.me.target.replace(target) != Some(target) {
            self.me.last_hostility = self.now;
            self.me.mode = Mode::Active;
            self.me.pursuit.clear();
            self.emit(EventKind::TargetAcquired(target));
        }
        self.set_war_mode(true);
    }

    pub fn drop_target(&mut self) {
        if let Some(target) = self.me.target.take() {
            self.me.pursuit.clear();
            self.emit(EventKind::TargetDropped(target));
        }
    }

    pub fn make_peace(&mut self) {
        self.drop_target();
        self.set_war_mode(false);
    }

    pub fn set_war_mode(&mut self, war_mode: bool) {
        if self.me.war_mode != war_mode {
            self.me.war_mode = war_mode;
            self.emit(EventKind::WarMode(war_mode));
        }
    }

    pub fn face(&mut self, direction: Direction) {
        if self.me.facing != direction {
            self.me.facing = direction;
            self.emit(EventKind::Turned(direction));
        }
    }
}
