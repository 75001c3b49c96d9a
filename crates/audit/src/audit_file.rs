//! `swb-audit.json`: a shard's own swimmers, and the findings that it has accepted. `formats/audit-file.md` in the
//! repository describes it.

use std::{
    collections::{HashMap, HashSet},
    fs,
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Deserializer, de};
use serde_json::{json, value::RawValue};
use swb_files::{JsonFile, Target, Whole, decode_text};
use swb_shard::{MapId, Position, Shard, json::Place, server::layout};

use crate::{
    error::AuditError,
    finding::{Finding, Kind, Severity},
    options::Options,
    words::short,
};

/// What a shard has to say to its audit. The default is that of a shard with no such file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct AuditFile {
    /// For [`Options::swimmers`].
    pub swimmers: Vec<String>,
    /// The findings that are meant.
    pub accepted: Vec<Acceptance>,
    has_comments: bool,
    original: Original,
}

/// Some places at which one kind of finding is meant. It names no data file, so those can be reordered or split.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Acceptance {
    /// The kind.
    pub kind: Kind,
    /// As [`Finding::map`].
    pub map: Option<MapId>,
    /// The places.
    pub places: Vec<Position>,
    /// Why they are meant, or nothing.
    pub reason: Arc<str>,
    /// Where they have been found. They are accepted wherever they are found.
    pub found_in: FoundIn,
    /// The line of the file that it was read from.
    pub line: Option<u32>,
}

/// The sources whose audits have found an accepted place. It is not taken out where one of them is missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FoundIn {
    /// The shard's data files.
    #[default]
    Files,
    /// A snapshot.
    Snapshot,
    /// Both.
    Both,
}

/// One place of a finding or of an acceptance.
pub(crate) type Key = (Kind, Option<MapId>, Position);

pub(crate) fn keys(kind: Kind, map: Option<MapId>, places: &[Position]) -> impl Iterator<Item = Key> {
    places.iter().map(move |&place| (kind, map, place))
}

pub(crate) fn keys_of(findings: &[Finding]) -> HashSet<Key> {
    findings.iter().flat_map(|it| keys(it.kind, it.map, &it.places)).collect()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"swimmers\" and \"accepted\"")]
