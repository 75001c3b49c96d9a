//! One step: doors, clutter, sidesteps and turning.

use std::collections::BTreeSet;

use crate::sim::*;

/// A corridor one cell wide that leads east from (100, 100), with an item at (101, 100), and a chase along it.
fn corridor(era: Era, profile: Profile, item: Item) -> (Sim, Serial, Serial) {
    let ends = vec![Cell::new(99, 100), Cell::new(107, 100)];
    let mut sim = Sim::walled(&[line((99, 99), (107, 99)), line((99, 101), (107, 101)), ends]).in_era(era);
    let item = sim.item(item);
    let (creature, _) = sim.chase(profile, at(106, 100));
    (sim, creature, item)
}

fn door_requests(sim: &Sim, creature: Serial) -> usize {
    sim.count(creature, |kind| matches!(kind, EventKind::OpenedDoor(_)))
}

#[test]
fn doors_open_for_openers() {
    for (body, is_locked, z, requests, x) in [
        (Body::Monster, false, 0, 1, 105),
        (Body::Animal, false, 0, 0, 100),
        (Body::Monster, true, 0, 0, 100),
        (Body::Monster, false, 20, 0, 105),
    ] {
        let door = Item::fixed(tiles::DOOR, Position::new(101, 100, z));
        let (mut sim, creature, door) = corridor(Era::Ml, profile(|it| it.body = body), door);
        sim.shard.locked.extend(is_locked.then_some(door));
        sim.run(5000);
        assert_eq!(
            (door_requests(&sim, creature), sim.position(creature).x),
            (requests, x),
            "{body:?} {is_locked} {z}"
        );
    }
}

#[test]
fn a_door_above_a_blocked_creature_is_left_alone() {
    let (mut sim, orc, _) =
        corridor(Era::Ml, Profile::default(), Item::fixed(tiles::DOOR, Position::new(101, 100, 16)));
    sim.item(Item::fixed(tiles::FENCE, at(101, 100)));
    sim.run(2000);
    assert_eq!((door_requests(&sim, orc), sim.state(orc).approach), (0, Some(Approach::Blocked)));
}

#[test]
fn a_door_that_opens_later_is_waited_for() {
    let (mut sim, orc, door) = corridor(Era::Ml, Profile::default(), Item::fixed(tiles::DOOR, at(101, 100)));
    sim.shard.clears_later = true;
    sim.run(0);
    assert_eq!(sim.events(orc).last_chunk(), Some(&[EventKind::OpenedDoor(door), EventKind::Turned(Direction::East)]));
    assert_eq!(sim.state(orc).approach, Some(Approach::Waiting));
    sim.scene().remove_item(door).unwrap();
    sim.run(250);
    assert_eq!((sim.step_times(orc), door_requests(&sim, orc)), (vec![250], 1));
}

#[test]
fn clutter_is_destroyed_climbed_or_in_the_way() {
    for (era, body, quirks, x, remains) in [
        (Era::Ml, Body::Monster, Quirks::DESTROYS_CLUTTER, 105, false),
        (Era::Ml, Body::Animal, Quirks::empty(), 105, true),
        (Era::Classic, Body::Monster, Quirks::empty(), 105, true),
        (Era::Classic, Body::Animal, Quirks::empty(), 100, true),
    ] {
        let kind = profile(|it| (it.body, it.quirks) = (body, quirks));
        let (mut sim, creature, item) = corridor(era, kind, Item::movable(tiles::CRATE, at(101, 100)));
        sim.run(5000);
        assert_eq!((sim.position(creature).x, sim.scene().item(item).is_some()), (x, remains), "{era:?} {body:?}");
        assert_eq!(sim.events(creature).contains(&EventKind::DestroyedObstacle(item)), !remains);
    }
}

#[test]
fn a_destroyer_reaches_what_is_beside_both_itself_and_the_cell_ahead() {
    let mut sim = Sim::open();
    let crates = [at(101, 100), at(100, 99), at(101, 101), at(102, 100), at(99, 100)]
        .map(|position| sim.item(Item::movable(tiles::CRATE, position)));
    sim.chase(profile(|it| it.quirks = Quirks::DESTROYS_CLUTTER), at(110, 100));
    sim.run(0);
    assert_eq!(crates.map(|item| sim.scene().item(item).is_some()), [false, false, false, true, true]);
}

#[test]
fn a_pillar_is_sidestepped() {
    let sidestep = |seed| {
        let mut sim = Sim::walled(&[vec![Cell::new(101, 100)]]).seeded(seed);
        let orc = sim.monster(at(100, 100), Profile::default());
        sim.must(|creatures, shard| creatures.set_waypoints(shard, orc, Waypoints::Once(vec![Cell::new(110, 100)])));
        sim.think_now(orc);
        sim.run(0);
        assert_eq!((sim.steps(orc).len(), sim.state(orc).next_step), (1, Some(Time(1050))));
        sim.steps(orc)[0].direction
    };
    let taken: BTreeSet<_> = (0..10).map(sidestep).collect();
    assert_eq!(taken, [Direction::NorthEast, Direction::SouthEast].into());
}

#[test]
fn a_creature_does_not_turn_just_after_a_step() {
    let mut sim = Sim::open();
    let (orc, player) = sim.chase(Profile::default(), at(102, 100));
    sim.run(0);
    sim.put(player, at(101, 101));
    sim.run_to(499);
    assert_eq!((sim.thinks(orc), sim.state(orc).facing), (&[0, 250][..], Direction::East));
    sim.run_to(500);
    assert_eq!(sim.events(orc).last(), Some(&EventKind::Turned(Direction::South)));
}
