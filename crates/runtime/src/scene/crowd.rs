//! The mobiles, indexed by where they are.
//!
//! A step asks two things. Is anyone on a neighbouring cell? A bit for each cell answers that, and usually ends the
//! matter. If so, are they at the height of the landing? For that the mobiles of a cell are linked in a chain, so that
//! neither a step nor a move has to go through a whole crowded sector.

use rustc_hash::FxHashMap;
use swb_format::ChunkPos;
use swb_rules::{Area, Cell, Directions, MapSize, Position, live::MOBILE_CLEARANCE};

use super::grid::{Grid, RingedMask};
use crate::{Mobile, Serial};

/// The number of chains in a sector. To save memory there is not one for each cell: the four cells with the same x and
/// y modulo 8 share one.
const CHAINS: usize = 64;

/// The end of a chain.
const NOBODY: u32 = u32::MAX;

pub(crate) struct Crowd {
    sectors: Grid<Sector>,
    /// Every mobile, with its *place*: its index in its sector's `members`. One that is off the map has no sector.
    mobiles: FxHashMap<Serial, (Mobile, u32)>,
}

struct Sector {
    /// The cells of the sector and of the ring round it that have an *obstacle*: a mobile that is neither dead nor
    /// hidden staff, and so can block a step.
    taken: RingedMask,
    /// The mobiles in the sector itself, obstacles or not.
    members: Vec<Member>,
    /// The place of the first member of each chain. Only obstacles are chained.
    chains: [u32; CHAINS],
    /// The list last given to `Scene::set_sector_mobiles`, to recognise the same list again. It is emptied when any
    /// other call changes the sector's mobiles.
    listed: Vec<(Serial, Mobile)>,
}

/// A mobile in a sector, with the places of its neighbours in its doubly linked chain.
#[derive(Clone, Copy)]
struct Member {
    serial: Serial,
    mobile: Mobile,
    previous: u32,
    next: u32,
}

impl Default for Sector {
    fn default() -> Self {
        Self { taken: RingedMask::default(), members: Vec::new(), chains: [NOBODY; CHAINS], listed: Vec::new() }
    }
}

impl Sector {
    /// Whether the sector has to be kept. One with no members is still needed while its ring has an obstacle.
    fn is_used(&self) -> bool {
        !(self.members.is_empty() && self.taken.is_empty())
    }

    fn link(&mut self, place: u32) {
        let member = &mut self.members[place as usize];
        if member.mobile.is_obstacle() {
            let next = std::mem::replace(&mut self.chains[chain_of(member.mobile.position.cell())], place);
            (member.previous, member.next) = (NOBODY, next);
            if let Some(next) = self.members.get_mut(next as usize) {
                next.previous = place;
            }
        }
    }

    fn unlink(&mut self, place: u32) {
        let Member { mobile, previous, next, .. } = self.members[place as usize];
        if mobile.is_obstacle() {
            match self.members.get_mut(previous as usize) {
                Some(previous) => previous.next = next,
                None => self.chains[chain_of(mobile.position.cell())] = next,
            }
            if let Some(next) = self.members.get_mut(next as usize) {
                next.previous = previous;
            }
        }
    }

    /// Removes a member, and returns the serial of the one that takes its place.
    fn swap_remove(&mut self, place: u32) -> Option<Serial> {
        let last = self.members.len() as u32 - 1;
        self.unlink(place);
        if place == last {
            self.members.pop();
            return None;
        }
        self.unlink(last);
        self.members.swap_remove(place as usize);
        self.link(place);
        Some(self.members[place as usize].serial)
    }
}

fn chain_of(cell: Cell) -> usize {
    (cell.y & 7) as usize * 8 + (cell.x & 7) as usize
}

impl Crowd {
    pub fn new(size: MapSize) -> Self {
        Self { sectors: Grid::new(size), mobiles: FxHashMap::default() }
    }

    pub fn len(&self) -> usize {
        self.mobiles.len()
    }

    #[inline]
    pub fn get(&self, serial: Serial) -> Option<Mobile> {
        self.mobiles.get(&serial).map(|&(mobile, _)| mobile)
    }

    /// Those on the map as [`Crowd::within`] orders them, then the others.
    pub fn all(&self) -> impl Iterator<Item = (Serial, Mobile)> {
        let off_map =
            self.mobiles.iter().filter(|(_, (mobile, _))| self.sectors.sector_of(mobile.position.cell()).is_none());
        self.within(self.sectors.size().area()).chain(off_map.map(|(&serial, &(mobile, _))| (serial, mobile)))
    }

