//! Reads the world data under `Data/`. Each kind of file has a module, which adds its methods to the `Reader`.

mod decoration;
mod forms;
mod places;
mod reader;
mod regions;
mod spawners;
mod tally;
mod teleporters;

use std::{path::Path, sync::Arc, time::SystemTime};

use swb_client::MapDefinition;
use swb_files::Notice;

use walkdir::WalkDir;

use crate::{
    server::layout::{DATA, has_extension},
    world_data::WorldData,
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    /// The decoration and the teleporters.
    Items,
    All,
}

pub(crate) fn read(folder: &Path, maps: &[MapDefinition], wanted: Wanted, notices: &mut Vec<Notice>) -> WorldData {
    let mut reader = reader::Reader::new(folder, maps);
    reader.read_items();
    if wanted == Wanted::All {
        let regions_are_known = reader.read_regions();
        reader.read_spawners(regions_are_known);
        reader.read_places();
    }
    reader.finish(notices)
}

/// Reads only the named places, which no snapshot has.
pub(crate) fn read_places(folder: &Path, maps: &[MapDefinition], notices: &mut Vec<Notice>) -> WorldData {
    let mut reader = reader::Reader::new(folder, maps);
    reader.read_places();
    reader.finish(notices)
}

/// Of the files that seed the live world, the one that was saved last: when, and its path from the shard's folder.
pub(crate) fn newest_file(folder: &Path) -> Option<(SystemTime, Arc<str>)> {
    const SEEDS: [&str; 4] = ["Decoration", "Spawns", "teleporters.json", "regions.json"];
    let is_seed = |entry: &walkdir::DirEntry| match entry.depth() {
        1 => SEEDS.into_iter().any(|name| entry.file_name().eq_ignore_ascii_case(name)),
        _ => !entry.file_name().as_encoded_bytes().starts_with(b"."),
    };
    let walk = WalkDir::new(folder.join(DATA)).follow_links(true).into_iter().filter_entry(is_seed);
    let files = walk.take(reader::MAX_FILES).flatten().filter(|entry| has_extension(entry.path(), &["json", "cfg"]));
    let (time, path) = files.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.into_path()))).max()?;
    Some((time, reader::name_in(folder, &path)))
}
