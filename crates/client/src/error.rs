//! Why client files cannot be used.

use std::{
    io,
    path::{Path, PathBuf},
};

use swb_rules::MapSize;

/// A file or a folder that cannot be used. The message names the place and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
#[non_exhaustive]
pub struct Error {
    /// The file or folder; just a name when it was not found.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: Problem,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Problem {
    #[error("cannot be read ({0}); check that it is there, and that this user may read it")]
    Io(io::Error),
    #[error("not found in {}; name the folder that holds the client's files", list(searched))]
    Missing { searched: Vec<PathBuf> },
    #[error("{what} is {found}, past the limit of {limit}; no real client comes near that, so restore the file")]
    PastLimit { what: String, limit: u64, found: u64 },
    #[error(
        "has {0} bytes, and a whole tile table has 1036288, 1644544 or 3188736; \
         it is probably cut short, so copy it from the client again"
    )]
    TileTableLength(u64),
    #[error("{place}: {fault}; copy the file from the client again, or unpack it to a .mul")]
    Archive { place: String, fault: EntryFault },
    #[error("multi {id} runs past the end of the file; copy multi.idx and multi.mul from the client again")]
    MultiCutShort { id: usize },
    #[error("holds {blocks} blocks, {}; give the map's size{}", unfit(*stock), suggest(fitting))]
    UnknownSize { blocks: usize, stock: Option<MapSize>, fitting: Vec<MapSize> },
    #[error("changed while it was being read; try again when nothing is writing to it")]
    Changed,
    #[error("{0}; correct the file")]
    Text(String),
    #[error("does not exist, as before a server's first boot; boot the server once")]
    NotBooted,
    #[error("none of its client folders exists ({}); correct dataDirectories", tried_folders(tried))]
    NoClientFolder { tried: Vec<PathBuf> },
}

/// What is wrong with a part of a UOP archive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum EntryFault {
    #[error("this is not a UOP archive")]
    NotAnArchive,
    #[error("runs past the end of the file, which is cut short")]
    CutShort,
    #[error("the chain of tables loops back to it")]
    Loop,
    #[error("is packed by the unknown method {0}")]
    UnknownMethod(u16),
    #[error("is compressed, and the server reads only map archives that are not")]
    Compressed,
    #[error("is missing")]
    Missing,
    #[error("does not inflate to its stated size")]
    BadStream,
    #[error("ends before its last part")]
    EndsEarly,
}

impl Problem {
    pub(crate) fn in_file(self, path: &Path) -> Error {
        Error { path: path.to_owned(), problem: self }
    }

    pub(crate) fn unless_within(limit: u64, found: u64, what: impl FnOnce() -> String) -> Result<(), Self> {
        if found <= limit { Ok(()) } else { Err(Self::PastLimit { what: what(), limit, found }) }
    }
}

impl EntryFault {
    pub(crate) fn at(self, place: impl Into<String>) -> Problem {
        Problem::Archive { place: place.into(), fault: self }
    }
}

fn list(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
}

fn tried_folders(tried: &[PathBuf]) -> String {
    if tried.is_empty() { "it lists none".into() } else { format!("tried {}", list(tried)) }
}

fn unfit(stock: Option<MapSize>) -> String {
    stock.map_or("and no file states its own size".into(), |size| {
        format!("and the stock size of {size} takes {}", size.block_count())
    })
}

fn suggest(sizes: &[MapSize]) -> String {
    match sizes.iter().map(MapSize::to_string).collect::<Vec<_>>() {
        sizes if sizes.is_empty() => String::new(),
        sizes => format!(" (these fit: {})", sizes.join(", ")),
    }
}
