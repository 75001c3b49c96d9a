//! The options that choose a shard and a world, and opening them.

use std::{
    mem,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use anyhow::{Context, Result, ensure};
use swb_shard::{
    BakeChoice, ClientVersion, CorrectionsChoice, DataChoice, DecorationChoice, MapDefinition, MapFiles, MapSize,
    Notice, NoticeKind, Query, Server, Shard, ShardOptions, World, WorldOptions, server::layout, world_data::WorldData,
};

use crate::{
    console::{Console, Status, note},
    questions::Questions,
    signals::TemporaryFolder,
};

const SAMPLE_BAKE_FOLDER: &str = "swb-sample";

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing the world")]
#[allow(clippy::struct_excessive_bools, reason = "they are the command's switches")]
pub struct WorldArgs {
    /// A ModernUO, ServUO or RunUO folder [default: the current folder or its Distribution, if it is one]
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
    /// Whose step and sight rules and tile corrections [default: the folder's or the snapshot's, or else modernuo]
    #[arg(long, value_name = "modernuo|servuo|runuo")]
    rules: Option<Server>,
    /// What is on the maps, from a snapshot; it needs no shard [default: the shard's own, or else its data files]
    #[arg(long, value_name = "FILE", group = "data")]
    snapshot: Option<PathBuf>,
    /// The live world: the sample's snapshot, or the shard's own, which must then be there
    #[arg(long, group = "data")]
    live: bool,
    /// The world as the shard's data files make it, though it has a snapshot
    #[arg(long, group = "data")]
    decorated: bool,
    /// Only land and statics: leave out the shard's furniture, doors, houses, teleporters and spawners
    #[arg(long, group = "data")]
    bare: bool,
    /// Use a small built-in island, which needs no client
    #[arg(long, conflicts_with_all = ["shard", "client"])]
    pub sample: bool,
    /// Keeps the sample's files until the command ends.
    #[arg(skip)]
    sample_folder: OnceLock<TemporaryFolder>,
}

/// Also takes a version as a launcher shows it, such as `7.0.15.1 (Patch 2)`, if the server finds its numbers.
fn parse_version(text: &str) -> Result<ClientVersion, String> {
    let (as_server_reads, is_whole) = ClientVersion::as_server_reads(text);
    text.parse().or_else(|error| if is_whole { Ok(as_server_reads) } else { Err(format!("{error}")) })
}

impl WorldArgs {
    /// Whether any option was given.
    pub fn is_explicit(&self) -> bool {
        let Self { shard, client, map, size, client_version, corrections, rules, sample, .. } = self;
        let has_value = shard.is_some() || size.is_some() || client_version.is_some() || corrections.is_some();
        has_value || rules.is_some() || self.snapshot.is_some() || *sample || !client.is_empty() || !map.is_empty()
    }

    pub fn names_maps(&self) -> bool {
        !self.map.is_empty()
    }

    /// The options in the library's terms. They read files and map none, as a command needs that goes on while a map is
    /// edited.
    pub fn options(&self, bake_folder: Option<&Path>) -> Result<ShardOptions> {
        let mut options = ShardOptions::default();
        options.folder = self.shard.clone().or_else(|| Shard::locate(""));
        if self.sample {
            let folder = write_sample().context("cannot write the sample's temporary files")?;
            options.folder = Some(self.sample_folder.get_or_init(|| folder).path().into());
        }
        (options.client_folders, options.maps) = (self.client.clone(), self.map.clone());
        (options.size, options.client_version, options.rules) = (self.size, self.client_version, self.rules);
        options.corrections = self.corrections.clone().map(CorrectionsChoice::named);
        options.bake_folder = bake_folder.or(self.sample.then_some(SAMPLE_BAKE_FOLDER.as_ref())).map(Into::into);
        options.data = match &self.snapshot {
            Some(path) => DataChoice::Snapshot(path.clone()),
            None if self.live => DataChoice::Snapshot(self.own_snapshot(options.folder.as_deref())?),
            None if self.decorated => DataChoice::Files,
            None if self.bare => DataChoice::Bare,
            None => DataChoice::Usual,
        };
        Ok(options)
    }

    fn own_snapshot(&self, folder: Option<&Path>) -> Result<PathBuf> {
        let root = folder.and_then(Shard::locate).context("--live needs a shard; add --shard DIR or --sample")?;
        let path = if self.sample { root.join(swb_sample::SNAPSHOT) } else { layout::snapshot(&root) };
        ensure!(path.exists(), "{}: does not exist; run `swb plugin install`, and start the server", path.display());
        Ok(path)
    }

    /// Fails if the server reads no bake, unless a `folder` is given for them.
    pub fn check_bakes(&self, folder: Option<&Path>) -> Result<()> {
        if self.sample { Ok(()) } else { Ok(self.options(folder)?.check_bakes()?) }
    }

    /// Opens the shard for a short run of queries.
    pub fn open(&self, console: &mut Console) -> Result<Shard> {
        self.open_mapped(None, console, |notice| *notice.kind() != NoticeKind::IndexIsNotId)
    }

    /// Opens the shard for a short run over its bakes, which are in `folder` if that is given.
    pub fn open_for_bakes(&self, folder: Option<&Path>, console: &mut Console) -> Result<Shard> {
        self.open_mapped(folder, console, |_| true)
    }

    #[allow(unsafe_code)]
    fn open_mapped(
        &self,
        bake_folder: Option<&Path>,
        console: &mut Console,
        matters: fn(&Notice) -> bool,
    ) -> Result<Shard> {
        let mut options = self.options(bake_folder)?;
        // The sample's files are removed afterwards, which Windows refuses while they are mapped.
        if !self.sample {
            // SAFETY: the run is short. A file that shrinks in it ends the program with a message (see `signals`), and a
            // bake is not kept unless its files were left alone.
            unsafe { options.map_files() };
        }
        let mut opened = options.open();
        let notices = opened.as_mut().map_or_else(|error| mem::take(&mut error.notices), |shard| shard.take_notices());
        console.notices(notices.into_iter().filter(matters));
        Ok(opened?)
    }
}

fn write_sample() -> std::io::Result<TemporaryFolder> {
    let folder = TemporaryFolder::new("swb-sample-")?;
    swb_sample::write_island_shard(folder.path())?;
    Ok(folder)
}

/// A map of 16,384 cells a side. Hashing a larger one would take longer than most queries.
const MAX_BLOCKS_HASHED: usize = 1 << 22;

#[derive(clap::Args)]
pub struct StageArgs {
    /// A JSON file of placed multis, items and mobiles
    #[arg(long, value_name = "FILE")]
    pub scene: Option<PathBuf>,
    /// A bake, or a folder of them; it changes the speed and never the answers [default: the shard's]
    #[arg(long, value_name = "FILE")]
    bake: Option<PathBuf>,
    #[command(flatten)]
    pub world: WorldArgs,
}

/// A world to run queries on: one map, with its decoration, its scene and its bake.
pub struct Stage {
    pub world: World,
    /// They are mapped, so check that they are unchanged before giving an answer.
    pub files: MapFiles,
    pub bake: Option<PathBuf>,
}

impl StageArgs {
    /// The one map that the options choose, and the decoration that is on it.
    pub fn load(&self, console: &mut Console) -> Result<(Stage, WorldData)> {
        let shard = self.world.open(console)?;
        let (map, decoration) = (shard.only_map()?, self.decoration(&shard, console)?);
        Ok((self.open(&shard, &decoration, map, console)?, decoration))
    }

    pub fn decoration(&self, shard: &Shard, console: &mut Console) -> Result<WorldData> {
        ensure!(
            !self.world.decorated || shard.choices().folder.is_some(),
            "--decorated needs a shard's files; add --shard DIR"
        );
        Ok(console.noting(shard, shard.whole_decoration())?)
    }

    pub fn open(
        &self,
        shard: &Shard,
        decoration: &WorldData,
        map: &MapDefinition,
        console: &mut Console,
    ) -> Result<Stage> {
        let mut options = WorldOptions::default();
        (options.decoration, options.scene) = (DecorationChoice::Given(decoration), self.scene.as_deref());
        options.reads_designs = false;
        options.bake = match &self.bake {
            Some(path) => BakeChoice::At(path),
            None if shard.choices().folder.is_some() && shard.bake_path(map).exists() => BakeChoice::Own,
            None => BakeChoice::None,
        };
        let files = console.noting(shard, shard.map_files(map))?;
        if files.terrain().size().block_count() <= MAX_BLOCKS_HASHED {
            // With these hashes, the last check also finds a write that left the file's time as it was.
            files.identity();
        }
        let world = shard.assemble(&files, options);
        for notice in shard.take_notices() {
            match notice.kind() {
                // Nobody asked for this bake, and the answers are the same without it.
                NoticeKind::BakeNotUsed if self.bake.is_none() => note(format_args!("note: {notice}")),
                _ => console.notices([notice]),
            }
        }
        Ok(Stage { world: world?, files, bake: shard.chosen_bake(map, options.bake) })
    }
}

impl Stage {
    /// Prints the answer to each question.
    pub fn answer<Q>(
        &self,
        questions: Questions<Q>,
        console: &mut Console,
        mut answer: impl FnMut(&World, &mut Query, Q) -> Result<String>,
    ) -> Result<Status> {
        let mut query = Query::new();
        let status = questions.answer(Some(&self.files), console, |question| answer(&self.world, &mut query, question));
        warn_of_damage(self.bake.as_deref(), &query, console);
        status
    }
}

/// Damage inside a bake shows only when its chunks are used.
pub fn warn_of_damage(bake: Option<&Path>, query: &Query, console: &mut Console) {
    if let Some(path) = bake.filter(|_| query.counters().cache.chunks_damaged > 0) {
        console.warn(format_args!(
            "{}: has damaged chunks, whose steps were worked out without it; `swb verify` tells where",
            path.display()
        ));
    }
}
