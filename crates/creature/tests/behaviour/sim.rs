//! A shard and its creatures on a clock that stops at every wake, with a record of all that happens.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

pub use swb_creature::*;
pub use swb_rules::{Area, Cell, Direction, MapId, MapSize, Position};
pub use swb_runtime::{Item, Mobile, Scene, Serial};
pub use swb_sample::tiles;

use crate::shard::{Shard, baked};

pub const MAP: MapId = MapId(0);
pub const OTHER_MAP: MapId = MapId(1);

/// Hidden staff, who keeps the cells from 64 to 143 awake and is in nobody's way.
pub const OBSERVER: Serial = Serial(1);

pub const fn at(x: i32, y: i32) -> Position {
    Position::new(x, y, 0)
}

pub const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub fn area(first: (i32, i32), last: (i32, i32)) -> Area {
    Area { first: Cell::new(first.0, first.1), last: Cell::new(last.0, last.1) }
}

pub fn line(first: (i32, i32), last: (i32, i32)) -> Vec<Cell> {
    area(first, last).cells().collect()
}

/// The cells at exactly that range.
pub fn ring(x: i32, y: i32, range: u32) -> Vec<Cell> {
    let centre = Cell::new(x, y);
    Area::around(centre, range).cells().filter(|cell| cell.range_to(centre) == range).collect()
}

pub fn whole_distance(a: Position, b: Position) -> u32 {
    (a.x.abs_diff(b.x).pow(2) + a.y.abs_diff(b.y).pow(2)).isqrt()
}

pub fn gaps(times: &[i64]) -> Vec<i64> {
    times.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// There are at least `count` gaps, and each is `gap`.
#[track_caller]
pub fn assert_gaps(times: &[i64], gap: i64, count: usize) {
    let gaps = gaps(times);
    assert!(gaps.len() >= count && gaps.iter().all(|&found| found == gap), "not {count} gaps of {gap}: {gaps:?}");
}

pub fn profile(change: impl FnOnce(&mut Profile)) -> Profile {
    let mut profile = Profile::default();
    change(&mut profile);
    profile
}

pub fn with_pace(active: u64) -> Profile {
    profile(|it| it.speeds.set_paces(ms(active), ms(1050)))
}

pub fn flat() -> swb_sample::Sample {
    swb_sample::Sample::flat(MapSize::new(256, 160))
}

#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub time: i64,
    pub direction: Direction,
    pub to: Position,
    pub run: bool,
}

pub struct Sim {
    pub shard: Shard,
    pub creatures: Creatures,
    pub log: Vec<Event>,
    thinks: BTreeMap<Serial, Vec<i64>>,
    last_serial: u32,
}

impl Sim {
    pub fn open() -> Self {
        Self::on(flat())
    }

    pub fn walled(walls: &[Vec<Cell>]) -> Self {
        let mut terrain = flat();
        walls.iter().flatten().for_each(|&cell| terrain.add_static(cell, tiles::WALL, 0));
        Self::on(terrain)
    }

    pub fn on(terrain: swb_sample::Sample) -> Self {
        let mut sim = Self::unobserved(terrain, 1, 0);
        sim.observer(at(100, 100));
        sim
    }

    pub fn unobserved(terrain: swb_sample::Sample, seed: u64, now: i64) -> Self {
        let worlds = vec![baked(terrain, MAP), baked(flat(), OTHER_MAP)];
        let (shard, creatures) = (Shard { now, worlds, ..Shard::default() }, Creatures::new(Settings::default(), seed));
        Self { shard, creatures, log: Vec::new(), thinks: BTreeMap::new(), last_serial: 0 }
    }

    /// Changes the seed. Call it before any creature is added.
    pub fn seeded(mut self, seed: u64) -> Self {
        self.creatures = Creatures::new(Settings::default(), seed);
        self.creatures.moved(&mut self.shard, OBSERVER);
        self
    }

    pub fn in_era(mut self, era: Era) -> Self {
        self.creatures.settings_mut().era = era;
        self
    }

