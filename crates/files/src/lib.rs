//! Reads files as people save them, and replaces them safely. This crate is internal to swb, and promises nothing.
//!
//! | Files | Job |
//! |---|---|
//! | `folders`, `file` | find a file in any letter case, and get at its bytes |
//! | `text`, `json`, `values` | read text and JSON, with line numbers |
//! | `target/` | replace a file, so that its name always holds the old content or the new |
//! | `error`, `holders`, `notice` | say what stops the work, who holds a file, and what does not stop it |

mod error;
mod file;
mod folders;
#[cfg(windows)]
mod holders;
mod json;
mod notice;
mod target;
mod text;
mod values;

pub use error::{FileError, FileProblem, abridged, shortened};
pub use file::{Access, FileBytes};
pub use folders::Folders;
pub use json::{JsonFile, Node, explain_json_error, parse_json, read_json};
pub use notice::{Notice, NoticeKind};
pub use target::{Action, Draft, Target, WriteError};
pub use text::{Lines, MAX_TEXT_BYTES, decode_text, read_text};
pub use values::{Id, Whole};
