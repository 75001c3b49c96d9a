//! The places of a query: the height to take where none was given, how reports write a position, and what to say when
//! nobody can stand there or get there.

use swb_shard::{Enclosure, Goal, Mover, PlaceFault, Position, Query, RouteEnd, World, check_place, json::Place};

use crate::inspection::describe_tile;

/// With no height given and no place to stand, the ground's level is taken, so that a batch still gets its answer.
pub fn position(world: &World, query: &mut Query, place: Place, mover: Mover) -> Position {
    place
        .position(world, query, mover)
        .unwrap_or_else(|| place.cell.at(query.column(world, place.cell).ground.mid.into()))
}

/// A position as JSON reports give it.
pub fn coordinates(Position { x, y, z }: Position) -> [i32; 3] {
    [x, y, z.into()]
}

/// [`coordinates`], for each of several.
pub fn positions(positions: impl IntoIterator<Item = Position>) -> Vec<[i32; 3]> {
    positions.into_iter().map(coordinates).collect()
}

/// What is wrong with a start, if anything is.
pub fn start_fault(world: &World, query: &mut Query, start: Position, mover: Mover) -> Option<String> {
    describe_fault(world, query, "start", start, mover)
}

/// What is wrong with a goal's own cell, if no route could end on it.
pub fn goal_fault(world: &World, query: &mut Query, goal: Goal, mover: Mover) -> Option<String> {
    let at = goal.position();
    let can_end = query.standing_heights(world, at.cell(), mover).into_iter().any(|z| goal.is_met(at.cell().at(z)));
    if can_end { None } else { describe_fault(world, query, "goal", at, mover) }
}

pub fn off_map(world: &World, role: &str, at: Position) -> String {
    format!("the {role} {at} is off the map, which is {}", world.size())
}

/// Which end is shut in, and with how much room.
pub fn describe_enclosure(Enclosure { end, size, .. }: Enclosure) -> String {
    match end {
        RouteEnd::Start => format!("the start is enclosed: only {size} position(s) can be reached from it"),
        RouteEnd::Goal => format!("the goal is enclosed: it can be reached from only {size} position(s)"),
    }
}

fn describe_fault(world: &World, query: &mut Query, role: &str, at: Position, mover: Mover) -> Option<String> {
    const NEARBY: u8 = 8;
    let what = match check_place(world, at, mover).err()? {
        PlaceFault::OffMap => return Some(off_map(world, role, at)),
        PlaceFault::Inside(tile) => format!("is inside {}", describe_tile(tile, world.tiles())),
        _ => "has no floor at that height".into(),
    };
    let heights: Vec<_> = query.standing_heights(world, at.cell(), mover).iter().map(i16::to_string).collect();
    let instead = if heights.is_empty() {
        let nearest = query.nearest_place(world, at, mover, NEARBY).map(|near| format!(", and the nearest is {near}"));
        format!("the cell has no place to stand{}", nearest.unwrap_or_default())
    } else {
        format!("the cell can be stood on at z {}", heights.join(", "))
    };
    Some(format!("the {role} {at} {what}; {instead}"))
}
