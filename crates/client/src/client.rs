//! A set of client folders, and the choice of files for each map.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use swb_files::{Access, FileBytes, FileError, FileProblem, Folders, Notice, NoticeKind};
use swb_rules::{Design, MapId, MapSize, MultiId, ServerRules};

use crate::{
    colours::{self, MapColours},
    corrections::Corrections,
    definition::MapDefinition,
    index::{self, MAX_FILE_BYTES, MAX_SMALL_FILE_BYTES},
    land::LandFile,
    map::{ClientMap, Tiles},
    multis,
    statics::StaticsFiles,
    tiledata,
};

const TRAMMEL: MapId = MapId(1);
const TILE_TABLE: &str = "tiledata.mul";

/// How a server is set up to read its files.
#[derive(Debug, Clone, Default)]
pub struct ClientOptions {
    /// Whether map 1 reads land and statics from file index 0.
    pub trammel_from_felucca: bool,
    /// Whether `mapdif` applies.
    pub land_patches: Patches,
    /// Whether `stadif` applies.
    pub statics_patches: Patches,
    /// Whether a part in `multi.mul` has 16 bytes, and not 12. With `None`, the file's lengths decide.
    pub long_multi_parts: Option<bool>,
    /// The sizes of land files that clients ship. A map that is given no size must have such a file, and then has the
    /// first size that is listed for it.
    pub known_sizes: &'static [(MapId, MapSize)],
    /// Changes to the tile table.
    pub corrections: Corrections,
    /// How to get at land and statics.
    pub access: Access,
    /// What notices call the server's setting for the client's version, and its switch for `long_multi_parts`.
    pub setting_names: [&'static str; 2],
    /// The rules that the tile table is given.
    pub rules: ServerRules,
    /// How the server's way with the files differs from the usual one.
    pub habits: Habits,
}

/// Ways of reading a client's files that only some servers have.
#[derive(Debug, Clone, Copy, Default)]
#[allow(clippy::struct_excessive_bools, reason = "a server may have any of them")]
pub struct Habits {
    /// Patches are named by the map's id, and not by its file index.
    pub names_patches_by_id: bool,
    /// `MultiCollection.uop` is passed over.
    pub ignores_multi_archive: bool,
    /// It takes the length of the header of a map archive's entry from that header, and not from the archive's table. An
    /// archive in which the two differ brings a warning.
    pub measures_entry_headers: bool,
    /// It finds a file only under its exact name. Another name brings a warning.
    pub minds_letter_case: bool,
}

/// What becomes of one kind of patch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Patches {
    /// They are left out.
    #[default]
    Off,
    /// They are applied.
    On,
    /// They are left out with a warning, since the client's version is not known.
    Unknown,
}

/// Client folders, with their tile table read.
pub struct Client {
    folders: Folders,
    options: ClientOptions,
    tiles: Arc<Tiles>,
}

impl Client {
    /// Lists the folders, which are searched in order, and reads the tile table.
    pub fn open(folders: &[PathBuf], options: ClientOptions, notices: &mut Vec<Notice>) -> Result<Self, FileError> {
        let folders = Folders::list(folders)?;
        let path = find(&folders, options.habits, TILE_TABLE, notices).ok_or_else(|| folders.missing(TILE_TABLE))?;
        let file = FileBytes::open_within(&path, Access::COPY, tiledata::MAX_BYTES)?;
        let table = tiledata::parse(&file, options.rules, notices)?;
        let tiles = Arc::new(Tiles::new(&file, table, &options.corrections));
        Ok(Self { folders, options, tiles })
    }

    /// The tile table, with the corrections applied.
    pub fn tiles(&self) -> &swb_rules::TileTable {
        &self.tiles.table
    }

    /// The tile table in use.
    pub fn tile_table_path(&self) -> &Path {
        &self.tiles.path
    }

    /// Whether the folders hold land for a map.
    pub fn has_map(&self, definition: &MapDefinition) -> bool {
        self.find_land(self.file_index(definition), &mut Vec::new()).is_ok()
    }

