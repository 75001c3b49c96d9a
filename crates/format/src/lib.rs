//! The `.swb` file, version 9: ModernUO's cache of the steps from every cell of a map.
//!
//! A [`Chunk`] is encoded as a body, a body is packed as a record, and a [`Writer`] streams records into a file.
//! A [`Reader`] goes the other way. `formats/swb.md` in the repository gives the bytes.

mod body;
mod chunk;
mod cursor;
mod error;
mod header;
mod reader;
mod record;
mod stamp;
mod stats;
mod writer;

pub use chunk::{CELLS, CellIndex, Chunk, ChunkPos, Entry, Landings, Layer, MAX_SURFACES, NO_WATER, SIDE, SwimEntry};
pub use error::{Error, Fault, Place};
pub use header::{BakeTime, Header, VERSION};
pub use reader::{Freshness, Reader};
pub use record::{Level, Packer, Unpacker};
pub use stats::Stats;
pub use writer::Writer;
