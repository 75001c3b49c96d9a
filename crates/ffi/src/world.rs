//! One map, ready for questions.

use swb_shard::{
    Barrier, DecorationChoice, HostTiles, Item, MapId, MapSize, Mobile, Multi, Serial, ServerRules, World, WorldOptions,
};

use crate::{
    call::{Guarded, Result, SwbStatus, call, create, exclusive, free, handle, invalid, output, shared},
    server::SwbRules,
    shard::{OpenShard, SwbShard},
    tiles::{SwbTile, tile_table},
};

/// One map's terrain, its bake if that is fresh, and its scene of multis, items and mobiles.
pub struct SwbWorld(Guarded<OpenWorld>);

pub(crate) struct OpenWorld {
    pub world: World,
    pub lists: Lists,
    info: SwbWorldInfo,
    /// The tile table of the snapshot that filled its scene, which it keeps as long as that.
    live_tiles: HostTiles,
}

/// A sector's lists as Rust values. It is kept between calls, so that converting them allocates nothing.
#[derive(Default)]
pub(crate) struct Lists {
    pub multis: Vec<Multi>,
    pub items: Vec<(Serial, Item)>,
    pub mobiles: Vec<(Serial, Mobile)>,
    pub barriers: Vec<Barrier>,
}

handle!(SwbWorld, OpenWorld, "world");

/// What a world was made from.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SwbWorldInfo {
    /// The map's number.
    pub map: u32,
    /// Its width in cells.
    pub width: u32,
    /// Its height in cells.
    pub height: u32,
    /// Whether a bake is in use.
    pub has_bake: bool,
    /// The hash of the tile table, land and statics files, by which the server accepts a bake.
    pub fingerprint: u64,
    /// The hash of the land and statics files alone, which ModernUO calls `MapFilesFingerprint`.
    pub map_files_fingerprint: u64,
}

fn read(open: &OpenShard, map: u32, decoration: DecorationChoice<'_>, live_tiles: HostTiles) -> Result<OpenWorld> {
    let files = open.shard.map_files(&open.map(map)?)?;
    let (fingerprint, map_files_fingerprint) = (files.identity().fingerprint.0, files.map_files_fingerprint().0);
    let mut options = WorldOptions::default();
    let tiles = if open.tiles.differences().is_empty() { &live_tiles } else { &open.tiles };
    (options.decoration, options.host_tiles) = (decoration, Some(tiles));
    let world = open.shard.assemble(&files, options)?;
    let (width, height, has_bake) = (world.size().width.into(), world.size().height.into(), world.bake().is_some());
    let info = SwbWorldInfo { map, width, height, has_bake, fingerprint, map_files_fingerprint };
    Ok(OpenWorld { world, lists: Lists::default(), info, live_tiles })
}

/// Reads a map's land and statics into memory, with its bake and the client's designs. The scene begins empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_open(shard: *mut SwbShard, map: u32, world: *mut *mut SwbWorld) -> SwbStatus {
    create(world, || {
        Ok(SwbWorld(Guarded::new(read(&*exclusive(shard)?, map, DecorationChoice::Bare, HostTiles::default())?)))
    })
}

/// `swb_world_open`, with all that the shard's snapshot, or else its data files, put on the map, as the `swb` program has
/// it. The serials are from 0x80000000 up. Locked doors and private houses bar wild creatures, by the last three groups.
/// A notice tells the source and its age. It fails if that cannot be read whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_open_decorated(
    shard: *mut SwbShard,
    map: u32,
    world: *mut *mut SwbWorld,
) -> SwbStatus {
    create(world, || {
        let open = &*exclusive(shard)?;
        let data = open.shard.whole_decoration()?;
        Ok(SwbWorld(Guarded::new(read(open, map, DecorationChoice::Given(&data), open.shard.tiles_of(&data)?)?)))
    })
}

/// Makes a world from no file, for a host that gives it each block before a question reads that: see `SwbSector` and
/// `swb_world_set_blocks`. Until then a block has land of id 0 at height 0, and no statics. The tile table is as for
/// `swb_shard_set_tiles`. The world has no designs but those of `swb_design_new`.
///
/// It is fastest if, when a sector is first given, so are the five blocks that touch it to the south and the east.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_new(
    map: u32,
    width: u32,
    height: u32,
    rules: SwbRules,
    land: *const SwbTile,
    land_count: usize,
    items: *const SwbTile,
    item_count: usize,
    world: *mut *mut SwbWorld,
) -> SwbStatus {
    create(world, || {
        let (Ok(columns @ 1..), Ok(rows @ 1..)) = (u16::try_from(width), u16::try_from(height)) else {
            return Err(invalid(format_args!("a map's sides are from 1 to 65535 cells, not {width} and {height}")));
        };
        let known = u16::try_from(rules).ok().and_then(ServerRules::from_bits);
        let mut table = tile_table((land, land_count), (items, item_count))?;
        table.set_rules(known.ok_or_else(|| invalid(format_args!("{rules:#x} is not a set of rules")))?);
        Ok(SwbWorld(Guarded::new(OpenWorld {
            world: World::blank(MapId(map), MapSize::new(columns, rows), table),
            lists: Lists::default(),
            info: SwbWorldInfo { map, width, height, has_bake: false, fingerprint: 0, map_files_fingerprint: 0 },
            live_tiles: HostTiles::default(),
        })))
    })
}

/// Frees a world, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_free(world: *mut SwbWorld) -> SwbStatus {
    free(world)
}

/// Reads the map's files and its bake again, takes the shard's present tile table, and keeps the scene. After a failure
/// the world is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_reload(world: *mut SwbWorld, shard: *mut SwbShard) -> SwbStatus {
    call(|| {
        let old = &mut *exclusive(world)?;
        let mut new = read(&*exclusive(shard)?, old.info.map, DecorationChoice::Bare, old.live_tiles.clone())?;
        new.world.copy_scene_from(&old.world);
        (old.world, old.info) = (new.world, new.info);
        Ok(())
    })
}

/// Describes a world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_info(world: *const SwbWorld, info: *mut SwbWorldInfo) -> SwbStatus {
    call(|| {
        output(info, "info")?.write(shared(world)?.info);
        Ok(())
    })
}
