//! What a stuck event says.

use crate::sim::*;

/// What a chaser at (100, 100) last reports of a player at (105, 100), in 50 s.
#[track_caller]
fn hindrance(mut sim: Sim, profile: Profile) -> Hindrance {
    let (orc, player) = sim.chase(profile, at(105, 100));
    sim.run(50_000);
    let stuck =
        |event: &Event| if let EventKind::Stuck(target, impasse) = event.kind { Some((target, impasse)) } else { None };
    assert!(sim.log.iter().filter_map(stuck).all(|(target, _)| target == player));
    let (_, impasse) = sim.log.iter().rev().find_map(stuck).unwrap();
    assert_eq!((impasse.at, impasse.goal), (sim.position(orc), at(105, 100)));
    impasse.hindrance
}

#[test]
fn a_walled_in_chaser_says_what_became_of_its_search() {
    let walled_in = |change: fn(&mut Settings)| {
        let mut sim = Sim::walled(&[ring(100, 100, 1)]);
        change(sim.creatures.settings_mut());
        hindrance(sim, Profile::default())
    };
    assert_eq!(walled_in(|_| ()), Hindrance::NoRoute);
    assert_eq!(walled_in(|settings| settings.pathfinding = false), Hindrance::PathfindingOff);
    assert_eq!(walled_in(|settings| settings.search_range = 4), Hindrance::BeyondSearchRange);
}

#[test]
fn a_way_round_can_be_too_long_to_find_or_to_walk() {
    let long_wall = || Sim::walled(&[line((102, 75), (102, 125))]);
    assert_eq!(hindrance(long_wall(), Profile::default()), Hindrance::NoProgress);
    let mut sim = long_wall();
    sim.creatures.settings_mut().search_budget = 50;
    assert_eq!(hindrance(sim, Profile::default()), Hindrance::SearchBudget);
}

#[test]
fn a_locked_door_is_named() {
    let doorway = at(102, 100);
    let mut sim = Sim::walled(&[ring(105, 100, 3).into_iter().filter(|&cell| cell != doorway.cell()).collect()]);
    let door = sim.item(Item::fixed(tiles::DOOR, doorway));
    sim.shard.locked.insert(door);
    assert_eq!(hindrance(sim, Profile::default()), Hindrance::LockedDoor);
}

#[test]
fn a_chaser_may_be_unable_to_move_or_to_take_the_last_step() {
    assert_eq!(hindrance(Sim::open(), profile(|it| it.quirks = Quirks::IMMOBILE)), Hindrance::Immobile);
    assert_eq!(hindrance(Sim::open(), profile(|it| it.fight_range = 0)), Hindrance::LastStep);
}
