//! What is on a shard's maps: items, houses, teleporters, spawners, regions and named places. It comes from a snapshot of
//! the live world, or from the text files under `Data/` that seeded it. In the repository, `formats/snapshot.md` and
//! `formats/world-data.md` describe the two.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # swb_sample::write_island_shard(folder.path())?;
//! let shard = swb_shard::Shard::open(&folder)?;
//! let data = shard.world_data();
//! for error in &data.errors {
//!     eprintln!("{error}");
//! }
//! println!("from {}", data.source);
//! for spawner in &data.spawners {
//!     println!("{}: {} at {}", spawner.source, spawner.entries.join(", "), spawner.position);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::{
    borrow::Borrow,
    fmt,
    ops::{Range, RangeInclusive},
    path::PathBuf,
    sync::Arc,
    time::{Duration, SystemTime},
};

use swb_files::FileError;
use swb_rules::{
    Abilities, Area, Cell, Column, ItemId, LandBlock, LandId, MapId, Mover, Position, Static, TileFlags, TileInfo,
    TileTable, spawn,
};
use swb_runtime::{Item, MultiDesign, Serial};

/// A shard's world data, for all its maps. Each list is in the order in which its files are read.
///
/// The default is that of client files with no shard: nothing.
#[derive(Debug, Default)]
pub struct WorldData {
    /// Where it came from, and when.
    pub source: DataSource,
    /// The shard's folder, from which every [`FileLine`] starts.
    pub folder: PathBuf,
    /// Every item that ends up on a map, teleporters among them.
    pub decoration: Vec<Decoration>,
    /// Every house and boat. Only a snapshot has any.
    pub multis: Vec<PlacedMulti>,
    /// Every teleporter and moongate, one for each way. Those that others replace are here too.
    pub teleporters: Vec<Teleporter>,
    /// Every spawner of the shard's era, those of the decoration first. Those that others replace are here too.
    pub spawners: Vec<Spawner>,
    /// The spawners that nothing imports, such as those of maps that are turned off, and the copies from `[ExportSpawners`.
    pub unused_spawners: Vec<Spawner>,
    /// Every region of the shard's expansion.
    pub regions: Vec<NamedRegion>,
    /// The places of the staff's `[go` menu.
    pub places: Vec<NamedPlace>,
    /// Where new characters begin. Only a snapshot has any.
    pub start_cities: Vec<NamedPlace>,
    /// Where creatures and players have been stuck. Only a snapshot has any.
    pub stuck: Vec<StuckPlace>,
    /// The land and statics that the server's scripts have changed. Only a snapshot has any.
    pub blocks: Vec<ChangedBlock>,
    /// The server's own tile table, if a snapshot tells it.
    pub tiles: Option<TileChanges>,
    /// What commands in the game begin with, if a snapshot says that it is not `[`.
    pub command_prefix: Option<Arc<str>>,
    /// Every file that was read and every folder that was listed. The data is out of date when one of them changes.
    pub paths: Vec<PathBuf>,
    /// The files that could not be read, or not in full. All the others were read.
    pub errors: Vec<FileError>,
}

/// Where world data came from. It displays as `the snapshot swb-live/snapshot.jsonl.gz, taken 5 minutes ago`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum DataSource {
    /// Nowhere: the maps have only their land and statics.
    #[default]
    None,
    /// The shard's data files.
    Files,
    /// A snapshot of the live world.
    Snapshot {
        /// Its file.
        path: PathBuf,
        /// When the server took it, if it says.
        taken: Option<SystemTime>,
        /// The newest of the shard's data files, as in a [`FileLine`], if that was saved since.
        newer_file: Option<Arc<str>>,
    },
}

impl DataSource {
    /// Whether it is a snapshot.
    pub fn is_live(&self) -> bool {
        matches!(self, Self::Snapshot { .. })
    }
}

impl fmt::Display for DataSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("land and statics alone"),
            Self::Files => f.write_str("the shard's data files"),
            Self::Snapshot { path, taken, .. } => {
                write!(f, "the snapshot {}", path.display())?;
                // Another machine's clock may be ahead of this one.
                taken.map_or(Ok(()), |taken| write!(f, ", taken {} ago", in_words(taken.elapsed().unwrap_or_default())))
            }
        }
    }
}

fn in_words(age: Duration) -> String {
    let units = [(24 * 60 * 60, "days"), (60 * 60, "hours"), (60, "minutes")];
    match units.into_iter().find(|&(seconds, _)| age.as_secs() >= 2 * seconds) {
        Some((seconds, unit)) => format!("{} {unit}", age.as_secs() / seconds),
        None => "a moment".into(),
    }
}

