//! What each address answers. `page/types.js` describes the JSON, which only the page reads.

use std::cell::RefCell;

use serde::Serialize;
use serde_json::json;
use swb_audit::Finding;
use swb_shard::{Mover, Position, Query};

use super::{
    Session, assets,
    cells::Square,
    features, findings,
    http::{Code, Refusal, Reply},
    journey::Journey,
    open_map::OpenMap,
    params::{Params, Spot},
    tiles::{MAX_LEVEL, Tile, Viewpoint},
};
use crate::{
    inspection::Inspection,
    places::{self, coordinates},
    questions::USUAL_MOVER,
};

/// How far from an inspected cell a place to stand is looked for.
const NEARBY: u8 = 8;

pub fn answer(session: &Session, path: &str, query: &str) -> Reply {
    let params = &Params::parse(query);
    let map = || session.map(params.required("map")?);
    let reply = match path {
        "/api/news" => params.optional("known").and_then(|known| json(&session.news(known))),
        "/api/shard" => json(&features::shard(&session.shard(), &session.definitions())),
        "/api/map" => map().and_then(|map| json(&features::map(&map))),
        "/api/tile" => map().and_then(|map| tile(&map, params)),
        "/api/cells" => map().and_then(|map| cells(&map, params)),
        "/api/inspect" => map().and_then(|map| inspect(&map, params)),
        "/api/route" => map().and_then(|map| route(&map, params)),
        "/api/regions" => map().and_then(|map| json(&features::region_changes(&*map.regions(mover(params)?)?))),
        "/api/findings" => map()
            .and_then(|map| json(&map.findings(&session.shard())?.iter().map(findings::summary).collect::<Vec<_>>())),
        "/api/finding" => map().and_then(|map| finding(&map.findings(&session.shard())?, params)),
        path => assets::find(path).ok_or_else(|| Refusal(Code::NotFound, "there is no such page".into())),
    };
    reply.unwrap_or_else(Reply::from)
}

fn json(value: &impl Serialize) -> Result<Reply, Refusal> {
    let body = serde_json::to_vec(value).map_err(|error| Refusal(Code::Conflict, error.to_string()))?;
    Ok(Reply::new("application/json", body))
}

fn mover(params: &Params<'_>) -> Result<Mover, Refusal> {
    Ok(params.optional("mover")?.unwrap_or(USUAL_MOVER))
}

fn viewpoint<'a>(map: &'a OpenMap, params: &Params<'_>) -> Result<Viewpoint<'a>, Refusal> {
    Ok(Viewpoint { world: &map.world, mover: mover(params)?, storey: params.optional("floor")?.unwrap_or_default() })
}

/// Does short work on one of a fixed set of threads, so that any number of requests need only so many caches.
fn with_query<T: Send>(work: impl FnOnce(&mut Query) -> T + Send) -> T {
    /// Enough for a row of sectors across the widest tile.
    const CACHE_BYTES: usize = 3_000_000;
    thread_local!(static QUERY: RefCell<Query> = RefCell::new(Query::with_cache_limit(CACHE_BYTES)));
    rayon::scope(|_| QUERY.with_borrow_mut(work))
}

fn tile(map: &OpenMap, params: &Params<'_>) -> Result<Reply, Refusal> {
    let (view, level) = (viewpoint(map, params)?, params.required("level")?);
    if level > MAX_LEVEL {
        return Err(Refusal(Code::BadRequest, format!("level: the most is {MAX_LEVEL}")));
    }
    let mut tile = Tile::new(level, params.required("x")?, params.required("y")?);
    match &*params.required::<String>("layer")? {
        "terrain" => with_query(|query| tile.draw_terrain(view, query)),
        "things" => with_query(|query| tile.draw_things(view, query)),
        "changes" => with_query(|_| map.changed.iter().for_each(|changed| tile.draw_changes(changed))),
        "regions" => {
            let regions = map.regions(view.mover)?;
            with_query(|query| tile.draw_regions(view, query, &regions.graph, &regions.colours));
        }
        "region" => {
            let (regions, at) = (map.regions(view.mover)?, position(view, params.required("at")?)?);
            if let Some(region) = regions.graph.region_at(at) {
                with_query(|_| tile.draw_region(&regions.graph, region));
            }
        }
        _ => return Err(Refusal(Code::BadRequest, "layer: there is no such layer".into())),
    }
    Ok(Reply::new("image/png", tile.png().map_err(|error| Refusal(Code::Conflict, error.to_string()))?))
}

fn cells(map: &OpenMap, params: &Params<'_>) -> Result<Reply, Refusal> {
    let (view, column, row) = (viewpoint(map, params)?, params.required("x")?, params.required("y")?);
    json(&with_query(|query| Square::read(view, query, column, row)))
}

/// A spot with no height is on the floor that is shown, or else at the level of the ground.
fn position(view: Viewpoint<'_>, Spot { cell, z }: Spot) -> Result<Position, Refusal> {
    if !view.world.size().contains(cell) {
        return Err(Refusal(Code::BadRequest, places::off_map(view.world, "place", cell.at(z.unwrap_or(0)))));
    }
    let shown =
        |query: &mut Query| view.show(query, cell).1.unwrap_or(query.column(view.world, cell).ground.mid.into());
    Ok(cell.at(z.unwrap_or_else(|| with_query(shown))))
}

fn inspect(map: &OpenMap, params: &Params<'_>) -> Result<Reply, Refusal> {
    let view = viewpoint(map, params)?;
    let at = position(view, params.required("at")?)?;
    let report = with_query(|query| Inspection::new(view.world, &map.data, query, at.cell(), None, view.mover));
    let region = map.ready_regions(view.mover).and_then(|regions| regions.graph.region_at(at));
    let nearest = with_query(|query| query.nearest_place(view.world, at, view.mover, NEARBY)).map(coordinates);
    json(&json!({ "z": at.z, "nearest": nearest, "regionSize": region.map(|region| region.size), "report": report }))
}

fn finding(all: &[Finding], params: &Params<'_>) -> Result<Reply, Refusal> {
    let key: String = params.required("key")?;
    let found = all.iter().find(|finding| findings::key(finding) == key);
    json(&findings::shape(found.ok_or_else(|| Refusal(Code::NotFound, "there is no such finding".into()))?))
}

fn route(map: &OpenMap, params: &Params<'_>) -> Result<Reply, Refusal> {
    let view = viewpoint(map, params)?;
    let (start, goal) = (position(view, params.required("from")?)?, position(view, params.required("to")?)?);
    json(&Journey::find(map, start, goal, view.mover)?)
}
