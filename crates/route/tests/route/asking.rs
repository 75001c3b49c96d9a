//! Searches whose scene is out of date, and is put right only in the sectors that they ask for.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use swb_format::ChunkPos;
use swb_route::{Goal, Outcome, Request, Search, SearchProgress};
use swb_rules::{Area, Cell, Mover, MultiId, Position};
use swb_runtime::{Item, Mobile, Query, Scene, Serial, World};
use swb_sample::{AWKWARD_DESIGNS, awkward, awkward_item, tiles};

use crate::{
    baked,
    cheapest::{assert_true, request, spot},
    limits::limited,
    meadow, ring, unbaked,
};

#[derive(Clone, Copy, PartialEq)]
enum Thing {
    Multi(MultiId, Position),
    Item(Item),
    Mobile(Position),
}

impl Thing {
    fn add_to(self, scene: &mut Scene, serial: Serial) {
        match self {
            Self::Multi(design, at) => scene.place_multi(serial, design, at),
            Self::Item(item) => scene.add_item(serial, item),
            Self::Mobile(at) => scene.add_mobile(serial, Mobile::new(at)),
        }
        .unwrap();
    }

    fn remove_from(self, scene: &mut Scene, serial: Serial) {
        match self {
            Self::Multi(..) => scene.remove_multi(serial),
            Self::Item(_) => scene.remove_item(serial).map(drop),
            Self::Mobile(_) => scene.remove_mobile(serial).map(drop),
        }
        .unwrap();
    }
}

/// A host that tells a scene nothing until it is asked.
struct Host {
    sample: swb_sample::Sample,
    things: BTreeMap<Serial, Thing>,
    told: BTreeMap<Serial, Thing>,
}

impl Host {
    fn new(sample: swb_sample::Sample) -> Self {
        Self { sample, things: BTreeMap::new(), told: BTreeMap::new() }
    }

    /// Things on one cell are tried in the order in which they were told, so only those that cannot share a cell are used:
    /// one multi, and items on cells of their own.
    fn change(&mut self, world: &World, rng: &mut Rng) {
        let (serial, at) = (rng.u32(..300), spot(world, rng));
        let is_taken = |thing: &Thing| matches!(thing, Thing::Item(item) if item.position.cell() == at.cell());
        let (serial, thing) = match serial {
            0..15 => (0, Thing::Multi(MultiId::new(rng.u16(..AWKWARD_DESIGNS)), at)),
            15..150 if !self.things.values().any(is_taken) => (serial, Thing::Item(Item::fixed(awkward_item(rng), at))),
            _ => (serial, Thing::Mobile(at)),
        };
        self.things.insert(Serial(serial), thing);
    }

    fn is_in(&self, thing: Thing, sector: ChunkPos) -> bool {
        match thing {
            Thing::Multi(id, at) => {
                let design = &self.sample.designs[&id];
                design
                    .parts()
                    .iter()
                    .any(|part| sector.area().contains(at.cell().offset(part.dx.into(), part.dy.into())))
            }
            Thing::Item(Item { position: at, .. }) | Thing::Mobile(at) => sector.area().contains(at.cell()),
        }
    }

    fn tell(&mut self, scene: &mut Scene, sector: ChunkPos) {
        for (&serial, &thing) in &self.things {
            let old = self.told.get(&serial).copied();
            if old != Some(thing) && (self.is_in(thing, sector) || old.is_some_and(|old| self.is_in(old, sector))) {
                if let Some(old) = old {
                    old.remove_from(scene, serial);
                    self.told.remove(&serial);
                }
                if self.is_in(thing, sector) {
                    thing.add_to(scene, serial);
                    self.told.insert(serial, thing);
                }
            }
        }
    }

    fn truth(&self) -> World {
        let mut world = unbaked(&self.sample);
        self.things.iter().for_each(|(&serial, thing)| thing.add_to(world.scene_mut(), serial));
        world
    }
}

#[test]
fn a_whole_search_is_true_of_the_host_and_asks_for_no_sector_twice() {
    let (mut query, mut search, mut found) = (Query::new(), Search::new(), 0);
    for seed in 300..320 {
        let (mut host, mut rng) = (Host::new(awkward(seed)), Rng::with_seed(seed));
        let mut world = baked(&host.sample);
        for _ in 0..12 {
            (0..150).for_each(|_| host.change(&world, &mut rng));
            let (request, mut asked) = (limited(request(&world, &mut rng), &mut rng), BTreeSet::new());
            let outcome = search.run_asking(&mut world, &mut query, request, |scene, sector| {
                assert!(asked.insert(sector));
                host.tell(scene, sector);
            });
            found += usize::from(assert_true(&host.truth(), request, &outcome));
        }
    }
    assert!(found > 25, "{found}");
}

