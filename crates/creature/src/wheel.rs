//! The wakes that are booked: a timing wheel with a spoke for each millisecond.
//!
//! Nothing is ever taken off it early. A wake that was moved stays behind, and is known by its creature's having booked
//! another time.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
    mem,
};

use swb_runtime::Serial;

use crate::{
    clock::{Millis, Moment},
    roster::Slot,
};

const SPOKES: u32 = 2048;

/// In the order in which wakes are served.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Wake {
    pub due: Moment,
    pub serial: Serial,
    pub slot: Slot,
}

pub(crate) struct Wheel {
    /// The spokes hold what is due after this moment, and less than a turn after it.
    cursor: Moment,
    spokes: Vec<Vec<(Serial, Slot)>>,
    on_spokes: usize,
    /// Emptied lists, so that memory follows the spokes in use and not all that ever were.
    spare: Vec<Vec<(Serial, Slot)>>,
    /// What is due already, or a turn or more ahead.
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
