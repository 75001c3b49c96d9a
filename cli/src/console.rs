//! All that the program prints. Text from files never acts as a command, to a terminal or to a CI runner.

use std::{
    borrow::Borrow,
    error::Error,
    fmt::{Display, Write as _},
    io::{self, BufWriter, Stdout, Write},
    sync::atomic::{AtomicU64, Ordering},
};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use swb_shard::{FileError, FileProblem, Notice, NoticeKind, Shard, ShardError};

/// How a command ended. The worst of several is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// The answer is no: stale, damaged, different.
    No = 1,
    Error = 2,
}

pub struct Console {
    out: BufWriter<Stdout>,
    /// The first failure to write. Work goes on without output, so that a closed pipe does not cut a bake short.
    failure: Option<io::Error>,
    strict: bool,
    warnings: Vec<String>,
}

/// Whether a terminal would act on it, or show nothing for it: U+202E, for one, turns the rest of the line round.
fn is_hidden(character: char) -> bool {
    if character.is_ascii() || character.is_whitespace() {
        return character.is_control() || matches!(character, '\u{2028}' | '\u{2029}');
    }
    // The standard library knows which are printable. It lets an accent pass only after a letter.
    String::from_iter(['a', character]).escape_debug().nth(1) != Some(character)
}

/// Spells out control characters and invisible ones, line breaks among them. It also breaks up `##[`, which GitHub's
/// runner takes for a command anywhere in a line.
pub fn printable(text: impl Display) -> String {
    let (text, mut clean) = (text.to_string(), String::new());
    // A batch prints millions of lines, nearly all of them digits.
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'#') {
        return text;
    }
    for character in text.chars() {
        if is_hidden(character) { clean.extend(character.escape_default()) } else { clean.push(character) }
    }
    clean.replace("##[", "## [")
}

/// A whole line. The runner also takes one that begins with `::` for a command.
fn printable_line(text: impl Display) -> String {
    let line = printable(text) + "\n";
    if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
}

/// A size such as `17.6 MB`.
pub fn human_bytes(bytes: u64) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        1000..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

/// A line of progress or explanation, on standard error.
pub fn note(text: impl Display) {
    // There is nowhere left to report this failure.
    let _ = io::stderr().write_all(printable_line(text).as_bytes());
}

