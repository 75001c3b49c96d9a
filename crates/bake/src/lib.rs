//! Turns a [`Terrain`](swb_rules::Terrain) into a `.swb` file, on all threads of the current rayon pool.
//!
//! [`bake`] writes the bytes, a [`Target`] puts them in place without ever harming the previous file, and [`verify`]
//! checks a file against the plain rule.

mod fast;
mod pipeline;
mod plain;
mod target;
mod verify;

pub use pipeline::{Options, Report, bake};
pub use target::{Action, Draft, Target, TargetError};
pub use verify::{VerifyError, verify};
