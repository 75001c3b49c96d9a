//! Annotations for GitHub Actions, which show a finding beside its line in a pull request.

use std::path::{self, Path, PathBuf};

use swb_audit::Severity;

use super::{Outcome, go_command};

/// The lines of a report, and then an annotation for each error, each finding that fails, and each stale entry.
pub fn annotate(mut lines: Vec<String>, outcome: &Outcome) -> Vec<String> {
    lines.extend(outcome.errors.iter().map(|error| annotation("error", None, "audit", error)));
    for finding in outcome.findings.iter().filter(|finding| finding.fails()) {
        let level = if finding.severity == Severity::Error { "error" } else { "warning" };
        let place = finding.sources.first().map(|source| (outcome.folder.join(&*source.file), source.line));
        let parts = [Some(finding.text.clone()), finding.remedy.clone(), go_command(finding)];
        let message = parts.into_iter().flatten().collect::<Vec<_>>().join("\n");
        lines.push(annotation(level, place, &outcome.title(finding.kind, finding.map), &message));
    }
    for entry in &outcome.stale {
        let place = entry.line.map(|line| (outcome.audit_file.clone(), line));
        lines.push(annotation("notice", place, "no longer matches", &outcome.describe_stale(entry)));
    }
    // The runner also takes `##[name]` for a command, anywhere in a line, and a name from a file could hold that.
    lines.into_iter().map(|line| line.replace("##[", "## [")).collect()
}

fn annotation(level: &str, place: Option<(PathBuf, u32)>, title: &str, message: &str) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = place.map(|(path, line)| format!("file={},line={line},", property(&in_repository(&path))));
    format!("::{level} {}title={}::{}", place.unwrap_or_default(), property(title), data(message))
}

/// GitHub knows a file by its path from the top of the checkout.
fn in_repository(path: &Path) -> String {
    let top = std::env::var_os("GITHUB_WORKSPACE").map_or(PathBuf::from("."), PathBuf::from);
    let resolve = |path: &Path| path.canonicalize().unwrap_or(path.into());
    let (full, top) = (resolve(path), resolve(&top));
    full.strip_prefix(top).unwrap_or(path).to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}
