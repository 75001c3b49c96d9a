//! `swb inspect`.

use anyhow::{Result, ensure};
use swb_shard::{Cell, Mover, Query, json::Place};
use swb_view::Inspection;

use crate::{
    console::{Console, Status},
    questions::{Form, position},
    world::{Stage, StageArgs},
};

/// Show a cell's tiles, surfaces and steps, and what blocks each blocked direction
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    override_usage = "swb inspect [OPTIONS] X Y [Z] [MOVER]",
    after_help = "\
Examples:
  swb inspect --sample 85 118
  swb inspect --sample 90 126 creature
  swb inspect --map Trammel --scene houses.json 1496 1628 10 player

Without Z, the steps from each of the cell's surfaces are shown; with _ for Z, those from the lowest. For MOVER, see `swb help step`."
)]
pub struct Args {
    /// X Y, and perhaps Z and MOVER
    #[arg(value_name = "QUERY")]
    words: Vec<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    stage: StageArgs,
}

/// With no place to step from, the steps from every surface are shown.
const FORM: Form<(Cell, Option<Place>, Mover)> = Form("X Y [Z] [MOVER]", |words| {
    let cell = words.cell()?;
    let from = if words.count_numbers() > 0 { Some(Place { cell, z: words.height()? }) } else { None };
    Ok((cell, from, words.mover()?))
});

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let (cell, from, mover) = FORM.read_arguments(&self.words)?;
        let ((Stage { world, files, .. }, decoration), mut query) = (self.stage.load(console)?, Query::new());
        ensure!(world.size().contains(cell), "{cell} is off the map, which is {}; check X, Y and --map", world.size());
        let z = from.map(|place| position(&world, &mut query, place, mover).z);
        let inspection = Inspection::new(&world, &decoration, &mut query, cell, z, mover);
        files.check_unchanged()?;
        if self.json {
            console.json(&inspection)?;
        } else {
            console.lines(inspection.lines());
        }
        Ok(Status::Success)
    }
}
