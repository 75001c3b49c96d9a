//! `swb route`.

use std::path::PathBuf;

use anyhow::Result;
use swb_shard::{Goal, Mover, Outcome, Planner, Query, Request, Search, World, json::Place};
use swb_view::{
    draw_search,
    report::{RouteReport, goal_fault, start_fault},
};

use crate::{
    console::{Console, Status, note},
    output::{RecordFile, save_picture},
    questions::{Form, Questions, position},
    stage::StageArgs,
};

/// A batch says what is wrong with so many starts and goals, and then keeps quiet.
const MAX_FAULTS_TOLD: usize = 10;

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
    /// X Y Z of the start, then of the goal, and perhaps MOVER
    #[arg(value_name = "QUERY")]
    words: Vec<String>,
    /// Read one query a line from standard input
    #[arg(long, conflicts_with_all = ["words", "png"])]
    batch: bool,
    /// Give up after expanding so many positions [default: after reaching 16 million, in under 1 GB]
    #[arg(long, value_name = "N")]
    budget: Option<u32>,
    /// Settle for a route of nearly the cheapest cost; over a long way it is found far sooner
    #[arg(long)]
    fast: bool,
    /// End anywhere within this range of the goal, on its floor
    #[arg(long, value_name = "N", default_value_t = 0)]
    within: u32,
    /// Draw the route and the explored cells
    #[arg(long, value_name = "FILE")]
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

pub(super) const JOURNEY: Form<([Place; 2], Mover)> =
    Form("X Y Z X Y Z [MOVER]", |words| Ok((words.places()?, words.mover()?)));

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let questions = Questions::new(JOURNEY, &self.words, self.batch)?;
        let (stage, mut planner) = (self.stage.load(console)?.0, Planner::new());
        let mut record = self.record.as_deref().map(RecordFile::open).transpose()?;
        let (mut to_draw, mut teller) = (None, FaultTeller::new(self.batch, self.json));
        let status = stage.answer(questions, console, |world, query, (ends, mover)| {
            let [start, goal] = ends.map(|place| position(world, query, place, mover));
            let request =
                if self.fast { Request::fast } else { Request::new }(start, Goal::within(goal, self.within), mover);
            let request = request.with_budget(self.budget.unwrap_or(u32::MAX));
            if let Some(record) = &mut record {
                record.add(world.map(), &request)?;
            }
            let outcome = planner.route(world, query, request)?;
            let faults = teller.tell(world, query, &request, matches!(outcome, Outcome::Found(_)));
            if !self.batch {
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

/// Says on standard error what is wrong with starts and goals.
pub(super) struct FaultTeller {
    is_batch: bool,
    is_json: bool,
    told: usize,
}

impl FaultTeller {
    pub fn new(is_batch: bool, is_json: bool) -> Self {
        Self { is_batch, is_json, told: 0 }
    }

    /// Gives the faults too, for JSON.
    pub fn tell(&mut self, world: &World, query: &mut Query, request: &Request, has_route: bool) -> Vec<String> {
        let is_told = !self.is_batch || (!has_route && self.told < MAX_FAULTS_TOLD);
        if !(is_told || self.is_json) {
            return Vec::new();
        }
        let start = start_fault(world, query, request.start, request.mover);
        let goal = if has_route { None } else { goal_fault(world, query, request.goal, request.mover) };
        let faults: Vec<_> = start.into_iter().chain(goal).collect();
        if is_told {
            self.told += faults.len();
            faults.iter().for_each(note);
        }
        faults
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
