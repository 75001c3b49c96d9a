//! Opening doors and destroying clutter.

use swb_rules::{Area, Direction, Position, Traits};

use crate::{Clearance, EventKind, Obstacle, Quirks, turn::Turn};

impl Turn<'_> {
    /// `Later` if anything is still to be cleared, else `Done` if anything was.
    pub(super) fn clear_way(&mut self, direction: Direction) -> Clearance {
        let Some(map) = self.me.map else { return Clearance::Refused };
        let mut overall = Clearance::Refused;
        for obstacle in self.obstacles(direction) {
            let clearance = self.host.clear_way(self.me.serial, map, obstacle);
            if clearance == Clearance::Refused {
                continue;
            }
            self.emit(match obstacle {
                Obstacle::Door(item) => EventKind::OpenedDoor(item),
                Obstacle::Clutter(item) => EventKind::DestroyedObstacle(item),
            });
            if overall != Clearance::Later {
                overall = clearance;
            }
        }
        overall
    }

    pub(super) fn is_door_at(&self, place: Position) -> bool {
        self.world().is_some_and(|world| {
            let mut tiles = world.scene().items_at(place.cell()).map(|(_, item)| item.tile(world.tiles()));
            tiles.any(|tile| tile.is_door() && tile.is_level_with(place.z))
        })
    }

    fn obstacles(&self, direction: Direction) -> Vec<Obstacle> {
        let (opens, destroys) = (self.me.profile.opens_doors(), self.me.profile.has(Quirks::DESTROYS_CLUTTER));
        let ahead = self.cell().neighbour(direction);
        let reach = Area::around(ahead, destroys.into()).overlap(Area::around(self.cell(), 1));
        let (Some(world), Some(reach)) = (self.world(), reach) else { return Vec::new() };
        let items = reach.cells().flat_map(|cell| world.scene().items_at(cell));
        let obstacles = items.filter_map(|(serial, item)| {
            let tile = item.tile(world.tiles());
            if !tile.is_level_with(self.me.position.z) {
                None
            } else if opens && tile.is_door() && item.position.cell() == ahead {
                Some(Obstacle::Door(serial))
            } else {
                (destroys && item.movable && tile.is(Traits::IMPASSABLE)).then_some(Obstacle::Clutter(serial))
            }
        });
        obstacles.collect()
    }
}
