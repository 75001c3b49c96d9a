//! Every creature, by serial and by master, and what a host can read of one.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use swb_rules::{Direction, Position};
use swb_runtime::Serial;

use crate::{
    Approach, Mode, Order, Profile, Quirks, Speeds, Time,
    creature::{Creature, Mood, Role},
    schedule::{Schedule, Slot},
    units::{Clock, Moment},
};

#[derive(Default)]
pub(crate) struct Roster {
    creatures: Vec<Option<Creature>>,
    /// The creatures' schedules, by slot. They are apart from the creatures because most wakes read nothing else, and
    /// this way they fit the processor's cache.
    schedules: Vec<Schedule>,
    free: Vec<Slot>,
    index: Index,
    /// The creatures with [`Quirks::RESCANS_ON_MOVEMENT`].
    rescanners: FxHashSet<Serial>,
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
            self.rescanners.insert(serial);
        } else {
            self.rescanners.remove(&serial);
        }
    }

    pub fn rescans_on_movement(&self, serial: Serial) -> bool {
        self.rescanners.contains(&serial)
    }

    pub fn remove(&mut self, slot: Slot) {
        if let Some(creature) = self.creatures[slot.0 as usize].take() {
            self.index.slots.remove(&creature.serial);
            self.rescanners.remove(&creature.serial);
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

/// What a creature is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    /// Wild and at peace.
    Wandering,
    /// Wild and after its target.
    Fighting,
    /// Wild, and on its way to where it last saw its target.
    Investigating,
    /// Wild, and standing in wait after a chase.
    Watching,
    /// Wild and running from its target.
    Fleeing,
    /// Wild, and shying away from a player.
    BackingOff,
    /// A pet under an order. A familiar always reads as Come.
    Obeying(Order),
}

/// A creature as of the last call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct State {
    /// What it is doing.
    pub activity: Activity,
    /// A pet's master, or a familiar's caster.
    pub master: Option<Serial>,
    /// Whom it is fighting.
    pub target: Option<Serial>,
    /// Whether it is in war mode.
    pub war_mode: bool,
    /// The way it faces.
    pub facing: Direction,
    /// Its speeds.
    pub speeds: Speeds,
    /// Which of its speeds it uses.
    pub mode: Mode,
    /// Its home, which for a pet on Stay is its post.
    pub home: Option<Position>,
    /// How far it strolls from there.
    pub home_range: u32,
    /// Where it is being herded to.
    pub herding_point: Option<Position>,
    /// How its latest approach went.
    pub approach: Option<Approach>,
    /// It is on its way to a goal, and so wakes between thinks to take steps.
    pub has_intent: bool,
    /// When it last thought.
    pub last_think: Option<Time>,
    /// When it will next think or step; `None` while it is asleep or on no map.
    pub next_wake: Option<Time>,
    /// When it may step again; `None` if it may now.
    pub next_step: Option<Time>,
    /// When it may scan again; `None` if it may now.
    pub next_scan: Option<Time>,
}

impl State {
    pub(crate) fn of(creature: &Creature, schedule: &Schedule, clock: &Clock) -> Self {
        let time_if = |holds: bool, moment| holds.then(|| clock.time_of(moment));
        Self {
            activity: match &creature.role {
                Role::Wild(mood) => activity_of(*mood),
                Role::Pet(pet) => Activity::Obeying(pet.order),
                Role::Familiar(_) => Activity::Obeying(Order::Come),
            },
            master: creature.master(),
            target: creature.target,
            war_mode: creature.war_mode,
            facing: creature.facing,
            speeds: creature.speeds,
            mode: creature.mode,
            home: creature.home,
            home_range: creature.home_range,
            herding_point: creature.ties().herding_point,
            approach: creature.pursuit.latest,
            has_intent: creature.pursuit.intent.is_some(),
            last_think: time_if(schedule.last_think != Moment::LONG_AGO, schedule.last_think),
            next_wake: time_if(schedule.is_running(), schedule.booked),
            next_step: time_if(creature.next_step > clock.now, creature.next_step),
            next_scan: time_if(!creature.may_scan(clock.now), creature.next_scan),
        }
    }
}

fn activity_of(mood: Mood) -> Activity {
    match mood {
        Mood::Wandering => Activity::Wandering,
        Mood::BackingOff { .. } => Activity::BackingOff,
        Mood::Fighting => Activity::Fighting,
        Mood::Fleeing { .. } => Activity::Fleeing,
        Mood::Investigating { .. } => Activity::Investigating,
        Mood::Watching { .. } => Activity::Watching,
    }
}
