//! Opening doors and destroying clutter.

use swb_rules::{Area, Direction, Position, Traits};

use crate::{
    turn::Turn,
    values::{Clearance, EventKind, Obstacle, Quirks},
};

/// Asks the host to remove each obstacle to a step. Returns `Later` if any is still to be removed, `Done` if any is
/// gone, and otherwise `Refused`.
pub(super) fn clear_way(turn: &mut Turn, direction: Direction) -> Clearance {
    let Some(map) = turn.me.map else { return Clearance::Refused };
    let mut overall = Clearance::Refused;
    for obstacle in obstacles(turn, direction) {
        let clearance = turn.host.clear_way(turn.me.serial, map, obstacle);
        if clearance == Clearance::Refused {
            continue;
        }
        turn.emit(match obstacle {
            Obstacle::Door(item) => EventKind::OpenedDoor(item),
            Obstacle::Clutter(item) => EventKind::DestroyedObstacle(item),
        });
        if overall != Clearance::Later {
            overall = clearance;
        }
    }
    overall
}

pub(super) fn is_door_at(turn: &Turn, place: Position) -> bool {
    turn.world().is_some_and(|world| {
        let mut tiles = world.scene().items_at(place.cell()).map(|(_, item)| item.tile(world.tiles()));
        tiles.any(|tile| tile.is_door() && tile.is_level_with(place.z))
    })
}

/// The items in the way of a step that this creature can open or destroy.
fn obstacles(turn: &Turn, direction: Direction) -> Vec<Obstacle> {
    let (opens, destroys) = (turn.me.profile.opens_doors(), turn.me.profile.has(Quirks::DESTROYS_CLUTTER));
    let ahead = turn.cell().neighbour(direction);
    let reach = Area::around(ahead, destroys.into()).overlap(Area::around(turn.cell(), 1));
    let (Some(world), Some(reach)) = (turn.world(), reach) else { return Vec::new() };
    let items = reach.cells().flat_map(|cell| world.scene().items_at(cell));
    let obstacles = items.filter_map(|(serial, item)| {
        let tile = item.tile(world.tiles());
        if !tile.is_level_with(turn.me.position.z) {
            None
        } else if opens && tile.is_door() && item.position.cell() == ahead {
            Some(Obstacle::Door(serial))
        } else {
            (destroys && item.movable && tile.is(Traits::IMPASSABLE)).then_some(Obstacle::Clutter(serial))
        }
    });
    obstacles.collect()
}
