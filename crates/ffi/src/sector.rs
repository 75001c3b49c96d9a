//! Changing a world a sector at a time: its multis, items and mobiles, its barriers, and its land and statics.

use swb_shard::{Barrier, BarrierKind, Cell, Directions, ItemId, Land, LandBlock, LandId, Scene, Serial, Static};

use crate::{
    call::{Result, SwbStatus, array, call, exclusive, input, invalid},
    scene::{SwbItem, SwbMobile, SwbMulti},
    values::{SWB_ALL_GROUPS, SwbArea, SwbMobileState, bits, cell, groups},
    world::{Lists, SwbWorld},
};

/// All that a sector of 16 x 16 cells holds. Things on one cell count in the order given.
#[repr(C)]
pub struct SwbSectorContents {
    /// Every multi whose rectangle reaches into the sector. The list speaks for this sector's cells alone.
    pub multis: *const SwbMulti,
    /// The number of multis.
    pub multi_count: usize,
    /// The items whose position is in the sector.
    pub items: *const SwbItem,
    /// The number of items.
    pub item_count: usize,
    /// The mobiles whose position is in the sector.
    pub mobiles: *const SwbMobile,
    /// The number of mobiles.
    pub mobile_count: usize,
}

/// Which steps a barrier refuses.
pub type SwbBarrierKind = u32;
/// Those that land in it. It also counts as a wall beside a diagonal step, as a locked door does.
pub const SWB_SOLID: SwbBarrierKind = 0;
/// Those that land in it. A diagonal step may cut its corner.
pub const SWB_FORBIDDEN: SwbBarrierKind = 1;
/// Those that land in it from outside. A mover that is already in the place can walk about there, and leave.
pub const SWB_NO_ENTRY: SwbBarrierKind = 2;

/// A box of positions that is closed to the movers of some groups, such as a private house or a locked door.
#[repr(C)]
pub struct SwbBarrier {
    /// The host's number for the house or the door. Boxes with one serial are parts of one place.
    pub serial: u32,
    /// Its cells.
    pub area: SwbArea,
    /// The lowest height of a landing that it closes.
    pub bottom: i16,
    /// The highest.
    pub top: i16,
    /// Which steps it refuses.
    pub kind: SwbBarrierKind,
    /// It stops a mover that is in any of these groups: see `SWB_FIRST_GROUP`.
    pub closed_to: SwbMobileState,
    /// Has the bit `1 << direction` if it lets a step in that direction land. Most barriers have 0.
    pub open_ways: u8,
}

impl SwbBarrier {
    fn checked(&self) -> Result<Barrier> {
        let kind = match self.kind {
            SWB_SOLID => BarrierKind::Solid,
            SWB_FORBIDDEN => BarrierKind::Forbidden,
            SWB_NO_ENTRY => BarrierKind::NoEntry,
            other => return Err(invalid(format_args!("{other} is not a kind of barrier, which is from 0 to 2"))),
        };
        _ = bits(self.closed_to, SWB_ALL_GROUPS, "a barrier's groups")?;
        let (serial, area, closed_to) = (Serial(self.serial), self.area.checked()?, groups(self.closed_to));
        Ok(Barrier {
            serial,
            area,
            bottom: self.bottom,
            top: self.top,
            kind,
            closed_to,
            ways: Directions(!self.open_ways),
        })
    }
}

/// The land of one cell, or one static.
#[repr(C)]
pub struct SwbMapTile {
    /// Its entry in the tile table.
    pub id: u16,
    /// Its column in its block, from 0 to 7.
    pub x: u8,
    /// Its row in its block, from 0 to 7.
    pub y: u8,
    /// Its height.
    pub z: i8,
}

/// The land and the statics of 8 x 8 cells.
#[repr(C)]
pub struct SwbBlock {
    /// The x of any of its cells.
    pub x: i32,
    /// The y of that cell.
    pub y: i32,
    /// 64 tiles, one for each cell, in any order.
    pub land: *const SwbMapTile,
    /// Those on one cell count in the order given.
    pub statics: *const SwbMapTile,
    /// The number of statics.
    pub static_count: usize,
}

impl SwbBlock {
    unsafe fn set_in(&self, scene: &mut Scene) -> Result<()> {
        let (tiles, statics) = (array(self.land, 64, "land")?, array(self.statics, self.static_count, "statics")?);
        if let Some(SwbMapTile { x, y, .. }) = tiles.iter().chain(statics).find(|tile| tile.x > 7 || tile.y > 7) {
            return Err(invalid(format_args!("({x}, {y}) is not a place in a block, whose x and y are from 0 to 7")));
        }
        let mut land = LandBlock::default();
        for tile in tiles {
            land.set(tile.x.into(), tile.y.into(), Land { id: LandId(tile.id), z: tile.z });
        }
        let statics: Vec<_> =
            statics.iter().map(|&SwbMapTile { id, x, y, z }| Static { id: ItemId(id), x, y, z }).collect();
        Ok(scene.set_block(cell(self.x, self.y)?, &land, &statics)?)
    }
}

