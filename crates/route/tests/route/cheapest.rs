//! On awkward worlds with multis, items and mobiles, every outcome is what a plain Dijkstra finds.

use fastrand::Rng;
use swb_route::{Goal, Outcome, Request, Search};
use swb_rules::{Abilities, Cell, MultiId, Position, Surroundings, step::resting_heights};
use swb_runtime::{Item, Mobile, Query, Serial, World};
use swb_sample::{AWKWARD_DESIGNS, awkward, awkward_item, awkward_mover};

use crate::{assert_walkable, baked, cheapest, unbaked};

pub fn spot(world: &World, rng: &mut Rng) -> Position {
    let cell = Cell::new(rng.i32(-1..=world.size().width.into()), rng.i32(-1..=world.size().height.into()));
    let heights: Vec<_> = resting_heights(world.plain().column(cell), Abilities::WALK | Abilities::SWIM).collect();
    cell.at(rng.choice(heights).unwrap_or(0) + if rng.u8(..10) == 0 { rng.i16(-20..20) } else { 0 })
}

/// Puts one multi, item or mobile somewhere, and takes it from where it was.
pub fn scatter(world: &mut World, rng: &mut Rng) {
    let (at, serial) = (spot(world, rng), Serial(rng.u32(..120)));
    let (scene, design) = (world.scene_mut(), MultiId::new(rng.u16(..AWKWARD_DESIGNS)));
    let mut item = if rng.bool() { Item::fixed } else { Item::movable }(awkward_item(rng), at);
    item.visible = !serial.0.is_multiple_of(3);
    match serial.0 {
        0..6 => scene.place_multi(serial, design, at).or_else(|_| scene.move_multi(serial, at)),
        6..60 => scene.add_item(serial, item).or_else(|_| scene.update_item(serial, item)),
        _ => scene.add_mobile(serial, Mobile::new(at)).or_else(|_| scene.move_mobile(serial, at)),
    }
    .unwrap();
}

pub fn setting(seed: u64) -> (World, Rng) {
    let (mut world, mut rng) =
        (if seed.is_multiple_of(3) { unbaked } else { baked }(&awkward(seed)), Rng::with_seed(seed));
    (0..200).for_each(|_| scatter(&mut world, &mut rng));
    (world, rng)
}

pub fn request(world: &World, rng: &mut Rng) -> Request {
    let goal = Goal::within(spot(world, rng), rng.choice([0, 0, 0, 1, 3]).unwrap());
    let goal = if rng.u8(..5) == 0 { goal.at_any_height() } else { goal };
    Request::new(spot(world, rng), goal, awkward_mover(rng)).with_budget(u32::MAX)
}

/// Says whether there was a route.
#[track_caller]
pub fn assert_true(world: &World, request: Request, outcome: &Outcome) -> bool {
    let cost = match outcome {
        Outcome::Found(route) => {
            assert_walkable(world, request, route);
            assert!(request.goal.is_met(route.end()));
            Some(route.cost())
        }
        Outcome::Unreachable => None,
        Outcome::GaveUp(_) => panic!("it has no budget to run out of: {request:?}"),
    };
    assert_eq!(cost, cheapest(world, request), "{request:?}");
    cost.is_some()
}

#[test]
fn the_cost_is_that_of_a_plain_dijkstra() {
    let (mut query, mut search, mut found, mut sealed) = (Query::with_cache_limit(300_000), Search::new(), 0, 0);
    for seed in 0..40 {
        let (world, mut rng) = setting(seed);
        for _ in 0..12 {
            let request = request(&world, &mut rng);
            let has_route = assert_true(&world, request, &search.run(&world, &mut query, request));
            found += usize::from(has_route);
            sealed += usize::from(!has_route && search.expanded() as usize > search.explored().count());
        }
    }
    assert!(found > 100 && sealed > 20, "{found} found, {sealed} proved with the flood's help");
}
