//! A cell's land and tiles, by name.

use serde::Serialize;
use swb_shard::{Cell, Direction, Ground, Origin, Tile, TileFlags, TileTable, World, world_data::WorldData};

#[derive(Serialize)]
pub struct LandReport {
    id: u16,
    name: String,
    z: i8,
    low: i8,
    high: i8,
    flags: Vec<String>,
    /// False at a cave mouth or a void.
    present: bool,
}

#[derive(Serialize)]
pub struct TileReport {
    kind: TileKind,
    id: u16,
    name: String,
    z: i16,
    top: i32,
    flags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decoration: Option<DecorationReport>,
}

/// Where in the shard's files an item is written.
#[derive(Serialize)]
struct DecorationReport {
    #[serde(rename = "type")]
    type_name: String,
    file: String,
    line: u32,
}

/// A cell, with all that it takes to name its tiles.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub world: &'a World,
    pub decoration: &'a WorldData,
    pub cell: Cell,
}

impl Spot<'_> {
    pub fn neighbour(self, direction: Direction) -> Self {
        Self { cell: self.cell.neighbour(direction), ..self }
    }

    pub fn tile(self, tile: Tile) -> TileReport {
        let decoration = self.decoration.decoration_of(self.world, self.cell, tile).map(|it| DecorationReport {
            type_name: it.type_name.to_string(),
            file: it.source.file.to_string(),
            line: it.source.line,
        });
        TileReport { decoration, ..TileReport::new(tile, self.world.tiles()) }
    }
}

#[derive(Serialize, Clone, Copy)]
#[serde(rename_all = "kebab-case")]
enum TileKind {
    Static,
    MultiPart,
    MovableItem,
    Item,
}

impl LandReport {
    pub fn new(ground: Ground, table: &TileTable) -> Self {
        let (Ground { id, low, mid, high, .. }, info) = (ground, table.land(ground.id));
        Self {
            id: id.0,
            name: info.printable_name(),
            z: mid,
            low,
            high,
            flags: flag_names(info.flags),
            present: ground.is_present(),
        }
    }

    pub fn line(&self) -> String {
        let Self { id, name, z, low, high, flags, present } = self;
        let (flags, absence) = (list_flags(flags), if *present { "" } else { "; no ground here" });
        format!("land 0x{id:04X} \"{name}\": level {z}, corners from {low} to {high}{flags}{absence}")
    }
}

impl TileReport {
    fn new(tile: Tile, table: &TileTable) -> Self {
        let kind = match tile.origin {
            Origin::Static => TileKind::Static,
            Origin::Part => TileKind::MultiPart,
            Origin::Item { movable: true, .. } => TileKind::MovableItem,
            Origin::Item { movable: false, .. } => TileKind::Item,
        };
        let info = table.item(tile.id);
        Self {
            kind,
            id: tile.id.0,
            name: info.printable_name(),
            z: tile.z,
            top: tile.top(),
            flags: flag_names(info.flags),
            decoration: None,
        }
    }

    /// The description, and the flags.
    pub fn line(&self) -> String {
        self.describe() + &list_flags(&self.flags)
    }

    pub fn describe(&self) -> String {
        let kind = match self.kind {
            TileKind::Static => "static",
            TileKind::MultiPart => "multi part",
            TileKind::MovableItem => "movable item",
            TileKind::Item => "item",
        };
        let source = self.decoration.as_ref().map(|it| format!(", {} of {}:{}", it.type_name, it.file, it.line));
        format!(
            "{kind} 0x{:04X} \"{}\" (z {} to {}{})",
            self.id,
            self.name,
            self.z,
            self.top,
            source.unwrap_or_default()
        )
    }
}

/// Such as `static 0x0001 "stone wall" (z 0 to 20)`.
pub fn describe_tile(tile: Tile, table: &TileTable) -> String {
    TileReport::new(tile, table).describe()
}

fn flag_names(flags: TileFlags) -> Vec<String> {
    flags.iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-")).collect()
}

fn list_flags(names: &[String]) -> String {
    if names.is_empty() { String::new() } else { format!("; {}", names.join(", ")) }
}
