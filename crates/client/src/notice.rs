//! What a user should know about files that could be used all the same.

use std::{fmt, path::PathBuf};

use swb_rules::{Cell, MapId, MapSize};

use crate::{
    ClientVersion,
    error::{escapes_in, shortened},
};

const REPACK: &str = "copy it from a client again, or unpack it to .mul files";

/// A choice that was made, or something suspicious that did not stop the work.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Notice {
    /// Two names in one folder differ only in letter case.
    SameName { used: PathBuf, ignored: PathBuf },
    /// Both forms of a map's land exist.
    ArchiveIgnored { used: PathBuf, ignored: PathBuf },
    /// The server may put an archive's entries in another order.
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
    /// A version of which the server loses one of the first three numbers.
    MalformedVersion { path: PathBuf, text: String },
    /// A setting that is neither true nor false.
    MalformedSetting { path: PathBuf, key: &'static str, text: String },
    /// A map definition whose index is not its id.
    IndexIsNotId { name: String, index: i64, id: i64 },
    /// A map definition that the server drops, or opens no bake for.
    ReservedIndex { path: PathBuf, name: String, index: i64 },
    /// A key that the server passes over, since it is in another letter case.
    KeyCase { path: PathBuf, found: String, expected: &'static str },
    /// A setting whose value is not in quotes.
    UnquotedSetting { path: PathBuf, key: &'static str },
    /// A file that is not read, though its name is close to one that would be.
    Misnamed { path: PathBuf, expected: &'static str },
    /// The only `client.exe` is in the folder that ClassicUO's settings name, where the server does not look for it.
    ProgramNotSearched { path: PathBuf },
    /// An archive of a version that the server refuses.
    ArchiveVersion { path: PathBuf, found: u32, expected: u32 },
    /// An archive whose header has a signature that the server refuses.
    ArchiveSignature { path: PathBuf },
    /// An archive with an entry that ends in the middle of a block.
    ArchiveSplitsBlocks { path: PathBuf },
    /// A land patch has fewer blocks than its list names.
    LandPatchCutShort { path: PathBuf, blocks: usize },
    /// A statics patch's index has fewer entries than its list.
    StaticsPatchIndexCutShort { path: PathBuf, entries: usize, listed: usize },
    /// A statics patch for a map that has no statics files.
    PatchWithoutStatics { path: PathBuf },
    /// The server's choice of size for the parts in `multi.mul` does not fit the file.
    MultiPartSize { path: PathBuf, part_bytes: usize },
    /// The parts in `multi.mul` are taken to have 12 bytes, with no version or setting to say so.
    MultiPartsGuessed { path: PathBuf },
    /// `MultiCollection.uop` has a design that is not compressed.
    MultisNotCompressed { path: PathBuf },
}

impl Notice {
    /// Whether the result may not be what the user wants. The rest only explain a choice.
    pub fn is_warning(&self) -> bool {
        match self {
            Self::FolderMissing { path } => escapes_in(path).is_some(),
            Self::ArchiveIgnored { .. }
            | Self::TrammelFromFelucca
            | Self::UnquotedSetting { .. }
            | Self::MultiPartsGuessed { .. } => false,
            _ => true,
        }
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
            | Self::MalformedSetting { path, .. }
            | Self::ReservedIndex { path, .. }
            | Self::KeyCase { path, .. }
            | Self::UnquotedSetting { path, .. }
            | Self::Misnamed { path, .. }
            | Self::ArchiveVersion { path, .. }
            | Self::LandPatchCutShort { path, .. }
            | Self::StaticsPatchIndexCutShort { path, .. }
            | Self::MultiPartSize { path, .. }
            | Self::ProgramNotSearched { path }
            | Self::ArchiveSignature { path }
            | Self::ArchiveSplitsBlocks { path }
            | Self::PatchWithoutStatics { path }
            | Self::MultiPartsGuessed { path }
            | Self::MultisNotCompressed { path } => Some(path),
            Self::NoStatics { .. } | Self::TrammelFromFelucca | Self::IndexIsNotId { .. } => None,
        }
    }
}

impl fmt::Display for Notice {
    #[allow(clippy::too_many_lines, reason = "it is a table with one message for each notice")]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = self.path() {
            write!(f, "{}: ", shortened(&path.to_string_lossy()))?;
        }
        match self {
            Self::SameName { used, .. } => {
                write!(f, "ignored for {}, whose name differs only in letter case; remove one of them", used.display())
            }
            Self::ArchiveIgnored { used, .. } => write!(f, "ignored, since the server prefers {}", used.display()),
            Self::ArchiveOrder { .. } => f.write_str(
                "the server orders the entries by their first four bytes, and here those do not rise, so it may \
                 scramble this map; unpack it to a .mul, or pack it with each block's number in its header",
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
                 if the server knows its version, give the same one",
            ),
            Self::TrammelFromFelucca => f.write_str("map 1 is read from map 0's files, as for clients before 6.0.0.0"),
            Self::FolderMissing { path } => {
                f.write_str("no such client folder here, so it is passed over")?;
                escapes_in(path).map_or(Ok(()), |escapes| write!(f, "; {escapes}"))
            }
            Self::MalformedVersion { text, .. } => write!(
                f,
                "{text:?} is not a client version, so the server takes it as {}, and that decides the patches and \
                 whether Trammel is read from Felucca's files; write one such as 7.0.102.3",
                ClientVersion::as_server_reads(text).0
            ),
            Self::MalformedSetting { key, text, .. } => {
                write!(f, "{key} is {text:?}, so its default is used; write \"True\" or \"False\"")
            }
            Self::IndexIsNotId { name, index, id } => write!(
                f,
                "map {name:?} has index {index} and id {id}, so it cannot have a bake of its own: \
                 the server gives it {id}.swb; make the two equal if its land differs"
            ),
            Self::ReservedIndex { name, index, .. } => write!(
                f,
                "map {name:?} has index {index}, so the server {}; give it an index and an id from 32 to 126",
                if *index == 127 { "takes it for its internal map, and opens no bake for it" } else { "drops it" }
            ),
            Self::KeyCase { found, expected, .. } => {
                write!(f, "the server passes over {found:?}, since letter case counts in a key; write {expected:?}")
            }
            Self::UnquotedSetting { key, .. } => {
                write!(f, "the value of {key} is not in quotes, so the server will not start; put it in quotes")
            }
            Self::Misnamed { expected, .. } => write!(f, "is not read; to have it used, rename it to {expected}"),
            Self::ProgramNotSearched { .. } => f.write_str(
                "the server does not look for client.exe in the folder that ClassicUO's settings name, so the client \
                 version is unknown; add that folder to dataDirectories, or set clientData.clientVersion",
            ),
            Self::ArchiveVersion { found, expected, .. } => write!(
                f,
                "is an archive of version {found}, and the server will not start unless it is of version {expected}; \
                 {REPACK}"
            ),
            Self::ArchiveSignature { .. } => {
                write!(f, "has another signature in its header than a client's, so the server will not start; {REPACK}")
            }
            Self::ArchiveSplitsBlocks { .. } => {
                write!(f, "has entries that end in the middle of a block, which the server will misread; {REPACK}")
            }
            Self::LandPatchCutShort { blocks, .. } => write!(
                f,
                "is too short for {blocks} block(s) that its list names; as on the server, what is missing is flat \
                 land at height 0, so restore the file"
            ),
            Self::StaticsPatchIndexCutShort { entries, listed, .. } => write!(
                f,
                "has {entries} entries for a list of {listed}, so the server will fail to load this map; restore the file"
            ),
            Self::PatchWithoutStatics { .. } => f.write_str(
                "this patch is not applied, since the server sees no statics at all on a map that lacks staidx or \
                 statics; add them to a client folder",
            ),
            Self::MultiPartSize { part_bytes, .. } => write!(
                f,
                "by the client version or its settings, the server reads parts of {part_bytes} bytes, which do not fit \
                 this file, so houses and boats are garbled, here as there; correct clientData.clientVersion, or set \
                 maps.enablePostHSMultiComponentFormat to \"{}\"",
                if *part_bytes == 16 { "False" } else { "True" }
            ),
            Self::MultiPartsGuessed { .. } => f.write_str(
                "its parts are read as 12 bytes each; a server that does not know its client version reads 16, and \
                 garbles houses and boats, so set clientData.clientVersion",
            ),
            Self::MultisNotCompressed { .. } => {
                write!(f, "has designs that are not compressed, which the server misreads; {REPACK}")
            }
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
