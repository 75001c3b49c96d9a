//! Every creature, by serial and by master.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use swb_runtime::Serial;

use super::{creature::Creature, schedule::Schedule};
use crate::values::{Profile, Quirks};

/// A creature's index in the roster. It is used again after the creature is removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(u32);

#[derive(Default)]
pub(crate) struct Roster {
    creatures: Vec<Option<Creature>>,
    /// The creatures' schedules, by slot. They are apart from the creatures because most wakes read nothing else, and
    /// this way they fit the processor's cache.
    schedules: Vec<Schedule>,
    free: Vec<Slot>,
    index: Index,
    /// The creatures with [`Quirks::RESCANS_ON_MOVEMENT`].
    jumpy: FxHashSet<Serial>,
}

#[derive(Default)]
struct Index {
    slots: FxHashMap<Serial, Slot>,
    /// Pairs of a master and one of its pets or familiars.
    followers: BTreeSet<(Serial, Serial)>,
}

impl Index {
    fn followers_of(&self, master: Serial) -> impl Iterator<Item = Serial> {
        self.followers.range((master, Serial(0))..=(master, Serial(u32::MAX))).map(|&(_, follower)| follower)
    }
}

impl Roster {
    /// Adds a creature, which must be wild and have a serial that is not in use.
    pub fn insert(&mut self, creature: Creature) {
        self.note_profile(creature.serial, &creature.profile);
        let slot = self.free.pop().unwrap_or_else(|| {
            self.creatures.push(None);
            self.schedules.push(Schedule::STOPPED);
            Slot(self.creatures.len() as u32 - 1)
        });
        self.index.slots.insert(creature.serial, slot);
        self.creatures[slot.0 as usize] = Some(creature);
    }

    /// Must be called whenever a creature gets a profile.
    pub fn note_profile(&mut self, serial: Serial, profile: &Profile) {
        if profile.has(Quirks::RESCANS_ON_MOVEMENT) {
            self.jumpy.insert(serial);
        } else {
            self.jumpy.remove(&serial);
        }
    }

    pub fn rescans_on_movement(&self, serial: Serial) -> bool {
        self.jumpy.contains(&serial)
    }

    pub fn remove(&mut self, slot: Slot) {
        if let Some(creature) = self.creatures[slot.0 as usize].take() {
            self.index.slots.remove(&creature.serial);
            self.jumpy.remove(&creature.serial);
            self.change_master(creature.serial, creature.master(), None);
            self.schedules[slot.0 as usize] = Schedule::STOPPED;
            self.free.push(slot);
        }
    }

    pub fn change_master(&mut self, follower: Serial, old: Option<Serial>, new: Option<Serial>) {
        if let Some(old) = old {
            self.index.followers.remove(&(old, follower));
        }
        self.index.followers.extend(new.map(|new| (new, follower)));
    }

    pub fn followers_of(&self, master: Serial) -> impl Iterator<Item = Serial> {
        self.index.followers_of(master)
    }

    pub fn slot(&self, serial: Serial) -> Option<Slot> {
        self.index.slots.get(&serial).copied()
    }

    pub fn at(&self, slot: Slot) -> Option<&Creature> {
        self.creatures[slot.0 as usize].as_ref()
    }

    pub fn get(&self, serial: Serial) -> Option<&Creature> {
        self.at(self.slot(serial)?)
    }

    pub fn schedule(&self, slot: Slot) -> &Schedule {
        &self.schedules[slot.0 as usize]
    }

    pub fn schedule_mut(&mut self, slot: Slot) -> &mut Schedule {
        &mut self.schedules[slot.0 as usize]
    }

    /// A creature, to be changed outside a turn. This ends its lull, since the change may give its next think something
    /// to do.
    pub fn get_mut(&mut self, serial: Serial) -> Option<&mut Creature> {
        let slot = self.slot(serial)?;
        self.schedule_mut(slot).end_lull();
        self.creatures[slot.0 as usize].as_mut()
    }

    /// One creature to change, and the rest to look at.
    pub fn split(&mut self, slot: Slot) -> Option<(&mut Creature, &mut Schedule, Others<'_>)> {
        let (before, rest) = self.creatures.split_at_mut(slot.0 as usize);
        let (creature, after) = rest.split_first_mut()?;
        Some((creature.as_mut()?, &mut self.schedules[slot.0 as usize], Others { before, after, index: &self.index }))
    }
}

/// Read-only access to every creature but the one whose turn it is.
#[derive(Clone, Copy)]
pub(crate) struct Others<'a> {
    before: &'a [Option<Creature>],
    after: &'a [Option<Creature>],
    index: &'a Index,
}

impl<'a> Others<'a> {
    pub fn get(self, serial: Serial) -> Option<&'a Creature> {
        let place = self.index.slots.get(&serial)?.0 as usize;
        self.before.get(place).or_else(|| self.after.get(place.checked_sub(self.before.len() + 1)?))?.as_ref()
    }

    pub fn followers_of(self, master: Serial) -> impl Iterator<Item = Serial> {
        self.index.followers_of(master)
    }
}
