//! Searches with bounds or a greatest cost.

use fastrand::Rng;
use swb_route::{Goal, Outcome, Request, Search, SearchProgress};
use swb_rules::{Area, Cell, Mover, Position};
use swb_runtime::Query;
use swb_sample::tiles;

use crate::{
    cheapest,
    cheapest::{assert_true, request, scatter, setting},
    meadow,
    slices::finish,
    unbaked,
};

/// Perhaps bounds that lie close round the two ends or cut one off, and perhaps a greatest cost.
pub fn limited(mut request: Request, rng: &mut Rng) -> Request {
    if rng.bool() {
        let ends = Area::around(request.start.cell(), 0).joined(Area::around(request.goal.position().cell(), 0));
        let mut margin = || rng.i32(-1..6);
        let (first, last) = (ends.first.offset(-margin(), -margin()), ends.last.offset(margin(), margin()));
        request = request.with_bounds(Area { first, last });
    }
    if rng.bool() { request.with_max_cost(rng.u32(..700)) } else { request }
}

#[test]
fn the_cost_is_that_of_a_plain_dijkstra_with_the_same_limits() {
    let (mut query, mut search, mut found, mut changed) = (Query::new(), Search::new(), 0, 0);
    for seed in 200..225 {
        let (mut world, mut rng) = setting(seed);
        for _ in 0..12 {
            let free = request(&world, &mut rng);
            let request = limited(free, &mut rng);
            found += usize::from(assert_true(&world, request, &search.run(&world, &mut query, request)));
            changed += usize::from(cheapest(&world, request) != cheapest(&world, free));

            search.start(request);
            let outcome = finish(&mut world, &mut search, 25, |world, _| scatter(world, &mut rng));
            assert_true(&world, request, &outcome);
        }
    }
    assert!(found > 35 && changed > 18, "{found} found, {changed} changed by a limit");
}

#[test]
fn a_limit_that_the_route_just_meets_allows_it() {
    let mut sample = meadow(64);
    (0..20).for_each(|y| sample.add_static(Cell::new(30, y), tiles::WALL, 0));
    let (world, mut query, mut search) = (unbaked(&sample), Query::new(), Search::new());
    let request = Request::new(Position::new(29, 10, 0), Goal::at(Position::new(31, 10, 0)), Mover::PLAYER);
    let down_to = |y| request.with_bounds(Area { first: Cell::new(29, 10), last: Cell::new(31, y) });
    let mut cost = |request| match search.run(&world, &mut query, request) {
        Outcome::Found(route) => Some(route.cost()),
        Outcome::Unreachable => None,
        Outcome::GaveUp(_) => panic!("gave up on {request:?}"),
    };
    assert_eq!([cost(request.with_max_cost(220)), cost(request.with_max_cost(219))], [Some(220), None]);
    assert_eq!([cost(down_to(20)), cost(down_to(19)), cost(down_to(9))], [Some(220), None, None]);
}

#[test]
fn a_poll_tells_an_idle_search_from_an_unfinished_one() {
    let (world, mut query, mut search) = (unbaked(&meadow(64)), Query::new(), Search::new());
    assert_eq!(search.poll(&world, &mut query, 100), SearchProgress::Idle);
    search.start(Request::new(Position::new(1, 1, 0), Goal::at(Position::new(40, 1, 0)), Mover::PLAYER));
    assert_eq!(search.poll(&world, &mut query, 5), SearchProgress::Unfinished);
    assert!(matches!(search.poll(&world, &mut query, 100), SearchProgress::Done(Outcome::Found(_))));
    assert_eq!(search.poll(&world, &mut query, 100), SearchProgress::Idle);
}
