//! Pages of every kind under one limit in bytes.
//!
//! A new page waits in a trial queue. It moves on to the main queue only if there is room, if it was still in use late
//! in its wait, or if it was dropped once before. A sweep over the map touches each page in one burst, so it passes
//! through the trial queue and leaves the working set alone.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use swb_rules::Cell;

use crate::{CacheCounters, owner::Owner, pages::Page};

/// What a page costs here besides its content: its entry, and its share of the map and the queues, with their slack.
const OVERHEAD_BYTES: usize = 256;
const HINTS: usize = 1 << 14;

/// The first entries are working space for pages that are larger than the limit, one for each kind of page.
const SPARES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    owner: Owner,
    /// The sector's column and row in 12 bits each, then the kind.
    place: u32,
}

impl Key {
    const NONE: Self = Self { owner: Owner::NOBODY, place: 0 };

    /// `kind` tells apart the pages that one owner has for one sector.
    #[inline(always)]
    pub fn new(owner: Owner, kind: u8, cell: Cell) -> Self {
        Self { owner, place: (cell.x as u32 >> 4 & 0xFFF) | (cell.y as u32 >> 4 & 0xFFF) << 12 | u32::from(kind) << 24 }
    }

    #[inline(always)]
    fn hint(self) -> usize {
        (self.digest() >> (u32::BITS - HINTS.ilog2())) as usize
    }

    /// Multiplying by the golden ratio spreads neighbouring sectors evenly.
    #[inline(always)]
    fn digest(self) -> u32 {
        (self.place ^ (self.owner.0 as u32).rotate_right(8)).wrapping_mul(0x9E37_79B9)
    }
}

/// Good until the next insertion.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Handle(u32);

struct Entry {
    key: Key,
    page: Page,
    /// The clock at the last hit.
    used: u64,
}

/// An entry in a queue, with the clock when it joined.
#[derive(Clone, Copy)]
struct Ticket {
    index: u32,
    since: u64,
}

#[derive(Clone, Copy, Default)]
struct Charge {
    bytes: usize,
    is_main: bool,
}

pub(crate) struct Cache {
    entries: Vec<Entry>,
    /// Guesses at a key's entry, which save hashing it.
    hints: Box<[u32; HINTS]>,
    /// Bytes admitted so far.
    clock: u64,
    pub counters: CacheCounters,
    directory: FxHashMap<Key, u32>,
    charges: Vec<Charge>,
    free: Vec<u32>,
    trial: VecDeque<Ticket>,
    main: VecDeque<Ticket>,
    /// Digests of keys that were dropped from the trial queue.
    dropped: Vec<u32>,
    limit: usize,
    bytes: usize,
    main_bytes: usize,
}

impl Cache {
    pub fn new(limit: usize) -> Self {
        Self {
            entries: (0..SPARES).map(|_| Entry { key: Key::NONE, page: Page::None, used: 0 }).collect(),
            hints: crate::pages::boxed(0),
            clock: 0,
            counters: CacheCounters::default(),
            directory: FxHashMap::default(),
            charges: vec![Charge::default(); SPARES],
            free: Vec::new(),
            trial: VecDeque::new(),
            main: VecDeque::new(),
            dropped: vec![0; (limit >> 12).clamp(16, 1 << 16)],
            limit,
            bytes: 0,
            main_bytes: 0,
        }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline(always)]
    pub fn find(&mut self, key: Key) -> Option<Handle> {
        let mut index = self.hints[key.hint()];
        if self.entries[index as usize].key != key {
            index = self.find_unhinted(key)?;
        }
        self.entries[index as usize].used = self.clock;
        self.counters.hits += 1;
        Some(Handle(index))
    }

    #[inline(never)]
    fn find_unhinted(&mut self, key: Key) -> Option<u32> {
        let spare = || self.entries[..SPARES].iter().position(|entry| entry.key == key).map(|index| index as u32);
        let index = self.directory.get(&key).copied().or_else(spare)?;
        self.hints[key.hint()] = index;
        Some(index)
    }

