//! What a host can get wrong, and the edges of its clock.

use std::{sync::Arc, time::Duration};

use crate::sim::*;

#[test]
fn mistaken_calls_are_errors() {
    let mut sim = Sim::open();
    let (orc, stranger, nobody) = (sim.monster(at(100, 100), Profile::default()), sim.mobile(at(90, 90)), Serial(99));
    let dog = sim.pet(at(105, 105), OBSERVER, Command::Stay);
    sim.scene().remove_mobile(stranger).unwrap();
    let Sim { creatures, shard, .. } = &mut sim;
    assert_eq!(creatures.spawn(shard, orc, Arc::default()), Err(Error::SerialInUse(orc)));
    assert_eq!(creatures.spawn(shard, nobody, Arc::default()), Err(Error::UnknownMobile(nobody)));
    assert_eq!(creatures.spawn(shard, stranger, Arc::default()), Err(Error::NotInScene(stranger, MAP)));
    assert_eq!(creatures.think_now(shard, nobody), Err(Error::UnknownCreature(nobody)));
    assert_eq!(creatures.command(shard, orc, Command::Stay, None), Err(Error::NotAPet(orc)));
    assert_eq!(creatures.complete_transfer(shard, orc, OBSERVER), Err(Error::NotAPet(orc)));
    assert_eq!(creatures.flee(shard, dog, None), Err(Error::NotWild(dog)));
    assert_eq!(creatures.control(shard, orc, orc), Err(Error::Refused(orc, Objection::InvalidMobile)));
    assert_eq!(creatures.engage(shard, orc, orc), Err(Error::Refused(orc, Objection::InvalidMobile)));
}

#[test]
fn a_creature_deleted_without_a_word_is_forgotten() {
    let mut sim = Sim::open();
    let orc = sim.monster(at(100, 100), Profile::default());
    sim.shard.statuses.remove(&orc);
    sim.run(1000);
    assert_eq!((sim.creatures.state(orc), sim.creatures.next_wake()), (None, None));
}

#[test]
fn the_clock_may_start_anywhere_and_wrap() {
    let steps = |start: i64| {
        let mut sim = Sim::unobserved(flat(), 1, start);
        let (orc, _) = sim.chase(Profile::default(), at(120, 100));
        sim.run(5000);
        sim.step_times(orc).into_iter().map(|time| time.wrapping_sub(start)).collect::<Vec<_>>()
    };
    assert_gaps(&steps(0), 450, 11);
    for start in [-2000, i64::MAX - 2000, i64::MIN] {
        assert_eq!(steps(start), steps(0));
    }
}

#[test]
fn a_clock_that_is_set_back_freezes_nobody() {
    let mut sim = Sim::open();
    let (orc, _) = sim.chase(Profile::default(), at(120, 100));
    sim.run(0);
    sim.shard.now = -3_600_000;
    sim.tick();
    sim.run(900);
    assert_eq!(sim.step_times(orc), [0, -3_599_550, -3_599_100]);
}

#[test]
fn extreme_values_neither_panic_nor_hang() {
    let far = [i32::MIN, -1, 0, 100, 255, i32::MAX];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut sim = Sim::open();
    for _ in 0..60 {
        let number = |rng: &mut fastrand::Rng| rng.choice([0, 1, 30, u32::MAX]).unwrap();
        let time = |rng: &mut fastrand::Rng| rng.choice([Duration::ZERO, ms(40), Duration::MAX]).unwrap();
        let place = |rng: &mut fastrand::Rng| {
            if rng.bool() {
                at(rng.i32(98..103), rng.i32(98..103))
            } else {
                Position::new(rng.choice(far).unwrap(), rng.choice(far).unwrap(), rng.i16(..))
            }
        };
        let settings = sim.creatures.settings_mut();
        settings.rest_seconds = number(&mut rng)..=number(&mut rng);
        [settings.search_range, settings.tick_budget, settings.notice_range] = [0; 3].map(|_| number(&mut rng));
        [settings.crowd_margin, settings.ally_margin, settings.guard_range] = [0; 3].map(|_| number(&mut rng));
        (settings.search_budget, settings.investigation_time) = (number(&mut rng).min(500), time(&mut rng));

        let mut odd = profile(|it| it.quirks = Quirks::from_bits_truncate(rng.u32(..)) | Quirks::ALWAYS_AWAKE);
        [odd.perception, odd.fight_range, odd.home_range] = [0; 3].map(|_| number(&mut rng));
        [odd.rescan_delay, odd.notice_delay, odd.follow_pace] = [0; 3].map(|_| time(&mut rng));
        odd.speeds.set_speed(time(&mut rng), time(&mut rng));
        odd.speeds.set_paces(time(&mut rng), time(&mut rng));
        odd.speeds.scale_paces(rng.choice([0.0, -1.0, 1e300, f64::INFINITY]).unwrap());
        let mut spawner = Spawner::new(MAP, place(&mut rng));
        spawner.set_home_range(number(&mut rng));
        spawner.move_to(place(&mut rng));
        spawner.return_on_deactivate = true;
        sim.creatures.spawn_position(&sim.shard, &spawner, &odd);

        let player = sim.player(place(&mut rng));
        let pack = [0; 2].map(|_| sim.chaser(place(&mut rng), odd.clone(), player));
        let pet = sim.pet_of_kind(place(&mut rng), odd.clone(), player, Command::Guard);
        let familiar = sim.familiar(place(&mut rng), Familiar::DarkWolf, player);
        let stroller = sim.monster(place(&mut rng), odd);
        sim.shard.spawners.insert(stroller, spawner);
        sim.set_home(stroller, place(&mut rng), number(&mut rng));
        sim.herd(pet, place(&mut rng));
        sim.status(pack[0]).health = Vital { current: number(&mut rng), max: number(&mut rng) };
        sim.must(|creatures, shard| creatures.set_paragon(shard, pack[1], true));
        let thinks = sim.creatures.counters().thinks;
        sim.run(300);
        sim.shard.now = sim.shard.now.wrapping_add(rng.i64(..));
        sim.tick();
        assert!(sim.creatures.counters().thinks >= thinks + 5);
        [player, pet, familiar, stroller].into_iter().chain(pack).for_each(|mobile| sim.delete(mobile));
    }
}

#[test]
fn the_rush_after_a_pause_is_spread_over_ticks() {
    let mut sim = Sim::open();
    let herd: Vec<_> =
        line((70, 70), (139, 139)).iter().map(|cell| sim.monster(cell.at(0), Profile::default())).collect();
    let thinks_in_tick = |sim: &mut Sim, wait| {
        let before = sim.creatures.counters().thinks;
        sim.shard.now += wait;
        sim.call(|creatures, shard| creatures.tick(shard));
        sim.creatures.counters().thinks - before
    };
    let rush = [5000, 8, 8, 8, 8, 8].map(|wait| thinks_in_tick(&mut sim, wait));
    assert!(rush.iter().all(|&thinks| thinks < 1200), "{rush:?}");
    assert!(herd.iter().all(|&deer| sim.state(deer).last_think.is_some()));
}
