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
    #[source]
    pub problem: Problem,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Problem {
    #[error("cannot be read ({0}); check that it is there, and that this user may read it")]
    Io(#[source] io::Error),
    /// Only on Windows. `by` has the programs that it names.
    #[error("cannot be read while another program holds it, {}; close that", holders_in_words(by))]
    Held { by: Vec<String> },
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
    #[error("is a Git LFS pointer, and not the file itself; run `git lfs pull`, or in CI check out with LFS")]
    LfsPointer,
    #[error(
        "{}, so the server finds no entry named for map {expected} and sees flat land; \
         unpack it to map{expected}.mul, or pack it again for map {expected}",
        found.map_or("is not an archive of this map".into(), |found| format!("is a renamed archive of map {found}"))
    )]
    ArchiveOfAnotherMap { expected: u32, found: Option<u32> },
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
        #[cfg(windows)]
        if let Self::Io(error) = &self {
            use windows_sys::Win32::Foundation::{ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION};
            if let Some(ERROR_SHARING_VIOLATION | ERROR_LOCK_VIOLATION) = error.raw_os_error().map(i32::cast_unsigned) {
                return Self::Held { by: crate::holders::of(path) }.in_file(path);
            }
        }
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

fn holders_in_words(holders: &[String]) -> String {
    if holders.is_empty() { "such as a map editor or a client's patcher".into() } else { holders.join(" and ") }
}

/// Text from a file, with its middle left out if it is too long for a message.
pub(crate) fn shortened(text: &str) -> String {
    const HEAD_BYTES: usize = 100;
    const TAIL_BYTES: usize = 400;
    if text.len() <= HEAD_BYTES + TAIL_BYTES {
        return text.into();
    }
    let (head, tail) = (text.floor_char_boundary(HEAD_BYTES), text.ceil_char_boundary(text.len() - TAIL_BYTES));
    format!("{}...{}", &text[..head], &text[tail..])
}

/// Explains a path such as `"C:\temp\new"`, in which JSON has turned a backslash and a letter into a control character.
pub(crate) fn escapes_in(path: &Path) -> Option<String> {
    let text = path.to_string_lossy();
    let escapes = [('\t', r"\t"), ('\n', r"\n"), ('\r', r"\r"), ('\u{8}', r"\b"), ('\u{C}', r"\f")];
    let found: Vec<_> =
        escapes.into_iter().filter(|&(meant, _)| text.contains(meant)).map(|(_, as_typed)| as_typed).collect();
    let were = if found.len() == 1 { "was read as an escape" } else { "were read as escapes" };
    (!found.is_empty()).then(|| format!("{} {were}: in JSON, write each backslash twice", found.join(" and ")))
}

fn list(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
}

fn tried_folders(tried: &[PathBuf]) -> String {
    let explained = |path: &PathBuf| {
        let name = shortened(&path.to_string_lossy());
        escapes_in(path).map(|escapes| format!("{name}, in which {escapes}")).unwrap_or(name)
    };
    match tried.iter().map(explained).collect::<Vec<_>>() {
        names if names.is_empty() => "it lists none".into(),
        names => format!("tried {}", names.join(", ")),
    }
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
