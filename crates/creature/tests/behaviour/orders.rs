//! Issuing orders, standing orders, and the peaceful orders.

use crate::sim::*;

pub const MASTER: Serial = Serial(2);
pub const FOLLOW: Command = Command::Follow(MASTER);

/// A pet at (100, 100), and its master.
pub fn household(master: Position, command: Command) -> (Sim, Serial) {
    let mut sim = Sim::open();
    assert_eq!(sim.player(master), MASTER);
    let dog = sim.pet(at(100, 100), MASTER, command);
    (sim, dog)
}

pub fn befriend(sim: &mut Sim, pet: Serial) -> Serial {
    let friend = sim.player(at(97, 97));
    sim.tell(pet, Command::Friend(friend));
    friend
}

pub fn silently(order: Order) -> EventKind {
    EventKind::OrderChanged { order, issuer: None, silent: true }
}

#[test]
fn a_momentary_order_is_over_at_once() {
    for (command, result) in [
        (Command::Rename, Ok(())),
        (Command::Friend(MASTER), Err(Objection::InvalidMobile)),
        (Command::Drop, Err(Objection::Dead)),
    ] {
        let (mut sim, dog) = household(at(105, 100), Command::Stay);
        sim.change(dog, |mobile| mobile.dead = command == Command::Drop);
        sim.log.clear();
        assert_eq!((sim.command(dog, command, MASTER), sim.order(dog)), (result, Order::Stay));
        sim.think(dog, 20);
        let issuer = Some(MASTER);
        let report = match result {
            Ok(()) => EventKind::CommandAccepted { command, issuer },
            Err(reason) => EventKind::CommandRefused { command, issuer, reason },
        };
        assert_eq!(sim.events(dog), [report]);
    }
}

#[test]
fn friends_may_give_three_orders_and_none_is_heard_from_afar() {
    let (mut sim, dog) = household(at(105, 100), Command::Stay);
    let (friend, foe) = (befriend(&mut sim, dog), sim.foe(at(100, 105)));
    sim.log.clear();
    for command in [Command::Come, Command::Guard, Command::Attack(foe), Command::Drop] {
        assert_eq!(sim.command(dog, command, friend), Err(Objection::NotAllowed));
    }
    assert_eq!(sim.command(dog, Command::Stop, foe), Err(Objection::NotAllowed));
    sim.put(MASTER, at(115, 100));
    assert_eq!(sim.command(dog, Command::Come, MASTER), Err(Objection::OutOfEarshot));
    assert_eq!((sim.order(dog), sim.events(dog)), (Order::Stay, vec![]));

    sim.kill(MASTER);
    sim.put(MASTER, at(101, 100));
    assert_eq!(sim.command(dog, Command::Come, MASTER), Err(Objection::OutOfEarshot));
    assert_eq!(sim.command(dog, Command::Follow(friend), friend), Ok(()));
    let order = Order::Follow(friend);
    assert_eq!(sim.events(dog), [EventKind::OrderChanged { order, issuer: Some(friend), silent: false }]);
}

#[test]
fn a_pet_on_come_is_in_active_mode() {
    let (mut sim, dog) = household(at(112, 100), Command::Stay);
    let foe = sim.foe(at(99, 100));
    sim.tell(dog, Command::Attack(foe));
    sim.run(1000);
    sim.kill(foe);
    sim.run(1000);
    assert_eq!(sim.state(dog).mode, Mode::Passive);
    let earlier = sim.thinks(dog).len();
    sim.tell(dog, Command::Come);
    sim.run(3000);
    assert_gaps(&sim.thinks(dog)[earlier..], 250, 12);
    assert_gaps(&sim.step_times(dog), 450, 6);
}

#[test]
fn a_new_pet_starts_on_come_with_no_home_or_waypoints() {
    let mut sim = Sim::open();
    let (master, horse) = (sim.player(at(110, 100)), sim.monster(at(100, 100), Profile::default()));
    sim.set_home(horse, at(90, 90), 5);
    sim.must(|creatures, shard| creatures.set_waypoints(shard, horse, Waypoints::Looped(vec![Cell::new(70, 70)])));
    sim.must(|creatures, shard| creatures.control(shard, horse, master));
    assert_eq!((sim.order(horse), sim.state(horse).home), (Order::Come, None));
    sim.tell(horse, Command::Release);
    sim.put(master, at(250, 100));
    sim.put(OBSERVER, at(250, 100));
    sim.run(0);
    assert_eq!(sim.state(horse).next_wake, None);
}

#[test]
fn the_host_may_veto_all_but_a_release() {
    let (mut sim, dog) = household(at(105, 100), Command::Stay);
    sim.shard.vetoes_commands = true;
    assert_eq!((sim.command(dog, Command::Come, MASTER), sim.order(dog)), (Err(Objection::Vetoed), Order::Stay));
    assert_eq!(sim.command(dog, Command::Release, MASTER), Ok(()));
}

