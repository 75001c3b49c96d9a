//! What the readers of all kinds of file share: finding the files, the limits, the era, maps by name, and what went wrong.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use swb_client::MapDefinition;
use swb_files::{FileError, FileProblem, JsonFile, MAX_TEXT_BYTES, Node, Notice, NoticeKind, shortened};
use swb_rules::MapId;
use walkdir::WalkDir;

use super::{
    forms::{Era, Expansion},
    tally::Tally,
};
use crate::{
    server::{
        layout::{CONFIGURATION, SETTINGS_NAME, has_extension},
        stock::MAP_NAMES,
    },
    world_data::{DataSource, FileLine, MapRef, ThingSource, WorldData},
};

pub(super) const MAX_FILES: usize = 10_000;
const MAX_BYTES: usize = 64 << 20;
/// Of teleporters, of spawners, of regions, of regions' boxes and of named places, each.
pub(super) const MAX_THINGS: usize = 200_000;

pub(super) struct Reader<'a> {
    pub data: WorldData,
    pub tally: Tally,
    /// Read when it is first needed.
    era: Option<Era>,
    maps: &'a [MapDefinition],
    files_read: usize,
    bytes_read: usize,
    /// Once a limit is met, no more files are read.
    is_past_limit: bool,
}

/// A file that is about to be read.
pub(super) struct DataFile {
    pub path: PathBuf,
    pub name: Arc<str>,
}

impl DataFile {
    pub fn at(&self, line: u32) -> ThingSource {
        ThingSource::File(FileLine { file: self.name.clone(), line })
    }

    pub fn fault(&self, line: u32, fault: impl Into<String>) -> FileError {
        FileError::on_line(&self.path, line, fault.into())
    }

    pub fn check_count(&self, count: usize, limit: usize, unit: &'static str) -> Result<(), FileError> {
        if count <= limit { Ok(()) } else { Err(past_limit(&self.path, limit, unit)) }
    }
}

fn past_limit(path: &Path, limit: usize, unit: &str) -> FileError {
    let remedy = "move what the server does not use out of Data";
    FileProblem::PastLimit(format!("the shard's data is past the limit of {limit} {unit} here; {remedy}")).in_file(path)
}

impl<'a> Reader<'a> {
    pub fn new(folder: &Path, maps: &'a [MapDefinition]) -> Self {
        let data = WorldData { source: DataSource::Files, folder: folder.into(), ..WorldData::default() };
        Self { data, tally: Tally::default(), era: None, maps, files_read: 0, bytes_read: 0, is_past_limit: false }
    }

    pub fn finish(self, notices: &mut Vec<Notice>) -> WorldData {
        let Self { mut data, tally, .. } = self;
        notices.extend(tally.into_notices().map(|notice| notice.of_kind(NoticeKind::WorldData)));
        data.paths.sort();
        data.paths.dedup();
        data
    }

    /// The file or folder of this name in one of the shard's folders. As on Windows, letter case does not count.
    pub fn find(&mut self, folder: &str, name: &str) -> Option<PathBuf> {
        let is_absent = |path: &Path| path.symlink_metadata().is_err_and(|it| it.kind() == io::ErrorKind::NotFound);
        let folder = Some(self.data.folder.join(folder)).filter(|folder| !is_absent(folder))?;
        let mut listed = self.list(&folder, 1);
        listed.retain(|path| file_name(path).eq_ignore_ascii_case(name));
        listed.into_iter().min_by_key(|path| file_name(path) != name)
    }

