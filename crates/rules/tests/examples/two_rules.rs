//! The two ways in which the rule that a bake stores differs from the one that the server enforces.

use swb_rules::step::{Footing, Rule};

use crate::plot::*;

/// Where a step east lands by the live rule, and by the baked one.
fn landings(mut plot: Plot, mover: Mover, z: i16) -> [Option<i16>; 2] {
    [Rule::Live, Rule::Baked].map(|rule| {
        let footing = Footing::new(rule, plot.column(HERE), mover.abilities, z);
        footing.landing(plot.column(THERE)).map(|landing| landing.z)
    })
}

#[test]
fn the_baked_rule_picks_the_floor_nearest_the_base_of_what_the_mover_stands_on() {
    // The mover is at 20, on a block that rises from 0.
    let plot = from(grass(0), &[block(0, 20)]).with(THERE, grass(0), &[floor(20)]);
    assert_eq!(landings(plot, WALKER, 20), [Some(20), Some(0)]);
}

#[test]
fn the_baked_rule_lets_a_fish_take_its_footing_from_a_dry_stair() {
    // From the stair it reaches 10 + 2, and with no footing only 5 + 2.
    let plot = from(grass(0), &[stair(0, 10)]).with(THERE, sea(10), &[]);
    assert_eq!(landings(plot, FISH, 5), [None, Some(10)]);
}
