//! The live rule in full: a step with its corners and the mobiles in its way.

use crate::{
    Cell, Direction, Mover, Position, Surroundings,
    step::{Footing, Rule},
};

/// A mobile is in the way of a landing that is less than this far above or below it.
pub const MOBILE_CLEARANCE: u16 = 15;

/// Why a step is refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blocked {
    /// The destination is not on the map.
    OffMap,
    /// The destination has no height at which the mover can land.
    NoLanding,
    /// A mobile is in the way on the destination.
    Mobile,
    /// The step is diagonal, and there is no landing in this direction beside it.
    Corner(Direction),
}

/// The height at which a step lands, by the rule that the server enforces.
pub fn step(world: &mut dyn Surroundings, from: Position, direction: Direction, mover: Mover) -> Result<i16, Blocked> {
    judge(world, from, direction, mover, mover.is_stopped_by_mobiles())
}

/// A step as part of a route to `goal`. Mobiles do not stop a step onto the goal's cell; on any other cell that the
/// route enters they stop every living mover.
pub fn route_step(
    world: &mut dyn Surroundings,
    from: Position,
    direction: Direction,
    mover: Mover,
    goal: Cell,
) -> Result<i16, Blocked> {
    let to = from.cell().neighbour(direction);
    if to == goal {
        return judge(world, from, direction, mover, false);
    }
    let z = step(world, from, direction, mover)?;
    if !mover.dead && world.is_occupied(to.at(z)) { Err(Blocked::Mobile) } else { Ok(z) }
}

/// The footing from which the live rule takes a step.
pub fn footing(world: &mut dyn Surroundings, from: Position, mover: Mover) -> Footing {
    let abilities = mover.abilities_on(world.map());
    Footing::new(Rule::Live, world.column(from.cell()), abilities, from.z)
}

/// The step itself. `mobiles_block` says whether other mobiles can be in its way.
fn judge(
    world: &mut dyn Surroundings,
    from: Position,
    direction: Direction,
    mover: Mover,
    mobiles_block: bool,
) -> Result<i16, Blocked> {
    let footing = footing(world, from, mover);
    let mut land = |direction| {
        let cell = from.cell().neighbour(direction);
        if !world.size().contains(cell) {
            return Err(Blocked::OffMap);
        }
        let landing = footing.landing(world.column(cell)).ok_or(Blocked::NoLanding)?;
        if mobiles_block && landing.minds_mobiles && world.is_occupied(cell.at(landing.z)) {
            return Err(Blocked::Mobile);
        }
        Ok(landing.z)
    };
    let z = land(direction)?;
    if direction.is_diagonal() {
        let (left, right) = (direction.turned(-1), direction.turned(1));
        // The left side can settle it alone. Otherwise the right side must have a landing.
        match (land(left).is_ok(), mover.needs_both_corners()) {
            (true, false) => {}
            (false, true) => return Err(Blocked::Corner(left)),
            _ => _ = land(right).map_err(|_| Blocked::Corner(right))?,
        }
    }
    Ok(z)
}
