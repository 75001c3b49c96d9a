//! One map as it is now.

use std::{fmt, path::Path, sync::Arc};

use swb_rules::{
    Cell, Column, Fingerprint, Identity, MapId, MapSize, Position, ServerRules, Surroundings, Terrain, TerrainView,
    TileTable,
};

use crate::{Bake, BakeError, BakeState, Scene, cache_id::CacheId, scene::Blank};

/// A map's terrain, its bake if it has one, and its scene. Any number of threads can query it between changes.
pub struct World {
    pub(crate) id: CacheId,
    pub(crate) terrain: Arc<dyn Terrain>,
    identity: Identity,
    bake: Option<(Bake, BakeState)>,
    scene: Scene<[(); 0]>,
}

impl World {
    /// A world with no bake and an empty scene. The identity is what bakes are checked against.
    pub fn new(terrain: Arc<dyn Terrain>, mut identity: Identity) -> Self {
        identity.size = terrain.size();
        let scene = Scene::new(terrain.clone());
        Self { id: CacheId::new(), terrain, identity, bake: None, scene }
    }

    /// A world from no file, for a host that has read the map itself and gives it by [`Scene::set_block`]. Until then
    /// a block has no statics, and land of id 0 at height 0.
    ///
    /// A block that is given before any query has read it is served as fast as one from a file. A query reads a whole
    /// sector, and the five blocks that touch it to the south and the east.
    pub fn blank(map: MapId, size: MapSize, tiles: TileTable) -> Self {
        let blank = Arc::new(Blank::new(size, tiles));
        let mut world = Self::new(blank.clone(), Identity::new(map, size, Fingerprint(0)));
        world.scene.terrain.blank = Some(blank);
        world
    }

    /// Replaces the terrain and keeps the scene, as when a map is reloaded. The new map may be of another size.
    ///
    /// Queries notice by themselves, and a paused search starts again. The bake stays if it fits the new identity;
    /// otherwise it is taken out and returned.
    pub fn replace_terrain(&mut self, terrain: Arc<dyn Terrain>, identity: Identity) -> Option<Bake> {
        let old = std::mem::replace(self, Self::new(terrain, identity));
        self.copy_scene_from(&old);
        old.bake.map(|(bake, _)| bake).filter(|bake| self.set_bake(bake.clone()).is_err())
    }

    /// Replaces the scene with a copy of another world's, which may be of another size. That takes about as long as
    /// filling the scene did.
    pub fn copy_scene_from(&mut self, other: &Self) {
        self.scene = Scene::new(self.terrain.clone());
        self.scene_mut().fill_from(other.scene());
    }

    /// Whose rules apply here, which the terrain's tile table says.
    #[inline]
    pub fn rules(&self) -> ServerRules {
        self.tiles().rules()
    }

    /// The land and the statics.
    pub fn terrain(&self) -> &Arc<dyn Terrain> {
        &self.terrain
    }

    /// Which map this is.
    #[inline]
    pub fn map(&self) -> MapId {
        self.identity.map
    }

    /// The map's size.
    #[inline]
    pub fn size(&self) -> MapSize {
        self.identity.size
    }

    /// The tile table.
    #[inline]
    pub fn tiles(&self) -> &TileTable {
        self.terrain.tiles()
    }

    /// The multis, items and mobiles.
    #[inline(always)]
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene, to change it. Queries notice by themselves.
    #[inline]
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// The bake in use.
    #[inline]
    pub fn bake(&self) -> Option<&Bake> {
        self.bake.as_ref().map(|(bake, _)| bake)
    }

    /// Checks a bake against this world and swaps it in. After an error the previous one stays.
    ///
    /// One that is accepted is [`BakeState::Fresh`], or else [`BakeState::Unstamped`] and serves lookups only.
    /// Steps come from a bake only where it is certain to agree with the live rule, so they are the same with none, a
    /// partial one or a damaged chunk.
    pub fn set_bake(&mut self, bake: Bake) -> Result<BakeState, BakeError> {
        let state = bake.use_for(&self.identity)?;
        self.bake = Some((bake, state.clone()));
        Ok(state)
    }

    /// [`Bake::read`], then [`World::set_bake`].
    pub fn open_bake(&mut self, path: impl AsRef<Path>) -> Result<BakeState, BakeError> {
        self.set_bake(Bake::read(path)?)
    }

    /// Goes on without a bake.
    pub fn take_bake(&mut self) -> Option<Bake> {
        self.bake.take().map(|(bake, _)| bake)
    }

    /// The world for the plain rules of [`swb_rules::live`] and [`swb_rules::sight`], with no bake and no cache.
    pub fn plain(&self) -> impl Surroundings {
        Plain { world: self, view: TerrainView::new(&self.scene().terrain) }
    }

    pub(crate) fn bake_for_steps(&self) -> Option<&Bake> {
        self.bake.as_ref().filter(|(_, state)| matches!(state, BakeState::Fresh)).map(|(bake, _)| bake)
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("identity", &self.identity).field("bake", &self.bake).finish_non_exhaustive()
    }
}

struct Plain<'a> {
    world: &'a World,
    view: TerrainView<'a>,
}

impl Surroundings for Plain<'_> {
    fn map(&self) -> MapId {
        self.world.map()
    }

    fn size(&self) -> MapSize {
        self.world.size()
    }

    fn column(&mut self, cell: Cell) -> Column<'_> {
        self.view.column_with(cell, |tiles| self.world.scene().append_tiles(cell, self.world.tiles(), tiles))
    }

    fn is_occupied(&self, at: Position) -> bool {
        self.world.scene().is_occupied(at, None)
    }
}