#[test]
fn follow_resumes_after_a_kill() {
    let (mut sim, dog) = household(at(102, 100), FOLLOW);
    let foe = sim.foe(at(92, 100));
    sim.tell(dog, Command::Attack(foe));
    sim.run(4000);
    sim.kill(foe);
    sim.log.clear();
    sim.think(dog, 11);
    assert_eq!(sim.order_changes(dog), [silently(Order::Follow(MASTER))]);
    assert_eq!((sim.range(dog, MASTER), sim.state(dog).war_mode), (2, false));
}

#[test]
fn stop_sends_a_pet_back_to_its_post() {
    let (mut sim, dog) = household(at(102, 102), Command::Stay);
    let foe = sim.foe(at(109, 100));
    sim.tell(dog, Command::Attack(foe));
    sim.until(5000, |sim| sim.position(dog) == at(108, 100));
    sim.tell(dog, Command::Stop);
    sim.run(15_000);
    assert_eq!((sim.order(dog), sim.position(dog), sim.target(dog)), (Order::Stay, at(100, 100), None));
}

#[test]
fn stop_idles_on_the_spot() {
    for command in [FOLLOW, Command::Guard, Command::Come] {
        let (mut sim, dog) = household(at(125, 100), command);
        sim.put(dog, at(120, 100));
        sim.tell(dog, Command::Stop);
        assert_eq!((sim.order(dog), sim.state(dog).home), (Order::Idle, Some(at(120, 100))));
        assert_eq!(sim.creatures.save_pet(dog).unwrap().standing, StandingOrder::Idle);
        sim.run(600_000);
        assert!(!sim.steps(dog).is_empty());
        assert!(sim.steps(dog).iter().all(|step| whole_distance(step.to, at(120, 100)) <= 12));
    }
}

#[test]
fn an_order_goes_on_after_a_momentary_command() {
    let (mut sim, dog) = household(at(102, 102), Command::Stay);
    sim.put(dog, at(101, 100));
    let friend = befriend(&mut sim, dog);
    assert_eq!((sim.order(dog), sim.state(dog).home), (Order::Stay, Some(at(100, 100))));

    let foe = sim.foe(at(109, 100));
    sim.tell(dog, Command::Attack(foe));
    sim.tell(dog, Command::Unfriend(friend));
    sim.tell(dog, Command::Friend(friend));
    sim.run(5000);
    assert_eq!((sim.order(dog), sim.target(dog), sim.range(dog, foe)), (Order::Attack(foe), Some(foe), 1));
    assert!(sim.state(dog).war_mode && sim.count(dog, |&kind| kind == EventKind::Attacked(foe)) == 1);

    sim.hide(foe, true);
    sim.tell(dog, Command::Rename);
    assert_eq!(sim.order(dog), Order::Stay);
}

#[test]
fn patrol_falls_back_to_the_standing_order() {
    let (mut sim, dog) = household(at(110, 100), Command::Guard);
    sim.tell(dog, Command::Come);
    sim.tell(dog, Command::Patrol);
    assert_eq!(sim.order_changes(dog).last(), Some(&silently(Order::Guard)));
}

#[test]
fn come_ends_in_stay() {
    let (mut sim, dog) = household(at(108, 100), Command::Come);
    sim.run(4000);
    assert_eq!((sim.order(dog), sim.state(dog).home), (Order::Stay, Some(at(106, 100))));
    sim.put(MASTER, at(115, 100));
    sim.run(10_000);
    assert_eq!(sim.steps(dog).len(), 6);
}

#[test]
fn a_follower_stands_closes_or_waits_by_its_leaders_distance() {
    for (x, steps) in [(102, 0), (110, 8), (116, 14), (117, 0)] {
        let mut sim = Sim::open();
        let leader = sim.player(at(x, 100));
        let dog = sim.pet(at(100, 100), OBSERVER, Command::Follow(leader));
        sim.run(10_000);
        sim.send(leader, Some(OTHER_MAP), at(105, 100));
        sim.run(1000);
        assert_eq!((sim.steps(dog).len(), sim.order(dog)), (steps, Order::Follow(leader)));
        sim.delete(leader);
        sim.think(dog, 1);
        assert_eq!(sim.order(dog), Order::Idle);
    }
}

#[test]
fn stay_holds_its_post() {
    let (mut sim, dog) = household(at(108, 100), Command::Stay);
    sim.run(60_000);
    assert!(sim.steps(dog).is_empty());
    sim.put(dog, at(103, 102));
    sim.run(60_000);
    assert_eq!((sim.steps(dog).len(), sim.position(dog)), (3, at(100, 100)));
}
