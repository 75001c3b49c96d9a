//! `swb replay`.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap, HashMap},
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow, ensure};
use serde::{Serialize, Serializer};
use swb_shard::{
    Counters, DEFAULT_BUDGET, MapId, Outcome, Query, RecordedLine, RecordedSearch, Recording, Search, ShardError,
};
use swb_view::report::{Ending, coordinates};

use crate::{
    console::{Console, Status},
    world::{Stage, StageArgs, warn_of_damage},
};

const MAX_BAD_LINES: usize = 20;
const MAX_SLOWEST: usize = 100_000;
const MAX_ABSENT_MAPS_NAMED: usize = 10;

/// Run the searches of a server's recording, and report outcomes, times and cache counters
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb replay searches.jsonl    In a ModernUO folder
  swb replay searches.jsonl --client /srv/uo --map Trammel --scene houses.json --json

Each search runs once, in order, and the cache starts empty.")]
pub struct Args {
    /// The JSON lines that `[PathRecord on` or `swb route --record` wrote
    #[arg(value_name = "FILE.jsonl")]
    file: PathBuf,
    /// Give up a search after expanding so many positions
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BUDGET)]
    budget: u32,
    /// How many of the slowest searches to list, up to 100,000
    #[arg(long, value_name = "N", default_value_t = 5)]
    slowest: usize,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    stage: StageArgs,
}

impl Args {
    /// Each search is run as it is read, so a recording of any length takes little memory.
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let (recording, name) = (Recording::open(&self.file)?, self.file.display());
        let shard = self.stage.world.open(console)?;
        let decoration = self.stage.decoration(&shard, console)?;
        // Each map is opened when its first search comes.
        let (mut open, mut absent) = (HashMap::new(), Vec::new());
        let (mut query, mut search, mut tally) =
            (Query::new(), Search::new(), Tally { slowest_wanted: self.slowest.min(MAX_SLOWEST), ..Tally::default() });
        let (mut bad_lines, mut cut_line) = (0, None);
        for read in recording {
            let (line, content) = read?;
            // A line that is cut short is a fault only once another follows it.
            let mut faults = Vec::from_iter(cut_line.take().map(|line| (line, "it is cut short".into())));
            match content {
                RecordedLine::CutShort => cut_line = Some(line),
                RecordedLine::Malformed(fault) => faults.push((line, fault)),
                RecordedLine::Search(recorded @ RecordedSearch { map, request, .. }) => {
                    if let Some(new) = shard.maps().iter().find(|it| it.id == map && !open.contains_key(&map)) {
                        // A scene is of one map.
                        if self.stage.scene.is_some() && !open.is_empty() {
                            let maps = shard.maps().iter().filter(|it| it.id == map || open.contains_key(&it.id));
                            return Err(ShardError::SeveralMaps { maps: maps.cloned().collect() }.into());
                        }
                        open.insert(map, self.stage.open(&shard, &decoration, new, console)?);
                    }
                    if let Some(Stage { world, bake, .. }) = open.get(&map) {
                        let (damaged, started) = (query.counters().cache.chunks_damaged, Instant::now());
                        let outcome = search.run(world, &mut query, request.with_budget(self.budget));
                        tally.add(line, &recorded, &outcome, search.expanded(), started.elapsed());
                        if query.counters().cache.chunks_damaged > damaged {
                            warn_of_damage(bake.as_deref(), &query, console);
                        }
                    } else {
                        if let (Err(place), true) = (absent.binary_search(&map), absent.len() < MAX_ABSENT_MAPS_NAMED) {
                            absent.insert(place, map);
                        }
                        tally.skipped += 1;
                    }
                }
            }
            for (line, fault) in faults {
                console.error(&anyhow!("{name}, line {line}: {fault}; correct the line or remove it"));
                bad_lines += 1;
            }
            ensure!(bad_lines < MAX_BAD_LINES, "{name}: has too many bad lines; check that it is a recording");
        }
        if let Some(line) = cut_line {
            console.warn(format_args!("{name}, line {line}: the last line is cut short, and is left out"));
        }
        if !absent.is_empty() {
            let absent = absent.iter().map(MapId::to_string).collect::<Vec<_>>().join(", ");
            ensure!(
                !open.is_empty(),
                "{name}: its searches are on map {absent}, which is not chosen or has no files; check --map and --client"
            );
            console.warn(format_args!("{name}: the searches on map {absent} are skipped: not chosen, or no files"));
        }
        open.values().try_for_each(|stage| stage.files.check_unchanged())?;
        let report = tally.report(&query.counters());
        if self.json {
            console.json(&report)?;
        } else {
            report.print(console);
        }
        Ok(if bad_lines == 0 { Status::Success } else { Status::Error })
    }
}

/// Runs are ordered by their first field, the time.
#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    #[serde(rename = "microseconds", serialize_with = "as_microseconds")]
    time: Duration,
    line: u64,
    map: u32,
    start: [i32; 3],
    goal: [i32; 3],
    outcome: Ending,
    expanded: u32,
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}

fn as_microseconds<S: Serializer>(time: &Duration, json: S) -> Result<S::Ok, S::Error> {
    json.serialize_f64(microseconds(*time))
}

/// The outcomes and times of a replay, counted as it goes.
#[derive(Default)]
struct Tally {
    /// Counts, in the order of [`Ending`].
    endings: [usize; 3],
    skipped: usize,
    /// How many searches took each time. Few times are distinct, however many searches there are.
    times: BTreeMap<Duration, usize>,
    total_time: Duration,
    /// The quickest of them is on top.
    slowest: BinaryHeap<Reverse<Run>>,
    slowest_wanted: usize,
}

impl Tally {
    fn add(&mut self, line: u64, search: &RecordedSearch, outcome: &Outcome, expanded: u32, time: Duration) {
        let outcome = Ending::of(outcome);
        self.endings[outcome as usize] += 1;
        *self.times.entry(time).or_default() += 1;
        self.total_time += time;
        let [start, goal] = [search.request.start, search.request.goal.position()].map(coordinates);
        self.slowest.push(Reverse(Run { time, line, map: search.map.0, start, goal, outcome, expanded }));
        if self.slowest.len() > self.slowest_wanted {
            self.slowest.pop();
        }
    }

    fn report(self, counters: &Counters) -> Report {
        let (searches, [found, unreachable, gave_up]) = (self.endings.iter().sum::<usize>(), self.endings);
        let [p50, p90, p99, max] = [50, 10, 1, 0].map(|percent_slower| {
            let mut slowest_first =
                self.times.iter().rev().flat_map(|(&time, &count)| std::iter::repeat_n(time, count));
            slowest_first.nth(searches * percent_slower / 100).map_or(0.0, microseconds)
        });
        let microseconds = Times { mean: microseconds(self.total_time) / searches.max(1) as f64, p50, p90, p99, max };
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
        let slowest = self.slowest.into_sorted_vec().into_iter().map(|Reverse(run)| run).collect();
        Report { searches, found, unreachable, gave_up, skipped: self.skipped, microseconds, counters, slowest }
    }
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

impl Report {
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
        for Run { line, map, start, goal, outcome, expanded, time } in &self.slowest {
            let microseconds = microseconds(*time);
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
