//! One attempt at a step.

use swb_rules::{Abilities, Direction, Mover, MoverKind, Position};

use crate::{
    Clearance, Condition, EventKind, Mode, Quirks, Region, clock::Millis, geometry::direction_toward, turn::Turn,
};

/// Turning sooner after a step looks like a snap.
const STRIDE: Millis = Millis(400);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Attempt {
    Clean,
    Sidestep,
    Blocked,
    NotNow,
}

impl Turn<'_> {
    pub fn mover(&self) -> Mover {
        let mut mover = Mover::new(if self.me.is_wild() { MoverKind::Creature } else { MoverKind::Pet });
        mover.abilities = self.me.profile.abilities(self.shared.settings.era);
        mover.abilities.set(Abilities::FLY, self.status.is(Condition::FLYING));
        mover.dead = self.is_dead;
        mover
    }

    pub fn is_step_due(&self) -> bool {
        self.me.next_step <= self.now
    }

    pub(super) fn may_step(&self) -> bool {
        self.is_step_due()
            && !self.status.is(Condition::FROZEN | Condition::CASTING)
            && !self.me.profile.has(Quirks::IMMOBILE)
    }

    pub fn step_toward(&mut self, place: Position) -> Attempt {
        self.step(direction_toward(self.cell(), place.cell()))
    }

    pub fn step_away_from(&mut self, place: Position) -> Attempt {
        self.step(direction_toward(self.cell(), place.cell()).opposite())
    }

    pub fn step(&mut self, direction: Direction) -> Attempt {
        self.step_within(direction, None)
    }

    /// With a region, neither the step nor a sidestep may leave it.
    pub fn step_within(&mut self, direction: Direction, region: Option<&Region>) -> Attempt {
        let cell = self.cell();
        let stays_inside = |direction| region.is_none_or(|region| region.contains(cell.neighbour(direction)));
        if !stays_inside(direction) {
            return Attempt::Blocked;
        }
        let attempt = self.step_straight(direction);
        if attempt != Attempt::Blocked {
            return attempt;
        }
        let side = if self.shared.dice.one_in(2) { 1 } else { -1 };
        if [side, 2 * side]
            .map(|eighths| direction.turned(eighths))
            .into_iter()
            .any(|way| stays_inside(way) && self.take(way))
        {
            return Attempt::Sidestep;
        }
        self.face(direction);
        Attempt::Blocked
    }

    /// An attempt with no sidestep.
    pub(super) fn step_straight(&mut self, direction: Direction) -> Attempt {
        if !self.may_step() {
            return Attempt::NotNow;
        }
        if self.take(direction) {
            return Attempt::Clean;
        }
        match self.clear_way(direction) {
            Clearance::Done if self.take(direction) => Attempt::Clean,
            Clearance::Later => {
                self.face(direction);
                Attempt::NotNow
            }
            _ => Attempt::Blocked,
        }
    }

    /// Takes a step if the live rule allows it, and spends the budget.
    fn take(&mut self, direction: Direction) -> bool {
        let (from, mover) = (self.me.position, self.mover());
        let landing = self.world_and_query().and_then(|(world, query)| query.step(world, from, direction, mover));
        let Some(to) = landing.map(|z| from.cell().neighbour(direction).at(z)).filter(|&to| self.relocate(to)) else {
            return false;
        };
        let pace = self.pace();
        self.emit(EventKind::Stepped { direction, to, run: self.is_run(pace) });
        self.shared.counters.steps += 1;
        let me = &mut *self.me;
        (me.facing, me.last_step, me.next_step) = (direction, self.now, self.now + pace);
        if me.target.is_some() || me.is_wild() {
            me.mode = if me.war_mode || me.target.is_some() { Mode::Active } else { Mode::Passive };
        }
        true
    }

    pub(super) fn face_when_still(&mut self, place: Position) {
        if self.now - self.me.last_step > STRIDE && place.cell() != self.cell() {
            self.face(direction_toward(self.cell(), place.cell()));
        }
    }
}
