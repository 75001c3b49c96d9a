//! Finds and reads the binary files of an Ultima Online client. This crate is internal to swb, and promises nothing.
//!
//! It knows no server: whatever depends on one is given as [`ClientOptions`], which `swb-shard` works out.
//!
//! | Files | Job |
//! |---|---|
//! | `client`, `definition` | choose each map's files and its size |
//! | `archive`, `lookup3`, `index`, `fields` | get at the bytes of an archive's entry or of a record |
//! | `tiledata`, `corrections`, `land`, `statics`, `multis`, `colours` | read one kind of file each |
//! | `map` | join them as a terrain, and hash them |

mod archive;
mod client;
mod colours;
mod corrections;
mod definition;
mod fields;
mod index;
mod land;
mod lookup3;
mod map;
mod multis;
mod statics;
mod tiledata;

pub use client::{Client, ClientOptions, Habits, Patches};
pub use colours::MapColours;
pub use corrections::Corrections;
pub use definition::MapDefinition;
pub use lookup3::archive_name_hash;
pub use map::ClientMap;
