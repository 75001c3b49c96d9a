//! Think and move clocks, pace, the step budget, the run flag, wakes and jitter.

use crate::sim::*;

const FAR: Position = at(130, 100);

fn set_speeds(sim: &mut Sim, creature: Serial, change: impl FnOnce(&mut Speeds)) {
    let mut speeds = sim.state(creature).speeds;
    change(&mut speeds);
    sim.must(|creatures, shard| creatures.set_speeds(shard, creature, speeds));
}

#[test]
fn thinks_and_steps_keep_their_own_clocks() {
    let mut sim = Sim::open();
    let (orc, _) = sim.chase(Profile::default(), FAR);
    sim.run(9000);
    assert_gaps(sim.thinks(orc), 250, 36);
    assert_gaps(&sim.step_times(orc), 450, 20);
}

#[test]
fn set_speed_resets_the_paces() {
    let mut sim = Sim::open();
    let (orc, _) = sim.chase(Profile::default(), FAR);
    set_speeds(&mut sim, orc, |speeds| speeds.set_speed(ms(300), ms(600)));
    let speeds = sim.state(orc).speeds;
    assert_eq!([speeds.pace(Mode::Active), speeds.pace(Mode::Passive)], [ms(300), ms(600)]);

    set_speeds(&mut sim, orc, |speeds| speeds.set_paces(ms(700), ms(0)));
    sim.run(3500);
    assert_gaps(sim.thinks(orc), 300, 11);
    assert_gaps(&sim.step_times(orc), 700, 5);

    set_speeds(&mut sim, orc, |speeds| speeds.set_paces(ms(0), ms(0)));
    sim.log.clear();
    sim.run(3000);
    assert_gaps(&sim.step_times(orc), 300, 5);
}

#[test]
fn paragon_conversions_do_not_drift() {
    let mut sim = Sim::open();
    let (orc, _) = sim.chase(Profile::default(), FAR);
    let convert = |sim: &mut Sim, on| sim.must(|creatures, shard| creatures.set_paragon(shard, orc, on));
    convert(&mut sim, true);
    sim.run(2000);
    assert_gaps(&sim.step_times(orc), 375, 5);
    for _ in 0..100 {
        convert(&mut sim, true);
        convert(&mut sim, false);
    }
    assert_eq!(sim.state(orc).speeds, Speeds::of(SpeedClass::Medium));
    assert_eq!(sim.state(orc).speeds.pace(Mode::Active), ms(450));
}

#[test]
fn paces_scale_and_clear_without_the_think_periods() {
    let mut speeds = Speeds::of(SpeedClass::Medium);
    speeds.scale_paces(2.0);
    speeds.scale_paces(f64::NAN);
    assert_eq!([speeds.think(Mode::Active), speeds.pace(Mode::Active)], [ms(250), ms(900)]);
    speeds.clear_paces();
    assert_eq!(speeds.pace(Mode::Passive), ms(500));
}

#[test]
fn injury_slows_steps_and_not_thinks() {
    for (health, gap) in [(25, 500), (15, 550), (5, 600), (30, 450)] {
        let mut sim = Sim::open();
        let (orc, _) = sim.chase(profile(|it| it.style = Style::Berserker), FAR);
        sim.set_health(orc, health);
        sim.run(20 * gap);
        assert_gaps(&sim.step_times(orc), gap, 20);
        assert_gaps(sim.thinks(orc), 250, 20);
    }
}

#[test]
fn injury_is_stamina_from_high_seas_and_spares_those_who_never_slow() {
    let (tough, subdued) = (Quirks::NEVER_SLOWS, Condition::SUBDUED);
    for (era, stamina, quirks, condition, gap) in [
        (Era::Hs, 100, Quirks::empty(), Condition::empty(), 450),
        (Era::Hs, 5, Quirks::empty(), Condition::empty(), 600),
        (Era::Ml, 100, tough, Condition::empty(), 450),
        (Era::Ml, 100, tough, subdued, 500),
    ] {
        let mut sim = Sim::open().in_era(era);
        let (orc, _) = sim.chase(profile(|it| it.quirks = quirks), FAR);
        let status = sim.status(orc);
        (status.health, status.stamina, status.condition) = (Vital::percent(25), Vital::percent(stamina), condition);
        sim.run(3000);
        assert_gaps(&sim.step_times(orc), gap, 5);
    }
}

#[test]
fn a_pet_hurries_only_after_its_own_master() {
    let (master, friend) = (Serial(2), Serial(3));
    for (era, command, gap) in [
        (Era::Ml, Command::Follow(master), 100),
        (Era::Classic, Command::Follow(master), 450),
        (Era::Ml, Command::Come, 450),
        (Era::Ml, Command::Follow(friend), 450),
    ] {
        let mut sim = Sim::open().in_era(era);
        assert_eq!([sim.player(at(110, 100)), sim.player(at(90, 100))], [master, friend]);
        let dog = sim.pet(at(100, 100), master, command);
        sim.run(7 * gap);
        assert_gaps(&sim.step_times(dog), gap, 7);
        assert_gaps(sim.thinks(dog), 250, 2);
    }
}