struct Content<'a> {
    #[serde(default)]
    swimmers: Vec<String>,
    #[serde(default, borrow)]
    accepted: Vec<&'a RawValue>,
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
    #[serde(default, rename = "foundIn")]
    found_in: FoundIn,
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
    /// Where a shard keeps the file: `Data/swb-audit.json`, or with no shard, in the current folder.
    pub fn path_for(shard: &Shard) -> PathBuf {
        layout::audit_file(shard.choices().folder.as_deref())
    }

    /// Reads the file. One that does not exist is empty.
    pub fn read(path: &Path) -> Result<Self, AuditError> {
        // This comes first, so that a change between the two readings is noticed too.
        let original = Original::of(path);
        if matches!(path.try_exists(), Ok(false)) {
            return Ok(Self { original, ..Self::default() });
        }
        let json = JsonFile::read(path)?;
        let Content { swimmers, accepted } = json.root().parse()?;
        let acceptance = |text: &RawValue| {
            let entry = json.entry(text.get());
            let Entry { kind, map, places, reason, found_in } = entry.parse()?;
            let (map, reason) = (map.map(|Whole(index)| MapId(index)), reason.unwrap_or_default().into());
            Ok(Acceptance { kind, map, places, reason, found_in, line: Some(entry.line()) })
        };
        let accepted = accepted.into_iter().map(acceptance).collect::<Result<_, AuditError>>()?;
        Ok(Self { swimmers, accepted, has_comments: json.has_comments(), original })
    }

    /// Replaces the file in one step. Entries go one to a line and in a fixed order, so that changes make small diffs.
    ///
    /// The line endings and the encoding are those that were read. It is refused if something would be lost: comments, or
    /// any change to the file since it was read. So read it again before writing it again.
    pub fn write(&self, path: &Path) -> Result<(), AuditError> {
        if self.has_comments {
            return Err(AuditError::HasComments { path: path.into() });
        }
        let mut accepted: Vec<_> = self.accepted.iter().collect();
        accepted.sort_by_key(|it| (it.map, it.kind.name(), &it.places));
        let line = |Acceptance { kind, map, places, reason, found_in, .. }: &Acceptance| {
            let places: Vec<_> = places.iter().map(|Position { x, y, z }| format!("[{x}, {y}, {z}]")).collect();
            let (map, places, reason) = (json!(map.map(|map| map.0)), places.join(", "), json!(**reason));
            let more = match found_in {
                FoundIn::Files => "",
                FoundIn::Snapshot => r#", "foundIn": "snapshot""#,
                FoundIn::Both => r#", "foundIn": "both""#,
            };
            format!(
                "\n    {{ \"kind\": \"{kind}\", \"map\": {map}, \"places\": [{places}], \"reason\": {reason}{more} }}"
            )
        };
        let mut text = format!("{{\n  \"swimmers\": {},\n  \"accepted\": [", json!(self.swimmers));
        // Entries can share a long reason, so the limit is looked at before all are written out.
        for (number, entry) in accepted.into_iter().enumerate() {
            text.extend([if number == 0 { "" } else { "," }, &line(entry)]);
            if text.len() > MAX_BYTES {
                return Err(AuditError::TooManyAccepted { path: path.into() });
            }
        }
        self.original.replace(path, &(text + "\n  ]\n}\n"))
    }

    fn reasons(&self) -> HashMap<Key, &Arc<str>> {
        self.accepted.iter().flat_map(|it| keys(it.kind, it.map, &it.places).map(|key| (key, &it.reason))).collect()
    }

    /// Sets [`Finding::accepted`] for each finding all of whose places are accepted. A pit that has gained a way in is
    /// new again.
    ///
    /// One reason can serve many findings, and a report repeats it for each. If that comes to more than the file could
    /// hold, the long ones are cut short.
    pub fn mark_accepted(&self, findings: &mut [Finding]) {
        let reasons = self.reasons();
        for finding in &mut *findings {
            let all: Option<Vec<_>> =
                keys(finding.kind, finding.map, &finding.places).map(|key| reasons.get(&key)).collect();
            finding.accepted =
                all.and_then(|all| all.into_iter().max_by_key(|it| it.len())).map(|&reason| reason.clone());
        }
        let given: Vec<_> = findings.iter_mut().filter_map(|finding| finding.accepted.as_mut()).collect();
        if given.iter().map(|reason| reason.len()).sum::<usize>() > MAX_BYTES {
            let share = MAX_BYTES / given.len();
            for reason in given.into_iter().filter(|reason| reason.len() > share) {
                *reason = format!("{}...", &reason[..reason.floor_char_boundary(share)]).into();
            }
        }
    }

    /// Accepts the places of these findings that are not accepted yet, and returns how many entries that added. Harmless
    /// findings need none.
    pub fn accept(&mut self, findings: &[Finding], reason: &str) -> usize {
        self.accept_from(FoundIn::Files, findings, reason)
    }

    pub(crate) fn accept_from(&mut self, found_in: FoundIn, findings: &[Finding], reason: &str) -> usize {
        let (mut known, reason): (HashSet<Key>, Arc<str>) = (self.reasons().into_keys().collect(), reason.into());
        let before = self.accepted.len();
        for &Finding { kind, map, ref places, .. } in findings.iter().filter(|it| it.severity != Severity::Harmless) {
            let places: Vec<_> = places.iter().copied().filter(|&place| known.insert((kind, map, place))).collect();
            if !places.is_empty() {
                self.accepted.push(Acceptance { kind, map, places, reason: reason.clone(), found_in, line: None });
            }
        }
        self.accepted.len() - before
    }

    /// Notes that a source finds accepted places that only the other had, and returns whether there were any.
    pub(crate) fn note_found_in(&mut self, source: FoundIn, findings: &[Finding]) -> bool {
        let found = keys_of(findings);
        let taken =
            self.take_places(|entry, key| ![source, FoundIn::Both].contains(&entry.found_in) && found.contains(&key));
        let has_any = !taken.is_empty();
        self.accepted.extend(taken.into_iter().map(|entry| Acceptance { found_in: FoundIn::Both, ..entry }));
        has_any
    }

    /// Gives a reason to those accepted places of these findings that have none, and returns how many entries got it.
    pub fn give_reason(&mut self, findings: &[Finding], reason: &str) -> usize {
        let (found, reason) = (keys_of(findings), Arc::<str>::from(reason));
        let taken = self.take_places(|entry, key| entry.reason.is_empty() && found.contains(&key));
        let count = taken.len();
        self.accepted.extend(taken.into_iter().map(|entry| Acceptance { reason: reason.clone(), ..entry }));
        count
    }

    /// Takes out the accepted places at which nothing is found any more, and returns them with their entries' other
    /// members. An entry that loses its last place is removed.
    ///
    /// `findings` are all those of an audit of `maps` with `options`. Places that it did not look at stay. In `maps`,
    /// `None` stands for [`audit_unknown_maps`](crate::audit_unknown_maps).
    pub fn remove_stale(&mut self, findings: &[Finding], maps: &[Option<MapId>], options: &Options) -> Vec<Acceptance> {
        self.remove_all_but(&keys_of(findings), maps, options)
    }

    pub(crate) fn remove_all_but(
        &mut self,
        found: &HashSet<Key>,
        maps: &[Option<MapId>],
        options: &Options,
    ) -> Vec<Acceptance> {
        self.take_places(|_, key @ (kind, map, place)| {
            let is_spared = options.spared.contains(&(map, place));
            maps.contains(&map) && options.wants(kind) && options.covers(place) && !is_spared && !found.contains(&key)
        })
    }

    fn take_places(&mut self, is_taken: impl Fn(&Acceptance, Key) -> bool) -> Vec<Acceptance> {
        let mut taken = Vec::new();
        self.accepted.retain_mut(|entry| {
            let (places, kept): (Vec<_>, _) =
                entry.places.iter().partition(|&&place| is_taken(entry, (entry.kind, entry.map, place)));
            if places.is_empty() {
                return true;
            }
            taken.push(Acceptance { places, reason: entry.reason.clone(), ..*entry });
            entry.places = kept;
            !entry.places.is_empty()
        });
        taken
    }
}

