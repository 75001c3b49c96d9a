//! A world to run queries on: one map, with its scene and its bake.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Result, bail};
use swb_client::MapDefinition;
use swb_runtime::{BakeError, BakeProblem, BakeUse, Query, World};

use crate::{
    bake_file,
    console::{Console, note},
    scene_file,
    world::{Plan, WorldArgs, label},
};

#[derive(clap::Args, Debug)]
pub struct StageArgs {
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
        let plan = self.world.plan(console)?;
        self.open(&plan, only_map(&plan)?, console)
    }

    /// A scene is of one map.
    pub fn has_scene(&self) -> bool {
        self.scene.is_some()
    }

    pub fn open(&self, plan: &Plan, map: &MapDefinition, console: &mut Console) -> Result<World> {
        let files = plan.open(map, console)?;
        let identity = files.identity().clone();
        let mut world = World::new(Arc::new(files), identity);
        if let Some(path) = &self.scene {
            scene_file::load(path, &plan.client, &mut world, console)?;
        }
        let Some(given) = &self.bake else { return Ok(world) };
        let path = if given.is_dir() { bake_file::path_in(given, map.id) } else { given.clone() };
        match world.open_bake(&path) {
            Ok(BakeUse::LookupsAndSteps) => {}
            Ok(BakeUse::LookupsOnly) => note(format_args!(
                "note: {}: has no stamp to prove that it fits this world, so steps are worked out without it",
                path.display()
            )),
            Err(error @ BakeError { problem: BakeProblem::Missing | BakeProblem::Unreadable(_), .. })
                if !given.is_dir() =>
            {
                return Err(error.into());
            }
            Err(error) => console.warn(format_args!("{error} (going on without it)")),
        }
        Ok(world)
    }
}

pub fn only_map(plan: &Plan) -> Result<&MapDefinition> {
    match &plan.maps[..] {
        [map] => Ok(map),
        maps => {
            let labels: Vec<_> = maps.iter().map(label).collect();
            bail!("this needs exactly one map; choose one of {} with --map", labels.join(", "))
        }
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
