//! All that the program prints. Text from files never reaches a terminal with its control characters.

use std::{
    fmt::{Display, Write as _},
    io::{self, BufWriter, Stdout, Write},
};

use anyhow::Result;
use serde::Serialize;
use swb_shard::Notice;

use crate::{Status, advice};

pub struct Console {
    out: BufWriter<Stdout>,
    /// The first failure to write. Work goes on without output, so that a closed pipe does not cut a bake short.
    failure: Option<io::Error>,
    strict: bool,
    warnings: Vec<String>,
}

/// Spells out control characters, line breaks among them.
pub fn printable(text: impl Display) -> String {
    let mut clean = String::new();
    for character in text.to_string().chars() {
        if character.is_control() { clean.extend(character.escape_default()) } else { clean.push(character) }
    }
    clean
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
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// The message of an error and its causes, and the option that would help.
pub fn describe(error: &anyhow::Error) -> String {
    let mut text = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        // A library's message already has its cause in it.
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text + advice::for_error(error)
}

impl Console {
    pub fn new(strict: bool) -> Self {
        Self { out: BufWriter::new(io::stdout()), failure: None, strict, warnings: Vec::new() }
    }

    /// A line of the result, on standard output.
    pub fn line(&mut self, text: impl Display) {
        self.raw((printable(text) + "\n").as_bytes());
    }

    pub fn json(&mut self, value: &impl Serialize) -> Result<()> {
        let mut text = String::new();
        // JSON leaves the control characters from U+007F up as they are.
        for character in serde_json::to_string_pretty(value)?.chars() {
            match character {
                '\u{7F}'..='\u{9F}' => write!(text, "\\u{:04x}", u32::from(character))?,
                _ => text.push(character),
            }
        }
        self.raw((text + "\n").as_bytes());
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

    pub fn notices(&mut self, notices: impl IntoIterator<Item = Notice>) {
        for notice in notices {
            let text = advice::describe_notice(&notice);
            if notice.is_warning() { self.warn(text) } else { note(format_args!("note: {text}")) }
        }
    }

    /// Reports an error that does not stop the command.
    pub fn error(&mut self, error: &anyhow::Error) -> Status {
        self.flush();
        note(format_args!("error: {}", describe(error)));
        Status::Error
    }

    pub fn finish(mut self, result: Result<Status>) -> Status {
        let mut status = result.unwrap_or_else(|error| self.error(&error));
        self.flush();
        if let Some(failure) = self.failure.take().filter(|failure| failure.kind() != io::ErrorKind::BrokenPipe) {
            status = self.error(&anyhow::anyhow!("cannot write to standard output: {failure}"));
        }
        if self.strict && !self.warnings.is_empty() {
            status = self.error(&anyhow::anyhow!("{} warning(s), which --strict makes a failure", self.warnings.len()));
        }
        status
    }
}
