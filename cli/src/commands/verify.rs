//! `swb verify`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde::Serialize;
use swb_shard::{BakeState, FormatError, MapDefinition, MapFiles, MapId, Shard};

use crate::{
    bake_file::{self, BakeReader},
    console::{Bar, Console, Status, describe_error, note},
    world::WorldArgs,
};

/// Check bakes: every record, and with a world also that they are fresh, whole and equal to the plain rule
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb verify 1.swb                          The file alone
  swb verify                                In a ModernUO folder: every map's bake, against its files
  swb verify bakes --client /srv/uo --json")]
pub struct Args {
    /// Bakes, or folders of them [default: the bake of each of the world's maps]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a JSON list, with one object a file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldArgs,
}

#[derive(Serialize)]
struct FileReport {
    path: String,
    status: &'static str,
    message: String,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let has_world = self.world.is_explicit() || self.paths.is_empty();
        if self.paths.is_empty() {
            self.world.check_bakes(None)?;
        }
        let shard = has_world.then(|| self.world.open_for_bakes(None, console)).transpose()?;
        if !has_world && Shard::locate("").is_some() {
            note("note: the files are checked alone; add --shard . to compare them with this shard's maps");
        }
        let (mut reports, mut status, mut files) = (Vec::new(), Status::Success, Vec::new());
        for path in &self.paths {
            files.extend(bake_file::expand(path).map_err(|error| status = console.error(&error)).unwrap_or_default());
        }
        if let Some(shard) = shard.as_ref().filter(|_| self.paths.is_empty()) {
            files.extend(baked_maps(shard).map(|map| shard.bake_path(map)));
        }
        for path in files {
            let (state, message) = match self.check(&path, shard.as_ref(), console) {
                Ok(Some(found)) => found,
                Ok(None) => continue,
                Err(error) => {
                    status = console.error(&error);
                    (BakeState::Unreadable, describe_error(&*error))
                }
            };
            if state != BakeState::Fresh {
                status = status.max(Status::No);
            }
            if !self.json && state != BakeState::Unreadable {
                console.line(format_args!("{}: {message}", path.display()));
                console.flush();
            }
            reports.push(FileReport { path: path.display().to_string(), status: status_name(&state), message });
        }
        if self.json {
            console.json(&reports)?;
        }
        if reports.is_empty() && status == Status::Success {
            return Err(anyhow!("no file is the bake of a chosen map; check --map, or run `swb bake`"));
        }
        Ok(status)
    }

    /// `None` for a file in a folder that belongs to a map that `--map` left out.
    fn check(&self, path: &Path, shard: Option<&Shard>, console: &mut Console) -> Result<Option<(BakeState, String)>> {
        if self.paths.is_empty() && !path.exists() {
            return Ok(Some((BakeState::Missing, "missing; run `swb bake`".into())));
        }
        let reader = match bake_file::try_open(path)? {
            Ok(reader) => reader,
            Err(error) => return Ok(Some(judge(error.into()))),
        };
        let Some(shard) = shard else { return Ok(Some(check_content(path, &reader, None))) };
        let id = reader.header().map;
        let named = path.file_stem().and_then(|stem| stem.to_str()?.parse::<u32>().ok());
        let is_misnamed = named.is_some_and(|named| named != id.0 && baked_maps(shard).any(|map| map.id.0 == named));
        let Some(map) = baked_maps(shard).find(|map| map.id == id && !is_misnamed) else {
            ensure!(
                is_misnamed || shard.maps_without_files().iter().all(|map| map.id != id),
                "{}: cannot be checked, since the client folders have no land file for map {id}; \
                 add it, or choose the other maps with --map",
                path.display()
            );
            let message = format!("wrong map: it is the bake of map {id}; check its name and --map, or bake again");
            let is_left_out = self.world.names_maps() && !is_misnamed && !self.paths.iter().any(|given| given == path);
            return Ok((!is_left_out)
                .then_some((BakeState::WrongMap { expected: named.map_or(id, MapId), found: id }, message)));
        };
        let files = console.noting(shard, shard.map_files(map))?;
        let found = match reader.freshness(files.identity()) {
            stale @ BakeState::Stale(_) => judge(stale),
            _ => check_content(path, &reader, Some(&files)),
        };
        files.check_unchanged()?;
        Ok(Some(found))
    }
}

/// The chosen maps that can have a bake.
fn baked_maps(shard: &Shard) -> impl Iterator<Item = &MapDefinition> {
    shard.maps().iter().filter(|map| map.can_be_baked())
}

fn check_content(path: &Path, reader: &BakeReader, files: Option<&MapFiles>) -> (BakeState, String) {
    let (map, chunks) = (reader.header().map, reader.header().chunks);
    let progress = files.map(|_| Bar::start("chunks", &format!("verifying {}", path.display()), chunks.into()));
    let advance = |chunks| progress.iter().for_each(|progress| progress.advance(chunks));
    if let Err(error) = swb_bake::verify(reader, files.map(MapFiles::terrain).as_deref(), &advance) {
        return judge(error);
    }
    let stamp = if reader.stamp().is_some() { "checksums match" } else { "no stamp" };
    let content = if files.is_some() { "fresh, whole and equal to the plain rule" } else { "every record is sound" };
    (BakeState::Fresh, format!("ok: map {map}, {chunks} chunks, {stamp}, {content}"))
}

fn judge(state: BakeState) -> (BakeState, String) {
    let message = state.explain();
    (state, message)
}

/// The `status` of the JSON report.
fn status_name(state: &BakeState) -> &'static str {
    match state {
        BakeState::Fresh | BakeState::Unstamped => "ok",
        BakeState::Missing => "missing",
        BakeState::Unreadable => "error",
        BakeState::Unsound(FormatError::OtherVersion(_)) => "other-version",
        BakeState::Unsound(_) => "damaged",
        BakeState::WrongMap { .. } => "wrong-map",
        BakeState::Stale(_) => "stale",
        BakeState::Partial { .. } => "partial",
        _ => "different",
    }
}
