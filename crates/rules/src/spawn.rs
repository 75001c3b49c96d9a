//! Where on a cell the server puts a creature that it spawns.
//!
//! A height must be *offered* by the ground or a tile, and not *barred* by anything solid. This is not the step rule:
//! a floor under the ground counts, and doors and movable items are in every creature's way. Of a mover's abilities,
//! only [`Abilities::WALK`] and [`Abilities::SWIM`] matter.
//!
//! The server also turns down a height that is less than 16 from a mobile on the cell, and places that a region or a
//! private house forbids. A [`Column`] holds none of those, so they are left to the caller.

use std::ops::Range;

use crate::{Abilities, BODY_HEIGHT, Column, ServerRules, Traits};

/// The server looks at no more than this many heights, counted from the bottom of a spawner's bounds.
const MOST_HEIGHTS: i32 = 256;

/// The height at which a creature is spawned on a cell: the lowest of [`heights`] that is within `bounds`.
///
/// As on the server, empty bounds stand for their start alone, and only the lowest 256 heights of the bounds count.
#[inline]
pub fn height(column: Column<'_>, abilities: Abilities, bounds: Range<i16>) -> Option<i16> {
    let start = i32::from(bounds.start);
    let end = i32::from(bounds.end).clamp(start + 1, start + MOST_HEIGHTS);
    heights(column, abilities).find(|&z| z >= bounds.start).filter(|&z| i32::from(z) < end)
}

/// Every height of a cell that is offered and not barred, lowest first and each once.
#[inline]
pub fn heights(column: Column<'_>, abilities: Abilities) -> impl Iterator<Item = i16> {
    let mut last = i32::MIN;
    let rising = std::iter::from_fn(move || {
        last = offered(column, abilities).filter(|&z| z > last).min()?;
        Some(last)
    });
    rising.filter(move |&z| !is_barred(column, abilities, z)).filter_map(|z| z.try_into().ok())
}

#[inline]
fn offered(column: Column<'_>, abilities: Abilities) -> impl Iterator<Item = i32> {
    let (ground, walks) = (column.ground, abilities.contains(Abilities::WALK));
    let ground_offers = ground.is_present()
        && (is_swum(ground.traits, abilities) || (walks && !ground.traits.contains(Traits::IMPASSABLE)));
    let tiles = column
        .tiles
        .iter()
        .filter(move |tile| !tile.is_movable() && (is_swum(tile.traits, abilities) || (walks && tile.is_floor())));
    tiles.map(|tile| tile.stand()).chain(ground_offers.then_some(ground.mid.into()))
}

/// Whether a body with its feet at `z` would be inside impassable ground or a solid tile.
#[inline]
fn is_barred(column: Column<'_>, abilities: Abilities, z: i32) -> bool {
    let bars = |traits, bottom: i32, top: i32| bottom - BODY_HEIGHT < z && z < top && !is_swum(traits, abilities);
    let ground = column.ground;
    let counts = ground.is_present() || ground.rules.contains(ServerRules::ABSENT_LAND_BARS);
    let is_impassable = counts && ground.traits.contains(Traits::IMPASSABLE);
    (is_impassable && bars(ground.traits, ground.low.into(), ground.mid.into()))
        || column.tiles.iter().any(|tile| tile.is_solid() && bars(tile.traits, tile.z.into(), tile.stand()))
}

#[inline]
fn is_swum(traits: Traits, abilities: Abilities) -> bool {
    traits.contains(Traits::WET) && abilities.contains(Abilities::SWIM)
}
