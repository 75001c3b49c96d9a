//! The chase and its leash, the last known position, fleeing and backing off.

use crate::sim::*;

#[test]
fn a_corner_does_not_end_a_chase() {
    let mut sim = Sim::walled(&[line((106, 103), (106, 125))]);
    let (orc, player) = sim.chase(Profile::default(), at(105, 100));
    sim.run(0);
    sim.put(player, at(108, 120));
    sim.until(20_000, |sim| {
        assert_eq!(sim.target(orc), Some(player));
        sim.range(orc, player) == 1
    });
    assert!(sim.searches() > 0 && sim.times_stuck(orc) == 0);
}

#[test]
fn the_leash_is_measured_along_x_or_y() {
    for (leash, last) in [(None, 32), (Some(20), 20)] {
        let mut sim = Sim::open();
        let (orc, player) = sim.chase(profile(|it| it.leash = leash), at(100 + last, 110));
        sim.status(orc).condition = Condition::FROZEN;
        sim.think(orc, 4);
        assert_eq!(sim.target(orc), Some(player));
        sim.put(player, at(101 + last, 110));
        sim.think(orc, 1);
        assert_eq!(sim.events(orc).last(), Some(&EventKind::TargetDropped(player)));
    }
}

#[test]
fn a_failed_approach_ends_only_a_distant_chase() {
    let archer = Style::Archer { weapon_range: 8 };
    for (style, x, dropped_at) in [(Style::Melee, 118, 0), (Style::Melee, 110, 60_000), (archer, 118, 60_000)] {
        let mut sim = Sim::walled(&[ring(100, 100, 1)]);
        let (orc, _) = sim.chase(profile(|it| it.style = style), at(x, 100));
        sim.until(70_000, |sim| sim.target(orc).is_none());
        assert_eq!(sim.shard.now, dropped_at);
        assert!(sim.times_stuck(orc) > 0);
    }
}

#[test]
fn hostilities_keep_a_chase_alive() {
    let mut sim = Sim::walled(&[ring(100, 100, 1)]);
    let (orc, player) = sim.chase(Profile::default(), at(110, 100));
    sim.run(30_000);
    sim.call(|creatures, shard| creatures.attacked(shard, orc, player, Hostility::Continuing));
    sim.until(70_000, |sim| sim.target(orc).is_none());
    assert_eq!(sim.shard.now, 90_000);
}

#[test]
fn a_target_beyond_perception_gives_way_to_what_a_scan_finds() {
    let mut sim = Sim::open();
    let (far, near) = (sim.player(at(120, 100)), sim.player(at(88, 100)));
    let orc = sim.restored(at(100, 100), Profile::default());
    sim.engage(orc, far);
    sim.run(0);
    assert_eq!(sim.target(orc), Some(near));
}

#[test]
fn a_chaser_looks_where_its_target_vanished() {
    for leaves_the_map in [false, true] {
        let mut sim = Sim::open();
        let (orc, player) = sim.chase(Profile::default(), at(110, 100));
        sim.run(300);
        sim.hide(player, !leaves_the_map);
        sim.send(player, Some(if leaves_the_map { OTHER_MAP } else { MAP }), at(110, 108));
        sim.until(300, |sim| sim.is(orc, Activity::Investigating));
        sim.until(20_000, |sim| sim.is(orc, Activity::Wandering));
        assert_gaps(&sim.step_times(orc)[1..], 450, 7);
        assert_eq!(sim.position(orc), at(109, 100));
        assert!((10_000..=10_250).contains(&(sim.shard.now - sim.step_times(orc)[8])));
        assert!(!sim.state(orc).war_mode);
    }
}

#[test]
fn only_the_remembered_target_is_taken_without_a_scan() {
    for is_same in [true, false] {
        let mut sim = Sim::open();
        let (orc, player) = sim.chase(Profile::default(), at(101, 100));
        sim.run(0);
        sim.hide(player, true);
        sim.run_to(2000);
        assert_eq!((sim.state(orc).activity, sim.state(orc).next_scan), (Activity::Watching, Some(Time(10_000))));
        sim.change(player, |mobile| (mobile.position, mobile.hidden) = (at(105, 100), !is_same));
        let enemy = if is_same { player } else { sim.mobile(at(105, 100)) };
        sim.until(9000, |sim| sim.target(orc) == Some(enemy));
        assert_eq!(sim.shard.now, if is_same { 2250 } else { 10_000 });
    }
}

#[test]
fn a_death_leaves_nothing_to_investigate() {
    let mut sim = Sim::open();
    let (orc, player) = sim.chase(Profile::default(), at(110, 100));
    sim.run(300);
    sim.kill(player);
    sim.log.clear();
    sim.run_to(10_499);
    assert!(sim.is(orc, Activity::Watching) && sim.state(orc).war_mode && sim.steps(orc).is_empty());
    sim.run_to(10_500);
    assert!(sim.is(orc, Activity::Wandering));
}

#[test]
fn an_investigation_has_a_time_limit() {
    let mut sim = Sim::open();
    let (orc, player) = sim.chase(Profile::default(), at(110, 100));
    sim.run(0);
    sim.status(orc).condition = Condition::FROZEN;
    sim.hide(player, true);
    sim.until(40_000, |sim| sim.is(orc, Activity::Watching));
    assert_eq!(sim.shard.now, 30_250);
}

