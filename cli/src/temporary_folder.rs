//! A temporary folder that is never left behind for long.
//!
//! The folder goes when the command ends, or on Ctrl-C. A run that is killed cannot remove it, so each run also removes
//! the folders of dead ones. It knows them by a lock file that nobody holds.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use tempfile::TempDir;

use crate::signals;

const LOCK: &str = "in-use.lock";

pub struct TemporaryFolder {
    // Dropped in this order, since Windows may refuse to remove a folder with an open file in it.
    _lock: File,
    folder: TempDir,
}

impl TemporaryFolder {
    /// Its name begins with `prefix`.
    pub fn new(prefix: &str) -> io::Result<Self> {
        remove_abandoned(prefix);
        let folder = signals::remove_on_interrupt(|| tempfile::Builder::new().prefix(prefix).tempdir())?;
        // The lock is held before the file has the name by which other runs look for it.
        let unnamed = folder.path().join("starting");
        let lock = File::create(&unnamed)?;
        if lock.try_lock().is_ok() {
            fs::rename(unnamed, folder.path().join(LOCK))?;
        }
        Ok(Self { _lock: lock, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes the folders that killed runs made with this prefix.
pub fn remove_abandoned(prefix: &str) {
    for entry in std::env::temp_dir().read_dir().into_iter().flatten().flatten() {
        let is_ours =
            entry.file_name().to_string_lossy().starts_with(prefix) && entry.file_type().is_ok_and(|it| it.is_dir());
        let lock = entry.path().join(LOCK);
        if is_ours && lock.is_file() && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok()) {
            // Another user's folder cannot be removed, and harms nothing.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