/// The message of an error and its causes, and the option that would help.
pub fn describe_error(error: &(dyn Error + 'static)) -> String {
    let chain = || std::iter::successors(Some(error), |&error| error.source());
    let mut text = error.to_string();
    for cause in chain().skip(1).map(ToString::to_string) {
        // A library's message already has its cause in it.
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text + chain().find_map(advice).unwrap_or_default()
}

/// The option that would help with an error. The libraries themselves know of no options.
fn advice(cause: &(dyn Error + 'static)) -> Option<&'static str> {
    if let Some(swb_audit::AuditError::TooMuchTravel { .. }) = cause.downcast_ref() {
        return Some(" (--map NAME --alone, or --kind)");
    }
    Some(match cause.downcast_ref::<ShardError>()? {
        ShardError::NoWorld => ": run this in one, or give --shard DIR, --client DIR or --sample",
        ShardError::Decoration(_) => " (--bare leaves the decoration out)",
        ShardError::Snapshot(_) => " (--decorated uses a shard's data files, and --bare nothing)",
        ShardError::NotAShard(_) => ", or a client folder with --client DIR",
        ShardError::NoMapFiles { .. } => " with --client DIR, or another map with --map ID",
        ShardError::UnknownMap { .. } | ShardError::SeveralMaps { .. } => " with --map",
        ShardError::SizeOfSeveralMaps { .. } => " with --map, since --size is for a single map",
        ShardError::File(FileError { problem, .. }) => match problem {
            FileProblem::Missing { .. } => ", with --client DIR",
            FileProblem::NoClientFolder(_) => ", or name a client folder with --client DIR",
            FileProblem::UnknownSize(_) => ": add --map ID --size WxH",
            _ => return None,
        },
        _ => return None,
    })
}

/// A notice's text, with the option that would help at its end.
pub fn describe_notice(notice: &Notice) -> String {
    let advice = match notice.kind() {
        NoticeKind::PatchesWithoutVersion => " with --client-version",
        NoticeKind::NewerDataFile => " (--decorated uses the data files)",
        NoticeKind::OffMap => " (--map)",
        _ => "",
    };
    format!("{notice}{advice}")
}

impl Console {
    pub fn new(strict: bool) -> Self {
        Self { out: BufWriter::new(io::stdout()), failure: None, strict, warnings: Vec::new() }
    }

    /// A line of the result, on standard output.
    pub fn line(&mut self, text: impl Display) {
        self.raw(printable_line(text).as_bytes());
    }

    pub fn lines(&mut self, lines: Vec<String>) {
        for line in lines {
            self.line(line);
        }
    }

    pub fn json(&mut self, value: &impl Serialize) -> Result<()> {
        let mut text = String::new();
        // JSON escapes only the control characters below U+0020.
        for character in serde_json::to_string_pretty(value)?.chars() {
            if character != '\n' && is_hidden(character) {
                character.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(text, "\\u{unit:04x}"))?;
            } else {
                text.push(character);
            }
        }
        self.raw((text.replace("##[", "##\\u005b") + "\n").as_bytes());
        Ok(())
    }

    pub fn raw(&mut self, bytes: &[u8]) {
        if self.failure.is_none() {
            self.failure = self.out.write_all(bytes).err();
        }
    }

    pub fn flush(&mut self) {
        if self.failure.is_none() {
            self.failure = self.out.flush().err();
        }
    }

    /// Whether output has stopped, as when a pipe is closed.
    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Each warning is given once.
    pub fn warn(&mut self, text: impl Display) {
        let text = text.to_string();
        if !self.warnings.contains(&text) {
            note(format_args!("warning: {text}"));
            self.warnings.push(text);
        }
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether `--strict` will make the command fail, for a warning that has been given.
    pub fn fails_as_strict(&self) -> bool {
        self.strict && !self.warnings.is_empty()
    }

    pub fn notices(&mut self, notices: impl IntoIterator<Item = impl Borrow<Notice>>) {
        for notice in notices {
            let (notice, text) = (notice.borrow(), describe_notice(notice.borrow()));
            if notice.is_warning() { self.warn(text) } else { note(format_args!("note: {text}")) }
        }
    }

    /// Reports the notices of a call on the shard, whether or not it has succeeded.
    pub fn noting<T>(&mut self, shard: &Shard, result: T) -> T {
        self.notices(shard.take_notices());
        result
    }

    /// Reports an error that does not stop the command.
    pub fn error(&mut self, error: &anyhow::Error) -> Status {
        self.flush();
        note(format_args!("error: {}", describe_error(&**error)));
        Status::Error
    }

    pub fn finish(mut self, result: Result<Status>) -> Status {
        let mut status = result.unwrap_or_else(|error| self.error(&error));
        self.flush();
        if let Some(failure) = self.failure.take().filter(|failure| failure.kind() != io::ErrorKind::BrokenPipe) {
            status = self.error(&anyhow::anyhow!("cannot write to standard output: {failure}"));
        }
        if self.fails_as_strict() {
            status = self.error(&anyhow::anyhow!("{} warning(s), which --strict makes a failure", self.warnings.len()));
        }
        status
    }
}

/// Smaller jobs are over before a line of progress would be read.
const LEAST_CHUNKS_FOR_QUARTERS: u64 = 20_000;

/// A bar on a terminal, and plain lines elsewhere.
pub struct Bar {
    drawn: ProgressBar,
    label: String,
    total: u64,
    done: AtomicU64,
}

impl Bar {
    /// The `unit` is a bake's chunks, or things of about their size.
    pub fn start(unit: &str, label: &str, total: u64) -> Self {
        let style = ProgressStyle::with_template(&format!("{{prefix}} [{{bar:30}}] {{pos}}/{{len}} {unit}"));
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let bar = ProgressBar::new(total).with_style(style).with_prefix(printable(label));
        if bar.is_hidden() {
            note(format_args!("{label}: {total} {unit}"));
        }
        Self { drawn: bar, label: label.into(), total, done: AtomicU64::new(0) }
    }

    /// So many more are done.
    pub fn advance(&self, chunks: u64) {
        self.show(self.done.fetch_add(chunks, Ordering::Relaxed), chunks);
    }

    /// So many are done in all. Reports may come out of order.
    pub fn reach(&self, done: u64) {
        let before = self.done.fetch_max(done, Ordering::Relaxed);
        self.show(before, done.saturating_sub(before));
    }

    fn show(&self, before: u64, chunks: u64) {
        if !self.drawn.is_hidden() {
            return self.drawn.inc(chunks);
        }
        let quarter = |done: u64| done * 4 / self.total.max(1);
        if self.total >= LEAST_CHUNKS_FOR_QUARTERS && quarter(before + chunks) > quarter(before) {
            note(format_args!("{}: {}%", self.label, quarter(before + chunks) * 25));
        }
    }
}

impl Drop for Bar {
    /// Leaves the bar where the work ended, which after a success is its total.
    fn drop(&mut self) {
        self.drawn.abandon();
        if !self.drawn.is_hidden() {
            note("");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_would_act_or_hide_is_spelt_out() {
        for hidden in
            ['\u{1B}', '\u{85}', '\u{AD}', '\u{200B}', '\u{2028}', '\u{202E}', '\u{2066}', '\u{FEFF}', '\u{E0041}']
        {
            assert_eq!(printable(hidden), format!("\\u{{{:x}}}", u32::from(hidden)));
        }
        assert_eq!(printable_line(" ::error::a ###[error]\n::b"), " : :error::a ### [error]\\n::b\n");
    }

    #[test]
    fn names_in_any_script_stay() {
        let names = "C:\\Größe \"e\u{301}\" 東京\u{3000}駅 שלום हिन्दी 🐑";
        assert_eq!(printable(names), names);
    }
}
