//! All that can be said of one cell, as a report that can be printed or given as JSON.

use serde::Serialize;
use swb_shard::{
    Abilities, Cell, Direction, Ground, Mover, Obstacle, Origin, PlaceFault, Query, Serial, Tile, TileFlags, TileTable,
    World, check_place, explain_step,
    world_data::{ThingSource, WorldData},
};

use crate::report::SourceReport;

#[derive(Serialize)]
pub struct Inspection {
    map: u32,
    x: i32,
    y: i32,
    land: LandReport,
    tiles: Vec<TileReport>,
    /// The height of each mobile on the cell.
    mobiles: Vec<i16>,
    /// The heights at which the mover can stand, rising.
    surfaces: Vec<i16>,
    /// Why there are none, if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    no_surface: Option<String>,
    floors: Vec<Floor>,
}

/// The eight steps from one height.
#[derive(Serialize)]
struct Floor {
    z: i16,
    steps: Vec<StepReport>,
}

impl Inspection {
    /// For a cell of the map. The steps are those from `z`, or else from each of its surfaces.
    pub fn new(
        world: &World,
        decoration: &WorldData,
        query: &mut Query,
        cell: Cell,
        z: Option<i16>,
        mover: Mover,
    ) -> Self {
        let (table, surfaces) = (world.tiles(), query.standing_heights(world, cell, mover));
        let (spot, column) = (CellInWorld { world, decoration, cell }, query.column(world, cell));
        let ground_level = i16::from(column.ground.mid);
        let no_surface = surfaces.is_empty().then(|| match check_place(world, cell.at(ground_level), mover) {
            Err(PlaceFault::Inside(tile)) => format!("{} is in the way", spot.tile(tile).describe()),
            _ => "nothing here carries this mover".into(),
        });
        let heights =
            if z.is_some() || surfaces.is_empty() { vec![z.unwrap_or(ground_level)] } else { surfaces.clone() };
        let step =
            |z: i16, way: Direction| StepReport::new(spot, way, explain_step(world, cell.at(z), way, mover), mover);
        Self {
            map: world.map().0,
            x: cell.x,
            y: cell.y,
            land: LandReport::new(column.ground, table),
            tiles: column.tiles.iter().map(|&tile| spot.tile(tile)).collect(),
            mobiles: world.scene().mobiles_within(cell, 0).map(|(_, mobile)| mobile.position.z).collect(),
            surfaces,
            no_surface,
            floors: heights
                .into_iter()
                .map(|z| Floor { z, steps: Direction::ALL.map(|way| step(z, way)).into() })
                .collect(),
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines =
            vec![format!("cell {} of map {}", Cell::new(self.x, self.y), self.map), format!("  {}", self.land.line())];
        lines.extend(self.tiles.iter().map(|tile| format!("  {}", tile.line())));
        lines.extend(self.mobiles.iter().map(|z| format!("  a mobile at z {z}")));
        lines.push(match &self.no_surface {
            Some(why) => format!("surfaces: none; {why}"),
            None => format!("surfaces: {}", self.surfaces.iter().map(i16::to_string).collect::<Vec<_>>().join(", ")),
        });
        for Floor { z, steps } in &self.floors {
            lines.push(format!("steps from z {z}:"));
            lines.extend(steps.iter().map(|step| format!("  {}", step.line())));
        }
        lines
    }
}

#[derive(Serialize)]
struct StepReport {
    direction: String,
    /// `None` if the step is blocked.
    landing: Option<i16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blocked: Option<Blockage>,
}

#[derive(Serialize)]
struct Blockage {
    kind: BlockageKind,
    reason: String,
    /// The tile that is in the way, or is too high.
    #[serde(skip_serializing_if = "Option::is_none")]
    tile: Option<TileReport>,
    /// At a corner, the steps beside it that are blocked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sides: Vec<StepReport>,
}

#[derive(Serialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum BlockageKind {
    OffMap,
    Mobile,
    Corner,
    Ground,
    TooHigh,
    Buried,
    NoRoom,
    LockedDoor,
    PrivateHouse,
}

impl StepReport {
    fn new(from: CellInWorld<'_>, direction: Direction, step: Result<i16, Obstacle>, mover: Mover) -> Self {
        let landing = step.as_ref().ok().copied();
        let blocked = step.err().map(|obstacle| Blockage::new(obstacle, from, direction, mover));
        Self { direction: direction.to_string(), landing, blocked }
    }

    fn line(&self) -> String {
        format!("{:<2}  {}", self.direction, self.describe())
    }

    fn describe(&self) -> String {
        match &self.blocked {
            None => format!("lands at z {}", self.landing.unwrap_or_default()),
            Some(Blockage { kind: BlockageKind::Corner, reason, .. }) => format!("blocked {reason}"),
            Some(Blockage { reason, .. }) => format!("blocked: {reason}"),
        }
    }
}

