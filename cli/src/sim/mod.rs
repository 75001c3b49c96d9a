//! A scripted shard for `swb sim`: a scenario file becomes a checked play, which a simulation runs and reports on.

mod cues;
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

pub use log::Log;
pub use page::Page;
pub use play::Play;
pub use scenario::Scenario;
pub use simulation::Simulation;
pub use summary::print_summary;
