//! Spawn bounds, and bringing strays back.

use std::{collections::BTreeSet, sync::Arc};

use crate::sim::*;

fn spawner(home_range: u32) -> Spawner {
    let mut spawner = Spawner::new(MAP, at(100, 100));
    spawner.set_home_range(home_range);
    spawner
}

fn spawn(sim: &mut Sim, spawner: Spawner, position: Position, profile: Profile) -> Serial {
    let creature = sim.foe(position);
    sim.shard.spawners.insert(creature, spawner);
    sim.must(|creatures, shard| creatures.spawn(shard, creature, Arc::new(profile)));
    creature
}

fn seeker() -> Profile {
    profile(|it| it.quirks = Quirks::SEEKS_HOME)
}

#[test]
fn a_centred_square_moves_with_its_spawner() {
    let mut spawner = spawner(4);
    assert_eq!([at(96, 96), at(104, 104), at(105, 100)].map(|point| spawner.contains(point)), [true, true, false]);
    spawner.move_to(at(200, 100));
    assert_eq!([195, 196, 204, 205].map(|x| spawner.contains(at(x, 100))), [false, true, true, false]);
    assert_eq!(spawner.home_range(), 4);

    let oblong = Some(Bounds { start: Position::new(196, 98, -128), end: Position::new(205, 103, 128) });
    spawner.bounds = oblong;
    assert_eq!(spawner.home_range(), 2);
    spawner.move_to(at(50, 50));
    assert_eq!(spawner.bounds, oblong);
}

#[test]
fn a_home_range_keeps_the_heights_that_there_are() {
    let heights = |spawner: Spawner| spawner.bounds.map(|bounds| bounds.start.z..bounds.end.z);
    assert_eq!([heights(spawner(4)), heights(spawner(0))], [Some(-128..128), Some(0..1)]);
    let mut widened = spawner(0);
    widened.set_home_range(3);
    assert_eq!(heights(widened), Some(0..1));
    assert!(Spawner::new(MAP, at(1, 1)).contains(at(5000, 5000)));
}

#[test]
fn bounds_choose_the_floor() {
    let mut terrain = flat();
    for (cell, z) in line((95, 95), (105, 105)).into_iter().flat_map(|cell| [(cell, 0), (cell, 20)]) {
        terrain.add_static(cell, tiles::FLOOR, z);
    }
    let (mut sim, mut spawner) = (Sim::on(terrain), spawner(4));
    spawner.bounds = Some(Bounds { start: Position::new(96, 96, 20), end: Position::new(105, 105, 40) });
    for (is_own_home, walking_range, home_range) in [(false, 0, 4), (true, 7, 7)] {
        (spawner.spawn_location_is_home, spawner.walking_range) = (is_own_home, walking_range);
        let position = sim.creatures.spawn_position(&sim.shard, &spawner, &Profile::default());
        assert!(position.z == 20 && spawner.contains(position));
        let creature = spawn(&mut sim, spawner, position, Profile::default());
        let home = if is_own_home { position } else { spawner.position };
        assert_eq!((sim.state(creature).home, sim.state(creature).home_range), (Some(home), home_range));
    }

    let fish = profile(|it| it.quirks = Quirks::SWIMS | Quirks::CANNOT_WALK);
    assert_eq!(sim.creatures.spawn_position(&sim.shard, &spawner, &fish), spawner.position);
}

#[test]
fn a_stray_is_returned_as_it_falls_asleep() {
    let (mut sim, mut spawner) = (Sim::open(), spawner(4));
    let left_alone = spawn(&mut sim, spawner, at(120, 101), Profile::default());
    spawner.return_on_deactivate = true;
    let [stray, inside, pet] = [120, 103, 121].map(|x| spawn(&mut sim, spawner, at(x, 100), Profile::default()));
    sim.must(|creatures, shard| creatures.control(shard, pet, OBSERVER));
    sim.put(OBSERVER, at(250, 100));
    assert!(spawner.contains(sim.position(stray)));
    assert_eq!([stray, inside, pet, left_alone].map(|creature| sim.teleports(creature)), [1, 0, 0, 0]);
}

#[test]
fn a_home_seeker_teleports_home_while_asleep() {
    for (x, does_player_return, goes_home) in [(116, false, true), (116, true, false), (115, false, false)] {
        let mut sim = Sim::open();
        let orc = spawn(&mut sim, spawner(10), at(x, 100), seeker());
        sim.status(orc).condition = Condition::FROZEN;
        sim.put(OBSERVER, at(250, 100));
        sim.run(14_999);
        assert_eq!(sim.position(orc), at(x, 100));
        sim.must(|creatures, shard| creatures.set_profile(shard, orc, seeker().into()));
        if does_player_return {
            sim.put(OBSERVER, at(100, 100));
        }
        sim.run_to(59_000);
        assert_eq!(sim.position(orc), at(if goes_home { 100 } else { x }, 100));
    }
}

#[test]
fn the_lowest_floor_is_taken_whatever_the_spawners_height() {
    let mut terrain = flat();
    for cell in line((58, 58), (62, 62)) {
        terrain.add_static(cell, tiles::FLOOR, 20);
    }
    let (mut sim, mut spawner) = (Sim::on(terrain), Spawner::new(MAP, Position::new(60, 60, 20)));
    spawner.set_home_range(2);
    for _ in 0..50 {
        let position = sim.creatures.spawn_position(&sim.shard, &spawner, &Profile::default());
        assert!(position.z == 0 && spawner.contains(position), "{position}");
    }
}

#[test]
fn nothing_is_spawned_on_a_mobile_or_in_a_crate() {
    let (mut sim, mut spawner) = (Sim::open(), Spawner::new(MAP, at(50, 50)));
    spawner.bounds = Some(Bounds { start: Position::new(60, 60, -128), end: Position::new(63, 61, 128) });
    sim.foe(at(60, 60));
    sim.item(Item::movable(tiles::CRATE, at(61, 60)));
    let places: BTreeSet<_> =
        (0..50).map(|_| sim.creatures.spawn_position(&sim.shard, &spawner, &Profile::default())).collect();
    assert_eq!(places.into_iter().filter(|&place| place != spawner.position).collect::<Vec<_>>(), [at(62, 60)]);
}

#[test]
fn a_home_seeker_that_cannot_walk_home_teleports() {
    let mut sim = Sim::walled(&[ring(116, 100, 1), ring(116, 110, 1)]);
    let orc = spawn(&mut sim, spawner(10), at(116, 100), seeker());
    let ordinary = spawn(&mut sim, spawner(10), at(116, 110), Profile::default());
    sim.until(200_000, |sim| sim.teleports(orc) == 1);
    assert_eq!((sim.position(orc), sim.teleports(ordinary)), (at(100, 100), 0));
    assert!(sim.thinks(orc).len() > 12);
}
