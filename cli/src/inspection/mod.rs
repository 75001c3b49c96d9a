//! All that can be said of one cell, as a report that can be printed or given as JSON.

mod steps;
mod tiles;

use serde::Serialize;
use swb_shard::{Cell, Direction, Mover, PlaceFault, Query, World, check_place, explain_step, world_data::WorldData};

pub use self::tiles::describe_tile;
use self::{
    steps::StepReport,
    tiles::{LandReport, Spot, TileReport},
};

#[derive(Serialize)]
pub struct Inspection {
    map: u32,
    x: i32,
    y: i32,
    land: LandReport,
    tiles: Vec<TileReport>,
    /// The height of each mobile on the cell.
    mobiles: Vec<i16>,
    /// The heights at which the mover can stand, rising.
    surfaces: Vec<i16>,
    /// Why there are none, if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    no_surface: Option<String>,
    floors: Vec<Floor>,
}

/// The eight steps from one height.
#[derive(Serialize)]
struct Floor {
    z: i16,
    steps: Vec<StepReport>,
}

impl Inspection {
    /// For a cell of the map. The steps are those from `z`, or else from each of its surfaces.
    pub fn new(
        world: &World,
        decoration: &WorldData,
        query: &mut Query,
        cell: Cell,
        z: Option<i16>,
        mover: Mover,
    ) -> Self {
        let (table, surfaces) = (world.tiles(), query.standing_heights(world, cell, mover));
        let (spot, column) = (Spot { world, decoration, cell }, query.column(world, cell));
        let ground_level = i16::from(column.ground.mid);
        let no_surface = surfaces.is_empty().then(|| match check_place(world, cell.at(ground_level), mover) {
            Err(PlaceFault::Inside(tile)) => format!("{} is in the way", spot.tile(tile).describe()),
            _ => "nothing here carries this mover".into(),
        });
        let heights =
            if z.is_some() || surfaces.is_empty() { vec![z.unwrap_or(ground_level)] } else { surfaces.clone() };
        let step =
            |z: i16, way: Direction| StepReport::new(spot, way, explain_step(world, cell.at(z), way, mover), mover);
        Self {
            map: world.map().0,
            x: cell.x,
            y: cell.y,
            land: LandReport::new(column.ground, table),
            tiles: column.tiles.iter().map(|&tile| spot.tile(tile)).collect(),
            mobiles: world.scene().mobiles_within(cell, 0).map(|(_, mobile)| mobile.position.z).collect(),
            surfaces,
            no_surface,
            floors: heights
                .into_iter()
                .map(|z| Floor { z, steps: Direction::ALL.map(|way| step(z, way)).into() })
                .collect(),
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines =
            vec![format!("cell {} of map {}", Cell::new(self.x, self.y), self.map), format!("  {}", self.land.line())];
        lines.extend(self.tiles.iter().map(|tile| format!("  {}", tile.line())));
        lines.extend(self.mobiles.iter().map(|z| format!("  a mobile at z {z}")));
        lines.push(match &self.no_surface {
            Some(why) => format!("surfaces: none; {why}"),
            None => format!("surfaces: {}", self.surfaces.iter().map(i16::to_string).collect::<Vec<_>>().join(", ")),
        });
        for Floor { z, steps } in &self.floors {
            lines.push(format!("steps from z {z}:"));
            lines.extend(steps.iter().map(|step| format!("  {}", step.line())));
        }
        lines
    }
}
