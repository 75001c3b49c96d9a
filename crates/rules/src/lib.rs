//! Ultima Online's step rules and line of sight as ModernUO enforces them, and the values that they work on.
//!
//! The rules here are written to be read. Every faster path in the other `swb` crates is tested against them.

mod column;
mod direction;
mod geometry;
mod identity;
mod mover;
mod multi;
mod terrain;
mod tiles;

pub mod live;
pub mod sight;
pub mod step;

pub use column::{Column, Ground, Origin, Surroundings, Tile};
pub use direction::{Direction, Directions, Steps};
pub use geometry::{Area, BlockPos, Cell, MapId, MapSize, Position};
pub use identity::{Difference, Fingerprint, Identity, Input};
pub use mover::{Abilities, Mover, MoverKind};
pub use multi::{Design, MultiId, Part};
pub use terrain::{Land, LandBlock, Static, Terrain, TerrainView};
pub use tiles::{ItemId, LandId, TileFlags, TileInfo, TileTable, Traits};

/// The height of a body.
pub const BODY_HEIGHT: i32 = 16;

/// How far a body can step up.
pub const STEP_HEIGHT: i32 = 2;

/// Text that does not spell the value that was asked for.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{found:?} is not {expected}")]
pub struct ParseError {
    found: String,
    expected: &'static str,
}

impl ParseError {
    fn new(found: &str, expected: &'static str) -> Self {
        Self { found: found.chars().take(40).collect(), expected }
    }
}
