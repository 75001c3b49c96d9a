//! The benchmark's shard: districts of land, each with one roaming player, four creatures after it and 36 at peace.

use std::{collections::VecDeque, hint::black_box, sync::Arc};

use fastrand::Rng;
use swb_creature::{Condition, Creatures, Host, Hostility, Profile, Regard, Settings, Status, Time};
use swb_rules::{Abilities, Area, Cell, Direction, MapId, MapSize, Mover, Position, step::resting_heights};
use swb_runtime::{Mobile, Query, Serial, World};

pub const CREATURES_IN_DISTRICT: usize = 40;
const CHASERS_IN_DISTRICT: u32 = 4;

/// The player has the first serial of its district, and its chasers the next.
const SERIALS_IN_DISTRICT: u32 = CREATURES_IN_DISTRICT as u32 + 1;

/// A district is three sectors wide, so that the player keeps all of it awake from anywhere in it.
const DISTRICT_SIDE: u16 = 48;
const HOME_RANGE: u32 = 5;

/// Every so many steps a player trades blows with its chasers, and calls back any that lost it.
const STEPS_BETWEEN_BLOWS: u32 = 8;

/// Districts that are at least half open ground, from all over the map.
pub fn districts(world: &World, count: usize) -> Vec<Area> {
    let mut query = Query::new();
    let (map, side) = (world.size(), i32::from(DISTRICT_SIDE));
    let all = MapSize::new(map.width / DISTRICT_SIDE, map.height / DISTRICT_SIDE).cells().map(|place| {
        let first = Cell::new(place.x * side, place.y * side);
        Area { first, last: first.offset(side - 1, side - 1) }
    });
    let is_land = |district: &Area| {
        let open: Vec<_> = district.cells().step_by(7).map(|cell| footing(world, &mut query, cell).is_some()).collect();
        open.iter().filter(|&&is_open| is_open).count() * 2 >= open.len()
    };
    let land: Vec<_> = all.filter(is_land).collect();
    assert!(land.len() >= count, "the map has {} districts of land, and {count} are needed", land.len());
    (0..count).map(|number| land[number * land.len() / count]).collect()
}

fn footing(world: &World, query: &mut Query, cell: Cell) -> Option<Position> {
    resting_heights(query.column(world, cell), Abilities::WALK).min().map(|z| cell.at(z))
}

struct Shard {
    world: World,
    now: i64,
    /// Indexed by serial.
    statuses: Vec<Status>,
}

impl Host for Shard {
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
        self.statuses.get(mobile.0 as usize).copied()
    }

    fn regard(&self, creature: Serial, other: Serial) -> Regard {
        let is_chaser = creature.0 % SERIALS_IN_DISTRICT <= CHASERS_IN_DISTRICT;
        if is_chaser && other.0.is_multiple_of(SERIALS_IN_DISTRICT) { Regard::Enemy } else { Regard::Neutral }
    }
}

struct Player {
    serial: Serial,
    district: Area,
    heading: Direction,
    next_step: i64,
    steps: u32,
}

pub struct Run {
    pub creatures: Creatures,
    shard: Shard,
    /// The players, in two queues: those who run and those who walk. Each has its pace, and is in order of next step.
    players: [(i64, VecDeque<Player>); 2],
    rng: Rng,
}

impl Run {
    pub fn new(world: World, districts: &[Area]) -> Self {
        let mut run = Self {
            creatures: Creatures::new(Settings::default(), 1),
            shard: Shard { world, now: 0, statuses: Vec::new() },
            players: [200, 400].map(|pace| (pace, VecDeque::new())),
            rng: Rng::with_seed(1),
        };
        let profile = Profile { home_range: HOME_RANGE, ..Profile::default() };
        let (profile, mut query) = (Arc::new(profile), Query::new());
        for (number, &district) in districts.iter().enumerate() {
            let (serial, start) = run.add_mobile(&mut query, district, Condition::PLAYER);
            run.creatures.moved(&mut run.shard, serial);
            let (pace, players) = &mut run.players[number % 2];
            let next_step = *pace * number as i64 / districts.len() as i64;
            players.push_back(Player { serial, district, heading: Direction::East, next_step, steps: 0 });
            for number in 1..SERIALS_IN_DISTRICT {
                let area = if number <= CHASERS_IN_DISTRICT {
                    Area::around(start.cell(), 12).overlap(district).unwrap()
                } else {
                    Area { first: district.first.offset(7, 7), last: district.last.offset(-7, -7) }
                };
                let (creature, home) = run.add_mobile(&mut query, area, Condition::empty());
                run.creatures.spawn(&mut run.shard, creature, profile.clone()).unwrap();
                run.creatures.set_home(&mut run.shard, creature, Some(home), HOME_RANGE).unwrap();
            }
        }
        run
    }

