//! The bytes of one input file.

use std::{
    fmt::Display,
    fs::{self, Metadata},
    io::{self, Read},
    ops::Deref,
    path::{Path, PathBuf},
    time::SystemTime,
};

use memmap2::Mmap;
use swb_rules::is_git_lfs_pointer;

use crate::{
    error::{FileError, FileProblem},
    notice::{Notice, NoticeKind},
};

/// How to get at the bytes of a large file. The default is [`Access::COPY`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Access {
    is_mapped: bool,
}

impl Access {
    /// Copy it into memory. Nothing that happens to the file afterwards matters.
    pub const COPY: Self = Self { is_mapped: false };

    /// Map it into memory, which suits only a short run.
    ///
    /// # Safety
    ///
    /// Nothing may shrink or rewrite a file that is opened so, until its bytes are dropped. A mapped file that shrinks
    /// kills the process with `SIGBUS`, and on Windows a mapped file keeps an editor from saving.
    #[allow(unsafe_code)]
    pub unsafe fn mapped() -> Self {
        Self { is_mapped: true }
    }
}

enum Bytes {
    Read(Vec<u8>),
    Mapped(Mmap),
}

/// The content of a file.
pub struct FileBytes {
    /// The name that it was opened by.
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

impl FileBytes {
    /// Opens a file of any length, or reads a pipe to its end.
    pub fn open(path: &Path, access: Access) -> Result<Self, FileError> {
        const MAX_PIPE_BYTES: u64 = 256 << 20;
        Self::open_within(path, access, if path.is_file() { u64::MAX - 1 } else { MAX_PIPE_BYTES })
    }

    /// Opens a file of up to `limit` bytes.
    pub fn open_within(path: &Path, access: Access, limit: u64) -> Result<Self, FileError> {
        Self::try_open(path, access, limit).map_err(|problem| problem.in_file(path))
    }

    fn try_open(path: &Path, access: Access, limit: u64) -> Result<Self, FileProblem> {
        let file = fs::File::open(path).map_err(FileProblem::Io)?;
        let state = State::from(file.metadata().map_err(FileProblem::Io)?);
        let check_length = |length| FileProblem::unless_within(limit, length, || "the file's length in bytes".into());
        check_length(state.length)?;
        let bytes = if access.is_mapped && state.length > 0 {
            Bytes::Mapped(map(&file).map_err(FileProblem::Io)?)
        } else {
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(state.length as usize).map_err(|error| FileProblem::Io(error.into()))?;
            // A pipe or a device states no length.
            (&file).take(limit + 1).read_to_end(&mut bytes).map_err(FileProblem::Io)?;
            check_length(bytes.len() as u64)?;
            if file.metadata().is_ok_and(|now| now.is_file() && State::from(now) != state) {
                return Err(FileProblem::Changed);
            }
            Bytes::Read(bytes)
        };
        let file = Self { path: path.to_owned(), bytes, state };
        if is_git_lfs_pointer(&file) { Err(FileProblem::LfsPointer) } else { Ok(file) }
    }

    /// Whether its length or its times have changed since it was opened.
    pub fn was_written_since(&self) -> bool {
        !fs::metadata(&self.path).is_ok_and(|now| State::from(now) == self.state)
    }

    /// An error in this file.
    pub fn error(&self, problem: FileProblem) -> FileError {
        problem.in_file(&self.path)
    }

    /// A warning about this file.
    pub fn warning(&self, text: impl Display) -> Notice {
        Notice::warning(text).about(&self.path)
    }

    /// A warning that this file is too short or too long.
    pub fn wrong_length(&self, text: impl Display) -> Notice {
        self.warning(text).of_kind(NoticeKind::WrongLength(self.path.clone()))
    }
}

impl AsRef<[u8]> for FileBytes {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}

#[allow(unsafe_code)]
fn map(file: &fs::File) -> io::Result<Mmap> {
    // SAFETY: the caller called `Access::mapped`, whose terms are that the file is left alone. If it is written all the
    // same, every read is bounds-checked against a length that is fixed here, and `ClientMap::check_unchanged` tells.
    unsafe { Mmap::map(file) }
}

impl Deref for FileBytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Read(bytes) => bytes,
            Bytes::Mapped(bytes) => bytes,
        }
    }
}
