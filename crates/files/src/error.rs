//! Why a file cannot be used.

use std::{
    io,
    path::{Path, PathBuf},
};

/// A file or a folder that cannot be used. The message names the place and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {problem}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
#[non_exhaustive]
pub struct FileError {
    /// The file or folder; just a name when it was not found.
    pub path: PathBuf,
    /// The line, unless the problem's own words give the place.
    pub line: Option<u32>,
    /// What is wrong with it.
    #[source]
    pub problem: FileProblem,
}

/// What is wrong with a file. Where a variant has text, that is the fault and its remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum FileProblem {
    #[error("cannot be read ({0}); check that it is there, and that this user may read it")]
    Io(#[source] io::Error),
    /// Only on Windows. `by` has the programs that it names.
    #[error("cannot be read while another program holds it, {}; close that", holders_in_words(by))]
    Held { by: Vec<String> },
    #[error("not found in {}; name the folder that holds the client's files", list(searched))]
    Missing { searched: Vec<PathBuf> },
    #[error("changed while it was being read; try again when nothing is writing to it")]
    Changed,
    #[error("is a Git LFS pointer, and not the file itself; run `git lfs pull`, or in CI check out with LFS")]
    LfsPointer,
    /// A land file fits no size that is known for its map.
    #[error("{0}")]
    UnknownSize(String),
    /// A server's configuration leads to no client folder.
    #[error("{0}")]
    NoClientFolder(String),
    /// It has more of something than swb reads.
    #[error("{0}")]
    PastLimit(String),
    /// Any other fault in what it holds.
    #[error("{0}")]
    Content(String),
}

impl FileProblem {
    /// The error of a file that has this problem.
    pub fn in_file(self, path: &Path) -> FileError {
        #[cfg(windows)]
        if let Self::Io(error) = &self {
            use windows_sys::Win32::Foundation::{ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION};
            if let Some(ERROR_SHARING_VIOLATION | ERROR_LOCK_VIOLATION) = error.raw_os_error().map(i32::cast_unsigned) {
                return Self::Held { by: crate::holders::of(path) }.in_file(path);
            }
        }
        FileError { path: path.to_owned(), line: None, problem: self }
    }

    /// Holds a number from a client's file to its limit.
    #[inline]
    pub fn unless_within(limit: u64, found: u64, what: impl FnOnce() -> String) -> Result<(), Self> {
        const REMEDY: &str = "no real client comes near that, so restore the file";
        let past_limit = || Self::PastLimit(format!("{} is {found}, past the limit of {limit}; {REMEDY}", what()));
        if found <= limit { Ok(()) } else { Err(past_limit()) }
    }
}

impl FileError {
    /// A fault on one line, with its remedy.
    pub fn on_line(path: &Path, line: u32, fault: String) -> Self {
        Self { path: path.into(), line: Some(line), problem: FileProblem::Content(fault) }
    }
}

fn holders_in_words(holders: &[String]) -> String {
    if holders.is_empty() { "such as a map editor or a client's patcher".into() } else { holders.join(" and ") }
}

fn list(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
}

/// The start of a name or a value from a file, as much as suits a message.
pub fn shortened(text: &str) -> String {
    text.chars().take(60).collect()
}

/// A path or a parser's message, with its middle left out if it is too long to read.
pub fn abridged(text: &str) -> String {
    const HEAD_BYTES: usize = 100;
    const TAIL_BYTES: usize = 400;
    if text.len() <= HEAD_BYTES + TAIL_BYTES {
        return text.into();
    }
    let (head, tail) = (text.floor_char_boundary(HEAD_BYTES), text.ceil_char_boundary(text.len() - TAIL_BYTES));
    format!("{}...{}", &text[..head], &text[tail..])
}
