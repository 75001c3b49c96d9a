//! A ModernUO folder's configuration, and other text and JSON as people save it.

mod corrections;
mod definitions;
mod detect;
mod entries;
mod json;
mod members;
mod settings;
mod shard;
mod text;
mod values;

pub use detect::{Detected, detect_version};
pub use entries::{JsonFile, Span};
pub use json::{explain_json_error, read_json, read_text};
pub use members::Members;
pub use shard::Shard;
pub use text::{Lines, decode_text};
pub use values::{Id, Whole};
