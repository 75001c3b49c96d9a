//! `swb route`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use swb_route::{Goal, Outcome, Recorder, Request, Search};
use swb_rules::{Mover, Position};
use swb_runtime::Query;

use crate::{
    Status,
    console::{Console, note},
    output::cannot_write,
    picture,
    questions::{Question, Questions, Words},
    recording,
    stage::{StageArgs, warn_of_damage},
};

/// Find a cheapest route
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    override_usage = "swb route [OPTIONS] X Y Z X Y Z [MOVER]\n       swb route [OPTIONS] --batch",
    after_help = "\
Examples:
  swb route --sample 100 130 0 92 120 20 --png route.png
  swb route --map Trammel --within 2 1496 1628 10 1514 1628 10 creature,doors
  swb route --sample --batch < routes.txt

The answer is the cost (10 a straight step, 14 a diagonal one), then the directions as digits, from 0 \
for north, clockwise; or unreachable; or gave-up. For MOVER, see `swb help step`."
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
    /// End anywhere within this range of the goal, on its floor
    #[arg(long, value_name = "N", default_value_t = 0)]
    within: u32,
    /// Draw the route and the explored cells
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Append each search to a recording, for `swb replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    stage: StageArgs,
}

struct Journey(Position, Position, Mover);

impl Question for Journey {
    const FORM: &'static str = "X Y Z X Y Z [MOVER]";

    fn parse(words: &mut Words<'_>) -> Result<Self> {
        Ok(Self(words.position()?, words.position()?, words.mover()?))
    }
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let questions = Questions::new(&self.words, self.batch)?;
        let world = self.stage.load(console)?;
        let (mut query, mut search, mut recorder) = (Query::new(), Search::new(), Recorder::new());
        let mut recording =
            self.record.as_ref().map(|path| recording::open_to_append(path).map(|file| (path, file))).transpose()?;
        let mut drawn = Ok(());
        let status = questions.answer(console, |Journey(start, goal, mover)| {
            let request = Request::new(start, Goal::within(goal, self.within), mover);
            let request = request.with_budget(self.budget.unwrap_or(u32::MAX));
            if let Some((path, file)) = &mut recording {
                recorder.record(file, world.map(), &request).with_context(|| cannot_write(path, "--record"))?;
            }
            let outcome = search.run(&world, &mut query, request);
            if !self.batch {
                note(remark(&outcome, &search));
            }
            if let Some(path) = &self.png {
                drawn =
                    picture::route::draw(&world, &mut query, &request, &search, &outcome).and_then(|it| it.save(path));
            }
            Ok(match outcome {
                Outcome::Found(route) => {
                    let digits = route.steps().iter().map(|step| char::from(b'0' + step.direction.index() as u8));
                    format!("{} {}", route.cost(), digits.collect::<String>()).trim_end().into()
                }
                Outcome::Unreachable => "unreachable".into(),
                Outcome::GaveUp(_) => "gave-up".into(),
            })
        });
        warn_of_damage(&self.stage, &query, console);
        drawn.and(status)
    }
}

fn remark(outcome: &Outcome, search: &Search) -> String {
    let result = match outcome {
        Outcome::Found(route) => format!("{} step(s) to {}", route.steps().len(), route.end()),
        Outcome::Unreachable => "no route (`swb inspect` shows a cell's floors and what blocks it)".into(),
        Outcome::GaveUp(route) => format!("the nearest position reached is {}", route.end()),
    };
    format!("{result}; {} position(s) expanded", search.expanded())
}
