//! The C interface: `swb-shard` for hosts that are not written in Rust. It checks and converts values, and decides
//! nothing itself.
//!
//! `include/swb.h` and the C# binding's declarations are generated from these files, with their comments, by
//! `tests/generated.rs`. The rules for pointers and threads are at the top of the header, and come from `cbindgen.toml`.
//!
//! | File | Job |
//! |---|---|
//! | `call.rs` | what every function does: catch a panic, keep the message, check pointers, lock handles |
//! | `values.rs` | positions, directions and movers |
//! | `shard.rs`, `tiles.rs`, `world.rs` | opening client files, baking, the host's tile table, and a map ready for use |
//! | `server.rs` | the servers, and how their rules differ |
//! | `scene.rs`, `sector.rs` | multis, items and mobiles, one at a time; all that a sector holds, with barriers and edited blocks |
//! | `query.rs`, `search.rs`, `graph.rs` | the questions |

#![allow(
    unsafe_code,
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "every unsafe function here has the same contract: its pointers obey the rules at the top of swb.h"
)]

mod call;
pub mod graph;
pub mod query;
pub mod scene;
pub mod search;
pub mod sector;
pub mod server;
pub mod shard;
pub mod tiles;
pub mod values;
pub mod world;

pub use call::*;

/// Rises if a program written for an earlier header would stop working.
pub const SWB_VERSION_MAJOR: u32 = 1;

/// Rises when something is added. A structure never changes within one major version.
pub const SWB_VERSION_MINOR: u32 = 2;

/// The library's version, as `major << 16 | minor`. Check that the major version is the header's, and that the minor
/// one is at least the header's.
#[unsafe(no_mangle)]
pub extern "C" fn swb_version() -> u32 {
    SWB_VERSION_MAJOR << 16 | SWB_VERSION_MINOR
}
