//! The open positions, by the estimated cost of a whole route through them.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::table::Slot;

/// Estimates are even, and a step raises one by at most 28.
const BUCKETS: usize = 16;

#[derive(Default)]
pub(crate) struct Queue {
    /// Last in, first out: of equal estimates the one nearest the goal comes first.
    buckets: [Vec<Slot>; BUCKETS],
    current: u32,
    /// Estimates below the current one, which only a change in the world can bring.
    early: BinaryHeap<Reverse<(u32, Slot)>>,
}

impl Queue {
    pub fn reset(&mut self, estimate: u32) {
        self.buckets.iter_mut().for_each(Vec::clear);
        self.early.clear();
        self.current = estimate;
    }

    /// No position that has been expanded has a greater estimate.
    pub fn current(&self) -> u32 {
        self.current
    }

    #[inline(always)]
    pub fn push(&mut self, estimate: u32, slot: Slot) {
        if estimate < self.current {
            self.push_early(estimate, slot);
        } else {
            self.buckets[estimate as usize / 2 % BUCKETS].push(slot);
        }
    }

    #[cold]
    fn push_early(&mut self, estimate: u32, slot: Slot) {
        self.early.push(Reverse((estimate, slot)));
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u32, Slot)> {
        if self.early.is_empty()
            && let Some(slot) = self.buckets[self.current as usize / 2 % BUCKETS].pop()
        {
            return Some((self.current, slot));
        }
        self.pop_next()
    }

    fn pop_next(&mut self) -> Option<(u32, Slot)> {
        if let Some(Reverse(entry)) = self.early.pop() {
            return Some(entry);
        }
        (0..BUCKETS).find_map(|_| {
            self.current += 2;
            Some((self.current, self.buckets[self.current as usize / 2 % BUCKETS].pop()?))
        })
    }
}