#[test]
fn a_cap_on_the_pace_never_slows_and_leaves_the_speeds_alone() {
    for is_herded in [false, true] {
        let mut sim = Sim::open();
        let master = sim.player(at(110, 100));
        let dog = sim.pet_of_kind(at(100, 100), with_pace(80), master, Command::Follow(master));
        if is_herded {
            sim.herd(dog, at(90, 100));
        }
        sim.run(600);
        assert_gaps(&sim.step_times(dog), 80, 7);
        assert_eq!(sim.position(dog), if is_herded { at(92, 100) } else { at(108, 100) });
        assert_eq!(sim.state(dog).speeds, with_pace(80).speeds);
    }
}

#[test]
fn no_pace_is_under_50_ms() {
    let mut sim = Sim::open();
    let (orc, _) = sim.chase(with_pace(1), FAR);
    sim.run(500);
    assert_gaps(&sim.step_times(orc), 50, 10);
}

#[test]
fn standing_still_saves_up_no_steps() {
    let mut sim = Sim::open();
    let (orc, player) = sim.chase(with_pace(300), at(101, 100));
    sim.run(5000);
    for x in 102..125 {
        sim.put(player, at(x, 100));
        sim.run(100);
    }
    sim.run(3000);
    assert_gaps(&sim.step_times(orc), 300, 15);
}

#[test]
fn a_late_step_does_not_bring_the_next_forward() {
    let mut sim = Sim::open();
    let (orc, _) = sim.chase(Profile::default(), FAR);
    sim.run(0);
    sim.shard.now = 800;
    sim.run_to(1300);
    assert_eq!(sim.step_times(orc), [0, 800, 1250]);
}

#[test]
fn several_tries_make_one_step() {
    // Fences leave it sight of the target, so it tries straight on, then 45 degrees, then 90.
    let mut terrain = flat();
    for cell in line((101, 99), (101, 101)) {
        terrain.add_static(cell, tiles::FENCE, 0);
    }
    let mut sim = Sim::on(terrain);
    let (orc, _) = sim.chase(Profile::default(), at(110, 100));
    sim.run(0);
    assert_eq!(sim.steps(orc).len(), 1);
    assert!([at(100, 99), at(100, 101)].contains(&sim.position(orc)));
}

#[test]
fn a_new_order_does_not_bring_the_next_step_forward() {
    let mut sim = Sim::open();
    let master = sim.player(at(112, 100));
    let dog = sim.pet(at(100, 100), master, Command::Come);
    for _ in 0..200 {
        sim.tell(dog, Command::Come);
        sim.run(20);
    }
    assert_gaps(&sim.step_times(dog), 450, 8);
}

/// The run flags of a chase that starts after a second of standing.
fn run_flags(pace: u64, condition: Condition) -> Vec<bool> {
    let mut sim = Sim::open();
    let (orc, player) = sim.chase(with_pace(pace), at(102, 100));
    sim.status(orc).condition = condition;
    sim.run(1000 + pace as i64);
    sim.log.clear();
    sim.put(player, at(120, 100));
    sim.until(9000, |sim| sim.steps(orc).len() == 6);
    sim.steps(orc).iter().map(|step| step.run).collect()
}

#[test]
fn the_pace_decides_between_a_walk_and_a_run() {
    for (pace, runs) in [(125, true), (300, true), (400, false), (450, false), (1050, false)] {
        assert_eq!(run_flags(pace, Condition::empty())[1..], [runs; 5], "at {pace}");
    }
}

#[test]
fn a_flyer_runs_at_the_same_paces_as_a_mount() {
    for condition in [Condition::FLYING, Condition::MOUNTED] {
        assert_eq!(run_flags(300, condition)[1..], [false; 5]);
        assert_eq!(run_flags(150, condition)[1..], [true; 5]);
    }
}

#[test]
fn injury_can_end_a_run() {
    let mut sim = Sim::open();
    let (orc, _) = sim.chase(with_pace(350), FAR);
    sim.run(1100);
    assert!(sim.steps(orc)[1..].iter().all(|step| step.run));
    sim.set_health(orc, 25);
    sim.log.clear();
    sim.run(2000);
    assert_gaps(&sim.step_times(orc), 400, 4);
    assert!(sim.steps(orc).iter().all(|step| !step.run));
}

#[test]
fn a_first_step_runs_only_at_a_running_pace() {
    assert_eq!(run_flags(300, Condition::empty()), [false, true, true, true, true, true]);
    assert_eq!(run_flags(125, Condition::empty()), [true; 6]);
}

