//! Generated worlds, so that `swb` can be tried and tested with no client.
//!
//! A [`Sample`] is a terrain in memory, and can be written out as client files. This crate is internal, and promises
//! nothing.

mod archive;
mod awkward;
mod files;
mod island;
mod island_data;
mod town;
mod world;

pub mod tiles;

pub use archive::{Packing, archive};
pub use awkward::{AWKWARD_DESIGNS, awkward, awkward_item, awkward_mover};
pub use files::TableLayout;
pub use island::island;
pub use island_data::{SNAPSHOT, write_island_shard};
pub use world::Sample;
