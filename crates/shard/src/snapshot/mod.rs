//! Reads a snapshot of a live world, whichever server wrote it. `formats/snapshot.md` in the repository describes the
//! file, and [`Shard::world_data`](crate::Shard::world_data) gives what is in it.

// `input` gives the lines, `header` reads the first, and `things` all the others, with the forms of `values`.
mod header;
mod input;
mod things;
mod values;

pub use header::Header;
pub(crate) use things::read;