#[test]
fn a_sliced_search_is_true_of_the_host_when_it_ends() {
    let (mut query, mut search, mut found) = (Query::new(), Search::new(), 0);
    for seed in 400..420 {
        let (mut host, mut rng) = (Host::new(awkward(seed)), Rng::with_seed(seed));
        let mut world = baked(&host.sample);
        for _ in 0..10 {
            let (request, slice) = (request(&world, &mut rng), rng.choice([5, 40, 200]).unwrap());
            search.start(request);
            let outcome = loop {
                (0..6).for_each(|_| host.change(&world, &mut rng));
                let tell = |scene: &mut Scene, sector| host.tell(scene, sector);
                if let SearchProgress::Done(outcome) = search.poll_asking(&mut world, &mut query, slice, tell) {
                    break outcome;
                }
            };
            found += usize::from(assert_true(&host.truth(), request, &outcome));
        }
    }
    assert!(found > 30, "{found}");
}

#[test]
fn a_straight_walk_asks_only_for_the_sectors_beside_it() {
    let (mut world, mut query, mut search) = (unbaked(&meadow(128)), Query::new(), Search::new());
    for (y, rows) in [(20, 1..2), (16, 0..2), (31, 1..3)] {
        let request = Request::new(Position::new(20, y, 0), Goal::at(Position::new(40, y, 0)), Mover::PLAYER);
        let mut asked = BTreeSet::new();
        search.run_asking(&mut world, &mut query, request, |_, sector| _ = asked.insert(sector));
        assert_eq!(asked, rows.flat_map(|y| [ChunkPos::new(1, y), ChunkPos::new(2, y)]).collect());
    }
}

/// The search from the start is far away behind a wall, so only the flood can learn that the room has opened.
#[test]
fn a_room_is_not_called_sealed_by_a_door_that_has_gone() {
    for (x, slice) in (94..98).flat_map(|x| [(x, 30), (x, u32::MAX)]) {
        let (door, goal, mut sample) = (Position::new(x, 40, 0), Position::new(x - 3, 40, 0), meadow(128));
        let walls = ring(goal.cell(), 3).filter(|&cell| cell != door.cell()).chain((1..128).map(|y| Cell::new(20, y)));
        walls.for_each(|cell| sample.add_static(cell, tiles::WALL, 0));
        let (mut world, mut query, mut search) = (unbaked(&sample), Query::new(), Search::new());
        let mut host = Host::new(sample);
        host.things.insert(Serial(1), Thing::Item(Item::fixed(tiles::DOOR, door)));
        let request = Request::new(Position::new(18, 100, 0), Goal::at(goal), Mover::PLAYER).with_budget(u32::MAX);
        let mut search_until_done = |host: &mut Host, opens_before: Option<usize>| {
            search.start(request);
            (0..usize::MAX).find_map(|number| {
                if opens_before == Some(number) {
                    host.things.insert(Serial(1), Thing::Mobile(Position::new(0, 0, 0)));
                }
                match search.poll_asking(&mut world, &mut query, slice, |scene, sector| host.tell(scene, sector)) {
                    SearchProgress::Done(outcome) => Some((number, outcome)),
                    _ => None,
                }
            })
        };
        let (last_slice, outcome) = search_until_done(&mut host, None).unwrap();
        assert_eq!(outcome, Outcome::Unreachable);
        let (_, outcome) = search_until_done(&mut host, Some(last_slice)).unwrap();
        assert!(assert_true(&host.truth(), request, &outcome), "door at {x}, slices of {slice}");
    }
}

#[test]
fn the_basis_of_a_failure_has_the_walls_of_the_end_that_is_shut_in_and_little_else() {
    let (room, outside, mut sample) = (Position::new(40, 40, 0), Position::new(90, 40, 0), meadow(128));
    ring(room.cell(), 3).for_each(|cell| sample.add_static(cell, tiles::WALL, 0));
    let (mut world, mut query, mut search) = (unbaked(&sample), Query::new(), Search::new());
    for (start, goal) in [(outside, room), (room, outside)] {
        let request = Request::new(start, Goal::at(goal), Mover::PLAYER);
        assert_eq!(search.run_asking(&mut world, &mut query, request, |_, _| ()), Outcome::Unreachable);
        let (basis, walls) = (search.basis().unwrap(), Area::around(room.cell(), 3));
        assert!(basis.overlap(walls) == Some(walls) && basis.last.x <= 44, "{basis:?}");
    }
    search.run_asking(&mut world, &mut query, Request::new(room, Goal::at(room), Mover::PLAYER), |_, _| ());
    assert_eq!(search.basis(), None);
}
