//! The booked wakes of all creatures, in a timing wheel: a ring of lists (spokes), one for each coming millisecond.
//!
//! A wake is never taken off the wheel early. When a creature's wake is moved, the old entry stays, and is passed over
//! when it falls due because it no longer matches the creature's schedule.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
    mem,
};

use swb_runtime::Serial;

use super::roster::Slot;
use crate::values::{Millis, Moment};

const SPOKES: u32 = 2048;

/// One booked wake. The fields are in the order by which wakes are sorted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Wake {
    pub due: Moment,
    pub serial: Serial,
    pub slot: Slot,
}

pub(crate) struct Wheel {
    /// The time up to which wakes have been taken. The spokes hold those due in the [`SPOKES`] milliseconds after it.
    cursor: Moment,
    spokes: Vec<Vec<(Serial, Slot)>>,
    on_spokes: usize,
    /// Emptied lists, to be used again. Without this, each spoke would keep the memory of its busiest moment.
    spare: Vec<Vec<(Serial, Slot)>>,
    /// The wakes that fit no spoke: those due already, and those too far ahead.
    others: BinaryHeap<Reverse<Wake>>,
}

impl Wheel {
    pub fn new() -> Self {
        let spokes = vec![Vec::new(); SPOKES as usize];
        Self { cursor: Moment::default(), spokes, on_spokes: 0, spare: Vec::new(), others: BinaryHeap::new() }
    }

    pub fn book(&mut self, wake: Wake) {
        if (1..SPOKES).contains(&(wake.due - self.cursor).0) {
            let spoke = &mut self.spokes[spoke_of(wake.due)];
            if spoke.capacity() == 0 {
                *spoke = self.spare.pop().unwrap_or_default();
            }
            spoke.push((wake.serial, wake.slot));
            self.on_spokes += 1;
        } else {
            self.others.push(Reverse(wake));
        }
    }

    pub fn earliest(&self) -> Option<Moment> {
        let mut ahead = (1..SPOKES).take_while(|_| self.on_spokes > 0).map(|ahead| self.cursor + Millis(ahead));
        let on_spokes = ahead.find(|&moment| !self.spokes[spoke_of(moment)].is_empty());
        on_spokes.into_iter().chain(self.others.peek().map(|wake| wake.0.due)).min()
    }

    /// Appends all that is due by now, in order.
    pub fn take_due(&mut self, now: Moment, due: &mut VecDeque<Wake>) {
        let earlier = due.len();
        for ahead in 1..=(now - self.cursor).0.min(SPOKES) {
            if self.on_spokes == 0 {
                break;
            }
            let moment = self.cursor + Millis(ahead);
            let mut spoke = mem::take(&mut self.spokes[spoke_of(moment)]);
            if !spoke.is_empty() {
                self.on_spokes -= spoke.len();
                spoke.sort_unstable_by_key(|&(serial, _)| serial);
                due.extend(spoke.drain(..).map(|(serial, slot)| Wake { due: moment, serial, slot }));
                self.spare.push(spoke);
            }
        }
        self.cursor = now;
        let from_spokes = due.len();
        while self.others.peek().is_some_and(|wake| wake.0.due <= now) {
            due.extend(self.others.pop().map(|wake| wake.0));
        }
        if due.len() > from_spokes {
            due.make_contiguous()[earlier..].sort();
        }
    }
}

fn spoke_of(moment: Moment) -> usize {
    (moment.0 as u32 % SPOKES) as usize
}
