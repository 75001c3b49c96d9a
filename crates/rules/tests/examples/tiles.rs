//! Stepping among statics: floors, stairs, walls and water.

use swb_rules::step::{Refusal, resting_heights};

use crate::plot::*;

#[test]
fn a_floor_is_climbed_at_its_top() {
    assert_eq!(onto(grass(0), &[block(0, 2)]).east(WALKER, 0), Some(2));
    // One higher, it is out of reach, and it also leaves no room on the ground beneath it.
    let dais = block(0, 3);
    let offers = [(3, Some(Refusal::TooHigh { edge: 3, limit: 2 })), (0, Some(Refusal::NoRoom(dais)))];
    assert_eq!(onto(grass(0), &[dais]).offers(0), offers);
}

#[test]
fn a_stair_is_entered_at_its_base_stood_on_halfway_up_and_left_from_its_top() {
    assert_eq!(onto(grass(0), &[stair(0, 5)]).east(WALKER, 0), Some(2));
    let next = |tile| from(grass(0), &[stair(0, 5)]).with(THERE, rock([0; 4]), &[tile]).east(WALKER, 2);
    assert_eq!(next(stair(5, 5)), Some(7));
    assert_eq!([next(floor(7)), next(floor(8))], [Some(7), None]);
}

#[test]
fn a_body_needs_sixteen_of_headroom() {
    assert_eq!(onto(grass(0), &[wall(16)]).east(WALKER, 0), Some(0));
    assert_eq!(onto(grass(0), &[wall(15)]).east(WALKER, 0), None);
    // A wall whose top is level with the feet is not in the way.
    assert_eq!(onto(grass(0), &[wall(-20)]).east(WALKER, 0), Some(0));
    assert_eq!(onto(grass(0), &[wall(-19)]).east(WALKER, 0), None);
}

#[test]
fn a_step_down_needs_headroom_at_the_height_that_it_starts_from() {
    let under_a_lintel = |z| from(grass(10), &[]).with(THERE, grass(0), &[wall(z)]).east(WALKER, 10);
    assert_eq!([under_a_lintel(25), under_a_lintel(26)], [None, Some(0)]);
}

#[test]
fn a_tile_that_is_neither_impassable_nor_a_surface_is_walked_through() {
    assert_eq!(onto(grass(0), &[tile(Traits::OPAQUE, 0, 20)]).east(WALKER, 0), Some(0));
}

#[test]
fn a_table_cannot_be_stepped_onto_but_can_be_stepped_from() {
    let table = tile(Traits::SURFACE | Traits::IMPASSABLE, 0, 2);
    assert_eq!(onto(grass(0), &[table]).east(WALKER, 0), None);
    let footing = swb_rules::live::footing(&mut from(cave_mouth(0), &[table]), HERE.at(2), WALKER);
    assert_eq!((footing.is_borne, footing.base, footing.reach), (true, 0, 2));
}

#[test]
fn of_several_floors_the_nearest_is_taken_and_of_two_as_near_the_lower() {
    let mut house = from(grass(0), &[floor(20)]).with(THERE, grass(0), &[floor(20), floor(40)]);
    assert_eq!([house.east(WALKER, 0), house.east(WALKER, 20)], [Some(0), Some(20)]);

    // From the middle of this ramp, 12 down and 12 up are both possible.
    let mut ramp = from(grass(0), &[stair(0, 24)]).with(THERE, grass(0), &[floor(24)]);
    assert_eq!([ramp.east(WALKER, 12), ramp.east(WALKER, 13)], [Some(0), Some(24)]);
}

#[test]
fn a_floor_just_under_the_ground_is_buried_and_a_deep_cellar_is_not() {
    let cellar = |ground, z| from(ground, &[floor(z)]).with(THERE, ground, &[floor(z)]).offers(z)[0];
    assert_eq!(cellar(grass(0), -15), (-15, Some(Refusal::Buried)));
    assert_eq!(cellar(grass(0), -16), (-16, None));
    assert_eq!(cellar(cave_mouth(0), -15), (-15, None));
}

#[test]
fn water_tiles_carry_swimmers_and_a_fish_takes_no_dry_floor() {
    let landings = |tile| [WALKER, AMPHIBIAN, FISH].map(|mover| onto(rock([-15; 4]), &[tile]).east(mover, 0));
    assert_eq!(landings(water(-5)), [None, Some(-5), Some(-5)]);
    assert_eq!(landings(floor(-5)), [Some(-5), Some(-5), None]);
}

#[test]
fn a_flier_lands_at_once_on_a_tile_named_hover_over() {
    let mut plot = onto(grass(0), &[wall(50), tile(Traits::HOVER, 60, 5)]);
    assert_eq!([WALKER, WALKER.with(Abilities::FLY)].map(|mover| plot.east(mover, 0)), [Some(0), Some(60)]);
}

#[test]
fn heights_go_above_what_a_file_can_hold() {
    let mut plot = from(grass(127), &[]).with(THERE, grass(127), &[stair(127, 20)]);
    assert_eq!(plot.east(WALKER, 127), Some(137));
}

#[test]
fn a_step_can_end_only_where_there_is_room_for_a_body() {
    let column = Column { ground: grass(0), tiles: &[floor(10), floor(30), floor(50), wall(60)] };
    assert_eq!(resting_heights(column, Abilities::WALK).collect::<Vec<_>>(), [10, 30]);
}
