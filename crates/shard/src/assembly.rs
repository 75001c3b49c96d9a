//! The one place where a world is put together from a map's files, the shard's decoration, a scene and a bake.

use std::path::{Path, PathBuf};

use swb_client::MapDefinition;
use swb_files::{FileError, FileProblem, Notice, NoticeKind};
use swb_rules::{Fingerprint, Identity, MapId};
use swb_runtime::{BakeError, BakeState, MultiDesign, World};

use crate::{
    HostTiles, MapFiles, Shard, ShardError,
    data_source::{self, left_out},
    world_data::WorldData,
};

/// What [`Shard::assemble`] adds to a map's land and statics. The default is the world as the shard has it.
#[derive(Debug, Clone, Copy)]
pub struct WorldOptions<'a> {
    /// The furniture, doors, teleporters and houses.
    pub decoration: DecorationChoice<'a>,
    /// Whether an item of decoration that the scene refuses only brings a notice. Answers near it may then be wrong.
    pub skips_refused_items: bool,
    /// A scene file, placed after the decoration.
    pub scene: Option<&'a Path>,
    /// Whether to read the designs of houses and boats for the caller to place. Those of a snapshot or a scene file are read anyway.
    pub reads_designs: bool,
    /// The bake, which changes the speed of steps and never their answers.
    pub bake: BakeChoice<'a>,
    /// A running server's own tile table. If it differs from the shard's, the world has no bake. So it is
    /// with that of a snapshot, which counts unless this one differs.
    pub host_tiles: Option<&'a HostTiles>,
}

/// Which decoration a world gets.
#[derive(Debug, Clone, Copy)]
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
    /// A map as the shard has it, and as the `swb` program sees it: [`Shard::world`] with all that its snapshot, or
    /// else its data files, put on it. Locked doors and private houses bar its wild creatures.
    pub fn decorated_world(&self, name_or_id: &str) -> Result<World, ShardError> {
        self.assemble(&self.map_files(&self.map(name_or_id)?)?, WorldOptions::default())
    }

    /// A map with an empty scene, for a host that places its own items: the terrain, the designs of houses and boats if
    /// the client has any, and the bake if that is fresh.
    pub fn world(&self, name_or_id: &str) -> Result<World, ShardError> {
        let bare = WorldOptions { decoration: DecorationChoice::Bare, ..WorldOptions::default() };
        self.assemble(&self.map_files(&self.map(name_or_id)?)?, bare)
    }

    /// Makes a world of a map's files. It fails if one of them has been written since it was opened.
    ///
    /// Its [`World::map`] is the map's index, which is what the server's rules go by. That differs from the id only for
    /// a map that cannot have a bake.
    pub fn assemble(&self, files: &MapFiles, options: WorldOptions<'_>) -> Result<World, ShardError> {
        let own;
        let data = match options.decoration {
            DecorationChoice::Bare => None,
            DecorationChoice::Own => {
                own = self.whole_decoration()?;
                Some(&own)
            }
            DecorationChoice::Given(data) => Some(data),
        };
        let live_tiles = data.map(|data| self.tiles_of(data)).transpose()?;
        let retiled =
            options.host_tiles.into_iter().chain(&live_tiles).find_map(|tiles| tiles.apply_to(files.terrain()));
        let has_no_own = self.without_bakes.is_some() && matches!(options.bake, BakeChoice::Own);
        let bake = if retiled.is_some() || has_no_own { BakeChoice::None } else { options.bake };
        let terrain = retiled.unwrap_or_else(|| files.terrain());
        let mut identity = match bake {
            // With no hashes in its identity, every bake is stale for it.
            BakeChoice::None => Identity::new(files.map.id, terrain.size(), Fingerprint(0)),
            _ => files.identity().clone(),
        };
        identity.map = MapId(files.map.index);
        let mut world = World::new(terrain, identity);
        files.check_sizes_and_times()?;
        if options.reads_designs {
            self.add_designs(&mut world)?;
        }
        if let Some(data) = data {
            self.add_things(&mut world, data, options)?;
        }
        if let Some(path) = options.scene {
            self.load_scene(&mut world, path)?;
        }
        self.add_bake(&mut world, &files.map, bake)?;
        Ok(world)
    }

    fn add_things(&self, world: &mut World, data: &WorldData, options: WorldOptions<'_>) -> Result<(), ShardError> {
        let mut multis = data.multis.iter().filter(|multi| multi.map == world.map());
        if multis.any(|multi| matches!(multi.design, MultiDesign::Known(_))) {
            let path = data_source::path_of(data).into();
            let designs = self.designs().map_err(|cause| ShardError::SceneWithoutDesigns { path, cause: cause.into() });
            world.scene_mut().set_designs(designs?);
        }
        let refused = data.place(world);
        // To the server, such a multi has no parts. So the world is right unless the client is another.
        self.note(refused.unknown_design.map(|error| Notice::warning(format_args!("{error} (it is left out)"))));
        match refused.other {
            Some(error) if options.skips_refused_items => self.note([left_out(&error)]),
            Some(error) => return Err(data_source::error_of(data, error)),
            None => {}
        }
        Ok(())
    }

    fn add_designs(&self, world: &mut World) -> Result<(), ShardError> {
        match self.designs() {
            Ok(designs) => world.scene_mut().set_designs(designs),
            Err(ShardError::File(FileError { problem: FileProblem::Missing { .. }, .. })) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// The file that a choice of bake means for a map.
    pub fn chosen_bake(&self, map: &MapDefinition, choice: BakeChoice<'_>) -> Option<PathBuf> {
        match choice {
            BakeChoice::None => None,
            BakeChoice::Own => (map.can_be_baked() && self.without_bakes.is_none()).then(|| self.bake_path(map)),
            BakeChoice::At(folder) if folder.is_dir() => Some(folder.join(map.bake_name())),
            BakeChoice::At(file) => Some(file.into()),
        }
    }

    fn add_bake(&self, world: &mut World, map: &MapDefinition, choice: BakeChoice<'_>) -> Result<(), BakeError> {
        let Some(path) = self.chosen_bake(map, choice) else { return Ok(()) };
        let error = match world.open_bake(&path) {
            Ok(BakeState::Fresh) => return Ok(()),
            Ok(_) => {
                let text = "has no stamp to prove that it fits this world, so steps are worked out without it";
                self.note([Notice::remark(text).about(&path)]);
                return Ok(());
            }
            Err(error) => error,
        };
        match (&error.problem, choice) {
            (BakeState::Missing, BakeChoice::Own) => {}
            (BakeState::Missing | BakeState::Unreadable, BakeChoice::At(named)) if named == path => return Err(error),
            _ => {
                let warning = Notice::warning(format_args!("{error} (going on without it)"));
                self.note([warning.of_kind(NoticeKind::BakeNotUsed)]);
            }
        }
        Ok(())
    }
}
