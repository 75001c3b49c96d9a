//! `swb-audit.json`: a shard's own swimmers, and the findings that it has accepted. `formats/audit-file.md` in the
//! repository describes it.

use std::{
    collections::{HashMap, HashSet},
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Deserializer, de};
use serde_json::json;
use swb_bake::Target;
use swb_client::config::{JsonFile, Span, Whole};
use swb_rules::{MapId, Position};
use swb_shard::{Shard, json::Place};

use crate::{AuditError, Finding, Kind, Options, Severity, words::short};

/// The longest file that is written, since `JsonFile::read` refuses a longer one.
const MAX_BYTES: usize = 16 << 20;

/// What a shard has to say to its audit. The default is that of a shard with no such file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AuditFile {
    /// For [`Options::swimmers`].
    pub swimmers: Vec<String>,
    /// The findings that are meant.
    pub accepted: Vec<Acceptance>,
    has_comments: bool,
}

/// Some places at which one kind of finding is meant. It names no data file, so those can be reordered or split.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Acceptance {
    /// The kind.
    pub kind: Kind,
    /// As [`Finding::map`].
    pub map: Option<MapId>,
    /// The places.
    pub places: Vec<Position>,
    /// Why they are meant, or nothing.
    pub reason: Arc<str>,
    /// The line of the file that it was read from.
    pub line: Option<u32>,
}

/// One place of a finding or of an acceptance.
type Key = (Kind, Option<MapId>, Position);

fn keys(kind: Kind, map: Option<MapId>, places: &[Position]) -> impl Iterator<Item = Key> {
    places.iter().map(move |&place| (kind, map, place))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"swimmers\" and \"accepted\"")]
struct Content {
    #[serde(default)]
    swimmers: Vec<String>,
    #[serde(default)]
    accepted: Vec<Span>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"kind\", \"map\", \"places\" and \"reason\"")]
struct Entry {
    #[serde(deserialize_with = "kind")]
    kind: Kind,
    // It may be `null`, but not left out. Serde lets an `Option` be left out unless it has a `deserialize_with`.
    #[serde(deserialize_with = "Option::deserialize")]
    map: Option<Whole<u32>>,
    #[serde(deserialize_with = "places")]
    places: Vec<Position>,
    reason: Option<String>,
}

fn kind<'de, D: Deserializer<'de>>(json: D) -> Result<Kind, D::Error> {
    let name = String::deserialize(json)?;
    Kind::named(&name).ok_or_else(|| {
        let names: Vec<_> = Kind::ALL.iter().map(|kind| kind.name()).collect();
        de::Error::custom(format!("unknown kind {:?}, expected one of {}", short(&name), names.join(", ")))
    })
}

fn places<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<Position>, D::Error> {
    let position =
        |Place { cell, z }| z.map(|z| cell.at(z)).ok_or_else(|| de::Error::custom("a place needs x, y and z"));
    Vec::deserialize(json)?.into_iter().map(position).collect()
}

impl AuditFile {
    /// Where a shard keeps the file: `Data/swb-audit.json`, or with no ModernUO folder, in the current folder.
    pub fn path_for(shard: &Shard) -> PathBuf {
        shard.choices().folder.as_ref().map(|folder| folder.join("Data")).unwrap_or_default().join("swb-audit.json")
    }

    /// Reads the file. One that does not exist is empty.
    pub fn read(path: &Path) -> Result<Self, AuditError> {
        if matches!(path.try_exists(), Ok(false)) {
            return Ok(Self::default());
        }
        let json = JsonFile::read(path)?;
        let Content { swimmers, accepted } = json.value(json.root())?;
        let acceptance = |span| {
            let Entry { kind, map, places, reason } = json.value(span)?;
            let (map, reason) = (map.map(|Whole(index)| MapId(index)), reason.unwrap_or_default().into());
            Ok(Acceptance { kind, map, places, reason, line: Some(json.line(span)) })
        };
        let accepted = accepted.into_iter().map(acceptance).collect::<Result<_, AuditError>>()?;
        Ok(Self { swimmers, accepted, has_comments: json.has_comments() })
    }

