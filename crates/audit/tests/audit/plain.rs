//! The audit's definitions, word for word, on a plain graph of all positions that the plain rule gives.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use petgraph::{algo::kosaraju_scc, graph::DiGraph};
use swb_audit::Kind;
use swb_rules::{Abilities, Direction, MapId, Mover, Position, Surroundings, live, spawn};
use swb_shard::{
    Query, World,
    world_data::{Bounds, Destination, MapRef, RegionKind, Spawner, Teleporter, Trigger, WorldData},
};

const CREATURE: Mover = Mover::CREATURE.with(Abilities::DOORS);
const PLAYER: Mover = Mover::PLAYER.with(Abilities::DOORS);

pub type Spot = (MapId, Position);
type Spots = HashSet<Spot>;

/// Stands for all that is off a map, or on one with no client files.
const ELSEWHERE: Spot = (MapId(u32::MAX), Position::new(0, 0, 0));

#[derive(Clone, Copy)]
struct Move {
    from: Spot,
    to: Spot,
    teleporter: Option<usize>,
}

pub struct Plain<'a> {
    /// By their indices.
    worlds: &'a [World],
    data: &'a WorldData,
    pocket_size: usize,
    positions: Vec<Spot>,
    /// The landings of a player's steps, before any teleporter fires, and of a creature's.
    steps: [HashMap<Spot, Vec<Spot>>; 2],
    moves: Vec<Move>,
    onward: HashMap<Spot, Vec<Spot>>,
    backward: HashMap<Spot, Vec<Spot>>,
}

#[derive(Default)]
pub struct Expected {
    pub places: BTreeSet<(Kind, Spot)>,
    /// For each place of a trap that is visited, all the positions that moves join to it.
    pub traps: BTreeMap<Spot, BTreeSet<Spot>>,
}

fn flood(starts: impl IntoIterator<Item = Spot>, moves: &HashMap<Spot, Vec<Spot>>) -> Spots {
    let (mut waiting, mut seen): (Vec<_>, _) = (starts.into_iter().collect(), Spots::new());
    while let Some(spot) = waiting.pop() {
        if seen.insert(spot) {
            waiting.extend(moves.get(&spot).into_iter().flatten());
        }
    }
    seen
}

fn holds(bounds: &Bounds, at: Position) -> bool {
    bounds.area.contains(at.cell()) && bounds.heights.contains(&at.z)
}

fn agree(one: &Teleporter, other: &Teleporter) -> bool {
    matches!((&one.destinations[..], &other.destinations[..]),
        ([one], [other]) if one.map == other.map && one.position.cell().range_to(other.position.cell()) <= 4)
}

impl<'a> Plain<'a> {
    pub fn new(worlds: &'a [World], data: &'a WorldData, pocket_size: usize) -> Self {
        let (positions, steps, moves, onward, backward) = Default::default();
        let mut plain = Self { worlds, data, pocket_size, positions, steps, moves, onward, backward };
        let mut positions: BTreeSet<_> =
            data.teleporters.iter().flat_map(|it| &it.destinations).map(|it| plain.spot(it)).collect();
        positions.remove(&ELSEWHERE);
        for world in worlds {
            let (mut query, mut rules, mut starts) = (Query::new(), world.plain(), BTreeSet::new());
            for cell in world.size().cells() {
                positions
                    .extend(query.standing_heights(world, cell, PLAYER).iter().map(|&z| (world.map(), cell.at(z))));
                starts.extend(spawn::heights(rules.column(cell), Abilities::WALK).map(|z| (world.map(), cell.at(z))));
                starts.extend(query.standing_heights(world, cell, CREATURE).iter().map(|&z| (world.map(), cell.at(z))));
            }
            starts.extend(positions.iter().filter(|it| it.0 == world.map()));
            for (map, from) in starts {
                for (steps, mover) in plain.steps.iter_mut().zip([PLAYER, CREATURE]) {
                    let step = |way| {
                        Some((map, from.cell().neighbour(way).at(live::step(&mut rules, from, way, mover).ok()?)))
                    };
                    steps.insert((map, from), Direction::ALL.into_iter().filter_map(step).collect());
                }
            }
        }
        plain.positions = positions.into_iter().collect();
        plain.moves = plain.positions.iter().flat_map(|&from| plain.moves_from(from)).collect();
        for &Move { from, to, .. } in &plain.moves {
            plain.onward.entry(from).or_default().push(to);
            plain.backward.entry(to).or_default().push(from);
        }
        plain
    }

