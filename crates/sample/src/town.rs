//! The sample's buildings, and the houses and boats that can be placed on it.

use std::{collections::BTreeMap, sync::Arc};

use swb_rules::{Cell, Design, ItemId, MultiId, Part};

use crate::{Sample, tiles};

const STOREY: i16 = 20;

/// A building whose north-west corner is at (0, 0).
struct Building {
    width: i16,
    depth: i16,
    storeys: i16,
    /// The gap in the ground floor's wall.
    doorway: Option<(i16, i16)>,
}

impl Building {
    fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        for storey in 0..self.storeys {
            for (dx, dy) in (0..self.depth).flat_map(|dy| (0..self.width).map(move |dx| (dx, dy))) {
                let mut add = |id: ItemId, dz: i16| parts.push(Part { id, dx, dy, dz: storey * STOREY + dz });
                // Each flight climbs eastward along the north wall, a row further in than the one below.
                let is_flight_of = |storey: i16| dy == 1 + storey && (2..6).contains(&dx);
                let is_edge = dx == 0 || dy == 0 || dx == self.width - 1 || dy == self.depth - 1;
                if is_edge && !(storey == 0 && self.doorway == Some((dx, dy))) {
                    add(tiles::WALL, 0);
                } else if storey == 0 || !is_flight_of(storey - 1) {
                    add(tiles::FLOOR, 0);
                }
                if storey + 1 < self.storeys && is_flight_of(storey) {
                    add(tiles::STAIR, (dx - 2) * 5);
                }
            }
        }
        parts
    }
}

pub(crate) fn build(world: &mut Sample) {
    let building = |width, depth, storeys, doorway| Building { width, depth, storeys, doorway };
    let inn = (Cell::new(84, 116), building(12, 10, 2, Some((6, 9))));
    let tower = (Cell::new(104, 117), building(9, 9, 3, Some((4, 8))));
    let cottage = (Cell::new(120, 119), building(8, 7, 1, Some((3, 6))));
    let warehouse = (Cell::new(108, 137), building(14, 10, 1, Some((2, 0))));
    let shop = (Cell::new(82, 135), building(9, 8, 2, Some((7, 0))));
    let sealed_vault = (Cell::new(84, 150), building(6, 6, 1, None));
    for (corner, building) in [inn, tower, cottage, warehouse, shop, sealed_vault] {
        for part in building.parts() {
            world.add_static(corner.offset(part.dx.into(), part.dy.into()), part.id, part.dz as i8);
        }
    }
}

/// A boat that heads north (0) and east (1), and houses of one storey (100) and two (101).
pub(crate) fn designs() -> BTreeMap<MultiId, Arc<Design>> {
    let boat = |half_width: i16, half_length: i16| {
        let cells = (-half_length..=half_length).flat_map(|dy| (-half_width..=half_width).map(move |dx| (dx, dy)));
        let part = |(dx, dy): (i16, i16)| {
            let is_rail = dx.abs() == half_width || dy.abs() == half_length;
            Part { id: if is_rail { tiles::FENCE } else { tiles::DECK }, dx, dy, dz: 0 }
        };
        cells.map(part).collect()
    };
    let house = |storeys| {
        let parts = Building { width: 9, depth: 9, storeys, doorway: Some((4, 8)) }.parts();
        parts.into_iter().map(|part| Part { dx: part.dx - 4, dy: part.dy - 4, dz: part.dz + 2, ..part }).collect()
    };
    [(0, boat(2, 5)), (1, boat(5, 2)), (100, house(1)), (101, house(2))]
        .into_iter()
        .map(|(id, parts)| (MultiId::new(id), Arc::new(Design::new(parts))))
        .collect()
}
