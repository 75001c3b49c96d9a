//! The access that the rest of the crate has to one creature, and through it to the shard.
//!
//! The scheduler starts a [`Turn`] for each wake, and for each call that the host makes about a creature. Its methods
//! answer questions, change the creature and report events. None decides anything: behaviour is in functions elsewhere
//! that take a turn.

use swb_rules::{
    Abilities, Cell, Direction, MapId, Mover, MoverKind, Position,
    sight::{self, eyes},
    step::resting_heights,
};
use swb_runtime::{Mobile, Query, Serial, World};

use crate::{
    Aggression, Condition, Event, EventKind, Host, Mode, Spawner, Status,
    creature::{Creature, Mood, Role, Seen},
    host::mobile_on,
    roster::Others,
    schedule::Schedule,
    shared::{Sector, Shared},
    units::{Distance, Moment},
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

    /// A mobile on this creature's map.
    pub fn locate(&self, serial: Serial) -> Option<Mobile> {
        mobile_on(self.host, self.me.map, serial)
    }

    /// Another mobile, if it can be a target: on this creature's map, alive and not hidden.
    pub fn quarry(&self, serial: Serial) -> Option<Seen> {
        Seen::if_exposed(serial, self.locate(serial)?).filter(|_| serial != self.me.serial)
    }

    pub fn is_deleted(&self, serial: Serial) -> bool {
        self.host.status(serial).is_none()
    }

    pub fn is_dead_or_deleted(&self, serial: Serial) -> bool {
        let Some(status) = self.host.status(serial) else { return true };
        mobile_on(self.host, status.map, serial).is_some_and(|mobile| mobile.dead)
    }

    pub fn is_in(&self, serial: Serial, condition: Condition) -> bool {
        self.host.status(serial).is_some_and(|status| status.is(condition))
    }

    pub fn target_of(&self, serial: Serial) -> Option<Serial> {
        match self.others.get(serial) {
            Some(creature) => creature.target,
            None => self.host.status(serial)?.target,
        }
    }

    pub fn aggression_of(&self, serial: Serial) -> Vec<Aggression> {
        let mut records = Vec::new();
        self.host.aggression(serial, &mut records);
        records
    }

    pub fn range_to(&self, place: Position) -> u32 {
        self.cell().range_to(place.cell())
    }

    pub fn distance_to(&self, place: Position) -> Distance {
        Distance::between(self.cell(), place.cell())
    }

    pub fn is_same_floor(&self, a: Position, b: Position) -> bool {
        a.z.abs_diff(b.z) <= self.shared.settings.same_floor
    }

    /// Whether the creature has a line of sight to a mobile.
    pub fn sees(&mut self, mobile: Seen) -> bool {
        self.sees_point(eyes(mobile.position))
    }

    pub fn sees_point(&mut self, point: Position) -> bool {
        if let Some((_, is_clear)) = self.sight.filter(|&(known, _)| known == point) {
            return is_clear;
        }
        let viewer = eyes(self.me.position);
        let is_clear = self.world_and_query().is_some_and(|(world, query)| query.has_sight(world, viewer, point));
        self.sight = Some((point, is_clear));
        is_clear
    }

    /// The best of the living, visible mobiles within perception and in sight. `rank` gives `None` for one that will
    /// not do; of the rest, the lowest rank wins. Sight is costly, so it is tested last, in order of rank.
    pub fn best_in_sight<R: Ord>(&mut self, rank: impl Fn(&Self, Seen, Mobile) -> Option<R>) -> Option<Seen> {
        let range = self.me.profile.perception.min(sight::RANGE);
        let mut ranked = Vec::new();
        self.world()?.scene().mobiles_within(self.cell(), range).for_each(|(serial, mobile)| {
            if let Some(seen) = Seen::if_exposed(serial, mobile).filter(|_| serial != self.me.serial) {
                ranked.extend(rank(self, seen, mobile).map(|rank| (rank, serial, seen.position)));
            }
        });
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, serial, position)| Seen { serial, position }).find(|&seen| self.sees(seen))
    }

    /// Whether the creature could stand there, if no other mobile did.
    pub fn fits(&mut self, spot: Position) -> bool {
        let abilities = self.mover().abilities;
        self.world_and_query().is_some_and(|(world, query)| {
            world.size().contains(spot.cell())
                && resting_heights(query.column(world, spot.cell()), abilities).any(|z| z == spot.z)
        })
    }

    /// The creature as the step rules see it.
    pub fn mover(&self) -> Mover {
        let mut mover = Mover::new(if self.me.is_wild() { MoverKind::Creature } else { MoverKind::Pet });
        mover.abilities = self.me.profile.abilities(self.shared.settings.era);
        mover.abilities.set(Abilities::FLY, self.status.is(Condition::FLYING));
        mover.dead = self.is_dead;
        mover
    }

    /// The creature's spawner, if that is on the creature's map.
    pub fn local_spawner(&self) -> Option<Spawner> {
        self.host.spawner(self.me.serial).filter(|spawner| Some(spawner.map) == self.me.map)
    }

    /// A new place for the creature within a spawner's bounds.
    pub fn fresh_spawn_position(&mut self, spawner: &Spawner) -> Position {
        let abilities = self.mover().abilities;
        spawner.place(self.host.world(spawner.map), &mut self.shared.query, &mut self.shared.dice, abilities)
    }

    pub fn take_target(&mut self, target: Serial) {
        if self.me.target.replace(target) != Some(target) {
            self.me.last_hostility = self.now;
            self.me.mode = Mode::Active;
            self.me.pursuit.clear();
            self.emit(EventKind::TargetAcquired(target));
        }
        self.set_war_mode(true);
    }

    pub fn drop_target(&mut self) {
        if let Some(target) = self.me.target.take() {
            self.me.pursuit.clear();
            self.emit(EventKind::TargetDropped(target));
        }
    }

    /// Drops the target and leaves war mode.
    pub fn make_peace(&mut self) {
        self.drop_target();
        self.set_war_mode(false);
    }

    pub fn set_war_mode(&mut self, war_mode: bool) {
        if self.me.war_mode != war_mode {
            self.me.war_mode = war_mode;
            self.emit(EventKind::WarMode(war_mode));
        }
    }

    pub fn face(&mut self, direction: Direction) {
        if self.me.facing != direction {
            self.me.facing = direction;
            self.emit(EventKind::Turned(direction));
        }
    }

    /// Sets a wild creature to fighting a target.
    pub fn start_fight(&mut self, target: Serial) {
        self.take_target(target);
        self.set_mood(Mood::Fighting);
    }

    /// Sets what a wild creature is doing. Any other creature becomes wild.
    pub fn set_mood(&mut self, mood: Mood) {
        self.me.role = Role::Wild(mood);
    }

    /// Makes a creature wild and at peace, with no target and no memory of one.
    pub fn start_wandering(&mut self) {
        self.make_peace();
        self.me.pursuit.clear();
        (self.me.sighting, self.me.mode) = (None, Mode::Passive);
        self.set_mood(Mood::Wandering);
    }
}
