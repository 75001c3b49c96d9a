//! Each cell's heights, footings and offers, worked out once for an area.

use std::ops::Range;

use swb_format::NO_WATER;
use swb_rules::{
    Abilities, Column, Ground, LandId, STEP_HEIGHT, Traits,
    step::{Footing, Rule},
};

use super::{
    area::{Area, INNER, PLANE, STRIDE, Stack, boxed, class, place},
    offers::{NEVER, Offers},
};
use crate::plain::{self, SWIMMER, WALKER};

/// The area and its ring, with the unused ends of the rows between.
const USED: Range<usize> = place(-1, -1)..place(INNER as i32, INNER as i32) + 1;

/// One mover's footing on every cell.
pub(super) struct Footings {
    pub base: Box<[i16; PLANE]>,
    pub reach: Box<[i16; PLANE]>,
}

impl Footings {
    fn new() -> Self {
        Self { base: boxed(0), reach: boxed(0) }
    }

    #[inline(always)]
    fn set(&mut self, place: usize, column: Column<'_>, mover: Abilities, z: i8) {
        (self.base[place], self.reach[place]) = footing(column, mover, z);
    }
}

#[inline(always)]
pub(super) fn footing(column: Column<'_>, mover: Abilities, z: i8) -> (i16, i16) {
    let footing = Footing::new(Rule::Baked, column, mover, z.into());
    (footing.base as i16, footing.reach as i16)
}

/// A cell with several surfaces.
pub(super) struct Storeys {
    pub place: u16,
    pub stack: u32,
    pub heights: Range<u32>,
}

pub(super) struct Cells {
    low: Box<[i8; PLANE]>,
    mid: Box<[i8; PLANE]>,
    high: Box<[i8; PLANE]>,
    /// The height of the main entry.
    pub source: Box<[i8; PLANE]>,
    /// The height from which to try a swim entry, or [`NO_WATER`].
    pub water: Box<[i8; PLANE]>,
    pub walker: Footings,
    pub swimmer: Footings,
    pub swimmer_on_water: Footings,
    pub walk_offers: Offers,
    pub swim_offers: Offers,
    /// In order of place, which within a chunk is the order of cells.
    pub storeys: Vec<Storeys>,
    pub storey_heights: Vec<i8>,
    surfaces: Vec<i8>,
}

impl Cells {
    pub fn new() -> Self {
        Self {
            low: boxed(0),
            mid: boxed(0),
            high: boxed(0),
            source: boxed(0),
            water: boxed(0),
            walker: Footings::new(),
            swimmer: Footings::new(),
            swimmer_on_water: Footings::new(),
            walk_offers: Offers::new(),
            swim_offers: Offers::new(),
            storeys: Vec::new(),
            storey_heights: Vec::new(),
            surfaces: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn prepare(&mut self, area: &Area<'_>) {
        ground_heights(&area.z, &mut self.low, &mut self.mid, &mut self.high);
        sources(&area.class, &self.mid, &mut self.source);
        self.water.fill(NO_WATER);
        let ground = [&*self.low, &*self.mid, &*self.high, &*self.source];
        for (carries, footings, offers) in [
            (class::CARRIES_WALKER, &mut self.walker, &mut self.walk_offers),
            (class::CARRIES_SWIMMER, &mut self.swimmer, &mut self.swim_offers),
        ] {
            bare_footings(&area.class, carries, ground, &mut footings.base, &mut footings.reach);
            bare_offers(&area.class, carries, ground, &mut offers.height, &mut offers.least_reach);
            offers.most_base.fill(NEVER);
            offers.forget_crowded();
        }
        self.storeys.clear();
        self.storey_heights.clear();
        for (number, stack) in area.stacks.iter().enumerate() {
            self.add_statics(area, stack, number);
        }
        self.storeys.sort_unstable_by_key(|cell| cell.place);
    }

    #[inline(always)]
    pub fn column<'a>(&self, area: &'a Area<'_>, stack: &Stack) -> Column<'a> {
        let (at, id) = (usize::from(stack.place), stack.id);
        let traits = area.table.land_traits(id);
        let ground = Ground { id, traits, low: self.low[at], mid: self.mid[at], high: self.high[at] };
        Column { ground, tiles: &area.tiles[stack.tiles.start as usize..stack.tiles.end as usize] }
    }

    #[inline(always)]
    fn add_statics(&mut self, area: &Area<'_>, stack: &Stack, number: usize) {
        let (at, column) = (usize::from(stack.place), self.column(area, stack));
        self.walk_offers.set(at, column, WALKER);
        self.swim_offers.set(at, column, SWIMMER);

        self.surfaces.clear();
        plain::surfaces(column, &mut self.surfaces);
        let source = self.surfaces.first().copied().unwrap_or(column.ground.mid);
        self.source[at] = source;
        self.walker.set(at, column, WALKER, source);
        self.swimmer.set(at, column, SWIMMER, source);
        if let Some(z) = plain::swim_height(column, source) {
            self.water[at] = z;
            self.swimmer_on_water.set(at, column, SWIMMER, z);
        }
        if self.surfaces.len() > 1 {
            let start = self.storey_heights.len() as u32;
            self.storey_heights.extend_from_slice(&self.surfaces);
            let heights = start..self.storey_heights.len() as u32;
            self.storeys.push(Storeys { place: stack.place, stack: number as u32, heights });
        }
    }
}

#[inline(always)]
fn ground_heights(z: &[i8; PLANE], low: &mut [i8; PLANE], mid: &mut [i8; PLANE], high: &mut [i8; PLANE]) {
    for at in USED {
        let corners = [z[at], z[at + 1], z[at + STRIDE], z[at + STRIDE + 1]];
        let ground = Ground::new(LandId(0), Traits::empty(), corners);
        (low[at], mid[at], high[at]) = (ground.low, ground.mid, ground.high);
    }
}

/// On a bare cell the main entry is at the ground, whose height is clamped only where it counts as a surface.
#[inline(always)]
fn sources(class: &[u8; PLANE], mid: &[i8; PLANE], source: &mut [i8; PLANE]) {
    for at in USED {
        let is_surface = class[at] & (class::CARRIES_WALKER | class::OFF_MAP) == class::CARRIES_WALKER;
        source[at] = mid[at].max(if is_surface { -127 } else { i8::MIN });
    }
}

#[inline(always)]
fn bare_footings(
    class: &[u8; PLANE],
    carries: u8,
    [low, _, high, source]: [&[i8; PLANE]; 4],
    base: &mut [i16; PLANE],
    reach: &mut [i16; PLANE],
) {
    for at in USED {
        let (rests, low, high, source) = (class[at] & carries != 0, low[at], high[at], source[at]);
        base[at] = if rests { low } else { source }.into();
        reach[at] = if rests { high.max(source) } else { source }.into();
    }
}

#[inline(always)]
fn bare_offers(
    class: &[u8; PLANE],
    carries: u8,
    [low, mid, ..]: [&[i8; PLANE]; 4],
    height: &mut [i16; PLANE],
    least_reach: &mut [i16; PLANE],
) {
    for at in USED {
        let least = i16::from(low[at]) - STEP_HEIGHT as i16;
        height[at] = mid[at].into();
        least_reach[at] = if class[at] & (carries | class::OFF_MAP) == carries { least } else { NEVER };
    }
}
