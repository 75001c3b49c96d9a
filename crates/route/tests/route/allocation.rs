//! Warm queries allocate nothing, and a warm search only its route.

use allocation_counter::measure;
use swb_route::{Outcome, Search};
use swb_rules::sight::eyes;
use swb_runtime::Query;

use crate::cheapest::{request, setting};

#[test]
fn warm_queries_allocate_nothing_and_a_warm_search_only_its_route() {
    let (mut query, mut search) = (Query::new(), Search::new());
    for seed in 1..6 {
        let (world, mut rng) = setting(seed);
        let requests: Vec<_> = (0..40).map(|_| request(&world, &mut rng)).collect();
        let mut pass = || {
            let mut routes = 0;
            for &request in &requests {
                let near = request.start.cell().offset(9, -5).at(request.start.z);
                query.lookup(&world, request.start);
                query.steps(&world, request.start, request.mover);
                query.has_sight(&world, eyes(request.start), eyes(near));
                let outcome = search.run(&world, &mut query, request);
                routes += u64::from(matches!(outcome, Outcome::Found(route) if !route.steps().is_empty()));
            }
            routes
        };
        let routes = pass();
        assert_eq!(measure(|| _ = pass()).count_total, routes, "seed {seed}");
    }
}
