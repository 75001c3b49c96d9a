//! Line of sight. A point of the line that is above all on its cell is passed at once, and the rest go by the plain rule.

use swb_format::CellIndex;
use swb_rules::{Cell, Position, sight::Line};

use super::as_ground;
use crate::{Query, World};

impl Query {
    /// Whether `end` can be seen from `viewer`. Both are taken as given: see [`swb_rules::sight::eyes`].
    pub fn has_sight(&mut self, world: &World, viewer: Position, end: Position) -> bool {
        let Some(line) = Line::new(viewer, end) else { return false };
        if !(world.size().contains(viewer.cell()) && world.size().contains(end.cell())) {
            return line.all(|sample| !self.is_blocked(world, &line, sample));
        }
        // Every sample lies between the two ends, so on the map too.
        let mut sector = viewer.min(end).cell();
        let (mut page, mut fixtures) = (self.ground_page(world, sector), world.scene().fixtures(sector));
        let mut passed = None;
        line.all_with_repeats(
            #[inline(always)]
            |sample| {
                let cell = sample.cell();
                if !is_same_sector(cell, sector) {
                    (sector, page, fixtures) = (cell, self.ground_page(world, cell), world.scene().fixtures(cell));
                }
                let is_open = as_ground(&self.cache, page).is_open_sky(CellIndex::of(cell), sample.z);
                (is_open & !fixtures.is_near(cell))
                    || passed.replace(sample) == Some(sample)
                    || !self.is_blocked(world, &line, sample)
            },
        )
    }

    /// Reads only the sample's own page, so a handle to that stays good.
    #[inline(never)]
    fn is_blocked(&mut self, world: &World, line: &Line, sample: Position) -> bool {
        line.is_blocked(sample, self.column(world, sample.cell()))
    }
}

#[inline(always)]
fn is_same_sector(a: Cell, b: Cell) -> bool {
    ((a.x ^ b.x) | (a.y ^ b.y)) >> 4 == 0
}
