//! A chunk's steps from the planes of its area, a row of cells at a time.

use swb_format::{CellIndex, Chunk, ChunkPos, Entry, Landings, Layer, NO_WATER, SIDE};
use swb_rules::Direction;

use super::{
    area::{Area, PLANE, STRIDE, towards},
    cells::{Cells, Footings, footing},
    offers::Offers,
};
use crate::plain::{SWIMMER, WALKER};

#[inline(always)]
pub(super) fn build(area: &Area<'_>, cells: &Cells, position: ChunkPos, chunk: &mut Chunk) {
    let origin = area.place_of(position.origin());
    chunk.position = position;
    chunk.clear_extras();
    for y in 0..SIDE {
        chunk.heights[y * SIDE..][..SIDE].copy_from_slice(row(&cells.source, origin + y * STRIDE));
        chunk.water_heights[y * SIDE..][..SIDE].copy_from_slice(row(&cells.water, origin + y * STRIDE));
    }
    fill_layer(origin, &cells.walker, &cells.walk_offers, &mut chunk.walk);
    if cells.has_water {
        fill_layer(origin, &cells.swimmer, &cells.swim_offers, &mut chunk.swim);
    } else {
        chunk.swim = Layer::EMPTY;
    }
    if chunk.has_swim_entries() {
        fill_layer(origin, &cells.swimmer_on_water, &cells.swim_offers, &mut chunk.water);
        keep_swim_entries(chunk);
    }
    add_strata(area, cells, origin, chunk);
}

#[inline(always)]
fn row<T>(plane: &[T; PLANE], start: usize) -> &[T; SIDE] {
    plane[start..].first_chunk().expect("a plane has room for a row after every cell")
}

/// The cell at a place, if it is in the sector whose north-west cell is at `origin`.
#[inline(always)]
fn cell_at(origin: usize, place: usize) -> Option<CellIndex> {
    let offset = place.checked_sub(origin)?;
    let (x, y) = (offset % STRIDE, offset / STRIDE);
    (x < SIDE && y < SIDE).then(|| CellIndex((y * SIDE + x) as u8))
}

/// One mover's steps from every cell of the sector whose north-west cell is at `origin`.
#[inline(always)]
fn fill_layer(origin: usize, footings: &Footings, offers: &Offers, layer: &mut Layer) {
    for y in 0..SIDE {
        let start = origin + y * STRIDE;
        let (base, reach) = (*row(&footings.base, start), *row(&footings.reach, start));
        let mut masks = [0_i16; SIDE];
        for direction in Direction::ALL {
            let next = towards(start, direction);
            let height = *row(&offers.height, next);
            let (least_reach, most_base) = (*row(&offers.least_reach, next), *row(&offers.most_base, next));
            let mut landings = [0; SIDE];
            for x in 0..SIDE {
                let open = -i16::from((reach[x] >= least_reach[x]) & (base[x] <= most_base[x]));
                masks[x] |= open & 1 << direction.index();
                landings[x] = (open & height[x]) as i8;
            }
            layer.heights[direction.index()][y * SIDE..][..SIDE].copy_from_slice(&landings);
        }
        for (narrow, wide) in layer.masks[y * SIDE..][..SIDE].iter_mut().zip(masks) {
            *narrow = wide as u8;
        }
    }
    // Steps onto a cell with several offers were closed above. Each such cell in or next to the sector now opens them.
    for place in offers.crowded.iter().map(|&place| usize::from(place)) {
        let offset = (place + STRIDE + 1).wrapping_sub(origin);
        let (x, y) = ((offset % STRIDE).wrapping_sub(1), (offset / STRIDE).wrapping_sub(1));
        if (x.wrapping_add(1) >= SIDE + 2) | (y.wrapping_add(1) >= SIDE + 2) {
            continue;
        }
        let (mut base, mut reach) = ([0; 8], [0; 8]);
        for direction in Direction::ALL {
            // A step from beyond the ring is worked out with any footing, and not stored.
            let from = towards(place, direction.opposite()).min(PLANE - 1);
            (base[direction.index()], reach[direction.index()]) = (footings.base[from], footings.reach[from]);
        }
        let landings = offers.crowded_landings(place, base, reach);
        for direction in Direction::ALL {
            let (dx, dy) = direction.offset();
            let (x, y) = (x.wrapping_add_signed(-dx as isize), y.wrapping_add_signed(-dy as isize));
            if x | y < SIDE {
                layer.masks[y * SIDE + x] |= landings.mask.0 & 1 << direction.index();
                layer.heights[direction.index()][y * SIDE + x] = landings.heights[direction.index()];
            }
        }
    }
}

/// Only a cell that has water and a step from it gets a swim entry.
#[inline(always)]
fn keep_swim_entries(chunk: &mut Chunk) {
    let Chunk { water_heights, water: Layer { masks, heights }, .. } = chunk;
    for (z, mask) in water_heights.iter_mut().zip(masks.iter_mut()) {
        *mask = if *z == NO_WATER { 0 } else { *mask };
        *z = if *mask == 0 { NO_WATER } else { *z };
    }
    for plane in heights {
        for (height, &mask) in plane.iter_mut().zip(masks.iter()) {
            *height = if mask == 0 { 0 } else { *height };
        }
    }
}

/// Stores an entry for each surface of the cells that have several. The lowest is the main entry again.
#[inline(always)]
fn add_strata(area: &Area<'_>, cells: &Cells, origin: usize, chunk: &mut Chunk) {
    let mut strata = [Entry::default(); 16];
    let before = |place: usize| cells.storeys.partition_point(|storeys| usize::from(storeys.place) < place);
    for storeys in &cells.storeys[before(origin)..before(origin + SIDE * STRIDE)] {
        let place = usize::from(storeys.place);
        let Some(cell) = cell_at(origin, place) else { continue };
        let column = cells.column(area, &area.stacks[storeys.stack as usize]);
        let heights = &cells.storey_heights[storeys.heights.start as usize..storeys.heights.end as usize];
        strata[0] = chunk.entry(cell);
        for (stratum, &z) in strata.iter_mut().zip(heights).skip(1) {
            let walk = cells.walk_offers.landings_from(place, footing(column, WALKER, z));
            let swim = if cells.has_water {
                cells.swim_offers.landings_from(place, footing(column, SWIMMER, z))
            } else {
                Landings::default()
            };
            *stratum = Entry { z, walk, swim };
        }
        chunk.push_strata(cell, &strata[..heights.len()]);
    }
}
