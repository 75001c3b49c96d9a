//! The server's question: what does the bake hold here?

use swb_format::{CellIndex, ChunkPos, Entry};
use swb_rules::{Area, Cell, MapSize, Position};

use crate::{
    Bake, Query, World,
    cache::{Handle, Key},
    pages::{Page, StoredPage},
    scene::sectors_of,
};

/// What a bake holds for a position. It is not always what the live rule says: for that, see [`Query::steps`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    /// The stored entry. A swim entry has nothing for the walker.
    Hit(Entry),
    /// The steps must be worked out from the world itself.
    FallThrough(FallThrough),
}

/// Why a bake has no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FallThrough {
    /// The cell is not on the map.
    OffMap,
    /// A multi covers the cell or one of its neighbours.
    Multi,
    /// There is no bake, or it lacks the chunk.
    NotBaked,
    /// The chunk cannot be decoded; [`Bake::check_chunk`] tells why.
    Damaged,
    /// The cell has strata, and none is within 2 of the height.
    NoStratum,
    /// Neither the main entry nor a swim entry is within 2 of the height.
    WrongHeight,
}

impl Query {
    /// Looks a position up in a world's bake.
    #[inline]
    pub fn lookup(&mut self, world: &World, at: Position) -> Lookup {
        let fixtures = world.scene().fixtures_near(at.cell());
        match world.bake() {
            _ if fixtures.is_some_and(|fixtures| fixtures.is_near_multi(at.cell())) => {
                self.fall_through(FallThrough::Multi)
            }
            Some(bake) => self.lookup_in(bake, world.size(), at),
            None if world.size().contains(at.cell()) => self.fall_through(FallThrough::NotBaked),
            None => self.fall_through(FallThrough::OffMap),
        }
    }

    /// Looks a position up in a bake alone, with no client files. The file does not state the map's size: if you do not
    /// know it, give [`Bake::extent`].
    #[inline]
    pub fn lookup_in(&mut self, bake: &Bake, size: MapSize, at: Position) -> Lookup {
        if !size.contains(at.cell()) {
            return self.fall_through(FallThrough::OffMap);
        }
        let handle = self.stored_page(bake, at.cell());
        let Page::Stored(page) = self.cache.page(handle) else { unreachable!("a bake owns no other kind of page") };
        match page.find(CellIndex::of(at.cell()), at.z) {
            Ok(entry) => {
                self.lookups.hit += 1;
                Lookup::Hit(*entry)
            }
            Err(reason) => self.fall_through(reason),
        }
    }

    /// Decodes an area's chunks for lookups now, and not on first use. The cache's limit still holds.
    pub fn preload_lookups(&mut self, bake: &Bake, area: Area) {
        sectors_of(bake.extent(), area).for_each(|sector| _ = self.stored_page(bake, sector.origin()));
    }

    #[inline(always)]
    fn stored_page(&mut self, bake: &Bake, cell: Cell) -> Handle {
        let key = Key::new(bake.owner, 0, cell);
        self.cache.find(key).unwrap_or_else(|| self.load_stored_page(bake, cell, key))
    }

    #[cold]
    fn load_stored_page(&mut self, bake: &Bake, cell: Cell, key: Key) -> Handle {
        let page =
            self.decode(bake, ChunkPos::of(cell)).map_or_else(StoredPage::Absent, |()| StoredPage::new(&self.chunk));
        self.cache.insert(key, Page::Stored(page))
    }

    #[inline]
    fn fall_through(&mut self, reason: FallThrough) -> Lookup {
        *match reason {
            FallThrough::OffMap => &mut self.lookups.off_map,
            FallThrough::Multi => &mut self.lookups.multi,
            FallThrough::NotBaked => &mut self.lookups.not_baked,
            FallThrough::Damaged => &mut self.lookups.damaged,
            FallThrough::NoStratum => &mut self.lookups.no_stratum,
            FallThrough::WrongHeight => &mut self.lookups.wrong_height,
        } += 1;
        Lookup::FallThrough(reason)
    }
}
