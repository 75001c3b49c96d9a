//! The outcomes and times of a replay, counted as it goes.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
    time::Duration,
};

use serde::{Serialize, Serializer};
use swb_shard::{Counters, Outcome, RecordedSearch};
use swb_view::report::{Ending, coordinates};

use crate::console::Console;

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

#[derive(Default)]
pub struct Tally {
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
    pub fn new(slowest_wanted: usize) -> Self {
        Self { slowest_wanted, ..Self::default() }
    }

    pub fn skip(&mut self) {
        self.skipped += 1;
    }

    pub fn add(&mut self, line: u64, search: &RecordedSearch, outcome: &Outcome, expanded: u32, time: Duration) {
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

    pub fn report(self, counters: &Counters) -> Report {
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
pub struct Report {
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
    pub fn print(&self, console: &mut Console) {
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
