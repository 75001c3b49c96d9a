//! Transfer, release, travel, login and death.

use std::sync::Arc;

use crate::{
    orders::{FOLLOW, MASTER, befriend, household, silently},
    sim::*,
};

#[test]
fn a_transfer_is_refused_or_leaves_nothing_behind() {
    let (mut sim, dog) = household(at(102, 100), Command::Guard);
    let (friend, buyer, foe) = (befriend(&mut sim, dog), sim.player(at(100, 108)), sim.foe(at(90, 90)));
    assert_eq!(sim.command(dog, Command::Transfer(foe), MASTER), Err(Objection::InvalidMobile));
    assert_eq!(sim.order_changes(dog).last(), Some(&silently(Order::Guard)));

    sim.tell(dog, Command::Transfer(buyer));
    assert_eq!((sim.order(dog), sim.state(dog).mode), (Order::Stay, Mode::Passive));
    sim.must(|creatures, shard| creatures.complete_transfer(shard, dog, buyer));
    sim.run(1000);
    assert_eq!((sim.order(dog), sim.range(dog, buyer), sim.state(dog).home), (Order::Follow(buyer), 2, None));
    assert_eq!([friend, MASTER].map(|old| sim.command(dog, Command::Stay, old)), [Err(Objection::NotAllowed); 2]);
    assert_eq!(sim.creatures.travellers(&sim.shard, buyer), [dog]);
}

#[test]
fn a_pet_fresh_from_a_fight_cannot_be_transferred() {
    let (mut sim, dog) = household(at(102, 100), Command::Guard);
    let buyer = sim.player(at(100, 108));
    sim.status(dog).condition = Condition::SWING_PENDING;
    assert_eq!(sim.command(dog, Command::Transfer(buyer), MASTER), Err(Objection::InCombat));
    sim.status(dog).condition = Condition::empty();
    sim.shard.aggression.push(Aggression { attacker: dog, victim: OBSERVER });
    assert_eq!(sim.command(dog, Command::Transfer(buyer), MASTER), Err(Objection::InCombat));
    assert_eq!((sim.order(dog), sim.state(dog).master), (Order::Guard, Some(MASTER)));

    sim.shard.aggression.clear();
    assert_eq!((sim.command(dog, Command::Transfer(buyer), MASTER), sim.order(dog)), (Ok(()), Order::Stay));
}

#[test]
fn a_released_pet_is_wild_where_it_stands() {
    for issuer in [Some(MASTER), None] {
        let (mut sim, dog) = household(at(102, 100), Command::Stay);
        befriend(&mut sim, dog);
        sim.put(dog, at(130, 100));
        sim.put(MASTER, at(131, 100));
        sim.must(|creatures, shard| creatures.command(shard, dog, Command::Release, issuer));
        let state = sim.state(dog);
        assert_eq!((state.activity, state.master, state.home), (Activity::Wandering, None, Some(at(130, 100))));
        assert_eq!((sim.creatures.save_pet(dog), sim.events(dog).last()), (None, Some(&EventKind::Released)));
        sim.must(|creatures, shard| creatures.control(shard, dog, MASTER));
        assert_eq!(sim.creatures.save_pet(dog), Some(SavedPet::new(MASTER, Command::Come)));

        sim.must(|creatures, shard| creatures.set_summoner(shard, dog, Some(MASTER)));
        sim.must(|creatures, shard| creatures.command(shard, dog, Command::Release, issuer));
        assert_eq!((sim.creatures.state(dog), sim.events(dog).last()), (None, Some(&EventKind::Despawned)));
    }
}

#[test]
fn a_released_pet_with_a_spawner_belongs_there_again() {
    let (mut sim, dog) = household(at(102, 100), Command::Stay);
    let mut spawner = Spawner::new(MAP, at(80, 80));
    // A box of one cell, apart from the spawner, so that only a fresh spawn position can be the home.
    spawner.bounds = Some(Bounds { start: at(83, 81), end: Position::new(84, 82, 1) });
    spawner.walking_range = 6;
    sim.shard.spawners.insert(dog, spawner);
    sim.tell(dog, Command::Release);
    let state = sim.state(dog);
    assert_eq!((state.home, state.home_range, sim.position(dog)), (Some(at(83, 81)), 6, at(100, 100)));
}

