//! Familiars: following, assisting, hiding and keeping up.

use crate::sim::*;

/// A dark wolf at (100, 100), and its caster.
fn summon(sim: &mut Sim, caster: Position) -> (Serial, Serial) {
    let caster = sim.player(caster);
    (sim.familiar(at(100, 100), Familiar::DarkWolf, caster), caster)
}

/// A familiar on its way to the caster's target.
fn fighting() -> (Sim, Serial, Serial) {
    let mut sim = Sim::open();
    let (wolf, caster) = summon(&mut sim, at(101, 100));
    let foe = sim.foe(at(100, 110));
    sim.attack(caster, foe);
    sim.think(wolf, 2);
    assert_eq!(sim.target(wolf), Some(foe));
    (sim, wolf, caster)
}

#[test]
fn a_familiar_keeps_to_heel_and_takes_no_orders() {
    let mut sim = Sim::open();
    let (wolf, caster) = summon(&mut sim, at(101, 100));
    sim.set_health(wolf, 5);
    for x in 102..=116 {
        sim.put(caster, at(x, 100));
        sim.run(200);
    }
    sim.run(500);
    assert!(sim.steps(wolf).iter().all(|step| step.direction == Direction::East));
    assert_eq!((sim.range(wolf, caster), sim.state(wolf).has_intent), (1, false));
    assert_gaps(sim.thinks(wolf), 100, 30);

    let foe = sim.foe(at(110, 105));
    for (command, issuer) in [(Command::Stay, Some(caster)), (Command::Attack(foe), None)] {
        let result = sim.call(|creatures, shard| creatures.command(shard, wolf, command, issuer));
        assert_eq!((result, sim.order(wolf)), (Err(Error::Refused(wolf, Objection::Familiar)), Order::Come));
    }
    assert_eq!((sim.state(wolf).home, sim.creatures.travellers(&sim.shard, caster)), (None, vec![wolf]));
}

#[test]
fn three_kinds_of_familiar_join_their_casters_fights() {
    use Familiar::{DarkWolf, DeathAdder, HordeMinion, ShadowWisp, VampireBat};
    for (kind, fights) in
        [(DarkWolf, true), (VampireBat, true), (HordeMinion, true), (ShadowWisp, false), (DeathAdder, false)]
    {
        let mut sim = Sim::open();
        let (caster, foe) = (sim.player(at(101, 100)), sim.foe(at(107, 100)));
        let familiar = sim.familiar(at(100, 100), kind, caster);
        sim.attack(caster, foe);
        sim.attack(foe, familiar);
        sim.run(1000);
        assert_eq!(sim.range(familiar, foe), if fights { 1 } else { 7 });
        assert_eq!(sim.call(|creatures, shard| creatures.engage(shard, familiar, foe)).is_ok(), fights);
        assert_eq!(sim.events(familiar).contains(&EventKind::TargetAcquired(foe)), fights);
        for (x, is_kept) in [(117, fights), (118, false)] {
            sim.put(foe, at(x, 100));
            sim.think(familiar, 1);
            assert_eq!(sim.target(familiar).is_some(), is_kept);
        }
    }
}

#[test]
fn a_familiar_fights_those_who_fight_the_party() {
    for is_pet_fighting in [true, false] {
        let mut sim = Sim::open();
        let (wolf, caster) = summon(&mut sim, at(101, 100));
        let (dog, foe) = (sim.pet(at(104, 104), caster, Command::Stay), sim.foe(at(105, 105)));
        if is_pet_fighting {
            sim.attack(dog, foe);
        }
        sim.attack(foe, if is_pet_fighting { dog } else { wolf });
        sim.run(1000);
        assert_eq!((sim.target(wolf), sim.range(wolf, foe)), (Some(foe), 1));
        sim.status(foe).target = Some(OBSERVER);
        sim.think(wolf, 1);
        assert_eq!((sim.target(wolf), sim.state(wolf).war_mode), (None, false));
    }
}

