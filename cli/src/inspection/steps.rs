//! One step from a cell: where it lands, or in words what blocks it.

use serde::Serialize;
use swb_shard::{Abilities, Direction, Mover, Obstacle, Tile};

use super::tiles::{Spot, TileReport};

#[derive(Serialize)]
pub struct StepReport {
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
    Other,
}

impl StepReport {
    pub fn new(from: Spot<'_>, direction: Direction, step: Result<i16, Obstacle>, mover: Mover) -> Self {
        let landing = step.as_ref().ok().copied();
        let blocked = step.err().map(|obstacle| Blockage::new(obstacle, from, direction, mover));
        Self { direction: direction.to_string(), landing, blocked }
    }

    pub fn line(&self) -> String {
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
    fn new(obstacle: Obstacle, from: Spot<'_>, direction: Direction, mover: Mover) -> Self {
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
            _ => (BlockageKind::Other, "the rules refuse it".into(), None),
        };
        Self { kind, reason, tile: tile.map(|tile| to.tile(tile)), sides }
    }
}
