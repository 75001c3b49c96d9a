//! The route between two places that the user has picked, or why there is none.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use swb_rules::{BODY_HEIGHT, Traits};
use swb_shard::{Goal, Mover, NoRoute, Outcome, Plan, Planner, Position, Query, Request, Route, RouteEnd, World};

use crate::{
    http::{Code, HttpError},
    jobs::lock,
    open_map::{OpenMap, Regions},
    report::{CACHE_BYTES, RouteReport, SEARCH_BUDGET, coordinates, goal_fault, start_fault},
};

pub fn journey(map: &OpenMap, start: Position, end: Position, mover: Mover) -> Result<Value, HttpError> {
    // Searches take turns, so that their memory does not add up.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = lock(&TURN);
    let (world, request) = (&*map.world, Request::new(start, Goal::at(end), mover).with_budget(SEARCH_BUDGET));
    let query = &mut Query::with_cache_limit(CACHE_BYTES);
    let (mut faults, bad_goal) =
        (Vec::from_iter(start_fault(world, query, start, mover)), goal_fault(world, query, request.goal, mover));
    let mut plan_with = |regions: Option<Arc<Regions>>| {
        let mut planner = Planner::with_graph(regions.map(|regions| Arc::clone(&regions.graph)));
        planner.plan(world, query, request).map_err(|error| HttpError(Code::Conflict, error.to_string()))
    };
    let no_search = Plan { outcome: Outcome::Unreachable, is_cheapest: true, reason: None };
    let mut plan = if bad_goal.is_none() { plan_with(map.ready_regions(mover))? } else { no_search };
    if plan.reason == Some(NoRoute::NeedsGraph) {
        match map.regions(mover) {
            // Without a graph, the plain search has the last word.
            Err(HttpError(Code::Conflict, why)) => faults.push(why),
            regions => plan = plan_with(Some(regions?))?,
        }
    }
    let enclosure = if let Some(NoRoute::Enclosed(enclosure)) = plan.reason { Some(enclosure) } else { None };
    faults.extend(bad_goal);
    let route = if let Outcome::Found(route) = &plan.outcome { Some(route) } else { None };
    let report = RouteReport::new(&request, &plan.outcome, 0, faults);
    let visited = route.and(report.positions).map(|steps| [vec![report.start], steps].concat());
    Ok(json!({
        "outcome": report.outcome, "start": report.start, "goal": report.goal, "reasons": report.faults,
        "cost": route.map_or(0, Route::cost), "isCheapest": plan.is_cheapest, "positions": visited.unwrap_or_default(),
        "floorChanges": route.map(|route| floor_changes(world, query, route)).unwrap_or_default(),
        "enclosure": enclosure.map(|it| {
            let (end, at) = if it.end == RouteEnd::Start { ("start", report.start) } else { ("goal", report.goal) };
            json!({ "end": end, "at": at, "size": it.size })
        }),
    }))
}

/// A route changes floor when stairs or a drop take it a body's height up or down. A hillside is no change of floor.
fn floor_changes(world: &World, query: &mut Query, route: &Route) -> Vec<Value> {
    let (mut changes, mut level) = (Vec::new(), route.start().z);
    for at in route.steps().iter().map(|step| step.to) {
        let column = query.column(world, at.cell());
        let is_on_stairs = column.tiles.iter().any(|tile| tile.is(Traits::BRIDGE) && tile.stand() == i32::from(at.z));
        if i32::from(at.z.abs_diff(level)) >= BODY_HEIGHT && (!is_on_stairs || at == route.end()) {
            changes.push(json!({ "from": level, "at": coordinates(at) }));
            level = at.z;
        } else if at.z == i16::from(column.ground.mid) {
            level = at.z;
        }
    }
    changes
}
