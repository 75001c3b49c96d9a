//! `swb step`.

use anyhow::Result;
use swb_view::report::start_fault;

use crate::{
    console::{Console, Status, note},
    questions::{Form, Questions, position},
    world::StageArgs,
};

/// Take one step by the live rule, and print the landing height or "blocked"
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    override_usage = "swb step [OPTIONS] X Y [Z] DIR [MOVER]\n       swb step [OPTIONS] --batch",
    after_help = "\
Examples:
  swb step --sample 100 130 0 NE
  swb step --map Trammel --scene houses.json 1496 1628 10 E player
  swb step --sample --batch < steps.txt

Z may be _ for the lowest place to stand, and outside a batch it may be left out. DIR is N, NE, E, SE, S, SW, W or NW. MOVER is creature, pet or player, then any of \
swim, no-walk, flying, doors, obstacles, dead and staff, joined by commas. The default is creature,doors, as the stock \
monsters are."
)]
pub struct Args {
    /// X Y Z DIR, and perhaps MOVER
    #[arg(value_name = "QUERY")]
    words: Vec<String>,
    /// Read one query a line from standard input
    #[arg(long, conflicts_with = "words")]
    batch: bool,
    #[command(flatten)]
    stage: StageArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let form = Form("X Y Z DIR [MOVER]", |words| Ok((words.places()?, words.next("DIR")?, words.mover()?)));
        let questions = Questions::new(form, &self.words, self.batch)?;
        self.stage.load(console)?.0.answer(questions, console, |world, query, ([from], direction, mover)| {
            let from = position(world, query, from, mover);
            if !self.batch
                && let Some(fault) = start_fault(world, query, from, mover)
            {
                note(fault);
            }
            Ok(query.step(world, from, direction, mover).map_or("blocked".into(), |z| z.to_string()))
        })
    }
}
