//! The audit's findings, as the page reads them.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};
use swb_audit::{Finding, Findings, Place};
use swb_shard::{Area, MapId};

use crate::{
    features::{boxes, corners},
    http::{Code, HttpError},
    report::{FindingReport, coordinates, positions},
};

/// Each finding with a name that it keeps while others come and go, such as `4:pit@700,1200,5`. Later ones of the same
/// kind and place end in `~2`, `~3` and so on.
fn with_keys(all: &Findings) -> impl Iterator<Item = (String, &Finding)> {
    let mut counts = HashMap::<_, u32>::new();
    all.findings.iter().map(move |finding| {
        let place = finding.places.first().copied();
        let count = counts.entry((finding.map, finding.kind, place)).and_modify(|count| *count += 1).or_insert(1);
        let ([x, y, z], map) = (place.map(coordinates).unwrap_or_default(), finding.map.map(|map| map.0.to_string()));
        let end = if *count > 1 { format!("~{count}") } else { String::new() };
        (format!("{}:{}@{x},{y},{z}{end}", map.unwrap_or_default(), finding.kind), finding)
    })
}

pub fn named<'a>(all: &'a Findings, key: &str) -> Result<&'a Finding, HttpError> {
    let found = with_keys(all).find(|(own, _)| own == key);
    Ok(found.ok_or_else(|| HttpError(Code::NotFound, "there is no such finding".into()))?.1)
}

/// All that the list shows, for every map.
pub fn list(all: &Findings) -> Value {
    let summary = |(key, finding): (String, &Finding)| {
        let FindingReport { kind, severity, text, remedy, reason, .. } = FindingReport::new(finding, None);
        // The page lists the commands by themselves, each with a button to copy it.
        let remedy = remedy.and_then(|remedy| remedy.split("In the game:").next());
        json!({
            "kind": kind, "severity": severity, "text": text, "remedy": remedy, "accepted": reason,
            "commands": finding.commands, "key": key,
            "map": finding.map.map(|map| map.0), "at": finding.look_at.map(coordinates),
            "sources": finding.sources.iter().map(ToString::to_string).collect::<Value>(),
        })
    };
    let errors = all.errors.iter().map(ToString::to_string);
    json!({ "findings": with_keys(all).map(summary).collect::<Value>(), "errors": errors.collect::<Value>() })
}

/// The cells in which somebody is shut in, on every map.
pub fn trap(finding: &Finding) -> impl Iterator<Item = (MapId, Area)> {
    let pocket = finding.pocket.iter().filter_map(|at| Some((finding.map?, Area::around(at.cell(), 0))));
    pocket.chain(finding.extent.iter().copied())
}

/// All that the map shows of a finding, but for the cells of its trap, which are in tiles.
pub fn shape(finding: &Finding) -> Value {
    let mut extents = BTreeMap::<MapId, Area>::new();
    for (map, area) in trap(finding) {
        extents.entry(map).and_modify(|whole| *whole = whole.joined(area)).or_insert(area);
    }
    let place = |place: &Place| json!({ "map": place.map.0, "at": coordinates(place.position) });
    let way_in = finding.way_in.iter().map(|hop| json!({ "from": place(&hop.from), "to": place(&hop.to) }));
    json!({
        "map": finding.map.map(|map| map.0),
        "places": positions(finding.places.iter().copied()),
        "boxes": boxes(&finding.bounds),
        "trap": extents.into_iter().map(|(map, area)| json!({ "map": map.0, "box": corners(area) })).collect::<Value>(),
        // The middle of a town has no height of its own.
        "start": finding.start.map(|home| json!({ "map": home.map.0, "at": [home.position.x, home.position.y] })),
        "wayIn": way_in.collect::<Value>(),
    })
}
