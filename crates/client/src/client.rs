//! A set of client folders, and the choice of files for each map.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use swb_rules::{Design, MapId, MapSize, MultiId};

use crate::{
    Access, ClientMap, ClientVersion, Corrections, Error, MapDefinition, Notice, Problem, definition,
    file::File,
    folders::Folders,
    index::{self, MAX_FILE_BYTES, MAX_SMALL_FILE_BYTES},
    land::LandFile,
    map::Tiles,
    multis,
    statics::StaticsFiles,
    tiledata,
};

const FIRST_WITHOUT_LAND_PATCHES: ClientVersion = ClientVersion::new(6, 0, 0, 0);
const FIRST_WITHOUT_STATICS_PATCHES: ClientVersion = ClientVersion::new(7, 0, 9, 0);
const FIRST_WITH_LONG_MULTI_PARTS: ClientVersion = ClientVersion::new(7, 0, 9, 0);
const TRAMMEL: MapId = MapId(1);

/// How the server is set up to read its files. A switch left at `None` follows the version.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The client's version. Without one, no patch applies.
    pub version: Option<ClientVersion>,
    /// Whether map 1 reads land and statics from file index 0.
    pub trammel_from_felucca: Option<bool>,
    /// Whether `mapdif` applies.
    pub land_patches: Option<bool>,
    /// Whether `stadif` applies.
    pub statics_patches: Option<bool>,
    /// Whether a part in `multi.mul` has 16 bytes, and not 12. With no version either, the file's lengths decide.
    pub long_multi_parts: Option<bool>,
    /// Changes to the tile table; the stock server's by default.
    pub corrections: Corrections,
    /// How to get at land and statics.
    pub access: Access,
}

impl Options {
    fn is_before(&self, version: ClientVersion) -> bool {
        self.version.is_some_and(|own| own < version)
    }
}

/// Client folders, with their tile table read.
pub struct Client {
    folders: Folders,
    options: Options,
    tiles: Arc<Tiles>,
}

