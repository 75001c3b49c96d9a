//! Annotations for GitHub Actions, which show a finding beside its line in a pull request.

use std::path::{self, Path, PathBuf};

use swb_audit::{Acceptance, Finding, Severity};

use super::{Outcome, go_command};
use crate::console::printable;

/// GitHub shows so many annotations of each level for one step, and drops the rest without a word.
const MOST_SHOWN: usize = 10;

struct Annotation {
    place: Option<(PathBuf, u32)>,
    title: String,
    /// The lines of its message.
    lines: Vec<String>,
}

/// The commands that annotate the errors, the findings that fail, and the stale entries.
pub fn commands(outcome: &Outcome) -> String {
    let of_error = |error: &String| Annotation { place: None, title: "audit".into(), lines: vec![error.clone()] };
    let of_finding = |finding: &Finding| Annotation {
        place: finding.sources.first().map(|source| (outcome.folder.join(&*source.file), source.line)),
        title: outcome.title(finding.kind, finding.map),
        lines: [Some(finding.text.clone()), finding.remedy.clone(), go_command(finding)]
            .into_iter()
            .flatten()
            .collect(),
    };
    let of_stale = |entry: &Acceptance| Annotation {
        place: entry.line.map(|line| (outcome.audit_file.clone(), line)),
        title: "no longer matches".into(),
        lines: vec![outcome.describe_stale(entry)],
    };
    let failing =
        |severity| outcome.findings.iter().filter(move |it| it.fails() && it.severity == severity).map(of_finding);
    let levels = [
        of_level("error", outcome.errors.iter().map(of_error).chain(failing(Severity::Error))),
        of_level("warning", failing(Severity::Warning)),
        of_level("notice", outcome.stale.iter().map(of_stale)),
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
