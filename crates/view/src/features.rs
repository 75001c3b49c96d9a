//! The shard's maps, names, spawners, teleporters and findings, as the page reads them.

use serde_json::{Value, json};
use swb_audit::Finding;
use swb_shard::{
    Area, MapDefinition, RegionChangeKind,
    world_data::{Bounds, MapRef},
};

use crate::{
    canvas::{Colour, bytes},
    look::{self, Look},
    open_map::{OpenMap, Regions, ShardState},
    regions::RegionColours,
    report::{FindingReport, coordinates, positions},
    tiles::{Thing, look_name},
};

/// The page lists no more than this many groups of changed cells, or of areas that were cut off or joined.
const MAX_CHANGES_LISTED: usize = 200;

pub fn shard(open: &ShardState, maps: &[MapDefinition]) -> Value {
    let is_shown = |index: u32| maps.iter().any(|map| map.index == index);
    let places = open.data.places.iter().filter(|place| is_shown(place.map.0)).map(|place| {
        let within = place.categories.join(" › ");
        json!({ "name": place.name, "within": within, "map": place.map.0, "at": coordinates(place.position) })
    });
    let regions = open.data.regions.iter().filter(|region| !region.name.is_empty()).filter_map(|region| {
        let (map, boxes) = (index(&region.map).filter(|&map| is_shown(map))?, boxes(&region.bounds));
        (!boxes.is_empty())
            .then(|| json!({ "name": region.name, "within": region.type_name, "map": map, "boxes": boxes }))
    });
    json!({
        "maps": maps.iter().map(|map| json!({ "index": map.index, "name": map.name })).collect::<Value>(),
        "names": places.chain(regions).collect::<Value>(),
        "warnings": open.warnings,
        "key": key(),
    })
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
    let (data, id, size) = (&open.state.data, open.world.map(), open.world.size());
    let spawners = data.spawners.iter().filter(|it| it.map.is(id) && it.replaced_by.is_none()).map(|spawner| {
        json!({
            "at": coordinates(spawner.position),
            "entries": spawner.entries.iter().map(|entry| &*entry.name).collect::<Value>(),
            "boxes": boxes(&spawner.bounds),
            "source": spawner.source.to_string(),
        })
    });
    let teleporters =
        data.teleporters.iter().filter(|it| it.map.is(id) && it.replaced_by.is_none()).flat_map(|teleporter| {
            teleporter.destinations.iter().map(move |to| {
                json!({
                    "at": coordinates(teleporter.position),
                    "to": coordinates(to.position),
                    "toMap": index(&to.map),
                    "source": teleporter.source.to_string(),
                })
            })
        });
    let changed = open.changed.as_ref().map(|changed| {
        let groups = changed.groups.iter().take(MAX_CHANGES_LISTED);
        let groups = groups.map(|area| json!({ "box": corners(area.bounds), "count": area.cells }));
        json!({ "count": changed.count(), "groups": groups.collect::<Value>() })
    });
    json!({
        "index": open.definition.index,
        "edition": open.edition,
        "width": size.width,
        "height": size.height,
        "spawners": spawners.collect::<Value>(),
        "teleporters": teleporters.collect::<Value>(),
        "changed": changed,
        "warnings": open.warnings,
    })
}

/// The areas that the last save cut off or joined, the largest first.
pub fn region_changes(regions: &Regions) -> Value {
    let mut changes = regions.changes.clone().unwrap_or_default();
    changes.sort_by_key(|change| std::cmp::Reverse(change.size));
    let listed = changes.iter().take(MAX_CHANGES_LISTED).map(|change| {
        let kind = if change.kind == RegionChangeKind::CutOff { "cut-off" } else { "joined" };
        json!({ "kind": kind, "at": coordinates(change.place), "size": change.size })
    });
    json!({ "isKnown": regions.changes.is_some(), "count": changes.len(), "areas": listed.collect::<Value>() })
}

/// A name that a finding keeps while others come and go.
pub fn finding_key(finding: &Finding) -> String {
    let [x, y, z] = finding.places.first().copied().map(coordinates).unwrap_or_default();
    format!("{}@{x},{y},{z}", finding.kind)
}

/// All that the list shows of a finding.
pub fn finding_summary(finding: &Finding) -> Value {
    let FindingReport { kind, severity, text, remedy, reason, .. } = FindingReport::new(finding, None);
    json!({
        "kind": kind, "severity": severity, "text": text, "remedy": remedy, "accepted": reason,
        "key": finding_key(finding), "at": finding.look_at.map(coordinates),
        "sources": finding.sources.iter().map(ToString::to_string).collect::<Value>(),
    })
}

/// All that the map shows of it.
pub fn finding_shape(finding: &Finding) -> Value {
    json!({
        "places": positions(finding.places.iter().copied().filter(|_| finding.map.is_some())),
        "pocket": positions(finding.pocket.iter().copied()),
        "boxes": boxes(&finding.bounds),
    })
}

/// The first and the last cell of an area.
fn corners(Area { first, last }: Area) -> [i32; 4] {
    [first.x, first.y, last.x, last.y]
}

fn boxes(bounds: &[Bounds]) -> Vec<[i32; 4]> {
    bounds.iter().filter_map(|bounds| bounds.area.overlap(bounds.area)).map(corners).collect()
}

fn index(map: &MapRef) -> Option<u32> {
    match map {
        MapRef::Known(map) => Some(map.0),
        MapRef::Unknown(_) => None,
    }
}
