//! The bookkeeping of an A* whose nodes are numbered within sectors, as patches and positions are.

use std::{cmp::Reverse, collections::BinaryHeap};

/// A number for each patch or position of the sectors that a search has touched. All are 0 at first.
#[derive(Default)]
pub(crate) struct Slots {
    /// For each sector of the map, where its slots start, or 0. The slot before them holds their count.
    starts: Vec<u32>,
    values: Vec<u32>,
    touched: Vec<u32>,
}

impl Slots {
    pub fn reset(&mut self, sectors: usize) {
        self.touched.drain(..).for_each(|sector| self.starts[sector as usize] = 0);
        self.values.clear();
        if self.starts.len() < sectors {
            self.starts = vec![0; sectors];
        }
    }

    #[inline(always)]
    pub fn get(&self, sector: u32, index: u32) -> u32 {
        let start = self.starts[sector as usize] as usize;
        if start == 0 || index >= self.values[start - 1] { 0 } else { self.values[start + index as usize] }
    }

    /// A sector gets `count` slots when it is first touched, and more if it has since been rebuilt with more.
    #[inline(always)]
    pub fn set(&mut self, sector: u32, index: u32, count: usize, value: u32) {
        let mut start = self.starts[sector as usize] as usize;
        if start == 0 || index >= self.values[start - 1] {
            start = self.make_room(sector, count.max(index as usize + 1));
        }
        self.values[start + index as usize] = value;
    }

    fn make_room(&mut self, sector: u32, count: usize) -> usize {
        let start = self.values.len() + 1;
        self.values.push(count as u32);
        self.values.resize(start + count, 0);
        self.starts[sector as usize] = start as u32;
        self.touched.push(sector);
        start
    }
}

/// The cheapest way so far to a patch or a position.
#[derive(Clone, Copy)]
pub(crate) struct Visit<T> {
    pub at: T,
    pub cost: u32,
    /// The visit that it came from, or 0.
    pub from: u32,
    pub is_expanded: bool,
}

/// Visits are numbered from 1.
pub(crate) struct Frontier<T> {
    pub slots: Slots,
    visits: Vec<Visit<T>>,
    /// The estimate in the high half, and the visit's number inverted in the low half, so that of equal estimates the
    /// latest comes first.
    open: BinaryHeap<Reverse<u64>>,
}

impl<T> Default for Frontier<T> {
    fn default() -> Self {
        Self { slots: Slots::default(), visits: Vec::new(), open: BinaryHeap::new() }
    }
}

impl<T: Copy> Frontier<T> {
    pub fn reset(&mut self, sectors: usize) {
        self.slots.reset(sectors);
        self.visits.clear();
        self.open.clear();
    }

    #[inline(always)]
    pub fn visit(&self, number: u32) -> Option<&Visit<T>> {
        self.visits.get((number as usize).wrapping_sub(1))
    }

    pub fn expanded(&self) -> impl Iterator<Item = T> {
        self.visits.iter().filter(|visit| visit.is_expanded).map(|visit| visit.at)
    }

    /// Whether a way of this cost is worth recording. A visit that has been expanded is not opened again.
    #[inline(always)]
    pub fn is_better(&self, sector: u32, index: u32, cost: u32) -> bool {
        self.visit(self.slots.get(sector, index)).is_none_or(|known| (cost < known.cost) & !known.is_expanded)
    }

    /// Records a way, in place of the one in its slot if there is one, and returns its number for that slot.
    #[inline(always)]
    pub fn record(&mut self, known: u32, at: T, cost: u32, from: u32, to_go: u32) -> u32 {
        let visit = Visit { at, cost, from, is_expanded: false };
        let number = if known == 0 {
            self.visits.push(visit);
            self.visits.len() as u32
        } else {
            self.visits[known as usize - 1] = visit;
            known
        };
        self.open.push(Reverse(u64::from(cost.saturating_add(to_go)) << 32 | u64::from(!number)));
        number
    }

    /// The visit to expand next.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<(u32, Visit<T>)> {
        loop {
            let number = !(self.open.peek()?.0 as u32);
            let visit = self.visits[number as usize - 1];
            if !visit.is_expanded {
                return Some((number, visit));
            }
            self.open.pop();
        }
    }

    /// Marks the visit that [`Frontier::peek`] gave as expanded.
    #[inline(always)]
    pub fn close(&mut self, number: u32) {
        self.open.pop();
        self.visits[number as usize - 1].is_expanded = true;
    }

    /// The way to a visit, from its end back to its start.
    pub fn way_back(&self, end: u32) -> impl Iterator<Item = &Visit<T>> {
        std::iter::successors(self.visit(end), |visit| self.visit(visit.from))
    }
}
