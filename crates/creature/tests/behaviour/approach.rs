//! The approach, the path follower, giving up, and the budget that searches share.

use crate::sim::*;

fn outcome(sim: &Sim, creature: Serial) -> Option<Approach> {
    sim.state(creature).approach
}

/// Runs a chase to its end, and returns every outcome on the way.
fn outcomes_until_arrival(sim: &mut Sim, creature: Serial) -> Vec<Approach> {
    let mut outcomes = Vec::new();
    sim.until(30_000, |sim| {
        outcomes.extend(outcome(sim, creature));
        outcome(sim, creature) == Some(Approach::Arrived)
    });
    outcomes
}

/// The outcomes of its next thinks.
fn attempts(sim: &mut Sim, creature: Serial, count: usize) -> Vec<Approach> {
    let attempt = |_| {
        sim.think(creature, 1);
        outcome(sim, creature).unwrap()
    };
    (0..count).map(attempt).collect()
}

fn walled_in() -> (Sim, Serial, Serial) {
    let mut sim = Sim::walled(&[ring(100, 100, 1)]);
    let (orc, player) = sim.chase(Profile::default(), at(105, 100));
    (sim, orc, player)
}

#[track_caller]
fn assert_gives_up_on_attempt_41(sim: &mut Sim, creature: Serial) {
    assert_eq!(attempts(sim, creature, 40), [Approach::Blocked; 40]);
    assert_eq!(attempts(sim, creature, 1), [Approach::GaveUp]);
}

#[test]
fn open_ground_needs_no_search() {
    let mut sim = Sim::open();
    let (orc, _) = sim.chase(Profile::default(), at(110, 100));
    assert!(!outcomes_until_arrival(&mut sim, orc).into_iter().any(Approach::is_failure));
    assert_eq!((sim.steps(orc).len(), sim.searches(), sim.state(orc).has_intent), (9, 0, false));
}

#[test]
fn a_concave_wall_is_left_by_its_mouth() {
    let mut sim = Sim::walled(&[line((98, 98), (101, 98)), line((101, 99), (101, 101)), line((98, 102), (101, 102))]);
    let (orc, _) = sim.chase(Profile::default(), at(104, 100));
    assert_eq!(outcomes_until_arrival(&mut sim, orc)[0], Approach::Routing);
    assert!(sim.steps(orc).len() <= 30 && sim.steps(orc).iter().any(|step| step.to.x < 98));
}

#[test]
fn a_paralysed_creature_waits_and_a_deleted_goal_ends_the_approach() {
    let mut sim = Sim::open();
    let (orc, player) = sim.chase(Profile::default(), at(110, 100));
    sim.status(orc).condition = Condition::FROZEN;
    assert_eq!(attempts(&mut sim, orc, 100), [Approach::Waiting; 100]);
    assert_eq!(sim.creatures.counters().move_wakes, 0);

    // A think would end the chase without an approach, so the goal goes just before a move wake.
    sim.status(orc).condition = Condition::empty();
    sim.think(orc, 2);
    sim.status(orc).condition = Condition::FROZEN;
    sim.delete(player);
    sim.run(200);
    assert_eq!(outcome(&sim, orc), Some(Approach::Invalid));
}

#[test]
fn casting_waits_and_immobility_is_invalid() {
    let mut sim = Sim::open();
    let (mage, player) = sim.chase(Profile::default(), at(110, 100));
    sim.status(mage).condition = Condition::CASTING;
    let tree = sim.chaser(at(100, 105), profile(|it| it.quirks = Quirks::IMMOBILE), player);
    sim.run(1000);
    assert_eq!([outcome(&sim, mage), outcome(&sim, tree)], [Some(Approach::Waiting), Some(Approach::Invalid)]);
}

#[test]
fn a_goal_overhead_is_reached_by_the_stairs() {
    let mut sim = Sim::on(swb_sample::island());
    let player = sim.player(Position::new(92, 122, 20));
    let orc = sim.chaser(at(92, 122), Profile::default(), player);
    outcomes_until_arrival(&mut sim, orc);
    assert_eq!((sim.range(orc, player), sim.position(orc).z), (1, 20));
}

#[test]
fn one_search_serves_a_fixed_goal() {
    let mut sim = Sim::walled(&[line((103, 92), (103, 108))]);
    let (orc, _) = sim.chase(Profile::default(), at(106, 100));
    outcomes_until_arrival(&mut sim, orc);
    assert!(sim.shard.now > 4000);
    assert_eq!(sim.searches(), 1);
}

#[test]
fn searches_are_two_seconds_apart() {
    let mut sim = Sim::walled(&[line((103, 85), (103, 115))]);
    let (orc, player) = sim.chase(Profile::default(), at(106, 100));
    for step in 1..=30 {
        sim.run(200);
        sim.put(player, at(106, 100 + step % 3));
    }
    assert!((2..=4).contains(&sim.searches()) && sim.steps(orc).len() == 14);

    let mut sim = Sim::walled(&[ring(106, 100, 2)]);
    sim.chase(Profile::default(), at(106, 100));
    sim.run(6000);
    assert!((2..=4).contains(&sim.searches()));
}