/// How to find a thing again. It displays as `Data/teleporters.json:12`, or as `Teleporter 0x40001234`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ThingSource {
    /// A line of a data file. What has no serial in a snapshot, such as a region, has its line of that.
    File(FileLine),
    /// An item of the live world.
    Live {
        /// The server's number for it.
        serial: Serial,
        /// The server's class.
        class: Arc<str>,
    },
}

impl ThingSource {
    /// Where it is written, unless it is an item of the live world.
    pub fn file_line(&self) -> Option<&FileLine> {
        if let Self::File(line) = self { Some(line) } else { None }
    }

    /// The file of [`ThingSource::file_line`].
    pub fn file(&self) -> Option<&str> {
        self.file_line().map(|line| &*line.file)
    }

    /// The server's number for an item of the live world.
    pub fn serial(&self) -> Option<Serial> {
        if let Self::Live { serial, .. } = self { Some(*serial) } else { None }
    }
}

impl fmt::Display for ThingSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(line) => line.fmt(f),
            Self::Live { serial, class } => write!(f, "{class} 0x{:08X}", serial.0),
        }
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
    /// A map of the shard, by its index, which is what [`World::map`](crate::World::map) gives.
    Known(MapId),
    /// The name or number as it is written. It is empty if the file gives none.
    Unknown(Arc<str>),
}

impl MapRef {
    /// Whether it is the map with this index.
    pub fn is(&self, map: MapId) -> bool {
        *self == Self::Known(map)
    }

    /// Its index, if the shard has it.
    pub fn known(&self) -> Option<MapId> {
        if let Self::Known(map) = *self { Some(map) } else { None }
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

impl Bounds {
    /// The heights that it holds.
    pub fn all_heights(&self) -> RangeInclusive<i16> {
        self.heights.start..=self.heights.end.saturating_sub(1).max(self.heights.start)
    }
}

/// An item that the shard puts on a map.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decoration {
    /// The line with its place.
    pub source: ThingSource,
    /// The server's class, such as `Static` or `MetalDoor`.
    pub type_name: Arc<str>,
    /// The index of its map.
    pub map: MapId,
    /// Its id and place.
    pub item: Item,
    /// Whether it is a door that wild creatures cannot open.
    pub is_locked: bool,
}

/// A house or a boat.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PlacedMulti {
    /// Its serial and class.
    pub source: ThingSource,
    /// The server's class, such as `SmallOldHouse`.
    pub type_name: Arc<str>,
    /// The index of its map.
    pub map: MapId,
    /// Where it is.
    pub position: Position,
    /// What it is built of.
    pub design: MultiDesign,
    /// Where wild creatures may neither walk nor spawn.
    pub private: Vec<Area>,
    /// Where they may walk, but not spawn.
    pub no_spawns: Vec<Area>,
}

/// What makes a teleporter fire.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    /// A step that lands at about its height.
    Step,
    /// A word or a click, from at most so many cells away and any height.
    Within(u32),
}

/// Where a teleporter leads.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Destination {
    /// The map.
    pub map: MapRef,
    /// The place on it.
    pub position: Position,
}

/// One way of a teleporter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Teleporter {
    /// Its entry, or in decoration the line with its place.
    pub source: ThingSource,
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
    /// Where it leads: one place as a rule, several for a public moongate, and none if only its code knows.
    pub destinations: Vec<Destination>,
    /// Whether it turns some players down, who then walk over it.
    pub may_refuse: bool,
    /// Whether it is a public moongate.
    pub is_public: bool,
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
    pub source: ThingSource,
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
    /// The creatures or items that it makes.
    pub entries: Vec<SpawnEntry>,
    /// How many of them it keeps in the world.
    pub count: u32,
    /// Whether it is switched off.
    pub is_stopped: bool,
    /// What gives it its bounds.
    pub area: SpawnArea,
    /// Where it looks for places to put them.
    pub bounds: Arc<[Bounds]>,
    /// Which floor of a cell it takes.
    pub height: SpawnHeight,
    /// Whether it puts creatures in houses too.
    pub enters_houses: bool,
    /// The later spawner that removes it, as an index of [`WorldData::spawners`]. That one
    /// has the same `guid`, or is of the same class and on the same cell.
    pub replaced_by: Option<usize>,
}

