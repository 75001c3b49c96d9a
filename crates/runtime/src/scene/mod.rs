//! The multis, items and mobiles of one map.
//!
//! `state` holds them. `by_serial` changes one thing at a time, and `by_sector` a whole sector. Both keep two indexes
//! by sector up to date, which queries read: `fixtures` for multis and items, and `crowd` for mobiles. Each change is
//! noted in a `journal`. `blank` is the terrain of a world whose host gives all the blocks.

mod blank;
mod by_sector;
mod by_serial;
mod crowd;
mod fixtures;
mod grid;
mod journal;
mod shape;
mod state;
mod things;

pub(crate) use self::{blank::Blank, fixtures::Placement, journal::Version, state::Barred};
pub use self::{
    journal::{Change, Revision},
    shape::CustomDesign,
    state::Scene,
    things::{Barrier, BarrierKind, Item, Mobile, Multi, MultiDesign, SceneError, Serial},
};