    /// Opens a map's files, and checks them against its size.
    pub fn map(&self, definition: &MapDefinition, notices: &mut Vec<Notice>) -> Result<ClientMap, FileError> {
        let number = self.file_index(definition);
        if number != definition.file_index {
            notices.push(Notice::remark("map 1 is read from map 0's files, as for clients before 6.0.0.0"));
        }
        let ClientOptions { access, habits, .. } = self.options;
        let mut land =
            LandFile::open(&self.find_land(number, notices)?, number, access, habits.measures_entry_headers, notices)?;
        let recognised = || recognise_size(definition.id, land.block_count(), self.options.known_sizes);
        let size = definition.size.map_or_else(recognised, Ok).map_err(|problem| land.file.error(problem))?;
        if !fits(size, land.block_count()) {
            notices.push(land.file.wrong_length(wrong_land_length(land.block_count(), size)));
        }
        let mut statics = self.statics(definition.id, number, notices)?;
        if let Some(index) = statics.index.as_ref().filter(|index| !index.is_empty()) {
            let (entries, blocks) = (index.len() / index::ENTRY_BYTES, size.block_count());
            if entries < blocks.min(land.block_count().saturating_sub(1)) {
                notices.push(index.wrong_length(format_args!(
                    "has {entries} entries for {blocks} blocks, and the rest have no statics; check the file and the size"
                )));
            }
        }

        let ClientOptions { land_patches, statics_patches, .. } = self.options;
        if let Some(files) = self.patch(["mapdifl", "mapdif"], definition, land_patches, notices)? {
            land.patch(files, size.block_count(), notices);
        }
        if let Some(files) = self.patch(["stadifl", "stadifi", "stadif"], definition, statics_patches, notices)? {
            statics.patch(files, size.block_count(), notices);
        }
        statics.check(size, notices)?;
        Ok(ClientMap::new(definition.id, size, Arc::clone(&self.tiles), land, statics))
    }

    /// Every design of a house or a boat.
    pub fn multis(&self, notices: &mut Vec<Notice>) -> Result<BTreeMap<MultiId, Arc<Design>>, FileError> {
        let open = |path: PathBuf| FileBytes::open_within(&path, Access::COPY, MAX_SMALL_FILE_BYTES);
        if !self.options.habits.ignores_multi_archive
            && let Some(path) = self.find("MultiCollection.uop", notices)
        {
            return multis::from_archive(&open(path)?, notices);
        }
        let index = open(self.folders.require("multi.idx", notices)?)?;
        let data = open(self.folders.require("multi.mul", notices)?)?;
        multis::from_mul(&index, &data, self.options.long_multi_parts, self.options.setting_names, notices)
    }

    /// The colours of the game's own map. A client may lack them, and a file that cannot be used only brings a warning.
    pub fn colours(&self, notices: &mut Vec<Notice>) -> Option<MapColours> {
        // No server reads it, so the letter case of its name never matters.
        let path = self.folders.find("radarcol.mul", notices)?;
        let file = FileBytes::open_within(&path, Access::COPY, colours::MAX_BYTES);
        let warn =
            |error| notices.push(Notice::warning(format_args!("{error} (the map is not in the game's colours)")));
        MapColours::parse(&file.map_err(warn).ok()?, self.tiles(), notices)
    }

    fn find(&self, name: &str, notices: &mut Vec<Notice>) -> Option<PathBuf> {
        find(&self.folders, self.options.habits, name, notices)
    }

    fn file_index(&self, definition: &MapDefinition) -> u32 {
        if definition.id == TRAMMEL && self.options.trammel_from_felucca { 0 } else { definition.file_index }
    }

    fn find_land(&self, number: u32, notices: &mut Vec<Notice>) -> Result<PathBuf, FileError> {
        let names = [format!("map{number}.mul"), format!("map{number}LegacyMUL.uop")];
        match names.each_ref().map(|name| self.find(name, notices)) {
            [Some(used), Some(ignored)] => {
                let text = format!("ignored, since the server prefers {}", used.display());
                notices.push(Notice::remark(text).about(&ignored));
                Ok(used)
            }
            [mul, archive] => mul.or(archive).ok_or_else(|| self.folders.missing(&names.join(" or "))),
        }
    }

    fn statics(&self, map: MapId, number: u32, notices: &mut Vec<Notice>) -> Result<StaticsFiles, FileError> {
        let mut open = |stem: &str| {
            let name = format!("{stem}{number}.mul");
            let path = self.find(&name, notices);
            let file =
                path.map(|path| FileBytes::open_within(&path, self.options.access, MAX_FILE_BYTES)).transpose()?;
            Ok::<_, FileError>((name, file))
        };
        let ((index_name, index), (data_name, data)) = (open("staidx")?, open("statics")?);
        let no_index = index.as_ref().is_none_or(|index| index.is_empty());
        if let Some(missing) = no_index.then_some(index_name).or(data.is_none().then_some(data_name)) {
            let warning = Notice::warning(format_args!(
                "MAP {map} HAS NO WALLS: {missing} is missing or empty, so creatures will walk through every \
                 building, tree and rock; add it to a client folder"
            ));
            notices.push(warning.of_kind(NoticeKind::NoStatics(missing)));
        }
        Ok(StaticsFiles::new(index, data))
    }

