//! Routes, whole or a slice at a time.

use std::{ffi::c_void, mem};

use swb_shard::{Area, Goal, Groups, Outcome, Request, Route, Search, SearchProgress, Serial};

use crate::{
    call::{Guarded, Result, SwbStatus, call, create, exclusive, free, handle, input, invalid, output, shared},
    query::SwbQuery,
    sector::{SwbSector, SwbSectorContents},
    values::{SwbArea, SwbDirection, SwbMover, SwbPosition, bits},
    world::SwbWorld,
};

/// Which of a request's choices and optional fields apply, as a set of bits.
pub type SwbRequestFlags = u32;
/// The route may end on any floor. Otherwise it ends less than 16 from the goal's height.
pub const SWB_ANY_HEIGHT: SwbRequestFlags = 1;
/// `own_serial` applies.
pub const SWB_HAS_OWN_SERIAL: SwbRequestFlags = 2;
/// `bounds` applies.
pub const SWB_HAS_BOUNDS: SwbRequestFlags = 4;
/// `max_cost` applies.
pub const SWB_HAS_MAX_COST: SwbRequestFlags = 8;
/// A route of nearly the cheapest cost will do. That is faster only with a graph, and with no bounds or greatest cost.
pub const SWB_FAST: SwbRequestFlags = 16;

/// What to search for. All but the first three fields may be left at zero.
#[repr(C)]
pub struct SwbRequest {
    /// Where the mover is.
    pub start: SwbPosition,
    /// Where it wants to be.
    pub goal: SwbPosition,
    /// Who it is.
    pub mover: SwbMover,
    /// The route may end this many cells from the goal.
    pub range: u32,
    /// How many positions the search may expand before it gives up. 0 stands for 5000, or with `SWB_FAST` no limit.
    pub budget: u32,
    /// What else applies.
    pub flags: SwbRequestFlags,
    /// The mover's own mobile in the scene, which is not in its way.
    pub own_serial: u32,
    /// Every step must land in this area.
    pub bounds: SwbArea,
    /// A route that costs more than this does not count.
    pub max_cost: u32,
}

impl SwbRequest {
    pub(crate) fn checked(&self) -> Result<Request> {
        let known = SWB_ANY_HEIGHT | SWB_HAS_OWN_SERIAL | SWB_HAS_BOUNDS | SWB_HAS_MAX_COST | SWB_FAST;
        let has = bits(self.flags, known, "the request's flags")?;
        let goal = Goal::within(self.goal.checked()?, self.range);
        let goal = if has(SWB_ANY_HEIGHT) { goal.at_any_height() } else { goal };
        let make = if has(SWB_FAST) { Request::fast } else { Request::new };
        let mut request = make(self.start.checked()?, goal, self.mover.checked()?);
        request.budget = if self.budget == 0 { request.budget } else { self.budget };
        request.own = has(SWB_HAS_OWN_SERIAL).then_some(Serial(self.own_serial));
        request.bounds = has(SWB_HAS_BOUNDS).then(|| self.bounds.checked()).transpose()?;
        request.max_cost = has(SWB_HAS_MAX_COST).then_some(self.max_cost);
        Ok(request)
    }
}

/// Where a search stands.
#[repr(u32)]
pub enum SwbOutcome {
    /// No search has been started, or the last one has already given its outcome.
    SwbIdle = 0,
    /// It needs another slice.
    SwbUnfinished = 1,
    /// It has found a route.
    SwbFound = 2,
    /// It is proved that there is no route within the request's bounds and greatest cost.
    SwbUnreachable = 3,
    /// The budget ran out. The route leads to the nearest position that was reached.
    SwbGaveUp = 4,
}

/// One step of a route.
#[repr(C)]
pub struct SwbStep {
    /// Which way.
    pub direction: SwbDirection,
    /// Where it lands.
    pub to: SwbPosition,
}

/// The result of a search or of a slice.
#[repr(C)]
pub struct SwbRoute {
    /// Where the search stands.
    pub outcome: SwbOutcome,
    /// 10 for each straight step and 14 for each diagonal one.
    pub cost: u32,
    /// The positions that the search has expanded so far.
    pub expanded: u32,
    /// The steps. They belong to the search, and are valid until its next call.
    pub steps: *const SwbStep,
    /// The number of steps.
    pub step_count: usize,
}

/// Scratch space for one search at a time: 1 MB, and more after a long search. Use it again and again.
pub struct SwbSearch(Guarded<Searcher>);

#[derive(Default)]
pub(crate) struct Searcher {
    pub search: Search,
    steps: Vec<SwbStep>,
    /// Whether the present search's mover is in some group, so that barriers matter to it.
    has_groups: bool,
}

handle!(SwbSearch, Searcher, "search");