    #[inline(always)]
    pub fn page(&self, handle: Handle) -> &Page {
        &self.entries[handle.0 as usize].page
    }

    /// Follow a change of size with [`Cache::recharge`].
    #[inline(always)]
    pub fn page_mut(&mut self, handle: Handle) -> &mut Page {
        &mut self.entries[handle.0 as usize].page
    }

    /// Adds a page that is not there.
    pub fn insert(&mut self, key: Key, page: Page) -> Handle {
        self.counters.misses += 1;
        let bytes = page.bytes() + OVERHEAD_BYTES;
        if bytes > self.limit {
            let spare = match page {
                Page::None | Page::Stored(_) => 0,
                Page::Ground(_) => 1,
                Page::Answers(_) => 2,
            };
            self.entries[spare as usize] = Entry { key, page, used: 0 };
            return Handle(spare);
        }
        self.make_room(bytes);
        self.clock += bytes as u64;
        let entry = Entry { key, page, used: self.clock };
        let index = if let Some(index) = self.free.pop() {
            self.entries[index as usize] = entry;
            index
        } else {
            self.entries.push(entry);
            self.charges.push(Charge::default());
            self.entries.len() as u32 - 1
        };
        self.directory.insert(key, index);
        self.hints[key.hint()] = index;
        self.charges[index as usize] = Charge { bytes, is_main: false };
        self.bytes += bytes;
        let ticket = Ticket { index, since: self.clock };
        if *self.dropped_slot(key) == key.digest() {
            self.promote(ticket);
        } else {
            self.trial.push_back(ticket);
        }
        Handle(index)
    }

    /// Accounts for a page's growth, which may evict any page, this one too.
    pub fn recharge(&mut self, handle: Handle) {
        let index = handle.0 as usize;
        let (bytes, charge) = (self.entries[index].page.bytes() + OVERHEAD_BYTES, &mut self.charges[index]);
        if index >= SPARES && bytes > charge.bytes {
            let growth = bytes - std::mem::replace(&mut charge.bytes, bytes);
            self.main_bytes += if charge.is_main { growth } else { 0 };
            self.bytes += growth;
            self.make_room(0);
        }
    }

    fn make_room(&mut self, bytes: usize) {
        let trial_limit = self.limit / 4;
        while self.bytes > self.limit - bytes {
            if self.main_bytes > self.limit - trial_limit || self.trial.is_empty() {
                let Some(ticket) = self.main.pop_front() else { return };
                if self.entries[ticket.index as usize].used >= ticket.since {
                    self.main.push_back(Ticket { since: self.clock + 1, ..ticket });
                } else {
                    self.evict(ticket.index);
                }
            } else if let Some(ticket) = self.trial.pop_front() {
                let Entry { key, used, .. } = self.entries[ticket.index as usize];
                let has_room = self.main_bytes + self.charges[ticket.index as usize].bytes <= self.limit - trial_limit;
                if has_room || used - ticket.since > trial_limit as u64 / 2 {
                    self.promote(ticket);
                } else {
                    *self.dropped_slot(key) = key.digest();
                    self.evict(ticket.index);
                }
            }
        }
    }

    fn promote(&mut self, ticket: Ticket) {
        let charge = &mut self.charges[ticket.index as usize];
        charge.is_main = true;
        self.main_bytes += charge.bytes;
        self.main.push_back(Ticket { since: ticket.since + 1, ..ticket });
    }

    fn evict(&mut self, index: u32) {
        let (entry, charge) = (&mut self.entries[index as usize], self.charges[index as usize]);
        self.directory.remove(&entry.key);
        (entry.key, entry.page) = (Key::NONE, Page::None);
        self.main_bytes -= if charge.is_main { charge.bytes } else { 0 };
        self.bytes -= charge.bytes;
        self.free.push(index);
        self.counters.evictions += 1;
    }

    fn dropped_slot(&mut self, key: Key) -> &mut u32 {
        let slot = (u64::from(key.digest()) * self.dropped.len() as u64) >> 32;
        &mut self.dropped[slot as usize]
    }
}
