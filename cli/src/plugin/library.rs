//! Finds the native library that belongs with this program.

use std::{
    env::consts::{DLL_PREFIX, DLL_SUFFIX},
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use crate::console::note;

/// Its name on each system.
pub const NAMES: [&str; 3] = ["swb_ffi.dll", "libswb_ffi.so", "libswb_ffi.dylib"];

/// The library's name and its bytes.
///
/// A release archive has it beside the program, and so does `cargo build`. `cargo install` copies only the program, so
/// then it is built in the clone that the program was built from.
pub fn read(given: Option<PathBuf>) -> Result<(&'static str, Vec<u8>)> {
    let own_name = format!("{DLL_PREFIX}swb_ffi{DLL_SUFFIX}");
    let beside = std::env::current_exe().and_then(fs::canonicalize).map(|program| program.with_file_name(&own_name));
    let found = given.or(beside.ok().filter(|path| path.is_file()));
    let path = found.map_or_else(|| build(&own_name), Ok)?;
    let name = NAMES.into_iter().find(|name| path.ends_with(name)).with_context(|| {
        format!("{}: is not the native library; give --library one of {}", path.display(), NAMES.join(", "))
    })?;
    let bytes = fs::read(&path).with_context(|| format!("{}: cannot be read; check --library", path.display()))?;
    Ok((name, bytes))
}

fn build(name: &str) -> Result<PathBuf> {
    let remedy = "put the one from the release archive beside this program, or name it with --library FILE";
    let clone = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    ensure!(clone.join("crates/ffi/Cargo.toml").is_file(), "the native library {name} is missing; {remedy}");
    note("building the native library with cargo");
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--release", "--package=swb-ffi", "--message-format=json-render-diagnostics"]);
    let failure = || format!("the native library {name} is missing, and cargo cannot build it; {remedy}");
    let output = cargo.current_dir(clone).stderr(Stdio::inherit()).output().with_context(failure)?;
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Message>().map_while(Result::ok);
    messages.flat_map(|message| message.filenames).find(|file| file.ends_with(name)).with_context(failure)
}

/// A line of cargo's output.
#[derive(serde::Deserialize)]
struct Message {
    #[serde(default)]
    filenames: Vec<PathBuf>,
}
