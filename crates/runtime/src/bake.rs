//! An open `.swb` file.

use std::{
    error::Error,
    fmt, fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use swb_format::{BakeState, Chunk, ChunkPos, Entry, Reader, Unpacker};
use swb_rules::{Cell, Identity, MapId, MapSize};

use crate::cache_id::CacheId;

/// A bake whose header, index and stamp are sound. Opening decodes no chunk. Clones share the bytes, and any number of
/// threads can read them.
#[derive(Clone)]
pub struct Bake {
    pub(crate) id: CacheId,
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

/// Why a bake cannot be used.
#[derive(Debug)]
#[non_exhaustive]
pub struct BakeError {
    /// The file, unless the bake was given as bytes.
    pub path: Option<PathBuf>,
    /// What is wrong with it.
    pub problem: BakeState,
    /// Why the system cannot read it.
    cause: Option<io::Error>,
}

impl fmt::Display for BakeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.path.as_deref().unwrap_or(Path::new("the bake")).display())?;
        match &self.cause {
            Some(cause) => {
                write!(f, "cannot be read ({cause}); check that it is a file, and that this user may read it")
            }
            None => f.write_str(&self.problem.explain()),
        }
    }
}

impl Error for BakeError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        match &self.problem {
            BakeState::Unsound(error) => Some(error),
            _ => Some(self.cause.as_ref()?),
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
        let bytes = bytes.map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => BakeError { path: Some(path.into()), problem: BakeState::Missing, cause: None },
            _ => BakeError { path: Some(path.into()), problem: BakeState::Unreadable, cause: Some(cause) },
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
            Ok(reader) => Ok(Self { id: CacheId::new(), file: Arc::new(File { reader, path }) }),
            Err(error) => Err(BakeError { path, problem: error.into(), cause: None }),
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

    pub(crate) fn use_for(&self, world: &Identity) -> Result<BakeState, BakeError> {
        match self.reader().freshness(world) {
            usable @ (BakeState::Fresh | BakeState::Unstamped) => Ok(usable),
            problem => Err(self.error(problem)),
        }
    }

    fn error(&self, problem: BakeState) -> BakeError {
        BakeError { path: self.file.path.clone(), problem, cause: None }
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

/// What a bake holds for a position. It is not always what the live rule says: for that, see [`Query::steps`](crate::Query::steps).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    /// The stored entry. A swim entry has nothing for the walker.
    Hit(Entry),
    /// The steps must be worked out from the world itself.
    FallThrough(FallThrough),
}

/// Why a bake has no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FallThrough {
    /// The cell is not on the map.
    OffMap,
    /// A multi covers the cell or one of its neighbours.
    Multi,
    /// There is no bake, or it lacks the chunk.
    NotBaked,
    /// The chunk cannot be decoded; [`Bake::check_chunk`] tells why.
    Damaged,
    /// The cell has strata, and none is within 2 of the height.
    NoStratum,
    /// Neither the main entry nor a swim entry is within 2 of the height.
    WrongHeight,
}
