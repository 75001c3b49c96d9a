//! The commands that ask about a world or draw it, run as a user would.

mod answers;
#[cfg(unix)]
mod interrupted;
mod pictures;
mod queries;
mod reach;
mod replay;
#[path = "../support/mod.rs"]
mod support;

use std::fs;

use support::{Runnable, swb};
use tempfile::TempDir;

/// A folder with the sample's bake in `swb-sample/0.swb`, and these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    swb(&folder, "bake --sample").run().exits(0);
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}
