//! Getting about: from a single step up to the pursuit of a target.

mod approach;
mod band;
mod crowd;
mod follower;
mod herding;
mod obstacles;
mod pace;
mod stall;
mod step;

pub use approach::Outcome;
pub(crate) use approach::{Goal, Pursuit};
pub(crate) use step::Attempt;
