//! A world to run queries on: one map, with its decoration, its scene and its bake.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use swb_shard::{MapDefinition, Notice, Query, World, world_data::WorldData};

use crate::{
    bake_file,
    console::{Console, note},
    world::{Plan, WorldArgs},
};

#[derive(clap::Args, Debug)]
pub struct StageArgs {
    /// Put the shard's furniture, doors and teleporters on the map, before any --scene
    #[arg(long)]
    decorated: bool,
    /// A JSON file of placed multis, items and mobiles
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// A bake, or a folder of them; it changes the speed and never the answers
    #[arg(long, value_name = "FILE")]
    bake: Option<PathBuf>,
    #[command(flatten)]
    pub world: WorldArgs,
}

impl StageArgs {
    /// The one map that the options choose.
    pub fn load(&self, console: &mut Console) -> Result<World> {
        self.load_with_decoration(console).map(|(world, _)| world)
    }

    /// The same, and the decoration that is on it: without `--decorated`, none.
    pub fn load_with_decoration(&self, console: &mut Console) -> Result<(World, WorldData)> {
        let plan = self.world.plan(console)?;
        let (map, decoration) = (plan.shard.only_map()?, self.decoration(&plan, console)?);
        Ok((self.open_with(&decoration, &plan, map, console)?, decoration))
    }

    /// A scene is of one map.
    pub fn has_scene(&self) -> bool {
        self.scene.is_some()
    }

    pub fn open(&self, plan: &Plan, map: &MapDefinition, console: &mut Console) -> Result<World> {
        self.open_with(&self.decoration(plan, console)?, plan, map, console)
    }

    /// A file that cannot be read stops the query, since a door that is missing would make its answer wrong.
    fn decoration(&self, plan: &Plan, console: &mut Console) -> Result<WorldData> {
        if !self.decorated {
            return Ok(WorldData::default());
        }
        ensure!(plan.shard.choices().folder.is_some(), "--decorated needs a shard's files; add --shard DIR");
        let mut data = plan.shard.decoration();
        report_notices(&data, console);
        let last = data.errors.pop();
        for error in data.errors.drain(..) {
            console.error(&error.into());
        }
        last.map_or(Ok(data), |error| Err(error.into()))
    }

    fn open_with(&self, data: &WorldData, plan: &Plan, map: &MapDefinition, console: &mut Console) -> Result<World> {
        let mut world = plan.open(map, console)?.into_world();
        data.decorate(&mut world)?;
        if let Some(path) = &self.scene {
            plan.noting(console, |shard| shard.load_scene(&mut world, path))?;
        }
        let Some(given) = &self.bake else { return Ok(world) };
        let path = bake_file::of_map(given, map);
        match plan.noting(console, |shard| shard.use_bake(&mut world, &path)) {
            // A folder need not hold the bake of every map.
            Err(error) if given.is_dir() => console.notices([Notice::BakeNotUsed(error)]),
            used => used?,
        }
        Ok(world)
    }
}

/// Tells what of a shard's world data is left out, or is not what it looks to be.
pub fn report_notices(data: &WorldData, console: &mut Console) {
    for notice in &data.notices {
        if notice.is_warning() { console.warn(notice) } else { note(format_args!("note: {notice}")) }
    }
}

/// Damage inside a bake shows only when its chunks are used.
pub fn warn_of_damage(stage: &StageArgs, query: &Query, console: &mut Console) {
    if let Some(path) = stage.bake.as_ref().filter(|_| query.counters().cache.chunks_damaged > 0) {
        console.warn(format_args!(
            "{}: has damaged chunks, whose steps were worked out without it; `swb verify` tells where",
            path.display()
        ));
    }
}
