//! Long random runs, checked against the plain live rule.

use std::collections::BTreeMap;

use fastrand::Rng;
use swb_rules::{Abilities, Mover, MultiId, live, step::resting_heights};
use swb_runtime::World;

use crate::{shard::baked, sim::*};

/// What the test knows of a creature without asking the library.
struct Known {
    profile: Profile,
    is_wild: bool,
    is_familiar: bool,
    /// The least time between its steps under any cap, and the earliest time for its next step that follows from that.
    next_step: i64,
}

struct Soak {
    sim: Sim,
    rng: Rng,
    area: Area,
    /// A second copy of the map, to which the events are applied one by one. It has neither bake nor cache.
    mirror: World,
    known: BTreeMap<Serial, Known>,
    players: Vec<Serial>,
    houses: Vec<Serial>,
    checked: usize,
}

impl Soak {
    fn new(terrain: swb_sample::Sample, area: Area, seed: u64) -> Self {
        let mut mirror = baked(terrain.clone(), MAP);
        mirror.take_bake();
        let mut sim = Sim::unobserved(terrain, seed, -30_000);
        sim.creatures.settings_mut().tick_budget = 6200;
        sim.creatures.settings_mut().pets_stand_down = Some(seed.is_multiple_of(2));
        let (rng, known) = (Rng::with_seed(seed), BTreeMap::new());
        Self { sim, rng, area, mirror, known, players: Vec::new(), houses: Vec::new(), checked: 0 }
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.u32(..options.len() as u32) as usize]
    }

    fn place_in(&mut self, Area { first, last }: Area) -> Position {
        let cell = Cell::new(self.rng.i32(first.x..=last.x), self.rng.i32(first.y..=last.y));
        let heights: Vec<_> =
            resting_heights(self.sim.creatures.query_mut().column(&self.mirror, cell), Abilities::WALK).collect();
        cell.at(if heights.is_empty() { 0 } else { self.pick(&heights) })
    }

    fn place_near(&mut self, mobile: Serial, range: u32) -> Position {
        let near = self.sim.body(mobile).and_then(|body| Area::around(body.position.cell(), range).overlap(self.area));
        self.place_in(near.unwrap_or(self.area))
    }

    fn both_scenes(&mut self, change: impl Fn(&mut Scene)) {
        change(self.sim.scene());
        change(self.mirror.scene_mut());
    }

    fn add_creature(&mut self) {
        let styles = [Style::Melee, Style::Archer { weapon_range: 6 }, Style::Caster, Style::Animal, Style::Predator];
        let mut kind = Profile::default();
        (kind.style, kind.fight_range) = (self.pick(&styles), self.pick(&[1, 1, 1, 3]));
        kind.body = self.pick(&[Body::Monster, Body::Animal]);
        kind.speeds = Speeds::of(self.pick(&[SpeedClass::Slow, SpeedClass::Medium, SpeedClass::VeryFast]));
        kind.quirks = self.pick(&[Quirks::empty(), Quirks::SWIMS, Quirks::DESTROYS_CLUTTER, Quirks::SEEKS_HOME]);
        let player = self.pick(&self.players.clone());
        let (position, role) = (self.place_near(player, 8), self.rng.u8(..6));
        let serial = match role {
            0 => self.sim.familiar(position, Familiar::HordeMinion, player),
            1 | 2 => self.sim.pet_of_kind(position, kind.clone(), player, Command::Follow(player)),
            _ => self.sim.restored(position, kind.clone()),
        };
        let mut spawner = Spawner::new(MAP, position);
        spawner.set_home_range(4);
        spawner.return_on_deactivate = self.rng.bool();
        self.sim.shard.spawners.insert(serial, spawner);
        let profile = if role == 0 { Profile::default() } else { kind };
        self.known.insert(serial, Known { profile, is_wild: role > 2, is_familiar: role == 0, next_step: i64::MIN });
    }

    fn give_order(&mut self, pet: Serial, other: Serial) {
        use Command::*;
        let Some(master) = self.sim.state(pet).master else { return };
        let commands = [
            Idle,
            Come,
            Follow(master),
            Follow(other),
            Guard,
            Guard,
            Stay,
            Attack(other),
            Attack(other),
            Stop,
            Drop,
            Friend(other),
            Unfriend(other),
            Rename,
            Transfer(other),
            Patrol,
            Release,
        ];
        let (command, issuer) = (self.pick(&commands), self.pick(&[None, Some(master), Some(other)]));
        let result = self.sim.call(|creatures, shard| creatures.command(shard, pet, command, issuer));
        if let (Transfer(buyer), Ok(())) = (command, result) {
            self.sim.must(|creatures, shard| creatures.complete_transfer(shard, pet, buyer));
        }
    }

    fn build_or_demolish(&mut self) {
        let (serial, position) = (self.sim.serial(), self.place_in(self.area));
        if self.houses.len() > 3 {
            let house = self.houses.remove(0);
            self.both_scenes(|scene| scene.remove_multi(house).unwrap());
        }
        let designs = [100, 101, 2, 3].map(MultiId::new);
        let mut is_built = |design| self.sim.scene().place_multi(serial, design, position).is_ok();
        if let Some(design) = designs.into_iter().skip(serial.0 as usize % 2).find(|&design| is_built(design)) {
            self.mirror.scene_mut().place_multi(serial, design, position).unwrap();
            self.houses.push(serial);
        }
        let door = Item::fixed(tiles::DOOR, position.cell().offset(0, 4).at(position.z + 2));
        self.both_scenes(|scene| scene.add_item(serial, door).unwrap());
    }

    fn meddle(&mut self) {
        let (creatures, player): (Vec<_>, _) = (self.known.keys().copied().collect(), self.pick(&self.players.clone()));
        let (creature, another) = (self.pick(&creatures), self.pick(&creatures));
        let anyone = self.pick(&[another, player]);
        match self.rng.u8(..40) {
            0..8 => self.give_order(creature, anyone),
            8..11 => {
                self.sim.attack(anyone, creature);
                let records = &mut self.sim.shard.aggression;
                records.drain(..records.len().saturating_sub(6));
            }
            11 => {
                let (map, position) = (self.pick(&[Some(MAP), Some(MAP), Some(MAP), None]), self.place_in(self.area));
                self.sim.send(anyone, map, position);
            }
            12 => {
                self.known.remove(&creature);
                self.sim.delete(creature);
            }
            13 => self.build_or_demolish(),
            14 => {
                let (serial, position) = (self.sim.serial(), self.place_near(creature, 2));
                self.both_scenes(|scene| scene.add_item(serial, Item::movable(tiles::CRATE, position)).unwrap());
            }
            15 => self.sim.hide(player, self.rng.u8(..3) == 0),
            16 => {
                let is_dead = self.rng.u8(..3) == 0;
                self.sim.change(anyone, |mobile| mobile.dead = is_dead);
            }
            17 => self.sim.set_health(creature, self.rng.u32(1..=100)),
            18 => {
                self.sim.status(creature).condition =
                    self.pick(&[Condition::empty(), Condition::empty(), Condition::FROZEN]);
            }
            19 => {
                let point = self.place_near(creature, 6);
                self.sim.herd(creature, point);
            }
            _ => {
                let position = self.place_near(player, 2);
                self.sim.send(player, Some(MAP), position);
            }
        }
    }

    /// The test's own reading of the pace, from the creature's state as the tick began and ended.
    fn least_pace(&self, serial: Serial, before: Option<State>) -> i64 {
        let known = &self.known[&serial];
        let pace_in = |state: State| {
            let mut pace = known.profile.speeds.pace(state.mode).as_millis() as i64;
            if state.herding_point.is_some() {
                pace = pace.min(300);
            }
            if matches!(state.activity, Activity::Obeying(Order::Follow(_) | Order::Guard)) && state.target.is_none() {
                pace = pace.min(100);
            }
            pace
        };
        let health = self.sim.shard.statuses[&serial].health.current;
        let injury = [10, 20, 30].into_iter().filter(|&limit| health < limit).count() as i64 * 50;
        let is_exempt = self.sim.body(serial).unwrap().dead;
        let pace = before.into_iter().chain(self.sim.creatures.state(serial)).map(pace_in).min().unwrap()
            + if is_exempt { 0 } else { injury };
        if known.is_familiar { 100 } else { pace }
    }

    fn check_step(&mut self, serial: Serial, direction: Direction, to: Position, before: Option<State>) {
        let (known, body) = (&self.known[&serial], self.mirror.scene().mobile(serial).unwrap());
        let mut mover = if known.is_wild { Mover::CREATURE } else { Mover::PET };
        mover.abilities.set(Abilities::SWIM, known.profile.quirks.contains(Quirks::SWIMS));
        mover.abilities.set(Abilities::OBSTACLES, !known.profile.quirks.contains(Quirks::DESTROYS_CLUTTER));
        mover.dead = body.dead;
        let landing = live::step(&mut self.mirror.plain(), body.position, direction, mover);
        assert_eq!(landing.map(|z| body.position.cell().neighbour(direction).at(z)), Ok(to), "{serial} broke the rule");

        let now = self.sim.shard.now;
        assert!(now >= known.next_step, "{serial} stepped {} ms early", known.next_step - now);
        assert!(!self.sim.shard.statuses[&serial].condition.contains(Condition::FROZEN));
        let pace = self.least_pace(serial, before);
        self.known.get_mut(&serial).unwrap().next_step = now + pace;
    }

    fn check_events(&mut self, before: &BTreeMap<Serial, State>) {
        while let Some(&Event { creature, kind, .. }) = self.sim.log.get(self.checked) {
            self.checked += 1;
            match kind {
                EventKind::Stepped { direction, to, .. } => {
                    self.check_step(creature, direction, to, before.get(&creature).copied());
                    self.mirror.scene_mut().move_mobile(creature, to).unwrap();
                }
                EventKind::Teleported(to) => _ = self.mirror.scene_mut().move_mobile(creature, to),
                EventKind::OpenedDoor(item) | EventKind::DestroyedObstacle(item) => {
                    self.mirror.scene_mut().remove_item(item).unwrap();
                }
                EventKind::Released => self.known.get_mut(&creature).unwrap().is_wild = true,
                EventKind::Despawned => {
                    self.known.remove(&creature);
                    self.sim.delete(creature);
                }
                _ => {}
            }
        }
    }

    fn copy_mobiles(&mut self) {
        let everywhere = |scene: &Scene| scene.mobiles_within(Cell::new(0, 0), 1000).collect::<Vec<_>>();
        let scene = self.mirror.scene_mut();
        for (serial, _) in everywhere(scene) {
            scene.remove_mobile(serial).unwrap();
        }
        for (serial, body) in everywhere(self.sim.scene()) {
            scene.add_mobile(serial, body).unwrap();
        }
    }

    fn states(&self) -> BTreeMap<Serial, State> {
        self.known.keys().map(|&serial| (serial, self.sim.state(serial))).collect()
    }

    fn check_that_pets_think(&self) {
        for (serial, state) in self.states().into_iter().filter(|(serial, _)| !self.known[serial].is_wild) {
            let wait = state.next_wake.map(|wake| wake.0 - self.sim.shard.now);
            let is_due_soon = wait.is_some_and(|wait| (1..=675).contains(&wait));
            assert_eq!(is_due_soon, self.sim.body(serial).is_some(), "{serial} wakes in {wait:?}");
        }
    }

    fn run(mut self, ticks: u32) -> Sim {
        for _ in 0..4 {
            let position = self.place_in(self.area);
            self.players.push(self.sim.player(position));
        }
        for _ in 0..ticks {
            while self.known.len() < 36 {
                self.add_creature();
            }
            self.meddle();
            self.check_events(&BTreeMap::new());
            self.copy_mobiles();
            let before = self.states();
            // Now and then, the pause of a world save.
            self.sim.shard.now += if self.rng.u16(..500) == 0 { 5000 } else { self.rng.i64(1..80) };
            self.sim.tick();
            self.check_events(&before);
            self.check_that_pets_think();
            for (serial, body) in self.sim.shard.worlds[0].scene().mobiles_within(Cell::new(0, 0), 1000) {
                assert_eq!(self.mirror.scene().mobile(serial).map(|it| it.position), Some(body.position));
            }
        }
        self.sim
    }
}

fn soak(seed: u64, ticks: u32) -> Sim {
    let terrain = if seed < 2 { swb_sample::island() } else { swb_sample::awkward(seed) };
    let area = if seed < 2 { area((70, 105), (165, 160)) } else { swb_rules::Terrain::size(&terrain).area() };
    Soak::new(terrain, area, seed).run(ticks)
}

#[test]
fn soak_steps_keep_to_the_live_rule_and_the_pace_and_pets_keep_thinking() {
    let mut seen = std::collections::HashSet::new();
    for seed in 0..8 {
        let sim = soak(seed, 6000);
        let counters = sim.creatures.counters();
        assert!(counters.steps > 2000 && counters.searches > 100, "seed {seed}: {counters:?}");
        seen.extend(sim.log.iter().map(|event| std::mem::discriminant(&event.kind)));
    }
    // All but the dropping of a pack, since no caster is deleted.
    assert!(seen.len() >= 19, "{} kinds of event", seen.len());
}

#[test]
fn soak_the_same_seed_gives_the_same_events() {
    let [first, again, other] = [0, 0, 1].map(|seed| soak(seed, 3000).log);
    assert!(first.len() > 3000 && first == again && first != other);
}
