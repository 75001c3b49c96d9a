//! Getting to a master's side: round long walls, and up and down stairs.

use crate::sim::*;

const ORDERS: [fn(Serial) -> Command; 3] = [Command::Follow, |_| Command::Guard, |_| Command::Come];

/// A master at (104, 100), behind a wall that runs so far each way from (102, 100).
fn behind_a_wall(each_way: i32) -> (Sim, Serial) {
    let mut sim = Sim::walled(&[line((102, 100 - each_way), (102, 100 + each_way))]);
    let master = sim.player(at(104, 100));
    (sim, master)
}

#[test]
fn a_follower_goes_round_a_wall_that_leads_out_of_perception() {
    for era in [Era::Ml, Era::Classic] {
        let (sim, master) = behind_a_wall(19);
        let mut sim = sim.in_era(era);
        let dog = sim.pet(at(100, 100), master, Command::Follow(master));
        sim.run(40_000);
        assert!(sim.steps(dog).iter().any(|step| whole_distance(step.to, at(104, 100)) > 16));
        assert!(sim.position(dog).x > 102 && sim.range(dog, master) == 2, "{}", sim.position(dog));
        assert_eq!(sim.searches(), 1);
    }
}

#[test]
fn no_order_gives_up_on_a_route_for_being_long() {
    for order in ORDERS {
        let (mut sim, master) = behind_a_wall(30);
        let dog = sim.pet(at(100, 100), master, order(master));
        sim.until(40_000, |sim| sim.position(dog).x > 102 && sim.range(dog, master) <= 3);
    }
}

#[test]
fn a_detour_outlasts_a_pacing_leader_and_a_blocked_route() {
    let (mut sim, master) = behind_a_wall(42);
    sim.creatures.settings_mut().search_budget = 20_000;
    let dog = sim.pet(at(100, 100), master, Command::Follow(master));
    sim.until(5000, |sim| sim.range(dog, master) == 20);
    let (here, way) = (sim.position(dog), (sim.position(dog).y - 100).signum());
    for x in here.x - 1..=101 {
        sim.item(Item::fixed(tiles::WALL, at(x, here.y + way)));
    }
    for x in [105, 104].repeat(20) {
        sim.put(master, at(x, 100));
        sim.run(500);
    }
    assert!(sim.position(dog).x > 102 && sim.range(dog, master) <= 2, "{}", sim.position(dog));
}

#[test]
fn a_follower_on_a_detour_waits_once_its_leader_has_left() {
    let (mut sim, master) = behind_a_wall(19);
    let dog = sim.pet(at(100, 100), master, Command::Follow(master));
    sim.until(5000, |sim| sim.range(dog, master) == 17);
    sim.put(master, at(130, 100));
    sim.think(dog, 1);
    let place = sim.position(dog);
    sim.run(10_000);
    assert_eq!((sim.position(dog), sim.order(dog)), (place, Order::Follow(master)));

    sim.put(master, at(104, 100));
    sim.until(10_000, |sim| sim.range(dog, master) == 2);
}

#[test]
fn raised_undead_go_round_a_long_wall_too() {
    let (mut sim, summoner) = behind_a_wall(19);
    let zombie = sim.tame(at(100, 100), profile(|it| it.quirks = Quirks::FOLLOWS_SUMMONER));
    sim.must(|creatures, shard| creatures.set_summoner(shard, zombie, Some(summoner)));
    sim.until(60_000, |sim| sim.range(zombie, summoner) == 1);
}

#[test]
fn a_pet_takes_the_stairs_to_its_masters_floor() {
    for order in ORDERS {
        for (pets_x, pets_z, masters_z) in [(88, 0, 20), (92, 0, 20), (91, 20, 0)] {
            let mut sim = Sim::on(swb_sample::island());
            let master = sim.player(Position::new(92, 122, masters_z));
            let dog = sim.pet(Position::new(pets_x, 122, pets_z), master, order(master));
            sim.until(20_000, |sim| sim.position(dog).z == masters_z && sim.range(dog, master) <= 3);
        }
    }
}

#[test]
fn a_pet_with_no_way_up_stands_still_beneath_its_master() {
    for (order, ends_in_stay) in ORDERS.into_iter().zip([false, false, true]) {
        let mut terrain = flat();
        terrain.add_static(Cell::new(101, 100), tiles::FLOOR, 20);
        let mut sim = Sim::on(terrain);
        let master = sim.player(Position::new(101, 100, 20));
        let dog = sim.pet(at(100, 100), master, order(master));
        sim.run(60_000);
        assert_eq!((sim.steps(dog).len(), sim.order(dog) == Order::Stay), (0, ends_in_stay));
        assert!(sim.searches() <= 6, "{} searches", sim.searches());
    }
}