#[test]
fn a_familiar_hides_with_its_caster() {
    let (mut sim, wolf, caster) = fighting();
    sim.hide(caster, true);
    assert!(!sim.creatures.may_reveal(&sim.shard, wolf) && sim.creatures.may_reveal(&sim.shard, caster));
    for x in 102..=106 {
        sim.put(caster, at(x, 100));
        // As a shard that reveals whatever moves would.
        sim.hide(wolf, false);
        sim.think(wolf, 1);
        assert!(sim.body(wolf).unwrap().hidden && sim.target(wolf).is_none() && !sim.state(wolf).war_mode);
    }
    assert_eq!(sim.steps(wolf).len(), 7);
    sim.hide(caster, false);
    sim.think(wolf, 1);
    assert!(!sim.body(wolf).unwrap().hidden && sim.events(wolf).contains(&EventKind::Revealed));
}

#[test]
fn a_familiar_left_behind_on_open_ground_teleports() {
    for (x, teleports) in [(115, 1), (110, 0)] {
        let mut sim = Sim::open();
        let (wolf, caster) = summon(&mut sim, at(101, 100));
        sim.run(1000);
        sim.put(caster, at(x, 100));
        sim.think(wolf, if teleports == 1 { 2 } else { 9 });
        assert_eq!((sim.range(wolf, caster), sim.teleports(wolf)), (1, teleports));
    }
}

#[test]
fn a_familiar_with_a_route_walks_it() {
    let mut sim = Sim::walled(&[line((106, 90), (106, 110))]);
    let (wolf, caster) = summon(&mut sim, at(112, 100));
    sim.until(5000, |sim| sim.range(wolf, caster) == 1);
    assert!(sim.steps(wolf).len() > 20 && sim.teleports(wolf) == 0);
}

/// A room at height 20 round (106, 100), with so many cells of floor on each side of that.
fn sealed_room(radius: u32) -> Sim {
    let mut terrain = flat();
    Area::around(Cell::new(106, 100), radius).cells().for_each(|cell| terrain.add_static(cell, tiles::FLOOR, 20));
    for cell in ring(106, 100, radius + 1) {
        terrain.add_static(cell, tiles::WALL, 20);
    }
    Sim::on(terrain)
}

#[test]
fn a_familiar_teleports_to_its_casters_floor() {
    let mut sim = sealed_room(2);
    let (wolf, caster) = summon(&mut sim, Position::new(106, 100, 20));
    sim.until(10_000, |sim| sim.teleports(wolf) == 1);
    assert_eq!((sim.range(wolf, caster), sim.position(wolf).z), (1, 20));
    assert_eq!((sim.state(wolf).approach, sim.state(wolf).has_intent), (Some(Approach::GaveUp), false));
}

#[test]
fn with_nowhere_to_land_a_familiar_stays_put() {
    let mut sim = sealed_room(0);
    let (wolf, _) = summon(&mut sim, Position::new(106, 100, 20));
    sim.run(20_000);
    assert_eq!((sim.state(wolf).approach, sim.teleports(wolf)), (Some(Approach::GaveUp), 0));
}

#[test]
fn herding_another_map_and_deletion_come_before_keeping_up() {
    let (mut sim, wolf, caster) = fighting();
    sim.herd(wolf, at(95, 95));
    sim.until(2000, |sim| sim.events(wolf).contains(&EventKind::HerdingFinished));
    assert_eq!((sim.position(wolf), sim.target(wolf)), (at(95, 95), None));

    sim.think(wolf, 2);
    sim.send(caster, Some(OTHER_MAP), at(110, 100));
    sim.log.clear();
    sim.run(2000);
    assert!(sim.steps(wolf).is_empty() && sim.target(wolf).is_none());

    sim.delete(caster);
    sim.log.clear();
    sim.run(2000);
    assert_eq!(sim.events(wolf), [EventKind::DroppedPack, EventKind::Despawned]);
}
