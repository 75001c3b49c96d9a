//! The result of `swb audit`, and the three forms in which it is printed.

pub mod accepting;
pub mod github;
pub mod json;
pub mod report;

use std::path::PathBuf;

use swb_audit::{Acceptance, Finding};
use swb_shard::{MapDefinition, MapId};

use crate::{
    Status,
    console::{Console, describe},
    world::Plan,
};

pub struct Outcome {
    /// The shard's folder, from which the findings' files start.
    pub folder: PathBuf,
    pub audit_file: PathBuf,
    /// The maps that were audited.
    pub maps: Vec<MapDefinition>,
    /// Those of them whose client files are cut short, missing, or otherwise not what the map needs.
    pub damaged: Vec<MapId>,
    /// The worst first.
    pub findings: Vec<Finding>,
    /// The accepted places that no longer match.
    pub stale: Vec<Acceptance>,
    /// What could not be read or audited.
    pub errors: Vec<String>,
}

/// Which findings a report lists. It counts them all.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    /// The first few of each kind that fail.
    Worst,
    Failing,
    NotAccepted,
    All,
}

impl Outcome {
    pub fn new(plan: &Plan, maps: Vec<MapDefinition>, audit_file: PathBuf) -> Self {
        let folder = plan.shard.choices().folder.clone().unwrap_or_default();
        Self {
            folder,
            audit_file,
            maps,
            damaged: Vec::new(),
            findings: Vec::new(),
            stale: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// Reports an error, after which the audit goes on.
    pub fn fail(&mut self, error: &anyhow::Error, console: &mut Console) {
        console.error(error);
        self.errors.push(describe(error));
    }

    pub fn map_name(&self, map: Option<MapId>) -> Option<&str> {
        self.maps.iter().find(|it| Some(MapId(it.index)) == map).map(|map| map.name.as_str())
    }

    /// `pit on Trammel`.
    pub fn title(&self, kind: swb_audit::Kind, map: Option<MapId>) -> String {
        self.map_name(map).map_or(kind.to_string(), |map| format!("{kind} on {map}"))
    }

    /// What to say of an entry of [`Outcome::stale`].
    pub fn describe_stale(&self, entry: &Acceptance) -> String {
        let first = entry.places.first().map(ToString::to_string).unwrap_or_default();
        let more = if entry.places.len() > 1 { format!(" and {} more", entry.places.len() - 1) } else { String::new() };
        format!("there is no longer a finding of {} at {first}{more}", self.title(entry.kind, entry.map))
    }

    pub fn status(&self) -> Status {
        match (self.errors.is_empty(), self.findings.iter().any(Finding::fails)) {
            (false, _) => Status::Error,
            (_, true) => Status::No,
            (_, false) => Status::Success,
        }
    }
}

/// The command that takes a member of staff to a finding.
fn go_command(finding: &Finding) -> Option<String> {
    finding.look_at.map(|at| format!("[go {} {} {}", at.x, at.y, at.z))
}
