//! How a cell looks in the colours of the game's own map.

use swb_rules::BODY_HEIGHT;
use swb_shard::{Column, MapColours, Origin, Tile};

use crate::look::{Look, Storey};

/// The colour of a cell's highest tile, when all above the floor in view is cut away. At the top nothing is, so roofs show.
///
/// `z` is the height of that floor, if the cell has one.
#[inline]
pub fn colour(colours: &MapColours, column: Column<'_>, storey: Storey, z: Option<i16>) -> [u8; 3] {
    let ground = i32::from(column.ground.mid);
    let ceiling = match (storey, z) {
        (Storey::Top, _) => i32::MAX,
        (_, Some(z)) => i32::from(z) + BODY_HEIGHT,
        (Storey::Cut(height), None) => i32::from(height) + 1,
        (Storey::Lowest, None) => ground + BODY_HEIGHT,
    };
    let shows_land = column.ground.is_present() && ground < ceiling;
    let shows = |tile: &&Tile| {
        let is_hidden = matches!(tile.origin, Origin::Item { visible: false, .. });
        i32::from(tile.z) < ceiling && !is_hidden && !(shows_land && tile.top() < ground)
    };
    let tiles =
        column.tiles.iter().filter(shows).filter_map(|tile| Some((tile.z, tile.height, colours.item(tile.id)?)));
    tiles
        .max_by_key(|&(z, height, _)| (z, height))
        .map_or_else(|| colours.land(column.ground.id), |(.., colour)| colour)
}

/// Darkens a blocked cell, and pales one that is out of view. From afar it darkens less, since there a forest or a
/// mountain should look like itself.
#[inline]
pub fn marked(colour: [u8; 3], look: Look, is_close: bool) -> [u8; 3] {
    match look {
        Look::Blocked if is_close => colour.map(|part| part / 2),
        Look::Blocked => colour.map(|part| part - part / 4),
        Look::Aside => colour.map(|part| part / 3 + 140),
        _ => colour,
    }
}
