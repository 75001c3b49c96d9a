//! A scripted shard for `swb sim`.
//!
//! The names are from the theatre. A *scenario* is the file, and a *play* is a scenario that has been checked. Its
//! *cast* is its players and creatures, each an *actor*. A *cue* is one timed action of its script.
//!
//! - `scenario` reads the file, with the help of `values`, and `play` checks it against the world.
//! - `simulation` runs it: `shard` is the host that the creatures see, `cues` carries out the script, and `players`
//!   walks the players by their `itinerary`.
//! - `report` puts what happens into words, for `log`, `summary` and `page`. `terrain` is the page's map.

mod cues;
mod itinerary;
mod log;
mod page;
mod play;
mod players;
mod report;
mod scenario;
mod shard;
mod simulation;
mod summary;
mod terrain;
mod values;

pub use log::Log;
pub use page::Page;
pub use play::Play;
pub use scenario::Scenario;
pub use simulation::Simulation;
pub use summary::print_summary;
