//! What each address answers. `page/types.js` describes the JSON, which only the page reads.

use std::{cell::RefCell, io, net::TcpListener, str::FromStr, sync::Arc, thread};

use serde::Serialize;
use serde_json::json;
use swb_audit::Findings;
use swb_shard::{Cell, Mover, PlaceFault, Position, Query, check_place};

use crate::{
    features, finder, findings,
    guard::{self, Key},
    http::{self, Code, HttpError, HttpRequest, Params, Reply},
    inspection::{Inspection, describe_tile},
    journey::journey,
    open_map::OpenMap,
    report::{NEARBY, USUAL_MOVER, coordinates, off_map},
    session::Session,
    shard_state::ShardState,
    tiles::{MAX_LEVEL, MapTile, Square, Viewpoint},
};

/// Answers requests in the background, until the program ends.
pub fn serve(listener: TcpListener, key: Key, session: Arc<Session>) -> io::Result<()> {
    let guarded = move |request: &HttpRequest<'_>| match guard::check(request, &key) {
        Ok(path) => answer(&session, path, &Params::parse(request.query)).unwrap_or_else(Reply::from),
        Err(error) => error.into(),
    };
    thread::Builder::new().spawn(move || http::serve(&listener, &guarded)).map(drop)
}

fn answer(session: &Session, path: &str, params: &Params<'_>) -> Result<Reply, HttpError> {
    let source = params.optional("source")?;
    let (shard, map) = (session.shard(source), || session.map(params.required("map")?, source));
    match path {
        "/api/news" => {
            // While it waits, it must not keep an audit going that a save has outdated.
            drop(shard);
            json(&session.news(params.optional("known")?))
        }
        "/api/shard" => json(&features::shard(&shard, &session.sources(), &session.definitions())),
        "/api/find" => {
            let text: String = params.required("text")?;
            json(&finder::find(&shard.data, shard.shard.tiles(), &session.definitions(), &text))
        }
        "/api/map" => json(&features::map(&*map()?)),
        "/api/tile" => tile(&shard, &*map()?, params),
        "/api/cells" => cells(&*map()?, params),
        "/api/inspect" => inspect(&*map()?, params),
        "/api/route" | "/api/hindrance" => {
            let map = map()?;
            let view = viewpoint(&map, params)?;
            let (start, end) = (position(view, params.required("from")?)?, position(view, params.required("to")?)?);
            match path {
                "/api/route" => json(&journey(&map, start, end, view.mover)?),
                _ => json(&*map.hindrance(start, end, view.mover)?),
            }
        }
        "/api/regions" => json(&features::region_changes(&*map()?.regions(mover(params)?)?)),
        "/api/findings" => json(&findings::list(&*audit(&shard, &*map()?)?)),
        "/api/finding" => {
            json(&findings::shape(findings::named(&*audit(&shard, &*map()?)?, &params.required::<String>("key")?)?))
        }
        path => page_file(path).ok_or_else(|| HttpError(Code::NotFound, "there is no such page".into())),
    }
}

fn audit(shard: &Arc<ShardState>, map: &OpenMap) -> Result<Arc<Findings>, HttpError> {
    // A map whose last save cannot be read still has the data of an earlier moment.
    shard.findings(Arc::ptr_eq(&map.data, &shard.data).then_some(&map.world))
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

fn tile(shard: &Arc<ShardState>, map: &OpenMap, params: &Params<'_>) -> Result<Reply, HttpError> {
    let (view, level) = (viewpoint(map, params)?, params.required("level")?);
    if level > MAX_LEVEL {
        return Err(HttpError(Code::BadRequest, format!("level: the most is {MAX_LEVEL}")));
    }
    let mut tile = MapTile::new(level, params.required("x")?, params.required("y")?);
    match &*params.required::<String>("layer")? {
        "terrain" => with_query(|query| tile.draw_terrain(view, query)),
        "colours" => match &shard.colours {
            Some(colours) => with_query(|query| tile.draw_game_colours(view, query, colours)),
            None => with_query(|query| tile.draw_terrain(view, query)),
        },
        "trap" => {
            let all = audit(shard, map)?;
            let trap = findings::trap(findings::named(&all, &params.required::<String>("key")?)?);
            tile.draw_areas(trap.filter_map(|(own, area)| (own == map.world.map()).then_some(area)));
        }
        "things" => with_query(|query| tile.draw_things(view, query)),
        "changes" => with_query(|_| map.last_change.iter().for_each(|change| tile.draw_changes(&change.cells))),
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
    let (view, place) = (viewpoint(map, params)?, params.required::<PlaceParam>("at")?);
    let (Viewpoint { world, mover, .. }, at) = (view, position(view, place)?);
    let fault = check_place(world, at, mover).err().map(|fault| match fault {
        PlaceFault::Inside(tile) => format!("{} is in the way", describe_tile(tile, world.tiles())),
        _ => "nothing carries this mover at that height".into(),
    });
    let region = map.ready_regions(mover).and_then(|regions| regions.graph.region_at(at));
    json(&with_query(|query| {
        let is_buried = fault.is_none() && !query.standing_heights(world, at.cell(), mover).contains(&at.z);
        json!({
            "z": at.z,
            "shown": view.show(query, at.cell()).1,
            "fault": if is_buried { Some("that floor is under the ground") } else { fault.as_deref() },
            "nearest": query.nearest_place(world, at, mover, NEARBY).map(coordinates),
            "regionSize": region.map(|region| region.size),
            "report": Inspection::new(world, &map.data, query, at.cell(), place.z, mover),
        })
    }))
}

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

/// The page's files are built into the program. No request is ever turned into a path on disk.
const FILES: &[(&str, &str)] = files!(
    "index.html" "icon.svg" "style.css"
    "address.js" "api.js" "camera.js" "changes.js" "coordinates.js" "dom.js" "findings.js" "found.js" "gestures.js"
    "inspector.js" "keys.js" "legend.js" "live.js" "main.js" "marks.js" "navigation.js" "painter.js" "panel.js"
    "pieces.js" "pointer.js" "route.js" "search.js" "source.js" "state.js" "stuck.js" "symbols.js" "tiles.js"
    "toolbar.js" "words.js"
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
#[derive(Clone, Copy)]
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
