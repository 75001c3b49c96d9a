//! A cell's offers, reduced to what they ask of the stepper's footing.

use std::ops::Range;

use swb_format::Landings;
use swb_rules::{Abilities, BODY_HEIGHT, Column, Direction, Directions, STEP_HEIGHT, Traits};

use super::area::{PLANE, boxed, towards};

/// Higher than any footing. As a `least_reach` it shuts everyone out, and as a `most_base` it shuts nobody out.
pub(super) const NEVER: i16 = i16::MAX;

/// A mover can take an offer if it can climb to it (`reach >= least_reach`) and has room for its head on the way
/// (`base <= most_base`).
#[derive(Clone, Copy)]
struct Offer {
    height: i16,
    least_reach: i16,
    most_base: i16,
}

/// One mover's offers on every cell of an area. The planes hold a cell's offer when it has only one.
pub(super) struct Offers {
    pub height: Box<[i16; PLANE]>,
    pub least_reach: Box<[i16; PLANE]>,
    pub most_base: Box<[i16; PLANE]>,
    /// The places of the cells that have several offers. Their `least_reach` is [`NEVER`].
    pub crowded: Vec<u16>,
    /// For each of those cells, where its offers are in `lists`.
    ranges: Box<[Range<u32>; PLANE]>,
    lists: Vec<Offer>,
}

impl Offers {
    pub fn new() -> Self {
        let (height, least_reach, most_base, ranges) = (boxed(0), boxed(0), boxed(0), boxed(0..0));
        Self { height, least_reach, most_base, crowded: Vec::new(), ranges, lists: Vec::new() }
    }

    pub fn forget_crowded(&mut self) {
        for place in self.crowded.drain(..) {
            self.ranges[usize::from(place)] = 0..0;
        }
        self.lists.clear();
    }

    /// Works out the offers of a cell that has statics, for a mover that only walks or only swims.
    #[inline(always)]
    pub fn set(&mut self, place: usize, column: Column<'_>, mover: Abilities) {
        let (ground, start) = (column.ground, self.lists.len());
        let (low, mid) = (i32::from(ground.low), i32::from(ground.mid));
        for tile in column.tiles {
            if if mover == Abilities::SWIM { tile.is(Traits::WET) } else { tile.is_floor() } {
                let height = tile.stand();
                let sunken = i32::from(tile.z) + i32::from(tile.height).min(STEP_HEIGHT) < mid && height < mid;
                let roof = if sunken && ground.is_present() { low } else { NEVER.into() };
                self.consider(start, column, height, tile.edge(), roof);
            }
        }
        if ground.carries(mover) {
            self.consider(start, column, mid, low, NEVER.into());
        }
        self.least_reach[place] = NEVER;
        match self.lists[start..] {
            [] => {}
            [only] => {
                (self.height[place], self.least_reach[place]) = (only.height, only.least_reach);
                self.most_base[place] = only.most_base;
                self.lists.pop();
            }
            _ => {
                self.crowded.push(place as u16);
                self.ranges[place] = start as u32..self.lists.len() as u32;
            }
        }
    }

    /// Adds an offer to the cell's list, which begins at `start`, unless nobody could stand there.
    ///
    /// A stepping mover's head is at `max(base, height) + 16`. It must stay under the lowest solid tile that rises
    /// above the offer, and under `roof`, which is the ground when the offer is sunk in it.
    #[inline(always)]
    fn consider(&mut self, start: usize, column: Column<'_>, height: i32, edge: i32, roof: i32) {
        let above = column.tiles.iter().filter(|tile| tile.is_solid() && tile.stand() > height);
        let most_base = above.fold(roof, |roof, tile| roof.min(tile.z.into())) - BODY_HEIGHT;
        if height <= most_base {
            let (least_reach, most_base) = ((edge - STEP_HEIGHT) as i16, most_base as i16);
            // A floor laid on the ground makes one offer with it, not two.
            match self.lists[start..]
                .iter_mut()
                .find(|same| (same.height, same.most_base) == (height as i16, most_base))
            {
                Some(same) => same.least_reach = same.least_reach.min(least_reach),
                None => self.lists.push(Offer { height: height as i16, least_reach, most_base }),
            }
        }
    }

    /// The landings on a cell with several offers, from its eight neighbours at once. The offer nearest to a footing's
    /// base wins, and of two as near, the lower.
    #[inline(always)]
    pub fn crowded_landings(&self, place: usize, base: [i16; 8], reach: [i16; 8]) -> Landings {
        let Range { start, end } = self.ranges[place];
        let (mut least, mut best) = ([NEVER; 8], [0; 8]);
        for offer in &self.lists[start as usize..end as usize] {
            for lane in 0..8 {
                let rank = (offer.height - base[lane]).abs() * 2 + i16::from(offer.height > base[lane]);
                let is_open = (reach[lane] >= offer.least_reach) & (base[lane] <= offer.most_base);
                let wins = -i16::from(is_open & (rank < least[lane]));
                least[lane] = rank & wins | least[lane] & !wins;
                best[lane] = offer.height & wins | best[lane] & !wins;
            }
        }
        let mask = (0..8).fold(0, |mask, lane| mask | u8::from(least[lane] != NEVER) << lane);
        Landings { mask: Directions(mask), heights: best.map(|height| height as i8) }
    }

    /// The eight steps from one footing. As in a row, all are first worked out as if no cell had several offers.
    #[inline(always)]
    pub fn landings_from(&self, place: usize, (base, reach): (i16, i16)) -> Landings {
        let (mut landings, mut crowded) = (Landings::default(), Directions::default());
        for direction in Direction::ALL {
            let next = towards(place, direction);
            let is_open = (reach >= self.least_reach[next]) & (base <= self.most_base[next]);
            landings.mask.0 |= u8::from(is_open) << direction.index();
            landings.heights[direction.index()] = self.height[next] as i8 & -i8::from(is_open);
            crowded.0 |= u8::from(self.ranges[next].end != 0) << direction.index();
        }
        for direction in crowded.iter() {
            let Range { start, end } = self.ranges[towards(place, direction)];
            let offers = self.lists[start as usize..end as usize].iter();
            let open = offers.filter(|offer| reach >= offer.least_reach && base <= offer.most_base);
            if let Some(height) = open.map(|offer| offer.height).min_by_key(|&height| ((height - base).abs(), height)) {
                landings.mask = landings.mask.with(direction);
                landings.heights[direction.index()] = height as i8;
            }
        }
        landings
    }
}
