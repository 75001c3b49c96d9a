//! The shard's maps, names, spawners, teleporters, houses and stuck places, as the page reads them.

use std::{
    cmp::Reverse,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    time::SystemTime,
};

use serde_json::{Value, json};
use swb_shard::{
    Area, MapDefinition, RegionChangeKind,
    world_data::{Bounds, DataSource, Destination, MapRef, Spawner, Stuck, StuckPlace, Teleporter},
};

use crate::{
    canvas::{Colour, bytes},
    finder::label,
    look::{self, Look},
    open_map::{OpenMap, Regions},
    regions::RegionColours,
    report::{coordinates, mover_words},
    shard_state::{ShardState, Source},
    tiles::{Thing, look_name},
};

/// The page lists no more than this many groups of changed cells, or of areas that were cut off or joined.
const MAX_CHANGES_LISTED: usize = 200;
/// It draws no more than this many of a map's stuck places.
const MAX_STUCK: usize = 2000;

pub fn shard(open: &ShardState, sources: &[Source], maps: &[MapDefinition]) -> Value {
    let is_shown = |index: u32| maps.iter().any(|map| map.index == index);
    let places = open.data.places.iter().filter(|place| is_shown(place.map.0)).map(|place| {
        let within = place.categories.join(" › ");
        json!({ "name": place.name, "within": within, "map": place.map.0, "at": coordinates(place.position) })
    });
    let regions = open.data.regions.iter().filter(|region| !region.name.is_empty()).filter_map(|region| {
        let map = region.map.known()?;
        let (at, boxes) = (region.go_location.map(coordinates), boxes(&region.bounds));
        (is_shown(map.0) && !boxes.is_empty())
            .then(|| json!({ "name": region.name, "within": region.type_name, "map": map.0, "at": at, "boxes": boxes }))
    });
    let all_maps = maps.iter().chain(open.shard.defined_maps().iter().filter(|map| !is_shown(map.index))).map(|map| {
        let size = map.size.map(|size| [size.width, size.height]);
        json!({ "index": map.index, "name": map.name, "isOpen": is_shown(map.index), "size": size })
    });
    let (taken, newer_file) = match &open.data.source {
        DataSource::Snapshot { taken, newer_file, .. } => (*taken, newer_file.as_deref()),
        _ => (None, None),
    };
    let digest = |colours| BuildHasherDefault::<DefaultHasher>::new().hash_one(colours).to_string();
    json!({
        "maps": all_maps.collect::<Value>(),
        "names": places.chain(regions).collect::<Value>(),
        "source": open.source,
        "sources": if open.data.source == DataSource::None { &[] } else { sources },
        "taken": taken.and_then(seconds),
        "newerFile": newer_file,
        "commandPrefix": open.data.command_prefix.as_deref().unwrap_or("["),
        "warnings": open.warnings,
        "problems": open.problems,
        "errors": open.data.errors.iter().map(ToString::to_string).collect::<Value>(),
        "colours": open.colours.as_ref().map(digest),
        "key": key(),
    })
}

fn seconds(time: SystemTime) -> Option<u64> {
    Some(time.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs())
}

/// The colours in the tiles, for the legend.
fn key() -> Value {
    let entry = |colour: Colour, label: Value| json!({ "colour": bytes(colour), "label": label });
    let looks = [Look::Floors(20), Look::Water, Look::Swum, Look::Blocked, Look::Aside];
    json!({
        "ground": look::HEIGHTS.iter().map(|&(z, colour)| entry(colour, z.to_string().into())).collect::<Value>(),
        "terrain": looks.map(|look| entry(look.colour(look), look_name(look).into())),
        "things": Thing::ALL.map(|thing| entry(thing.colour(), json!(thing))),
        "regions": RegionColours::key().into_iter().map(|(colour, label)| entry(colour, label.into())).collect::<Value>(),
    })
}

