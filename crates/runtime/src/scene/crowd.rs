//! Where the mobiles are.

use swb_format::{ChunkPos, SIDE};
use swb_rules::{Area, Cell, Directions, MapSize, Position, live::MOBILE_CLEARANCE};

use super::{
    Mobile, Serial,
    grid::{Grid, sectors_of},
};

pub(super) struct Crowd(Grid<Sector>);

#[derive(Default)]
struct Sector {
    /// A bit for each cell of the sector and its ring that has a mobile who can be in the way.
    taken: [u32; SIDE + 2],
    mobiles: Vec<(Serial, Mobile)>,
}

impl Sector {
    fn is_used(&self) -> bool {
        !self.mobiles.is_empty() || self.taken != [0; SIDE + 2]
    }
}

impl Crowd {
    pub fn new(size: MapSize) -> Self {
        Self(Grid::new(size))
    }

    /// Puts a mobile in place of its former self. Those off the map are not listed.
    pub fn replace(&mut self, serial: Serial, old: Option<Mobile>, new: Option<Mobile>) {
        let on_map = |mobile: &Mobile| self.0.size().contains(mobile.position.cell());
        let (old, new) = (old.filter(on_map), new.filter(on_map));
        let home = |mobile: Mobile| ChunkPos::of(mobile.position.cell());
        let staying = new.filter(|&new| old.map(home) == Some(home(new)));
        if let Some(old) = old {
            self.0.edit(home(old), |sector| {
                match (sector.mobiles.iter().position(|&(other, _)| other == serial), staying) {
                    (Some(place), Some(new)) => sector.mobiles[place].1 = new,
                    (Some(place), None) => _ = sector.mobiles.swap_remove(place),
                    (None, _) => {}
                }
                sector.is_used()
            });
            let cell = old.position.cell();
            if old.is_obstacle() && self.obstacles_at(cell).next().is_none() {
                self.mark(cell, false);
            }
        }
        if let Some(new) = new {
            if staying.is_none() {
                self.0.edit(home(new), |sector| {
                    sector.mobiles.push((serial, new));
                    true
                });
            }
            if new.is_obstacle() {
                self.mark(new.position.cell(), true);
            }
        }
    }

    fn mark(&mut self, cell: Cell, is_taken: bool) {
        for position in sectors_of(self.0.size(), Area::around(cell, 1)) {
            let (x, y) = (cell.x + 1 - position.origin().x, cell.y + 1 - position.origin().y);
            self.0.edit(position, |sector| {
                let row = &mut sector.taken[y as usize];
                *row = *row & !(1 << x) | u32::from(is_taken) << x;
                sector.is_used()
            });
        }
    }

    /// The neighbours of a cell that have a mobile who can be in the way, at any height.
    #[inline(always)]
    pub fn taken_around(&self, cell: Cell) -> Directions {
        if self.0.is_empty() {
            return Directions::NONE;
        }
        if !self.0.size().contains(cell) {
            return Directions::ALL;
        }
        let (taken, y) = (&self.0.at(cell).taken, cell.y as usize % SIDE);
        let [north, own, south] = [0, 1, 2].map(|dy| (taken[y + dy] >> (cell.x & 15)) as u8 & 7);
        if north | own & 5 | south == 0 {
            return Directions::NONE;
        }
        Directions(
            north >> 1
                | own & 4
                | (south >> 2) << 3
                | (south & 2) << 3
                | (south & 1) << 5
                | (own & 1) << 6
                | north << 7,
        )
    }

    pub fn is_occupied(&self, at: Position, except: Option<Serial>) -> bool {
        let is_level = |mobile: &Mobile| mobile.position.z.abs_diff(at.z) < MOBILE_CLEARANCE;
        self.obstacles_at(at.cell()).any(|(serial, mobile)| Some(*serial) != except && is_level(mobile))
    }

    fn obstacles_at(&self, cell: Cell) -> impl Iterator<Item = &(Serial, Mobile)> {
        self.0.at(cell).mobiles.iter().filter(move |(_, mobile)| mobile.position.cell() == cell && mobile.is_obstacle())
    }

    #[inline]
    pub fn within(&self, area: Area) -> impl Iterator<Item = (Serial, Mobile)> {
        let listed = sectors_of(self.0.size(), area).flat_map(|sector| &self.0.at(sector.origin()).mobiles);
        listed.filter(move |(_, mobile)| area.contains(mobile.position.cell())).copied()
    }
}
