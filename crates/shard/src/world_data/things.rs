//! The things that world data is made of.

use std::{fmt, ops::Range, sync::Arc};

use swb_rules::{Area, ItemId, MapId, Position, TileTable};
use swb_runtime::Item;

/// Where a thing is written. It displays as `Data/teleporters.json:12`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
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
}

/// A box of cells and heights.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Bounds {
    /// The cells, which may be none, or off the map.
    pub area: Area,
    /// The heights. An empty range stands for its start alone, as in [`swb_rules::spawn::height`].
    pub heights: Range<i16>,
}

/// An item that the shard puts on a map.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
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
#[non_exhaustive]
pub enum Trigger {
    /// A step that lands at about its height.
    Step,
    /// A word or a click.
    Other,
}

/// One way of a teleporter.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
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
    /// [`WorldData::teleporters`](super::WorldData::teleporters).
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
#[non_exhaustive]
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
#[non_exhaustive]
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
    /// The later spawner that removes it, as an index of [`WorldData::spawners`](super::WorldData::spawners). That one
    /// has the same `guid`, or is of the same class and on the same cell.
    pub replaced_by: Option<usize>,
}

/// A named part of a map.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Region {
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

impl Region {
    /// The class of a region that names none.
    pub(super) const PLAIN: &str = "Region";

    /// Whether a spawner can use it. That takes the server's `BaseRegion`, or a class made from it.
    pub fn takes_spawners(&self) -> bool {
        self.type_name != Self::PLAIN
    }
}

/// A place of the staff's `[go` menu.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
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
