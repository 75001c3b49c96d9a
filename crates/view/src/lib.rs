//! Pictures and reports of a map, and the server and page of `swb view`. This crate is internal to the program, and
//! promises nothing.
//!
//! | Files | Job |
//! |---|---|
//! | `look`, `game_colours`, `regions` | how a cell looks, by its height or as in the game, and the colours of regions |
//! | `canvas`, `pictures` | the pictures that commands write |
//! | `report`, `inspection` | places, routes, findings and cells, for the program and the viewer alike |
//! | `http`, `guard` | read requests within limits, and refuse those of other sites and other users |
//! | `api` | says what each address answers, and which layers of the map there are |
//! | `session`, `shard_state`, `open_map` | the shard and its maps in memory, for each source |
//! | `kept`, `jobs` | what stays in memory, and the long work |
//! | `tiles`, `features`, `findings`, `finder`, `journey`, `hindrance`, `changes` | work out one kind of answer each |
//! | `page/` | the page, whose `main.js` lists its modules |
#![allow(missing_docs, reason = "the crate is internal")]

mod api;
mod canvas;
mod changes;
mod features;
mod finder;
mod findings;
mod game_colours;
mod guard;
mod hindrance;
mod http;
mod inspection;
mod jobs;
mod journey;
mod kept;
mod look;
mod open_map;
mod pictures;
mod regions;
pub mod report;
mod session;
mod shard_state;
mod tiles;

pub use api::serve;
pub use canvas::{Canvas, Colour, PictureError};
pub use changes::{ChangedArea, changed_areas};
pub use guard::{Key, KeyError, open_browser};
pub use inspection::Inspection;
pub use pictures::{draw_search, paint_regions, paint_terrain};
pub use session::Session;
pub use shard_state::ViewOptions;
