//! The scripted shard behind `swb sim`. This crate is internal to the program, and promises nothing.
//!
//! The names are from the theatre. A *scenario* is the file, and a *play* is a scenario that has been checked. Its
//! *cast* is its players and creatures, each an *actor*. A *cue* is one timed action of its script.
//!
//! - `scenario` reads the file, and `play` checks it against the world.
//! - `simulation` runs it, with the `host` that the creatures see, and the walks of the `players`.
//! - `report` puts what happens into words, and `page` plays it back.
#![allow(missing_docs, reason = "the crate is internal")]

mod host;
mod page;
mod play;
mod players;
mod report;
mod scenario;
mod simulation;

pub use host::SimError;
pub use page::Page;
pub use play::{Play, ScenarioError};
pub use report::summary;
pub use scenario::Scenario;
pub use simulation::{Report, Simulation};
