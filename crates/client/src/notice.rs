//! What a user should know about files that could be used all the same.

use std::{fmt, path::PathBuf};

use swb_rules::{Cell, MapId, MapSize};

/// A choice that was made, or something suspicious that did not stop the work.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Notice {
    /// Two names in one folder differ only in letter case.
    SameName { used: PathBuf, ignored: PathBuf },
    /// Both forms of a map's land exist.
    ArchiveIgnored { used: PathBuf, ignored: PathBuf },
    /// The server would put an archive's entries in another order.
    ArchiveOrder { path: PathBuf },
    /// A land file has more or fewer blocks than its map.
    LandLength { path: PathBuf, blocks: usize, size: MapSize },
    /// The tile table has bytes after its last entry.
    TileTableExcess { path: PathBuf, bytes: usize },
    /// A map has land and no statics.
    NoStatics { map: MapId, missing: String },
    /// A statics index has fewer entries than its map has blocks.
    ShortIndex { path: PathBuf, entries: usize, blocks: usize },
    /// Index entries run past the end of the statics.
    StaticsCutShort { path: PathBuf, first: Cell, blocks: usize },
    /// Entries of a patch list have no block to go with them, or lie outside the map.
    PatchEntriesUnused { path: PathBuf, entries: usize },
    /// Patch files exist, and nothing says whether the server applies them.
    PatchesWithoutVersion { path: PathBuf },
    /// Trammel is read from Felucca's files.
    TrammelFromFelucca,
    /// A configured client folder is not there.
    FolderMissing { path: PathBuf },
    /// A version that the server takes as 0.0.0.0.
    MalformedVersion { path: PathBuf, text: String },
    /// A setting that is neither true nor false.
    MalformedSetting { path: PathBuf, key: &'static str, text: String },
    /// A map definition whose index is not its id.
    IndexIsNotId { name: String, index: i64, id: i64 },
}

impl Notice {
    /// Whether the result may not be what the user wants. The rest only explain a choice.
    pub fn is_warning(&self) -> bool {
        !matches!(self, Self::ArchiveIgnored { .. } | Self::TrammelFromFelucca | Self::FolderMissing { .. })
    }

    fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::SameName { ignored: path, .. }
            | Self::ArchiveIgnored { ignored: path, .. }
            | Self::ArchiveOrder { path }
            | Self::LandLength { path, .. }
            | Self::TileTableExcess { path, .. }
            | Self::ShortIndex { path, .. }
            | Self::StaticsCutShort { path, .. }
            | Self::PatchEntriesUnused { path, .. }
            | Self::PatchesWithoutVersion { path }
            | Self::FolderMissing { path }
            | Self::MalformedVersion { path, .. }
            | Self::MalformedSetting { path, .. } => Some(path),
            Self::NoStatics { .. } | Self::TrammelFromFelucca | Self::IndexIsNotId { .. } => None,
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = self.path() {
            write!(f, "{}: ", path.display())?;
        }
        match self {
            Self::SameName { used, .. } => {
                write!(f, "ignored for {}, whose name differs only in letter case; remove one of them", used.display())
            }
            Self::ArchiveIgnored { used, .. } => write!(f, "ignored, since the server prefers {}", used.display()),
            Self::ArchiveOrder { .. } => f.write_str(
                "the entries' first bytes are not in the order of their names, so the server will misread this map; \
                 unpack it to a .mul",
            ),
            Self::LandLength { blocks, size, .. } => land_length(f, *blocks, *size),
            Self::TileTableExcess { bytes, .. } => write!(f, "{bytes} bytes after the last entry are ignored"),
            Self::NoStatics { map, missing } => write!(
                f,
                "MAP {map} HAS NO WALLS: {missing} is missing or empty, so creatures will walk through every \
                 building, tree and rock; add it to a client folder"
            ),
            Self::ShortIndex { entries, blocks, .. } => write!(
                f,
                "has {entries} entries for {blocks} blocks, and the rest have no statics; check the file and the size"
            ),
            Self::StaticsCutShort { first, blocks, .. } => write!(
                f,
                "ends inside the statics of {blocks} block(s), the first at map coordinates {first}; \
                 the whole statics that are there are used, but restore the file if you can"
            ),
            Self::PatchEntriesUnused { entries, .. } => {
                write!(f, "{entries} entries lie outside the map or have no data, and are left out; check the patch")
            }
            Self::PatchesWithoutVersion { .. } => f.write_str(
                "this patch is not applied, since the client version is unknown; \
                 if the server knows its version, give the same one with --client-version",
            ),
            Self::TrammelFromFelucca => f.write_str("map 1 is read from map 0's files, as for clients before 6.0.0.0"),
            Self::FolderMissing { .. } => f.write_str("no such client folder here, so it is passed over"),
            Self::MalformedVersion { text, .. } => write!(
                f,
                "{text:?} is not a client version, so the server takes it as 0.0.0.0, which turns on the patches \
                 and reads Trammel from Felucca's files; write one such as 7.0.102.3"
            ),
            Self::MalformedSetting { key, text, .. } => {
                write!(f, "{key} is {text:?}, so its default is used; write \"True\" or \"False\"")
            }
            Self::IndexIsNotId { name, index, id } => write!(
                f,
                "map {name:?} has index {index} and id {id}, so it cannot have a bake of its own: \
                 the server gives it {id}.swb; make the two equal if its land differs"
            ),
        }
    }
}

fn land_length(f: &mut fmt::Formatter<'_>, blocks: usize, size: MapSize) -> fmt::Result {
    let (rows, needed) = (usize::from(size.height / 8), size.block_count());
    write!(f, "holds {blocks} blocks")?;
    if let Some(columns) = [blocks, blocks.saturating_sub(1)].into_iter().find(|n| rows > 0 && n % rows == 0) {
        write!(f, " ({}x{})", columns / rows * 8, size.height)?;
    }
    write!(f, " and the map is {size} ({needed} blocks); ")?;
    f.write_str(if blocks < needed {
        "as on the server, the missing land is flat at height 0"
    } else {
        "the rest is ignored, and a wrong height scrambles the whole map, so check the size"
    })
}
