//! Where a mover can stand: the heights at which a step could end. Other mobiles are not looked at.

use swb_rules::{
    Area, Cell, Column, Mover, Position,
    step::{Footing, Rule, resting_heights},
};

use super::NO_GROUND;
use crate::{Query, World};

/// The difference in height that counts as one cell of distance.
const HEIGHT_OF_A_CELL: i64 = 11;

impl Query {
    /// The heights at which a mover can stand on a cell, from the lowest up: on the ground, a floor or water that
    /// bears it, with room for its body. A cell off the map has none.
    pub fn standing_heights(&mut self, world: &World, cell: Cell, mover: Mover) -> Vec<i16> {
        if !world.size().contains(cell) {
            return Vec::new();
        }
        let (column, abilities) = (self.column(world, cell), mover.abilities_on(world.map()));
        let mut heights: Vec<_> = resting_heights(column, abilities).collect();
        heights.sort_unstable();
        heights.dedup();
        // A floor just under the ground has room above it, and yet the rule lets nobody land there.
        heights.retain(|&z| {
            let level = Footing::new(Rule::Live, Column { ground: NO_GROUND, tiles: &[] }, abilities, z);
            level.landing(column).is_some_and(|landing| landing.z == z)
        });
        heights
    }

    /// The lowest of a cell's [`Query::standing_heights`].
    pub fn lowest_place(&mut self, world: &World, cell: Cell, mover: Mover) -> Option<Position> {
        self.standing_heights(world, cell, mover).first().map(|&z| cell.at(z))
    }

    /// The nearest place where a mover can stand, at most `range` cells away along either axis.
    ///
    /// Distance is in a straight line, with a height of 11 counting as one cell. Of places equally near, the lowest
    /// wins, then the most northern, then the most western. There need be no way from `near` to the place.
    pub fn nearest_place(&mut self, world: &World, near: Position, mover: Mover, range: u8) -> Option<Position> {
        let rank = |place: Position| {
            let [dx, dy] = [place.x - near.x, place.y - near.y].map(|cells| i64::from(cells) * HEIGHT_OF_A_CELL);
            (dx * dx + dy * dy + i64::from(place.z.abs_diff(near.z)).pow(2), place.z, place.y, place.x)
        };
        let mut best: Option<Position> = None;
        for ring in 0..=u32::from(range) {
            if best.is_some_and(|best| rank(best).0 < (i64::from(ring) * HEIGHT_OF_A_CELL).pow(2)) {
                break;
            }
            let Some(square) = Area::around(near.cell(), ring).overlap(world.size().area()) else { continue };
            for cell in square.cells().filter(|cell| cell.range_to(near.cell()) == ring) {
                let places = self.standing_heights(world, cell, mover).into_iter().map(|z| cell.at(z));
                best = places.chain(best).min_by_key(|&place| rank(place));
            }
        }
        best
    }
}
