//! The height at which a creature is spawned.

use swb_rules::spawn;

use crate::plot::*;

fn heights(mover: Mover, ground: Ground, tiles: &[Tile]) -> Vec<i16> {
    spawn::heights(Column { ground, tiles }, mover.abilities).collect()
}

#[test]
fn the_lowest_floor_within_the_bounds_is_taken() {
    let house = Column { ground: grass(0), tiles: &[floor(40), floor(20), floor(20), floor(0)] };
    assert_eq!(spawn::heights(house, Abilities::WALK).collect::<Vec<_>>(), [0, 20, 40]);
    let within = |bounds| spawn::height(house, Abilities::WALK, bounds);
    assert_eq!([within(-128..128), within(1..128), within(20..21)], [Some(0), Some(20), Some(20)]);
    assert_eq!(within(1..20), None, "the end of the bounds is left out");
}

#[test]
fn bounds_hold_at_least_one_height_and_at_most_256() {
    let within = |start, end| spawn::height(Column { ground: grass(0), tiles: &[] }, Abilities::WALK, start..end);
    assert_eq!([within(0, 0), within(-1, -1)], [Some(0), None]);
    assert_eq!([within(-255, 100), within(-256, 100)], [Some(0), None]);
}

#[test]
fn a_solid_tile_bars_the_heights_at_which_a_body_would_be_inside_it() {
    assert_eq!(heights(WALKER, grass(0), &[floor(16)]), [0, 16]);
    assert_eq!(heights(WALKER, grass(0), &[floor(15)]), [15]);
    assert_eq!(heights(WALKER, grass(0), &[wall(0), floor(20)]), [20]);
    assert_eq!(heights(WALKER, grass(0), &[stair(0, 5)]), [2]);
}

#[test]
fn doors_and_crates_bar_even_those_who_could_step_through_them() {
    let nimble = WALKER.with(Abilities::DOORS).with(Abilities::OBSTACLES);
    assert_eq!(heights(nimble, grass(0), &[fixed(tile(Traits::IMPASSABLE | Traits::DOOR, 0, 20))]), []);
    assert_eq!(heights(nimble, grass(0), &[movable(block(0, 3))]), []);
    assert_eq!(heights(nimble, grass(0), &[fixed(block(0, 3))]), [3]);
}

#[test]
fn only_impassable_ground_bars_a_floor_beneath_it() {
    assert_eq!(heights(WALKER, grass(0), &[floor(-5)]), [-5, 0]);
    // This rock's lowest corner is at 0 and its middle at 10, so it bars -15 to 9.
    let is_free = |z| heights(WALKER, rock([0, 20, 0, 20]), &[floor(z)]) == [z];
    assert_eq!([-16, -15, 9, 10].map(is_free), [true, false, false, true]);
    assert_eq!(heights(WALKER, cave_mouth(0), &[floor(-5)]), [-5]);
}

#[test]
fn water_is_offered_to_swimmers_and_never_bars_them() {
    let each = |ground, tiles: &[Tile]| [WALKER, AMPHIBIAN, FISH].map(|mover| heights(mover, ground, tiles));
    assert_eq!(each(sea(-5), &[]), [vec![], vec![-5], vec![-5]]);
    assert_eq!(each(grass(-15), &[water(-5)]), [vec![], vec![-15, -5], vec![-5]]);
    // Unlike a step, a spawn needs the land only to be wet.
    assert_eq!(each(Ground::new(LandId(3), Traits::WET, [0; 4]), &[]), [[0]; 3]);
}