impl Blockage {
    fn new(obstacle: Obstacle, from: CellInWorld<'_>, direction: Direction, mover: Mover) -> Self {
        let (to, table, mut sides) = (from.neighbour(direction), from.world.tiles(), Vec::new());
        let offer =
            |floor: Option<Tile>, z| floor.map_or(format!("the ground at z {z}"), |tile| to.tile(tile).describe());
        let (kind, reason, tile) = match obstacle {
            Obstacle::OffMap => (BlockageKind::OffMap, "off the map".into(), None),
            Obstacle::Mobile => (BlockageKind::Mobile, "a mobile is in the way".into(), None),
            Obstacle::Corner(blocked) => {
                sides.extend(
                    blocked.into_iter().map(|(way, obstacle)| StepReport::new(from, way, Err(obstacle), mover)),
                );
                let reasons: Vec<_> =
                    sides.iter().map(|side| format!("{} is {}", side.direction, side.describe())).collect();
                (BlockageKind::Corner, format!("at the corner, since {}", reasons.join(", and ")), None)
            }
            Obstacle::Ground(ground) => {
                let why = match (ground.is_present(), mover.abilities.contains(Abilities::WALK)) {
                    (false, _) => "has no ground",
                    (true, true) => "is impassable",
                    (true, false) => "is not open water",
                };
                (
                    BlockageKind::Ground,
                    format!("land {} \"{}\" {why}", ground.id, table.land(ground.id).printable_name()),
                    None,
                )
            }
            Obstacle::TooHigh { floor, z, edge, limit } => {
                let reason = format!("{} is too high (a climb to {edge}, and {limit} is the most)", offer(floor, z));
                (BlockageKind::TooHigh, reason, floor)
            }
            Obstacle::Buried { floor, z } => {
                (BlockageKind::Buried, format!("{} is under the ground", offer(floor, z)), floor)
            }
            Obstacle::NoRoom { tile, z } => {
                (BlockageKind::NoRoom, format!("{} leaves no room at z {z}", to.tile(tile).describe()), Some(tile))
            }
            Obstacle::LockedDoor(serial) => {
                let doors = from.decoration.decoration_at(from.world, to.cell).map(|it| &it.source);
                (BlockageKind::LockedDoor, format!("{} is locked", name_of(serial, doors, "a door")), None)
            }
            Obstacle::PrivateHouse(serial) => {
                let house = name_of(serial, from.decoration.multis.iter().map(|it| &it.source), "this");
                (BlockageKind::PrivateHouse, format!("{house} is a private house"), None)
            }
        };
        Self { kind, reason, tile: tile.map(|tile| to.tile(tile)), sides }
    }
}

/// The class and the serial of one of some things.
pub(crate) fn name_of<'a>(
    serial: Serial,
    mut things: impl Iterator<Item = &'a ThingSource>,
    otherwise: &str,
) -> String {
    things.find(|source| source.serial() == Some(serial)).map_or(otherwise.into(), ToString::to_string)
}

#[derive(Serialize)]
struct LandReport {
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
struct TileReport {
    kind: TileKind,
    id: u16,
    name: String,
    z: i16,
    top: i32,
    flags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decoration: Option<DecorationReport>,
}

/// Where in the shard's files an item is written, or its serial.
#[derive(Serialize)]
struct DecorationReport {
    #[serde(rename = "type")]
    type_name: String,
    #[serde(flatten)]
    source: SourceReport,
    #[serde(skip)]
    words: String,
}

/// A cell, with all that it takes to name its tiles.
#[derive(Clone, Copy)]
struct CellInWorld<'a> {
    world: &'a World,
    decoration: &'a WorldData,
    cell: Cell,
}

impl CellInWorld<'_> {
    fn neighbour(self, direction: Direction) -> Self {
        Self { cell: self.cell.neighbour(direction), ..self }
    }

    fn tile(self, tile: Tile) -> TileReport {
        let decoration = self.decoration.decoration_of(self.world, self.cell, tile).map(|it| DecorationReport {
            type_name: it.type_name.to_string(),
            source: SourceReport::new(&it.source),
            words: match &it.source {
                ThingSource::File(at) => format!("{} of {at}", it.type_name),
                live @ ThingSource::Live { .. } => format!("{live}{}", if it.is_locked { ", locked" } else { "" }),
            },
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
    fn new(ground: Ground, table: &TileTable) -> Self {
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

    fn line(&self) -> String {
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
    fn line(&self) -> String {
        self.describe() + &list_flags(&self.flags)
    }

    fn describe(&self) -> String {
        let kind = match self.kind {
            TileKind::Static => "static",
            TileKind::MultiPart => "multi part",
            TileKind::MovableItem => "movable item",
            TileKind::Item => "item",
        };
        let source = self.decoration.as_ref().map(|it| format!(", {}", it.words));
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
