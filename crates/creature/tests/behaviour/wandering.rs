//! Strolling, resting, waypoints and regions.

use std::sync::Arc;

use crate::sim::*;

const HOME: Position = at(100, 100);

fn stroller(start: Position, range: u32) -> (Sim, Serial) {
    let mut sim = Sim::open();
    let deer = sim.monster(start, Profile::default());
    sim.set_home(deer, HOME, range);
    (sim, deer)
}

#[test]
fn a_stroller_keeps_near_home() {
    let (mut sim, deer) = stroller(HOME, 5);
    sim.run(3_600_000);
    let furthest = sim.steps(deer).iter().map(|step| whole_distance(step.to, HOME)).max().unwrap();
    assert!(sim.steps(deer).len() > 200 && (4..=7).contains(&furthest), "{furthest}");
}

#[test]
fn a_stray_walks_home() {
    let (mut sim, deer) = stroller(at(112, 100), 5);
    sim.until(200_000, |sim| whole_distance(sim.position(deer), HOME) == 5);
    assert_eq!(sim.steps(deer).iter().map(|step| step.direction).collect::<Vec<_>>(), [Direction::West; 7]);

    let (mut sim, deer) = stroller(at(112, 100), 0);
    sim.run(600_000);
    assert_eq!((sim.steps(deer).len(), sim.position(deer)), (12, HOME));
}

#[test]
fn one_stroll_in_twenty_starts_a_rest() {
    let (mut sim, deer) = stroller(HOME, 5);
    let (mut strolls, mut rests, mut rest_ends) = (0, 0, 0);
    while strolls < 10_000 {
        let state = sim.state(deer);
        let (now, next_step) = (state.next_wake.unwrap().0, state.next_step.map_or(0, |time| time.0));
        sim.log.clear();
        sim.think(deer, 1);
        assert!(now >= rest_ends || sim.log.is_empty());
        strolls += u32::from(now >= rest_ends && now >= next_step);
        if let [EventKind::RestStarted(rest)] = sim.events(deer)[..] {
            assert!((15..=25).contains(&rest.as_secs()) && rest.subsec_nanos() == 0);
            (rests, rest_ends) = (rests + 1, now + rest.as_millis() as i64);
        }
    }
    assert!((400..=600).contains(&rests), "{rests}");
}

#[test]
fn waypoints_are_walked_with_nobody_watching() {
    let waypoints = vec![Cell::new(106, 100), Cell::new(106, 108), Cell::new(97, 104)];
    for (route, visits) in [(Waypoints::Once(waypoints.clone()), 3), (Waypoints::Looped(waypoints.clone()), 6)] {
        let mut sim = Sim::unobserved(flat(), 1, 0);
        let sentry = sim.monster(HOME, Profile::default());
        sim.must(|creatures, shard| creatures.set_waypoints(shard, sentry, route));
        sim.run(120_000);
        let visited = sim.steps(sentry).into_iter().map(|step| step.to.cell()).filter(|cell| waypoints.contains(cell));
        assert!(visited.take(6).eq(waypoints.iter().copied().cycle().take(visits)));
        assert_eq!(sim.state(sentry).next_wake.is_some(), visits == 6);
    }
}

#[test]
fn raised_undead_keep_beside_their_summoner() {
    for (x, follows) in [(116, true), (130, false)] {
        let mut sim = Sim::open();
        let necromancer = sim.player(at(x, 100));
        let ghoul = sim.monster(HOME, profile(|it| it.quirks = Quirks::FOLLOWS_SUMMONER));
        sim.must(|creatures, shard| creatures.set_summoner(shard, ghoul, Some(necromancer)));
        sim.run(20_000);
        assert_eq!(sim.range(ghoul, necromancer) == 1, follows);
    }
}

#[test]
fn a_homeless_creature_finds_its_region_and_stays_in_it() {
    let mut sim = Sim::walled(&[vec![Cell::new(100, 99), Cell::new(99, 101)]]);
    let pen = area((98, 98), (102, 102));
    let deer = sim.monster(at(112, 100), Profile::default());
    let region = Arc::new(Territory::new(vec![pen], HOME.cell()));
    sim.must(|creatures, shard| creatures.set_region(shard, deer, Some(region)));
    sim.until(600_000, |sim| pen.contains(sim.position(deer).cell()));
    sim.log.clear();
    sim.run(3_600_000);
    assert!(sim.steps(deer).len() > 100 && sim.steps(deer).iter().all(|step| pen.contains(step.to.cell())));
}

/// The scheduler skips thinks that can do nothing, except for a creature that has ever been herded. So one that has
/// been shows what would happen without the skipping.
#[test]
fn skipping_empty_thinks_changes_no_event() {
    for seed in 0..4 {
        let [(quick, few_lookups), (plain, lookups)] = [false, true].map(|was_herded| {
            let (mut sim, mut rng) = (Sim::open().seeded(seed), fastrand::Rng::with_seed(seed));
            let mut anywhere = || at(rng.i32(70..140), rng.i32(70..140));
            for mode in [FightMode::Closest, FightMode::Aggressor, FightMode::None].repeat(10) {
                let creature = sim.monster(anywhere(), profile(|it| it.fight_mode = mode));
                if was_herded {
                    sim.must(|creatures, shard| creatures.herd(shard, creature, None));
                }
            }
            let player = sim.player(anywhere());
            for round in 0..30 {
                sim.hide(player, round % 5 != 0);
                sim.put(player, anywhere());
                sim.run(9000);
            }
            ((sim.log, sim.creatures.counters()), sim.shard.world_lookups.get())
        });
        assert!(quick == plain && quick.0.len() > 1000, "seed {seed}");
        assert!(few_lookups < lookups, "{few_lookups} {lookups}");
    }
}
