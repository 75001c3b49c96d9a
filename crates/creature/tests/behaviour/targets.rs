//! Choosing a target, the delay between scans, and noticing.

use crate::sim::*;

fn still(change: impl FnOnce(&mut Profile)) -> Profile {
    let mut still = profile(change);
    still.quirks |= Quirks::IMMOBILE;
    still
}

/// Whom a creature at (100, 100) picks in its first think.
fn pick(sim: &mut Sim, mode: FightMode) -> Option<Serial> {
    let orc = sim.restored(at(100, 100), still(|it| it.fight_mode = mode));
    sim.think(orc, 1);
    sim.target(orc)
}

/// A creature at (100, 100) that has found nobody at time 0.
fn after_empty_scan(profile: Profile) -> (Sim, Serial) {
    let mut sim = Sim::open();
    let orc = sim.restored(at(100, 100), profile);
    sim.think_now(orc);
    sim.run(0);
    assert_eq!(sim.state(orc).next_scan, Some(Time(10_000)));
    (sim, orc)
}

#[test]
fn the_fight_mode_decides_which_enemy_is_picked() {
    let mut sim = Sim::open();
    let (near, weak, strong) = (sim.player(at(104, 100)), sim.player(at(100, 109)), sim.player(at(90, 100)));
    sim.set_health(near, 90);
    sim.set_health(weak, 20);
    sim.status(strong).strength = 200;
    assert_eq!(pick(&mut sim, FightMode::Closest), Some(near));
    assert_eq!(pick(&mut sim, FightMode::Weakest), Some(weak));
    assert_eq!(pick(&mut sim, FightMode::Strongest), Some(strong));
    assert_eq!(pick(&mut sim, FightMode::None), None);
}

#[test]
fn a_scan_needs_a_fair_and_visible_enemy() {
    let mut sim = Sim::walled(&[line((103, 99), (103, 101))]);
    let (hidden, distant) = (sim.player(at(98, 100)), sim.player(at(100, 117)));
    sim.hide(hidden, true);
    let familiar = sim.familiar(at(100, 97), Familiar::DarkWolf, distant);
    sim.status(familiar).condition = Condition::FROZEN;
    sim.player(at(104, 100));
    assert_eq!((pick(&mut sim, FightMode::Closest), sim.creatures.counters().scans), (None, 1));
}

#[test]
fn a_scan_skips_staff_the_dead_the_invulnerable_the_protected_and_its_summoner() {
    let mut sim = Sim::open();
    let [staff, ghost, invulnerable, protected, summoner, first, _tied] =
        [101, 102, 103, 104, 105, 106, 94].map(|x| sim.player(at(x, 100)));
    sim.change(staff, |mobile| mobile.staff = true);
    sim.kill(ghost);
    sim.status(invulnerable).condition |= Condition::INVULNERABLE;
    sim.shard.protected.insert(protected);
    let daemon = sim.restored(at(100, 100), Profile::default());
    sim.must(|creatures, shard| creatures.set_summoner(shard, daemon, Some(summoner)));
    sim.think(daemon, 1);
    assert_eq!(sim.target(daemon), Some(first));
}

#[test]
fn aggressor_and_evil_modes_need_a_reason() {
    let mut sim = Sim::open();
    let (_innocent, rival, villain) = (sim.player(at(101, 100)), sim.player(at(106, 100)), sim.player(at(130, 100)));
    assert_eq!((pick(&mut sim, FightMode::Aggressor), sim.creatures.counters().scans), (None, 0));
    assert_eq!(pick(&mut sim, FightMode::Evil), None);

    sim.status(villain).condition |= Condition::EVIL;
    let hound = sim.pet(at(100, 108), villain, Command::Stay);
    assert_eq!(pick(&mut sim, FightMode::Evil), Some(hound));

    let [wronged, soldier] =
        [0, 1].map(|_| sim.restored(at(100, 100), still(|it| it.fight_mode = FightMode::Aggressor)));
    sim.shard.aggression.push(Aggression { attacker: hound, victim: wronged });
    sim.think(wronged, 1);
    assert_eq!((sim.target(wronged), sim.target(soldier)), (Some(hound), None));
    sim.status(soldier).condition = Condition::IN_FACTION;
    sim.shard.faction_enemies.insert(rival);
    sim.think(soldier, 1);
    assert_eq!(sim.target(soldier), Some(rival));
}

