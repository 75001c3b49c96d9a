//! One creature's turn: the creature, the host, and what all creatures share. Each behaviour is a set of methods on it.

mod schedule;
mod senses;
mod stance;

pub(crate) use schedule::Schedule;
pub(crate) use senses::Seen;
use swb_rules::{Cell, MapId, Position};
use swb_runtime::{Query, World};

use crate::{
    Counters, Event, EventKind, Host, Settings, Status,
    clock::{Clock, Moment},
    creature::{Creature, Role},
    dice::Dice,
    host::mobile_on,
    planner::Planner,
    roster::Others,
    sectors::{Sector, Sectors},
};

pub(crate) struct Shared {
    pub settings: Settings,
    pub clock: Clock,
    pub dice: Dice,
    pub query: Query,
    pub planner: Planner,
    pub sectors: Sectors,
    pub events: Vec<Event>,
    pub counters: Counters,
}

pub(crate) struct Turn<'a> {
    pub me: &'a mut Creature,
    pub schedule: &'a mut Schedule,
    pub others: Others<'a>,
    pub host: &'a mut dyn Host,
    pub shared: &'a mut Shared,
    pub now: Moment,
    pub status: Status,
    pub is_dead: bool,
    pub has_moved: bool,
    pub has_despawned: bool,
    /// The last line of sight that was traced from where it stands. A think asks for the same one twice.
    sight: Option<(Position, bool)>,
}

impl<'a> Turn<'a> {
    /// `None` if the host has deleted the creature.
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

    pub fn decide(&mut self) {
        self.me.pursuit.intent = None;
        self.drop_far_herding_point();
        match self.me.role {
            Role::Wild(mood) => self.think_wild(mood),
            Role::Pet(ref pet) => self.think_as_pet(pet.master, pet.order),
            Role::Familiar(bond) => self.think_as_familiar(bond),
        }
    }

    pub fn emit(&mut self, kind: EventKind) {
        self.shared.events.push(Event { time: self.shared.clock.time_of(self.now), creature: self.me.serial, kind });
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

    /// Moves it in the scene. False if the host has taken it out.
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
}
