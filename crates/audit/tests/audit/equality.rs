//! The audit's short cuts give what a plain flood over the plain rule gives.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    fmt::Write,
};

use swb_audit::{Kind, Options};
use swb_rules::{Abilities, Area, Cell, Direction, Land, MapSize, Mover, Position, Surroundings, live, spawn};
use swb_sample::tiles;
use swb_shard::{World, world_data::WorldData};

use crate::Meadow;

const CREATURE: Mover = Mover::CREATURE.with(Abilities::DOORS);
const PLAYER: Mover = Mover::PLAYER.with(Abilities::DOORS);

struct Plain<'a, S> {
    world: &'a World,
    data: &'a WorldData,
    rules: S,
    limit: usize,
    steps: HashMap<(Position, Mover), Vec<Position>>,
}

impl<S: Surroundings> Plain<'_, S> {
    fn steps(&mut self, from: Position, mover: Mover) -> Vec<Position> {
        let step = |way| Some(from.cell().neighbour(way).at(live::step(&mut self.rules, from, way, mover).ok()?));
        self.steps.entry((from, mover)).or_insert_with(|| Direction::ALL.into_iter().filter_map(step).collect()).clone()
    }

    fn fires(&self, at: Position) -> bool {
        let mut kept = self.data.teleporters.iter().filter(|it| it.replaced_by.is_none());
        kept.any(|it| it.position.cell() == at.cell() && it.fires_at(at.z, self.world.tiles()))
    }

    fn is_shut_in(&mut self, start: Position) -> bool {
        let (mut seen, mut waiting) = (HashSet::from([start]), vec![start]);
        while let Some(from) = waiting.pop() {
            for to in self.steps(from, CREATURE) {
                waiting.extend(seen.insert(to).then_some(to));
                if self.fires(to) || seen.len() > self.limit {
                    return false;
                }
            }
        }
        true
    }

    fn findings(&mut self) -> BTreeSet<(Kind, Position)> {
        let (mut found, map) = (BTreeSet::new(), self.world.size());
        for cell in map.cells() {
            let heights: Vec<_> = spawn::heights(self.rules.column(cell), Abilities::WALK).collect();
            for from in heights.into_iter().map(|z| cell.at(z)) {
                for to in if self.is_shut_in(from) { Vec::new() } else { self.steps(from, PLAYER) } {
                    found.extend((!self.fires(to) && self.is_shut_in(to)).then_some((Kind::Pit, to)));
                }
            }
        }
        for to in
            self.data.teleporters.iter().filter(|it| it.replaced_by.is_none()).map(|it| it.destinations[0].position)
        {
            found.extend((self.steps(to, PLAYER).is_empty() || self.is_shut_in(to)).then_some((Kind::BadLanding, to)));
        }
        for at in self.data.spawners.iter().map(|spawner| spawner.position) {
            let position =
                |cell| Some(Cell::at(cell, spawn::height(self.rules.column(cell), Abilities::WALK, -128..128)?));
            let all: Vec<_> =
                Area::around(at.cell(), 2).cells().filter(|&it| map.contains(it)).filter_map(position).collect();
            let shut_in = all.iter().filter(|&&position| self.is_shut_in(position)).count();
            found.extend((shut_in > 0 && shut_in * 10 >= all.len()).then_some((Kind::ShutIn, at)));
        }
        found
    }
}

/// Steep land with clutter on it, so that open ground and pockets of every size lie side by side.
fn cluttered(random: &mut fastrand::Rng) -> swb_sample::Sample {
    let (size, density) = (MapSize::new(72, 40), random.f32() * 0.8);
    let mut world = swb_sample::Sample::flat(size);
    for cell in size.cells() {
        let z = if cell.y < 8 { random.i8(..) } else { random.i8(0..3) };
        world.set_land(cell, Land { id: if random.f32() < density / 3.0 { tiles::ROCK } else { tiles::GRASS }, z });
        if random.f32() < density {
            let id = random.choice([tiles::TREE, tiles::DECK, tiles::STAIR, tiles::FLOOR, tiles::WATER]).unwrap();
            world.add_static(cell, id, z.saturating_add(random.i8(0..8)));
        }
    }
    world
}

#[test]
fn pits_landings_and_shut_in_spawners_equal_the_plain_floods() {
    let mut totals: HashMap<Kind, usize> = HashMap::new();
    for seed in 0..16 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut meadow = Meadow::of(if seed % 4 == 0 { swb_sample::awkward(seed) } else { cluttered(&mut random) });
        let size = swb_rules::Terrain::size(&meadow.terrain);
        let mut place = || [random.i32(1..size.width.into()), random.i32(0..size.height.into()), random.i32(0..3)];
        for _ in 0..12 {
            meadow.teleporter(place(), place());
            meadow.spawner(place(), r#""homeRange": 2"#, "Cow");
            let [x, y, z] = place();
            writeln!(meadow.decoration, "MetalDoor 6\n{x} {y} {z}\n").unwrap();
        }
        let kinds = vec![Kind::Pit, Kind::BadLanding, Kind::ShutIn];
        let options = Options { pocket_size: [1, 4, 15, 40, 90][seed as usize % 5], kinds, ..Options::default() };
        let findings = meadow.audit_with(&options);
        let found: BTreeSet<_> =
            findings.iter().flat_map(|it| it.places.iter().map(|&place| (it.kind, place))).collect();

        let (world, data) = meadow.open();
        let limit = options.pocket_size as usize;
        let expected =
            Plain { world: &world, data: &data, rules: world.plain(), limit, steps: HashMap::new() }.findings();
        assert_eq!(found, expected, "seed {seed}");
        for (kind, _) in found {
            *totals.entry(kind).or_default() += 1;
        }
    }
    assert!(totals.len() == 3 && totals.values().all(|&count| count > 10), "{totals:?}");
}
