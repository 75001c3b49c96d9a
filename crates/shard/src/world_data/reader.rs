//! What the readers of all kinds of file share: finding the files, the limits, maps by name, and what went wrong.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use swb_client::{
    MapDefinition,
    config::{JsonFile, Members, Span},
};
use swb_rules::MapId;
use walkdir::WalkDir;

use super::{
    DataError, DataNotice, FileLine, MapRef, WorldData,
    expansion::Era,
    forms::{List, MapName},
};

const MAX_FILES: u64 = 10_000;
const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_BYTES: u64 = 64 << 20;
/// Of teleporters, of spawners, of regions, of regions' boxes and of named places, each.
pub(super) const MAX_THINGS: usize = 200_000;

/// The server's code knows its first maps by their index, whatever the shard calls them.
pub(super) const STOCK_MAPS: [&str; 6] = ["Felucca", "Trammel", "Ilshenar", "Malas", "Tokuno", "TerMur"];

pub(super) struct Reader<'a> {
    pub data: WorldData,
    pub tally: Tally,
    /// Read when it is first needed.
    pub era: Option<Era>,
    maps: &'a [MapDefinition],
    files_read: u64,
    bytes_read: u64,
    /// Once a limit is met, no more files are read.
    is_past_limit: bool,
}

/// Counts of what was left out or is misread by the server. `Reader::finish` makes the notices from them.
#[derive(Default)]
pub(super) struct Tally {
    pub groups_without_id: usize,
    pub addons: usize,
    pub folders_on_request: Vec<String>,
    pub other_spawn_files: usize,
    pub never_placed: Vec<Arc<str>>,
    pub exports: Vec<Arc<str>>,
    pub maps_turned_off: BTreeSet<&'static str>,
    pub old_type_key: Occurrences<Arc<str>>,
    pub old_regions: Option<Arc<str>>,
    pub extension_case: Occurrences<Arc<str>>,
    pub key_case: Occurrences<swb_client::Notice>,
    pub spacing: Occurrences<FileLine>,
    pub heights_ignored: Occurrences<FileLine>,
    pub boxes_underground: Occurrences<FileLine>,
}

/// The first of something, and how many there were.
pub(super) struct Occurrences<T>(pub Option<(T, usize)>);

impl<T> Default for Occurrences<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Occurrences<T> {
    pub fn add(&mut self, occurrence: T) {
        self.0.get_or_insert((occurrence, 0)).1 += 1;
    }
}

/// A file that is about to be read.
pub(super) struct DataFile {
    pub path: PathBuf,
    pub name: Arc<str>,
}

impl DataFile {
    pub fn at(&self, line: u32) -> FileLine {
        FileLine { file: self.name.clone(), line }
    }

    pub fn fault(&self, line: u32, fault: impl Into<String>) -> DataError {
        DataError::Line { path: self.path.clone(), line, fault: fault.into() }
    }

    pub fn check_count(&self, count: usize, limit: usize, unit: &'static str) -> Result<(), DataError> {
        let past_limit = || DataError::PastLimit { path: self.path.clone(), limit: limit as u64, unit };
        if count <= limit { Ok(()) } else { Err(past_limit()) }
    }
}

impl<'a> Reader<'a> {
    pub fn new(folder: &Path, maps: &'a [MapDefinition]) -> Self {
        let data = WorldData { folder: folder.into(), ..WorldData::default() };
        Self { data, tally: Tally::default(), era: None, maps, files_read: 0, bytes_read: 0, is_past_limit: false }
    }

