//! `swb replay`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    time::Instant,
};

use anyhow::{Result, anyhow, ensure};
use swb_shard::{
    DEFAULT_BUDGET, MapId, Query, RecordedLine, RecordedSearch, Recording, Search, ShardError, World,
    world_data::WorldData,
};

use crate::{
    console::{Console, Status},
    replay_report::Tally,
    stage::{Sources, StageArgs},
    world::Plan,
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
        let plan = self.stage.world.plan(console)?;
        let decoration = self.stage.decoration(&plan, console)?;
        let mut worlds = Worlds { plan, decoration, open: BTreeMap::new(), absent: BTreeSet::new() };
        let (mut query, mut search, mut tally) =
            (Query::new(), Search::new(), Tally::new(self.slowest.min(MAX_SLOWEST)));
        let (mut bad_lines, mut cut_line) = (0, None);
        for read in recording {
            let (line, content) = read?;
            // A line that is cut short is a fault only once another follows it.
            let mut faults = Vec::from_iter(cut_line.take().map(|line| (line, "it is cut short".into())));
            match content {
                RecordedLine::CutShort => cut_line = Some(line),
                RecordedLine::Malformed(fault) => faults.push((line, fault)),
                RecordedLine::Search(recorded @ RecordedSearch { map, request, .. }) => {
                    if let Some((world, sources)) = worlds.get(map, &self.stage, console)? {
                        let (damaged, started) = (query.counters().cache.chunks_damaged, Instant::now());
                        let outcome = search.run(world, &mut query, request.with_budget(self.budget));
                        tally.add(line, &recorded, &outcome, search.expanded(), started.elapsed());
                        if query.counters().cache.chunks_damaged > damaged {
                            sources.warn_of_damage(&query, console);
                        }
                    } else {
                        tally.skip();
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
        if !worlds.absent.is_empty() {
            let absent = worlds.absent.iter().map(MapId::to_string).collect::<Vec<_>>().join(", ");
            ensure!(
                !worlds.open.is_empty(),
                "{name}: its searches are on map {absent}, which is not chosen or has no files; check --map and --client"
            );
            console.warn(format_args!("{name}: the searches on map {absent} are skipped: not chosen, or no files"));
        }
        worlds.open.values().try_for_each(|(_, sources)| sources.files.check_unchanged())?;
        let report = tally.report(&query.counters());
        if self.json {
            console.json(&report)?;
        } else {
            report.print(console);
        }
        Ok(if bad_lines == 0 { Status::Success } else { Status::Error })
    }
}

/// The maps of a recording, each opened when its first search comes.
struct Worlds {
    plan: Plan,
    decoration: WorldData,
    open: BTreeMap<MapId, (World, Sources)>,
    absent: BTreeSet<MapId>,
}

impl Worlds {
    fn get(&mut self, id: MapId, stage: &StageArgs, console: &mut Console) -> Result<Option<&(World, Sources)>> {
        if !self.open.contains_key(&id) {
            let maps = self.plan.shard.maps();
            if let Some(map) = maps.iter().find(|map| map.id == id) {
                if stage.has_scene() && !self.open.is_empty() {
                    let maps = maps.iter().filter(|map| map.id == id || self.open.contains_key(&map.id));
                    return Err(ShardError::SeveralMaps { maps: maps.cloned().collect() }.into());
                }
                self.open.insert(id, stage.open(&self.plan, &self.decoration, map, console)?);
            } else if self.absent.len() < MAX_ABSENT_MAPS_NAMED {
                self.absent.insert(id);
            }
        }
        Ok(self.open.get(&id))
    }
}