#[test]
fn only_pets_at_heel_travel() {
    let (mut sim, guard) = household(at(102, 100), Command::Guard);
    let foe = sim.foe(at(99, 100));
    sim.attack(foe, MASTER);
    sim.run(0);
    sim.pet(at(103, 100), MASTER, Command::Stay);
    sim.pet(at(106, 100), MASTER, FOLLOW);
    assert_eq!((sim.target(guard), sim.creatures.travellers(&sim.shard, MASTER)), (Some(foe), vec![guard]));

    let at_the_edge = [FOLLOW, Command::Come].map(|command| sim.pet(at(105, 100), MASTER, command));
    assert_eq!(sim.creatures.travellers(&sim.shard, MASTER), [guard, at_the_edge[0], at_the_edge[1]]);
}

fn restore(sim: &mut Sim, position: Position, saved: SavedPet) -> Serial {
    let pet = sim.mobile(position);
    sim.must(|creatures, shard| creatures.restore(shard, pet, Arc::default()));
    sim.must(|creatures, shard| creatures.restore_pet(shard, pet, saved));
    pet
}

#[test]
fn logging_in_puts_every_pet_on_follow_stay_or_guard() {
    let mut sim = Sim::open();
    let master = sim.player(at(100, 100));
    sim.send(master, None, at(0, 0));
    let cases = [(103, Command::Stay), (112, Command::Idle), (113, Command::Idle), (105, Command::Transfer(OBSERVER))];
    let pets = cases.map(|(x, order)| {
        let mut saved = SavedPet::new(master, order);
        saved.home = Some(at(90, 90));
        restore(&mut sim, at(x, 100), saved)
    });
    sim.rehouse(master, Some(MAP), at(100, 100));
    sim.log.clear();
    sim.call(|creatures, shard| creatures.logged_in(shard, master));
    let follow = Order::Follow(master);
    assert_eq!(pets.map(|pet| sim.order(pet)), [Order::Stay, follow, Order::Stay, follow]);
    assert_eq!(pets.map(|pet| sim.state(pet).home), [Some(at(90, 90)), None, Some(at(113, 100)), None]);
    assert_eq!(sim.creatures.save_pet(pets[0]).unwrap().standing, StandingOrder::Stay);
    let events = [vec![], vec![silently(follow)], vec![silently(Order::Stay)], vec![silently(follow)]];
    assert_eq!(pets.map(|pet| sim.events(pet)), events);
}

#[test]
fn a_saved_pet_is_restored_as_it_was() {
    let (mut sim, dog) = household(at(102, 100), Command::Stay);
    let (friend, foe) = (befriend(&mut sim, dog), sim.foe(at(106, 100)));
    sim.tell(dog, Command::Attack(foe));
    let saved = sim.creatures.save_pet(dog).unwrap();
    assert_eq!((saved.master, saved.order, saved.standing), (MASTER, Command::Attack(foe), StandingOrder::Stay));
    assert_eq!((saved.home, &saved.friends[..]), (Some(at(100, 100)), &[friend][..]));
    sim.delete(dog);
    let dog = restore(&mut sim, at(103, 101), saved.clone());
    assert_eq!((sim.creatures.save_pet(dog), sim.target(dog)), (Some(saved), Some(foe)));
    assert_eq!(sim.command(dog, Command::Stop, friend), Ok(()));
    sim.run(6000);
    assert_eq!((sim.order(dog), sim.position(dog)), (Order::Stay, at(100, 100)));
}

#[test]
fn a_pet_that_dies_follows_its_master_through_doors_unslowed() {
    let mut sim = Sim::walled(&[line((104, 90), (104, 99)), line((104, 101), (104, 110))]);
    let (master, door) = (sim.player(at(110, 100)), sim.item(Item::fixed(tiles::DOOR, at(104, 100))));
    let dog = sim.pet(at(100, 100), master, Command::Stay);
    sim.kill(dog);
    sim.set_health(dog, 0);
    sim.must(|creatures, shard| creatures.died(shard, dog));
    sim.run(1000);
    assert_gaps(&sim.step_times(dog), 100, 7);
    assert_eq!(sim.order(dog), Order::Follow(master));
    let path: Vec<_> = sim.steps(dog).iter().map(|step| step.to).collect();
    assert_eq!(path, (101..=108).map(|x| at(x, 100)).collect::<Vec<_>>(), "straight through the door at x = 104");
    assert_eq!(sim.scene().item(door), Some(Item::fixed(tiles::DOOR, at(104, 100))), "which stays shut");
}
