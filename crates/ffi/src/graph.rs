//! Reach, regions, and searches that a graph helps.

use swb_shard::{Graph, GraphError, GraphOptions, Query, Request, RouteEnd, World};

use crate::{
    call::{
        Failure, Guarded, Result, SwbStatus, call, create, exclusive, free, handle, input, invalid, output, shared,
    },
    query::{SwbQuery, ask},
    search::{SwbRequest, SwbRoute, SwbSearch},
    values::{SwbMover, SwbPosition},
    world::SwbWorld,
};

impl From<GraphError> for Failure {
    fn from(error: GraphError) -> Self {
        SwbStatus::SwbGraphError.because(error)
    }
}

/// Which positions of a world lead to which, for one sort of mover. Mobiles play no part in it.
pub struct SwbGraph(Guarded<Graph>);

handle!(SwbGraph, Graph, "graph");

/// Builds the graph of a world and its scene. It uses at most so many threads, up to 1024; 0 is one for each core.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_graph_new(
    world: *const SwbWorld,
    mover: SwbMover,
    threads: u32,
    graph: *mut *mut SwbGraph,
) -> SwbStatus {
    create(graph, || {
        if threads > 1024 {
            return Err(invalid(format_args!("{threads} threads is past the limit of 1024")));
        }
        let options = GraphOptions { threads: threads as usize, ..GraphOptions::default() };
        Ok(SwbGraph(Guarded::new(Graph::with_options(&shared(world)?.world, mover.checked()?, options)?)))
    })
}

/// Frees a graph, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_graph_free(graph: *mut SwbGraph) -> SwbStatus {
    free(graph)
}

/// Catches up with a world's multis and items, at the cost of the sectors where they have changed. Until then, a
/// question about a world that has changed fails with `SWB_GRAPH_ERROR`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_graph_update(graph: *mut SwbGraph, world: *const SwbWorld) -> SwbStatus {
    call(|| Ok(exclusive(graph)?.update(&shared(world)?.world)?))
}

unsafe fn ask_graph<T>(
    (graph, world, query): (*const SwbGraph, *const SwbWorld, *mut SwbQuery),
    request: *const SwbRequest,
    answer: *mut T,
    question: impl FnOnce(&Graph, &World, &mut Query, Request) -> Result<T>,
) -> SwbStatus {
    ask(query, world, answer, |query, world| {
        let (graph, request) = (shared(graph)?, input(request, "request")?.checked()?);
        if request.bounds.is_some() || request.max_cost.is_some() {
            return Err(invalid("reach knows no bounds and no greatest cost; leave them out, or search"));
        }
        if !graph.serves(request.mover) {
            return Err(GraphError::OtherMover.into());
        }
        question(&graph, world, query, request)
    })
}

/// Whether a request has a route, mobiles aside. The answer is exact. The request has no bounds and no greatest cost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_graph_reach(
    graph: *const SwbGraph,
    world: *const SwbWorld,
    query: *mut SwbQuery,
    request: *const SwbRequest,
    is_in_reach: *mut bool,
) -> SwbStatus {
    ask_graph((graph, world, query), request, is_in_reach, |graph, world, query, request| {
        Ok(graph.reach(world, query, request.start, request.goal)?)
    })
}

/// Which end of a request is shut in.
#[repr(u32)]
pub enum SwbEnclosedEnd {
    /// Neither, for there is a route.
    SwbNotEnclosed = 0,
    /// The start has less room than the goal, or the same.
    SwbStartEnclosed = 1,
    /// The goal has less room.
    SwbGoalEnclosed = 2,
}

/// Why a goal is out of reach.
#[repr(C)]
pub struct SwbEnclosure {
    /// Which end is shut in.
    pub end: SwbEnclosedEnd,
    /// For the start, how many positions can be reached from it. For the goal, from how many it can be reached.
    pub size: u64,
}

/// `swb_graph_reach`, with the reason for a no. That takes longer, in proportion to the enclosed area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_graph_enclosure(
    graph: *const SwbGraph,
    world: *const SwbWorld,
    query: *mut SwbQuery,
    request: *const SwbRequest,
    enclosure: *mut SwbEnclosure,
) -> SwbStatus {
    ask_graph((graph, world, query), request, enclosure, |graph, world, query, request| {
        let found = graph.enclosure(world, query, request.start, request.goal)?;
        let end = match found.map(|found| found.end) {
            None => SwbEnclosedEnd::SwbNotEnclosed,
            Some(RouteEnd::Start) => SwbEnclosedEnd::SwbStartEnclosed,
            Some(RouteEnd::Goal) => SwbEnclosedEnd::SwbGoalEnclosed,
        };
        Ok(SwbEnclosure { end, size: found.map_or(0, |found| found.size) })
    })
}

/// All the positions that a mover can go to from one of them and come back from.
#[repr(C)]
#[derive(Default)]
pub struct SwbRegion {
    /// One of its positions, which is the same for the whole region and so names it.
    pub place: SwbPosition,
    /// How many positions it has. 0 if there is no region.
    pub size: u64,
}

/// The region of a position, as of the last update. There is none unless the mover can stand at exactly that height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_graph_region(
    graph: *const SwbGraph,
    at: SwbPosition,
    region: *mut SwbRegion,
) -> SwbStatus {
    call(|| {
        let found = shared(graph)?.region_at(at.checked()?);
        let found = found.map(|found| SwbRegion { place: found.place.into(), size: found.size });
        output(region, "region")?.write(found.unwrap_or_default());
        Ok(())
    })
}

/// `swb_search_advance` with a graph's help: a goal that is out of reach is known at once, and a request with
/// `SWB_FAST` follows the graph. The graph must be up to date, and for the request's sort of mover.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_search_advance_with(
    search: *mut SwbSearch,
    graph: *const SwbGraph,
    world: *const SwbWorld,
    query: *mut SwbQuery,
    expansions: u32,
    route: *mut SwbRoute,
) -> SwbStatus {
    ask(query, world, route, |query, world| {
        let mut searcher = exclusive(search)?;
        let progress = searcher.search.poll_with(&*shared(graph)?, world, query, expansions)?;
        Ok(searcher.report(&progress))
    })
}