    fn world(&self, map: &MapRef) -> Option<&'a World> {
        self.worlds.iter().find(|world| map.is(world.map()))
    }

    fn spot(&self, Destination { map, position }: &Destination) -> Spot {
        let world = self.world(map).filter(|world| world.size().contains(position.cell()));
        world.map_or(ELSEWHERE, |world| (world.map(), *position))
    }

    fn place(&self, teleporter: &Teleporter) -> Spot {
        self.spot(&Destination { map: teleporter.map.clone(), position: teleporter.position })
    }

    fn is_fired_by_landing(&self, teleporter: &Teleporter, (map, at): Spot) -> bool {
        teleporter.position.cell() == at.cell()
            && teleporter.map.is(map)
            && teleporter.fires_at(at.z, self.worlds[0].tiles())
    }

    fn moves_from(&self, from: Spot) -> Vec<Move> {
        let (mut moves, mut landings) = (Vec::new(), self.steps[0][&from].clone());
        let is_near = |it: &Teleporter| it.position.cell().range_to(from.1.cell()) <= 3 && self.place(it).0 == from.0;
        for (number, it) in self.data.teleporters.iter().enumerate().filter(|(_, it)| is_near(it)) {
            let fires = match it.trigger {
                Trigger::Step => self.steps[0][&from].iter().any(|&to| self.is_fired_by_landing(it, to)),
                Trigger::Within(range) => it.position.cell().range_to(from.1.cell()) <= range,
            };
            if fires {
                let ends = it.destinations.iter().map(|to| self.spot(to));
                let ends = ends.chain(it.destinations.is_empty().then_some(ELSEWHERE));
                moves.extend(ends.map(|to| Move { from, to, teleporter: Some(number) }));
            }
            landings.retain(|&to| it.trigger != Trigger::Step || it.may_refuse || !self.is_fired_by_landing(it, to));
        }
        moves.extend(landings.into_iter().map(|to| Move { from, to, teleporter: None }));
        moves
    }

    fn is_shut_in(&self, start: Spot) -> bool {
        let (mut seen, mut waiting) = (HashSet::from([start]), vec![start]);
        while let Some(from) = waiting.pop() {
            for &to in &self.steps[1][&from] {
                waiting.extend(seen.insert(to).then_some(to));
                if seen.len() > self.pocket_size
                    || self.data.teleporters.iter().any(|it| self.is_fired_by_landing(it, to))
                {
                    return false;
                }
            }
        }
        true
    }

    /// The number of each position's area, and each area's positions.
    fn areas(&self) -> (HashMap<Spot, usize>, Vec<Vec<Spot>>) {
        let mut graph = DiGraph::<Spot, ()>::new();
        let nodes: HashMap<_, _> =
            self.positions.iter().chain([&ELSEWHERE]).map(|&it| (it, graph.add_node(it))).collect();
        self.moves.iter().for_each(|it| _ = graph.add_edge(nodes[&it.from], nodes[&it.to], ()));
        let areas: Vec<Vec<_>> =
            kosaraju_scc(&graph).iter().map(|area| area.iter().map(|&it| graph[it]).collect()).collect();
        (areas.iter().enumerate().flat_map(|(number, area)| area.iter().map(move |&it| (it, number))).collect(), areas)
    }

    fn home(&self, areas: &[Vec<Spot>]) -> Vec<Spot> {
        let largest = |measure: &dyn Fn(&[Spot]) -> usize| {
            let most = areas.iter().map(|area| measure(area)).max().filter(|&most| most > 0);
            areas.iter().filter(|area| Some(measure(area)) == most).map(|area| area[0]).collect::<Vec<_>>()
        };
        let mut query = Query::new();
        let mut stands =
            |(map, at): Spot| query.standing_heights(&self.worlds[map.0 as usize], at.cell(), PLAYER).contains(&at.z);
        let standing: Spots = self.positions.iter().copied().filter(|&it| stands(it)).collect();
        let mut home = vec![ELSEWHERE];
        for map in self.worlds.iter().map(World::map) {
            let (before, is_here) = (home.len(), |it: &Spot| it.0 == map && standing.contains(it));
            for bounds in self.boxes(RegionKind::Town, map) {
                home.extend(largest(&|area| {
                    if area.iter().any(|it| is_here(it) && holds(bounds, it.1)) { area.len() } else { 0 }
                }));
            }
            if home.len() == before {
                home.extend(largest(&|area| area.iter().filter(|it| is_here(it)).count()));
            }
        }
        for (number, _) in self.data.teleporters.iter().enumerate().filter(|(_, it)| it.is_public) {
            let firing: Spots =
                self.moves.iter().filter(|it| it.teleporter == Some(number)).map(|it| it.from).collect();
            home.extend(largest(&|area| if area.iter().any(|it| firing.contains(it)) { area.len() } else { 0 }));
        }
        home
    }

    fn boxes(&self, kind: RegionKind, map: MapId) -> impl Iterator<Item = &'a Bounds> {
        self.data.regions.iter().filter(move |it| it.kind == kind && it.map.is(map)).flat_map(|it| it.bounds.iter())
    }

    fn is_in_dungeon(&self, (map, at): Spot) -> bool {
        self.boxes(RegionKind::Dungeon, map).any(|bounds| holds(bounds, at))
    }

    /// The moves of each row.
    fn rows(&self) -> Vec<Vec<Move>> {
        let (all, mut rows) = (&self.data.teleporters, Vec::<Vec<Move>>::new());
        for (number, one) in all.iter().enumerate() {
            let mut row: Vec<_> = self.moves.iter().copied().filter(|it| it.teleporter == Some(number)).collect();
            let is_mate = |other: &Teleporter| {
                one.map == other.map && one.position.cell().range_to(other.position.cell()) <= 2 && agree(one, other)
            };
            if !row.is_empty() {
                let has_mate = |other: &mut Vec<Move>| other.iter().any(|it| is_mate(&all[it.teleporter.unwrap()]));
                row.extend(rows.extract_if(.., has_mate).flatten());
                rows.push(row);
            }
        }
        rows
    }

    fn spawn_positions(&self, spawner: &Spawner) -> Vec<Spot> {
        let (world, Bounds { area, heights }) = (self.world(&spawner.map).unwrap(), &spawner.bounds[0]);
        let mut rules = world.plain();
        let position = |cell| {
            Some((
                world.map(),
                swb_rules::Cell::at(cell, spawn::height(rules.column(cell), Abilities::WALK, heights.clone())?),
            ))
        };
        area.cells().filter(|&cell| world.size().contains(cell)).filter_map(position).collect()
    }

    pub fn findings(&self) -> Expected {
        let ((area_of, areas), rows, mut expected) = (self.areas(), self.rows(), Expected::default());
        let (home, teleporters) = (self.home(&areas), &self.data.teleporters);
        // The teleporters of a map with no client files are fired from home.
        let from_afar = teleporters.iter().filter(|it| self.world(&it.map).is_none()).flat_map(|it| &it.destinations);
        let from_afar: Vec<_> = from_afar.map(|it| self.spot(it)).collect();
        let from_home = flood(home.iter().chain(&from_afar).copied(), &self.onward);
        let visited = flood(from_home.iter().copied().chain(rows.iter().flatten().map(|it| it.to)), &self.onward);
        let leads_home = flood(home, &self.backward);

        let unvisited = rows.iter().filter(|row| row.iter().all(|it| !visited.contains(&it.from))).flatten();
        let mut one_way: Vec<_> =
            self.moves.iter().filter(|it| visited.contains(&it.from)).chain(unvisited).copied().collect();
        one_way.extend(from_afar.iter().map(|&to| Move { from: ELSEWHERE, to, teleporter: Some(0) }));
        one_way.retain(|it| !leads_home.contains(&it.to) && area_of[&it.from] != area_of[&it.to]);
        let trapped = flood(one_way.iter().map(|it| it.to), &self.onward);
        let mut joining: HashMap<_, Vec<_>> = HashMap::new();
        for it in self.moves.iter().filter(|it| trapped.contains(&it.from)) {
            joining.entry(it.from).or_default().push(it.to);
            joining.entry(it.to).or_default().push(it.from);
        }
        for it in one_way.iter().filter(|it| !trapped.contains(&it.from)) {
            expected.places.insert((if it.teleporter.is_some() { Kind::BadLanding } else { Kind::Pit }, it.to));
            expected.traps.entry(it.to).or_insert_with(|| flood([it.to], &joining).into_iter().collect());
        }
        let leads_to_teleporter = flood(rows.iter().flatten().map(|it| it.from), &self.backward);
        let is_lonely = |to| [&visited, &leads_home, &leads_to_teleporter].iter().all(|it| !it.contains(&to));
        for &Move { from, to, .. } in
            self.moves.iter().filter(|it| is_lonely(it.to) && area_of[&it.from] != area_of[&it.to])
        {
            let mut rules = self.worlds[from.0.0 as usize].plain();
            let stands = spawn::heights(rules.column(from.1.cell()), Abilities::WALK).any(|z| z == from.1.z);
            expected
                .places
                .extend((stands && self.is_shut_in(to) && !self.is_shut_in(from)).then_some((Kind::Pit, to)));
        }

        let behind = |row: &[Move]| flood(row.iter().map(|it| it.to), &self.onward);
        let is_fired_in = |row: &[Move], spots: &Spots| row.iter().any(|it| spots.contains(&it.from));
        let orphans: Vec<_> = rows
            .iter()
            .filter(|row| !is_fired_in(row, &from_home) && !is_fired_in(row, &behind(row)))
            .cloned()
            .collect();
        let behind_orphans = behind(&orphans.concat());
        for it in orphans.iter().filter(|row| !is_fired_in(row, &behind_orphans)).flatten() {
            expected.places.insert((Kind::NoWayIn, self.place(&teleporters[it.teleporter.unwrap()])));
        }
        let mut entrances = rows.concat();
        entrances.retain(|it| !self.is_in_dungeon(self.place(&teleporters[it.teleporter.unwrap()])));
        let before_orphans = flood(orphans.iter().flatten().map(|it| it.from), &self.backward);
        let explained = [from_home, behind(&entrances), behind_orphans, before_orphans];
        for spawner in &self.data.spawners {
            let (all, place) =
                (self.spawn_positions(spawner), (self.world(&spawner.map).unwrap().map(), spawner.position));
            let is_lost = !all.is_empty() && all.iter().all(|spot| explained.iter().all(|it| !it.contains(spot)));
            expected.places.extend((is_lost && self.is_in_dungeon(place)).then_some((Kind::NoWayIn, place)));
            let shut_in = all.iter().filter(|&&spot| self.is_shut_in(spot)).count();
            expected.places.extend((shut_in > 0 && shut_in * 10 >= all.len()).then_some((Kind::ShutIn, place)));
        }
        expected
    }
}
