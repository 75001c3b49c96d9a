//! An open shard, or set of client folders, and the choice of its maps.

use std::{
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use swb_bake::BakeOptions;
use swb_client::{Client, MapColours, MapDefinition};
use swb_files::{Access, Notice, Target};
use swb_format::BakeTime;
use swb_rules::{Design, Fingerprint, MapId, MapSize, MultiId, TileTable};

use crate::{
    BakeProgress, Choices, MapFiles, OpenError, Refreshed, Server, ShardError, ShardOptions,
    server::{layout, setup::Setup, stock},
};

/// A server's folder or client folders, with the tile table read. It holds no file open, and any thread can use it.
///
/// The folders are listed and the configuration is read once. To see later changes to them, open the shard again.
pub struct Shard {
    client: Client,
    choices: Choices,
    defined: Vec<MapDefinition>,
    /// The server, if it reads no bake and the caller has named no folder for them.
    pub(crate) without_bakes: Option<Server>,
    chosen: Chosen,
    access: Access,
    /// Whether the caller chose the corrections, which a snapshot's tile table then does not replace.
    pub(crate) has_given_corrections: bool,
    notices: Mutex<Vec<Notice>>,
}

impl ShardOptions {
    /// Reads the configuration and the tile table, and chooses the maps. No map's files are read yet.
    pub fn open(&self) -> Result<Shard, OpenError> {
        let mut notices = Vec::new();
        match Shard::new(self, &mut notices) {
            Ok(shard) => {
                shard.note(notices);
                Ok(shard)
            }
            Err(cause) => Err(OpenError { cause, notices }),
        }
    }

    /// Fails if there is no place for bakes: the server reads none, and no `bake_folder` is given. It needs no client files.
    pub fn check_bakes(&self) -> Result<(), ShardError> {
        // Any other fault is left to `open`, which also gives the notices that may explain it.
        let server =
            Setup::read(self, &mut Vec::new()).ok().and_then(|setup| self.server_without_bakes(&setup.choices));
        server.map_or(Ok(()), |server| Err(ShardError::ReadsNoBake(server)))
    }

    fn server_without_bakes(&self, choices: &Choices) -> Option<Server> {
        Some(choices.server).filter(|&server| server != Server::ModernUo && self.bake_folder.is_none())
    }

    /// Where the bake of the one chosen map belongs. It needs no client files.
    pub fn find_bake(&self) -> Result<PathBuf, ShardError> {
        self.check_bakes()?;
        let Setup { defined, choices: Choices { bake_folder: folder, .. }, .. } = Setup::read(self, &mut Vec::new())?;
        let chosen = choose_maps(self, &defined, |map| folder.join(map.bake_name()).is_file()).or_else(|error| {
            // With no bake at all, the caller learns more from the name of a file that is missing.
            if matches!(error, ShardError::NoMapFiles { .. }) {
                choose_maps(self, &defined, |_| true)
            } else {
                Err(error)
            }
        })?;
        Ok(folder.join(only_map(&chosen.with_files)?.bake_name()))
    }
}

impl Shard {
    /// Opens a server's folder as that server would. [`ShardOptions`] has the other ways.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, OpenError> {
        ShardOptions { folder: Some(folder.as_ref().into()), ..ShardOptions::default() }.open()
    }

    /// The server's folder, if `folder` or its `Distribution` is one.
    pub fn locate(folder: impl AsRef<Path>) -> Option<PathBuf> {
        layout::locate(folder.as_ref()).map(|(root, _)| root)
    }

    fn new(options: &ShardOptions, notices: &mut Vec<Notice>) -> Result<Self, ShardError> {
        let mut setup = Setup::read(options, notices)?;
        let client_options = setup.choose_client(options, notices)?;
        let Setup { mut choices, defined, has_given_corrections, .. } = setup;
        let client = Client::open(&choices.client_paths(), client_options, notices)?;
        choices.tile_table = client.tile_table_path().into();
        let chosen = choose_maps(options, &defined, |map| client.has_map(map))?;
        let (access, without_bakes) = (options.access, options.server_without_bakes(&choices));
        Ok(Self {
            client,
            choices,
            defined,
            without_bakes,
            chosen,
            access,
            has_given_corrections,
            notices: Mutex::default(),
        })
    }

    /// The folders, the version and the corrections in use, and where each came from.
    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    /// The warnings and remarks that have arisen since this was last called: from opening the shard, and from every call
    /// since, whether it succeeded or not.
    pub fn take_notices(&self) -> Vec<Notice> {
        std::mem::take(&mut self.notices())
    }

    /// The maps that the options named, or else every map that has files and can have a bake.
    pub fn maps(&self) -> &[MapDefinition] {
        &self.chosen.with_files
    }

    /// The maps that [`Shard::maps`] leaves out for want of a land file.
    pub fn maps_without_files(&self) -> &[MapDefinition] {
        &self.chosen.without_files
    }

    /// Every map that the shard defines, chosen or not; where nothing defines any, the stock ones.
    pub fn defined_maps(&self) -> &[MapDefinition] {
        &self.defined
    }

    /// Whether the client folders hold land for a map.
    pub fn has_files(&self, map: &MapDefinition) -> bool {
        self.client.has_map(map)
    }

    /// The chosen map, if there is just one.
    pub fn only_map(&self) -> Result<&MapDefinition, ShardError> {
        only_map(self.maps())
    }

    /// A map by its name, in any letter case, or by its number.
    pub fn map(&self, name_or_id: &str) -> Result<MapDefinition, ShardError> {
        let map = find_map(name_or_id, &self.defined)?;
        // The chosen one has the size that the options gave.
        Ok(self.maps().iter().find(|chosen| chosen.index == map.index).cloned().unwrap_or(map))
    }

    /// Reads a map's land and statics, to check or refresh its bake, or to [assemble](Shard::assemble) a world.
    pub fn map_files(&self, map: &MapDefinition) -> Result<MapFiles, ShardError> {
        let terrain = self.noting(|notices| self.client.map(map, notices))?;
        Ok(MapFiles {
            map: map.clone(),
            terrain: Arc::new(terrain),
            bake_path: self.bake_path(map),
            access: self.access,
        })
    }

    /// The hash of a map's files by which the server accepts a bake.
    pub fn fingerprint(&self, map: &MapDefinition) -> Result<Fingerprint, ShardError> {
        // The fingerprint does not cover the size, so a map needs none here.
        let sizeless = || self.client.map(&map.clone().with_size(MapSize::new(0, 0)), &mut Vec::new());
        let terrain = self.noting(|notices| self.client.map(map, notices));
        let terrain = terrain.or_else(|error| sizeless().map_err(|_| error))?;
        let fingerprint = terrain.identity().fingerprint;
        terrain.check_unchanged()?;
        Ok(fingerprint)
    }

    /// The tile table, with the corrections applied.
    pub fn tiles(&self) -> &TileTable {
        self.client.tiles()
    }

    /// Reads the design of every house and boat.
    pub fn designs(&self) -> Result<BTreeMap<MultiId, Arc<Design>>, ShardError> {
        Ok(self.noting(|notices| self.client.multis(notices))?)
    }

    /// Reads the colours of the game's own map. It is `None` if the client has none, or with a warning if they are damaged.
    pub fn map_colours(&self) -> Option<MapColours> {
        self.noting(|notices| self.client.colours(notices))
    }

    /// Where a map's bake belongs.
    pub fn bake_path(&self, map: &MapDefinition) -> PathBuf {
        self.choices.bake_folder.join(map.bake_name())
    }

    /// Bakes each of [`Shard::maps`] whose bake is missing or stale, on every core. It stops at the first error; to go on
    /// past one, call [`Shard::refresh_bake`] for each map.
    pub fn refresh_bakes(
        &self,
        progress: &(dyn Fn(&MapDefinition, BakeProgress) + Sync),
    ) -> Result<Vec<(MapDefinition, Refreshed)>, ShardError> {
        let refresh = |map: &MapDefinition| Ok((map.clone(), self.refresh_bake(map, &|step| progress(map, step))?));
        self.maps().iter().filter(|map| map.can_be_baked()).map(refresh).collect()
    }

    /// Bakes one map unless its bake is fresh. To choose the level of compression, call [`MapFiles::refresh_bake`].
    pub fn refresh_bake(
        &self,
        map: &MapDefinition,
        progress: &(dyn Fn(BakeProgress) + Sync),
    ) -> Result<Refreshed, ShardError> {
        if let Some(server) = self.without_bakes {
            return Err(ShardError::ReadsNoBake(server));
        }
        let now = std::time::SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs());
        let options =
            BakeOptions { time: BakeTime::from_unix_seconds(now).unwrap_or_default(), ..BakeOptions::default() };
        Target::sweep(&self.choices().bake_folder);
        self.map_files(map)?.refresh_bake(options, progress)
    }

    /// Every notice comes through here. One that is waiting already is left out, so the list stays short even if nobody
    /// takes from it.
    pub(crate) fn note(&self, new: impl IntoIterator<Item = Notice>) {
        let mut waiting = self.notices();
        for notice in new {
            if !waiting.contains(&notice) {
                waiting.push(notice);
            }
        }
    }

    /// Runs a reader, and keeps its notices whether or not it succeeds.
    pub(crate) fn noting<T>(&self, read: impl FnOnce(&mut Vec<Notice>) -> T) -> T {
        let mut notices = Vec::new();
        let result = read(&mut notices);
        self.note(notices);
        result
    }

    pub(crate) fn notices(&self) -> MutexGuard<'_, Vec<Notice>> {
        self.notices.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shard").field("choices", &self.choices).field("maps", &self.maps()).finish_non_exhaustive()
    }
}

