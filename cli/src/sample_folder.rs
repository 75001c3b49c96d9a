//! The sample's client files, in a temporary folder that is never left behind for long.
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

const PREFIX: &str = "swb-sample-";
const LOCK: &str = "in-use.lock";

pub struct SampleFolder {
    // Dropped in this order, since Windows may refuse to remove a folder with an open file in it.
    _lock: File,
    folder: TempDir,
}

impl SampleFolder {
    pub fn write() -> io::Result<Self> {
        remove_abandoned();
        let folder = signals::remove_on_interrupt(|| tempfile::Builder::new().prefix(PREFIX).tempdir())?;
        // The lock is held before the file has the name by which other runs look for it.
        let unnamed = folder.path().join("starting");
        let lock = File::create(&unnamed)?;
        if lock.try_lock().is_ok() {
            fs::rename(unnamed, folder.path().join(LOCK))?;
        }
        swb_sample::write_island_shard(folder.path())?;
        Ok(Self { _lock: lock, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn remove_abandoned() {
    for entry in std::env::temp_dir().read_dir().into_iter().flatten().flatten() {
        let is_ours =
            entry.file_name().to_string_lossy().starts_with(PREFIX) && entry.file_type().is_ok_and(|it| it.is_dir());
        let lock = entry.path().join(LOCK);
        if is_ours && lock.is_file() && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok()) {
            // Another user's folder cannot be removed, and harms nothing.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
