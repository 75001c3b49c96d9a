//! What only the live rule looks at: the corners of a diagonal step, and other mobiles.

use swb_rules::{
    Direction::{East, South, SouthEast},
    Directions, live,
};

use crate::plot::*;

const BELOW: Cell = HERE.neighbour(South);

#[test]
fn a_player_needs_both_cells_beside_a_diagonal_and_anyone_else_needs_one() {
    let mut staff = Mover::PLAYER;
    staff.staff = true;
    let mut plot = onto(grass(0), &[wall(0)]);
    assert_eq!(plot.step(Mover::PLAYER, 0, SouthEast), Err(Blocked::Corner(East)));
    assert_eq!([WALKER, Mover::PET, staff].map(|mover| plot.step(mover, 0, SouthEast)), [Ok(0); 3]);

    let mut plot = plot.with(BELOW, grass(0), &[wall(0)]);
    assert_eq!(plot.step(WALKER, 0, SouthEast), Err(Blocked::Corner(South)));
}

#[test]
fn the_corner_rule_on_a_set_of_directions_is_the_same_rule() {
    for open in (0..=u8::MAX).map(Directions) {
        let shut = Direction::ALL.into_iter().filter(|&way| !open.contains(way));
        let mut plot = shut.fold(Plot::default(), |plot, way| plot.with(HERE.neighbour(way), grass(0), &[wall(0)]));
        for mover in [WALKER, Mover::PLAYER] {
            let allowed = Direction::ALL.into_iter().filter(|&way| plot.step(mover, 0, way).is_ok()).collect();
            assert_eq!(mover.past_corners(open), allowed);
        }
    }
}

#[test]
fn mobiles_stop_only_living_creatures_with_no_master() {
    let mut plot = Plot::default().with_mobile(THERE.at(0));
    assert_eq!(plot.step(WALKER, 0, East), Err(Blocked::Mobile));
    assert_eq!([Mover::PET, Mover::PLAYER, ghost(WALKER)].map(|mover| plot.step(mover, 0, East)), [Ok(0); 3]);
}

#[test]
fn two_mobiles_close_the_diagonal_between_them() {
    let mut plot = Plot::default().with_mobile(THERE.at(0));
    assert_eq!(plot.step(WALKER, 0, SouthEast), Ok(0));
    assert_eq!(plot.with_mobile(BELOW.at(0)).step(WALKER, 0, SouthEast), Err(Blocked::Corner(South)));
}

#[test]
fn mobiles_are_overlooked_where_the_ground_would_not_carry_the_mover() {
    let on_planks = |ground| onto(ground, &[floor(0)]).with_mobile(THERE.at(0)).step(WALKER, 0, East);
    assert_eq!(on_planks(grass(-5)), Err(Blocked::Mobile));
    assert_eq!(on_planks(sea(-5)), Ok(0), "so two creatures can share a cell of a pier");
}

#[test]
fn a_route_avoids_mobiles_everywhere_but_on_its_goal() {
    let mut plot = Plot::default().with_mobile(THERE.at(0));
    let mut toward = |goal, mover| live::route_step(&mut plot, HERE.at(0), East, mover, goal);
    let beyond = Cell::new(20, 10);
    assert_eq!([WALKER, Mover::PET, Mover::PLAYER].map(|mover| toward(beyond, mover)), [Err(Blocked::Mobile); 3]);
    assert_eq!([toward(THERE, WALKER), toward(beyond, ghost(Mover::PLAYER))], [Ok(0); 2]);
}
