//! Turns the options that choose a world into folders, settings and a list of maps.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use swb_client::{
    Access, Client, ClientMap, ClientVersion, Corrections, MapDefinition, Options, Problem,
    config::{Detected, Shard, detect_version},
};
use swb_rules::{MapId, MapSize};
use tempfile::TempDir;

use crate::console::Console;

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
    #[arg(long, value_name = "V")]
    client_version: Option<ClientVersion>,
    /// Corrections to the tile table, in place of the stock server's
    #[arg(long, value_name = "none|FILE")]
    corrections: Option<PathBuf>,
    /// Use a small built-in island, which needs no client
    #[arg(long, conflicts_with_all = ["shard", "client"])]
    sample: bool,
}

/// What the options come to.
pub struct Plan {
    pub client: Client,
    /// The chosen maps, in order of id.
    pub maps: Vec<MapDefinition>,
    /// Maps that were not asked for by name, and have no files.
    pub skipped: Vec<MapDefinition>,
    /// Where bakes go unless the user says otherwise.
    pub bake_folder: PathBuf,
    pub is_shard: bool,
    /// Each choice that was made, and why.
    pub choices: Vec<String>,
    /// Keeps the sample's files until the command ends.
    _sample: Option<TempDir>,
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

    pub fn plan(&self, console: &mut Console) -> Result<Plan> {
        let sample = self.sample.then(write_sample).transpose().context("cannot write the sample's temporary files")?;
        let root = match (&sample, &self.shard) {
            (Some(folder), _) => Some(folder.path().to_owned()),
            (None, Some(folder)) => Some(Shard::locate(folder).ok_or_else(|| not_a_shard(folder))?),
            (None, None) => Shard::locate(Path::new("")),
        };
        let shard = root.map(|root| console.noting(|notices| Shard::read(&root, notices))).transpose()?;
        let mut choices = Vec::new();
        let client = self.open_client(shard.as_ref(), &mut choices, console)?;
        let (maps, skipped) = self.choose_maps(shard.as_ref(), &client)?;
        let bake_folder = match &shard {
            Some(_) if self.sample => SAMPLE_BAKE_FOLDER.into(),
            Some(shard) => shard.bake_folder(),
            None => ".".into(),
        };
        if self.sample {
            choices = vec!["world: the built-in sample".into()];
        }
        let is_shard = shard.is_some() && !self.sample;
        Ok(Plan { client, maps, skipped, bake_folder, is_shard, choices, _sample: sample })
    }

    fn open_client(&self, shard: Option<&Shard>, choices: &mut Vec<String>, console: &mut Console) -> Result<Client> {
        choices.extend(shard.map(|shard| format!("shard: {}", Path::new(".").join(shard.root()).display())));
        let (mut folders, mut why) = match shard {
            _ if !self.client.is_empty() => (self.client.clone(), "--client"),
            Some(shard) => {
                let folders = console.noting(|notices| shard.client_folders(notices));
                let folders = folders.map_err(|error| anyhow!("{error}, or name a client folder with --client DIR"))?;
                (folders, "dataDirectories")
            }
            None => bail!(
                "no world is chosen: run this in a ModernUO folder, or give --shard DIR, --client DIR or --sample"
            ),
        };
        let listed = folders.len();
        let mut options = shard.map_or_else(Options::default, |shard| console.noting(|notices| shard.options(notices)));
        let detected = match self.detect(shard, &mut folders, console) {
            Err(error) if self.client_version.is_some() && folders.iter().all(|folder| folder.is_dir()) => {
                console.warn(format_args!("{error} (going on, since --client-version is given)"));
                None
            }
            detected => detected?,
        };
        for (number, folder) in folders.iter().enumerate() {
            if number == listed {
                why = "ClassicUO's settings.json";
            }
            choices.push(format!("client folder: {} (from {why})", folder.display()));
        }
        options.version = self.client_version.or(detected.as_ref().map(|detected| detected.version));
        choices.push(match (self.client_version, detected) {
            (Some(version), _) => format!("client version: {version} (from --client-version)"),
            (_, Some(found)) => format!("client version: {} (from {})", found.version, found.source.display()),
            _ => "client version: unknown, so no patches apply".into(),
        });

        let corrections =
            self.corrections.clone().or_else(|| console.noting(|notices| shard?.corrections_path(notices)));
        options.corrections = match &corrections {
            None => Corrections::stock(),
            Some(path) if path == Path::new("none") => Corrections::none(),
            Some(path) => Corrections::read(path)?,
        };
        let corrections = corrections.map_or("the stock server's".into(), |path| path.display().to_string());
        // The sample's files are removed afterwards, which Windows refuses while they are mapped.
        options.access = if self.sample { Access::Read } else { Access::Map };
        let client = console.noting(|notices| Client::open(&folders, options, notices));
        let client = client.map_err(|error| match error.problem {
            Problem::Missing { .. } => anyhow!("{error}, with --client DIR"),
            _ => error.into(),
        })?;
        choices.push(format!("tile table: {} (corrections: {corrections})", client.tile_table_path().display()));
        Ok(client)
    }

