//! What each address answers. `page/types.js` describes the JSON, which only the page reads.

use std::{cell::RefCell, io, net::TcpListener, str::FromStr, sync::Arc, thread};

use serde::Serialize;
use serde_json::json;
use swb_audit::Finding;
use swb_shard::{Cell, Mover, Position, Query};

use crate::{
    features,
    guard::{self, Key},
    http::{self, Code, HttpError, HttpRequest, Params, Reply},
    inspection::Inspection,
    journey::journey,
    open_map::OpenMap,
    report::{NEARBY, USUAL_MOVER, coordinates, off_map},
    session::Session,
    tiles::{MAX_LEVEL, MapTile, Square, Viewpoint},
};

/// Answers requests in the background, until the program ends.
pub fn serve(listener: TcpListener, key: Key, session: Arc<Session>) -> io::Result<()> {
    let port = listener.local_addr()?.port();
    let guarded = move |request: &HttpRequest<'_>| match guard::check(request, port, &key) {
        Ok(path) => answer(&session, path, request.query),
        Err(error) => error.into(),
    };
    thread::Builder::new().spawn(move || http::serve(&listener, &guarded)).map(drop)
}

fn answer(session: &Session, path: &str, query: &str) -> Reply {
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
        "/api/findings" => {
            map().and_then(|map| json(&map.findings()?.iter().map(features::finding_summary).collect::<Vec<_>>()))
        }
        "/api/finding" => map().and_then(|map| finding(&map.findings()?, params)),
        path => page_file(path).ok_or_else(|| HttpError(Code::NotFound, "there is no such page".into())),
    };
    reply.unwrap_or_else(Reply::from)
}

fn json(value: &impl Serialize) -> Result<Reply, HttpError> {
    let body = serde_json::to_vec(value).map_err(|error| HttpError(Code::Conflict, error.to_string()))?;
    Ok(Reply::new("application/json", body))
}

fn mover(params: &Params<'_>) -> Result<Mover, HttpError> {
    Ok(params.optional("mover")?.unwrap_or(USUAL_MOVER))
}

fn viewpoint<'a>(map: &'a OpenMap, params: &Params<'_>) -> Result<Viewpoint<'a>, HttpError> {
    Ok(Viewpoint { world: &map.world, mover: mover(params)?, storey: params.optional("floor")?.unwrap_or_default() })
}

/// Does short work on one of a fixed set of threads, so that any number of requests need only so many caches.
fn with_query<T: Send>(work: impl FnOnce(&mut Query) -> T + Send) -> T {
    /// Enough for a row of sectors across the widest tile.
    const CACHE_BYTES: usize = 3_000_000;
    thread_local!(static QUERY: RefCell<Query> = RefCell::new(Query::with_cache_limit(CACHE_BYTES)));
    rayon::scope(|_| QUERY.with_borrow_mut(work))
}

fn tile(map: &OpenMap, params: &Params<'_>) -> Result<Reply, HttpError> {
    let (view, level) = (viewpoint(map, params)?, params.required("level")?);
    if level > MAX_LEVEL {
        return Err(HttpError(Code::BadRequest, format!("level: the most is {MAX_LEVEL}")));
    }
    let mut tile = MapTile::new(level, params.required("x")?, params.required("y")?);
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
        _ => return Err(HttpError(Code::BadRequest, "layer: there is no such layer".into())),
    }
    Ok(Reply::new("image/png", tile.png().map_err(|error| HttpError(Code::Conflict, error.to_string()))?))
}

fn cells(map: &OpenMap, params: &Params<'_>) -> Result<Reply, HttpError> {
    let (view, column, row) = (viewpoint(map, params)?, params.required("x")?, params.required("y")?);
    json(&with_query(|query| Square::read(view, query, column, row)))
}

/// A place with no height is on the floor that is shown, or else at the level of the ground.
fn position(view: Viewpoint<'_>, PlaceParam { cell, z }: PlaceParam) -> Result<Position, HttpError> {
    if !view.world.size().contains(cell) {
        return Err(HttpError(Code::BadRequest, off_map(view.world, "place", cell.at(z.unwrap_or(0)))));
    }
    let shown =
        |query: &mut Query| view.show(query, cell).1.unwrap_or(query.column(view.world, cell).ground.mid.into());
    Ok(cell.at(z.unwrap_or_else(|| with_query(shown))))
}

fn inspect(map: &OpenMap, params: &Params<'_>) -> Result<Reply, HttpError> {
    let view = viewpoint(map, params)?;
    let at = position(view, params.required("at")?)?;
    let report = with_query(|query| Inspection::new(view.world, &map.state.data, query, at.cell(), None, view.mover));
    let region = map.ready_regions(view.mover).and_then(|regions| regions.graph.region_at(at));
    let nearest = with_query(|query| query.nearest_place(view.world, at, view.mover, NEARBY)).map(coordinates);
    json(&json!({ "z": at.z, "nearest": nearest, "regionSize": region.map(|region| region.size), "report": report }))
}

fn finding(all: &[Finding], params: &Params<'_>) -> Result<Reply, HttpError> {
    let key: String = params.required("key")?;
    let found = all.iter().find(|finding| features::finding_key(finding) == key);
    json(&features::finding_shape(found.ok_or_else(|| HttpError(Code::NotFound, "there is no such finding".into()))?))
}

fn route(map: &OpenMap, params: &Params<'_>) -> Result<Reply, HttpError> {
    let view = viewpoint(map, params)?;
    let (start, goal) = (position(view, params.required("from")?)?, position(view, params.required("to")?)?);
    json(&journey(map, start, goal, view.mover)?)
}

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

/// The page's files are built into the program. No request is ever turned into a path on disk.
const FILES: &[(&str, &str)] = files!(
    "index.html" "icon.svg" "style.css"
    "address.js" "api.js" "camera.js" "changes.js" "coordinates.js" "dom.js" "findings.js" "gestures.js"
    "inspector.js" "legend.js" "live.js" "main.js" "marks.js" "navigation.js" "painter.js"
    "pieces.js" "pointer.js" "route.js" "search.js" "state.js" "symbols.js" "tiles.js" "toolbar.js"
);

fn page_file(path: &str) -> Option<Reply> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(Reply::new(media_type, text.as_bytes()))
}

/// `X,Y` or `X,Y,Z`.
struct PlaceParam {
    cell: Cell,
    z: Option<i16>,
}

impl FromStr for PlaceParam {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let mut parts = text.splitn(3, ',');
            let [x, y] = [parts.next()?, parts.next()?].map(|part| part.parse::<u16>().ok());
            let z = parts.next().map(str::parse).transpose().ok()?;
            Some(Self { cell: Cell::new(x?.into(), y?.into()), z })
        };
        parse().ok_or("write X,Y or X,Y,Z")
    }
}