    /// Replaces the file in one step. Entries go one to a line and in a fixed order, so that changes make small diffs.
    ///
    /// If what was read had comments it is refused, since they would be lost.
    pub fn write(&self, path: &Path) -> Result<(), AuditError> {
        if self.has_comments {
            return Err(AuditError::HasComments { path: path.into() });
        }
        let mut accepted: Vec<_> = self.accepted.iter().collect();
        accepted.sort_by_key(|it| (it.map, it.kind.name(), &it.places));
        let line = |Acceptance { kind, map, places, reason, .. }: &Acceptance| {
            let places: Vec<_> = places.iter().map(|Position { x, y, z }| format!("[{x}, {y}, {z}]")).collect();
            let (map, places, reason) = (json!(map.map(|map| map.0)), places.join(", "), json!(**reason));
            format!("\n    {{ \"kind\": \"{kind}\", \"map\": {map}, \"places\": [{places}], \"reason\": {reason} }}")
        };
        let accepted = accepted.into_iter().map(line).collect::<Vec<_>>().join(",");
        let text = format!("{{\n  \"swimmers\": {},\n  \"accepted\": [{accepted}\n  ]\n}}\n", json!(self.swimmers));
        if text.len() > MAX_BYTES {
            return Err(AuditError::TooManyAccepted { path: path.into() });
        }
        let mut draft = Target::new(path).begin(|| ())?;
        draft.write(|mut file| file.write_all(text.as_bytes()))?;
        Ok(draft.commit()?)
    }

    fn reasons(&self) -> HashMap<Key, &Arc<str>> {
        self.accepted.iter().flat_map(|it| keys(it.kind, it.map, &it.places).map(|key| (key, &it.reason))).collect()
    }

    /// Sets [`Finding::accepted`] for each finding all of whose places are accepted. A pit that has gained a way in is
    /// new again.
    pub fn mark_accepted(&self, findings: &mut [Finding]) {
        let reasons = self.reasons();
        for finding in findings {
            let all: Option<Vec<_>> =
                keys(finding.kind, finding.map, &finding.places).map(|key| reasons.get(&key)).collect();
            finding.accepted =
                all.and_then(|all| all.into_iter().max_by_key(|it| it.len())).map(|&reason| reason.clone());
        }
    }

    /// Accepts the places of these findings that are not accepted yet, and returns how many entries that added. Harmless
    /// findings need none.
    pub fn accept(&mut self, findings: &[Finding], reason: &str) -> usize {
        let (mut known, reason): (HashSet<Key>, Arc<str>) = (self.reasons().into_keys().collect(), reason.into());
        let before = self.accepted.len();
        for &Finding { kind, map, ref places, .. } in findings.iter().filter(|it| it.severity != Severity::Harmless) {
            let places: Vec<_> = places.iter().copied().filter(|&place| known.insert((kind, map, place))).collect();
            if !places.is_empty() {
                self.accepted.push(Acceptance { kind, map, places, reason: reason.clone(), line: None });
            }
        }
        self.accepted.len() - before
    }

    /// Takes out the accepted places at which nothing is found any more, and returns them with their entries' other
    /// members. An entry with no place left is removed.
    ///
    /// `findings` are all those of an audit of `maps` with `options`. Places that it did not look at stay. In `maps`,
    /// `None` stands for [`audit_unknown_maps`](crate::audit_unknown_maps).
    pub fn remove_stale(&mut self, findings: &[Finding], maps: &[Option<MapId>], options: &Options) -> Vec<Acceptance> {
        let found: HashSet<Key> = findings.iter().flat_map(|it| keys(it.kind, it.map, &it.places)).collect();
        let mut stale = Vec::new();
        for entry in self.accepted.iter_mut().filter(|it| maps.contains(&it.map) && options.wants(it.kind)) {
            let (kind, map) = (entry.kind, entry.map);
            let is_stale = |place: &mut Position| options.covers(*place) && !found.contains(&(kind, map, *place));
            let places: Vec<_> = entry.places.extract_if(.., is_stale).collect();
            if !places.is_empty() {
                stale.push(Acceptance { kind, map, places, reason: entry.reason.clone(), line: entry.line });
            }
        }
        self.accepted.retain(|entry| !entry.places.is_empty());
        stale
    }
}
