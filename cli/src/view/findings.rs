//! The audit's findings for one map.

use std::{ops::ControlFlow, sync::Arc};

use anyhow::Result;
use serde_json::{Value, json};
use swb_audit::{AuditFile, Finding, Options, audit_map, audit_unknown_maps, sort_worst_first};
use swb_shard::{Shard, World, world_data::WorldData};

use super::features::boxes;
use crate::places::{coordinates, positions};

/// The findings that belong to no map come with those of every map.
pub fn find(shard: &Shard, data: &WorldData, world: &Arc<World>) -> Result<Vec<Finding>> {
    let (file, mut options) = (AuditFile::read(&AuditFile::path_for(shard))?, Options::default());
    options.swimmers.clone_from(&file.swimmers);
    // When nothing else holds the world, a save or another map has taken its place.
    let go_on = |_| if Arc::strong_count(world) > 1 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    // On the threads that draw tiles, the audit would keep them waiting.
    let threads = rayon::ThreadPoolBuilder::new().build()?;
    let mut findings = threads.install(|| audit_map(world, data, &options, &go_on))?;
    findings.extend(audit_unknown_maps(data, &options));
    file.mark_accepted(&mut findings);
    sort_worst_first(&mut findings);
    Ok(findings)
}

/// A name that a finding keeps while others come and go.
pub fn key(finding: &Finding) -> String {
    let [x, y, z] = finding.places.first().copied().map(coordinates).unwrap_or_default();
    format!("{}@{x},{y},{z}", finding.kind)
}

/// All that the list shows.
pub fn summary(finding: &Finding) -> Value {
    json!({
        "key": key(finding),
        "kind": finding.kind.name(),
        "severity": finding.severity.to_string(),
        "at": finding.look_at.map(coordinates),
        "text": finding.text,
        "remedy": finding.remedy,
        "sources": finding.sources.iter().map(ToString::to_string).collect::<Value>(),
        "accepted": finding.accepted.as_deref(),
    })
}

/// All that the map shows.
pub fn shape(finding: &Finding) -> Value {
    json!({
        "places": positions(finding.places.iter().copied().filter(|_| finding.map.is_some())),
        "pocket": positions(finding.pocket.iter().copied()),
        "boxes": boxes(&finding.bounds),
    })
}
