//! Reads and writes the `.swb` file, version 9: ModernUO's cache of the steps from every cell of a map.
//!
//! This crate is internal, and promises nothing.
//!
//! It knows the bytes and nothing of how steps are worked out; the repository's `formats/swb.md` gives them.
//! A map is divided into *sectors* of 16 x 16 cells, and a [`Chunk`] is what a bake stores for one sector. A chunk is
//! encoded as bytes, its *body*. The compressed body is a *record*, and a file is a row of records with an index.
//!
//! | File | Job |
//! |---|---|
//! | `chunk.rs` | a [`Chunk`] in memory |
//! | `body.rs` | from a chunk to a body, and back |
//! | `record/` | from a body to a record ([`Packer`]), and back ([`Unpacker`]) |
//! | `writer.rs`, `reader.rs` | a whole file: [`Writer`] and [`Reader`] |
//! | `header.rs`, `stamp.rs` | the start of a file, and the list of inputs and checksums at its end |
//! | `state.rs` | whether a bake can be used, and if not, why |
//! | `stats.rs` | counts and sizes for `swb stats` |
//! | `error.rs`, `cursor.rs` | the kinds of damage, and reading numbers without running past the end |

mod body;
mod chunk;
mod cursor;
mod error;
mod header;
mod reader;
mod record;
mod stamp;
mod state;
mod stats;
mod writer;

pub use chunk::{
    CELLS, CellIndex, Chunk, ChunkPos, Entry, HEIGHT_TOLERANCE, Landings, Layer, MAX_SURFACES, NO_WATER, SIDE,
    SwimEntry,
};
pub use error::{Fault, FormatError, Place, VERSION};
pub use header::{BakeTime, Header};
pub use reader::Reader;
pub use record::{CompressionLevel, Packer, Unpacker};
pub use state::BakeState;
pub use stats::Stats;
pub use writer::Writer;