struct Chosen {
    /// In order of index.
    with_files: Vec<MapDefinition>,
    /// Maps that were not asked for by name, and have no files.
    without_files: Vec<MapDefinition>,
}

fn choose_maps(
    options: &ShardOptions,
    defined: &[MapDefinition],
    has_files: impl Fn(&MapDefinition) -> bool,
) -> Result<Chosen, ShardError> {
    if defined.is_empty() {
        return Err(ShardError::NoMapDefined);
    }
    let (mut with_files, mut without_files) = (Vec::new(), Vec::new());
    if options.maps.is_empty() {
        // A map that cannot have a bake is most often a second copy of one that can, so it is a last resort.
        let has_bakeable = defined.iter().any(|map| map.can_be_baked() && has_files(map));
        let usual = defined.iter().filter(|map| map.can_be_baked() || !has_bakeable);
        (with_files, without_files) = usual.cloned().partition(&has_files);
    }
    for text in &options.maps {
        with_files.push(find_map(text, defined)?);
    }
    if with_files.is_empty() {
        return Err(ShardError::NoMapFiles { defined: defined.to_vec() });
    }
    with_files.sort_by_key(|map| map.index);
    with_files.dedup_by_key(|map| map.index);
    match (&mut with_files[..], options.size) {
        (_, None) => {}
        ([map], size) => map.size = size,
        _ => return Err(ShardError::SizeOfSeveralMaps { maps: with_files }),
    }
    Ok(Chosen { with_files, without_files })
}

/// A map by its index, its name or its id, in that order. Where no shard defines the maps, any number is a map that
/// reads the files of that number.
fn find_map(text: &str, defined: &[MapDefinition]) -> Result<MapDefinition, ShardError> {
    let number: Option<u32> = text.parse().ok();
    let named = || defined.iter().filter(|map| map.name.eq_ignore_ascii_case(text));
    let by_index = defined.iter().find(|map| Some(map.index) == number);
    let by_name = named().find(|map| map.can_be_baked()).or(named().next());
    let by_id = defined.iter().find(|map| Some(map.id.0) == number);
    let undefined = number.filter(|_| defined == stock::maps()).map(|number| MapDefinition::new(MapId(number)));
    let unknown = || ShardError::UnknownMap { text: text.chars().take(60).collect(), defined: defined.to_vec() };
    by_index.or(by_name).or(by_id).cloned().or(undefined).ok_or_else(unknown)
}

fn only_map(maps: &[MapDefinition]) -> Result<&MapDefinition, ShardError> {
    match maps {
        [map] => Ok(map),
        _ => Err(ShardError::SeveralMaps { maps: maps.to_vec() }),
    }
}