#[test]
fn a_focus_needs_no_scan_and_the_pacified_take_nobody() {
    let mut sim = Sim::open();
    let (orc, friend) = (sim.monster(at(100, 100), Profile::default()), sim.foe(at(110, 100)));
    sim.must(|creatures, shard| creatures.set_focus(shard, orc, Some(friend)));
    sim.think(orc, 1);
    assert_eq!((sim.target(orc), sim.creatures.counters().scans), (Some(friend), 0));

    sim.status(orc).condition = Condition::PACIFIED;
    let player = sim.player(at(101, 101));
    sim.think(orc, 1);
    sim.attack(player, orc);
    sim.think(orc, 5);
    assert_eq!((sim.target(orc), sim.state(orc).war_mode), (None, false));
}

#[test]
fn only_a_nearer_attacker_takes_over() {
    for (distance, switches) in [(2, true), (5, false), (7, false)] {
        let mut sim = Sim::open();
        let (orc, first) = sim.chase(Profile::default(), at(105, 100));
        let second = sim.player(at(100, 100 + distance));
        sim.attack(second, orc);
        assert_eq!(sim.target(orc), Some(if switches { second } else { first }));
    }
}

#[test]
fn a_distant_enemy_is_found_only_at_the_next_scan() {
    let (mut sim, orc) = after_empty_scan(still(|_| ()));
    sim.run_to(1000);
    let player = sim.player(at(114, 100));
    sim.until(10_000, |sim| sim.creatures.counters().scans == 2);
    let &[before, scan] = sim.thinks(orc).last_chunk().unwrap();
    assert!(before < 10_000 && scan >= 10_000);
    assert_eq!(sim.target(orc), Some(player));
}

#[test]
fn an_enemys_step_brings_the_next_scan_forward() {
    for (is_enemy, is_hidden, x, due) in
        [(true, false, 110, 3000), (true, true, 110, 10_000), (false, false, 110, 10_000), (true, false, 111, 10_000)]
    {
        let (mut sim, orc) = after_empty_scan(still(|_| ()));
        let mover = if is_enemy { sim.player(at(120, 100)) } else { sim.monster(at(120, 100), still(|_| ())) };
        sim.hide(mover, is_hidden);
        for (time, y) in [(1000, 100), (1200, 101), (1400, 102)] {
            sim.run_to(time);
            sim.put(mover, at(x, y));
        }
        assert_eq!(sim.state(orc).next_scan, Some(Time(due)));
    }
}

#[test]
fn a_pets_own_steps_are_noticed() {
    let (mut sim, orc) = after_empty_scan(still(|_| ()));
    let dog = sim.pet(at(112, 100), OBSERVER, Command::Come);
    sim.run(450);
    assert_eq!((sim.position(dog), sim.state(orc).next_scan), (at(110, 100), Some(Time(2450))));
}

#[test]
fn any_movement_or_an_attack_can_make_a_scan_due() {
    let (mut sim, orc) = after_empty_scan(still(|it| it.quirks = Quirks::RESCANS_ON_MOVEMENT));
    let friend = sim.foe(at(105, 100));
    sim.put(friend, at(106, 100));
    assert_eq!(sim.state(orc).next_scan, None);

    let (mut sim, orc) = after_empty_scan(still(|_| ()));
    let sniper = sim.observer(at(114, 100));
    sim.attack(sniper, orc);
    assert_eq!((sim.state(orc).next_scan, sim.target(orc)), (None, None));
}

#[test]
fn a_paragon_scans_at_once() {
    let (mut sim, orc) = after_empty_scan(still(|_| ()));
    sim.must(|creatures, shard| creatures.set_paragon(shard, orc, true));
    let (near, mover) = (sim.mobile(at(103, 100)), sim.mobile(at(90, 100)));
    sim.run_to(1001);
    assert_eq!(sim.target(orc), None);
    sim.put(mover, at(91, 100));
    sim.run(0);
    assert_eq!((sim.thinks(orc).last(), sim.target(orc)), (Some(&1001), Some(near)));
}

#[test]
fn a_scan_due_later_than_the_delay_allows_is_due_now() {
    let mut sim = Sim::open();
    let orc = sim.monster(at(100, 100), still(|it| it.rescan_delay = ms(60_000)));
    let enemy = sim.mobile(at(105, 100));
    assert_eq!(sim.state(orc).next_scan, Some(Time(60_000)));
    sim.must(|creatures, shard| creatures.set_profile(shard, orc, Profile::default().into()));
    sim.think(orc, 1);
    assert_eq!(sim.target(orc), Some(enemy));

    let mut sim = Sim::unobserved(flat(), 1, -5_000_000);
    let player = sim.player(at(114, 100));
    assert_eq!(pick(&mut sim, FightMode::Closest), Some(player));
}
