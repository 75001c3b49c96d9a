//! The route between two places that the user has picked, or why there is none.

use std::sync::Mutex;

use serde::Serialize;
use swb_rules::{BODY_HEIGHT, Traits};
use swb_shard::{Goal, Mover, Outcome, Position, Query, Request, Route, RouteEnd, Search, World};

use super::{
    http::{Code, Refusal},
    lock,
    open_map::OpenMap,
};
use crate::{
    places::{self, coordinates, positions},
    replay_report::Ending,
};

/// A search may expand so many positions, which bounds its time and memory. If a cheapest route takes more, the graph
/// gives one that is nearly so.
const BUDGET: u32 = 300_000;
const CACHE_BYTES: usize = 16_000_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Journey {
    outcome: Ending,
    start: [i32; 3],
    goal: [i32; 3],
    cost: u32,
    is_cheapest: bool,
    /// From the start to the goal, if there is a route.
    positions: Vec<[i32; 3]>,
    floor_changes: Vec<FloorChange>,
    /// Why there is no route, or what is wrong with an end.
    reasons: Vec<String>,
    /// The end that is shut in, if one is.
    enclosed: Option<[i32; 3]>,
}

#[derive(Serialize)]
struct FloorChange {
    from: i16,
    /// The first position on the new floor.
    at: [i32; 3],
}

impl Journey {
    pub fn find(map: &OpenMap, start: Position, end: Position, mover: Mover) -> Result<Self, Refusal> {
        // Searches take turns, so that their memory does not add up.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = lock(&TURN);
        let (world, goal, mut search) = (&*map.world, Goal::at(end), Search::new());
        let query = &mut Query::with_cache_limit(CACHE_BYTES);
        let goal_fault = places::goal_fault(world, query, goal, mover);
        let mut reasons = Vec::from_iter(places::start_fault(world, query, start, mover));
        let (mut outcome, mut is_cheapest, mut enclosed) = (Outcome::Unreachable, true, None);

        let is_reachable = map.ready_regions(mover).and_then(|it| it.graph.reach(world, query, start, goal).ok());
        if goal_fault.is_none() && is_reachable != Some(false) {
            outcome = search.run(world, query, Request::new(start, goal, mover).with_budget(BUDGET));
        }
        if goal_fault.is_none() && !matches!(outcome, Outcome::Found(_)) {
            let failed = |error: swb_shard::GraphError| Refusal(Code::Conflict, error.to_string());
            let regions = match map.regions(mover) {
                // Without a graph, the plain search has the last word.
                Err(Refusal(Code::Conflict, why)) => {
                    reasons.push(why);
                    return Ok(Self { reasons, ..Self::of(world, query, start, end, &outcome) });
                }
                regions => regions?,
            };
            let graph = &regions.graph;
            if let Some(enclosure) = graph.enclosure(world, query, start, goal).map_err(failed)? {
                outcome = Outcome::Unreachable;
                enclosed = Some(coordinates(if enclosure.end == RouteEnd::Start { start } else { end }));
                reasons.push(places::describe_enclosure(enclosure));
            } else if outcome == Outcome::Unreachable {
                reasons.push("mobiles stand in every way there".into());
            } else {
                let request = Request::fast(start, goal, mover).with_budget(4 * BUDGET);
                (outcome, is_cheapest) = (search.run_with(graph, world, query, request).map_err(failed)?, false);
            }
        }
        reasons.extend(goal_fault);
        Ok(Self { is_cheapest, reasons, enclosed, ..Self::of(world, query, start, end, &outcome) })
    }

    fn of(world: &World, query: &mut Query, start: Position, end: Position, outcome: &Outcome) -> Self {
        let route = if let Outcome::Found(route) = outcome { Some(route) } else { None };
        Self {
            outcome: Ending::of(outcome),
            start: coordinates(start),
            goal: coordinates(end),
            cost: route.map_or(0, Route::cost),
            is_cheapest: true,
            positions: positions(route.into_iter().flat_map(visited)),
            floor_changes: route.map(|route| floor_changes(world, query, route)).unwrap_or_default(),
            reasons: Vec::new(),
            enclosed: None,
        }
    }
}

fn visited(route: &Route) -> impl Iterator<Item = Position> {
    std::iter::once(route.start()).chain(route.steps().iter().map(|step| step.to))
}

/// A route changes floor when stairs or a drop take it a body's height up or down. A hillside is no change of floor.
fn floor_changes(world: &World, query: &mut Query, route: &Route) -> Vec<FloorChange> {
    let (mut changes, mut level) = (Vec::new(), route.start().z);
    for at in visited(route) {
        let column = query.column(world, at.cell());
        let is_on_stairs = column.tiles.iter().any(|tile| tile.is(Traits::BRIDGE) && tile.stand() == i32::from(at.z));
        if i32::from(at.z.abs_diff(level)) >= BODY_HEIGHT && (!is_on_stairs || at == route.end()) {
            changes.push(FloorChange { from: level, at: coordinates(at) });
            level = at.z;
        } else if at.z == i16::from(column.ground.mid) {
            level = at.z;
        }
    }
    changes
}
