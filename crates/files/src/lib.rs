//! Replaces files safely. This crate is internal to swb, and promises nothing.

mod target;

pub use target::{Action, Draft, Target, WriteError};