    /// Calls the library, and records what comes of it.
    pub fn call<R>(&mut self, call: impl FnOnce(&mut Creatures, &mut Shard) -> R) -> R {
        let result = call(&mut self.creatures, &mut self.shard);
        self.log.extend(self.creatures.drain_events());
        result
    }

    #[track_caller]
    pub fn must(&mut self, call: impl FnOnce(&mut Creatures, &mut Shard) -> Result<(), Error>) {
        self.call(call).unwrap();
    }

    pub fn serial(&mut self) -> Serial {
        self.last_serial += 1;
        Serial(self.last_serial)
    }

    /// Adds a mobile that the library is not told of.
    pub fn mobile(&mut self, position: Position) -> Serial {
        let serial = self.serial();
        self.scene().add_mobile(serial, Mobile::new(position)).unwrap();
        self.shard.statuses.insert(serial, Status::on(MAP));
        serial
    }

    /// A monster that the host moves, and not the library.
    pub fn foe(&mut self, position: Position) -> Serial {
        let serial = self.mobile(position);
        self.shard.monsters.insert(serial);
        serial
    }

    pub fn player(&mut self, position: Position) -> Serial {
        let serial = self.mobile(position);
        self.status(serial).condition = Condition::PLAYER;
        self.call(|creatures, shard| creatures.moved(shard, serial));
        serial
    }

    pub fn observer(&mut self, position: Position) -> Serial {
        let serial = self.player(position);
        self.change(serial, |mobile| (mobile.hidden, mobile.staff) = (true, true));
        serial
    }

    /// A newly spawned monster, which does not scan for one rescan delay.
    pub fn monster(&mut self, position: Position, profile: Profile) -> Serial {
        let serial = self.foe(position);
        self.must(|creatures, shard| creatures.spawn(shard, serial, Arc::new(profile)));
        serial
    }

    /// A monster from a save, which may scan at once.
    pub fn restored(&mut self, position: Position, profile: Profile) -> Serial {
        let serial = self.foe(position);
        self.must(|creatures, shard| creatures.restore(shard, serial, Arc::new(profile)));
        serial
    }

    /// A monster that is after a target, and thinks at once.
    pub fn chaser(&mut self, position: Position, profile: Profile, target: Serial) -> Serial {
        let serial = self.monster(position, profile);
        self.engage(serial, target);
        serial
    }

    /// A monster at (100, 100) after a player who stands somewhere.
    pub fn chase(&mut self, profile: Profile, place: Position) -> (Serial, Serial) {
        let player = self.player(place);
        (self.chaser(at(100, 100), profile, player), player)
    }

    pub fn engage(&mut self, creature: Serial, target: Serial) {
        self.must(|creatures, shard| creatures.engage(shard, creature, target));
        self.think_now(creature);
    }

    pub fn think_now(&mut self, creature: Serial) {
        self.must(|creatures, shard| creatures.think_now(shard, creature));
    }

    /// A creature on the players' side.
    pub fn tame(&mut self, position: Position, profile: Profile) -> Serial {
        let serial = self.mobile(position);
        self.must(|creatures, shard| creatures.spawn(shard, serial, Arc::new(profile)));
        serial
    }

    pub fn pet_of_kind(&mut self, position: Position, profile: Profile, master: Serial, command: Command) -> Serial {
        let serial = self.tame(position, profile);
        self.must(|creatures, shard| creatures.control(shard, serial, master));
        self.must(|creatures, shard| creatures.command(shard, serial, command, None));
        serial
    }

    pub fn pet(&mut self, position: Position, master: Serial, command: Command) -> Serial {
        self.pet_of_kind(position, Profile::default(), master, command)
    }

    pub fn familiar(&mut self, position: Position, kind: Familiar, caster: Serial) -> Serial {
        let serial = self.tame(position, Profile::default());
        self.must(|creatures, shard| creatures.bind_familiar(shard, serial, kind, caster));
        serial
    }

    pub fn item(&mut self, item: Item) -> Serial {
        let serial = self.serial();
        self.scene().add_item(serial, item).unwrap();
        serial
    }

