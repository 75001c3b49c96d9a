//! `swb bake`.

use std::{
    path::{Path, PathBuf},
    time::{Instant, SystemTime},
};

use anyhow::{Context, Result, anyhow};
use serde::Serialize;
use swb_bake::{Options, Target};
use swb_client::{ClientMap, MapDefinition};
use swb_format::{BakeTime, ChunkPos, Freshness, Level};
use swb_rules::Identity;

use crate::{
    Status, bake_file,
    console::{Console, describe, human_bytes, note},
    progress::Progress,
    world::{Plan, WorldArgs, label},
};

/// Write {id}.swb for each map that is missing or stale
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb bake                                  In a ModernUO folder
  swb bake --sample                         The built-in island, into swb-sample/
  swb bake --client /srv/uo --out bakes     Every stock map in a client folder
  swb bake --client maps --map 32 --size 512x768
  swb bake --check                          Exit 1 if any bake is missing or stale

With SOURCE_DATE_EPOCH set, the files are the same to the byte on every machine.")]
pub struct Args {
    /// The folder to write to [default: the shard's Data/Pathfinding, or else the current folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Bake fresh maps too
    #[arg(long, conflicts_with = "check")]
    force: bool,
    /// Write nothing, and exit 1 if any bake is missing or stale
    #[arg(long)]
    check: bool,
    /// Threads to use [default: one a core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    jobs: Option<u16>,
    /// How hard to compress, from 1 to 12; the server's own level is 12, and far slower
    #[arg(long, value_name = "N", default_value_t = Level::DEFAULT.get(), value_parser = clap::value_parser!(u8).range(1..=12))]
    level: u8,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    maps: &'a [MapReport],
    warnings: &'a [String],
}

#[derive(Serialize)]
struct MapReport {
    map: u32,
    name: String,
    path: String,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
enum Outcome {
    Baked {
        reason: String,
        fingerprint: String,
        chunks: u64,
        bytes: u64,
        seconds: f64,
        building_seconds: f64,
        compressing_seconds: f64,
    },
    Fresh {
        fingerprint: String,
    },
    Stale {
        reason: String,
    },
    Skipped {
        reason: &'static str,
    },
    Failed {
        error: String,
    },
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let mut options = Options::default();
        (options.level, options.time) = (Level::new(self.level).unwrap_or(Level::DEFAULT), bake_time()?);
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into());
        threads.build_global().context("cannot start the threads; lower --jobs")?;
        let plan = self.world.plan(console)?;
        plan.choices.iter().for_each(note);
        let folder = self.out.as_ref().unwrap_or(&plan.bake_folder);
        if !self.check {
            Target::sweep(folder);
        }

        let mut maps: Vec<_> = plan.maps.iter().chain(&plan.skipped).collect();
        maps.sort_by_key(|map| map.id);
        let mut reports = Vec::new();
        for map in maps {
            let path = bake_file::path_in(folder, map.id);
            let outcome = if plan.skipped.contains(map) {
                Outcome::Skipped { reason: "no land file in the client folders" }
            } else {
                self.bake(&plan, map, &path, options, console).unwrap_or_else(|error| {
                    console.error(&error);
                    Outcome::Failed { error: describe(&error) }
                })
            };
            let report = MapReport { map: map.id.0, name: map.name.clone(), path: path.display().to_string(), outcome };
            if !self.json {
                console.line(format_args!("{}: {}", label(map), report.summary()));
                console.flush();
            }
            reports.push(report);
        }