pub fn map(open: &OpenMap) -> Value {
    let (data, id, size) = (&open.data, open.world.map(), open.world.size());
    let spawners = data.spawners.iter().filter(|it| it.map.is(id) && it.replaced_by.is_none());
    let teleporters = data.teleporters.iter().filter(|it| it.map.is(id) && it.replaced_by.is_none());
    let houses = data.multis_on(&open.world).map(|(house, footprint)| {
        json!({
            "at": coordinates(house.position), "type": *house.type_name, "label": label(&house.source),
            "box": corners(footprint), "private": house.private.iter().map(|&it| corners(it)).collect::<Vec<_>>(),
        })
    });
    let mut stuck: Vec<_> = data.stuck.iter().filter(|it| it.map == id).collect();
    stuck.sort_by_key(|place| Reverse(place.times));
    let changed = open.last_change.as_ref().map(|change| {
        let groups = change.cells.groups.iter().take(MAX_CHANGES_LISTED);
        let groups = groups.map(|area| json!({ "box": corners(area.bounds), "count": area.cells }));
        json!({ "edition": change.edition, "count": change.cells.count(), "groups": groups.collect::<Value>() })
    });
    json!({
        "index": open.definition.index,
        "source": open.source,
        "edition": open.edition,
        "width": size.width,
        "height": size.height,
        "spawners": spawners.map(spawner).collect::<Value>(),
        "teleporters": teleporters.map(teleporter).collect::<Value>(),
        "houses": houses.collect::<Value>(),
        "stuck": stuck.into_iter().take(MAX_STUCK).map(stuck_place).collect::<Value>(),
        "changed": changed,
        "warnings": open.warnings,
    })
}

fn spawner(it: &Spawner) -> Value {
    let heights = it.bounds.first().map(Bounds::all_heights);
    json!({
        "at": coordinates(it.position), "type": it.type_name, "label": label(&it.source),
        "entries": it.entries.iter().map(|entry| &*entry.name).collect::<Value>(),
        "boxes": boxes(&it.bounds),
        "heights": heights.map(|z| [*z.start(), *z.end()]),
    })
}

fn teleporter(it: &Teleporter) -> Value {
    let place = |to: &Destination| match &to.map {
        MapRef::Known(map) => json!({ "map": map.0, "at": coordinates(to.position) }),
        MapRef::Unknown(name) => json!({ "map": **name, "at": coordinates(to.position) }),
    };
    json!({
        "at": coordinates(it.position), "type": *it.type_name, "label": label(&it.source),
        "to": it.destinations.iter().map(place).collect::<Value>(),
        "isGate": it.is_public || it.type_name.to_ascii_lowercase().contains("moongate"),
    })
}

fn stuck_place(it: &StuckPlace) -> Value {
    let who = match it.who {
        Stuck::Player => "a player",
        Stuck::Creature if it.type_name.is_empty() => "a creature",
        Stuck::Creature => &it.type_name,
    };
    json!({
        "at": coordinates(it.position), "who": who, "times": it.times, "last": it.last.and_then(seconds),
        "goal": it.goal.map(coordinates), "mover": mover_words(it.mover),
    })
}

/// The areas that the last change cut off or joined, the largest first.
pub fn region_changes(regions: &Regions) -> Value {
    let mut changes = regions.changes.clone();
    changes.sort_by_key(|change| Reverse(change.size));
    let listed = changes.iter().take(MAX_CHANGES_LISTED).map(|change| {
        let kind = if change.kind == RegionChangeKind::CutOff { "cut-off" } else { "joined" };
        json!({ "kind": kind, "at": coordinates(change.place), "size": change.size })
    });
    json!({ "count": changes.len(), "areas": listed.collect::<Value>() })
}

/// The first and the last cell of an area.
pub fn corners(Area { first, last }: Area) -> [i32; 4] {
    [first.x, first.y, last.x, last.y]
}

pub fn boxes(bounds: &[Bounds]) -> Vec<[i32; 4]> {
    bounds.iter().filter_map(|bounds| bounds.area.overlap(bounds.area)).map(corners).collect()
}
