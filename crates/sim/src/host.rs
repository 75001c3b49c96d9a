//! The host that the creatures live in.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use swb_creature::{Aggression, Clearance, Host, Obstacle, Regard, Status, Team, Time};
use swb_shard::{Item, MapId, Mobile, Serial, World};

const DOOR_OPEN_MS: i64 = 20_000;
const AGGRESSION_MS: i64 = 60_000;

/// Each side is the enemy of every other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The players and their pets.
    Players,
    Wild(Team),
}

/// What the host knows of a player or a creature, beyond what the scene holds.
pub struct Member {
    pub status: Status,
    pub side: Side,
}

pub struct SimHost {
    pub world: World,
    pub now: i64,
    /// The scenario's mobiles, indexed by serial; `None` once deleted. Those of a scene file are not here: they only
    /// stand in the way.
    pub members: Vec<Option<Member>>,
    pub locked: HashSet<Serial>,
    /// An open door is out of the scene until it is due to close.
    open_doors: BTreeMap<Serial, (Item, i64)>,
    /// Every item that was ever taken out of the scene.
    pub removed: BTreeMap<Serial, Item>,
    /// When each attacker last struck each victim.
    blows: BTreeMap<(Serial, Serial), i64>,
    /// The same pairs with the victim first, to find who has struck a mobile.
    struck_by: BTreeSet<(Serial, Serial)>,
}

impl SimHost {
    pub fn new(world: World) -> Self {
        let (open_doors, removed, blows, struck_by) = Default::default();
        Self { world, now: 0, members: Vec::new(), locked: HashSet::new(), open_doors, removed, blows, struck_by }
    }

    pub fn member(&self, serial: Serial) -> Option<&Member> {
        self.members.get(serial.0 as usize)?.as_ref()
    }

    pub fn change_member(&mut self, serial: Serial, change: impl FnOnce(&mut Member)) {
        if let Some(Some(member)) = self.members.get_mut(serial.0 as usize) {
            change(member);
        }
    }

    /// A mobile as the scene has it: its position, and whether it is dead or hidden.
    pub fn body(&self, serial: Serial) -> Option<Mobile> {
        self.world.scene().mobile(serial)
    }

    pub fn change_body(&mut self, serial: Serial, change: impl FnOnce(&mut Mobile)) -> Result<(), SimError> {
        let Some(mut body) = self.body(serial) else { return Ok(()) };
        change(&mut body);
        Ok(self.world.scene_mut().update_mobile(serial, body)?)
    }

    /// Opens a door unless it is locked. Returns whether it opened.
    pub fn open_door(&mut self, door: Serial) -> bool {
        let item = if self.locked.contains(&door) { None } else { self.remove_item(door) };
        item.map(|item| self.open_doors.insert(door, (item, self.now + DOOR_OPEN_MS))).is_some()
    }

    fn remove_item(&mut self, serial: Serial) -> Option<Item> {
        self.world.scene_mut().remove_item(serial).ok().inspect(|&item| _ = self.removed.insert(serial, item))
    }

    /// Closes the doors that are due and have nobody in them, and returns them.
    pub fn close_doors(&mut self) -> Result<Vec<Serial>, SimError> {
        let (now, scene) = (self.now, self.world.scene());
        let is_due = |_: &Serial, (door, due): &mut (Item, i64)| {
            *due <= now && scene.mobiles_within(door.position.cell(), 0).next().is_none()
        };
        let closing: Vec<_> = self.open_doors.extract_if(.., is_due).collect();
        closing
            .into_iter()
            .map(|(serial, (door, _))| Ok(self.world.scene_mut().add_item(serial, door).map(|()| serial)?))
            .collect()
    }

    /// Notes a blow. Returns whether it is the attacker's first on this victim within the last minute.
    pub fn record_blow(&mut self, attacker: Serial, victim: Serial) -> bool {
        self.struck_by.insert((victim, attacker));
        self.blows.insert((attacker, victim), self.now).is_none()
    }

    pub fn forget_old_blows(&mut self) {
        for ((attacker, victim), _) in self.blows.extract_if(.., |_, time| self.now - *time >= AGGRESSION_MS) {
            self.struck_by.remove(&(victim, attacker));
        }
    }
}

impl Host for SimHost {
    fn now(&self) -> Time {
        Time(self.now)
    }

    fn world(&self, _: MapId) -> Option<&World> {
        Some(&self.world)
    }

    fn world_mut(&mut self, _: MapId) -> Option<&mut World> {
        Some(&mut self.world)
    }

    fn status(&self, mobile: Serial) -> Option<Status> {
        self.member(mobile).map(|member| member.status)
    }

    fn regard(&self, creature: Serial, other: Serial) -> Regard {
        match (self.member(creature), self.member(other)) {
            (Some(one), Some(other)) if one.side != other.side => Regard::Enemy,
            _ => Regard::Neutral,
        }
    }

    fn aggression(&self, mobile: Serial, records: &mut Vec<Aggression>) {
        let pairs = (mobile, Serial(0))..=(mobile, Serial(u32::MAX));
        records.extend(self.blows.range(pairs.clone()).map(|(&(attacker, victim), _)| Aggression { attacker, victim }));
        records.extend(self.struck_by.range(pairs).map(|&(victim, attacker)| Aggression { attacker, victim }));
    }

    fn clear_way(&mut self, _: Serial, _: MapId, obstacle: Obstacle) -> Clearance {
        let is_done = match obstacle {
            Obstacle::Door(door) => self.open_door(door),
            Obstacle::Clutter(item) => self.remove_item(item).is_some(),
        };
        if is_done { Clearance::Done } else { Clearance::Refused }
    }
}

/// The scene or the creatures have refused what a checked scenario asked for.
#[derive(Debug, thiserror::Error)]
pub enum SimError {
    #[error(transparent)]
    Scene(#[from] swb_shard::SceneError),
    #[error(transparent)]
    Creature(#[from] swb_creature::Error),
}