    pub fn finish(self) -> WorldData {
        let Self { mut data, tally, .. } = self;
        let Tally { groups_without_id, addons, folders_on_request, other_spawn_files, .. } = tally;
        let is_any_left_out = groups_without_id + addons + folders_on_request.len() + other_spawn_files > 0;
        let left_out = DataNotice::LeftOut { groups_without_id, addons, folders_on_request, other_spawn_files };
        let notices = [
            tally.key_case.0.map(|(first, count)| DataNotice::KeyCase { first, count }),
            tally.spacing.0.map(|(first, count)| DataNotice::Spacing { first, count }),
            tally.boxes_underground.0.map(|(first, count)| DataNotice::BoxUnderground { first, count }),
            tally.heights_ignored.0.map(|(first, count)| DataNotice::HeightsIgnored { first, count }),
            tally.extension_case.0.map(|(first, count)| DataNotice::ExtensionCase { first, count }),
            tally.old_type_key.0.map(|(first, count)| DataNotice::OldTypeKey { first, count }),
            tally.old_regions.map(|file| DataNotice::OldRegions { file }),
            (!tally.never_placed.is_empty()).then_some(DataNotice::NeverPlaced { files: tally.never_placed }),
            (!tally.exports.is_empty()).then_some(DataNotice::Exports { files: tally.exports }),
            (!tally.maps_turned_off.is_empty())
                .then(|| DataNotice::MapsTurnedOff { maps: tally.maps_turned_off.into_iter().collect() }),
            is_any_left_out.then_some(left_out),
        ];
        data.notices.extend(notices.into_iter().flatten());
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
                _ if paths.len() as u64 > MAX_FILES => {
                    self.fail(DataError::PastLimit { path: folder.into(), limit: MAX_FILES, unit: "files" });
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
        if self.data.errors.iter().all(|error| error.path() != path) {
            self.data.errors.push(DataError::Io { path: path.into(), cause });
        }
    }

    /// A path as a [`FileLine`] has it.
    pub fn name_of(&self, path: &Path) -> Arc<str> {
        let parts = path.strip_prefix(&self.data.folder).unwrap_or(path).iter();
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/").into()
    }

    /// Has `read` read a file, within the limits, and keeps its error.
    pub fn read_file(&mut self, path: PathBuf, read: impl FnOnce(&mut Self, &DataFile) -> Result<(), DataError>) {
        if self.is_past_limit {
            return;
        }
        self.data.paths.push(path.clone());
        let file = DataFile { name: self.name_of(&path), path };
        if let Err(error) = self.admit(&file).and_then(|()| read(self, &file)) {
            self.fail(error);
        }
    }

    fn admit(&mut self, file: &DataFile) -> Result<(), DataError> {
        let unreadable = |cause| DataError::Io { path: file.path.clone(), cause };
        let metadata = fs::metadata(&file.path).map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(unreadable(io::Error::other("it is not a file")));
        }
        if metadata.len() > MAX_FILE_BYTES {
            return Err(DataError::TooLong { path: file.path.clone() });
        }
        self.bytes_read += metadata.len();
        self.files_read += 1;
        file.check_count(self.files_read as usize, MAX_FILES as usize, "files")?;
        file.check_count(self.bytes_read as usize, MAX_BYTES as usize, "bytes")
    }

    fn fail(&mut self, error: DataError) {
        self.is_past_limit |= matches!(error, DataError::PastLimit { .. });
        self.data.errors.push(error);
    }

    /// Reads a file that is a list of objects, and has `convert` turn each into a thing. `present` is the number of such
    /// things that other files have given.
    pub fn entries<T>(
        &mut self,
        file: &DataFile,
        (present, unit): (usize, &'static str),
        mut convert: impl FnMut(&mut Self, &JsonFile, FileLine, Span) -> Result<T, DataError>,
    ) -> Result<Vec<T>, DataError> {
        let json = JsonFile::read(&file.path)?;
        let List(spans) = json.value(json.root())?;
        file.check_count(present + spans.len(), MAX_THINGS, unit)?;
        spans.into_iter().map(|span| convert(self, &json, file.at(json.line(span)), span)).collect()
    }

    pub fn object<M: Members>(&mut self, json: &JsonFile, span: Span) -> Result<M, DataError> {
        let mut notices = Vec::new();
        let members = json.object(span, &mut notices)?;
        for notice in notices {
            self.tally.key_case.add(notice);
        }
        Ok(members)
    }

    /// A map by its index, or by its name in any letter case.
    pub fn map(&self, MapName(text): &MapName) -> MapRef {
        let (text, index) = (text.trim(), text.trim().parse().ok());
        let found = self.maps.iter().find(|map| Some(map.index) == index || map.name.eq_ignore_ascii_case(text));
        found.map_or_else(|| MapRef::Unknown(shortened(text).into()), |map| MapRef::Known(MapId(map.index)))
    }

    /// The map that a folder or a file is named for.
    pub fn map_named(&self, name: &str) -> Option<MapId> {
        let by_name = self.maps.iter().find(|map| map.name.eq_ignore_ascii_case(name));
        let stock_index = STOCK_MAPS.iter().position(|stock| stock.eq_ignore_ascii_case(name));
        by_name.or(self.maps.iter().find(|map| Some(map.index as usize) == stock_index)).map(|map| MapId(map.index))
    }
}

fn is_hidden(path: &Path) -> bool {
    file_name(path).starts_with('.')
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether it has this extension in any letter case, and is no folder.
pub(super) fn is_file_of(extension: &str, path: &Path) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)) && !path.is_dir()
}

/// Text from a file, cut to a length that suits a message.
pub(super) fn shortened(text: &str) -> String {
    text.chars().take(60).collect()
}
