//! Ultima Online's step rules and line of sight as ModernUO enforces them, and the values that they work on.
//!
//! The rules here are written to be read. Every faster path in the other `swb` crates is tested against them.
//! They read no files and keep no state: the caller hands them a [`Column`], which is all that is on one cell, or
//! [`Surroundings`] to ask for columns.
//!
//! ```
//! use swb_rules::{Abilities, Column, Ground, LandId, Traits};
//! use swb_rules::step::{Footing, Rule};
//!
//! let grass = |z| Column { ground: Ground::new(LandId(3), Traits::empty(), [z; 4]), tiles: &[] };
//! let footing = Footing::new(Rule::Live, grass(0), Abilities::WALK, 0);
//! assert_eq!(footing.landing(grass(2)).map(|landing| landing.z), Some(2));
//! assert_eq!(footing.landing(grass(3)), None); // too high to step up
//! ```
//!
//! # How the source is divided
//!
//! The rules are in four public modules. `tests/examples` has worked examples of each.
//!
//! | Module | The question that it answers |
//! |---|---|
//! | [`step`] | From what does a mover step off, and at what height does it land on the next cell? |
//! | [`live`] | Does the server allow this step? It adds the map's edge, corners and other mobiles to [`step`]. |
//! | [`sight`] | Can one point be seen from another? |
//! | [`spawn`] | At what height on a cell is a creature spawned? |
//!
//! The other files hold the values that all `swb` crates share.
//!
//! | File | What it holds |
//! |---|---|
//! | `geometry`, `direction` | cells, positions, areas and map sizes; the eight directions |
//! | `mover` | who is stepping, and what it can do |
//! | `tiles` | the tile table: the flags and height of each kind of land and item |
//! | `terrain`, `multi` | a map's land and statics, as the [`Terrain`] trait; the designs of houses and boats |
//! | `column` | one cell's ground and tiles, put together from those for the rules |
//! | `identity` | which files a map was made from, to tell whether a bake is stale |
//! | `lfs` | recognising a Git LFS pointer, for the crates that do read files |

mod column;
mod direction;
mod geometry;
mod identity;
mod lfs;
mod mover;
mod multi;
mod server;
mod terrain;
mod tiles;

pub mod live;
pub mod sight;
pub mod spawn;
pub mod step;

pub use column::{Column, Ground, Origin, Tile};
pub use direction::{Direction, Directions, Steps};
pub use geometry::{Area, BlockPos, Cell, MapId, MapSize, Position};
pub use identity::{Difference, Fingerprint, Identity, Input};
pub use lfs::is_git_lfs_pointer;
pub use mover::{Abilities, Groups, Mover, MoverKind};
pub use multi::{Design, MultiId, Part};
pub use server::{ServerRules, Surroundings};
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
