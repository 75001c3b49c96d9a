//! A world to run queries on: one map, with its decoration, its scene and its bake.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Result, ensure};
use swb_shard::{
    BakeChoice, DecorationChoice, MapDefinition, MapFiles, Notice, Query, Shard, World, WorldOptions,
    world_data::WorldData,
};

use crate::{
    console::{Console, note},
    signals::TemporaryFolder,
    world::{Plan, WorldArgs},
};

/// A map of 16,384 cells a side. Hashing a larger one would take longer than most queries.
const MAX_BLOCKS_HASHED: usize = 1 << 22;

#[derive(clap::Args, Debug)]
pub struct StageArgs {
    /// Only land and statics: leave out the shard's furniture, doors and teleporters
    #[arg(long)]
    bare: bool,
    /// Put the shard's furniture, doors and teleporters on the map, before any --scene [default in a shard]
    #[arg(long, conflicts_with = "bare")]
    decorated: bool,
    /// A JSON file of placed multis, items and mobiles
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// A bake, or a folder of them; it changes the speed and never the answers [default: the shard's]
    #[arg(long, value_name = "FILE")]
    bake: Option<PathBuf>,
    #[command(flatten)]
    pub world: WorldArgs,
}

/// The files that a world goes on reading while it is asked.
pub struct Sources {
    /// They are mapped, so check that they are unchanged before giving an answer.
    pub files: MapFiles,
    bake: Option<PathBuf>,
    _sample: Option<Arc<TemporaryFolder>>,
}

impl StageArgs {
    /// The one map that the options choose.
    pub fn load(&self, console: &mut Console) -> Result<(World, Sources)> {
        self.load_with_decoration(console).map(|(world, sources, _)| (world, sources))
    }

    /// The same, and the decoration that is on it.
    pub fn load_with_decoration(&self, console: &mut Console) -> Result<(World, Sources, WorldData)> {
        let plan = self.world.plan(console)?;
        let (map, decoration) = (plan.shard.only_map()?, self.decoration(&plan, console)?);
        let (world, sources) = self.open(&plan, &decoration, map, console)?;
        Ok((world, sources, decoration))
    }

    /// A scene is of one map.
    pub fn has_scene(&self) -> bool {
        self.scene.is_some()
    }

    pub fn decoration(&self, plan: &Plan, console: &mut Console) -> Result<WorldData> {
        ensure!(!self.decorated || is_shard(plan), "--decorated needs a shard's files; add --shard DIR");
        if self.bare { Ok(WorldData::default()) } else { Ok(plan.noting(console, Shard::whole_decoration)?) }
    }

    pub fn open(
        &self,
        plan: &Plan,
        decoration: &WorldData,
        map: &MapDefinition,
        console: &mut Console,
    ) -> Result<(World, Sources)> {
        let mut options = WorldOptions::default();
        (options.decoration, options.scene) = (DecorationChoice::Given(decoration), self.scene.as_deref());
        options.reads_designs = false;
        options.bake = match &self.bake {
            Some(path) => BakeChoice::At(path),
            None if is_shard(plan) && plan.shard.bake_path(map).exists() => BakeChoice::Own,
            None => BakeChoice::None,
        };
        let files = plan.open(map, console)?;
        if files.terrain().size().block_count() <= MAX_BLOCKS_HASHED {
            // With these hashes, the last check also finds a write that left the file's time as it was.
            files.identity();
        }
        let world = plan.shard.assemble(&files, options);
        for notice in plan.shard.take_notices() {
            match notice {
                // Nobody asked for this bake, and the answers are the same without it.
                Notice::BakeNotUsed(_) if self.bake.is_none() => note(format_args!("note: {notice}")),
                _ => console.notices([notice]),
            }
        }
        Ok((world?, Sources { files, bake: plan.shard.chosen_bake(map, options.bake), _sample: plan.sample.clone() }))
    }
}

fn is_shard(plan: &Plan) -> bool {
    plan.shard.choices().folder.is_some()
}

impl Sources {
    /// Damage inside a bake shows only when its chunks are used.
    pub fn warn_of_damage(&self, query: &Query, console: &mut Console) {
        if let Some(path) = self.bake.as_ref().filter(|_| query.counters().cache.chunks_damaged > 0) {
            console.warn(format_args!(
                "{}: has damaged chunks, whose steps were worked out without it; `swb verify` tells where",
                path.display()
            ));
        }
    }
}
