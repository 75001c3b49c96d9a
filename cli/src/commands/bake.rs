//! `swb bake`.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
    time::{Instant, SystemTime},
};

use anyhow::{Context, Result, anyhow};
use serde::Serialize;
use swb_files::Target;
use swb_shard::{
    BakeOptions, BakeProgress, BakeState, BakeTime, Choices, CompressionLevel, CorrectionsChoice, MapDefinition,
    MapFiles, Refreshed, ReloadError, Reloader, Shard, ShardError, Source, server::layout::BAKES,
};

use crate::{
    console::{Bar, Console, Status, describe_error, human_bytes, note},
    world::WorldArgs,
};

/// Write {id}.swb for each map that is missing or stale
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb bake                                  In a ModernUO folder
  swb bake --sample                         The built-in island, into swb-sample/
  swb bake --client /srv/uo --out bakes     Every stock map in a client folder
  swb bake --client maps --map 32 --size 512x768
  swb bake --watch                          Go on baking as a map editor saves
  swb bake --check                          Exit 1 if any bake is missing or stale

With SOURCE_DATE_EPOCH set, the files are the same to the byte on every machine.")]
#[allow(clippy::struct_excessive_bools, reason = "each is a flag")]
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
    /// Go on until Ctrl-C, and bake a map again whenever its files are saved
    #[arg(long, conflicts_with = "check")]
    watch: bool,
    /// Threads to use [default: one a core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    jobs: Option<u16>,
    /// How hard to compress, from 1 to 12; the server's own level is 12, and far slower
    #[arg(long, value_name = "N", default_value_t = CompressionLevel::DEFAULT.get(), value_parser = clap::value_parser!(u8).range(1..=12))]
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
    outcome: MapStatus,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
