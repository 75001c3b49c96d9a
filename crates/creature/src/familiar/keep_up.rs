//! Following the caster, by teleport when walking will not do.

use swb_rules::{Mover, Position};
use swb_runtime::Serial;

use crate::{Outcome, motion::Goal, turn::Turn};

const WALKING_RANGE: u32 = 10;

impl Turn<'_> {
    pub(super) fn keep_up(&mut self, caster: Serial, place: Position) {
        self.approach(Goal::Mobile(caster), 1);
        let is_left_behind = match self.me.pursuit.verdict {
            Some(Outcome::Direct) => self.range_to(place) > WALKING_RANGE,
            verdict => verdict == Some(Outcome::GaveUp),
        };
        if is_left_behind && let Some(landing) = self.landing_beside(place) {
            self.teleport(landing);
        }
    }

    /// Of the cells that the caster could step to, the nearest to the familiar.
    fn landing_beside(&mut self, caster: Position) -> Option<Position> {
        let (world, query) = self.world_and_query()?;
        let steps = query.steps(world, caster, Mover::PLAYER);
        let mut spots: Vec<_> = steps.iter().map(|(direction, z)| caster.cell().neighbour(direction).at(z)).collect();
        spots.sort_by_key(|&spot| self.distance_to(spot));
        spots.into_iter().find(|&spot| self.is_same_floor(spot, caster) && self.fits(spot))
    }
}
