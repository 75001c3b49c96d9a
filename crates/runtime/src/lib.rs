//! What a shard links to ask where a mover can step, and what it can see.
//!
//! Three things are kept apart:
//!
//! - map data, which never changes and is shared: a [`Terrain`](swb_rules::Terrain), and perhaps a [`Bake`] of it;
//! - the [`Scene`] of multis, items and mobiles, which the host changes through `&mut`. With the map data it makes a
//!   [`World`];
//! - a [`Query`] for each thread, which owns the caches and the counters.
//!
//! ```
//! use std::sync::Arc;
//! use swb_rules::{Direction, MapId, MapSize, Mover, Position};
//! use swb_runtime::{Item, Query, Serial, World};
//!
//! let terrain = swb_sample::Sample::flat(MapSize::new(64, 64));
//! let identity = terrain.identity(MapId(0));
//! let (mut world, mut query) = (World::new(Arc::new(terrain), identity), Query::new());
//!
//! let here = Position::new(10, 10, 0);
//! assert_eq!(query.step(&world, here, Direction::East, Mover::PLAYER), Some(0));
//! world.scene_mut().add_item(Serial(1), Item::fixed(swb_sample::tiles::DOOR, Position::new(11, 10, 0)))?;
//! assert_eq!(query.step(&world, here, Direction::East, Mover::PLAYER), None);
//! # Ok::<(), swb_runtime::SceneError>(())
//! ```
//!
//! # How the files divide the work
//!
//! | Files | Job |
//! |---|---|
//! | `world`, `bake` | one map as it is now, and an open `.swb` file |
//! | `scene/` | the host's changes, and the indexes by sector that queries read |
//! | `query/` | the questions: steps, lookups, sight, places to stand |
//! | `pages`, `proof` | what a query keeps for a sector; which of a bake's entries may stand for the live rule |
//! | `cache`, `cache_id` | which pages stay in memory, and the numbers that they are filed under |
//! | `counters` | how the questions were answered |
//!
//! The rules themselves are in [`swb_rules`]. This crate only finds their input and remembers their answers.

mod bake;
mod cache;
mod cache_id;
mod counters;
mod pages;
mod proof;
mod query;
mod scene;
mod world;

pub use bake::{Bake, BakeError, FallThrough, Lookup};
pub use counters::{CacheCounters, Counters, LookupCounters, StepCounters};
pub use query::Query;
pub use scene::{
    Barrier, BarrierKind, Change, CustomDesign, Item, Mobile, Multi, MultiDesign, Revision, Scene, SceneError, Serial,
};
pub use swb_format::{BakeState, Entry, Landings};
pub use world::World;
