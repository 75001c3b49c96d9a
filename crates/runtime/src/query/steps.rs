//! The whole live rule: landings, then barriers and mobiles, then corners.

use swb_format::{CellIndex, ChunkPos};
use swb_rules::{
    Abilities, Area, Cell, Direction, Directions, Groups, Mover, Position, ServerRules, Steps,
    step::{Footing, Rule},
};

use crate::{
    Query, Serial, World,
    cache::{Handle, Key},
    pages::{Answer, Answers, Page},
    proof::{copy_proven, is_baked},
    scene::{Barred, Version},
};

/// The mobiles that stand on a mover's landings.
#[derive(Clone, Copy)]
struct InTheWay {
    all: Directions,
    /// Those that stop this mover under the live rule: see `Landing::minds_mobiles`.
    minded: Directions,
}

/// The directions of `open` that the corner rule and the barriers leave. The landings are lent, since copying what has
/// just been written a field at a time stalls the processor.
#[inline(always)]
fn allowed(world: &World, from: Position, mover: Mover, landings: &Steps, open: Directions) -> Directions {
    if mover.groups == Groups::NONE {
        return mover.past_corners(open);
    }
    let Barred { solid, closed } = world.scene().apply_barriers(from, landings, mover.groups);
    // The corner rule looks only at straight neighbours, and never refuses a straight step.
    let past_corners = mover.past_corners(Directions(open.0 & !(solid.0 & Directions::STRAIGHT.0)));
    Directions((past_corners.0 | open.0 & Directions::STRAIGHT.0) & !closed.0)
}

impl Query {
    /// Where a mover lands in each direction, exactly as the live rule has it, less the steps that a barrier refuses.
    #[inline]
    pub fn steps(&mut self, world: &World, from: Position, mover: Mover) -> Steps {
        let landings = self.landings(world, from, mover.abilities_on(world.map()), Next::Anywhere);
        let mut open = landings.open();
        if world.scene().is_crowded(from.cell()) && mover.is_stopped_by_mobiles() {
            open.0 &= !self.in_the_way(world, from, mover, &landings, None).minded.0;
        }
        landings.only(allowed(world, from, world.scene().with_wild_groups(mover), &landings, open))
    }

    /// The height at which one step lands, or `None` if the live rule refuses it.
    #[inline]
    pub fn step(&mut self, world: &World, from: Position, direction: Direction, mover: Mover) -> Option<i16> {
        self.steps(world, from, mover).landing(direction)
    }

    /// The steps that a route to `goal` may take, as [`swb_rules::live::route_step`] has them. The mover's `own` mobile,
    /// which stays where the route starts, is not in its way. Only the groups that the mover has count, so a search first
    /// calls [`Scene::with_wild_groups`](crate::Scene::with_wild_groups).
    #[inline(always)]
    pub fn route_steps(
        &mut self,
        world: &World,
        from: Position,
        mover: Mover,
        goal: Cell,
        own: Option<Serial>,
    ) -> Steps {
        let landings = self.landings(world, from, mover.abilities_on(world.map()), Next::Nearby);
        let mut open = allowed(world, from, mover, &landings, landings.open());
        if world.scene().is_crowded(from.cell()) && !mover.dead {
            let InTheWay { all, minded } = self.in_the_way(world, from, mover, &landings, own);
            let onto_goal: Directions = open.iter().filter(|&way| from.cell().neighbour(way) == goal).collect();
            // Any mobile closes the step onto its own cell, but only a minded one also closes a corner. No mobile
            // closes the step onto the goal.
            open.0 = allowed(world, from, mover, &landings, Directions(landings.open().0 & !minded.0)).0 & !all.0
                | onto_goal.0;
        }
        landings.only(open)
    }

    #[inline(never)]
    fn in_the_way(
        &mut self,
        world: &World,
        from: Position,
        mover: Mover,
        landings: &Steps,
        own: Option<Serial>,
    ) -> InTheWay {
        let (scene, cell) = (world.scene(), from.cell());
        let taken = landings.only(scene.crowd.taken_around(cell)).iter();
        let all: Directions =
            taken.filter(|&(way, z)| scene.is_occupied(cell.neighbour(way).at(z), own)).map(|(way, _)| way).collect();
        if all.is_empty() || !mover.is_stopped_by_mobiles() || world.rules().contains(ServerRules::NO_MOBILES) {
            return InTheWay { all, minded: Directions::NONE };
        }
        let footing = Footing::new(Rule::Live, self.column(world, cell), mover.abilities_on(world.map()), from.z);
        let minds = |&way: &Direction| {
            footing.landing(self.column(world, cell.neighbour(way))).is_some_and(|landing| landing.minds_mobiles)
        };
        InTheWay { all, minded: all.iter().filter(minds).collect() }
    }
}

/// The abilities that matter where there is only terrain. The others concern items, so movers that differ only in
/// those share their answers.
const ON_TERRAIN: Abilities = Abilities::WALK.union(Abilities::SWIM).union(Abilities::FLY);

/// Where the caller is likely to ask next.
#[derive(Clone, Copy)]
enum Next {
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
            let key = Key::new(world.scene().id, abilities.bits(), cell);
            Self { key, version: fixtures.version, is_in_scene: true }
        } else {
            Self::on_terrain(world, cell, abilities)
        }
    }

    #[inline(always)]
    fn on_terrain(world: &World, cell: Cell, abilities: Abilities) -> Self {
        let key = Key::new(world.id, (abilities & ON_TERRAIN).bits(), cell);
        Self { key, version: Version::default(), is_in_scene: false }
    }
}

impl Query {
    /// Takes an area's steps for one sort of mover from the bake now, and not on first use. The cache's limit still
    /// holds.
    pub fn preload_steps(&mut self, world: &World, mover: Mover, area: Area) {
        for sector in ChunkPos::within(world.size(), area).filter(|_| world.bake_for_steps().is_some()) {
            let filing = Filing::on_terrain(world, sector.origin(), mover.abilities);
            self.fill_budget.start_again();
            self.current_page(world, sector.origin(), mover.abilities, filing);
        }
    }

    /// A mover's landings in all eight directions, ignoring mobiles and the corner rule. They come from the first of
    /// these that has them: the cache, the bake (which fills a new page), an answer shared by a design's placements, or
    /// the live rule.
    #[inline(always)]
    fn landings(&mut self, world: &World, from: Position, abilities: Abilities, next: Next) -> Steps {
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

    /// A cell's page, made if need be, and rid of the answers that the scene has outdated.
    fn current_page(&mut self, world: &World, cell: Cell, abilities: Abilities, filing: Filing) -> Handle {
        let Some(handle) = self.cache.find(filing.key) else {
            let mut page = Answers::new(filing.version);
            if let Some(bake) =
                world.bake_for_steps().filter(|_| is_baked(abilities, world.rules()) && !filing.is_in_scene)
                && self.fill_budget.allows_filling(self.steps.baked)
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
        let footing = Footing::new(Rule::Live, self.column(world, from.cell()), abilities, from.z);
        Steps::from_fn(|direction| {
            let next = Some(from.cell().neighbour(direction)).filter(|&next| world.size().contains(next))?;
            footing.landing(self.column(world, next)).map(|landing| landing.z)
        })
    }
}
