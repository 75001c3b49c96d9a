//! Renames a draft over a file that another program may have open. Only Windows makes that hard.

use std::{fs, io, path::Path, path::PathBuf, thread, time::Duration};

use super::destination::hidden_beside;

/// A virus scanner or a backup that has a file open usually lets go within this many pauses.
pub const TRIES: u32 = 10;
const PAUSE: Duration = Duration::from_millis(200);

/// How many earlier versions of one file can be held open at once.
const OLD_FILES: u32 = 16;

pub fn replace(draft: &Path, path: &Path) -> io::Result<()> {
    retry_on_windows(|| match fs::rename(draft, path) {
        Err(error) if cfg!(windows) && may_be_held(&error) && path.is_file() => move_aside_and_rename(draft, path),
        done => done,
    })?;
    remove_old_files(path);
    Ok(())
}

/// The server shares its bake for reading and deleting. Older Windows, FAT, network drives and Wine refuse a rename
/// onto such a file, but let the file itself be renamed.
///
/// If the holder does not share it for deleting, the first rename fails with an error that says so.
pub fn move_aside_and_rename(draft: &Path, path: &Path) -> io::Result<()> {
    remove_old_files(path);
    let is_free = |name: &PathBuf| matches!(name.try_exists(), Ok(false));
    let aside = old_names(path).find(is_free).ok_or(io::ErrorKind::ResourceBusy)?;
    fs::rename(path, &aside)?;
    fs::rename(draft, path).inspect_err(|_| {
        let _ = fs::rename(&aside, path);
    })
}

/// Removes the files that were moved aside. Windows keeps the name of each until its last holder closes it.
pub fn remove_old_files(path: &Path) {
    // Without the file itself, one of them may be the only copy.
    if cfg!(windows) && path.is_file() {
        for name in old_names(path) {
            let _ = fs::remove_file(name);
        }
    }
}

fn old_names(path: &Path) -> impl Iterator<Item = PathBuf> {
    (0..OLD_FILES).map(move |number| hidden_beside(path, &format!("{number}.old")))
}

/// Whether the error says for certain that another program has the file open.
pub fn is_held(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    const USER_MAPPED_FILE: i32 = 1224;
    error.kind() == io::ErrorKind::ResourceBusy
        || (cfg!(windows)
            && matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION | USER_MAPPED_FILE)))
}

/// Windows also says "access denied" of a file that is open, or that is removed but still open.
fn may_be_held(error: &io::Error) -> bool {
    const DELETE_PENDING: i32 = 303;
    is_held(error) || error.kind() == io::ErrorKind::PermissionDenied || error.raw_os_error() == Some(DELETE_PENDING)
}

pub fn retry_on_windows<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    if cfg!(windows) { retry(PAUSE, attempt) } else { attempt() }
}

pub fn retry<T>(pause: Duration, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 1..TRIES {
        match attempt() {
            Err(error) if may_be_held(&error) => thread::sleep(pause),
            done => return done,
        }
    }
    attempt()
}
