//! A [`Turn`]: the access that the rest of the crate has to one creature, and through it to the shard.
//!
//! The scheduler starts a turn for each wake, and for each call that the host makes about a creature. All methods of
//! `Turn` are in this folder, and none decides anything: `senses` answers questions, `stance` changes the target and
//! the like, and this file moves the creature and reports events. Behaviour is in functions elsewhere that take a turn.

mod seen;
mod senses;
mod stance;

pub(crate) use seen::Seen;
use swb_rules::{Cell, MapId, Position};
use swb_runtime::{Query, World};

use crate::{
    records::{Creature, Others, Schedule, Sector, Shared},
    values::{Event, EventKind, Host, Moment, Status, mobile_on},
};

/// One creature being acted on at one moment.
pub(crate) struct Turn<'a> {
    /// The creature whose turn it is, and the only one that the turn may change.
    pub me: &'a mut Creature,
    /// Its times. They are the scheduler's to change; behaviours only call [`Turn::think_now`].
    pub schedule: &'a mut Schedule,
    /// All other creatures, read-only.
    pub others: Others<'a>,
    pub host: &'a mut dyn Host,
    pub shared: &'a mut Shared,
    pub now: Moment,
    /// What the host said of the creature when the turn began.
    pub status: Status,
    pub is_dead: bool,
    /// It has stepped or teleported in this turn, so the scheduler must tell those near by.
    pub has_moved: bool,
    /// The scheduler must forget it when the turn ends.
    pub has_despawned: bool,
    /// The last point to which a line of sight was traced from here, and the answer. A think often asks the same twice.
    sight: Option<(Position, bool)>,
}

impl<'a> Turn<'a> {
    /// Starts a turn, and catches up with any move that the host has made. Returns `None` if the host has deleted the
    /// creature.
    #[inline]
    pub fn begin(
        me: &'a mut Creature,
        schedule: &'a mut Schedule,
        others: Others<'a>,
        host: &'a mut dyn Host,
        shared: &'a mut Shared,
    ) -> Option<Self> {
        let status = host.status(me.serial)?;
        let mobile = mobile_on(host, status.map, me.serial);
        let map = mobile.and(status.map);
        let position = mobile.map_or(me.position, |mobile| mobile.position);
        let mut turn = Self {
            now: shared.clock.now,
            is_dead: mobile.is_some_and(|mobile| mobile.dead),
            has_moved: false,
            has_despawned: false,
            sight: None,
            me,
            schedule,
            others,
            host,
            shared,
            status,
        };
        if (map, position) != (turn.me.map, turn.me.position) {
            turn.note_place(map, position);
            turn.me.pursuit.lose_the_way();
        }
        Some(turn)
    }

    /// Reports an event to the host.
    pub fn emit(&mut self, kind: EventKind) {
        let time = self.shared.clock.time_of(self.now);
        self.shared.events.push(Event { time, creature: self.me.serial, kind });
    }

    pub fn cell(&self) -> Cell {
        self.me.position.cell()
    }

    pub fn world(&self) -> Option<&World> {
        self.host.world(self.me.map?)
    }

    pub fn world_and_query(&mut self) -> Option<(&World, &mut Query)> {
        Some((self.host.world(self.me.map?)?, &mut self.shared.query))
    }

    /// Moves the creature in the scene, with no event. Returns false if the host has taken it out of the scene.
    pub fn relocate(&mut self, to: Position) -> bool {
        let world = self.me.map.and_then(|map| self.host.world_mut(map));
        let is_done = world.is_some_and(|world| world.scene_mut().move_mobile(self.me.serial, to).is_ok());
        if is_done {
            self.note_place(self.me.map, to);
            self.has_moved = true;
        }
        is_done
    }

    pub fn teleport(&mut self, to: Position) {
        if self.relocate(to) {
            self.me.pursuit.clear();
            self.emit(EventKind::Teleported(to));
        }
    }

    pub fn despawn(&mut self) {
        self.has_despawned = true;
        self.emit(EventKind::Despawned);
    }

    pub fn sector(&self) -> Option<Sector> {
        self.me.map.map(|map| Sector::of(map, self.cell()))
    }

    fn note_place(&mut self, map: Option<MapId>, position: Position) {
        let before = self.sector();
        (self.me.map, self.me.position, self.sight) = (map, position, None);
        if self.sector() != before {
            self.look_for_players();
        }
    }

    /// Makes a think due at once, even if the creature is asleep.
    pub fn think_now(&mut self) {
        self.schedule.next_think = self.schedule.next_think.min(self.now);
        self.schedule.must_think = true;
    }

    /// Notes whether a player is near enough to keep the creature's sector awake.
    pub fn look_for_players(&mut self) {
        self.schedule.is_watched = self.sector().is_some_and(|sector| self.shared.sectors.is_active(sector));
    }
}
