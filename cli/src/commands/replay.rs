//! `swb replay`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    time::Instant,
};

use anyhow::{Result, ensure};
use serde::Serialize;
use swb_route::{DEFAULT_BUDGET, Outcome, Search};
use swb_rules::{MapId, Position};
use swb_runtime::{Counters, Query, World};

use crate::{
    Status,
    console::Console,
    recording::{self, Recorded},
    stage::{StageArgs, only_map, warn_of_damage},
};

/// Run the searches of a server's recording, and report outcomes, times and cache counters
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb replay searches.jsonl --bake Data/Pathfinding    In a ModernUO folder
  swb replay searches.jsonl --client /srv/uo --map Trammel --scene houses.json --json

Each search runs once, in order, and the cache starts empty.")]
pub struct Args {
    /// The JSON lines that `[PathRecord on` or `swb route --record` wrote
    #[arg(value_name = "FILE.jsonl")]
    file: PathBuf,
    /// Give up a search after expanding so many positions
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BUDGET)]
    budget: u32,
    /// How many of the slowest searches to list
    #[arg(long, value_name = "N", default_value_t = 5)]
    slowest: usize,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    stage: StageArgs,
}

#[derive(Serialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Ending {
    Found,
    Unreachable,
    GaveUp,
}

#[derive(Serialize)]
struct Run {
    line: u64,
    map: u32,
    start: [i32; 3],
    goal: [i32; 3],
    outcome: Ending,
    expanded: u32,
    microseconds: f64,
}

#[derive(Serialize)]
struct Report {
    searches: usize,
    found: usize,
    unreachable: usize,
    gave_up: usize,
    /// Searches on maps that were not chosen or have no files.
    skipped: usize,
    microseconds: Times,
    counters: BTreeMap<&'static str, u64>,
    slowest: Vec<Run>,
}

#[derive(Serialize)]
struct Times {
    mean: f64,
    p50: f64,
    p90: f64,
    p99: f64,
    max: f64,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let (recorded, status) = recording::read(&self.file, console)?;
        let worlds = self.worlds(&recorded, console)?;
        let (mut query, mut search, mut runs) = (Query::new(), Search::new(), Vec::new());
        for &Recorded { line, map, request } in &recorded {
            let Some(world) = worlds.get(&map) else { continue };
            let started = Instant::now();
            let outcome = match search.run(world, &mut query, request.with_budget(self.budget)) {
                Outcome::Found(_) => Ending::Found,
                Outcome::Unreachable => Ending::Unreachable,
                Outcome::GaveUp(_) => Ending::GaveUp,
            };
            let microseconds = started.elapsed().as_nanos() as f64 / 1e3;
            let [start, goal] = [request.start, request.goal.position()].map(|Position { x, y, z }| [x, y, z.into()]);
            runs.push(Run { line, map: map.0, start, goal, outcome, expanded: search.expanded(), microseconds });
        }
        warn_of_damage(&self.stage, &query, console);
        let report = Report::new(runs, recorded.len(), &query.counters(), self.slowest);
        if self.json {
            console.json(&report)?;
        } else {
            report.print(console);
        }
        Ok(status)
    }

    fn worlds(&self, recorded: &[Recorded], console: &mut Console) -> Result<BTreeMap<MapId, World>> {
        let (mut plan, name) = (self.stage.world.plan(console)?, self.file.display());
        let wanted: BTreeSet<MapId> = recorded.iter().map(|search| search.map).collect();
        plan.maps.retain(|map| wanted.contains(&map.id));
        let absent = wanted.iter().filter(|&&id| plan.maps.iter().all(|map| map.id != id));
        let absent = absent.take(10).map(MapId::to_string).collect::<Vec<_>>().join(", ");
        ensure!(
            wanted.is_empty() || !plan.maps.is_empty(),
            "{name}: its searches are on map {absent}, which is not chosen or has no files; check --map and --client"
        );
        if !absent.is_empty() {
            console.warn(format_args!("{name}: the searches on map {absent} are skipped: not chosen, or no files"));
        }
        if self.stage.has_scene() && !wanted.is_empty() {
            only_map(&plan)?;
        }
        plan.maps.iter().map(|map| Ok((map.id, self.stage.open(&plan, map, console)?))).collect()
    }
}

impl Report {
    fn new(mut runs: Vec<Run>, recorded: usize, counters: &Counters, slowest: usize) -> Self {
        runs.sort_by(|a, b| b.microseconds.total_cmp(&a.microseconds));
        let searches = runs.len();
        let [p50, p90, p99, max] =
            [50, 10, 1, 0].map(|slower| runs.get(searches * slower / 100).map_or(0.0, |run| run.microseconds));
        let mean = runs.iter().fold(0.0, |sum, run| sum + run.microseconds) / searches.max(1) as f64;
        let [found, unreachable, gave_up] = [Ending::Found, Ending::Unreachable, Ending::GaveUp]
            .map(|ending| runs.iter().filter(|run| run.outcome == ending).count());
        let Counters { steps, cache, .. } = counters;
        let counters = BTreeMap::from([
            ("steps_baked", steps.baked),
            ("steps_cached", steps.cached),
            ("steps_cached_in_scene", steps.cached_in_scene),
            ("steps_shared", steps.shared),
            ("steps_fell_through", steps.fell_through),
            ("steps_fell_through_in_scene", steps.fell_through_in_scene),
            ("cache_hits", cache.hits),
            ("cache_misses", cache.misses),
            ("cache_evictions", cache.evictions),
            ("chunks_decoded", cache.chunks_decoded),
            ("chunks_damaged", cache.chunks_damaged),
        ]);
        runs.truncate(slowest);
        let (skipped, microseconds) = (recorded - searches, Times { mean, p50, p90, p99, max });
        Self { searches, found, unreachable, gave_up, skipped, microseconds, counters, slowest: runs }
    }

    fn print(&self, console: &mut Console) {
        let Self { searches, found, unreachable, gave_up, skipped, .. } = self;
        let skipped = if *skipped > 0 { format!("; {skipped} skipped") } else { String::new() };
        let noun = if *searches == 1 { "search" } else { "searches" };
        console.line(format_args!(
            "{searches} {noun}: {found} found, {unreachable} unreachable, {gave_up} gave up{skipped}"
        ));
        let Times { mean, p50, p90, p99, max } = self.microseconds;
        console
            .line(format_args!("microseconds: mean {mean:.1}, p50 {p50:.1}, p90 {p90:.1}, p99 {p99:.1}, max {max:.1}"));
        console.line("counters:");
        for (name, count) in &self.counters {
            console.line(format_args!("  {:<28}{count:>12}", name.replace('_', " ")));
        }
        console.line("slowest:");
        for Run { line, map, start, goal, outcome, expanded, microseconds } in &self.slowest {
            let [start, goal] = [start, goal].map(|[x, y, z]| format!("{x} {y} {z}"));
            let outcome = match outcome {
                Ending::Found => "found",
                Ending::Unreachable => "unreachable",
                Ending::GaveUp => "gave up",
            };
            console.line(format_args!(
                "  line {line}: map {map}, {start} to {goal}: {outcome}, {expanded} expanded, {microseconds:.1} microseconds"
            ));
        }
    }
}
