//! `swb route`.

use std::path::PathBuf;

use anyhow::Result;
use swb_shard::{Outcome, Planner, Query, Request, Search};
use swb_view::{draw_search, report::RouteReport};

use crate::{
    console::{Console, Status, note},
    output::{RecordFile, save_picture},
    questions::JourneyArgs,
    world::StageArgs,
};

/// Find a cheapest route, or quickly one that is nearly so
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    override_usage = "swb route [OPTIONS] X Y [Z] X Y [Z] [MOVER]\n       swb route [OPTIONS] --batch",
    after_help = "\
Examples:
  swb route --sample 100 130 0 92 120 20 --png route.png
  swb route --map Trammel --within 2 1496 1628 10 1514 1628 10 player,doors
  swb route --map Trammel --fast 1496 1628 2500 480
  swb route --sample --batch < routes.txt

The answer is the cost (10 a straight step, 14 a diagonal one), then the directions as digits, from 0 \
for north, clockwise; or unreachable; or gave-up. A height may be _ for the lowest place to stand, and outside a \
batch both may be left out. For MOVER, see `swb help step`."
)]
pub struct Args {
    #[command(flatten)]
    ends: JourneyArgs,
    /// Give up after expanding so many positions [default: after reaching 16 million, in under 1 GB]
    #[arg(long, value_name = "N")]
    budget: Option<u32>,
    /// Settle for a route of nearly the cheapest cost; over a long way it is found far sooner
    #[arg(long)]
    fast: bool,
    /// Draw the route and the explored cells
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    png: Option<PathBuf>,
    /// Print each answer as a line of JSON
    #[arg(long)]
    json: bool,
    /// Append each search to a recording, for `swb replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    stage: StageArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let questions = self.ends.questions()?;
        let (stage, mut planner) = (self.stage.load(console)?.0, Planner::new());
        let mut record = self.record.as_deref().map(RecordFile::open).transpose()?;
        let mut to_draw = None;
        let status = stage.answer(questions, console, |world, query, journey| {
            let budget = self.budget.unwrap_or(u32::MAX);
            let request = Request { is_fast: self.fast, budget, ..self.ends.request(world, query, journey) };
            if let Some(record) = &mut record {
                record.add(world.map(), &request)?;
            }
            let outcome = planner.route(world, query, request)?;
            let faults = self.ends.tell_faults(world, query, &request, matches!(outcome, Outcome::Found(_)), self.json);
            if !self.ends.batch {
                note(remark(&outcome, planner.search()));
            }
            let report = RouteReport::new(&request, &outcome, planner.search().expanded(), faults);
            to_draw = self.png.as_ref().map(|path| (path, request, outcome));
            Ok(if self.json { serde_json::to_string(&report)? } else { report.line() })
        });
        if let Some((path, request, outcome)) = to_draw {
            let picture = draw_search(&stage.world, &mut Query::new(), planner, &request, &outcome)?;
            stage.files.check_unchanged()?;
            save_picture(path, &picture)?;
        }
        status
    }
}

fn remark(outcome: &Outcome, search: &Search) -> String {
    let result = match outcome {
        Outcome::Found(route) => format!("{} step(s) from {} to {}", route.steps().len(), route.start(), route.end()),
        Outcome::Unreachable => "no route (`swb reach` tells which end is shut in, and `swb inspect` by what)".into(),
        Outcome::GaveUp(route) => format!("the nearest position reached is {}", route.end()),
    };
    format!("{result}; {} position(s) expanded", search.expanded())
}
