//! The positions that A* has reached and not yet expanded, cheapest first.
//!
//! They are ordered by their estimate, which here means A*'s f: the cost so far, plus the least that the rest can cost.
//! (The function `route::estimate` gives only the second term.) Estimates in the queue are close together, so a ring
//! with one bucket for each does the work of a heap.
//!
//! A position is pushed again when a cheaper way to it is found. The old entry stays, and the caller skips it.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::table::Slot;

/// Enough for every estimate in the queue. Steps cost 10 or 14, so estimates are even. A step raises one by at most 28:
/// its own cost, and as much again if it leads away from the goal. That makes 15 values.
const BUCKETS: usize = 16;

#[derive(Default)]
pub(crate) struct Queue {
    /// Each is a stack, so that among equal estimates the newest position, which is nearest the goal, comes first.
    buckets: [Vec<Slot>; BUCKETS],
    /// The estimate of the bucket that is being emptied.
    current: u32,
    /// Positions whose estimate is below the current one. They appear only when a change in the world opens a way.
    early: BinaryHeap<Reverse<(u32, Slot)>>,
}

impl Queue {
    pub fn reset(&mut self, estimate: u32) {
        self.buckets.iter_mut().for_each(Vec::clear);
        self.early.clear();
        self.current = estimate;
    }

    /// The estimate that the search has got up to. No position that has been expanded has a greater one.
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

    /// Takes from `early`, or else moves on round the ring to the next bucket that is not empty.
    #[inline(always)]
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
