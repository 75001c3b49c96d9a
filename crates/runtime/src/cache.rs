//! Keeps pages of every kind in memory, up to one limit in bytes, and chooses which to drop.
//!
//! There are two first-in, first-out queues, much as in S3-FIFO. A new page joins the *trial* queue. When memory is
//! needed, the oldest page there moves on to the *main* queue if that has room, or if the page was still being used
//! well after it was made. Otherwise it is dropped, and if it is made again soon it skips the trial. The main queue has
//! three quarters of the limit. Its oldest page goes round again if it has been used since it joined, and is dropped if
//! not.
//!
//! The trial is there for sweeps over the map. They use each page in one short burst, so their pages are dropped from
//! the trial queue and do not push out the working set.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use swb_rules::Cell;

use crate::{
    CacheCounters,
    cache_id::CacheId,
    pages::{Page, boxed},
};

/// What a page costs here besides its content: its entry, and its share of the map and the queues, with their slack.
const OVERHEAD_BYTES: usize = 256;
/// The length of `Cache::hints`.
const HINTS: usize = 1 << 14;

/// The first entries are spares, one for each kind of page. A page that is larger than the whole limit is put in its
/// spare until the next such page replaces it, so queries work even with a limit of 0. Spares are in no queue.
const SPARES: usize = 3;

/// What a page is filed under: what it was made from, its sector and its kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    id: CacheId,
    /// The sector's column and row in 12 bits each, then the kind.
    place: u32,
}

impl Key {
    const NONE: Self = Self { id: CacheId::NONE, place: 0 };

    /// `kind` tells apart the pages that one id has for one sector.
    #[inline(always)]
    pub fn new(id: CacheId, kind: u8, cell: Cell) -> Self {
        Self { id, place: (cell.x as u32 >> 4 & 0xFFF) | (cell.y as u32 >> 4 & 0xFFF) << 12 | u32::from(kind) << 24 }
    }

    /// The key's index in `Cache::hints`.
    #[inline(always)]
    fn hint(self) -> usize {
        (self.digest() >> (u32::BITS - HINTS.ilog2())) as usize
    }

    /// A hash of the key. Multiplying by the golden ratio spreads neighbouring sectors evenly.
    #[inline(always)]
    fn digest(self) -> u32 {
        (self.place ^ (self.id.0 as u32).rotate_right(8)).wrapping_mul(0x9E37_79B9)
    }
}

/// A page's place in the cache. It is valid until the next insertion, which may drop the page.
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

/// What an entry counts against the limit, and which queue it is in.
#[derive(Clone, Copy, Default)]
struct Charge {
    bytes: usize,
    is_main: bool,
}

pub(crate) struct Cache {
    entries: Vec<Entry>,
    /// The entry last found for each short hash of a key. It is usually right, and is quicker than `directory`.
    hints: Box<[u32; HINTS]>,
    /// The cache's measure of time: the bytes inserted so far.
    clock: u64,
    pub counters: CacheCounters,
    /// The index in `entries` of every page but the spares.
    directory: FxHashMap<Key, u32>,
    /// One for each of `entries`, at the same index.
    charges: Vec<Charge>,
    /// The indexes of entries whose pages have been dropped.
    free: Vec<u32>,
    trial: VecDeque<Ticket>,
    main: VecDeque<Ticket>,
    /// The digests of keys that were dropped from the trial queue, in a hash table where a collision overwrites.
    dropped: Vec<u32>,
    limit: usize,
    bytes: usize,
    main_bytes: usize,
}

impl Cache {
    pub fn new(limit: usize) -> Self {
        Self {
            entries: (0..SPARES).map(|_| Entry { key: Key::NONE, page: Page::None, used: 0 }).collect(),
            hints: boxed(0),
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

    /// Adds a page whose key is not in the cache, and drops others to make room.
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

    /// Drops pages until `bytes` more would fit within the limit.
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
                // The second test: its last hit came after half a trial queue of newer pages had been inserted.
                if has_room || used - ticket.since > trial_limit as u64 / 2 {
                    self.promote(ticket);
                } else {
                    *self.dropped_slot(key) = key.digest();
                    self.evict(ticket.index);
                }
            }
        }
    }

    /// Puts a page in the main queue. Its `since` is raised by 1, so that a hit counts as use only if another page has
    /// been inserted since this one.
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
