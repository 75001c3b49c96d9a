//! Turns a [`Terrain`](swb_rules::Terrain) into a `.swb` file, on all threads of the current rayon pool.
//! This crate is internal, and promises nothing.
//!
//! [`bake`] writes the bytes, and [`verify()`] checks a file against the step rules.
//!
//! | File | Job |
//! |---|---|
//! | `plain.rs` | works out a chunk by calling the step rules for every cell, which defines what is right |
//! | `fast/` | works out the same chunks with vector instructions; tests hold it equal to `plain.rs` |
//! | `pipeline.rs` | shares the building and compressing among threads, and writes the results in order |
//! | `verify.rs` | compares a file with what `plain.rs` gives |

mod fast;
mod pipeline;
mod plain;
mod verify;

pub use pipeline::{BakeOptions, BakeReport, bake};
pub use verify::verify;
