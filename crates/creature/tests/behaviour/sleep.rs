//! Sleeping sectors, and creatures with no map.

use std::sync::Arc;

use crate::sim::*;

#[test]
fn wild_creatures_sleep_three_sectors_from_a_player() {
    let mut sim = Sim::unobserved(flat(), 1, 0);
    let player = sim.player(at(143, 100));
    let orc = sim.monster(at(100, 100), profile(|it| it.quirks = Quirks::IMMOBILE));
    let dog = sim.pet(at(100, 100), player, Command::Stay);
    sim.think(orc, 2);
    sim.put(player, at(144, 100));
    sim.run(5000);
    assert_eq!((sim.thinks(orc).len(), sim.state(orc).next_wake), (2, None));
    sim.put(player, at(143, 100));
    sim.run(256);
    assert_eq!(sim.thinks(orc).len(), 3);
    assert!(sim.thinks(dog).len() > 10 && gaps(sim.thinks(dog)).iter().all(|&gap| gap <= 563));
}

#[test]
fn a_creature_on_no_map_never_thinks() {
    let mut sim = Sim::open();
    let pair = [sim.monster(at(100, 100), Profile::default()), sim.pet(at(102, 100), OBSERVER, Command::Stay)];
    sim.run(1000);
    sim.shard.world_lookups.set(0);
    sim.send(pair[0], None, at(0, 0));
    // The library is not told of this one.
    sim.rehouse(pair[1], None, at(0, 0));
    let thinks = sim.creatures.counters().thinks;
    sim.run(5000);
    assert_eq!(pair.map(|creature| sim.state(creature).next_wake), [None, None]);
    assert_eq!((sim.creatures.counters().thinks, sim.shard.world_lookups.get()), (thinks, 0));
    assert_eq!(sim.creatures.next_wake(), None);

    let holding_map = MapId(127);
    for (map, runs) in [(holding_map, false), (MAP, true)] {
        for creature in pair {
            sim.send(creature, Some(map), at(100, 100));
            assert_eq!(sim.state(creature).next_wake.is_some(), runs);
        }
    }
}

#[test]
fn a_pet_that_can_do_nothing_still_thinks() {
    for is_dead in [true, false] {
        let mut sim = Sim::open();
        let (master, foe) = (sim.player(at(108, 100)), sim.foe(at(95, 100)));
        let dog = sim.pet(at(100, 100), master, Command::Stay);
        if is_dead {
            sim.kill(dog);
            sim.tell(dog, Command::Attack(foe));
        } else {
            assert_eq!(sim.command(dog, Command::Transfer(foe), master), Err(Objection::InvalidMobile));
        }
        sim.run(5000);
        assert!(sim.thinks(dog).last().is_some_and(|&last| last > 4400));
        assert_eq!((sim.position(dog), sim.target(dog)), (at(100, 100), None));
        sim.tell(dog, Command::Follow(master));
        sim.run(1000);
        assert_eq!(sim.range(dog, master), 2);
    }
}

#[test]
fn a_new_profile_replaces_the_schedule() {
    let mut sim = Sim::unobserved(flat(), 1, 0);
    let mut keen = profile(|it| it.quirks = Quirks::ALWAYS_AWAKE);
    keen.speeds.set_speed(ms(100), ms(200));
    let prey = sim.mobile(at(101, 100));
    let orc = sim.chaser(at(100, 100), keen.clone(), prey);
    sim.run(1000);
    let before = sim.creatures.counters().thinks;
    sim.must(|creatures, shard| creatures.set_profile(shard, orc, Arc::new(keen)));
    sim.run(1000);
    assert!((8..=11).contains(&(sim.creatures.counters().thinks - before)));
}

#[test]
fn a_sector_stays_awake_until_its_last_player_is_gone() {
    let mut sim = Sim::open();
    let (orc, second) = (sim.monster(at(100, 100), Profile::default()), sim.observer(at(130, 70)));
    sim.delete(OBSERVER);
    assert!(sim.state(orc).next_wake.is_some());
    sim.send(second, Some(OTHER_MAP), at(100, 100));
    assert_eq!(sim.state(orc).next_wake, None);
    sim.send(orc, Some(OTHER_MAP), at(100, 100));
    assert!(sim.state(orc).next_wake.is_some());
}

#[test]
fn think_now_wakes_a_sleeper_for_one_think() {
    let mut sim = Sim::open();
    let orc = sim.monster(at(200, 100), Profile::default());
    sim.think_now(orc);
    sim.run(5000);
    assert_eq!(sim.thinks(orc), [0]);
}

#[test]
fn activating_a_running_creature_changes_nothing() {
    let mut sim = Sim::open();
    let orc = sim.monster(at(100, 100), Profile::default());
    sim.think(orc, 1);
    let state = sim.state(orc);
    sim.must(|creatures, shard| creatures.resurrected(shard, orc));
    sim.observer(at(101, 101));
    assert_eq!(sim.state(orc).next_wake, state.next_wake);
}