    /// A patch's files, its list first, if they are all there and the server would apply them.
    fn patch<const N: usize>(
        &self,
        stems: [&str; N],
        definition: &MapDefinition,
        patches: Patches,
        notices: &mut Vec<Notice>,
    ) -> Result<Option<[FileBytes; N]>, FileError> {
        let number = if self.options.habits.names_patches_by_id { definition.id.0 } else { definition.file_index };
        let find = |stem| self.folders.find(&format!("{stem}{number}.mul"), notices);
        let Some(paths) = stems.into_iter().map(find).collect::<Option<Vec<_>>>() else { return Ok(None) };
        if patches == Patches::Unknown && paths[0].metadata().is_ok_and(|list| list.len() > 0) {
            let text = "this patch is not applied, since the client version is unknown; \
                        if the server knows its version, give the same one";
            notices.push(Notice::warning(text).about(&paths[N - 1]).of_kind(NoticeKind::PatchesWithoutVersion));
        }
        if patches != Patches::On {
            return Ok(None);
        }
        let files = paths.iter().map(|path| FileBytes::open_within(path, Access::COPY, MAX_SMALL_FILE_BYTES));
        Ok(files.collect::<Result<Vec<_>, _>>()?.try_into().ok())
    }
}

fn find(folders: &Folders, habits: Habits, name: &str, notices: &mut Vec<Notice>) -> Option<PathBuf> {
    let path = folders.find(name, notices)?;
    if habits.minds_letter_case && !path.with_file_name(name).exists() {
        let text = format!("is read, but on this system the server would not find it; rename it to {name}");
        notices.push(Notice::warning(text).about(&path));
    }
    Some(path)
}

/// Archives often have one spare block at the end.
fn fits(size: MapSize, blocks: usize) -> bool {
    blocks == size.block_count() || blocks == size.block_count() + 1
}

/// The size of a map that was given none, by the number of blocks in its land file.
fn recognise_size(map: MapId, blocks: usize, known: &[(MapId, MapSize)]) -> Result<MapSize, FileProblem> {
    let own: Vec<_> = known.iter().filter(|&&(id, _)| id == map).map(|&(_, size)| size).collect();
    if own.iter().any(|&size| fits(size, blocks)) {
        return Ok(own[0]);
    }
    let unfit = own.first().map_or("and no file states its own size".into(), |size| {
        format!("and the stock size of {size} takes {}", size.block_count())
    });
    // Some sizes that so many blocks would fill: known ones first, then the squarest.
    let mut sizes: Vec<MapSize> = (1..=u16::MAX / 8)
        .filter_map(|rows| Some(MapSize::new(u16::try_from(blocks / usize::from(rows) * 8).ok()?, rows * 8)))
        .filter(|&size| size.width > 0 && fits(size, blocks))
        .collect();
    sizes.sort_by_key(|size| (known.iter().all(|it| it.1 != *size), size.width.abs_diff(size.height), size.height));
    let sizes: Vec<_> = sizes.iter().take(6).map(MapSize::to_string).collect();
    let fitting = if sizes.is_empty() { String::new() } else { format!(" (these fit: {})", sizes.join(", ")) };
    Err(FileProblem::UnknownSize(format!("holds {blocks} blocks, {unfit}; give the map's size{fitting}")))
}

/// The warning for a land file that has more or fewer blocks than its map.
fn wrong_land_length(blocks: usize, size: MapSize) -> String {
    let (rows, needed) = (usize::from(size.height / 8), size.block_count());
    let whole_columns = [blocks, blocks.saturating_sub(1)].into_iter().find(|n| rows > 0 && n % rows == 0);
    let own_size = whole_columns.map(|blocks| format!(" ({}x{})", blocks / rows * 8, size.height)).unwrap_or_default();
    let effect = if blocks < needed {
        "as on the server, the missing land is flat at height 0"
    } else {
        "the rest is ignored, and a wrong height scrambles the whole map, so check the size"
    };
    format!("holds {blocks} blocks{own_size} and the map is {size} ({needed} blocks); {effect}")
}
