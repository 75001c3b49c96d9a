//! `swb reach`.

use anyhow::Result;
use serde::Serialize;
use swb_shard::{Enclosure, Planner, Request, RouteEnd};
use swb_view::report::{coordinates, describe_enclosure};

use crate::{
    console::{Console, Status, note},
    questions::JourneyArgs,
    world::StageArgs,
};

/// The graph knows no barriers, so it finds neither end enclosed when one of those is the cause.
const BARRED: &str = "a locked door or a private house is in the way, and bars wild creatures";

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
    #[command(flatten)]
    ends: JourneyArgs,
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
    end: &'static str,
    size: u64,
}

#[derive(Serialize)]
struct RegionReport {
    place: [i32; 3],
    size: u64,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let questions = self.ends.questions()?;
        let (stage, mut planner) = (self.stage.load(console)?.0, Planner::new());
        stage.answer(questions, console, |world, query, journey| {
            let request @ Request { start, goal, mover, .. } = self.ends.request(world, query, journey);
            let reachable = planner.reach(world, query, request)?;
            let faults = self.ends.tell_faults(world, query, &request, reachable, self.json);
            let is_explained = !reachable && (self.json || !self.ends.batch);
            let enclosure =
                if is_explained { planner.graph(world, mover)?.enclosure(world, query, start, goal)? } else { None };
            if is_explained && !self.ends.batch {
                note(enclosure.map_or(BARRED.into(), explain));
            }
            if !self.json {
                return Ok(if reachable { "yes" } else { "no" }.into());
            }
            let (graph, ends) = (planner.graph(world, mover)?, [start, goal.position()]);
            let region =
                |at| graph.region_at(at).map(|it| RegionReport { place: coordinates(it.place), size: it.size });
            let ([start_region, goal_region], [start, goal]) = (ends.map(region), ends.map(coordinates));
            let name = |end| if end == RouteEnd::Start { "start" } else { "goal" };
            let enclosed = enclosure.map(|it| Enclosed { end: name(it.end), size: it.size });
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
