//! Finds out what a target's name stands for, and names the files beside it.

use std::{
    ffi::OsString,
    fs, io,
    path::{self, Component, Path, PathBuf, Prefix},
};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub enum Destination {
    /// An ordinary file, which need not exist yet. Its path is no symbolic link.
    File(PathBuf),
    /// A device, a pipe, or a file that the process was given already open. Renaming over it would destroy it.
    Stream,
    Folder,
}

impl Destination {
    /// Follows symbolic links one by one, because the last may lead to a file that is still to be made.
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..=MAX_LINKS {
            if is_open_descriptor(&path) || is_windows_device(&path) {
                return Ok(Self::Stream);
            }
            match fs::symlink_metadata(&path).map(|metadata| metadata.file_type()) {
                Ok(kind) if kind.is_symlink() => path = folder_of(&path).join(fs::read_link(&path)?),
                Ok(kind) if kind.is_dir() => return Ok(Self::Folder),
                Ok(kind) if !kind.is_file() => return Ok(Self::Stream),
                // If the name cannot be looked at, making the draft beside it fails with the reason.
                _ => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its symbolic links lead in a circle"))
    }
}

/// `/dev/stdout` leads to such a name. It looks like a link to an ordinary file when the shell redirects to one.
fn is_open_descriptor(path: &Path) -> bool {
    let lists_descriptors =
        |folder: PathBuf| folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"));
    cfg!(unix) && folder_of(path).canonicalize().is_ok_and(lists_descriptors)
}

/// `NUL`, `CON` or `\\.\pipe\name`, but not a drive such as `\\.\C:`.
fn is_windows_device(path: &Path) -> bool {
    let Ok(path) = path::absolute(path) else { return false };
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(device) if !device.as_encoded_bytes().ends_with(b":"))
}

/// The hidden name `.{name}.{suffix}` beside a file.
pub fn hidden_beside(path: &Path, suffix: &str) -> PathBuf {
    // File systems allow 255 bytes, and the dots and the suffix need some.
    const LONGEST_NAME: usize = 240;
    let (name, mut hidden) = (path.file_name().unwrap_or_default(), OsString::from("."));
    if name.len() <= LONGEST_NAME {
        hidden.push(name);
    } else {
        let name = name.to_string_lossy();
        hidden.push(&name[name.ceil_char_boundary(name.len() - LONGEST_NAME)..]);
    }
    hidden.push(format!(".{suffix}"));
    path.with_file_name(hidden)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
