//! What is kept in memory for the pages, within a limit.
//!
//! Nothing that a page is still using makes way for what another asks for. They would take turns at throwing away each
//! other's work, and none would ever get its answer.

use std::time::{Duration, Instant};

/// A page that waits for an answer asks several times a second.
const IN_USE: Duration = Duration::from_secs(4);

pub struct Kept<T> {
    limit: u64,
    weight: fn(&T) -> u64,
    /// Each with the time of its last use. The last to be used comes last.
    entries: Vec<(T, Instant)>,
}

impl<T: Clone> Kept<T> {
    /// Things that are in use may weigh more than `limit`, by one of them.
    pub fn new(limit: u64, weight: fn(&T) -> u64) -> Self {
        Self { limit, weight, entries: Vec::new() }
    }

    /// Finds a thing, which counts as using it.
    pub fn find(&mut self, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
        let place = self.entries.iter().position(|(thing, _)| is_wanted(thing))?;
        let (thing, _) = self.entries.remove(place);
        Some(self.entries.push_mut((thing, Instant::now())).0.clone())
    }

    /// Drops what is not in use, as far as need be. If it is false, a new thing has to wait its turn.
    pub fn make_room(&mut self) -> bool {
        while self.entries.iter().map(|(thing, _)| (self.weight)(thing)).sum::<u64>() > self.limit {
            if self.entries[0].1.elapsed() < IN_USE {
                return false;
            }
            self.entries.remove(0);
        }
        true
    }

    pub fn add(&mut self, thing: T) {
        self.entries.push((thing, Instant::now()));
        self.make_room();
    }

    pub fn retain(&mut self, stays: impl Fn(&T) -> bool) {
        self.entries.retain(|(thing, _)| stays(thing));
    }

    /// Drops all but the last to be used.
    pub fn keep_last(&mut self) {
        self.entries.drain(..self.entries.len().saturating_sub(1));
    }

    /// The last to be used comes last.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(thing, _)| thing)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().map(|(thing, _)| thing)
    }
}
