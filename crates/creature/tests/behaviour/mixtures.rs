//! Where two behaviours meet.

use crate::sim::*;

#[test]
fn a_herding_point_does_not_speed_a_chase_and_lapses_when_far() {
    let mut sim = Sim::open();
    let (orc, prey) = sim.chase(Profile::default(), at(115, 100));
    sim.herd(orc, at(90, 100));
    sim.run(6000);
    assert_gaps(&sim.step_times(orc), 450, 10);
    sim.delete(prey);
    sim.run(20_000);
    assert_eq!(sim.count(orc, |kind| *kind == EventKind::HerdingFinished), 0);
}

/// A room with a locked door in the wall that faces the chaser, and perhaps an opening at the back.
fn locked_out(has_back_way: bool) -> (Sim, Serial, Serial) {
    let is_wall = |cell: &Cell| cell.y != 100 || (cell.x == 109 && !has_back_way);
    let mut sim = Sim::walled(&[ring(106, 100, 3).into_iter().filter(is_wall).collect()]);
    let door = sim.item(Item::fixed(tiles::DOOR, at(103, 100)));
    sim.shard.locked.extend([door]);
    let (orc, prey) = sim.chase(Profile::default(), at(106, 100));
    (sim, orc, prey)
}

#[test]
fn a_locked_door_costs_few_searches_and_ends_in_stuck() {
    let (mut sim, orc, _) = locked_out(false);
    sim.run(30_000);
    assert!(sim.searches() <= 20 && sim.times_stuck(orc) > 0, "{}", sim.searches());
}

#[test]
fn a_locked_door_is_walked_round() {
    let (mut sim, orc, prey) = locked_out(true);
    sim.until(15_000, |sim| sim.range(orc, prey) <= 1);
    assert!(sim.searches() <= 3, "{}", sim.searches());
}

#[test]
fn a_focus_is_kept_under_attack_and_when_out_of_reach_and_lost_on_taming() {
    let mut sim = Sim::walled(&[ring(120, 100, 1)]);
    let (orc, focus, heckler) =
        (sim.monster(at(100, 100), profile(|it| it.perception = 5)), sim.foe(at(120, 100)), sim.foe(at(100, 102)));
    sim.must(|creatures, shard| creatures.set_focus(shard, orc, Some(focus)));
    for _ in 0..80 {
        sim.run(500);
        sim.attack(heckler, orc);
    }
    assert_eq!(sim.count(orc, |kind| matches!(kind, EventKind::TargetAcquired(_))), 1);

    sim.delete(heckler);
    let master = sim.observer(at(100, 104));
    sim.must(|creatures, shard| creatures.control(shard, orc, master));
    sim.must(|creatures, shard| creatures.command(shard, orc, Command::Release, None));
    sim.run(2000);
    assert_eq!(sim.target(orc), None);
}

#[test]
fn a_familiar_keeps_its_speeds_as_a_paragon_and_fights_no_more_when_dead() {
    let mut sim = Sim::open();
    let (caster, enemy) = (sim.player(at(100, 100)), sim.foe(at(106, 100)));
    let wolf = sim.familiar(at(101, 100), Familiar::DarkWolf, caster);
    let speeds = sim.state(wolf).speeds;
    sim.must(|creatures, shard| creatures.set_paragon(shard, wolf, true));
    assert_eq!(sim.state(wolf).speeds, speeds);
    sim.kill(wolf);
    sim.status(caster).target = Some(enemy);
    sim.run(1000);
    assert_eq!(sim.target(wolf), None);
}
