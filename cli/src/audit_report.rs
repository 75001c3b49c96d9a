//! The three forms in which an audit is printed: for a person, for GitHub Actions, and as JSON.

use std::{
    collections::BTreeMap,
    path::{self, Path, PathBuf},
    time::UNIX_EPOCH,
};

use serde::Serialize;
use swb_audit::{Acceptance, Audit, AuditError, Finding, Kind, Severity};
use swb_shard::{
    MapId,
    world_data::{DataSource, MapRef, ThingSource},
};
use swb_view::report::{FindingReport, positions};

use crate::console::{describe_error, printable};

const MOST_OF_A_KIND: usize = 20;
const MOST_SOURCES: usize = 6;

/// Which findings a report lists. It counts them all.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    /// The first few of each kind that fail.
    Worst,
    Failing,
    NotAccepted,
    All,
}

/// The report for a person: counts, and then the findings, the worst first.
pub fn lines(audit: &Audit, listing: Listing) -> Vec<String> {
    let mut lines = vec![totals(audit), coverage(audit)];
    lines.extend(counts(audit));
    let mut listed = 0;
    let is_listed = |finding: &&Finding| match listing {
        Listing::Worst | Listing::Failing => finding.fails(),
        Listing::NotAccepted => finding.accepted.is_none(),
        Listing::All => true,
    };
    let findings: Vec<_> = audit.findings.iter().filter(is_listed).collect();
    let most = if listing == Listing::Worst { MOST_OF_A_KIND } else { usize::MAX };
    let mut met: BTreeMap<Kind, usize> = BTreeMap::new();
    for finding @ &&Finding { kind, .. } in &findings {
        let count = met.entry(kind).or_default();
        *count += 1;
        if *count <= most {
            listed += 1;
            lines.extend(describe(audit, finding));
        }
        if *count == most
            && let rest @ 1.. = findings.iter().filter(|it| it.kind == kind).count() - most
        {
            lines.extend([String::new(), format!("... and {rest} more of this kind; --kind {kind} lists them.")]);
        }
    }
    if !audit.stale.is_empty() {
        lines.extend([String::new(), "Accepted findings that no longer match, which --accept takes out:".into()]);
        let file = audit.audit_file.display();
        let describe = |entry: &Acceptance| {
            format!("  {file}:{}: {}", entry.line.unwrap_or_default(), audit.describe_stale(entry))
        };
        lines.extend(audit.stale.iter().map(describe));
    }
    let hints = [
        (listed < audit.findings.len(), "--all lists every finding."),
        (audit.findings.iter().any(Finding::fails), "For findings that are meant, --accept keeps them from failing."),
    ];
    let hints: Vec<_> = hints.into_iter().filter_map(|(applies, hint)| applies.then_some(hint)).collect();
    if !hints.is_empty() {
        lines.extend([String::new(), hints.join(" ")]);
    }
    lines
}

fn totals(audit: &Audit) -> String {
    let count = |severity| audit.findings.iter().filter(|it| it.accepted.is_none() && it.severity == severity).count();
    let [errors, warnings, harmless] = [Severity::Error, Severity::Warning, Severity::Harmless].map(count);
    let accepted = audit.findings.len() - errors - warnings - harmless;
    let lacking = match audit.errors.len() {
        0 => String::new(),
        count => format!(" The audit is not whole: {count} file(s) or map(s) could not be used."),
    };
    format!("{errors} error(s), {warnings} warning(s), {harmless} harmless, {accepted} accepted.{lacking}")
}

fn coverage(audit: &Audit) -> String {
    let names: Vec<_> = audit.maps.iter().map(|map| map.name.as_str()).collect();
    let is_audited = |map: &MapRef| audit.maps.iter().any(|audited| map.is(MapId(audited.index)));
    let spawners = audit.data.spawners.iter().filter(|it| is_audited(&it.map)).count();
    let teleporters = audit.data.teleporters.iter().filter(|it| is_audited(&it.map)).count();
    format!("Audited {}, with {spawners} spawner(s) and {teleporters} teleporter(s).", names.join(", "))
}

/// A row for each kind that has findings which are not accepted.
fn counts(audit: &Audit) -> Vec<String> {
    let mut counts: BTreeMap<(Severity, Kind), usize> = BTreeMap::new();
    for finding in audit.findings.iter().filter(|finding| finding.accepted.is_none()) {
        *counts.entry((finding.severity, finding.kind)).or_default() += 1;
    }
    let row = |(&(severity, kind), count): (&(Severity, Kind), &usize)| {
        format!("{count:>6}  {severity:<8}  {kind:<15}  {}", kind.summary())
    };
    (!counts.is_empty()).then(String::new).into_iter().chain(counts.iter().map(row)).collect()
}

fn describe(audit: &Audit, finding: &Finding) -> Vec<String> {
    let label = if finding.accepted.is_some() { "accepted".into() } else { finding.severity.to_string() };
    let go = finding.go_command().map(|go| format!("    {go}")).unwrap_or_default();
    let mut lines = vec![String::new(), format!("{label}: {}{go}", audit.title(finding.kind, finding.map))];
    lines.push(format!("  {}", finding.text));
    if !finding.sources.is_empty() {
        let label = if finding.kind == Kind::Pit {
            "Decoration round it:"
        } else if finding.sources[0].serial().is_some() {
            "At fault:"
        } else {
            "In"
        };
        lines.push(format!("  {label} {}", sources(&finding.sources)));
    }
    lines.extend(finding.remedy.iter().map(|remedy| format!("  Remedy: {remedy}")));
    lines.extend(finding.accepted.iter().filter(|it| !it.is_empty()).map(|reason| format!("  Reason: {reason}")));
    lines
}

