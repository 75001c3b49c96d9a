//! Ultima Online's step rules and line of sight as ModernUO, ServUO and RunUO enforce them, and the values that they work on.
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
//! | `tiles` | the tile table, and one cell's ground and tiles as the rules see them |
//! | `terrain`, `multi` | a map's land and statics, as the [`Terrain`] trait; the designs of houses and boats |
//! | `server` | the ways in which servers differ, each a switch of [`ServerRules`] |
//! | `surroundings` | what the rules ask of a map |
//! | `identity` | which files a map was made from, to tell whether a bake is stale |
//! | `text` | the error of the parsers; recognising a Git LFS pointer |

mod direction;
mod geometry;
mod identity;
mod mover;
mod multi;
mod server;
mod surroundings;
mod terrain;
mod text;
mod tiles;

pub mod live;
pub mod sight;
pub mod spawn;
pub mod step;

pub use direction::{Direction, Directions, Steps};
pub use geometry::{Area, BODY_HEIGHT, BlockPos, Cell, MapId, MapSize, Position, STEP_HEIGHT};
pub use identity::{Difference, Fingerprint, Identity, Input};
pub use mover::{Abilities, Groups, Mover, MoverKind};
pub use multi::{Design, MultiId, Part};
pub use server::ServerRules;
pub use surroundings::Surroundings;
pub use terrain::{Land, LandBlock, Static, Terrain, TerrainView};
pub use text::{ParseError, is_git_lfs_pointer};
pub use tiles::{Column, Ground, ItemId, LandId, Origin, Tile, TileFlags, TileInfo, TileTable, Traits};
