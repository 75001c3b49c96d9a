//! The source of all randomness. It never draws a `usize`, whose width would make 32-bit and 64-bit hosts roll
//! differently.

use std::ops::RangeInclusive;

use swb_rules::Direction;

use super::clock::Millis;

pub(crate) struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn one_in(&mut self, sides: u32) -> bool {
        self.0.u32(..sides) == 0
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.0.u32(..100) < chance
    }

    /// A number in the range, or its start if it is empty.
    pub fn among(&mut self, range: RangeInclusive<i32>) -> i32 {
        if range.is_empty() { *range.start() } else { self.0.i32(range) }
    }

    pub fn up_to(&mut self, most: Millis) -> Millis {
        Millis(self.0.u32(..=most.0))
    }

    pub fn whole_seconds(&mut self, range: RangeInclusive<u32>) -> Millis {
        Millis::seconds(if range.is_empty() { *range.start() } else { self.0.u32(range) })
    }

    pub fn direction(&mut self) -> Direction {
        Direction::ALL[usize::from(self.0.u8(..8))]
    }
}
