//! All the tests of the program, in one test program, since each one costs a link. The pages are tested in `browser`.
//!
//! The filter `system::` picks the tests that face the operating system, and `--ignored` the conformance tests.

mod audit;
mod baking;
mod conformance_bake;
mod conformance_faults;
mod conformance_queries;
mod conformance_travel;
mod fixture;
mod reference;
mod running;
mod sim;
mod snapshots;
mod support;
mod system;
mod tools;
mod viewing;

use support::{Runnable, swb};
use tempfile::TempDir;

/// A folder with the sample's bake in `swb-sample/0.swb`, and these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    swb(&folder, "bake --sample").run().exits(0);
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}
