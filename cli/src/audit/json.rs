//! The report for a script.

use serde::Serialize;
use swb_audit::{Acceptance, Finding};

use super::{Outcome, go_command};
use crate::places::positions;

#[derive(Serialize)]
pub struct Report<'a> {
    /// The indices of the maps that were audited.
    maps: Vec<u32>,
    findings: Vec<FindingReport<'a>>,
    stale: Vec<StaleReport<'a>>,
    errors: &'a [String],
}

#[derive(Serialize)]
struct FindingReport<'a> {
    kind: &'static str,
    severity: String,
    map: Option<u32>,
    map_name: Option<&'a str>,
    places: Vec<[i32; 3]>,
    /// Those of the first of `sources`.
    file: Option<&'a str>,
    line: Option<u32>,
    sources: Vec<Source<'a>>,
    text: &'a str,
    remedy: Option<&'a str>,
    go: Option<String>,
    accepted: bool,
    reason: Option<&'a str>,
}

#[derive(Serialize)]
struct Source<'a> {
    file: &'a str,
    line: u32,
}

#[derive(Serialize)]
struct StaleReport<'a> {
    kind: &'static str,
    map: Option<u32>,
    places: Vec<[i32; 3]>,
    reason: &'a str,
    line: Option<u32>,
}

impl<'a> Report<'a> {
    pub fn new(outcome: &'a Outcome) -> Self {
        let finding = |finding: &'a Finding| FindingReport {
            kind: finding.kind.name(),
            severity: finding.severity.to_string(),
            map: finding.map.map(|map| map.0),
            map_name: outcome.map_name(finding.map),
            places: positions(finding.places.iter().copied()),
            file: finding.sources.first().map(|source| &*source.file),
            line: finding.sources.first().map(|source| source.line),
            sources: finding.sources.iter().map(|source| Source { file: &source.file, line: source.line }).collect(),
            text: &finding.text,
            remedy: finding.remedy.as_deref(),
            go: go_command(finding),
            accepted: finding.accepted.is_some(),
            reason: finding.accepted.as_deref(),
        };
        let stale = |entry: &'a Acceptance| StaleReport {
            kind: entry.kind.name(),
            map: entry.map.map(|map| map.0),
            places: positions(entry.places.iter().copied()),
            reason: &entry.reason,
            line: entry.line,
        };
        Self {
            maps: outcome.maps.iter().map(|map| map.index).collect(),
            findings: outcome.findings.iter().map(finding).collect(),
            stale: outcome.stale.iter().map(stale).collect(),
            errors: &outcome.errors,
        }
    }
}