    /// Adds a mobile, or replaces and returns the one with its serial.
    pub fn put(&mut self, serial: Serial, mobile: Mobile) -> Option<Mobile> {
        let (known, home) = (self.mobiles.get(&serial).copied(), self.sectors.sector_of(mobile.position.cell()));
        let kept_place =
            known.filter(|&(old, _)| self.sectors.sector_of(old.position.cell()) == home).map(|(_, place)| place);
        if let (Some((old, place)), None) = (known, kept_place) {
            self.leave_sector(old, place);
        }
        let mut place = 0;
        if let Some(home) = home {
            self.sectors.edit(home, |sector| {
                let member = Member { serial, mobile, previous: NOBODY, next: NOBODY };
                place = kept_place.unwrap_or(sector.members.len() as u32);
                if kept_place.is_some() {
                    sector.unlink(place);
                    sector.members[place as usize] = member;
                } else {
                    sector.members.push(member);
                }
                sector.link(place);
                sector.listed.clear();
                true
            });
        }
        self.mobiles.insert(serial, (mobile, place));
        let old = known.map(|(old, _)| old);
        old.into_iter().chain([mobile]).for_each(|mobile| self.update_taken(mobile));
        old
    }

    pub fn remove(&mut self, serial: Serial) -> Option<Mobile> {
        let (mobile, place) = self.mobiles.remove(&serial)?;
        self.leave_sector(mobile, place);
        self.update_taken(mobile);
        Some(mobile)
    }

    fn leave_sector(&mut self, mobile: Mobile, place: u32) {
        let Some(home) = self.sectors.sector_of(mobile.position.cell()) else { return };
        self.sectors.edit(home, |sector| {
            if let Some(moved) = sector.swap_remove(place).and_then(|serial| self.mobiles.get_mut(&serial)) {
                moved.1 = place;
            }
            sector.listed.clear();
            sector.is_used()
        });
    }

    /// Corrects the bit of the cell that a mobile has left or entered, in each sector within one cell of it.
    fn update_taken(&mut self, mobile: Mobile) {
        let (cell, size) = (mobile.position.cell(), self.sectors.size());
        let is_taken = self.obstacles_at(cell).next().is_some();
        if is_taken == self.sectors.at(cell).taken.contains(cell) {
            return;
        }
        for position in ChunkPos::within(size, Area::around(cell, 1)) {
            self.sectors.edit(position, |sector| {
                sector.taken.set(position, cell, is_taken);
                sector.is_used()
            });
        }
    }

    /// Whether a sector holds just what the host last listed for it, and that is this list.
    #[inline]
    pub fn is_as_listed(&self, sector: ChunkPos, list: &[(Serial, Mobile)]) -> bool {
        let sector = self.sectors.at(sector.origin());
        sector.members.len() == sector.listed.len() && sector.listed == list
    }

    pub fn remember_list(&mut self, sector: ChunkPos, list: impl Iterator<Item = (Serial, Mobile)>) {
        self.sectors.edit(sector, |sector| {
            sector.listed.clear();
            sector.listed.extend(list);
            sector.is_used()
        });
    }

    /// The number of mobiles in a sector.
    pub fn count(&self, sector: ChunkPos) -> usize {
        self.sectors.at(sector.origin()).members.len()
    }

    /// The serial of the mobile at a place in a sector. Removing a mobile moves the last one into its place, so a
    /// caller that removes as it goes must count down.
    pub fn member(&self, sector: ChunkPos, place: usize) -> Serial {
        self.sectors.at(sector.origin()).members[place].serial
    }

    /// The neighbours of a cell that have an obstacle, at any height. For a cell off the map it may name too many.
    #[inline(always)]
    pub fn taken_around(&self, cell: Cell) -> Directions {
        if self.sectors.is_empty() {
            return Directions::NONE;
        }
        if !self.sectors.size().contains(cell) {
            return Directions::ALL;
        }
        let [north, own, south] = self.sectors.at(cell).taken.around(cell);
        // Each row has three bits, with the west cell in bit 0. `& 5` leaves out the cell itself.
        if north | own & 5 | south == 0 {
            return Directions::NONE;
        }
        // Each bit moves to the number of its direction, clockwise from north.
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
        self.obstacles_at(at.cell()).any(|member| Some(member.serial) != except && is_level(&member.mobile))
    }

    fn obstacles_at(&self, cell: Cell) -> impl Iterator<Item = &Member> {
        let Sector { members, chains, .. } = self.sectors.at(cell);
        let chain =
            std::iter::successors(members.get(chains[chain_of(cell)] as usize), |it| members.get(it.next as usize));
        chain.filter(move |member| member.mobile.position.cell() == cell)
    }

    #[inline]
    pub fn within(&self, area: Area) -> impl Iterator<Item = (Serial, Mobile)> {
        let members =
            ChunkPos::within(self.sectors.size(), area).flat_map(|sector| &self.sectors.at(sector.origin()).members);
        members.filter(move |it| area.contains(it.mobile.position.cell())).map(|it| (it.serial, it.mobile))
    }
}
