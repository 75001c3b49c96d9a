//! Walks towards the goal as if the ground were open, with no detour.
//!
//! No route can be cheaper than such a walk, and it succeeds for most short requests, which then need no search.

use swb_rules::{Area, Direction};
use swb_runtime::Query;

use crate::{Request, Step, source::Source};

/// The direction to take, by the sign of the distance left in y and then in x. The middle entry is never used.
const HEADINGS: [[Direction; 3]; 3] = [
    [Direction::NorthWest, Direction::North, Direction::NorthEast],
    [Direction::West, Direction::North, Direction::East],
    [Direction::SouthWest, Direction::South, Direction::SouthEast],
];

/// Puts the walk in `route`, and says whether it reaches the goal in at most `most` steps.
///
/// The walk is a mixture of one straight direction and one diagonal. It fails as soon as both are blocked.
pub(crate) fn walk(
    source: &mut impl Source,
    query: &mut Query,
    request: &Request,
    target: Area,
    most: u32,
    route: &mut Vec<Step>,
) -> bool {
    let mut at = request.start;
    let dx = at.x.clamp(target.first.x, target.last.x) - at.x;
    let dy = at.y.clamp(target.first.y, target.last.y) - at.y;
    let heading = |dx: i32, dy: i32| HEADINGS[(dy.signum() + 1) as usize][(dx.signum() + 1) as usize];
    let ways = [if dx.abs() > dy.abs() { heading(dx, 0) } else { heading(0, dy) }, heading(dx, dy)];
    let mut left = [dx.abs().abs_diff(dy.abs()), dx.abs().min(dy.abs()) as u32];
    route.clear();
    if left[0] + left[1] > most {
        return false;
    }
    for _ in 0..left[0] + left[1] {
        source.prepare(at.cell(), 1);
        let steps = request.steps(source.world(), query, at);
        // Take the direction that has more steps left, so that both stay available for as long as possible.
        let usable = [0, 1].map(|way| left[way] * u32::from(steps.open().contains(ways[way])));
        if usable[0] | usable[1] == 0 {
            return false;
        }
        let way = usize::from(usable[1] > usable[0]);
        left[way] -= 1;
        at = at.cell().neighbour(ways[way]).at(steps.heights()[ways[way].index()]);
        route.push(Step { direction: ways[way], to: at });
    }
    request.goal.is_met(at)
}
