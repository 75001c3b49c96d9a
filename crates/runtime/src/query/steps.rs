//! The whole live rule: landings, then barriers and mobiles, then corners.

use swb_rules::{Cell, Direction, Directions, Groups, Mover, Position, Steps};

use super::landings::Next;
use crate::{Query, Serial, World, scene::Barred};

/// The mobiles that stand on a mover's landings.
#[derive(Clone, Copy)]
struct InTheWay {
    all: Directions,
    /// Those that stop this mover under the live rule: see `Landing::minds_mobiles`.
    minded: Directions,
}

/// The directions of `open` that the corner rule and the barriers leave.
#[inline(always)]
fn allowed(world: &World, from: Position, mover: Mover, landings: Steps, open: Directions) -> Directions {
    if mover.groups == Groups::NONE {
        return mover.past_corners(open);
    }
    let Barred { solid, closed } = world.scene().apply_barriers(from, landings, mover.groups);
    // The corner rule looks only at straight neighbours, and never refuses a straight step.
    let past_corners = mover.past_corners(Directions(open.0 & !(solid.0 & Directions::STRAIGHT.0)));
    Directions((past_corners.0 | open.0 & Directions::STRAIGHT.0) & !closed.0)
}

impl Query {
    /// Where a mover lands in each direction, exactly as the live rule has it, less the steps that a barrier refuses.
    #[inline]
    pub fn steps(&mut self, world: &World, from: Position, mover: Mover) -> Steps {
        let landings = self.landings(world, from, mover.abilities_on(world.map()), Next::Anywhere);
        let mut open = landings.open();
        if world.scene().is_crowded(from.cell()) && mover.is_stopped_by_mobiles() {
            open.0 &= !self.in_the_way(world, from, mover, landings, None).minded.0;
        }
        landings.only(allowed(world, from, mover, landings, open))
    }

    /// The height at which one step lands, or `None` if the live rule refuses it.
    #[inline]
    pub fn step(&mut self, world: &World, from: Position, direction: Direction, mover: Mover) -> Option<i16> {
        self.steps(world, from, mover).landing(direction)
    }

    /// The steps that a route to `goal` may take, as [`swb_rules::live::route_step`] has them. The mover's `own` mobile,
    /// which stays where the route starts, is not in its way.
    #[inline(always)]
    pub fn route_steps(
        &mut self,
        world: &World,
        from: Position,
        mover: Mover,
        goal: Cell,
        own: Option<Serial>,
    ) -> Steps {
        let landings = self.landings(world, from, mover.abilities_on(world.map()), Next::Nearby);
        let mut open = allowed(world, from, mover, landings, landings.open());
        if world.scene().is_crowded(from.cell()) && !mover.dead {
            let InTheWay { all, minded } = self.in_the_way(world, from, mover, landings, own);
            let onto_goal: Directions = open.iter().filter(|&way| from.cell().neighbour(way) == goal).collect();
            // Any mobile closes the step onto its own cell, but only a minded one also closes a corner. No mobile
            // closes the step onto the goal.
            open.0 = allowed(world, from, mover, landings, Directions(landings.open().0 & !minded.0)).0 & !all.0
                | onto_goal.0;
        }
        landings.only(open)
    }

    #[inline(never)]
    fn in_the_way(
        &mut self,
        world: &World,
        from: Position,
        mover: Mover,
        landings: Steps,
        own: Option<Serial>,
    ) -> InTheWay {
        let (scene, cell) = (world.scene(), from.cell());
        let taken = landings.only(scene.taken_around(cell)).iter();
        let all: Directions =
            taken.filter(|&(way, z)| scene.is_occupied(cell.neighbour(way).at(z), own)).map(|(way, _)| way).collect();
        if all.is_empty() || !mover.is_stopped_by_mobiles() {
            return InTheWay { all, minded: Directions::NONE };
        }
        let footing = world.rules().footing(self.column(world, cell), mover.abilities_on(world.map()), from.z);
        let minds = |&way: &Direction| {
            footing.landing(self.column(world, cell.neighbour(way))).is_some_and(|landing| landing.minds_mobiles)
        };
        InTheWay { all, minded: all.iter().filter(minds).collect() }
    }
}
