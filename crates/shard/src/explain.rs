//! Why a step is blocked, and why a place cannot be stood on, as data.

use swb_rules::{
    BODY_HEIGHT, Direction, Ground, Mover, Position, Surroundings, Tile,
    live::{self, Blocked},
    step::{Refusal, obstruction, resting_heights},
};
use swb_runtime::{BarrierKind, Serial, World};

/// The one thing that best explains a blocked step.
///
/// A cell can offer several heights, each refused for its own reason. This is the reason for the offer nearest the
/// mover's height. In each case `floor` is the tile that makes the offer, or `None` for the ground.
#[derive(Debug, Clone, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Obstacle {
    /// The next cell is not on the map.
    OffMap,
    /// A mobile is in the way.
    Mobile,
    /// The step is diagonal, and these steps beside it are blocked.
    Corner(Vec<(Direction, Obstacle)>),
    /// The next cell offers nothing on this storey, and its ground does not carry this mover.
    Ground(Ground),
    /// To land at `z` takes a climb to `edge`, and `limit` is the most that the mover can climb to.
    TooHigh { floor: Option<Tile>, z: i32, edge: i32, limit: i32 },
    /// The floor at `z` is under the ground.
    Buried { floor: Option<Tile>, z: i32 },
    /// A tile is where the body would be if it landed at `z`.
    NoRoom { tile: Tile, z: i32 },
    /// The door with this serial of the server's is locked. A host's own solid barrier counts as one.
    LockedDoor(Serial),
    /// The house with this serial of the server's keeps the mover out. So does any other barrier of a host's.
    PrivateHouse(Serial),
}

/// The height at which a step lands, exactly as [`Query::step`](crate::Query::step) has it, or what blocks it.
pub fn explain_step(world: &World, from: Position, direction: Direction, mover: Mover) -> Result<i16, Obstacle> {
    let plain = &mut world.plain();
    let barriers = |way, z| world.scene().barriers_against(from, from.cell().neighbour(way).at(z), mover);
    let z = explain(plain, from, direction, mover)?;
    if let Some(barrier) = barriers(direction, z).find(|barrier| barrier.ways.contains(direction)) {
        let is_door = barrier.kind == BarrierKind::Solid;
        return Err(if is_door {
            Obstacle::LockedDoor(barrier.serial)
        } else {
            Obstacle::PrivateHouse(barrier.serial)
        });
    }
    // A locked door is also a wall beside a diagonal step.
    let blocked_side = |side| match explain(plain, from, side, mover) {
        Ok(z) => {
            barriers(side, z).find(|it| it.kind == BarrierKind::Solid).map(|it| (side, Obstacle::LockedDoor(it.serial)))
        }
        Err(obstacle) => Some((side, obstacle)),
    };
    let sides = [direction.turned(-1), direction.turned(1)].into_iter().filter(|_| direction.is_diagonal());
    let blocked: Vec<_> = sides.filter_map(blocked_side).collect();
    if blocked.len() < if mover.needs_both_corners() { 1 } else { 2 } { Ok(z) } else { Err(Obstacle::Corner(blocked)) }
}

fn explain(world: &mut impl Surroundings, from: Position, direction: Direction, mover: Mover) -> Result<i16, Obstacle> {
    live::step(world, from, direction, mover).map_err(|blocked| match blocked {
        Blocked::OffMap => Obstacle::OffMap,
        Blocked::Mobile => Obstacle::Mobile,
        Blocked::NoLanding => nearest_refusal(world, from, direction, mover),
        Blocked::Corner(_) => {
            let sides = [direction.turned(-1), direction.turned(1)].into_iter();
            Obstacle::Corner(sides.filter_map(|side| Some((side, explain(world, from, side, mover).err()?))).collect())
        }
    })
}

fn nearest_refusal(world: &mut impl Surroundings, from: Position, direction: Direction, mover: Mover) -> Obstacle {
    let footing = live::footing(world, from, mover);
    let column = world.column(from.cell().neighbour(direction));
    let distance = |height: i32| (height - i32::from(from.z)).abs();
    let nearest = footing.offers(column).min_by_key(|offer| (distance(offer.height), offer.height));
    let Some((offer, refusal)) = nearest.and_then(|offer| Some((offer, offer.refusal?))) else {
        return Obstacle::Ground(column.ground);
    };
    // Beside water under a high bridge, it is the water that stops a walker.
    let is_other_storey = distance(offer.height) >= BODY_HEIGHT.max(distance(column.ground.mid.into()) + 1);
    let (floor, z) = (offer.tile, offer.height);
    match refusal {
        _ if is_other_storey && !column.ground.carries(footing.abilities) => Obstacle::Ground(column.ground),
        Refusal::TooHigh { edge, limit } => Obstacle::TooHigh { floor, z, edge, limit },
        Refusal::Buried => Obstacle::Buried { floor, z },
        Refusal::NoRoom(tile) => Obstacle::NoRoom { tile, z },
    }
}

/// Why a mover cannot stand at a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlaceFault {
    /// The cell is not on the map.
    OffMap,
    /// The body would be inside this tile, such as a wall.
    Inside(Tile),
    /// Nothing carries this mover at that height.
    NoFloor,
}

/// Whether a mover can stand at exactly this position, other mobiles aside.
///
/// The rules take a step from any position, so a query from a faulty one has an answer too: most often a puzzling one.
pub fn check_place(world: &World, at: Position, mover: Mover) -> Result<(), PlaceFault> {
    if !world.size().contains(at.cell()) {
        return Err(PlaceFault::OffMap);
    }
    let (mut plain, abilities, feet) = (world.plain(), mover.abilities_on(world.map()), i32::from(at.z));
    let column = plain.column(at.cell());
    if resting_heights(column, abilities).any(|z| z == at.z) {
        return Ok(());
    }
    // A floor that cuts through the body only shows that the height is wrong.
    let wall = obstruction(column, abilities, feet, feet + BODY_HEIGHT).filter(|tile| !tile.is_floor());
    Err(wall.map_or(PlaceFault::NoFloor, PlaceFault::Inside))
}
