//! Changing a creature's target, war mode, facing and mood. Each change that the host must know of is reported as an
//! event.

use swb_rules::Direction;
use swb_runtime::Serial;

use super::Turn;
use crate::{
    records::{Mood, Role},
    values::{EventKind, Mode},
};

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

    /// Drops the target and leaves war mode.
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

    /// Sets a wild creature to fighting a target.
    pub fn start_fight(&mut self, target: Serial) {
        self.take_target(target);
        self.set_mood(Mood::Fighting);
    }

    /// Sets what a wild creature is doing. Any other creature becomes wild.
    pub fn set_mood(&mut self, mood: Mood) {
        self.me.role = Role::Wild(mood);
    }

    /// Makes a creature wild and at peace, with no target and no memory of one.
    pub fn start_wandering(&mut self) {
        self.make_peace();
        self.me.pursuit.clear();
        (self.me.sighting, self.me.mode) = (None, Mode::Passive);
        self.set_mood(Mood::Wandering);
    }
}