impl Searcher {
    pub fn report(&mut self, progress: &SearchProgress) -> SwbRoute {
        let (outcome, route) = match progress {
            SearchProgress::Idle => (SwbOutcome::SwbIdle, None),
            SearchProgress::Unfinished => (SwbOutcome::SwbUnfinished, None),
            SearchProgress::Done(Outcome::Found(route)) => (SwbOutcome::SwbFound, Some(route)),
            SearchProgress::Done(Outcome::Unreachable) => (SwbOutcome::SwbUnreachable, None),
            SearchProgress::Done(Outcome::GaveUp(route)) => (SwbOutcome::SwbGaveUp, Some(route)),
        };
        let steps = route.map_or(&[][..], Route::steps).iter();
        self.steps.clear();
        self.steps.extend(steps.map(|step| SwbStep { direction: step.direction.index() as u32, to: step.to.into() }));
        let (cost, expanded) = (route.map_or(0, Route::cost), self.search.expanded());
        SwbRoute { outcome, cost, expanded, steps: self.steps.as_ptr(), step_count: self.steps.len() }
    }
}

/// Makes a search with nothing to do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_search_new(search: *mut *mut SwbSearch) -> SwbStatus {
    create(search, || Ok(SwbSearch(Guarded::new(Searcher::default()))))
}

/// Frees a search, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_search_free(search: *mut SwbSearch) -> SwbStatus {
    free(search)
}

/// Drops any search under way, and sets up another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_search_start(search: *mut SwbSearch, request: *const SwbRequest) -> SwbStatus {
    call(|| {
        let (mut searcher, request) = (exclusive(search)?, input(request, "request")?.checked()?);
        searcher.search.start(request);
        searcher.has_groups = request.mover.groups != Groups::NONE;
        Ok(())
    })
}

/// As the number of expansions in a slice, runs the search to its end.
pub const SWB_WHOLE: u32 = 0xFFFF_FFFF;

/// Runs one slice of a search, which expands at most so many positions.
///
/// The world may change between slices, and the outcome is true of it when it is given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_search_advance(
    search: *mut SwbSearch,
    world: *const SwbWorld,
    query: *mut SwbQuery,
    expansions: u32,
    route: *mut SwbRoute,
) -> SwbStatus {
    call(|| {
        let (route, mut searcher) = (output(route, "route")?, exclusive(search)?);
        let progress = searcher.search.poll(&shared(world)?.world, &mut *exclusive(query)?, expansions);
        route.write(searcher.report(&progress));
        Ok(())
    })
}

/// Fills in what a sector holds now, given its north-west cell, and returns true. `contents` begins empty, and the
/// arrays must stay valid until the next callback or the end of the slice. False ends the search with `SWB_HOST_ERROR`.
/// `SwbSector` says how to give barriers and changed blocks too.
pub type SwbReadSector =
    Option<unsafe extern "C" fn(context: *mut c_void, x: i32, y: i32, contents: *mut SwbSectorContents) -> bool>;

/// `swb_search_advance` for a host that does not report its changes: the search asks for each sector that it reads.
///
/// It asks once in each slice that reads the sector, and the last slice asks again for all that the search has read.
/// `context` is passed on, and may be null. If a sector cannot be read or is refused, the search is dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_search_advance_asking(
    search: *mut SwbSearch,
    world: *mut SwbWorld,
    query: *mut SwbQuery,
    expansions: u32,
    read_sector: SwbReadSector,
    context: *mut c_void,
    route: *mut SwbRoute,
) -> SwbStatus {
    call(|| {
        let (route, mut searcher) = (output(route, "route")?, exclusive(search)?);
        let read_sector = read_sector.ok_or_else(|| invalid("read_sector is null"))?;
        let (open, query, mut so_far) = (&mut *exclusive(world)?, &mut *exclusive(query)?, Ok(()));
        let has_groups = searcher.has_groups;
        let progress = searcher.search.poll_asking(&mut open.world, query, expansions, |scene, sector| {
            if so_far.is_ok() {
                // Its fields are pointers and counts, so zeros make every list empty.
                let (cell, mut answer) = (sector.origin(), mem::zeroed::<SwbSector>());
                so_far = if read_sector(context, cell.x, cell.y, (&raw mut answer).cast()) {
                    open.lists.set_sector(scene, cell, &answer, has_groups)
                } else {
                    Err(SwbStatus::SwbHostError.because(format_args!("the host could not read the sector at {cell}")))
                };
            }
        });
        if so_far.is_err() && searcher.search.is_running() {
            searcher.search = Search::new();
        }
        so_far.map(|()| _ = route.write(searcher.report(&progress)))
    })
}

/// Gives an area that has every cell on which the outcome of the last `swb_search_advance_asking` depends. For a goal that
/// is shut in, that is often far less than the search has read. The ground of its last cells has corners on the land
/// to their south and east. If the outcome depends on no cell, west is greater than east.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_search_basis(search: *mut SwbSearch, area: *mut SwbArea) -> SwbStatus {
    call(|| {
        let edges = |Area { first, last }| SwbArea { west: first.x, north: first.y, east: last.x, south: last.y };
        let basis = exclusive(search)?.search.basis().map_or(SwbArea { east: -1, ..SwbArea::default() }, edges);
        output(area, "area")?.write(basis);
        Ok(())
    })
}
