//! The island behind `--sample`: a coast, hills, a forest, and a river with a bridge into town.

use swb_rules::{Cell, Land, MapSize};

use crate::{Sample, tiles, town};

const SIZE: MapSize = MapSize::new(256, 224);
const SEA_LEVEL: i8 = -5;

/// The row along which the road runs, from the town over the bridge.
pub(crate) const ROAD: i32 = 130;

/// A map of 256 x 224 cells, the same on every machine. The town's square is at (100, 130, 0).
pub fn island() -> Sample {
    let mut world = Sample::flat(SIZE);
    for cell in SIZE.cells() {
        let land = land_at(cell);
        world.set_land(cell, land);
        let on_road = (cell.y - ROAD).abs() <= 1;
        if land.id == tiles::RIVERBED || (land.id != tiles::SEA && river_distance(cell) <= 3) {
            world.add_static(cell, tiles::WATER, SEA_LEVEL);
        }
        if on_road && river_distance(cell) <= 4 {
            world.add_static(cell, tiles::FLOOR, 0);
        }
        let is_wooded = noise(cell, 24, 3) + 0.9 * hump(cell, Cell::new(190, 140), 45.0) > 0.85;
        if land.id == tiles::GRASS && is_wooded && town_distance(cell) > 4 && random(cell, 4) < 0.2 {
            world.add_static(cell, tiles::TREE, land.z);
        }
    }
    town::build(&mut world);
    world.designs = town::designs();
    world
}

fn land_at(cell: Cell) -> Land {
    let islet = 0.6 * hump(cell, Cell::new(30, 196), 16.0);
    let inland = hump(cell, Cell::new(128, 110), 125.0).max(islet) + 0.22 * noise(cell, 20, 1) - 0.45;
    if inland < 0.0 {
        return Land { id: tiles::SEA, z: SEA_LEVEL };
    }
    if river_distance(cell) <= 2 {
        return Land { id: tiles::RIVERBED, z: -15 };
    }
    let hills = 75.0 * hump(cell, Cell::new(100, 62), 42.0) * (0.4 + noise(cell, 12, 2)) + 9.0 * noise(cell, 16, 5);
    let off_road = ((cell.y - ROAD).abs() - 3).min(town_distance(cell)).min(river_distance(cell) - 5);
    let z = (hills * (f64::from(off_road) / 12.0).clamp(0.0, 1.0)).min(inland * 260.0 + f64::from(SEA_LEVEL)) as i8;
    let id = match z {
        _ if inland < 0.03 => tiles::SAND,
        62.. => tiles::ROCK,
        _ if (cell.y - ROAD).abs() <= 1 && (76..200).contains(&cell.x) => tiles::COBBLES,
        _ => tiles::GRASS,
    };
    Land { id, z }
}

/// The river cuts the island in two from north to south.
fn river_distance(cell: Cell) -> i32 {
    (cell.x - 145 - (18.0 * noise(Cell::new(0, cell.y), 32, 6)) as i32).abs()
}

fn town_distance(cell: Cell) -> i32 {
    ((cell.x - 103).abs() - 32).max((cell.y - 135).abs() - 26).max(0)
}

/// 1 at the centre, falling to 0 at the radius.
fn hump(cell: Cell, centre: Cell, radius: f64) -> f64 {
    let (dx, dy) = (f64::from(cell.x - centre.x), f64::from(cell.y - centre.y) * 1.15);
    (1.0 - (dx * dx + dy * dy) / (radius * radius)).max(0.0)
}

/// Smooth value noise from 0 to 1, with features of about `scale` cells.
fn noise(cell: Cell, scale: i32, seed: u64) -> f64 {
    let corner = |dx, dy| random(Cell::new(cell.x / scale + dx, cell.y / scale + dy), seed);
    let blend = |from: f64, to: f64, at: i32| {
        let part = f64::from(at % scale) / f64::from(scale);
        from + (to - from) * part * part * (3.0 - 2.0 * part)
    };
    blend(blend(corner(0, 0), corner(1, 0), cell.x), blend(corner(0, 1), corner(1, 1), cell.x), cell.y)
}

/// Not from a crate of random numbers, whose streams may change: the manual names places on this island.
fn random(cell: Cell, seed: u64) -> f64 {
    let mut bits = seed << 48 ^ (cell.x as u64) << 24 ^ cell.y as u64;
    for _ in 0..3 {
        bits = (bits ^ bits >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }
    (bits >> 40) as f64 / f64::from(1 << 24)
}
