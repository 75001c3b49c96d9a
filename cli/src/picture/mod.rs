//! Pictures of maps.

mod regions;
mod storey;
mod survey;

pub mod canvas;
pub mod look;
pub mod route;

pub use canvas::{Canvas, Colour};
pub use regions::RegionColours;
pub use storey::Storey;
pub use survey::Survey;
