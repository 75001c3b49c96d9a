//! Pictures and reports of a map, and the server and page of `swb view`. This crate is internal to the program, and
//! promises nothing.
//!
//! | Files | Job |
//! |---|---|
//! | `look`, `regions` | how a cell looks, and the colours of regions |
//! | `canvas`, `pictures` | the pictures that commands write |
//! | `report`, `inspection` | places, routes, findings and cells, for the program and the viewer alike |
//! | `http`, `guard` | read requests within limits, and refuse those of other sites and other users |
//! | `api` | says what each address answers, and which layers of the map there are |
//! | `session`, `open_map`, `jobs` | the maps in memory, and the long work on them |
//! | `tiles`, `features`, `journey`, `changes` | work out one kind of answer each |
//! | `page/` | the page, whose `main.js` lists its modules |
#![allow(missing_docs, reason = "the crate is internal")]

mod api;
mod canvas;
mod changes;
mod features;
mod guard;
mod http;
mod inspection;
mod jobs;
mod journey;
mod look;
mod open_map;
mod pictures;
mod regions;
pub mod report;
mod session;
mod tiles;

pub use api::serve;
pub use canvas::{Canvas, Colour, PictureError};
pub use changes::{ChangedArea, changed_areas};
pub use guard::{Key, KeyError, open_browser};
pub use inspection::Inspection;
pub use open_map::ViewOptions;
pub use pictures::{draw_search, paint_regions, paint_terrain};
pub use session::Session;
