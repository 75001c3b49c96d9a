//! A mover's landings in all eight directions, ignoring mobiles and the corner rule.
//!
//! They come from the first of these that has them: the cache, the bake (which fills a new page), an answer shared by a
//! design's placements, or the live rule.

use swb_format::{CellIndex, ChunkPos};
use swb_rules::{Abilities, Area, Cell, Mover, Position, Steps};

use crate::{
    Query, World,
    cache::{Handle, Key},
    pages::{Answer, Answers, Page, copy_proven},
    scene::{Version, sectors_of},
};

/// The abilities that matter where there is only terrain. The others concern items, so movers that differ only in
/// those share their answers.
const ON_TERRAIN: Abilities = Abilities::WALK.union(Abilities::SWIM).union(Abilities::FLY);

/// Where the caller is likely to ask next.
#[derive(Clone, Copy)]
pub(super) enum Next {
    Anywhere,
    Nearby,
}

/// Which page holds the answers for a cell. Cells near a multi or an item have a page that the scene can outdate. All
/// others have one that depends on the terrain alone, and is never outdated.
#[derive(Clone, Copy)]
struct Filing {
    key: Key,
    version: Version,
    is_in_scene: bool,
}

impl Filing {
    #[inline(always)]
    fn of(world: &World, cell: Cell, abilities: Abilities) -> Self {
        if let Some(fixtures) = world.scene().fixtures_near(cell) {
            let key = Key::new(world.scene().owner, abilities.bits(), cell);
            Self { key, version: fixtures.version, is_in_scene: true }
        } else {
            Self::on_terrain(world, cell, abilities)
        }
    }

    #[inline(always)]
    fn on_terrain(world: &World, cell: Cell, abilities: Abilities) -> Self {
        let key = Key::new(world.owner, (abilities & ON_TERRAIN).bits(), cell);
        Self { key, version: Version::default(), is_in_scene: false }
    }
}

impl Query {
    /// Takes an area's steps for one sort of mover from the bake now, and not on first use. The cache's limit still
    /// holds.
    pub fn preload_steps(&mut self, world: &World, mover: Mover, area: Area) {
        for sector in sectors_of(world.size(), area).filter(|_| world.bake_for_steps().is_some()) {
            let filing = Filing::on_terrain(world, sector.origin(), mover.abilities);
            self.thrift.start_again();
            self.current_page(world, sector.origin(), mover.abilities, filing);
        }
    }

    #[inline(always)]
    pub(super) fn landings(&mut self, world: &World, from: Position, abilities: Abilities, next: Next) -> Steps {
        let filing = Filing::of(world, from.cell(), abilities);
        if world.size().contains(from.cell())
            && let Some(handle) = self.cache.find(filing.key)
        {
            if let (Next::Nearby, Page::Answers(page)) = (next, self.cache.page(handle)) {
                page.prefetch_near(CellIndex::of(from.cell()));
            }
            if let Some(steps) = self.recall(handle, filing, from) {
                return steps;
            }
        }
        self.uncached_landings(world, from, abilities)
    }

    #[inline(always)]
    fn recall(&mut self, handle: Handle, filing: Filing, from: Position) -> Option<Steps> {
        let Page::Answers(page) = self.cache.page(handle) else { return None };
        let answer = page.get(CellIndex::of(from.cell()), from.z).filter(|_| page.version == filing.version)?;
        if filing.is_in_scene {
            self.steps.cached_in_scene += 1;
        } else {
            self.steps.baked += u64::from(answer.is_baked());
            self.steps.cached += u64::from(!answer.is_baked());
        }
        Some(answer.steps(from.z))
    }

    #[inline(never)]
    fn uncached_landings(&mut self, world: &World, from: Position, abilities: Abilities) -> Steps {
        let (cell, filing) = (from.cell(), Filing::of(world, from.cell(), abilities));
        let is_kept = self.cache.limit() > 0 && world.size().contains(cell);
        if is_kept {
            let handle = self.current_page(world, cell, abilities, filing);
            if let Some(steps) = self.recall(handle, filing, from) {
                return steps;
            }
        }
        let shared = if is_kept && filing.is_in_scene { self.shared_landings(world, from, abilities) } else { None };
        let steps = shared.unwrap_or_else(|| {
            *if filing.is_in_scene { &mut self.steps.fell_through_in_scene } else { &mut self.steps.fell_through } += 1;
            self.landings_by_rule(world, from, abilities)
        });
        if let Some(answer) = Answer::by_rule(from.z, steps).filter(|_| is_kept) {
            self.remember(filing.key, cell, answer);
        }
        steps
    }

    /// Files an answer, unless its page was evicted while it was being worked out.
    pub(super) fn remember(&mut self, key: Key, cell: Cell, answer: Answer) {
        if let Some(handle) = self.cache.find(key)
            && let Page::Answers(page) = self.cache.page_mut(handle)
        {
            page.put(CellIndex::of(cell), answer);
            self.cache.recharge(handle);
        }
    }

    /// A cell's page, made if need be, and rid of the answers that the scene has outdated.
    fn current_page(&mut self, world: &World, cell: Cell, abilities: Abilities, filing: Filing) -> Handle {
        let Some(handle) = self.cache.find(filing.key) else {
            let mut page = Answers::new(filing.version);
            // A bake has steps only for a mover that walks or swims, and none for one that does both.
            let has_one_gait = abilities.contains(Abilities::WALK) != abilities.contains(Abilities::SWIM);
            if let Some(bake) = world.bake_for_steps().filter(|_| has_one_gait && !filing.is_in_scene)
                && self.thrift.allows_filling(self.steps.baked)
                && self.decode(bake, ChunkPos::of(cell)).is_ok()
            {
                copy_proven(&self.chunk, &*world.terrain, abilities, &mut self.statics, &mut page);
            }
            return self.cache.insert(filing.key, Page::Answers(page));
        };
        if let Page::Answers(page) = self.cache.page_mut(handle)
            && page.version != filing.version
        {
            let since = std::mem::replace(&mut page.version, filing.version);
            let dropped: u64 = world.scene().fixtures(cell).changed_cells(since).map(|cell| page.forget(cell)).sum();
            self.cache.counters.invalidations += dropped;
        }
        handle
    }

    fn landings_by_rule(&mut self, world: &World, from: Position, abilities: Abilities) -> Steps {
        let footing = world.rules().footing(self.column(world, from.cell()), abilities, from.z);
        Steps::from_fn(|direction| {
            let next = Some(from.cell().neighbour(direction)).filter(|&next| world.size().contains(next))?;
            footing.landing(self.column(world, next)).map(|landing| landing.z)
        })
    }
}