    pub fn command(&mut self, pet: Serial, command: Command, issuer: Serial) -> Result<(), Objection> {
        self.call(|creatures, shard| creatures.command(shard, pet, command, Some(issuer))).map_err(
            |error| match error {
                Error::Refused(_, reason) => reason,
                error => panic!("{error}"),
            },
        )
    }

    /// Gives a pet a command from its master, which must be obeyed.
    #[track_caller]
    pub fn tell(&mut self, pet: Serial, command: Command) {
        self.command(pet, command, self.state(pet).master.unwrap()).unwrap();
    }

    pub fn herd(&mut self, creature: Serial, point: Position) {
        self.must(|creatures, shard| creatures.herd(shard, creature, Some(point)));
    }

    pub fn set_home(&mut self, creature: Serial, home: Position, range: u32) {
        self.must(|creatures, shard| creatures.set_home(shard, creature, Some(home), range));
    }

    /// Starts a fight, as a shard would: sets the target, records the aggression, and tells the library.
    pub fn attack(&mut self, attacker: Serial, victim: Serial) {
        self.status(attacker).target = Some(victim);
        self.shard.aggression.push(Aggression { attacker, victim });
        self.call(|creatures, shard| creatures.attacked(shard, attacker, victim, Hostility::Opening));
    }

    pub fn scene(&mut self) -> &mut Scene {
        self.shard.worlds[0].scene_mut()
    }

    pub fn status(&mut self, mobile: Serial) -> &mut Status {
        self.shard.statuses.get_mut(&mobile).unwrap()
    }

    pub fn set_health(&mut self, mobile: Serial, percent: u32) {
        self.status(mobile).health = Vital::percent(percent);
    }

    pub fn body(&self, mobile: Serial) -> Option<Mobile> {
        self.shard.worlds.iter().find_map(|world| world.scene().mobile(mobile))
    }

    pub fn position(&self, mobile: Serial) -> Position {
        self.body(mobile).unwrap().position
    }

    pub fn range(&self, one: Serial, other: Serial) -> u32 {
        self.position(one).cell().range_to(self.position(other).cell())
    }

    /// Changes a mobile in its scene, without telling the library.
    pub fn change(&mut self, serial: Serial, change: impl Fn(&mut Mobile)) {
        for world in &mut self.shard.worlds {
            if let Some(mut mobile) = world.scene().mobile(serial) {
                change(&mut mobile);
                world.scene_mut().update_mobile(serial, mobile).unwrap();
            }
        }
    }

    pub fn kill(&mut self, mobile: Serial) {
        self.change(mobile, |mobile| mobile.dead = true);
    }

    pub fn hide(&mut self, mobile: Serial, hidden: bool) {
        self.change(mobile, |mobile| mobile.hidden = hidden);
    }

    pub fn put(&mut self, mobile: Serial, position: Position) {
        self.change(mobile, |mobile| mobile.position = position);
        self.call(|creatures, shard| creatures.moved(shard, mobile));
    }

    /// Puts a mobile on another map or on none, without telling the library.
    pub fn rehouse(&mut self, serial: Serial, map: Option<MapId>, position: Position) {
        let old = self.shard.worlds.iter_mut().find_map(|world| world.scene_mut().remove_mobile(serial).ok());
        let mut mobile = old.unwrap_or(Mobile::new(position));
        mobile.position = position;
        if let Some(world) = map.and_then(|map| self.shard.worlds.get_mut(map.0 as usize)) {
            world.scene_mut().add_mobile(serial, mobile).unwrap();
        }
        self.status(serial).map = map;
    }

    pub fn send(&mut self, mobile: Serial, map: Option<MapId>, position: Position) {
        self.rehouse(mobile, map, position);
        self.call(|creatures, shard| creatures.moved(shard, mobile));
    }

    pub fn delete(&mut self, mobile: Serial) {
        self.rehouse(mobile, None, at(0, 0));
        self.shard.statuses.remove(&mobile);
        self.call(|creatures, shard| creatures.remove(shard, mobile));
    }