/// The longest file that is written, since `JsonFile::read` refuses a longer one.
const MAX_BYTES: usize = 16 << 20;

/// The file's bytes as they were read, so that writing it loses neither another's change nor the way it was saved. The
/// default stands for what was not read from any file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Original {
    path: PathBuf,
    /// `None` if there was no file.
    bytes: Option<Vec<u8>>,
}

impl Original {
    /// A file that cannot be read counts as none, so it is never replaced. A pipe is left for the parser to read.
    pub fn of(path: &Path) -> Self {
        let can_be_read = path.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_BYTES as u64);
        Self { path: path.into(), bytes: can_be_read.then(|| fs::read(path).ok()).flatten() }
    }

    pub fn replace(&self, path: &Path, text: &str) -> Result<(), AuditError> {
        let bytes = self.encode(text);
        if bytes.len() > MAX_BYTES {
            return Err(AuditError::TooManyAccepted { path: path.into() });
        }
        let mut draft = Target::new(path).begin(|| ())?;
        draft.write(|mut file| file.write_all(&bytes))?;
        Ok(if path == self.path { draft.commit_if_unchanged(self.bytes.as_deref()) } else { draft.commit() }?)
    }

    /// With the original's first line ending, its byte-order mark and its encoding.
    fn encode(&self, text: &str) -> Vec<u8> {
        let bytes = self.bytes.as_deref().unwrap_or_default();
        let old = decode_text(bytes);
        let ending = match old.find(['\r', '\n']).map(|at| &old.as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        };
        let mark = if matches!(bytes, [0xEF | 0xFE | 0xFF, ..]) { "\u{FEFF}" } else { "" };
        let text = mark.to_owned() + &text.replace('\n', ending);
        match bytes {
            [0xFE, 0xFF, ..] | [0, ..] => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            [0xFF, 0xFE, ..] | [_, 0, ..] => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.into_bytes(),
        }
    }
}
