//! Guard, Attack and standing down.

use crate::{
    orders::{FOLLOW, MASTER, household, silently},
    sim::*,
};

const PEACEFUL: [Command; 4] = [FOLLOW, Command::Come, Command::Stay, Command::Idle];

#[test]
fn a_guard_fights_the_threat_nearest_its_master() {
    let (mut sim, dog) = household(at(102, 100), Command::Guard);
    sim.log.clear();
    let [equal, first, nearer] = [at(102, 105), at(107, 100), at(102, 98)].map(|position| sim.foe(position));
    for (attacker, target) in [(first, first), (equal, first), (nearer, nearer)] {
        sim.attack(attacker, MASTER);
        sim.think(dog, 1);
        assert_eq!(sim.target(dog), Some(target));
    }
    assert_eq!((sim.order(dog), sim.order_changes(dog)), (Order::Guard, vec![]));
}

#[test]
fn a_second_threat_is_fought_next() {
    for standing in [Command::Guard, FOLLOW] {
        let (mut sim, dog) = household(at(102, 100), standing);
        let (victim, second) = (sim.foe(at(96, 100)), sim.foe(at(103, 103)));
        sim.tell(dog, Command::Attack(victim));
        sim.attack(second, MASTER);
        sim.run(2000);
        assert_eq!(sim.target(dog), Some(victim));
        sim.kill(victim);
        sim.log.clear();
        sim.run(5000);
        let fresh = EventKind::OrderChanged { order: Order::Attack(second), issuer: None, silent: false };
        assert_eq!(sim.order_changes(dog), [if standing == FOLLOW { fresh } else { silently(Order::Guard) }]);
        assert_eq!((sim.target(dog), sim.range(dog, second)), (Some(second), 1));
    }
}

#[test]
fn a_peaceful_guard_closes_on_its_master() {
    for (era, gap) in [(Era::Ml, 100), (Era::Classic, 450)] {
        let (sim, dog) = household(at(110, 100), Command::Guard);
        let mut sim = sim.in_era(era);
        sim.run(0);
        assert!(!sim.state(dog).war_mode && sim.state(dog).has_intent);
        sim.until(4000, |sim| !sim.state(dog).has_intent);
        assert_gaps(&sim.step_times(dog), gap, 6);
        assert_eq!(sim.range(dog, MASTER), 3);

        sim.run(60_000);
        assert!(sim.steps(dog).len() > 20 && sim.range(dog, MASTER) <= 4 && sim.state(dog).mode == Mode::Active);
    }
}

#[test]
fn an_attack_ends_at_the_leash() {
    let (mut sim, dog) = household(at(102, 100), Command::Stay);
    let foe = sim.foe(at(110, 100));
    sim.tell(dog, Command::Attack(foe));
    sim.put(foe, at(133, 100));
    sim.run(0);
    assert_eq!((sim.order(dog), sim.target(dog)), (Order::Stay, None));
}

#[test]
fn a_pet_that_stands_down_ignores_blows() {
    for command in PEACEFUL {
        let (mut sim, dog) = household(at(114, 100), command);
        let (foe, order) = (sim.foe(at(99, 100)), sim.order(dog));
        for _ in 0..100 {
            sim.attack(foe, dog);
            sim.run(20);
            assert_eq!((sim.order(dog), sim.target(dog), sim.state(dog).war_mode), (order, None, false));
        }
    }
}

#[test]
fn a_pet_that_does_not_stand_down_fights_back() {
    let standing = [Order::Follow(MASTER), Order::Idle, Order::Stay, Order::Idle];
    for (command, standing) in PEACEFUL.into_iter().zip(standing) {
        let (mut sim, dog) = household(at(114, 100), command);
        sim.creatures.settings_mut().pets_stand_down = Some(false);
        let foe = sim.foe(at(99, 100));
        sim.call(|creatures, shard| creatures.attacked(shard, foe, dog, Hostility::Continuing));
        assert_eq!(Command::from(sim.order(dog)), command);
        sim.attack(foe, dog);
        assert_eq!((sim.order(dog), sim.target(dog)), (Order::Attack(foe), Some(foe)));
        sim.kill(foe);
        sim.think(dog, 1);
        assert_eq!(sim.order(dog), standing);
    }
}

#[test]
fn standing_down_follows_the_era_unless_the_creature_says_otherwise() {
    for (era, own, fights) in [(Era::Aos, None, true), (Era::Aos, Some(true), false), (Era::Ml, Some(false), true)] {
        let mut sim = Sim::open().in_era(era);
        let dog = sim.pet_of_kind(at(100, 100), profile(|it| it.stands_down = own), OBSERVER, Command::Stay);
        let foe = sim.foe(at(99, 100));
        sim.attack(foe, dog);
        assert_eq!(sim.target(dog).is_some(), fights);
    }
}

#[test]
fn guards_and_wild_creatures_never_stand_down() {
    let (mut sim, dog) = household(at(102, 100), Command::Guard);
    let (foe, orc) = (sim.foe(at(96, 100)), sim.monster(at(110, 110), Profile::default()));
    sim.attack(foe, dog);
    let hunter = sim.player(at(115, 115));
    sim.attack(hunter, orc);
    sim.run(2000);
    assert_eq!([sim.target(dog), sim.target(orc)], [Some(foe), Some(hunter)]);
    assert_eq!((sim.order(dog), sim.range(dog, foe)), (Order::Guard, 1));
}
