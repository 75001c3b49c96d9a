//! Distance bands, crowding and herding.

use std::collections::BTreeSet;

use crate::sim::*;

#[test]
fn an_archer_closes_stands_or_retreats() {
    for (start, end) in [(12, 8), (5, 5), (1, 3)] {
        let mut sim = Sim::open();
        let archer = profile(|it| (it.style, it.fight_range) = (Style::Archer { weapon_range: 8 }, 3));
        let (archer, player) = sim.chase(archer, at(100 + start, 100));
        sim.run(5000);
        assert_eq!((sim.range(archer, player), sim.steps(archer).len()), (end, (start as u32).abs_diff(end) as usize));
    }
}

#[test]
fn a_caster_walks_until_it_sees() {
    // A readied spell is no condition: only `Condition::CASTING` roots a creature.
    let mut sim = Sim::walled(&[line((102, 98), (102, 102))]);
    let (mage, player) = sim.chase(profile(|it| (it.style, it.fight_range) = (Style::Caster, 4)), at(103, 100));
    sim.run(10_000);
    let [from, to] = [mage, player].map(|mobile| swb_rules::sight::eyes(sim.position(mobile)));
    assert!(swb_rules::sight::is_clear(&mut sim.shard.worlds[0].plain(), from, to));
    assert_eq!(sim.times_stuck(mage), 0);
}

#[test]
fn a_pack_routes_round_a_corner() {
    for seed in 0..10 {
        let mut sim = Sim::walled(&[line((106, 94), (106, 106)), line((107, 106), (114, 106))]).seeded(seed);
        let player = sim.player(at(112, 100));
        let pack = [99, 100, 101].map(|y| sim.chaser(at(100, y), Profile::default(), player));
        sim.run(0);
        assert_eq!(pack.map(|wolf| sim.state(wolf).approach), [Some(Approach::Routing); 3]);
        sim.run(30_000);
        assert!(pack.iter().all(|&wolf| sim.range(wolf, player) <= 2), "seed {seed}");
    }
}

#[test]
fn a_pack_surrounds_its_prey() {
    for seed in 0..20 {
        let mut sim = Sim::open().seeded(seed);
        let player = sim.player(at(110, 100));
        let pack = [(100, 100), (99, 100), (100, 101), (100, 99)]
            .map(|(x, y)| sim.chaser(at(x, y), Profile::default(), player));
        sim.run(20_000);
        assert_eq!(pack.map(|wolf| sim.range(wolf, player)), [1; 4], "seed {seed}");
        assert_eq!(BTreeSet::from(pack.map(|wolf| sim.position(wolf))).len(), 4);
        assert!(pack.iter().all(|&wolf| gaps(&sim.step_times(wolf)).iter().all(|&gap| gap >= 450)));
    }
}

/// The steps of a creature that closes from the west, while another stands in its way beside the target.
fn closing_steps(is_pet: bool) -> Vec<Direction> {
    let mut sim = Sim::open();
    let target = sim.mobile(at(110, 100));
    sim.chaser(at(108, 99), profile(|it| it.quirks = Quirks::IMMOBILE), target);
    sim.mobile(at(108, 100));
    let creature = if is_pet {
        sim.pet(at(104, 100), OBSERVER, Command::Attack(target))
    } else {
        sim.chaser(at(104, 100), Profile::default(), target)
    };
    sim.run(5000);
    assert_eq!(sim.range(creature, target), 1);
    sim.steps(creature).iter().map(|step| step.direction).collect()
}

#[test]
fn pets_and_lone_chasers_do_not_spread_out() {
    assert_eq!(closing_steps(true), [Direction::East; 5]);

    for seed in 0..10 {
        let steps = |has_distant_ally| {
            let mut sim = Sim::open().seeded(seed);
            let (orc, player) = sim.chase(Profile::default(), at(110, 103));
            if has_distant_ally {
                sim.chaser(at(110, 106), profile(|it| it.quirks = Quirks::IMMOBILE), player);
            }
            sim.run(6000);
            sim.steps(orc).iter().map(|step| (step.time, step.to)).collect::<Vec<_>>()
        };
        assert_eq!((steps(true).len(), steps(true)), (9, steps(false)));
    }
}

#[test]
fn an_ally_with_no_cell_to_claim_fans_out_clockwise() {
    let fanned = closing_steps(false);
    assert_eq!(fanned[3..], [Direction::SouthEast, Direction::East]);
}

#[test]
fn a_creature_heads_for_a_free_cell_away_from_its_ally() {
    // Straight at the target is south-west. The cell east of the target is 3 from the ally and south of the creature.
    let first_step = |seed| {
        let mut sim = Sim::open().seeded(seed);
        let target = sim.mobile(at(110, 100));
        sim.chaser(at(108, 100), profile(|it| it.quirks = Quirks::IMMOBILE), target);
        let wolf = sim.chaser(at(111, 97), Profile::default(), target);
        sim.run(0);
        sim.steps(wolf)[0].direction
    };
    let steps: Vec<_> = (0..30).map(first_step).collect();
    let count = |way| steps.iter().filter(|&&step| step == way).count();
    assert!(count(Direction::South) > 15 && count(Direction::South) < 30, "{steps:?}");
}

fn herded(sim: &mut Sim, point: Position) -> Serial {
    let sheep = sim.monster(at(100, 100), Profile::default());
    sim.herd(sheep, point);
    sheep
}

fn finishes(sim: &Sim, sheep: Serial) -> usize {
    sim.count(sheep, |&kind| kind == EventKind::HerdingFinished)
}

#[test]
fn herding_ends_on_the_cell_at_the_herding_pace() {
    let mut sim = Sim::open();
    let sheep = herded(&mut sim, at(105, 100));
    sim.until(3000, |sim| finishes(sim, sheep) == 1);
    assert_gaps(&sim.step_times(sheep), 300, 4);
    assert_eq!((sim.steps(sheep).len(), sim.position(sheep)), (5, at(105, 100)));
    sim.until(120_000, |sim| sim.steps(sheep).len() == 6);
    assert_eq!((sim.state(sheep).next_step, finishes(&sim, sheep)), (Some(Time(sim.shard.now + 1050)), 1));
}

#[test]
fn a_herded_creature_goes_round_a_wall_but_not_far() {
    let mut sim = Sim::walled(&[line((102, 99), (102, 101))]);
    let sheep = herded(&mut sim, at(105, 100));
    sim.until(5000, |sim| finishes(sim, sheep) == 1);
    assert_eq!(sim.position(sheep), at(105, 100));

    let mut sim = Sim::open();
    let sheep = herded(&mut sim, at(116, 100));
    sim.set_home(sheep, at(100, 100), 0);
    sim.think(sheep, 1);
    assert_eq!((sim.state(sheep).herding_point, sim.steps(sheep).len(), finishes(&sim, sheep)), (None, 0, 0));
}

#[test]
fn herding_outranks_stay_and_ends_on_giving_up() {
    let mut sim = Sim::walled(&[ring(106, 100, 1)]);
    let dog = sim.pet(at(100, 100), OBSERVER, Command::Stay);
    sim.herd(dog, at(106, 100));
    sim.until(60_000, |sim| sim.state(dog).herding_point.is_none());
    assert_eq!((sim.state(dog).approach, finishes(&sim, dog)), (Some(Approach::GaveUp), 0));
    assert_ne!(sim.position(dog), at(100, 100));
}
