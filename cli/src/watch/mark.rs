//! What shows, without reading it, that a file or a folder has changed.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::SystemTime,
};

/// The marks of all the inputs that exist.
pub type Marks = BTreeMap<PathBuf, Mark>;

#[derive(PartialEq)]
pub enum Mark {
    File {
        length: u64,
        modified: Option<SystemTime>,
        /// The file's number and the time of its last change of any sort, which a copy cannot keep.
        #[cfg(unix)]
        identity: (u64, i64, i64),
    },
    /// Its real path, which changes when any link on the way to it is pointed elsewhere.
    Folder(PathBuf),
}

impl Mark {
    /// `None` if there is no file or folder there. Links are followed.
    pub fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let metadata = path.metadata().ok()?;
        if metadata.is_dir() {
            return Some(Self::Folder(path.canonicalize().unwrap_or(path.into())));
        }
        metadata.is_file().then(|| Self::File {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            identity: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        })
    }

    pub fn is_written_since(&self, then: SystemTime) -> bool {
        matches!(self, Self::File { modified: Some(time), .. } if (then..SystemTime::now()).contains(time))
    }
}
