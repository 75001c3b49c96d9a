//! The one place where a world is put together from a map's files, the shard's decoration, a scene and a bake.

use std::path::{Path, PathBuf};

use swb_client::{MapDefinition, Problem};
use swb_runtime::{Bake, BakeError, BakeState, World};

use crate::world_data::WorldData;
use crate::{HostTiles, MapFiles, Notice, Shard, ShardError};

/// What [`Shard::assemble`] adds to a map's land and statics. The default is the world as the shard has it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct WorldOptions<'a> {
    /// The furniture, doors and teleporters.
    pub decoration: DecorationChoice<'a>,
    /// Whether an item of decoration that the scene refuses only brings a notice. Answers near it may then be wrong.
    pub skips_refused_items: bool,
    /// A scene file, placed after the decoration.
    pub scene: Option<&'a Path>,
    /// Whether to read the designs of houses and boats for the caller to place. A scene file reads those that it needs.
    pub reads_designs: bool,
    /// The bake, which changes the speed of steps and never their answers.
    pub bake: BakeChoice<'a>,
    /// A running server's own tile table. If it differs from the shard's, the world has no bake.
    pub host_tiles: Option<&'a HostTiles>,
}

/// Which decoration a world gets.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum DecorationChoice<'a> {
    /// None.
    Bare,
    /// The shard's own, as [`Shard::whole_decoration`] reads it. Client folders alone have none.
    Own,
    /// What the caller has read already.
    Given(&'a WorldData),
}

/// Which bake a world gets. One that is stale, damaged or of another map is left out with a notice.
#[derive(Debug, Clone, Copy)]
pub enum BakeChoice<'a> {
    /// None, now or later. That saves hashing the map's files.
    None,
    /// The one at [`Shard::bake_path`], if it is there.
    Own,
    /// A file, which must be readable, or a folder of bakes.
    At(&'a Path),
}

impl Default for WorldOptions<'_> {
    fn default() -> Self {
        Self {
            decoration: DecorationChoice::Own,
            skips_refused_items: false,
            scene: None,
            reads_designs: true,
            bake: BakeChoice::Own,
            host_tiles: None,
        }
    }
}

impl Shard {
    /// A map as the shard has it, and as the `swb` program sees it: [`Shard::world`] with the shard's decoration.
    pub fn decorated_world(&self, name_or_id: &str) -> Result<World, ShardError> {
        self.assemble(&self.map_files(&self.map(name_or_id)?)?, WorldOptions::default())
    }

    /// A map with an empty scene, for a host that places its own items: the terrain, the designs of houses and boats if
    /// the client has any, and the bake if that is fresh.
    pub fn world(&self, name_or_id: &str) -> Result<World, ShardError> {
        self.world_of(&self.map(name_or_id)?)
    }

    /// [`Shard::world`], for a map of [`Shard::maps`].
    pub fn world_of(&self, map: &MapDefinition) -> Result<World, ShardError> {
        let bare = WorldOptions { decoration: DecorationChoice::Bare, ..WorldOptions::default() };
        self.assemble(&self.map_files(map)?, bare)
    }

    /// Makes a world of a map's files. It fails if one of them has been written since it was opened.
    pub fn assemble(&self, files: &MapFiles, options: WorldOptions<'_>) -> Result<World, ShardError> {
        let retiled = options.host_tiles.and_then(|tiles| tiles.world_if_different(files));
        let bake = if retiled.is_some() { BakeChoice::None } else { options.bake };
        let mut world = retiled.unwrap_or_else(|| match bake {
            BakeChoice::None => files.world_for_no_bake(),
            _ => files.clone().into_world(),
        });
        files.check_sizes_and_times()?;
        if options.reads_designs {
            self.add_designs(&mut world)?;
        }
        self.place_things(&mut world, options)?;
        self.add_bake(&mut world, &files.map, bake)?;
        Ok(world)
    }

    /// [`Shard::decoration`], with its remarks as notices. A file that cannot be read whole is an error, since a door that
    /// is missing would make answers wrong.
    pub fn whole_decoration(&self) -> Result<WorldData, ShardError> {
        let mut data = self.decoration();
        data.notices.drain(..).for_each(|notice| self.note(Notice::WorldData(notice)));
        let mut errors = data.errors.drain(..);
        if let Some(first) = errors.next() {
            errors.for_each(|error| self.note(Notice::DecorationLeftOut(error)));
            return Err(first.into());
        }
        drop(errors);
        Ok(data)
    }

    fn place_things(&self, world: &mut World, options: WorldOptions<'_>) -> Result<(), ShardError> {
        let placed = match options.decoration {
            DecorationChoice::Bare => Ok(()),
            DecorationChoice::Own => self.whole_decoration()?.decorate(world),
            DecorationChoice::Given(data) => data.decorate(world),
        };
        match placed {
            Err(refused) if options.skips_refused_items => self.note(Notice::DecorationLeftOut(refused)),
            placed => placed?,
        }
        options.scene.map_or(Ok(()), |path| self.load_scene(world, path))
    }

    fn add_designs(&self, world: &mut World) -> Result<(), ShardError> {
        match self.designs() {
            Ok(designs) => world.scene_mut().set_designs(designs),
            Err(ShardError::Client(swb_client::Error { problem: Problem::Missing { .. }, .. })) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// The file that a choice of bake means for a map.
    pub fn chosen_bake(&self, map: &MapDefinition, choice: BakeChoice<'_>) -> Option<PathBuf> {
        match choice {
            BakeChoice::None => None,
            BakeChoice::Own => map.can_be_baked().then(|| self.bake_path(map)),
            BakeChoice::At(folder) if folder.is_dir() => Some(folder.join(map.bake_name())),
            BakeChoice::At(file) => Some(file.into()),
        }
    }

    fn add_bake(&self, world: &mut World, map: &MapDefinition, choice: BakeChoice<'_>) -> Result<(), BakeError> {
        let Some(path) = self.chosen_bake(map, choice) else { return Ok(()) };
        match (self.use_bake(world, &path), choice) {
            (Ok(()), _) | (Err(BakeError { problem: BakeState::Missing, .. }), BakeChoice::Own) => {}
            (Err(error), BakeChoice::At(named)) if named == path => return Err(error),
            (Err(error), _) => self.note(Notice::BakeNotUsed(error)),
        }
        Ok(())
    }

    /// Gives a world the bake in a file. One that is stale, damaged or of another map is left out with a notice; only a
    /// file that is missing or cannot be read is an error.
    pub fn use_bake(&self, world: &mut World, path: &Path) -> Result<(), BakeError> {
        match Bake::read(path).and_then(|bake| world.set_bake(bake)) {
            Ok(BakeState::Fresh) => {}
            Ok(_) => self.note(Notice::BakeWithoutStamp(path.into())),
            Err(error @ BakeError { problem: BakeState::Missing | BakeState::Unreadable, .. }) => {
                return Err(error);
            }
            Err(error) => self.note(Notice::BakeNotUsed(error)),
        }
        Ok(())
    }
}