impl Client {
    /// Lists the folders, which are searched in order, and reads the tile table.
    pub fn open(folders: &[PathBuf], options: Options, notices: &mut Vec<Notice>) -> Result<Self, Error> {
        let folders = Folders::list(folders)?;
        let file = File::open(&folders.require("tiledata.mul", notices)?, Access::Read, tiledata::MAX_BYTES)?;
        let table = tiledata::parse(&file, notices)?;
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
    pub fn map(&self, definition: &MapDefinition, notices: &mut Vec<Notice>) -> Result<ClientMap, Error> {
        let number = self.file_index(definition);
        if number != definition.file_index {
            notices.push(Notice::TrammelFromFelucca);
        }
        let mut land = LandFile::open(&self.find_land(number, notices)?, number, self.options.access, notices)?;
        let size = size_of(definition, &land, notices)?;
        let mut statics = self.statics(definition.id, number, notices)?;
        if let Some(index) = statics.index.as_ref().filter(|index| !index.is_empty()) {
            let (entries, blocks) = (index.len() / index::ENTRY_BYTES, size.block_count());
            if entries < blocks.min(land.block_count().saturating_sub(1)) {
                notices.push(Notice::ShortIndex { path: index.path.clone(), entries, blocks });
            }
        }

        let Options { land_patches, statics_patches, .. } = self.options;
        let wanted = land_patches.unwrap_or(self.options.is_before(FIRST_WITHOUT_LAND_PATCHES));
        if let Some(files) = self.patch(["mapdifl", "mapdif"], definition, land_patches, wanted, notices)? {
            land.patch(files, size.block_count(), notices);
        }
        let wanted = statics_patches.unwrap_or(self.options.is_before(FIRST_WITHOUT_STATICS_PATCHES));
        let stems = ["stadifl", "stadifi", "stadif"];
        if let Some(files) = self.patch(stems, definition, statics_patches, wanted, notices)? {
            statics.patch(files, size.block_count(), notices);
        }
        statics.check(size, notices)?;
        Ok(ClientMap::new(definition.id, size, Arc::clone(&self.tiles), land, statics))
    }

    /// Every design of a house or a boat.
    pub fn multis(&self, notices: &mut Vec<Notice>) -> Result<BTreeMap<MultiId, Arc<Design>>, Error> {
        let open = |path: PathBuf| File::open(&path, Access::Read, MAX_SMALL_FILE_BYTES);
        if let Some(path) = self.folders.find("MultiCollection.uop", notices) {
            return multis::from_archive(&open(path)?, notices);
        }
        let index = open(self.folders.require("multi.idx", notices)?)?;
        let data = open(self.folders.require("multi.mul", notices)?)?;
        let by_version = self.options.version.map(|version| version >= FIRST_WITH_LONG_MULTI_PARTS);
        multis::from_mul(&index, &data, self.options.long_multi_parts.or(by_version), notices)
    }

    fn file_index(&self, definition: &MapDefinition) -> u32 {
        let by_version = self.options.is_before(FIRST_WITHOUT_LAND_PATCHES);
        let shares = definition.id == TRAMMEL && self.options.trammel_from_felucca.unwrap_or(by_version);
        if shares { 0 } else { definition.file_index }
    }

    fn find_land(&self, number: u32, notices: &mut Vec<Notice>) -> Result<PathBuf, Error> {
        let names = [format!("map{number}.mul"), format!("map{number}LegacyMUL.uop")];
        match names.each_ref().map(|name| self.folders.find(name, notices)) {
            [Some(used), Some(ignored)] => {
                notices.push(Notice::ArchiveIgnored { used: used.clone(), ignored });
                Ok(used)
            }
            [mul, archive] => mul.or(archive).ok_or_else(|| self.folders.missing(&names.join(" or "))),
        }
    }

    fn statics(&self, map: MapId, number: u32, notices: &mut Vec<Notice>) -> Result<StaticsFiles, Error> {
        let mut open = |stem: &str| {
            let name = format!("{stem}{number}.mul");
            let path = self.folders.find(&name, notices);
            let file = path.map(|path| File::open(&path, self.options.access, MAX_FILE_BYTES)).transpose()?;
            Ok::<_, Error>((name, file))
        };
        let ((index_name, index), (data_name, data)) = (open("staidx")?, open("statics")?);
        if index.as_ref().is_none_or(|index| index.is_empty()) {
            notices.push(Notice::NoStatics { map, missing: index_name });
        } else if data.is_none() {
            notices.push(Notice::NoStatics { map, missing: data_name });
        }
        Ok(StaticsFiles::new(index, data))
    }

    /// A patch's files, its list first, if they are all there and the server would apply them.
    fn patch<const N: usize>(
        &self,
        stems: [&str; N],
        definition: &MapDefinition,
        switch: Option<bool>,
        wanted: bool,
        notices: &mut Vec<Notice>,
    ) -> Result<Option<[File; N]>, Error> {
        let find = |stem| self.folders.find(&format!("{stem}{}.mul", definition.file_index), notices);
        let Some(paths) = stems.into_iter().map(find).collect::<Option<Vec<_>>>() else { return Ok(None) };
        if self.options.version.is_none() {
            if switch != Some(false) && paths[0].metadata().is_ok_and(|list| list.len() > 0) {
                notices.push(Notice::PatchesWithoutVersion { path: paths[N - 1].clone() });
            }
            return Ok(None);
        }
        if !wanted {
            return Ok(None);
        }
        let files = paths.iter().map(|path| File::open(path, Access::Read, MAX_SMALL_FILE_BYTES));
        Ok(files.collect::<Result<Vec<_>, _>>()?.try_into().ok())
    }
}

fn size_of(map: &MapDefinition, land: &LandFile, notices: &mut Vec<Notice>) -> Result<MapSize, Error> {
    let blocks = land.block_count();
    let size = map.size.or_else(|| definition::recognised_size(map.id, blocks)).ok_or_else(|| {
        let (stock, fitting) = (definition::stock_size(map.id), definition::fitting_sizes(blocks));
        land.file.error(Problem::UnknownSize { blocks, stock, fitting })
    })?;
    if !definition::fits(size, blocks) {
        notices.push(Notice::LandLength { path: land.file.path.clone(), blocks, size });
    }
    Ok(size)
}
