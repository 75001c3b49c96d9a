//! An open `.swb` file.

use std::{
    fmt, fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use swb_format::{Chunk, ChunkPos, Freshness, Reader, Unpacker};
use swb_rules::{Cell, Difference, Identity, MapId, MapSize};

use crate::owner::Owner;

/// A bake whose header, index and stamp are sound. Opening decodes no chunk. Clones share the bytes, and any number of
/// threads can read them.
#[derive(Clone)]
pub struct Bake {
    pub(crate) owner: Owner,
    file: Arc<File>,
}

struct File {
    reader: Reader<Bytes>,
    path: Option<PathBuf>,
}

pub(crate) struct Bytes(Box<dyn AsRef<[u8]> + Send + Sync>);

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

/// What a world can use a bake for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BakeUse {
    /// Its stamp shows that it was made from exactly this world.
    LookupsAndSteps,
    /// It has the right fingerprint and no stamp, like the server's own files. It may have been made with other
    /// patches, corrections or size, so exact answers cannot rest on it.
    LookupsOnly,
}

/// Why a bake cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.as_deref().unwrap_or(Path::new("the bake")).display())]
#[non_exhaustive]
pub struct BakeError {
    /// The file, unless the bake was given as bytes.
    pub path: Option<PathBuf>,
    /// What is wrong with it.
    #[source]
    pub problem: BakeProblem,
}

/// What is wrong with a bake.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum BakeProblem {
    #[error("there is no such file; check the name, or run `swb bake`")]
    Missing,
    #[error("cannot be read ({0}); check that it is a file, and that this user may read it")]
    Unreadable(#[source] io::Error),
    #[error("{}", swb_format::Error::OtherVersion(*.0))]
    OtherVersion(u32),
    #[error("{0}")]
    Damaged(#[source] swb_format::Error),
    #[error("it is the bake of map {found}, not of map {expected}; use {expected}.swb")]
    WrongMap { expected: MapId, found: MapId },
    #[error("stale: {}; run `swb bake`", .0.iter().map(Difference::to_string).collect::<Vec<_>>().join(", "))]
    Stale(Vec<Difference>),
}

impl From<swb_format::Error> for BakeProblem {
    fn from(error: swb_format::Error) -> Self {
        match error {
            swb_format::Error::OtherVersion(version) => Self::OtherVersion(version),
            damage => Self::Damaged(damage),
        }
    }
}

impl Bake {
    /// Copies a file into memory, so that it can be replaced while the shard runs.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, BakeError> {
        let path = path.as_ref();
        // A device or a pipe may never end.
        let is_file = fs::metadata(path).map(|metadata| metadata.is_file());
        let bytes =
            is_file.and_then(|is_file| if is_file { fs::read(path) } else { Err(io::Error::other("not a file")) });
        let bytes = bytes.map_err(|error| BakeError {
            path: Some(path.into()),
            problem: match error.kind() {
                io::ErrorKind::NotFound => BakeProblem::Missing,
                _ => BakeProblem::Unreadable(error),
            },
        })?;
        Self::from_file_bytes(bytes, path)
    }

    /// Opens anything that yields a bake's bytes, and always the same ones.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, BakeError> {
        Self::new(Bytes(Box::new(bytes)), None)
    }

    /// Like [`Bake::from_bytes`], with the name that errors should give: for a file that the caller chose to map.
    ///
    /// A mapped file must not change while the bake is in use. If another program shortens it, as `cp` over it does,
    /// the next read kills the process, with no error to catch. On Windows it cannot be replaced at all. So prefer
    /// [`Bake::read`] in a server.
    pub fn from_file_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static, path: &Path) -> Result<Self, BakeError> {
        Self::new(Bytes(Box::new(bytes)), Some(path.into()))
    }

    fn new(bytes: Bytes, path: Option<PathBuf>) -> Result<Self, BakeError> {
        match Reader::new(bytes) {
            Ok(reader) => Ok(Self { owner: Owner::new(), file: Arc::new(File { reader, path }) }),
            Err(error) => Err(BakeError { path, problem: error.into() }),
        }
    }

    /// The map that was baked.
    pub fn map(&self) -> MapId {
        self.reader().header().map
    }

    /// The size of a map that ends with the bake's last chunk.
    pub fn extent(&self) -> MapSize {
        self.reader().extent()
    }

    /// Decodes the chunk of one cell, to tell where and how it is damaged.
    pub fn check_chunk(&self, cell: Cell) -> Result<(), BakeError> {
        let read = self.reader().read(ChunkPos::of(cell), &mut Unpacker::default(), &mut Chunk::default());
        read.map(drop).map_err(|error| self.error(error.into()))
    }

    pub(crate) fn reader(&self) -> &Reader<Bytes> {
        &self.file.reader
    }

    pub(crate) fn use_for(&self, world: &Identity) -> Result<BakeUse, BakeError> {
        match self.reader().freshness(world) {
            Freshness::Fresh => Ok(BakeUse::LookupsAndSteps),
            Freshness::Unstamped => Ok(BakeUse::LookupsOnly),
            Freshness::Stale(differences) => Err(self.error(BakeProblem::Stale(differences))),
            Freshness::WrongMap(found) => Err(self.error(BakeProblem::WrongMap { expected: world.map, found })),
        }
    }

    fn error(&self, problem: BakeProblem) -> BakeError {
        BakeError { path: self.file.path.clone(), problem }
    }
}

impl fmt::Debug for Bake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bake")
            .field("path", &self.file.path)
            .field("header", self.reader().header())
            .finish_non_exhaustive()
    }
}