/// All that a search can ask of a sector. The `contents` that `SwbReadSector` is given are the first field of one of these,
/// so a host that has barriers or edits its map casts that pointer to `SwbSector *`.
#[repr(C)]
pub struct SwbSector {
    /// Its multis, items and mobiles.
    pub contents: SwbSectorContents,
    /// As for `swb_world_set_barriers`. They are taken only if the search's mover is in some group.
    pub barriers: *const SwbBarrier,
    /// The number of barriers.
    pub barrier_count: usize,
    /// As for `swb_world_set_blocks`. Those that are not listed stay as they are.
    pub blocks: *const SwbBlock,
    /// The number of blocks.
    pub block_count: usize,
}

impl Lists {
    pub(crate) unsafe fn set_sector(
        &mut self,
        scene: &mut Scene,
        cell: Cell,
        sector: &SwbSector,
        has_groups: bool,
    ) -> Result<()> {
        set_blocks(scene, array(sector.blocks, sector.block_count, "blocks")?)?;
        if has_groups {
            self.set_barriers(scene, cell, array(sector.barriers, sector.barrier_count, "barriers")?)?;
        }
        self.set_contents(scene, cell, &sector.contents)
    }

    unsafe fn set_contents(&mut self, scene: &mut Scene, cell: Cell, contents: &SwbSectorContents) -> Result<()> {
        convert(array(contents.multis, contents.multi_count, "multis")?, &mut self.multis, |multi| multi.checked())?;
        convert(array(contents.items, contents.item_count, "items")?, &mut self.items, SwbItem::checked)?;
        convert(array(contents.mobiles, contents.mobile_count, "mobiles")?, &mut self.mobiles, SwbMobile::checked)?;
        scene.set_sector_multis(cell, &self.multis)?;
        scene.set_sector_items(cell, &self.items)?;
        Ok(scene.set_sector_mobiles(cell, &self.mobiles)?)
    }

    fn set_barriers(&mut self, scene: &mut Scene, cell: Cell, barriers: &[SwbBarrier]) -> Result<()> {
        convert(barriers, &mut self.barriers, SwbBarrier::checked)?;
        Ok(scene.set_sector_barriers(cell, &self.barriers)?)
    }
}

unsafe fn set_blocks(scene: &mut Scene, blocks: &[SwbBlock]) -> Result<()> {
    blocks.iter().try_for_each(|block| block.set_in(scene))
}

#[inline]
fn convert<C, R>(from: &[C], to: &mut Vec<R>, checked: impl Fn(&C) -> Result<R>) -> Result<()> {
    to.clear();
    from.iter().try_for_each(|value| checked(value).map(|value| to.push(value)))
}

/// Says that the sector with the cell (x, y) in it now holds exactly these. Saying the same again costs one comparison.
///
/// An item or a mobile that was elsewhere is moved here. Multis that were placed by serial are not affected. If one of
/// the three lists is refused, those before it have been taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_set_sector(
    world: *mut SwbWorld,
    x: i32,
    y: i32,
    contents: *const SwbSectorContents,
) -> SwbStatus {
    call(|| {
        let open = &mut *exclusive(world)?;
        open.lists.set_contents(open.world.scene_mut(), cell(x, y)?, input(contents, "contents")?)
    })
}

/// Says that the sector with the cell (x, y) in it now has exactly these barriers. The list speaks for this sector's cells
/// alone, so list a barrier in every sector that it reaches into.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_set_barriers(
    world: *mut SwbWorld,
    x: i32,
    y: i32,
    barriers: *const SwbBarrier,
    count: usize,
) -> SwbStatus {
    call(|| {
        let open = &mut *exclusive(world)?;
        open.lists.set_barriers(open.world.scene_mut(), cell(x, y)?, array(barriers, count, "barriers")?)
    })
}

/// Replaces the land and the statics of some blocks. Giving a block what it has already changes nothing. If one is refused,
/// those before it have been taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_world_set_blocks(
    world: *mut SwbWorld,
    blocks: *const SwbBlock,
    count: usize,
) -> SwbStatus {
    call(|| set_blocks(exclusive(world)?.world.scene_mut(), array(blocks, count, "blocks")?))
}
