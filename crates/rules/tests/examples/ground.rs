//! Stepping over bare land.

use swb_rules::{live, step::Refusal};

use crate::plot::*;

#[test]
fn feet_rest_halfway_along_the_flatter_diagonal() {
    // The diagonal from 0 to 20 is steep. The one from 4 to 6 is flatter, and its middle is 5.
    let ground = slope([0, 4, 6, 20]);
    assert_eq!((ground.low, ground.mid, ground.high), (0, 5, 20));
    // Where both are equally steep, the one from the cell's own corner counts.
    assert_eq!(slope([0, 10, 14, 4]).mid, 2);
    // A half is rounded down, below zero too.
    assert_eq!([slope([1, 0, 9, 2]).mid, slope([-1, 0, 9, -2]).mid], [1, -2]);
    assert_eq!([grass(127).mid, grass(-128).mid], [127, -128]);
}

#[test]
fn a_body_steps_up_two_and_drops_any_distance() {
    assert_eq!(onto(grass(2), &[]).east(WALKER, 0), Some(2));
    assert_eq!(onto(grass(3), &[]).offers(0), [(3, Some(Refusal::TooHigh { edge: 3, limit: 2 }))]);
    assert_eq!(onto(grass(-100), &[]).east(WALKER, 0), Some(-100));
}

#[test]
fn a_slope_is_climbed_from_the_highest_corner_of_one_cell_to_the_lowest_of_the_next() {
    let hillside = |foot| from(slope([0, 20, 0, 20]), &[]).with(THERE, slope([foot, 60, foot, 60]), &[]);
    // The mover stands at 10, but reaches from 20. So it gains 31 in one step.
    assert_eq!(hillside(22).east(WALKER, 10), Some(41));
    assert_eq!(hillside(23).east(WALKER, 10), None);
}

#[test]
fn a_mover_in_the_air_or_underground_steps_from_its_own_height() {
    assert_eq!(onto(grass(32), &[]).east(WALKER, 30), Some(32));
    assert_eq!(onto(grass(-8), &[]).east(WALKER, -10), Some(-8));
    assert_eq!(onto(grass(0), &[]).east(WALKER, -10), None);
}

#[test]
fn grass_carries_walkers_the_sea_carries_swimmers_and_rock_nobody() {
    let landings = |ground| [WALKER, AMPHIBIAN, FISH].map(|mover| onto(ground, &[]).east(mover, 0));
    assert_eq!(landings(grass(0)), [Some(0), Some(0), None]);
    assert_eq!(landings(sea(-5)), [None, Some(-5), Some(-5)]);
    assert_eq!(landings(rock([0; 4])), [None; 3]);
    // Land that is wet and not impassable is for walkers only.
    assert_eq!(landings(Ground::new(LandId(3), Traits::WET, [0; 4])), [Some(0), Some(0), None]);
}

#[test]
fn some_land_ids_mean_that_there_is_no_ground() {
    let absent: Vec<_> = (0..=u16::MAX).filter(|&id| LandId(id).is_absent()).collect();
    assert_eq!(absent, [2, 0x1AE, 0x1AF, 0x1B0, 0x1B1, 0x1B2, 0x1B3, 0x1B4, 0x1B5, 0x1DB]);
    assert_eq!(onto(cave_mouth(0), &[]).east(WALKER, 0), None);
}

#[test]
fn nobody_steps_off_the_map() {
    let step = |x, direction| live::step(&mut Plot::default(), Position::new(x, 5, 0), direction, WALKER);
    assert_eq!([step(0, Direction::West), step(63, Direction::East)], [Err(Blocked::OffMap); 2]);
    assert_eq!([step(1, Direction::West), step(62, Direction::East)], [Ok(0); 2]);
}