    fn detect(
        &self,
        shard: Option<&Shard>,
        folders: &mut Vec<PathBuf>,
        console: &mut Console,
    ) -> Result<Option<Detected>> {
        console.noting(|notices| {
            let detected = match shard.and_then(|shard| shard.version(notices)) {
                None => detect_version(folders, notices)?,
                set => set,
            };
            if self.client_version.is_some() {
                notices.retain(|notice| !matches!(notice, swb_client::Notice::MalformedVersion { .. }));
            }
            Ok(detected)
        })
    }

    fn choose_maps(&self, shard: Option<&Shard>, client: &Client) -> Result<(Vec<MapDefinition>, Vec<MapDefinition>)> {
        let known = shard.map_or_else(MapDefinition::all_stock, |shard| shard.maps().to_vec());
        ensure!(!known.is_empty(), "the shard's Data/map-definitions.json has no map that can be baked; define one");
        let find = |text: &String| {
            let id = text.parse().ok().map(MapId);
            let by_id = known.iter().find(|map| Some(map.id) == id);
            let found = by_id.or_else(|| known.iter().find(|map| map.name.eq_ignore_ascii_case(text))).cloned();
            found.or(id.filter(|_| shard.is_none()).map(MapDefinition::new)).ok_or_else(|| {
                anyhow!("--map {text}: there is no such map that can be baked; choose from {}", names(&known))
            })
        };
        let (mut maps, skipped) = if self.map.is_empty() {
            known.iter().cloned().partition(|map| client.has_map(map))
        } else {
            (self.map.iter().map(find).collect::<Result<Vec<_>>>()?, Vec::new())
        };
        ensure!(
            !maps.is_empty(),
            "the client folders hold no map{{N}}.mul or map{{N}}LegacyMUL.uop for {}; \
             name the right folder with --client DIR, or another map with --map ID",
            names(&known)
        );
        maps.sort_by_key(|map| map.id);
        maps.dedup_by_key(|map| map.id);
        if self.size.is_some() {
            ensure!(maps.len() == 1, "--size is for a single map; choose one of {} with --map", names(&maps));
            maps[0].size = self.size;
        }
        Ok((maps, skipped))
    }
}

impl Plan {
    pub fn open(&self, map: &MapDefinition, console: &mut Console) -> Result<ClientMap> {
        console.noting(|notices| self.client.map(map, notices)).map_err(|error| match error.problem {
            Problem::UnknownSize { .. } => anyhow!("{error}: add --map {} --size WxH", map.id),
            _ => error.into(),
        })
    }
}

/// A map as messages name it.
pub fn label(map: &MapDefinition) -> String {
    format!("map {} ({})", map.id, map.name)
}

fn names(maps: &[MapDefinition]) -> String {
    maps.iter().map(|map| format!("{} ({})", map.id, map.name)).collect::<Vec<_>>().join(", ")
}

fn not_a_shard(folder: &Path) -> anyhow::Error {
    anyhow!(
        "{}: not a ModernUO folder, since it has no Data/map-definitions.json; \
         name the server's Distribution folder, or a client folder with --client DIR",
        folder.display()
    )
}

fn write_sample() -> std::io::Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("swb-sample-").tempdir()?;
    swb_sample::island().write_shard(folder.path())?;
    Ok(folder)
}
