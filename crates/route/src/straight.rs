//! Tries the way that open ground would give. Most short routes are such, and none can be cheaper.

use swb_rules::{Area, Direction};
use swb_runtime::{Query, World};

use crate::{Request, Step};

/// By the signs of the change in y and in x. The middle one is never taken.
const HEADINGS: [[Direction; 3]; 3] = [
    [Direction::NorthWest, Direction::North, Direction::NorthEast],
    [Direction::West, Direction::North, Direction::East],
    [Direction::SouthWest, Direction::South, Direction::SouthEast],
];

/// Fills `route` and says whether it meets the goal. It never goes back on a step, and takes no more than `most`.
pub(crate) fn walk(
    world: &World,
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
        let steps = request.steps(world, query, at);
        // Spending the way that has more steps left keeps a choice for longest.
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
