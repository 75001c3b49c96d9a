//! A ModernUO folder's configuration, and other JSON as people save it.

mod corrections;
mod detect;
mod shard;
mod text;

pub use detect::{Detected, detect_version};
pub use shard::Shard;
pub use text::{decode_text, explain_json_error, read_json};