        if self.json {
            let warnings = console.warnings().to_vec();
            console.json(&Report { maps: &reports, warnings: &warnings })?;
        } else if plan.is_shard && reports.iter().any(|report| matches!(report.outcome, Outcome::Baked { .. })) {
            let copy = if self.out.is_some() { "copy the bakes to the shard's Data/Pathfinding, then " } else { "" };
            console.line(format_args!("next: {copy}restart the server, or run [PathCacheLoad in the game"));
        }
        Ok(reports.iter().map(MapReport::status).max().unwrap_or(Status::Success))
    }

    fn bake(
        &self,
        plan: &Plan,
        map: &MapDefinition,
        path: &Path,
        options: Options,
        console: &mut Console,
    ) -> Result<Outcome> {
        let started = Instant::now();
        let files = plan.open(map, console)?;
        if plan.is_shard {
            note(format_args!("{}: {}", label(map), sources(&files)));
        }
        let identity = files.identity();
        let fingerprint = identity.fingerprint.to_string();
        let need = || if self.force { Some("--force".into()) } else { staleness(path, identity) };
        let Some(reason) = need() else { return Ok(Outcome::Fresh { fingerprint }) };
        if self.check {
            return Ok(Outcome::Stale { reason });
        }

        let mut waited = false;
        let mut draft = Target::new(path).begin(|| {
            note(format_args!("{}: waiting for another bake of it", path.display()));
            waited = true;
        })?;
        if waited && need().is_none() {
            return Ok(Outcome::Fresh { fingerprint });
        }
        let progress = Progress::start(&format!("baking {}", label(map)), ChunkPos::all(identity.size).count() as u64);
        let report =
            draft.write(|out| swb_bake::bake(&files, identity, options, out, &|done| progress.advance(done)))?;
        drop(progress);
        files.check_unchanged()?;
        draft.commit()?;
        Ok(Outcome::Baked {
            reason,
            fingerprint,
            chunks: report.chunks,
            bytes: report.bytes,
            seconds: started.elapsed().as_secs_f64(),
            building_seconds: report.building.as_secs_f64(),
            compressing_seconds: report.compressing.as_secs_f64(),
        })
    }
}

impl MapReport {
    fn summary(&self) -> String {
        let path = &self.path;
        match &self.outcome {
            Outcome::Baked { reason, chunks, bytes, seconds, .. } => {
                format!("baked {path}: {chunks} chunks, {}, {seconds:.2} s (reason: {reason})", human_bytes(*bytes))
            }
            Outcome::Fresh { .. } => format!("{path} is fresh"),
            Outcome::Stale { reason } => format!("{path} is stale: {reason}"),
            Outcome::Skipped { reason } => format!("skipped: {reason}"),
            Outcome::Failed { .. } => "failed".into(),
        }
    }

    fn status(&self) -> Status {
        match self.outcome {
            Outcome::Failed { .. } => Status::Error,
            Outcome::Stale { .. } => Status::No,
            _ => Status::Success,
        }
    }
}

/// Why a file is not the bake of these inputs, if it is not.
fn staleness(path: &Path, now: &Identity) -> Option<String> {
    if !path.is_file() {
        return Some("missing".into());
    }
    let Ok(opened) = bake_file::try_open(path) else { return Some("unreadable".into()) };
    match opened.and_then(|reader| reader.check_sums().map(|()| reader.freshness(now))) {
        Ok(Freshness::Fresh) => None,
        Ok(Freshness::Unstamped) => Some("no stamp to tell what it was baked from".into()),
        Ok(Freshness::Stale(differences)) => Some(bake_file::list_differences(&differences)),
        Ok(Freshness::WrongMap(other)) => Some(format!("the bake of map {other}")),
        Err(swb_format::Error::OtherVersion(version)) => {
            Some(format!("version {version}, and the server opens only 9"))
        }
        Err(swb_format::Error::Damaged { place, fault }) => Some(format!("damaged in {place}: {fault}")),
        Err(other) => Some(other.to_string()),
    }
}

fn sources(files: &ClientMap) -> String {
    let paths: Vec<_> = files.paths().map(|(_, path)| path.display().to_string()).collect();
    format!("{}, from {}", files.identity().size, paths.join(", "))
}

fn bake_time() -> Result<BakeTime> {
    let Some(text) = std::env::var_os("SOURCE_DATE_EPOCH").filter(|text| !text.is_empty()) else {
        let seconds = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs());
        return Ok(BakeTime::from_unix_seconds(seconds).unwrap_or_default());
    };
    text.to_str().and_then(|text| BakeTime::from_unix_seconds(text.parse().ok()?)).ok_or_else(|| {
        anyhow!("SOURCE_DATE_EPOCH is \"{}\"; set it to a number of seconds since 1970, or unset it", text.display())
    })
}
