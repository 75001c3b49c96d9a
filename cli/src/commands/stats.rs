//! `swb stats`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use swb_format::Stats;

use crate::{
    bake_file,
    console::{Console, Status, human_bytes},
};

/// Show what is in a bake, and what each stage of the encoding saves
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb stats Data/Pathfinding
  swb stats 1.swb --json")]
pub struct Args {
    /// Bakes, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a JSON list, with one object a file
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary {
    path: String,
    map: u32,
    fingerprint: String,
    stamped: bool,
    bytes: u64,
    chunks: u64,
    uniform: u64,
    strata: u64,
    swim: u64,
    stages: Stages,
}

#[derive(Serialize)]
struct Stages {
    written_out: u64,
    uniform_elided: u64,
    with_residuals: u64,
    compressed: u64,
    compact_index: u64,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let (mut summaries, mut status) = (Vec::new(), Status::Success);
        for given in &self.paths {
            let files = bake_file::expand(given).map_err(|error| status = console.error(&error)).unwrap_or_default();
            for path in files {
                match summarise(&path) {
                    Ok(Ok(summary)) if self.json => summaries.push(summary),
                    Ok(Ok(summary)) => summary.print(console),
                    Ok(Err(damage)) => {
                        console.error(&bake_file::in_file(&path, damage));
                        status = status.max(Status::No);
                    }
                    Err(error) => status = console.error(&error),
                }
            }
        }
        if self.json {
            console.json(&summaries)?;
        }
        Ok(status)
    }
}

fn summarise(path: &Path) -> Result<Result<Summary, swb_format::FormatError>> {
    Ok(bake_file::try_open(path)?.and_then(|reader| {
        let stats = Stats::of(&reader)?;
        let Stats { written_out, uniform_elided, with_residuals, compressed, compact_index, .. } = stats;
        Ok(Summary {
            path: path.display().to_string(),
            map: reader.header().map.0,
            fingerprint: reader.header().fingerprint.to_string(),
            stamped: reader.stamp().is_some(),
            bytes: reader.file_size(),
            chunks: stats.chunks,
            uniform: stats.uniform,
            strata: stats.strata,
            swim: stats.swim,
            stages: Stages { written_out, uniform_elided, with_residuals, compressed, compact_index },
        })
    }))
}

impl Summary {
    fn print(&self, console: &mut Console) {
        let Self { path, map, fingerprint, bytes, chunks, stages, .. } = self;
        let stamp = if self.stamped { "stamped" } else { "no stamp" };
        console.line(format_args!("{path}: map {map}, fingerprint {fingerprint}, {bytes} bytes, {stamp}"));
        console.line(format_args!("  {:<26}{chunks:>10}", "chunks"));
        for (kind, count) in [("uniform", self.uniform), ("with swim entries", self.swim), ("with strata", self.strata)]
        {
            let share = 100.0 * count as f64 / (*chunks).max(1) as f64;
            console.line(format_args!("    {kind:<24}{count:>10}  {share:.1}%"));
        }
        console.line(format_args!("  {:<26}{:>10}", "every array written out", human_bytes(stages.written_out)));
        let mut before = stages.written_out;
        for (stage, bytes) in [
            ("uniform chunks elided", stages.uniform_elided),
            ("with residuals", stages.with_residuals),
            ("compressed", stages.compressed),
            ("with the 8-byte index", stages.compact_index),
        ] {
            let saved = human_bytes(before.saturating_sub(bytes));
            console.line(format_args!("    {stage:<24}{:>10}  saves {saved}", human_bytes(bytes)));
            before = bytes;
        }
    }
}
