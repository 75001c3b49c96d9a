//! Opening doors and destroying clutter.

use swb_rules::{Area, BODY_HEIGHT, Direction, Origin, Traits};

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

    fn obstacles(&self, direction: Direction) -> Vec<Obstacle> {
        let (opens, destroys) = (self.me.profile.opens_doors(), self.me.profile.has(Quirks::DESTROYS_CLUTTER));
        let ahead = self.cell().neighbour(direction);
        let reach = Area::around(ahead, destroys.into()).overlap(Area::around(self.cell(), 1));
        let (Some(world), Some(reach)) = (self.world(), reach) else { return Vec::new() };
        let feet = i32::from(self.me.position.z);
        let items = reach.cells().flat_map(|cell| world.scene().items_at(cell));
        let obstacles = items.filter_map(|(serial, item)| {
            let origin = Origin::Item { movable: item.movable, visible: item.visible };
            let tile = world.tiles().tile(item.id, item.position.z, origin);
            if tile.top() <= feet || i32::from(tile.z) >= feet + BODY_HEIGHT {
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
