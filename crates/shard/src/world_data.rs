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

use std::{fmt, ops::Range, path::PathBuf, sync::Arc};

use swb_files::FileError;
use swb_rules::{Area, Cell, ItemId, MapId, Position, Tile, TileTable};
use swb_runtime::{Item, Serial, World};

/// Decoration has the serials from here up: above all of a server's own, and far below those of a scene file.
const FIRST_SERIAL: u32 = 0x8000_0000;

/// A shard's world data, for all its maps. Each list is in the order in which its files are read.
///
/// The default is that of client files with no shard: nothing.
#[derive(Debug, Default)]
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
    pub regions: Vec<NamedRegion>,
    /// The places of the staff's `[go` menu.
    pub places: Vec<NamedPlace>,
    /// Every file that was read and every folder that was listed. The data is out of date when one of them changes.
    pub paths: Vec<PathBuf>,
    /// The files that could not be read, or not in full. All the others were read.
    pub errors: Vec<FileError>,
}

impl WorldData {
    /// Puts the items of a world's map into its scene. Do it once, and before adding a scene file.
    ///
    /// An error names the first item that the scene refused. All that it did not refuse are placed.
    pub fn decorate(&self, world: &mut World) -> Result<(), FileError> {
        let (map, mut result) = (world.map(), Ok(()));
        for (decoration, serial) in self.decoration.iter().zip(FIRST_SERIAL..).filter(|(it, _)| it.map == map) {
            if let (Err(cause), Ok(())) = (world.scene_mut().add_item(Serial(serial), decoration.item), &result) {
                let FileLine { file, line } = &decoration.source;
                result = Err(FileError::on_line(&self.folder.join(&**file), *line, cause.to_string()));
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

/// Where a thing is written. It displays as `Data/teleporters.json:12`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileLine {
    /// The path from the shard's folder, with `/` between its parts on every system.
    pub file: Arc<str>,
    /// The line, from 1. For an entry of a JSON file, that of its opening bracket.
    pub line: u32,
}

impl fmt::Display for FileLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// The map that a file names.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MapRef {
    /// A map of the shard, by its index, which is what [`World::map`] gives.
    Known(MapId),
    /// The name or number as it is written. It is empty if the file gives none.
    Unknown(Arc<str>),
}

impl MapRef {
    /// Whether it is the map with this index.
    pub fn is(&self, map: MapId) -> bool {
        *self == Self::Known(map)
    }
}

/// A box of cells and heights.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// The cells, which may be none, or off the map.
    pub area: Area,
    /// The heights. An empty range stands for its start alone, as in [`swb_rules::spawn::height`].
    pub heights: Range<i16>,
}

/// An item that the shard puts on a map.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decoration {
    /// The line with its place.
    pub source: FileLine,
    /// The server's class, such as `Static` or `MetalDoor`.
    pub type_name: Arc<str>,
    /// The index of its map.
    pub map: MapId,
    /// Its id and place.
    pub item: Item,
}

/// What makes a teleporter fire.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    /// A step that lands at about its height.
    Step,
    /// A word or a click.
    Other,
}

/// One way of a teleporter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Teleporter {
    /// Its entry, or in decoration the line with its place.
    pub source: FileLine,
    /// The server's class, such as `Teleporter` or `KeywordTeleporter`.
    pub type_name: Arc<str>,
    /// The item that it is.
    pub id: ItemId,
    /// What makes it fire.
    pub trigger: Trigger,
    /// The map that it is on.
    pub map: MapRef,
    /// Where it is.
    pub position: Position,
    /// The map that it leads to.
    pub destination_map: MapRef,
    /// Where it leads.
    pub destination: Position,
    /// The teleporter that takes its place, so that the server does not keep this one, as an index of
    /// [`WorldData::teleporters`].
    pub replaced_by: Option<usize>,
}

impl Teleporter {
    /// Whether a step onto its cell that lands at `z` fires it. One that answers a word or a click is taken to fire from
    /// any height.
    pub fn fires_at(&self, z: i16, tiles: &TileTable) -> bool {
        const REACH_UP: i32 = 15;
        let (feet, base) = (i32::from(z), i32::from(self.position.z));
        let top = base + i32::from(tiles.item(self.id).height);
        self.trigger != Trigger::Step || feet == base || (top > feet && feet + REACH_UP > base)
    }
}

/// What gives a spawner its bounds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SpawnArea {
    /// A `homeRange` of 0: it spawns on itself.
    Location,
    /// Its `homeRange`, or the 4 that stands for none. In decoration it can be 0: its own cell, at any height.
    HomeRange(u32),
    /// Its `spawnBounds`.
    SpawnBounds,
    /// The region of this name.
    Region(String),
    /// It names a region that its map does not have, or that takes no spawners, so it spawns on itself.
    UnknownRegion(String),
}

/// A spawner.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spawner {
    /// Its entry, or in decoration the line with its place.
    pub source: FileLine,
    /// The server's class, such as `Spawner` or `RegionSpawner`.
    pub type_name: String,
    /// Its `guid` as it is written, or nothing.
    pub guid: String,
    /// Its name, or nothing.
    pub name: String,
    /// The map that it is on.
    pub map: MapRef,
    /// Where it is.
    pub position: Position,
    /// The names of the creatures or items that it makes.
    pub entries: Vec<String>,
    /// What gives it its bounds.
    pub area: SpawnArea,
    /// Where it looks for places to put them.
    pub bounds: Arc<[Bounds]>,
    /// The later spawner that removes it, as an index of [`WorldData::spawners`]. That one
    /// has the same `guid`, or is of the same class and on the same cell.
    pub replaced_by: Option<usize>,
}

/// A named part of a map.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedRegion {
    /// Its entry.
    pub source: FileLine,
    /// The server's class, such as `TownRegion`.
    pub type_name: String,
    /// Its name, or nothing.
    pub name: String,
    /// The map that it is on.
    pub map: MapRef,
    /// Its boxes, which may overlap.
    pub bounds: Arc<[Bounds]>,
}

impl NamedRegion {
    /// The class of a region that names none.
    pub(crate) const PLAIN: &str = "Region";

    /// Whether a spawner can use it. That takes the server's `BaseRegion`, or a class made from it.
    pub fn takes_spawners(&self) -> bool {
        self.type_name != Self::PLAIN
    }
}

/// A place of the staff's `[go` menu.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedPlace {
    /// Its entry.
    pub source: FileLine,
    /// Its name.
    pub name: String,
    /// The names of the categories that it is in, the outermost first.
    pub categories: Arc<[Arc<str>]>,
    /// The index of its map.
    pub map: MapId,
    /// Where it is.
    pub position: Position,
}
