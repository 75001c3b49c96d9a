//! Pictures of maps.

mod canvas;
mod look;
mod regions;
mod survey;

pub mod route;

pub use canvas::{Canvas, Colour};
pub use regions::Regions;
pub use survey::Survey;