    pub fn tick(&mut self) {
        self.call(|creatures, shard| creatures.tick(shard));
        for &serial in self.shard.statuses.keys() {
            if let Some(Time(last)) = self.creatures.state(serial).and_then(|state| state.last_think) {
                let thinks = self.thinks.entry(serial).or_default();
                thinks.extend(Some(last).filter(|last| thinks.last() != Some(last)));
            }
        }
    }

    /// Serves each wake at its own time, until the condition holds or the time is up.
    fn run_while(&mut self, limit: i64, mut goes_on: impl FnMut(&Self) -> bool) -> bool {
        let end = Time(self.shard.now).plus(limit);
        while goes_on(self) {
            let Some(wake) = self.creatures.next_wake().filter(|wake| wake.since(end) <= 0) else {
                self.shard.now = end.0;
                return false;
            };
            if wake.since(Time(self.shard.now)) > 0 {
                self.shard.now = wake.0;
            }
            self.tick();
        }
        true
    }

    pub fn run(&mut self, milliseconds: i64) {
        self.run_while(milliseconds, |_| true);
    }

    pub fn run_to(&mut self, time: i64) {
        self.run(time - self.shard.now);
    }

    #[track_caller]
    pub fn until(&mut self, limit: i64, mut holds: impl FnMut(&Self) -> bool) {
        assert!(self.run_while(limit, |sim| !holds(sim)), "not within {limit} ms: {:#?}", self.log.last_chunk::<5>());
    }

    /// Runs until a creature has thought so many more times.
    #[track_caller]
    pub fn think(&mut self, creature: Serial, times: usize) {
        let wanted = self.thinks(creature).len() + times;
        self.until(times as i64 * 1000, |sim| sim.thinks(creature).len() == wanted);
    }

    #[track_caller]
    pub fn state(&self, creature: Serial) -> State {
        self.creatures.state(creature).unwrap()
    }

    #[track_caller]
    pub fn order(&self, pet: Serial) -> Order {
        let Activity::Obeying(order) = self.state(pet).activity else { panic!("{pet} is wild") };
        order
    }

    pub fn target(&self, creature: Serial) -> Option<Serial> {
        self.state(creature).target
    }

    pub fn is(&self, creature: Serial, activity: Activity) -> bool {
        self.state(creature).activity == activity
    }

    pub fn searches(&self) -> u64 {
        self.creatures.counters().searches
    }

    /// The times of a creature's thinks. Two in one millisecond count once.
    pub fn thinks(&self, creature: Serial) -> &[i64] {
        self.thinks.get(&creature).map_or(&[], Vec::as_slice)
    }

    pub fn events(&self, creature: Serial) -> Vec<EventKind> {
        self.log.iter().filter(|event| event.creature == creature).map(|event| event.kind).collect()
    }

    pub fn count(&self, creature: Serial, matches: impl Fn(&EventKind) -> bool) -> usize {
        self.events(creature).into_iter().filter(matches).count()
    }

    pub fn times_stuck(&self, creature: Serial) -> usize {
        self.count(creature, |kind| matches!(kind, EventKind::Stuck(..)))
    }

    pub fn teleports(&self, creature: Serial) -> usize {
        self.count(creature, |kind| matches!(kind, EventKind::Teleported(_)))
    }

    pub fn order_changes(&self, pet: Serial) -> Vec<EventKind> {
        self.events(pet).into_iter().filter(|kind| matches!(kind, EventKind::OrderChanged { .. })).collect()
    }

    pub fn steps(&self, creature: Serial) -> Vec<Step> {
        let as_step = |event: &Event| match event.kind {
            EventKind::Stepped { direction, to, run } => Some(Step { time: event.time.0, direction, to, run }),
            _ => None,
        };
        self.log.iter().filter(|event| event.creature == creature).filter_map(as_step).collect()
    }

    pub fn step_times(&self, creature: Serial) -> Vec<i64> {
        self.steps(creature).iter().map(|step| step.time).collect()
    }
}