enum MapStatus {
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
        self.world.check_bakes(self.out.as_deref())?;
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into());
        threads.build_global().context("cannot start the threads; lower --jobs")?;
        if self.watch {
            return self.watch(console);
        }
        let shard = self.world.open_for_bakes(self.out.as_deref(), console)?;
        self.tell_choices(&shard);
        self.bake_all(&shard, None, console)
    }

    /// Returns only if the first try at opening the shard fails. After that, a failure leaves the last bakes in place.
    fn watch(mut self, console: &mut Console) -> Result<Status> {
        let options = self.world.options(self.out.as_deref())?;
        let reloader = Reloader::open(options).inspect_err(|error| tell_notices(error, console))?;
        console.notices(reloader.shard().take_notices());
        self.tell_choices(&reloader.shard());
        let mut status = self.bake_all(&reloader.shard(), Some(&reloader), console)?;
        self.force = false;
        loop {
            console.flush();
            let kept = if status == Status::Error { "the last good bakes are kept; " } else { "" };
            note(format_args!("{kept}watching for changes; Ctrl-C stops it"));
            reloader.wait(status == Status::Error, || ());
            let (opened, shard) =
                (reloader.reload().inspect_err(|error| tell_notices(error, console)), reloader.shard());
            let opened = console.noting(&shard, opened).map_err(Into::into);
            let baked = opened.and_then(|()| self.bake_all(&shard, Some(&reloader), console));
            status = baked.unwrap_or_else(|error| console.error(&error));
        }
    }

    /// A line for each choice that was made, and why.
    fn tell_choices(&self, shard: &Shard) {
        if self.world.sample {
            return note("world: the built-in sample");
        }
        let Choices { folder, client_folders, client_version, tile_table, corrections, .. } = shard.choices();
        folder.as_ref().inspect(|it| note(format_args!("shard: {}", Path::new(".").join(it).display())));
        for (folder, source) in client_folders {
            note(format_args!("client folder: {} (from {})", folder.display(), describe_source(source, "--client")));
        }
        note(match client_version {
            Some((version, source)) => {
                format!("client version: {version} (from {})", describe_source(source, "--client-version"))
            }
            None => "client version: unknown, so no patches apply".into(),
        });
        let corrections = match corrections {
            CorrectionsChoice::File(path) => path.display().to_string(),
            CorrectionsChoice::None => "none".into(),
            CorrectionsChoice::Stock => "the stock server's".into(),
        };
        note(format_args!("tile table: {} (corrections: {corrections})", tile_table.display()));
    }

    fn is_for_server(&self, shard: &Shard) -> bool {
        shard.choices().folder.is_some() && !self.world.sample
    }

    /// Sees to every map that is not done yet.
    fn bake_all(&self, shard: &Shard, reloader: Option<&Reloader>, console: &mut Console) -> Result<Status> {
        let mut options = BakeOptions::default();
        (options.level, options.time) =
            (CompressionLevel::new(self.level).unwrap_or(CompressionLevel::DEFAULT), bake_time()?);
        if !self.check {
            Target::sweep(&shard.choices().bake_folder);
        }

        let skipped = shard.maps_without_files();
        let mut maps: Vec<_> = shard.maps().iter().chain(skipped).collect();
        maps.retain(|map| !reloader.is_some_and(|it| it.is_baked(map)));
        maps.sort_by_key(|map| map.index);
        let mut reports = Vec::new();
        for map in maps {
            let path = shard.bake_path(map);
            let outcome = if skipped.contains(map) && !reloader.is_some_and(|it| it.knows(map)) {
                MapStatus::Skipped { reason: "no land file in the client folders" }
            } else {
                let outcome = self.bake(shard, map, options, reloader, console);
                outcome.inspect(|_| reloader.into_iter().for_each(|it| it.set_baked(map))).unwrap_or_else(|error| {
                    console.error(&error);
                    MapStatus::Failed { error: describe_error(&*error) }
                })
            };
            let report = MapReport { map: map.id.0, name: map.name.clone(), path: path.display().to_string(), outcome };
            if !self.json {
                console.line(format_args!("{map}: {}", report.summary()));
                console.flush();
            }
            reports.push(report);
        }

        if self.json {
            let warnings = console.warnings().to_vec();
            console.json(&Report { maps: &reports, warnings: &warnings })?;
        } else if self.is_for_server(shard)
            && reports.iter().any(|report| matches!(report.outcome, MapStatus::Baked { .. }))
        {
            let copy = if self.out.is_some() { &format!("copy the bakes to the shard's {BAKES}, then ") } else { "" };
            // A running server keeps the client files and the settings that it booted with, and refuses a bake of others.
            console.line(format_args!("next: {copy}restart the server"));
        }
        Ok(reports.iter().map(MapReport::status).max().unwrap_or(Status::Success))
    }

    fn bake(
        &self,
        shard: &Shard,
        map: &MapDefinition,
        options: BakeOptions,
        reloader: Option<&Reloader>,
        console: &mut Console,
    ) -> Result<MapStatus> {
        if !map.can_be_baked() {
            return Err(ShardError::CannotBeBaked(map.clone()).into());
        }
        let started = Instant::now();
        let files =
            console.noting(shard, reloader.map_or_else(|| Ok(shard.map_files(map)?), |it| it.map_files(map)))?;
        if self.is_for_server(shard) {
            note(format_args!("{map}: {}", sources(&files)));
        }
        let fingerprint = files.identity().fingerprint.to_string();
        if self.check {
            let state = files.bake_state();
            files.check_sizes_and_times()?;
            return Ok(match state {
                BakeState::Fresh => MapStatus::Fresh { fingerprint },
                state => MapStatus::Stale { reason: state.to_string() },
            });
        }
        let bar = OnceLock::new();
        let show = |step| match step {
            BakeProgress::Baking { done, total } => {
                bar.get_or_init(|| Bar::start("chunks", &format!("baking {map}"), total)).reach(done);
            }
            _ => note(format_args!("{}: waiting for another bake of it", shard.bake_path(map).display())),
        };
        let (reason, report) = if self.force {
            ("--force".into(), files.force_bake(options, &show)?)
        } else if let Refreshed::Baked { was, report } = files.refresh_bake(options, &show)? {
            (was.to_string(), report)
        } else {
            files.check_sizes_and_times()?;
            return Ok(MapStatus::Fresh { fingerprint });
        };
        Ok(MapStatus::Baked {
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
            MapStatus::Baked { reason, chunks, bytes, seconds, .. } => {
                format!("baked {path}: {chunks} chunks, {}, {seconds:.2} s (reason: {reason})", human_bytes(*bytes))
            }
            MapStatus::Fresh { .. } => format!("{path} is fresh"),
            MapStatus::Stale { reason } => format!("{path} is stale: {reason}"),
            MapStatus::Skipped { reason } => format!("skipped: {reason}"),
            MapStatus::Failed { .. } => "failed".into(),
        }
    }

    fn status(&self) -> Status {
        match self.outcome {
            MapStatus::Failed { .. } => Status::Error,
            MapStatus::Stale { .. } => Status::No,
            _ => Status::Success,
        }
    }
}

/// What was noticed before the shard failed to open may explain why.
fn tell_notices(error: &ReloadError, console: &mut Console) {
    if let ReloadError::Open(error) = error {
        console.notices(&error.notices);
    }
}

fn describe_source(source: &Source, option: &str) -> String {
    match source {
        Source::Setting(name) => (*name).into(),
        Source::File(path) => path.display().to_string(),
        Source::Options => option.into(),
    }
}

fn sources(files: &MapFiles) -> String {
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
