//! Recognises the text that a checkout without Git LFS leaves in place of a large file.

/// Whether a file's bytes, or its first 64 or more, are a Git LFS pointer.
///
/// The readers of client files and of bakes both ask, so that their errors can name the cause.
pub fn is_git_lfs_pointer(start: &[u8]) -> bool {
    // The second is what early versions of Git LFS wrote.
    ["version https://git-lfs.github.com/spec/", "version https://hawser.github.com/spec/"]
        .iter()
        .any(|first_line| start.starts_with(first_line.as_bytes()))
}