#[test]
fn steps_are_not_rounded_to_thinks() {
    let mut sim = Sim::open();
    let mut slow = Profile::default();
    slow.speeds.set_speed(ms(300), ms(600));
    slow.speeds.set_paces(ms(700), ms(0));
    let (orc, _) = sim.chase(slow, FAR);
    sim.run(2100);
    assert_eq!(sim.step_times(orc), [0, 700, 1400, 2100]);
    assert_eq!(sim.thinks(orc), [0, 300, 600, 900, 1200, 1500, 1800, 2100]);
}

#[test]
fn an_order_is_thought_about_at_once() {
    let mut sim = Sim::open();
    let master = sim.player(at(105, 100));
    let dog = sim.pet(at(100, 100), master, Command::Stay);
    sim.until(9000, |sim| sim.state(dog).next_wake.unwrap().0 - sim.shard.now > 480);
    sim.run_to(sim.state(dog).next_wake.unwrap().0 - 480);
    sim.tell(dog, Command::Stay);
    sim.run(0);
    assert_eq!(sim.thinks(dog).last(), Some(&sim.shard.now));

    sim.send(dog, None, at(0, 0));
    sim.run(1000);
    sim.rehouse(dog, Some(MAP), at(100, 100));
    assert_eq!(sim.state(dog).next_wake, None);
    sim.tell(dog, Command::Stay);
    sim.run(0);
    assert_eq!(sim.thinks(dog).last(), Some(&sim.shard.now));
}

#[test]
fn a_speed_up_brings_the_wake_forward() {
    let mut sim = Sim::open();
    let statue = sim.monster(at(100, 100), profile(|it| it.quirks = Quirks::IMMOBILE));
    sim.must(|creatures, shard| creatures.set_mode(shard, statue, Mode::Custom(ms(800))));
    sim.think_now(statue);
    sim.run(100);
    assert_eq!(sim.state(statue).next_wake, Some(Time(800)));
    sim.must(|creatures, shard| creatures.set_mode(shard, statue, Mode::Custom(ms(200))));
    sim.run_to(900);
    assert_eq!(sim.thinks(statue), [0, 200, 400, 600, 800]);
}

#[test]
fn no_wakes_between_thinks_after_arrival_or_blockage() {
    for (walls, outcome) in [(vec![], Approach::Arrived), (ring(100, 100, 1), Approach::Blocked)] {
        let mut sim = Sim::walled(&[walls]);
        let (orc, _) = sim.chase(Profile::default(), at(104, 100));
        sim.until(2000, |sim| sim.state(orc).approach == Some(outcome));
        let (end, move_wakes) = (sim.shard.now + 2000, sim.creatures.counters().move_wakes);
        sim.until(2250, |sim| {
            assert_eq!(sim.state(orc).next_wake.unwrap().0 % 250, 0);
            sim.shard.now >= end
        });
        assert_eq!(sim.creatures.counters().move_wakes, move_wakes);
    }
}

#[test]
fn a_sector_wakes_over_a_quarter_second() {
    let mut sim = Sim::unobserved(flat(), 1, 0);
    let sleepers: Vec<_> =
        area((96, 96), (105, 105)).cells().map(|cell| sim.monster(cell.at(0), Profile::default())).collect();
    assert_eq!(sim.creatures.next_wake(), None);
    sim.observer(at(100, 100));
    sim.run(256);
    let firsts: std::collections::BTreeSet<_> = sleepers.iter().map(|&sleeper| sim.thinks(sleeper)[0]).collect();
    assert!(firsts.len() > 50, "{firsts:?}");
}

#[test]
fn only_passive_thinks_vary_at_random() {
    let mut sim = Sim::open();
    let idler = sim.monster(at(100, 100), Profile::default());
    sim.set_home(idler, at(100, 100), 5);
    sim.think(idler, 2001);
    let passive = gaps(sim.thinks(idler));
    assert!(passive.iter().all(|gap| (437..=563).contains(gap)));
    assert!(passive.iter().any(|&gap| gap < 445) && passive.iter().any(|&gap| gap > 555));
    assert!((passive.iter().sum::<i64>() / 2000 - 500).abs() <= 5);

    let (orc, _) = sim.chase(Profile::default(), FAR);
    sim.run(20_000);
    assert_gaps(sim.thinks(orc), 250, 80);
}

#[test]
fn idlers_drift_apart() {
    let mut sim = Sim::open();
    let pair = [at(100, 100), at(110, 110)].map(|position| sim.monster(position, Profile::default()));
    for idler in pair {
        sim.think_now(idler);
    }
    sim.run(60_000);
    let [one, other] = pair.map(|idler| sim.thinks(idler));
    assert_eq!([one[0], other[0]], [0, 0]);
    assert!(one.len() > 100 && one.iter().filter(|time| other.contains(time)).count() * 5 < one.len());
}
