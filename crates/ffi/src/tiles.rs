//! A host's own tile table.

use std::{ffi::c_char, path::Path};

use swb_shard::{ItemId, LandId, TileFlags, TileId, TileInfo, TileTable};

use crate::{
    SwbStatus,
    call::{Result, array, call, exclusive, fill, invalid, optional_text, output},
    shard::SwbShard,
};

/// The kinds of land in a whole tile table.
pub const SWB_LAND_KINDS: usize = 0x4000;
/// The kinds of item in a whole tile table.
pub const SWB_ITEM_KINDS: usize = 0x1_0000;

/// One entry of a tile table.
#[repr(C)]
pub struct SwbTile {
    /// Its flags, with the bits that `tiledata.mul` uses.
    pub flags: u64,
    /// An item's height.
    pub height: u8,
    /// 1 for an item that is named "hover over", on which flying movers land. Otherwise 0.
    pub is_hover_over: u8,
}

/// Gives the shard the host's own tile table, for the worlds that are opened or reloaded from now on.
///
/// The arrays are indexed by id, and an entry past their end has no flags and no height. If the table differs from the
/// one that bakes are made with, worlds go without their bakes, which changes their speed and not their steps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_shard_set_tiles(
    shard: *mut SwbShard,
    land: *const SwbTile,
    land_count: usize,
    items: *const SwbTile,
    item_count: usize,
) -> SwbStatus {
    call(|| {
        let (mut open, table) = (exclusive(shard)?, tile_table((land, land_count), (items, item_count))?);
        open.tiles = open.shard.host_tiles(table);
        Ok(())
    })
}

pub(crate) unsafe fn tile_table(
    (land, land_count): (*const SwbTile, usize),
    (items, item_count): (*const SwbTile, usize),
) -> Result<TileTable> {
    if land_count > SWB_LAND_KINDS || item_count > SWB_ITEM_KINDS {
        return Err(invalid(format_args!(
            "a tile table has at most {SWB_LAND_KINDS} kinds of land and {SWB_ITEM_KINDS} of item, \
             not {land_count} and {item_count}"
        )));
    }
    let info = |tile: &SwbTile| {
        let name = if tile.is_hover_over == 0 { "" } else { "hover over" };
        TileInfo::new(name, TileFlags::from_bits_retain(tile.flags), tile.height)
    };
    let mut table = TileTable::default();
    for (id, tile) in (0..=u16::MAX).zip(array(land, land_count, "land")?) {
        table.set_land(LandId(id), info(tile));
    }
    for (id, tile) in (0..=u16::MAX).zip(array(items, item_count, "items")?) {
        table.set_item(ItemId(id), info(tile));
    }
    Ok(table)
}

/// An entry for which the host's table gives other steps or sight than the one that bakes are made with.
#[repr(C)]
pub struct SwbTileDifference {
    /// Its id.
    pub id: u16,
    /// It is a kind of land, not of item.
    pub is_land: bool,
    /// A corrections file can remove the difference. It cannot change land, or a name.
    pub can_be_corrected: bool,
}

/// Lists where the host's table differs. It writes at most `capacity`, and sets `count` to the number of them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_shard_tile_differences(
    shard: *mut SwbShard,
    differences: *mut SwbTileDifference,
    capacity: usize,
    count: *mut usize,
) -> SwbStatus {
    call(|| {
        let open = exclusive(shard)?;
        let listed = open.tiles.differences().iter().map(|difference| {
            let (TileId::Land(LandId(id)) | TileId::Item(ItemId(id))) = difference.id;
            let is_land = matches!(difference.id, TileId::Land(_));
            SwbTileDifference { id, is_land, can_be_corrected: difference.can_be_corrected }
        });
        fill(listed, (differences, capacity), count)
    })
}

/// Writes the corrections that give the host's table, for bakes that are made once the shard is opened again.
///
/// With a null `path` it writes the shard's `Configuration/swb-corrections.json`. A file that is replaced is kept, with
/// `.bak` added to its name. `written` is set to the path, which is valid until the shard's next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_shard_write_corrections(
    shard: *mut SwbShard,
    path: *const c_char,
    written: *mut *const c_char,
) -> SwbStatus {
    call(|| {
        let (written, mut open) = (output(written, "written")?, exclusive(shard)?);
        let path = optional_text(path, "path")?.map(|path| Path::new(path).to_owned());
        let path = path.or_else(|| open.shard.corrections_path());
        let path = path.ok_or_else(|| invalid("path is null, and there is no ModernUO folder to write in"))?;
        open.shard.write_corrections(&open.tiles, &path)?;
        written.write(open.lend(&path.to_string_lossy()));
        Ok(())
    })
}
