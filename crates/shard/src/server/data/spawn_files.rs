//! Which of the files in `Data/Spawns` the server imports, and in what order.

use std::path::{Path, PathBuf};

use super::{
    forms::Expansion,
    reader::{Reader, is_file_of},
};
use crate::{
    server::{layout::DATA, stock::MAP_NAMES},
    world_data::{MapRef, Spawner},
};

/// A spawn file, and what its path says of it.
pub(super) struct SpawnFile {
    pub path: PathBuf,
    pub import: Import,
}

/// How a spawn file comes to be imported, if it does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Import {
    /// It is in `shared` or in the era's folder, which the admin menu imports a map at a time. If it is in a stock map's
    /// folder there, this is that map's index.
    Menu(Option<usize>),
    /// `[ExportSpawners` wrote it.
    Export,
    /// Its `.json` is not in lower case, so the server does not know the format.
    Misnamed,
    /// The owner imports it by name.
    Own,
}

impl Reader<'_> {
    /// Those of the shard's era first, and none of the other era.
    pub(super) fn spawn_files(&mut self) -> Vec<SpawnFile> {
        let Some(folder) = self.find(DATA, "Spawns") else { return Vec::new() };
        let is_late = self.era().expansion >= Expansion::STYGIAN_ABYSS;
        let (own_era, other_era) = if is_late { ("post-uoml", "uoml") } else { ("uoml", "post-uoml") };
        let has_part = |path: &Path, depth: usize, name: &str| {
            path.strip_prefix(&folder)
                .is_ok_and(|rest| rest.iter().nth(depth).is_some_and(|it| it.eq_ignore_ascii_case(name)))
        };
        let mut paths = self.list(&folder, usize::MAX);
        paths.retain(|path| !has_part(path, 0, other_era) && self.can_reach(path));
        paths.sort_by_key(|path| !has_part(path, 0, own_era));
        self.tally.other_spawn_files = paths.iter().filter(|it| is_file_of("xml", it) || is_file_of("map", it)).count();

        let file = |path: PathBuf| {
            let import = if path.extension().is_some_and(|extension| extension != "json") {
                Import::Misnamed
            } else if has_part(&path, 0, own_era) || has_part(&path, 0, "shared") {
                Import::Menu(MAP_NAMES.iter().position(|map| has_part(&path, 1, map)))
            } else if path.parent() == Some(&folder) && is_named_for_a_time(&path) {
                Import::Export
            } else {
                Import::Own
            };
            SpawnFile { path, import }
        };
        paths.into_iter().filter(|path| is_file_of("json", path)).map(file).collect()
    }

    /// Whether the server makes a spawner of such a file. A map that is turned off is kept for the notice.
    pub(super) fn is_imported(&mut self, spawner: &Spawner, import: Import) -> bool {
        let index = match (import, &spawner.map) {
            (Import::Export | Import::Misnamed, _) => return false,
            (Import::Menu(Some(index)), _) => index,
            (Import::Menu(None), MapRef::Known(map)) => map.0 as usize,
            _ => return true,
        };
        let is_off = self.era().has_map.get(index) == Some(&false);
        self.tally.maps_turned_off.extend(is_off.then(|| MAP_NAMES[index]));
        !is_off
    }
}

/// `2026-08-31-23-59-59.json`.
fn is_named_for_a_time(path: &Path) -> bool {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    name.split('-').map(str::len).eq([4, 2, 2, 2, 2, 2]) && name.bytes().all(|it| it == b'-' || it.is_ascii_digit())
}
