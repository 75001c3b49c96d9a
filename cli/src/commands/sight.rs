//! `swb sight`.

use anyhow::Result;
use swb_rules::Position;
use swb_runtime::Query;

use crate::{
    Status,
    console::Console,
    questions::{Question, Questions, Words},
    stage::StageArgs,
};

/// Test the line of sight from a viewer to an end point, and print "clear" or "blocked"
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    override_usage = "swb sight [OPTIONS] X Y Z X Y Z\n       swb sight [OPTIONS] --batch",
    after_help = "\
Examples:
  swb sight --sample 100 130 14 110 130 14
  swb sight --map Tokuno --batch < lines.txt

The points are taken as given: a mobile sees from, and is seen at, 14 above its feet."
)]
pub struct Args {
    /// X Y Z of the viewer, then of the end point
    #[arg(value_name = "QUERY")]
    words: Vec<String>,
    /// Read one query a line from standard input
    #[arg(long, conflicts_with = "words")]
    batch: bool,
    #[command(flatten)]
    stage: StageArgs,
}

struct Line(Position, Position);

impl Question for Line {
    const FORM: &'static str = "X Y Z X Y Z";

    fn parse(words: &mut Words<'_>) -> Result<Self> {
        Ok(Self(words.position()?, words.position()?))
    }
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let questions = Questions::new(&self.words, self.batch)?;
        let (world, mut query) = (self.stage.load(console)?, Query::new());
        questions.answer(console, |Line(viewer, end)| {
            Ok(if query.has_sight(&world, viewer, end) { "clear" } else { "blocked" }.into())
        })
    }
}