    /// The files and folders in a folder, down to a depth, in order of name. Hidden ones are left out: they are an
    /// editor's or a system's. Broken links are among them, since only the caller knows whether one matters.
    pub fn list(&mut self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        self.data.paths.push(folder.into());
        if let Err(cause) = fs::read_dir(folder) {
            self.cannot_read(folder, cause);
            return Vec::new();
        }
        let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true);
        let walk = walk.sort_by_key(|entry| (entry.file_name().to_ascii_lowercase(), entry.file_name().to_owned()));
        let mut paths = Vec::new();
        for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry.path())) {
            match entry {
                _ if paths.len() > MAX_FILES => {
                    self.fail(past_limit(folder, MAX_FILES, "files"));
                    return Vec::new();
                }
                Ok(entry) => {
                    if entry.file_type().is_dir() && entry.depth() < depth {
                        self.data.paths.push(entry.path().into());
                    }
                    paths.push(entry.into_path());
                }
                Err(error) => match error.path().unwrap_or(folder).to_owned() {
                    path if is_hidden(&path) => {}
                    path if path.is_symlink() && !path.exists() => paths.push(path),
                    // Without a cause it is a link back to a folder that is being listed already.
                    path => error.into_io_error().into_iter().for_each(|cause| self.cannot_read(&path, cause)),
                },
            }
        }
        paths
    }

    /// Whether a listed name leads to something. If not it is an error, since it may stand for a whole folder of data.
    pub fn can_reach(&mut self, path: &Path) -> bool {
        fs::metadata(path).map_err(|cause| self.cannot_read(path, cause)).is_ok()
    }

    /// A folder is reported once, however often it is looked into.
    fn cannot_read(&mut self, path: &Path, cause: io::Error) {
        if self.data.errors.iter().all(|error| error.path != path) {
            self.data.errors.push(FileProblem::Io(cause).in_file(path));
        }
    }

    /// A path as a [`FileLine`] has it.
    pub fn name_of(&self, path: &Path) -> Arc<str> {
        name_in(&self.data.folder, path)
    }

    /// Has `read` read a file, within the limits, and keeps its error.
    pub fn read_file(&mut self, path: PathBuf, read: impl FnOnce(&mut Self, &DataFile) -> Result<(), FileError>) {
        if self.is_past_limit {
            return;
        }
        self.data.paths.push(path.clone());
        let file = DataFile { name: self.name_of(&path), path };
        if let Err(error) = self.admit(&file).and_then(|()| read(self, &file)) {
            self.fail(error);
        }
    }

    fn admit(&mut self, file: &DataFile) -> Result<(), FileError> {
        let unreadable = |cause| FileProblem::Io(cause).in_file(&file.path);
        let metadata = fs::metadata(&file.path).map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(unreadable(io::Error::other("it is not a file")));
        }
        if metadata.len() > MAX_TEXT_BYTES {
            return Err(
                FileProblem::Content("is past the limit of 16 MiB for one file; split it".into()).in_file(&file.path)
            );
        }
        self.bytes_read += metadata.len() as usize;
        self.files_read += 1;
        file.check_count(self.files_read, MAX_FILES, "files")?;
        file.check_count(self.bytes_read, MAX_BYTES, "bytes")
    }

    fn fail(&mut self, error: FileError) {
        self.is_past_limit |= matches!(error.problem, FileProblem::PastLimit(_));
        self.data.errors.push(error);
    }

    /// Reads a file that is a list of objects, and has `convert` turn each into a thing. `present` is the number of such
    /// things that other files have given.
    pub fn entries<T>(
        &mut self,
        file: &DataFile,
        (present, unit): (usize, &'static str),
        mut convert: impl FnMut(&mut Self, ThingSource, Node<'_>) -> Result<T, FileError>,
    ) -> Result<Vec<T>, FileError> {
        let json = JsonFile::read(&file.path)?;
        let entries = json.root().entries()?;
        file.check_count(present + entries.len(), MAX_THINGS, unit)?;
        entries.into_iter().map(|entry| convert(self, file.at(entry.line()), entry)).collect()
    }

    /// [`Node::object`], with one notice for all the keys in another letter case.
    pub fn object<'j, const N: usize>(
        &mut self,
        node: Node<'j>,
        expected: &str,
        keys: [&str; N],
    ) -> Result<[Node<'j>; N], FileError> {
        let mut notices = Vec::new();
        let values = node.object(expected, keys, &mut notices)?;
        for notice in notices {
            self.tally.key_case.add(notice);
        }
        Ok(values)
    }

    /// The latest expansion with every map, unless `Configuration/expansion.json` says otherwise.
    pub fn era(&mut self) -> Era {
        if let Some(era) = self.era {
            return era;
        }
        let mut era = Era { expansion: Expansion::LATEST, has_map: [true; _] };
        if let Some(path) = self.find(CONFIGURATION, "expansion.json") {
            self.read_file(path, |reader, file| {
                let json = JsonFile::read(&file.path)?;
                let [id, maps] = reader.object(json.root(), r#"an object with "Id""#, ["Id", "MapSelectionFlags"])?;
                let expansion = Expansion::read(id)?.unwrap_or_default();
                let maps: Option<HashMap<String, bool>> = maps.or_default()?;
                let is_chosen = |name| maps.as_ref().is_none_or(|maps| maps.get(name) == Some(&true));
                let has_map = |name| is_chosen(name) && (name != "TerMur" || expansion >= Expansion::STYGIAN_ABYSS);
                era = Era { expansion, has_map: MAP_NAMES.map(has_map) };
                Ok(())
            });
        }
        *self.era.insert(era)
    }

    /// Whether `[Decorate` puts up the bounty boards. Unless a setting says, the early expansions have them.
    pub fn has_bounties(&mut self) -> bool {
        let mut setting: Option<String> = None;
        if let Some(path) = self.find(CONFIGURATION, SETTINGS_NAME) {
            self.read_file(path, |reader, file| {
                let json = JsonFile::read(&file.path)?;
                let [settings] = reader.object(json.root(), r#"an object with "settings""#, ["settings"])?;
                if let Some(settings) = settings.given() {
                    let [value] = reader.object(settings, "an object of settings", ["murderSystem.bountiesEnabled"])?;
                    setting = value.or_default()?;
                }
                Ok(())
            });
        }
        let setting = setting.and_then(|text| text.trim().to_ascii_lowercase().parse().ok());
        setting.unwrap_or_else(|| self.era().expansion < Expansion::LORD_BLACKTHORNS_REVENGE)
    }

    /// A map by its index, or by its name in any letter case.
    pub fn map(&self, text: &str) -> MapRef {
        let (text, index) = (text.trim(), text.trim().parse().ok());
        let found = self.maps.iter().find(|map| Some(map.index) == index || map.name.eq_ignore_ascii_case(text));
        found.map_or_else(|| MapRef::Unknown(shortened(text).into()), |map| MapRef::Known(MapId(map.index)))
    }

    /// The map that a folder or a file is named for.
    pub fn map_named(&self, name: &str) -> Option<MapId> {
        let by_name = self.maps.iter().find(|map| map.name.eq_ignore_ascii_case(name));
        let stock_index = MAP_NAMES.iter().position(|stock| stock.eq_ignore_ascii_case(name));
        by_name.or(self.maps.iter().find(|map| Some(map.index as usize) == stock_index)).map(|map| MapId(map.index))
    }
}

/// A path from a folder, with `/` between its parts.
pub(super) fn name_in(folder: &Path, path: &Path) -> Arc<str> {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/").into()
}

fn is_hidden(path: &Path) -> bool {
    file_name(path).starts_with('.')
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether it has this extension in any letter case, and is no folder.
pub(super) fn is_file_of(extension: &str, path: &Path) -> bool {
    has_extension(path, &[extension]) && !path.is_dir()
}