impl Spawner {
    /// The height at which it would put a creature on a cell, within the `heights` of one of its boxes. Whether the place
    /// is [closed to it](Spawner::is_kept_from) is a question apart.
    #[inline]
    pub fn height_on(&self, column: Column<'_>, abilities: Abilities, heights: &Range<i16>) -> Option<i16> {
        let offered = || spawn::heights(column, abilities);
        match self.height {
            SpawnHeight::Lowest | SpawnHeight::Any => spawn::height(column, abilities, heights.clone()),
            SpawnHeight::Highest => offered().filter(|z| heights.contains(z) || *z == heights.start).last(),
            SpawnHeight::Own => {
                [self.position.z, column.ground.mid.into()].into_iter().find(|&z| offered().any(|it| it == z))
            }
        }
    }
}

/// Which floor of a cell a spawner takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SpawnHeight {
    /// The lowest within its bounds.
    #[default]
    Lowest,
    /// The highest within them.
    Highest,
    /// Any, by chance. The lowest stands for them all.
    Any,
    /// The one at the spawner's own height, or else the ground.
    Own,
}

/// One of the things that a spawner makes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SpawnEntry {
    /// The name of its class.
    pub name: String,
    /// What that is.
    pub kind: EntryKind,
}

/// So that a list of entries can be joined into text.
impl Borrow<str> for SpawnEntry {
    fn borrow(&self) -> &str {
        &self.name
    }
}

/// What a spawner's entry is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    /// A creature that walks, and cannot swim.
    Walker,
    /// A creature that swims, and cannot walk.
    Swimmer,
    /// A creature that does both.
    Both,
    /// A creature, of which it is not known how it moves.
    Creature,
    /// An item.
    Item,
    /// The server has no such class.
    Unknown,
    /// It may be any of those, as are most names in a data file.
    #[default]
    #[serde(other)]
    Unsure,
}

/// What a region is to a traveller.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RegionKind {
    /// A town, or another guarded place.
    Town,
    /// A dungeon.
    Dungeon,
    /// Anything else.
    #[default]
    #[serde(other)]
    Other,
}

/// A named part of a map.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedRegion {
    /// Its entry.
    pub source: ThingSource,
    /// The server's class, such as `TownRegion`.
    pub type_name: String,
    /// Its name, or nothing.
    pub name: String,
    /// The map that it is on.
    pub map: MapRef,
    /// Its boxes, which may overlap.
    pub bounds: Arc<[Bounds]>,
    /// Whether it is a town or a dungeon.
    pub kind: RegionKind,
    /// Where `[go` with its name leads, if that is given.
    pub go_location: Option<Position>,
    /// Whether no creature is spawned in it. Only a snapshot tells.
    pub has_no_spawns: bool,
}

impl NamedRegion {
    /// The class of a region that names none.
    pub(crate) const PLAIN: &str = "Region";

    /// Whether a spawner can use it. That takes the server's `BaseRegion`, or a class made from it.
    pub fn takes_spawners(&self) -> bool {
        self.type_name != Self::PLAIN
    }
}

/// A place of the staff's `[go` menu, or a start city.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedPlace {
    /// Its entry.
    pub source: ThingSource,
    /// Its name.
    pub name: String,
    /// The names of the categories that it is in, the outermost first.
    pub categories: Arc<[Arc<str>]>,
    /// The index of its map.
    pub map: MapId,
    /// Where it is.
    pub position: Position,
}

/// Who was stuck.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stuck {
    /// A creature that could not get to its target.
    Creature,
    /// A player who asked for help.
    Player,
}

/// A place where someone has been stuck.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StuckPlace {
    /// The index of its map.
    pub map: MapId,
    /// Where it is.
    pub position: Position,
    /// Who was stuck.
    pub who: Stuck,
    /// A creature's class, or nothing.
    pub type_name: Arc<str>,
    /// How often.
    pub times: u32,
    /// The last time.
    pub last: Option<SystemTime>,
    /// Where a creature wanted to go.
    pub goal: Option<Position>,
    /// How it moves. Unless the snapshot says, it opens doors.
    pub mover: Mover,
}

/// A block of 8 x 8 cells that differs from the client's files.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChangedBlock {
    /// Its line of the snapshot.
    pub source: ThingSource,
    /// The index of its map.
    pub map: MapId,
    /// Its north-west cell.
    pub corner: Cell,
    /// Its land, unless that is the client's.
    pub land: Option<LandBlock>,
    /// All its statics, unless they are the client's.
    pub statics: Option<Vec<Static>>,
}

/// All the entries in which a server's tile table differs from `tiledata.mul` with no corrections.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TileChanges {
    /// Kinds of land, with their flags.
    pub land: Vec<(LandId, TileFlags)>,
    /// Kinds of item. Each has the name "hover over", which matters to the rules, or none.
    pub items: Vec<(ItemId, TileInfo)>,
}
