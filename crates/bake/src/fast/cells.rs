//! Each cell's heights, footings and offers, worked out once for an area.

use std::ops::Range;

use swb_format::{MAX_SURFACES, NO_WATER};
use swb_rules::{
    Abilities, Column, Ground, LandId, STEP_HEIGHT, ServerRules, Traits,
    step::{Footing, Rule},
};

use super::{
    area::{Area, PLANE, STRIDE, Stack, USED, boxed, class},
    offers::{NEVER, Offers},
};
use crate::plain::{self, SWIMMER, WALKER};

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

/// A cell with several surfaces: its index in a plane, its index in `Area::stacks`, and its range of `storey_heights`.
pub(super) struct Storeys {
    pub place: u16,
    pub stack: u32,
    pub heights: Range<u32>,
}

pub(super) struct Cells {
    // The ground's lowest corner, the height at which feet rest on it, and its highest corner.
    low: Box<[i8; PLANE]>,
    mid: Box<[i8; PLANE]>,
    high: Box<[i8; PLANE]>,
    /// The height of the main entry.
    pub source: Box<[i8; PLANE]>,
    /// The height from which to try a swim entry, or [`NO_WATER`].
    pub water: Box<[i8; PLANE]>,
    /// Without water a swimmer has no steps, and its footings and offers are not worked out.
    pub has_water: bool,
    pub walker: Footings,
    pub swimmer: Footings,
    pub swimmer_on_water: Footings,
    pub walk_offers: Offers,
    pub swim_offers: Offers,
    /// Sorted by place, because a chunk's strata must be stored in the order of its cells.
    pub storeys: Vec<Storeys>,
    pub storey_heights: Vec<i8>,
}

impl Cells {
    pub fn new() -> Self {
        Self {
            low: boxed(0),
            mid: boxed(0),
            high: boxed(0),
            source: boxed(0),
            water: boxed(0),
            has_water: false,
            walker: Footings::new(),
            swimmer: Footings::new(),
            swimmer_on_water: Footings::new(),
            walk_offers: Offers::new(),
            swim_offers: Offers::new(),
            storeys: Vec::new(),
            storey_heights: Vec::new(),
        }
    }

    /// Fills every plane as if there were no statics, and then corrects the cells that have some.
    #[inline(always)]
    pub fn prepare(&mut self, area: &Area<'_>) {
        ground_heights(&area.land.z, &mut self.low, &mut self.mid, &mut self.high);
        sources(&area.land.class, &self.mid, &mut self.source);
        self.has_water = area.has_water();
        self.water.fill(NO_WATER);
        let ground = [&*self.low, &*self.mid, &*self.high, &*self.source];
        let movers = [
            (class::CARRIES_WALKER, &mut self.walker, &mut self.walk_offers),
            (class::CARRIES_SWIMMER, &mut self.swimmer, &mut self.swim_offers),
        ];
        for (carries, footings, offers) in movers.into_iter().take(1 + usize::from(self.has_water)) {
            bare_footings(&area.land.class, carries, ground, &mut footings.base, &mut footings.reach);
            bare_offers(&area.land.class, carries, ground, &mut offers.height, &mut offers.least_reach);
            offers.most_base.fill(NEVER);
            offers.forget_crowded();
        }
        self.storeys.clear();
        self.storey_heights.clear();
        for (number, stack) in area.stacks.iter().enumerate() {
            let column = self.column(area, stack);
            // Most cells have one static, and for them the compiler makes a copy with no loops.
            match column.tiles {
                [only] => self.add_statics(Column { tiles: &[*only], ..column }, stack, number),
                _ => self.add_statics(column, stack, number),
            }
        }
        self.storeys.sort_unstable_by_key(|cell| cell.place);
    }

    #[inline(always)]
    pub fn column<'a>(&self, area: &'a Area<'_>, stack: &Stack) -> Column<'a> {
        let (at, id) = (usize::from(stack.place), stack.id);
        let traits = area.table.land_traits(id);
        let ground = Ground {
            id,
            traits,
            low: self.low[at],
            mid: self.mid[at],
            high: self.high[at],
            rules: ServerRules::MODERN_UO,
        };
        Column { ground, tiles: &area.tiles[stack.tiles.start as usize..stack.tiles.end as usize] }
    }

    #[inline(always)]
    fn add_statics(&mut self, column: Column<'_>, stack: &Stack, number: usize) {
        let at = usize::from(stack.place);
        self.walk_offers.set(at, column, WALKER);
        let mut room = [0; MAX_SURFACES];
        let surfaces = plain::surfaces(column, &mut room);
        let source = surfaces.first().copied().unwrap_or(column.ground.mid);
        self.source[at] = source;
        self.walker.set(at, column, WALKER, source);
        if self.has_water {
            self.swim_offers.set(at, column, SWIMMER);
            self.swimmer.set(at, column, SWIMMER, source);
            if let Some(z) = plain::swim_height(column, source) {
                self.water[at] = z;
                self.swimmer_on_water.set(at, column, SWIMMER, z);
            }
        }
        if surfaces.len() > 1 {
            let start = self.storey_heights.len() as u32;
            self.storey_heights.extend_from_slice(surfaces);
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

/// The height of the main entry of a cell with no statics, which is that of its ground. Like the server, it raises
/// -128 to -127 only where a walker can stand.
#[inline(always)]
fn sources(class: &[u8; PLANE], mid: &[i8; PLANE], source: &mut [i8; PLANE]) {
    for at in USED {
        let is_surface = class[at] & (class::CARRIES_WALKER | class::OFF_MAP) == class::CARRIES_WALKER;
        source[at] = mid[at].max(if is_surface { -127 } else { i8::MIN });
    }
}

/// The footings on cells with no statics. A mover that the ground does not carry has only its own height.
#[inline(always)]
fn bare_footings(
    class: &[u8; PLANE],
    carries: u8,
    [low, _, high, source]: [&[i8; PLANE]; 4],
    base: &mut [i16; PLANE],
    reach: &mut [i16; PLANE],
) {
    for at in USED {
        // A mask, since the compiler turns a condition here into a branch.
        let (rests, source) = (-i8::from(class[at] & carries != 0), source[at]);
        base[at] = (low[at] & rests | source & !rests).into();
        reach[at] = (high[at] & rests | source & !rests).max(source).into();
    }
}

/// The offers of cells with no statics: the ground, if it carries the mover.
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
