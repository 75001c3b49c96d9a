//! The report for a person: counts, and then the findings, the worst first.

use std::collections::BTreeMap;

use swb_audit::{Finding, Kind, Severity};
use swb_shard::{
    MapId,
    world_data::{FileLine, MapRef, WorldData},
};

use super::{Listing, Outcome, go_command};

const MOST_OF_A_KIND: usize = 20;
const MOST_SOURCES: usize = 6;

pub fn lines(outcome: &Outcome, data: &WorldData, listing: Listing) -> Vec<String> {
    let mut lines = vec![totals(outcome), coverage(outcome, data)];
    lines.extend(counts(outcome));
    let mut listed = 0;
    let is_listed = |finding: &&Finding| match listing {
        Listing::Worst | Listing::Failing => finding.fails(),
        Listing::NotAccepted => finding.accepted.is_none(),
        Listing::All => true,
    };
    let findings: Vec<_> = outcome.findings.iter().filter(is_listed).collect();
    for of_kind in findings.chunk_by(|a, b| a.kind == b.kind) {
        let most = if listing == Listing::Worst { MOST_OF_A_KIND } else { usize::MAX };
        let (shown, rest) = of_kind.split_at(of_kind.len().min(most));
        listed += shown.len();
        lines.extend(shown.iter().flat_map(|finding| describe(outcome, finding)));
        if let [Finding { kind, .. }, ..] = rest {
            lines.extend([
                String::new(),
                format!("... and {} more of this kind; --kind {kind} lists them.", rest.len()),
            ]);
        }
    }
    if !outcome.stale.is_empty() {
        lines.extend([String::new(), "Accepted findings that no longer match, which --accept takes out:".into()]);
        let file = outcome.audit_file.display();
        let describe = |entry: &swb_audit::Acceptance| {
            format!("  {file}:{}: {}", entry.line.unwrap_or_default(), outcome.describe_stale(entry))
        };
        lines.extend(outcome.stale.iter().map(describe));
    }
    let hints = [
        (listed < outcome.findings.len(), "--all lists every finding."),
        (outcome.findings.iter().any(Finding::fails), "For findings that are meant, --accept keeps them from failing."),
    ];
    let hints: Vec<_> = hints.into_iter().filter_map(|(applies, hint)| applies.then_some(hint)).collect();
    if !hints.is_empty() {
        lines.extend([String::new(), hints.join(" ")]);
    }
    lines
}

fn totals(outcome: &Outcome) -> String {
    let count =
        |severity| outcome.findings.iter().filter(|it| it.accepted.is_none() && it.severity == severity).count();
    let [errors, warnings, harmless] = [Severity::Error, Severity::Warning, Severity::Harmless].map(count);
    let accepted = outcome.findings.len() - errors - warnings - harmless;
    let gaps = match outcome.errors.len() {
        0 => String::new(),
        count => format!(" The audit is not whole: {count} file(s) or map(s) could not be used."),
    };
    format!("{errors} error(s), {warnings} warning(s), {harmless} harmless, {accepted} accepted.{gaps}")
}

fn coverage(outcome: &Outcome, data: &WorldData) -> String {
    let names: Vec<_> = outcome.maps.iter().map(|map| map.name.as_str()).collect();
    let is_audited = |map: &MapRef| outcome.maps.iter().any(|audited| map.is(MapId(audited.index)));
    let spawners = data.spawners.iter().filter(|it| is_audited(&it.map)).count();
    let teleporters = data.teleporters.iter().filter(|it| is_audited(&it.map)).count();
    format!("Audited {}, with {spawners} spawner(s) and {teleporters} teleporter(s).", names.join(", "))
}

/// A row for each kind that has findings which are not accepted.
fn counts(outcome: &Outcome) -> Vec<String> {
    let mut counts: BTreeMap<(Severity, Kind), usize> = BTreeMap::new();
    for finding in outcome.findings.iter().filter(|finding| finding.accepted.is_none()) {
        *counts.entry((finding.severity, finding.kind)).or_default() += 1;
    }
    let row = |(&(severity, kind), count): (&(Severity, Kind), &usize)| {
        format!("{count:>6}  {severity:<8}  {kind:<15}  {}", kind.summary())
    };
    (!counts.is_empty()).then(String::new).into_iter().chain(counts.iter().map(row)).collect()
}

fn describe(outcome: &Outcome, finding: &Finding) -> Vec<String> {
    let label = if finding.accepted.is_some() { "accepted".into() } else { finding.severity.to_string() };
    let go = go_command(finding).map(|go| format!("    {go}")).unwrap_or_default();
    let mut lines = vec![String::new(), format!("{label}: {}{go}", outcome.title(finding.kind, finding.map))];
    lines.push(format!("  {}", finding.text));
    if !finding.sources.is_empty() {
        let label = if finding.kind == Kind::Pit { "Decoration round it:" } else { "In" };
        lines.push(format!("  {label} {}", sources(&finding.sources)));
    }
    lines.extend(finding.remedy.iter().map(|remedy| format!("  Remedy: {remedy}")));
    lines.extend(finding.accepted.iter().filter(|it| !it.is_empty()).map(|reason| format!("  Reason: {reason}")));
    lines
}

/// `a.json:3, 9; b.json:7`.
fn sources(sources: &[FileLine]) -> String {
    let (named, rest) = sources.split_at(sources.len().min(MOST_SOURCES));
    let of_file = |in_file: &[FileLine]| {
        format!("{}:{}", in_file[0].file, in_file.iter().map(|it| it.line.to_string()).collect::<Vec<_>>().join(", "))
    };
    let text = named.chunk_by(|a, b| a.file == b.file).map(of_file).collect::<Vec<_>>().join("; ");
    if rest.is_empty() { text } else { format!("{text} and {} more line(s)", rest.len()) }
}