fn in_flight() -> (Sim, Serial, Serial) {
    let mut sim = Sim::open();
    let (orc, player) = sim.chase(profile(|it| it.leash = Some(100)), at(99, 100));
    sim.observer(at(160, 100));
    sim.set_health(orc, 15);
    sim.until(30_000, |sim| sim.is(orc, Activity::Fleeing));
    (sim, orc, player)
}

#[test]
fn only_the_badly_hurt_flee() {
    let (mut sim, orc, _) = in_flight();
    sim.run(8000);
    assert!(sim.steps(orc).len() >= 10 && sim.steps(orc).iter().all(|step| step.direction == Direction::East));
    assert!(gaps(&sim.step_times(orc)).iter().all(|&gap| gap >= 550) && sim.state(orc).war_mode);

    for (style, health, is_paragon, flees) in [
        (Style::Melee, 21, false, false),
        (Style::Melee, 15, true, false),
        (Style::Melee, 20, false, true),
        (Style::Animal, 11, false, false),
        (Style::Animal, 10, false, true),
        (Style::Predator, 1, false, false),
    ] {
        let mut sim = Sim::open();
        let (orc, player) = sim.chase(profile(|it| it.style = style), at(99, 100));
        sim.must(|creatures, shard| creatures.set_paragon(shard, orc, is_paragon));
        sim.set_health(orc, health);
        let has_fled = (0..1000).any(|_| {
            sim.call(|creatures, shard| creatures.attacked(shard, orc, player, Hostility::Continuing));
            sim.think(orc, 1);
            !sim.is(orc, Activity::Fighting)
        });
        assert_eq!((has_fled, sim.is(orc, Activity::Fleeing)), (flees, flees), "{style:?} at {health}");
    }
}

#[test]
fn a_flight_ends_with_its_timer_or_its_target() {
    let (mut sim, orc, _) = in_flight();
    let start = sim.shard.now;
    sim.set_health(orc, 50);
    sim.until(39_000, |sim| sim.is(orc, Activity::Fighting));
    assert!(sim.shard.now - start >= 10_000 && (sim.shard.now - start) % 1000 == 0);
    sim.run(1000);
    assert_eq!(sim.steps(orc).last().unwrap().direction, Direction::West);

    let (mut sim, orc, player) = in_flight();
    sim.delete(player);
    sim.think(orc, 1);
    assert_eq!((sim.state(orc).activity, sim.target(orc)), (Activity::Wandering, None));
}

#[test]
fn a_host_can_start_a_flight_and_an_attack_cancels_its_timer() {
    let mut sim = Sim::open();
    let (orc, player) = sim.chase(Profile::default(), at(99, 100));
    sim.must(|creatures, shard| creatures.flee(shard, orc, Some(ms(30_000))));
    sim.run(2000);
    assert!(sim.is(orc, Activity::Fleeing));
    sim.attack(player, orc);
    sim.think(orc, 1);
    assert!(sim.is(orc, Activity::Fighting));
}

fn backing_off() -> (Sim, Serial, Serial) {
    let mut sim = Sim::open();
    let player = sim.player(at(94, 100));
    sim.mobile(at(100, 102));
    let wolf = sim.restored(at(100, 100), profile(|it| it.style = Style::Predator));
    sim.think(wolf, 1);
    assert!(sim.is(wolf, Activity::BackingOff));
    (sim, wolf, player)
}

#[test]
fn a_predator_backs_off_to_the_edge_of_its_perception() {
    let (mut sim, wolf, _) = backing_off();
    sim.until(30_000, |sim| sim.is(wolf, Activity::Wandering));
    assert_eq!((sim.position(wolf), sim.state(wolf).war_mode), (at(110, 100), false));
    assert_eq!(sim.count(wolf, |kind| matches!(kind, EventKind::TargetAcquired(_))), 0);
}

#[test]
fn a_predator_that_is_hurt_or_attacked_fights() {
    for is_hurt in [true, false] {
        let (mut sim, wolf, player) = backing_off();
        if is_hurt {
            sim.set_health(wolf, 99);
        } else {
            sim.attack(player, wolf);
        }
        sim.think(wolf, 1);
        assert_eq!((sim.state(wolf).activity, sim.target(wolf)), (Activity::Fighting, Some(player)));
    }
}

#[test]
fn half_of_the_animals_back_off() {
    let mut sim = Sim::open();
    sim.player(at(95, 95));
    let shy = profile(|it| it.style = Style::Animal);
    let herd: Vec<_> = line((100, 100), (109, 109)).iter().map(|cell| sim.restored(cell.at(0), shy.clone())).collect();
    for &deer in &herd {
        sim.think_now(deer);
    }
    sim.run(0);
    let count = |activity| herd.iter().filter(|&&deer| sim.is(deer, activity)).count();
    assert!((35..=65).contains(&count(Activity::BackingOff)));
    assert_eq!(count(Activity::BackingOff) + count(Activity::Fighting), 100);
}
