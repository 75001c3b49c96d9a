//! Reads the world data under `Data/`. Each kind of file has a module, which adds its methods to the `Reader`.

mod decoration;
mod forms;
mod places;
mod reader;
mod regions;
mod spawners;
mod tally;
mod teleporters;

use std::path::Path;

use swb_client::MapDefinition;
use swb_files::Notice;

use crate::world_data::WorldData;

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
