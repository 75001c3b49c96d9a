//! Finds the native library that belongs with this program, and checks it.

use std::{
    env::consts::{DLL_PREFIX, DLL_SUFFIX},
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};
use object::{BinaryFormat, NameOrOrdinal, Object, ObjectSegment};

use crate::console::note;

/// Its name on each system.
pub const NAMES: [&str; 3] = ["swb_ffi.dll", "libswb_ffi.so", "libswb_ffi.dylib"];
const FORMATS: [BinaryFormat; 3] = [BinaryFormat::Pe, BinaryFormat::Elf, BinaryFormat::MachO];
const MAX_BYTES: u64 = 512 << 20;

/// Its name on this system.
pub fn own_name() -> String {
    format!("{DLL_PREFIX}swb_ffi{DLL_SUFFIX}")
}

/// A library that has been checked.
pub struct Library {
    pub path: PathBuf,
    pub name: &'static str,
    /// The width of the processes that can load it: 32 or 64.
    pub bits: u8,
    pub bytes: Vec<u8>,
}

/// The library that is given, or else this program's own.
///
/// A release archive has it beside the program, and so does `cargo build`. `cargo install` copies only the program, so
/// then it is built in the clone that the program was built from.
pub fn find(given: Option<PathBuf>) -> Result<Library> {
    let own_name = own_name();
    let beside = std::env::current_exe().and_then(fs::canonicalize).map(|program| program.with_file_name(&own_name));
    let found = given.or(beside.ok().filter(|path| path.is_file()));
    read(found.map_or_else(|| build(&own_name), Ok)?)
}

pub fn read(path: PathBuf) -> Result<Library> {
    let (name, format) = NAMES.into_iter().zip(FORMATS).find(|(name, _)| path.ends_with(name)).with_context(|| {
        format!("{}: is not the native library; give --library one of {}", path.display(), NAMES.join(", "))
    })?;
    let unreadable = || format!("{}: cannot be read; check --library", path.display());
    let metadata = fs::metadata(&path).with_context(unreadable)?;
    ensure!(
        metadata.is_file() && metadata.len() <= MAX_BYTES,
        "{}: is not a file of up to 512 MiB; check --library",
        path.display()
    );
    let bytes = fs::read(&path).with_context(unreadable)?;
    match check(&bytes, format) {
        Ok(bits) => Ok(Library { path, name, bits, bytes }),
        Err(fault) => bail!("{}: {fault}; use the {name} of the same release as this program", path.display()),
    }
}

/// The library may be for another system, so it is read and not loaded. Returns its width.
fn check(bytes: &[u8], format: BinaryFormat) -> Result<u8> {
    const DAMAGED: &str = "is cut short, or is not a library";
    ensure!(!bytes.is_empty(), "is empty");
    let file = object::File::parse(bytes).ok().context(DAMAGED)?;
    ensure!(file.format() == format, "is not for the system that its name says");
    ensure!(file.segments().all(|segment| segment.data().is_ok()), DAMAGED);
    let exports: Vec<_> = file.exports().and_then(Iterator::collect).ok().context(DAMAGED)?;
    // On macOS each name has an underscore before it.
    let has = |name: &str| {
        exports.iter().any(
            |it| matches!(it.name(), NameOrOrdinal::Name(it) if it.strip_prefix(b"_").unwrap_or(it) == name.as_bytes()),
        )
    };
    for name in called_functions() {
        ensure!(has(name), "lacks the function {name}");
    }
    Ok(if file.is_64() { 64 } else { 32 })
}

fn called_functions() -> impl Iterator<Item = &'static str> {
    let declarations = include_str!("../../../dotnet/Swb/Interop/Native.g.cs");
    declarations.split("EntryPoint = \"").skip(1).filter_map(|rest| rest.split('"').next())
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
