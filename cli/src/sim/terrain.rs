//! The part of the map that the `--html` page shows: the sectors round wherever anyone went.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use swb_format::ChunkPos;
use swb_rules::{Abilities, Area, Cell, Column, step::resting_heights};
use swb_runtime::{Query, World};

/// The side of a sector.
const SIDE: i32 = swb_format::SIDE as i32;

/// How many sectors are shown on each side of a visited one, as far as there is room.
const MARGIN: u32 = 2;
const MAX_PATCHES: usize = 4096;

/// All that the page needs to colour a cell for any floor.
#[derive(Serialize, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Look {
    /// The heights at which one can stand, lowest first, each with whether it is a floor tile and not the ground.
    surfaces: Vec<(i16, bool)>,
    water: bool,
}

/// One sector as the page gets it, with the `x` and `y` of its north-west cell.
#[derive(Serialize)]
struct Patch {
    x: i32,
    y: i32,
    /// For each cell, row by row, an index into the list of looks.
    cells: Vec<usize>,
}

#[derive(Serialize)]
pub struct Terrain {
    side: i32,
    looks: Vec<Look>,
    patches: Vec<Patch>,
    #[serde(skip)]
    pub is_whole: bool,
}

impl Terrain {
    /// The terrain round the visited cells. If there are too many sectors, the visited ones come before their margins.
    pub fn round(visited: impl Iterator<Item = Cell>, world: &World, query: &mut Query) -> Self {
        let visited: BTreeSet<_> = visited.map(|cell| Cell::new(cell.x / SIDE, cell.y / SIDE)).collect();
        let origin = |patch: Cell| Cell::new(patch.x * SIDE, patch.y * SIDE);
        let mut origins = BTreeSet::new();
        for margin in 0..=MARGIN {
            for corner in visited.iter().flat_map(|&patch| Area::around(patch, margin).cells()).map(origin) {
                if origins.len() < MAX_PATCHES && world.size().contains(corner) {
                    origins.insert(corner);
                }
            }
        }
        let (mut looks, mut places) = (Vec::new(), BTreeMap::new());
        let mut place_of = |cell| {
            let on_map = world.size().contains(cell).then(|| Look::of(query.column(world, cell)));
            *places.entry(on_map.unwrap_or(Look { surfaces: Vec::new(), water: false })).or_insert_with_key(|look| {
                looks.push(look.clone());
                looks.len() - 1
            })
        };
        let patch =
            |first: Cell| Patch { x: first.x, y: first.y, cells: cells_from(first).map(&mut place_of).collect() };
        let patches = origins.into_iter().map(patch).collect();
        Self { side: SIDE, looks, patches, is_whole: visited.len() <= MAX_PATCHES }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.patches.iter().flat_map(|patch| cells_from(Cell::new(patch.x, patch.y)))
    }
}

fn cells_from(first: Cell) -> impl Iterator<Item = Cell> {
    ChunkPos::of(first).area().cells()
}

impl Look {
    /// Leaves out doors and movable obstacles. They come and go, so the page draws them itself.
    fn of(column: Column<'_>) -> Self {
        let is_built = |z: i16| column.tiles.iter().any(|tile| tile.is_floor() && tile.stand() == i32::from(z));
        let walker = Abilities::WALK | Abilities::DOORS | Abilities::OBSTACLES;
        let heights: BTreeSet<_> = resting_heights(column, walker).collect();
        let water = resting_heights(column, Abilities::SWIM).next().is_some();
        Self { surfaces: heights.into_iter().map(|z| (z, is_built(z))).collect(), water }
    }
}
