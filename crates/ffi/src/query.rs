//! Steps, sight, lookups and places to stand.

use swb_shard::{FallThrough, Landings, Lookup, Position, Query, World};

use crate::{
    call::{Guarded, Result, SwbStatus, call, create, exclusive, free, handle, invalid, output, shared},
    values::{SwbDirection, SwbMover, SwbPosition, SwbSteps, cell, direction as checked_direction},
    world::SwbWorld,
};

/// A cache and scratch space. One query serves any number of worlds, and notices their changes by itself.
pub struct SwbQuery(Guarded<Query>);

handle!(SwbQuery, Query, "query");

/// A limit for a query's cache that suits a shard, in bytes.
pub const SWB_DEFAULT_CACHE_LIMIT: usize = 40_000_000;
const _: () = assert!(SWB_DEFAULT_CACHE_LIMIT == Query::DEFAULT_CACHE_LIMIT);

/// Makes a query whose cache holds at most so many bytes. The limit changes its speed and never its answers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_query_new(cache_limit: usize, query: *mut *mut SwbQuery) -> SwbStatus {
    create(query, || Ok(SwbQuery(Guarded::new(Query::with_cache_limit(cache_limit)))))
}

/// Frees a query, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_query_free(query: *mut SwbQuery) -> SwbStatus {
    free(query)
}

#[inline(always)]
pub(crate) unsafe fn ask<T>(
    query: *mut SwbQuery,
    world: *const SwbWorld,
    answer: *mut T,
    question: impl FnOnce(&mut Query, &World) -> Result<T>,
) -> SwbStatus {
    call(|| {
        let answer = output(answer, "the pointer for the answer")?;
        answer.write(question(&mut *exclusive(query)?, &shared(world)?.world)?);
        Ok(())
    })
}

/// A position that may not exist.
#[repr(C)]
#[derive(Default)]
pub struct SwbPlace {
    /// Whether there is one.
    pub exists: bool,
    /// The position, or zeros.
    pub position: SwbPosition,
}

impl From<Option<Position>> for SwbPlace {
    fn from(place: Option<Position>) -> Self {
        Self { exists: place.is_some(), position: place.map(SwbPosition::from).unwrap_or_default() }
    }
}

/// Where a mover lands in each direction, by the rule that the server enforces.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_query_steps(
    query: *mut SwbQuery,
    world: *const SwbWorld,
    from: SwbPosition,
    mover: SwbMover,
    steps: *mut SwbSteps,
) -> SwbStatus {
    ask(query, world, steps, |query, world| Ok(query.steps(world, from.checked()?, mover.checked()?).into()))
}

/// Where one step lands, if the server's rule allows it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_query_step(
    query: *mut SwbQuery,
    world: *const SwbWorld,
    from: SwbPosition,
    direction: SwbDirection,
    mover: SwbMover,
    landing: *mut SwbPlace,
) -> SwbStatus {
    ask(query, world, landing, |query, world| {
        let (from, direction) = (from.checked()?, checked_direction(direction)?);
        let z = query.step(world, from, direction, mover.checked()?);
        Ok(z.map(|z| from.cell().neighbour(direction).at(z)).into())
    })
}

/// Whether `end` can be seen from `viewer`. Both are taken as given: a mobile's eyes are 14 above its feet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_query_sight(
    query: *mut SwbQuery,
    world: *const SwbWorld,
    viewer: SwbPosition,
    end: SwbPosition,
    has_sight: *mut bool,
) -> SwbStatus {
    ask(query, world, has_sight, |query, world| Ok(query.has_sight(world, viewer.checked()?, end.checked()?)))
}

/// The lowest place on a cell where a mover can stand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_query_lowest_place(
    query: *mut SwbQuery,
    world: *const SwbWorld,
    x: i32,
    y: i32,
    mover: SwbMover,
    place: *mut SwbPlace,
) -> SwbStatus {
    ask(query, world, place, |query, world| Ok(query.lowest_place(world, cell(x, y)?, mover.checked()?).into()))
}

/// The nearest place where a mover can stand, at most `range` cells away. The range is from 0 to 255.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_query_nearest_place(
    query: *mut SwbQuery,
    world: *const SwbWorld,
    centre: SwbPosition,
    mover: SwbMover,
    range: u32,
    place: *mut SwbPlace,
) -> SwbStatus {
    ask(query, world, place, |query, world| {
        let range =
            range.try_into().map_err(|_| invalid(format_args!("the range {range} is past the limit of 255")))?;
        Ok(query.nearest_place(world, centre.checked()?, mover.checked()?, range).into())
    })
}

/// Whether a bake has an entry for a position, or why not.
#[repr(u32)]
pub enum SwbLookupKind {
    /// It has.
    SwbLookupHit = 0,
    /// The cell is not on the map.
    SwbLookupOffMap = 1,
    /// A multi covers the cell or one of its neighbours.
    SwbLookupMulti = 2,
    /// There is no bake, or it lacks the chunk.
    SwbLookupNotBaked = 3,
    /// The chunk cannot be decoded.
    SwbLookupDamaged = 4,
    /// The cell has strata, and none is within 2 of the height.
    SwbLookupNoStratum = 5,
    /// Neither the main entry nor a swim entry is within 2 of the height.
    SwbLookupWrongHeight = 6,
}

/// What a bake holds for a position. Unless `kind` is `SWB_LOOKUP_HIT`, the rest is zeros.
#[repr(C)]
pub struct SwbLookup {
    /// Whether there is an entry.
    pub kind: SwbLookupKind,
    /// The entry's own height.
    pub z: i32,
    /// For a mover that walks and cannot swim.
    pub walk: SwbSteps,
    /// For a mover that swims and cannot walk.
    pub swim: SwbSteps,
}

impl From<Lookup> for SwbLookup {
    fn from(lookup: Lookup) -> Self {
        let steps = |stored: Landings| SwbSteps { open: stored.mask.0.into(), heights: stored.heights.map(i32::from) };
        let kind = match lookup {
            Lookup::Hit(entry) => {
                let (walk, swim) = (steps(entry.walk), steps(entry.swim));
                return Self { kind: SwbLookupKind::SwbLookupHit, z: entry.z.into(), walk, swim };
            }
            Lookup::FallThrough(FallThrough::OffMap) => SwbLookupKind::SwbLookupOffMap,
            Lookup::FallThrough(FallThrough::Multi) => SwbLookupKind::SwbLookupMulti,
            Lookup::FallThrough(FallThrough::Damaged) => SwbLookupKind::SwbLookupDamaged,
            Lookup::FallThrough(FallThrough::NoStratum) => SwbLookupKind::SwbLookupNoStratum,
            Lookup::FallThrough(FallThrough::WrongHeight) => SwbLookupKind::SwbLookupWrongHeight,
            Lookup::FallThrough(FallThrough::NotBaked) => SwbLookupKind::SwbLookupNotBaked,
        };
        Self { kind, z: 0, walk: SwbSteps::default(), swim: SwbSteps::default() }
    }
}

/// What the server would read from the bake. That knows no item and no corner, so move things by `swb_query_steps`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_query_lookup(
    query: *mut SwbQuery,
    world: *const SwbWorld,
    at: SwbPosition,
    lookup: *mut SwbLookup,
) -> SwbStatus {
    ask(query, world, lookup, |query, world| Ok(query.lookup(world, at.checked()?).into()))
}
