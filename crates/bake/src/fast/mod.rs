//! The fast builder.
//!
//! An *offer* is a height at which a cell lets a mover stand: its ground, or the top of a floor. A mover's *footing* is
//! the bottom (`base`) and the top (`reach`) of what it stands on. A *plane* is an array with one value for each cell.
//!
//! A cell's offers do not depend on who steps onto it, so each is worked out once, as a height and two thresholds
//! that the stepper's footing must meet ([`offers`]). Nearly every cell then has at most one offer, and a row of steps
//! in one direction is two comparisons and a select over planes ([`rows`]). What is left, cells with several offers
//! or several surfaces, is done one by one.
//!
//! [`area`] reads the terrain into planes, and [`cells`] works out every cell's footings and offers from them.

mod area;
mod cells;
mod offers;
mod rows;

use swb_format::{Chunk, ChunkPos};
use swb_rules::Terrain;

pub(crate) use self::area::AREA_CHUNKS;
use self::{area::Area, cells::Cells};

pub(crate) struct FastBuilder<'a> {
    area: Area<'a>,
    cells: Cells,
    chunk: Chunk,
}

impl<'a> FastBuilder<'a> {
    pub fn new(terrain: &'a dyn Terrain) -> Self {
        Self { area: Area::new(terrain), cells: Cells::new(), chunk: Chunk::default() }
    }

    /// Appends the bodies of the area whose north-west sector is `first`, row by row, with the best instruction set
    /// that the processor has.
    pub fn build(&mut self, first: ChunkPos, bodies: &mut Bodies) {
        build_dispatched(self, first, bodies);
    }

    #[inline(always)]
    fn build_inline(&mut self, first: ChunkPos, bodies: &mut Bodies) {
        self.area.load(first.origin());
        let mut prepared = false;
        let (columns, rows) = ChunkPos::grid(self.area.size);
        for y in first.y..rows.min(first.y + AREA_CHUNKS) {
            for x in first.x..columns.min(first.x + AREA_CHUNKS) {
                let position = ChunkPos::new(x, y);
                let body = bodies.push(position);
                if let Some(entry) = self.area.flat_entry(position) {
                    Chunk::encode_uniform(position, entry, body);
                    continue;
                }
                if !prepared {
                    self.cells.prepare(&self.area);
                    prepared = true;
                }
                rows::build(&self.area, &self.cells, position, &mut self.chunk);
                self.chunk.encode(body);
            }
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
#[allow(clippy::elidable_lifetime_names, reason = "the macro needs it named")]
fn build_dispatched<'a>(builder: &mut FastBuilder<'a>, first: ChunkPos, bodies: &mut Bodies) {
    builder.build_inline(first, bodies);
}

/// The bodies of one area, in buffers that are used again for the next.
#[derive(Default)]
pub(crate) struct Bodies {
    slots: Vec<(ChunkPos, Vec<u8>)>,
    filled: usize,
}

impl Bodies {
    fn push(&mut self, position: ChunkPos) -> &mut Vec<u8> {
        if self.filled == self.slots.len() {
            self.slots.push(Default::default());
        }
        let slot = &mut self.slots[self.filled];
        self.filled += 1;
        slot.0 = position;
        &mut slot.1
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (ChunkPos, &[u8])> {
        self.slots[..std::mem::take(&mut self.filled)].iter().map(|(position, body)| (*position, body.as_slice()))
    }
}

#[cfg(test)]
#[allow(clippy::redundant_closure_for_method_calls, reason = "the method itself is not general over lifetimes")]
mod tests {
    use super::*;
    use crate::plain::PlainBuilder;

    type Build = fn(&mut FastBuilder<'_>, ChunkPos, &mut Bodies);

    fn check(build: Build) {
        let (mut uniform, mut swim, mut strata, mut overflowed) = (0, 0, 0, 0);
        for seed in 0..60 {
            let world = swb_sample::awkward(seed);
            let (mut fast, mut plain) = (FastBuilder::new(&world), PlainBuilder::new(&world));
            let (mut bodies, mut chunk, mut decoded, mut expected) = Default::default();
            let mut count = 0;
            for first in ChunkPos::all(world.size()).filter(|at| at.x % AREA_CHUNKS == 0 && at.y % AREA_CHUNKS == 0) {
                build(&mut fast, first, &mut bodies);
                for (position, body) in bodies.drain() {
                    plain.build(position, &mut chunk);
                    Chunk::decode(&mut decoded, body).unwrap();
                    let wrong: Vec<_> = decoded.differing_cells(&chunk).map(|cell| position.cell(cell)).collect();
                    assert_eq!(wrong, [], "seed {seed}");
                    chunk.encode(&mut expected);
                    assert_eq!(body, expected, "seed {seed}, {position}");
                    count += 1;
                    uniform += usize::from(chunk.uniform().is_some());
                    swim += usize::from(chunk.has_swim_entries());
                    strata += usize::from(chunk.has_strata());
                    overflowed += usize::from(!chunk.has_room_for_strata(16));
                }
            }
            assert_eq!(count, ChunkPos::all(world.size()).count());
        }
        assert!(uniform > 10 && swim > 10 && strata > 10 && overflowed > 0, "{uniform} {swim} {strata} {overflowed}");
    }

    #[test]
    fn the_best_instruction_set_equals_the_plain_rule() {
        check(|builder, first, bodies| builder.build(first, bodies));
    }

    #[test]
    fn the_fallback_equals_the_plain_rule() {
        check(|builder, first, bodies| builder.build_inline(first, bodies));
    }
}
