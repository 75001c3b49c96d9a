//! `swb reach`.

use anyhow::Result;
use serde::Serialize;
use swb_shard::{Enclosure, Goal, Planner, Request, RouteEnd};
use swb_view::report::{coordinates, describe_enclosure};

use crate::{
    commands::route::{FaultTeller, JOURNEY},
    console::{Console, Status, note},
    questions::{Questions, position},
    stage::StageArgs,
};

/// Tell whether there is a route, and if not, which end is shut in
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    override_usage = "swb reach [OPTIONS] X Y [Z] X Y [Z] [MOVER]\n       swb reach [OPTIONS] --batch",
    after_help = "\
Examples:
  swb reach --sample 100 130 0 86 152 0
  swb reach --map Trammel 1496 1628 2500 480 player,doors
  swb reach --sample --batch < pairs.txt

The answer is yes or no. It is exact, and takes no notice of mobiles. A height may be _ for the lowest place to stand, \
and outside a batch both may be left out. For MOVER, see `swb help step`."
)]
pub struct Args {
    /// X Y Z of the start, then of the goal, and perhaps MOVER
    #[arg(value_name = "QUERY")]
    words: Vec<String>,
    /// Read one query a line from standard input
    #[arg(long, conflicts_with = "words")]
    batch: bool,
    /// End anywhere within this range of the goal, on its floor
    #[arg(long, value_name = "N", default_value_t = 0)]
    within: u32,
    /// Print each answer as a line of JSON, with the region of either end
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    stage: StageArgs,
}

#[derive(Serialize)]
struct Report {
    reachable: bool,
    start: [i32; 3],
    goal: [i32; 3],
    enclosed: Option<Enclosed>,
    start_region: Option<RegionReport>,
    goal_region: Option<RegionReport>,
    faults: Vec<String>,
}

#[derive(Serialize)]
struct Enclosed {
    #[serde(with = "EndName")]
    end: RouteEnd,
    size: u64,
}

#[derive(Serialize)]
#[serde(remote = "RouteEnd", rename_all = "lowercase")]
enum EndName {
    Start,
    Goal,
}

#[derive(Serialize)]
struct RegionReport {
    place: [i32; 3],
    size: u64,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let questions = Questions::new(JOURNEY, &self.words, self.batch)?;
        let (stage, mut planner) = (self.stage.load(console)?.0, Planner::new());
        let mut teller = FaultTeller::new(self.batch, self.json);
        stage.answer(questions, console, |world, query, (ends, mover)| {
            let [start, end] = ends.map(|place| position(world, query, place, mover));
            let request = Request::fast(start, Goal::within(end, self.within), mover);
            let reachable = planner.reach(world, query, request)?;
            let faults = teller.tell(world, query, &request, reachable);
            let is_explained = !reachable && (self.json || !self.batch);
            let enclosure = if is_explained {
                planner.graph(world, mover)?.enclosure(world, query, start, request.goal)?
            } else {
                None
            };
            if let Some(enclosure) = enclosure.filter(|_| !self.batch) {
                note(explain(enclosure));
            }
            if !self.json {
                return Ok(if reachable { "yes" } else { "no" }.into());
            }
            let graph = planner.graph(world, mover)?;
            let [start_region, goal_region] = [start, end]
                .map(|at| graph.region_at(at).map(|it| RegionReport { place: coordinates(it.place), size: it.size }));
            let (start, goal, enclosed) = (
                coordinates(start),
                coordinates(end),
                enclosure.map(|Enclosure { end, size, .. }| Enclosed { end, size }),
            );
            Ok(serde_json::to_string(&Report { reachable, start, goal, enclosed, start_region, goal_region, faults })?)
        })
    }
}

fn explain(enclosure: Enclosure) -> String {
    match (enclosure.end, enclosure.size) {
        (RouteEnd::Start, 0) => "the start is enclosed: no step leads off it".into(),
        (RouteEnd::Goal, 0) => "the goal is enclosed: there is no place to stand on it".into(),
        _ => describe_enclosure(enclosure),
    }
}
