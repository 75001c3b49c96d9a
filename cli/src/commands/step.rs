//! `swb step`.

use anyhow::Result;
use swb_rules::{Direction, Mover, Position};
use swb_runtime::Query;

use crate::{
    Status,
    console::Console,
    questions::{Question, Questions, Words},
    stage::{StageArgs, warn_of_damage},
};

/// Take one step by the live rule, and print the landing height or "blocked"
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    override_usage = "swb step [OPTIONS] X Y Z DIR [MOVER]\n       swb step [OPTIONS] --batch",
    after_help = "\
Examples:
  swb step --sample 100 130 0 NE
  swb step --map Trammel --scene houses.json 1496 1628 10 E creature,doors
  swb step --sample --batch < steps.txt

DIR is N, NE, E, SE, S, SW, W or NW. MOVER is creature (the default), pet or player, then any of \
swim, no-walk, flying, doors, obstacles, dead and staff, joined by commas."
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

struct Step(Position, Direction, Mover);

impl Question for Step {
    const FORM: &'static str = "X Y Z DIR [MOVER]";

    fn parse(words: &mut Words<'_>) -> Result<Self> {
        Ok(Self(words.position()?, words.next("DIR")?, words.mover()?))
    }
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let questions = Questions::new(&self.words, self.batch)?;
        let (world, mut query) = (self.stage.load(console)?, Query::new());
        let status = questions.answer(console, |Step(from, direction, mover)| {
            Ok(query.step(&world, from, direction, mover).map_or("blocked".into(), |z| z.to_string()))
        });
        warn_of_damage(&self.stage, &query, console);
        status
    }
}