/// `a.json:3, 9; b.json:7`, or `Teleporter 0x40000001; Moongate 0x40000002`.
fn sources(sources: &[ThingSource]) -> String {
    let (named, rest) = sources.split_at(sources.len().min(MOST_SOURCES));
    let of_file = |in_file: &[ThingSource]| {
        let more = in_file[1..].iter().filter_map(ThingSource::file_line);
        more.fold(in_file[0].to_string(), |text, at| format!("{text}, {}", at.line))
    };
    let text =
        named.chunk_by(|a, b| a.file().is_some() && a.file() == b.file()).map(of_file).collect::<Vec<_>>().join("; ");
    let unit = if named[0].file().is_some() { " line(s)" } else { "" };
    if rest.is_empty() { text } else { format!("{text} and {} more{unit}", rest.len()) }
}

/// GitHub shows so many annotations of each level for one step, and drops the rest without a word.
const MOST_SHOWN: usize = 10;

struct Annotation {
    place: Option<(PathBuf, u32)>,
    title: String,
    /// The lines of its message.
    lines: Vec<String>,
}

/// The commands by which GitHub Actions annotates the errors, the findings that fail, and the stale entries.
pub fn github_commands(audit: &Audit) -> String {
    let of_error =
        |error: &AuditError| Annotation { place: None, title: "audit".into(), lines: vec![describe_error(error)] };
    let of_finding = |finding: &Finding| Annotation {
        place: finding
            .sources
            .first()
            .and_then(ThingSource::file_line)
            .filter(|_| !audit.data.source.is_live())
            .map(|at| (audit.data.folder.join(&*at.file), at.line)),
        title: audit.title(finding.kind, finding.map),
        lines: [Some(finding.text.clone()), finding.remedy.clone(), finding.go_command()]
            .into_iter()
            .flatten()
            .collect(),
    };
    let of_stale = |entry: &Acceptance| Annotation {
        place: entry.line.map(|line| (audit.audit_file.clone(), line)),
        title: "no longer matches".into(),
        lines: vec![audit.describe_stale(entry)],
    };
    let failing =
        |severity| audit.findings.iter().filter(move |it| it.fails() && it.severity == severity).map(of_finding);
    let levels = [
        of_level("error", audit.errors.iter().map(of_error).chain(failing(Severity::Error))),
        of_level("warning", failing(Severity::Warning)),
        of_level("notice", audit.stale.iter().map(of_stale)),
    ];
    levels.concat()
}

/// If there are too many, the last that is shown counts the rest.
fn of_level(level: &str, mut all: impl Iterator<Item = Annotation>) -> String {
    let mut shown: Vec<_> = all.by_ref().take(MOST_SHOWN).collect();
    if let rest @ 1.. = all.count() {
        let text = format!("GitHub shows only {MOST_SHOWN} annotations of a level. This step's log lists them all.");
        shown[MOST_SHOWN - 1] = Annotation { place: None, title: format!("and {} more", rest + 1), lines: vec![text] };
    }
    shown.iter().map(|annotation| command(level, annotation)).collect()
}

fn command(level: &str, Annotation { place, title, lines }: &Annotation) -> String {
    let data = |text: &str| printable(text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = place.as_ref().map(|(path, line)| format!("file={},line={line},", property(&in_repository(path))));
    format!("::{level} {}title={}::{}\n", place.unwrap_or_default(), property(title), data(&lines.join("\n")))
}

/// GitHub knows a file by its path from the top of the checkout.
fn in_repository(path: &Path) -> String {
    let top = std::env::var_os("GITHUB_WORKSPACE").map_or(PathBuf::from("."), PathBuf::from);
    let resolve = |path: &Path| path.canonicalize().unwrap_or(path.into());
    let (full, top) = (resolve(path), resolve(&top));
    full.strip_prefix(top).unwrap_or(path).to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}

#[derive(Serialize)]
struct StaleReport<'a> {
    kind: &'static str,
    map: Option<u32>,
    places: Vec<[i32; 3]>,
    reason: &'a str,
    line: Option<u32>,
}

/// The report for a script.
#[derive(Serialize)]
pub struct JsonReport<'a> {
    /// `snapshot`, `files` or `none`.
    source: &'static str,
    /// When a snapshot was taken, in seconds since 1970.
    taken: Option<u64>,
    /// A data file that was saved since.
    newer_file: Option<&'a str>,
    /// The indices of the maps that were audited.
    maps: Vec<u32>,
    findings: Vec<FindingReport<'a>>,
    stale: Vec<StaleReport<'a>>,
    errors: Vec<String>,
}

impl<'a> JsonReport<'a> {
    pub fn new(audit: &'a Audit) -> Self {
        let stale = |&Acceptance { kind, map, ref places, ref reason, line, .. }: &'a Acceptance| {
            let (map, places) = (map.map(|map| map.0), positions(places.iter().copied()));
            StaleReport { kind: kind.name(), map, places, reason, line }
        };
        let (source, taken, newer_file) = match &audit.data.source {
            DataSource::None => ("none", None, None),
            DataSource::Files => ("files", None, None),
            DataSource::Snapshot { taken, newer_file, .. } => ("snapshot", *taken, newer_file.as_deref()),
        };
        Self {
            source,
            taken: taken.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).map(|since| since.as_secs()),
            newer_file,
            maps: audit.maps.iter().map(|map| map.index).collect(),
            findings: audit.findings.iter().map(|it| FindingReport::new(it, audit.map_name(it.map))).collect(),
            stale: audit.stale.iter().map(stale).collect(),
            errors: audit.errors.iter().map(|error| describe_error(error)).collect(),
        }
    }
}
