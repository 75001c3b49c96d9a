//! A world to run queries on: one map, with its decoration, its scene and its bake.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use swb_shard::{
    BakeChoice, DecorationChoice, MapDefinition, MapFiles, NoticeKind, Query, Shard, World, WorldOptions,
    world_data::WorldData,
};

use crate::{
    console::{Console, Status, note},
    questions::Questions,
    world::WorldArgs,
};

/// A map of 16,384 cells a side. Hashing a larger one would take longer than most queries.
const MAX_BLOCKS_HASHED: usize = 1 << 22;

#[derive(clap::Args)]
pub struct StageArgs {
    /// Only land and statics: leave out the shard's furniture, doors and teleporters
    #[arg(long)]
    bare: bool,
    /// Put the shard's furniture, doors and teleporters on the map, before any --scene [default in a shard]
    #[arg(long, conflicts_with = "bare")]
    decorated: bool,
    /// A JSON file of placed multis, items and mobiles
    #[arg(long, value_name = "FILE")]
    pub scene: Option<PathBuf>,
    /// A bake, or a folder of them; it changes the speed and never the answers [default: the shard's]
    #[arg(long, value_name = "FILE")]
    bake: Option<PathBuf>,
    #[command(flatten)]
    pub world: WorldArgs,
}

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
            !self.decorated || shard.choices().folder.is_some(),
            "--decorated needs a shard's files; add --shard DIR"
        );
        if self.bare { Ok(WorldData::default()) } else { Ok(console.noting(shard, shard.whole_decoration())?) }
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
