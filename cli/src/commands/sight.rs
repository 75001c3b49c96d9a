//! `swb sight`.

use anyhow::Result;
use swb_shard::json::Place;
use swb_view::report::{USUAL_MOVER, off_map};

use crate::{
    console::{Console, Status, note},
    questions::{Form, Questions, position},
    world::StageArgs,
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

The points are taken as given: a mobile sees from, and is seen at, 14 above its feet. A height of _, or none \
outside a batch, is the lowest place to stand."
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

#[allow(clippy::redundant_closure_for_method_calls, reason = "the method is not general over its lifetime")]
const FORM: Form<[Place; 2]> = Form("X Y Z X Y Z", |words| words.places());

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let questions = Questions::new(FORM, &self.words, self.batch)?;
        self.stage.load(console)?.0.answer(questions, console, |world, query, ends| {
            let [viewer, end] = ends.map(|place| position(world, query, place, USUAL_MOVER));
            for (role, place, at) in [("viewer", ends[0], viewer), ("end point", ends[1], end)] {
                if !self.batch && !world.size().contains(at.cell()) {
                    note(off_map(world, role, at));
                } else if !self.batch && place.z.is_none() {
                    note(format_args!("the {role} is taken at its feet, {at}; a mobile's eyes are 14 higher"));
                }
            }
            Ok(if query.has_sight(world, viewer, end) { "clear" } else { "blocked" }.into())
        })
    }
}
