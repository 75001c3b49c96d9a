//! Text that is not what it should be.

/// Whether a file's bytes, or its first 64 or more, are the text that a checkout without Git LFS leaves in its place.
///
/// The readers of client files and of bakes both ask, so that their errors can name the cause.
pub fn is_git_lfs_pointer(start: &[u8]) -> bool {
    // The second is what early versions of Git LFS wrote.
    ["version https://git-lfs.github.com/spec/", "version https://hawser.github.com/spec/"]
        .iter()
        .any(|first_line| start.starts_with(first_line.as_bytes()))
}

/// Text that does not spell the value that was asked for.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{found:?} is not {expected}")]
pub struct ParseError {
    found: String,
    expected: &'static str,
}

impl ParseError {
    pub(crate) fn new(found: &str, expected: &'static str) -> Self {
        Self { found: found.chars().take(40).collect(), expected }
    }
}
