//! The options that choose a world, and the shard that they open.

use std::{
    mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use swb_shard::{
    Choices, ClientNotice, ClientVersion, CorrectionsChoice, MapDefinition, MapFiles, MapSize, Notice, Shard,
    ShardError, ShardOptions, Source,
};

use crate::{console::Console, signals::TemporaryFolder};

const SAMPLE_BAKE_FOLDER: &str = "swb-sample";

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Choosing the world")]
pub struct WorldArgs {
    /// A ModernUO folder [default: the current folder or its Distribution, if it is one]
    #[arg(long, value_name = "DIR")]
    shard: Option<PathBuf>,
    /// A client folder, in place of the shard's; repeat it in search order
    #[arg(long, value_name = "DIR")]
    client: Vec<PathBuf>,
    /// A map's id or name; repeatable [default: every map that has files]
    #[arg(long, value_name = "ID|NAME")]
    map: Vec<String>,
    /// The size of a single map, in cells
    #[arg(long, value_name = "WxH")]
    size: Option<MapSize>,
    /// The client's version, in place of detection; it decides patches and the Trammel rule
    #[arg(long, value_name = "V", value_parser = parse_version)]
    client_version: Option<ClientVersion>,
    /// Corrections to the tile table, in place of the stock server's
    #[arg(long, value_name = "none|FILE")]
    corrections: Option<PathBuf>,
    /// Use a small built-in island, which needs no client
    #[arg(long, conflicts_with_all = ["shard", "client"])]
    sample: bool,
}

/// Also takes a version as a launcher shows it, such as `7.0.15.1 (Patch 2)`, if the server finds its numbers.
fn parse_version(text: &str) -> Result<ClientVersion, String> {
    let (as_server_reads, is_whole) = ClientVersion::as_server_reads(text);
    text.parse().or_else(|error| if is_whole { Ok(as_server_reads) } else { Err(format!("{error}")) })
}

/// The options in the library's terms.
pub struct Chosen {
    pub options: ShardOptions,
    /// Keeps the sample's files until the command ends.
    sample: Option<Arc<TemporaryFolder>>,
}

/// An open shard.
pub struct Plan {
    pub shard: Arc<Shard>,
    /// The sample's files last as long as this, or a clone of it.
    pub sample: Option<Arc<TemporaryFolder>>,
}

impl WorldArgs {
    /// Whether any option was given.
    pub fn is_explicit(&self) -> bool {
        let Self { shard, client, map, size, client_version, corrections, sample } = self;
        let has_value = shard.is_some() || size.is_some() || client_version.is_some() || corrections.is_some();
        has_value || *sample || !client.is_empty() || !map.is_empty()
    }

    pub fn names_maps(&self) -> bool {
        !self.map.is_empty()
    }

    /// Options that read files and map none, as a command needs that goes on while a map is edited.
    pub fn choose(&self) -> Result<Chosen> {
        let sample = self.sample.then(write_sample).transpose().context("cannot write the sample's temporary files")?;
        let mut options = ShardOptions::default();
        options.folder =
            sample.as_ref().map(|it| it.path().into()).or(self.shard.clone()).or_else(|| Shard::locate(""));
        (options.client_folders, options.maps) = (self.client.clone(), self.map.clone());
        (options.size, options.client_version) = (self.size, self.client_version);
        let corrections = |path: PathBuf| {
            if path == Path::new("none") { CorrectionsChoice::None } else { CorrectionsChoice::File(path) }
        };
        options.corrections = self.corrections.clone().map(corrections);
        options.bake_folder = self.sample.then(|| SAMPLE_BAKE_FOLDER.into());
        Ok(Chosen { options, sample: sample.map(Arc::new) })
    }

    /// Opens the shard for a short run of queries.
    pub fn plan(&self, console: &mut Console) -> Result<Plan> {
        let is_about_bakes = |notice: &Notice| matches!(notice, Notice::Client(ClientNotice::IndexIsNotId { .. }));
        self.choose()?.open_mapped(console, |notice| !is_about_bakes(notice))
    }

    /// Opens the shard for a short run over its bakes, which are in `folder` if that is given.
    pub fn plan_bakes(&self, folder: Option<&Path>, console: &mut Console) -> Result<Plan> {
        self.choose_bakes(folder)?.open_mapped(console, |_| true)
    }

    /// [`WorldArgs::choose`], with the bakes in `folder` if that is given.
    pub fn choose_bakes(&self, folder: Option<&Path>) -> Result<Chosen> {
        let mut chosen = self.choose()?;
        chosen.options.bake_folder = folder.map(Into::into).or(chosen.options.bake_folder);
        Ok(chosen)
    }
}

impl Chosen {
    #[allow(unsafe_code)]
    fn open_mapped(mut self, console: &mut Console, matters: impl Fn(&Notice) -> bool) -> Result<Plan> {
        // The sample's files are removed afterwards, which Windows refuses while they are mapped.
        if self.sample.is_none() {
            // SAFETY: the run is short. A file that shrinks in it ends the program with a message (see `signals`), and a
            // bake is not kept unless its files were left alone.
            unsafe { self.options.map_files() };
        }
        let mut opened = self.options.open();
        let notices = opened.as_mut().map_or_else(|error| mem::take(&mut error.notices), |shard| shard.take_notices());
        console.notices(notices.into_iter().filter(matters));
        Ok(self.plan(Arc::new(opened?)))
    }

    pub fn plan(&self, shard: Arc<Shard>) -> Plan {
        Plan { shard, sample: self.sample.clone() }
    }
}

impl Plan {
    /// Whether the bakes are for a server.
    pub fn is_for_server(&self) -> bool {
        self.shard.choices().folder.is_some() && self.sample.is_none()
    }

    /// The chosen maps that can have a bake.
    pub fn baked_maps(&self) -> impl Iterator<Item = &MapDefinition> {
        self.shard.maps().iter().filter(|map| map.can_be_baked())
    }

    /// Makes a call on the shard, and reports its notices whether or not it succeeds.
    pub fn noting<T, E>(&self, console: &mut Console, call: impl FnOnce(&Shard) -> Result<T, E>) -> Result<T, E> {
        let result = call(&self.shard);
        console.notices(self.shard.take_notices());
        result
    }

    pub fn open(&self, map: &MapDefinition, console: &mut Console) -> Result<MapFiles, ShardError> {
        self.noting(console, |shard| shard.map_files(map))
    }

    /// A line for each choice that was made, and why.
    pub fn describe_choices(&self) -> Vec<String> {
        if self.sample.is_some() {
            return vec!["world: the built-in sample".into()];
        }
        let Choices { folder, client_folders, client_version, tile_table, corrections, .. } = self.shard.choices();
        let mut lines: Vec<_> =
            folder.iter().map(|it| format!("shard: {}", Path::new(".").join(it).display())).collect();
        for (folder, source) in client_folders {
            lines.push(format!("client folder: {} (from {})", folder.display(), describe_source(source, "--client")));
        }
        lines.push(match client_version {
            Some((version, source)) => {
                format!("client version: {version} (from {})", describe_source(source, "--client-version"))
            }
            None => "client version: unknown, so no patches apply".into(),
        });
        let corrections = match corrections {
            CorrectionsChoice::File(path) => path.display().to_string(),
            CorrectionsChoice::None => "none".into(),
            _ => "the stock server's".into(),
        };
        lines.push(format!("tile table: {} (corrections: {corrections})", tile_table.display()));
        lines
    }
}

fn describe_source(source: &Source, option: &str) -> String {
    match source {
        Source::DataDirectories => "dataDirectories".into(),
        Source::ClassicUo => "ClassicUO's settings.json".into(),
        Source::File(path) => path.display().to_string(),
        _ => option.into(),
    }
}

fn write_sample() -> std::io::Result<TemporaryFolder> {
    let folder = TemporaryFolder::new("swb-sample-")?;
    swb_sample::write_island_shard(folder.path())?;
    Ok(folder)
}