    fn add_mobile(&mut self, query: &mut Query, area: Area, condition: Condition) -> (Serial, Position) {
        let (world, Area { first, last }) = (&mut self.shard.world, area);
        let mut cells = (0..100_000).map(|_| Cell::new(self.rng.i32(first.x..=last.x), self.rng.i32(first.y..=last.y)));
        let position = cells.find_map(|cell| footing(world, query, cell)).expect("a district has open ground");
        let serial = Serial(self.shard.statuses.len() as u32);
        world.scene_mut().add_mobile(serial, Mobile::new(position)).unwrap();
        self.shard.statuses.push(Status::on(world.map()).with(condition));
        (serial, position)
    }

    pub fn pause(&mut self, milliseconds: i64) {
        self.shard.now += milliseconds;
        for player in self.players.iter_mut().flat_map(|(_, players)| players) {
            player.next_step += milliseconds;
        }
    }

    pub fn tick(&mut self, milliseconds: i64) {
        self.shard.now += milliseconds;
        for half in 0..self.players.len() {
            while let Some(mut player) = self.players[half].1.pop_front_if(|player| player.next_step <= self.shard.now)
            {
                self.roam(&mut player);
                player.next_step += self.players[half].0;
                self.players[half].1.push_back(player);
            }
        }
        self.creatures.tick(&mut self.shard);
        self.creatures.drain_events().for_each(|event| _ = black_box(event));
    }

    fn roam(&mut self, player: &mut Player) {
        let Self { creatures, shard, rng, .. } = self;
        let from = shard.world.scene().mobile(player.serial).unwrap().position;
        if rng.u8(..10) == 0 {
            player.heading = player.heading.turned(rng.i32(-2..=2));
        }
        let (steps, side) =
            (creatures.query_mut().steps(&shard.world, from, Mover::PLAYER), rng.choice([-1, 1]).unwrap());
        let step = (0..8).map(|eighths| player.heading.turned(side * eighths)).find_map(|way| {
            let cell = Some(from.cell().neighbour(way)).filter(|&cell| player.district.contains(cell))?;
            Some((way, cell.at(steps.landing(way)?)))
        });
        if let Some((heading, to)) = step {
            player.heading = heading;
            shard.world.scene_mut().move_mobile(player.serial, to).unwrap();
            creatures.moved(shard, player.serial);
        }
        if (player.steps + player.serial.0).is_multiple_of(STEPS_BETWEEN_BLOWS) {
            for chaser in 1..=CHASERS_IN_DISTRICT {
                creatures.attacked(shard, player.serial, Serial(player.serial.0 + chaser), Hostility::Continuing);
            }
        }
        player.steps += 1;
    }

    pub fn send_players_away(&mut self) {
        for player in self.players.iter_mut().flat_map(|(_, players)| players.drain(..)) {
            self.shard.world.scene_mut().remove_mobile(player.serial).unwrap();
            self.creatures.remove(&mut self.shard, player.serial);
        }
    }

    /// How many creatures there are, how many are awake, and how many have a target.
    pub fn census(&self) -> (usize, usize, usize) {
        let states: Vec<_> =
            (0..self.shard.statuses.len()).filter_map(|it| self.creatures.state(Serial(it as u32))).collect();
        let awake = states.iter().filter(|state| state.next_wake.is_some()).count();
        (states.len(), awake, states.iter().filter(|state| state.target.is_some()).count())
    }
}
