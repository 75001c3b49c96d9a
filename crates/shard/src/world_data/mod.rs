//! What a shard adds to its maps from the text files under `Data/`: decoration, teleporters, spawners, regions and named
//! places. `formats/world-data.md` in the repository describes the files.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # swb_sample::write_island_shard(folder.path())?;
//! let shard = swb_shard::Shard::open(&folder)?;
//! let data = shard.world_data();
//! for error in &data.errors {
//!     eprintln!("{error}");
//! }
//! let mut world = shard.world("Sample")?;
//! data.decorate(&mut world)?;
//! for spawner in data.spawners.iter().filter(|spawner| spawner.map.is(world.map())) {
//!     println!("{}: {} at {}", spawner.source, spawner.entries.join(", "), spawner.position);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod decoration;
mod expansion;
mod forms;
mod places;
mod reader;
mod regions;
mod remarks;
mod spawn_files;
mod spawners;
mod teleporters;
mod things;

use std::path::PathBuf;

use swb_rules::{Cell, Tile};
use swb_runtime::{Serial, World};

use self::reader::Reader;
pub use self::{
    remarks::{DataError, DataNotice},
    things::{Bounds, Decoration, FileLine, MapRef, NamedPlace, Region, SpawnArea, Spawner, Teleporter, Trigger},
};
use crate::Shard;

/// Decoration has the serials from here up: above all of a server's own, and far below those of a scene file.
const FIRST_SERIAL: u32 = 0x8000_0000;

/// A shard's world data, for all its maps. Each list is in the order in which its files are read.
///
/// The default is that of client files with no shard: nothing.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct WorldData {
    /// The shard's folder, from which every [`FileLine`] starts.
    pub folder: PathBuf,
    /// Every item that ends up on a map, teleporters among them.
    pub decoration: Vec<Decoration>,
    /// Every teleporter that the files describe, one for each way. Those that others replace are here too.
    pub teleporters: Vec<Teleporter>,
    /// Every spawner of the shard's era, those of the decoration first. Those that others replace are here too.
    pub spawners: Vec<Spawner>,
    /// The spawners that nothing imports, such as those of maps that are turned off, and the copies from `[ExportSpawners`.
    pub unused_spawners: Vec<Spawner>,
    /// Every region of the shard's expansion.
    pub regions: Vec<Region>,
    /// The places of the staff's `[go` menu.
    pub places: Vec<NamedPlace>,
    /// Every file that was read and every folder that was listed. The data is out of date when one of them changes.
    pub paths: Vec<PathBuf>,
    /// The files that could not be read, or not in full. All the others were read.
    pub errors: Vec<DataError>,
    /// What could not be taken into account, and what the server reads in another way than it looks.
    pub notices: Vec<DataNotice>,
}

impl Shard {
    /// Reads all the world data. With no ModernUO folder there is none.
    pub fn world_data(&self) -> WorldData {
        self.read_data(|reader| {
            reader.read_items();
            let regions_are_known = reader.read_regions();
            reader.read_spawners(regions_are_known);
            reader.read_places();
        })
    }

    /// Reads only the decoration and the teleporters, which is all that [`WorldData::decorate`] needs.
    pub fn decoration(&self) -> WorldData {
        self.read_data(Reader::read_items)
    }

    fn read_data<'a>(&'a self, read: impl FnOnce(&mut Reader<'a>)) -> WorldData {
        let Some(folder) = &self.choices().folder else { return WorldData::default() };
        let mut reader = Reader::new(folder, self.defined_maps());
        read(&mut reader);
        reader.finish()
    }
}

impl WorldData {
    /// Puts the items of a world's map into its scene. Do it once, and before adding a scene file.
    ///
    /// An error names the first item that the scene refused. All that it did not refuse are placed.
    pub fn decorate(&self, world: &mut World) -> Result<(), DataError> {
        let (map, mut result) = (world.map(), Ok(()));
        for (decoration, serial) in self.decoration.iter().zip(FIRST_SERIAL..).filter(|(it, _)| it.map == map) {
            if let (Err(cause), Ok(())) = (world.scene_mut().add_item(Serial(serial), decoration.item), &result) {
                let FileLine { file, line } = &decoration.source;
                result = Err(DataError::NotPlaced { path: self.folder.join(&**file), line: *line, cause });
            }
        }
        result
    }

    /// The decoration on a cell of a world that this data has decorated.
    pub fn decoration_at<'a>(&'a self, world: &World, cell: Cell) -> impl Iterator<Item = &'a Decoration> {
        let number = |(serial, _): (Serial, _)| serial.0.checked_sub(FIRST_SERIAL);
        world.scene().items_at(cell).filter_map(number).filter_map(|number| self.decoration.get(number as usize))
    }

    /// The decoration that a tile of such a cell comes from, if it is not the map's own or a scene's.
    pub fn decoration_of(&self, world: &World, cell: Cell, tile: Tile) -> Option<&Decoration> {
        self.decoration_at(world, cell).find(|decoration| decoration.item.tile(world.tiles()) == tile)
    }
}
