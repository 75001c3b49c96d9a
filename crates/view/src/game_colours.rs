//! How a cell looks in the colours of the game's own map.

use swb_rules::{BODY_HEIGHT, Traits};
use swb_shard::{Column, MapColours, Origin, Tile};

use crate::look::{Look, Storey};

/// The colour of a cell's highest tile, paler if the cell is out of view, and whether the cell is blocked.
///
/// `look` and `z` are what [`Storey::show`] gives.
#[inline(always)]
pub fn colour(colours: &MapColours, column: Column<'_>, storey: Storey, look: Look, z: Option<i16>) -> ([u8; 3], bool) {
    let top = if column.tiles.is_empty() { None } else { highest(colours, column, storey, z) };
    let colour = top.and_then(|tile| colours.item(tile.id)).unwrap_or_else(|| colours.land(column.ground.id));
    // The edge of a pier lies over water, and must not look like its floor.
    let is_blocked = look == Look::Blocked || (look == Look::Water && top.is_some_and(|tile| !tile.is(Traits::WET)));
    (if look == Look::Aside { colour.map(|part| part / 3 + 140) } else { colour }, is_blocked)
}

/// The highest tile that has a colour, when all above the floor in view is cut away. At the top nothing is, so roofs show.
fn highest(colours: &MapColours, column: Column<'_>, storey: Storey, z: Option<i16>) -> Option<Tile> {
    let ground = i32::from(column.ground.mid);
    let ceiling = match (storey, z) {
        (Storey::Top, _) => i32::MAX,
        (_, Some(z)) => i32::from(z) + BODY_HEIGHT,
        (Storey::Cut(height), None) => i32::from(height) + 1,
        (Storey::Lowest, None) => ground + BODY_HEIGHT,
    };
    let shows_land = column.ground.is_present() && ground < ceiling;
    let shows = |tile: &&Tile| {
        let is_hidden = matches!(tile.origin, Origin::Item { visible: false, .. }) || colours.item(tile.id).is_none();
        i32::from(tile.z) < ceiling && !is_hidden && !(shows_land && tile.top() < ground)
    };
    column.tiles.iter().filter(shows).max_by_key(|tile| (tile.z, tile.height)).copied()
}
