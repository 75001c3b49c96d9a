//! The bytes of one input file.

use std::{
    fs::{self, Metadata},
    io::{self, Read},
    ops::Deref,
    path::{Path, PathBuf},
    time::SystemTime,
};

use memmap2::Mmap;
use swb_rules::is_git_lfs_pointer;

use crate::{Error, Problem};

/// How to get at the large files of a map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Access {
    /// Copy them into memory. Nothing that happens to the files afterwards matters.
    #[default]
    Read,
    /// Map them, which suits only a short run over files that nothing else is writing.
    ///
    /// **The caller vouches for that.** A mapped file that shrinks kills the process with `SIGBUS`, one that is rewritten
    /// changes under the code that reads it, and on Windows it keeps an editor from saving. [`FileBytes::map`] and
    /// `swb_shard::ShardOptions::map_files` offer the same as `unsafe` calls, and are the better way to ask.
    Map,
}

enum Bytes {
    Read(Vec<u8>),
    Mapped(Mmap),
}

pub(crate) struct File {
    pub path: PathBuf,
    bytes: Bytes,
    state: State,
}

/// Differs after any ordinary write to a file.
#[derive(PartialEq)]
struct State {
    length: u64,
    modified: Option<SystemTime>,
    #[cfg(unix)]
    changed: (i64, i64),
}

impl From<Metadata> for State {
    fn from(metadata: Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

impl File {
    pub fn open(path: &Path, access: Access, limit: u64) -> Result<Self, Error> {
        Self::try_open(path, access, limit).map_err(|problem| problem.in_file(path))
    }

    fn try_open(path: &Path, access: Access, limit: u64) -> Result<Self, Problem> {
        let file = fs::File::open(path).map_err(Problem::Io)?;
        let state = State::from(file.metadata().map_err(Problem::Io)?);
        let check_length = |length| Problem::unless_within(limit, length, || "the file's length in bytes".into());
        check_length(state.length)?;
        let bytes = if access == Access::Map && state.length > 0 {
            Bytes::Mapped(map(&file).map_err(Problem::Io)?)
        } else {
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(state.length as usize).map_err(|error| Problem::Io(error.into()))?;
            // A pipe or a device states no length.
            (&file).take(limit + 1).read_to_end(&mut bytes).map_err(Problem::Io)?;
            check_length(bytes.len() as u64)?;
            if file.metadata().is_ok_and(|now| now.is_file() && State::from(now) != state) {
                return Err(Problem::Changed);
            }
            Bytes::Read(bytes)
        };
        let file = Self { path: path.to_owned(), bytes, state };
        if is_git_lfs_pointer(&file) { Err(Problem::LfsPointer) } else { Ok(file) }
    }

    pub fn was_written_since(&self) -> bool {
        !fs::metadata(&self.path).is_ok_and(|now| State::from(now) == self.state)
    }

    pub fn error(&self, problem: Problem) -> Error {
        problem.in_file(&self.path)
    }
}

/// The content of any file, by either [`Access`].
pub struct FileBytes(File);

impl FileBytes {
    /// Copies a file into memory, or reads a pipe to its end.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::open(path, Access::Read)
    }

    /// Maps a file, or reads a pipe to its end.
    ///
    /// # Safety
    ///
    /// Nothing may shrink or rewrite the file until the bytes are dropped: see [`Access::Map`].
    #[allow(unsafe_code)]
    pub unsafe fn map(path: &Path) -> Result<Self, Error> {
        Self::open(path, Access::Map)
    }

    /// [`FileBytes::read`] or [`FileBytes::map`]. With [`Access::Map`], a file that shrinks kills the process.
    pub fn open(path: &Path, access: Access) -> Result<Self, Error> {
        const MAX_UNMAPPED_BYTES: u64 = 256 << 20;
        File::open(path, access, if path.is_file() { u64::MAX - 1 } else { MAX_UNMAPPED_BYTES }).map(Self)
    }
}

impl AsRef<[u8]> for FileBytes {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[allow(unsafe_code)]
fn map(file: &fs::File) -> io::Result<Mmap> {
    // SAFETY: the caller chose `Access::Map`, whose terms are that the file is left alone. If it is written all the
    // same, every read is bounds-checked against a length that is fixed here, and `ClientMap::check_unchanged` tells.
    unsafe { Mmap::map(file) }
}

impl Deref for File {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Read(bytes) => bytes,
            Bytes::Mapped(bytes) => bytes,
        }
    }
}

/// The `N` bytes at an offset, if they are all there.
#[inline]
pub(crate) fn bytes_at<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}

/// The `N` bytes at a fixed offset of a record whose length is known.
#[inline]
pub(crate) fn field<const N: usize>(record: &[u8], offset: usize) -> [u8; N] {
    bytes_at(record, offset).unwrap_or([0; N])
}