#[test]
fn a_blocked_route_or_a_teleport_causes_a_search_at_once() {
    let walls = [line((101, 99), (106, 99)), line((101, 101), (106, 101)), line((108, 99), (108, 101))];
    let mut sim = Sim::walled(&walls);
    let (orc, _) = sim.chase(Profile::default(), at(110, 100));
    sim.run(500);
    assert_eq!((sim.position(orc), sim.searches()), (at(102, 100), 1));
    sim.item(Item::fixed(tiles::WALL, at(103, 100)));
    sim.run_to(900);
    assert_eq!((sim.position(orc), sim.searches()), (at(101, 100), 2));

    sim.put(orc, at(104, 97));
    sim.run_to(1350);
    assert_eq!(sim.searches(), 3);
}

#[test]
fn no_search_when_off_or_out_of_range() {
    for (pathfinding, x, steps) in [(false, 130, 20), (true, 145, 6)] {
        let mut sim = Sim::walled(&[line((125, 95), (125, 105))]);
        sim.creatures.settings_mut().pathfinding = pathfinding;
        let (orc, _) = sim.chase(profile(|it| it.leash = Some(50)), at(x, 100));
        sim.until(20_000, |sim| sim.steps(orc).len() == steps);
        assert!(sim.steps(orc).iter().all(|step| step.direction == Direction::East));
        assert_eq!((sim.searches(), outcome(&sim, orc)), (0, Some(Approach::Routing)));
    }
}

#[test]
fn a_creature_gives_up_after_40_attempts_that_get_no_nearer() {
    let (mut sim, orc, _) = walled_in();
    assert_gives_up_on_attempt_41(&mut sim, orc);
    let searches = sim.searches();
    assert_eq!(attempts(&mut sim, orc, 40), [Approach::GaveUp; 40]);
    assert_eq!((sim.searches(), sim.steps(orc).len()), (searches, 0));
}

#[test]
fn a_moved_or_new_goal_is_tried_again_after_giving_up() {
    let (mut sim, orc, player) = walled_in();
    assert_gives_up_on_attempt_41(&mut sim, orc);
    sim.put(player, at(106, 100));
    assert_gives_up_on_attempt_41(&mut sim, orc);
    let other = sim.player(at(106, 100));
    sim.must(|creatures, shard| creatures.engage(shard, orc, other));
    assert_gives_up_on_attempt_41(&mut sim, orc);
}

#[test]
fn a_live_chase_or_a_long_detour_never_gives_up() {
    let (mut sim, orc, player) = walled_in();
    for round in 1..=20 {
        assert_eq!(attempts(&mut sim, orc, 10), [Approach::Blocked; 10]);
        sim.put(player, at(105 + round % 2, 100));
    }

    let mut sim = Sim::walled(&[line((88, 99), (101, 99)), vec![Cell::new(101, 100)], line((88, 101), (101, 101))]);
    let (orc, player) = sim.chase(Profile::default(), at(104, 100));
    assert!(!attempts(&mut sim, orc, 200).into_iter().any(Approach::is_failure));
    assert!(sim.steps(orc)[..12].iter().all(|step| step.direction == Direction::West));
    assert_eq!((sim.steps(orc)[12].to.x, sim.range(orc, player)), (87, 1));
}

#[test]
fn a_rush_of_searches_is_spread_over_ticks_and_starves_nobody() {
    let mut sim = Sim::walled(&[line((112, 80), (112, 130))]);
    let settings = sim.creatures.settings_mut();
    (settings.search_budget, settings.tick_budget) = (3000, 5000);
    let player = sim.player(at(114, 105));
    let pack: Vec<_> = line((109, 90), (109, 120))
        .into_iter()
        .map(|cell| sim.chaser(cell.at(0), profile(|it| it.leash = Some(60)), player))
        .collect();
    sim.shard.now = 5000;
    let (mut ticks, mut before) = (0, 0);
    while pack.iter().any(|&orc| sim.steps(orc).is_empty()) {
        sim.tick();
        let expansions = sim.creatures.counters().expansions;
        assert!((1..=5000).contains(&(expansions - before)));
        (ticks, before, sim.shard.now) = (ticks + 1, expansions, sim.creatures.next_wake().unwrap().0);
    }
    assert!((3..=pack.len()).contains(&ticks), "{ticks} ticks");
    assert_eq!(sim.searches(), pack.len() as u64);
    assert!(sim.creatures.counters().searches_put_off > 0 && pack.iter().all(|&orc| sim.times_stuck(orc) == 0));
}
