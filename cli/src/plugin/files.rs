//! What every installer has in common.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use swb_files::Target;

/// The plug-ins' sources, by their paths in `dotnet`. The build script lists them.
pub const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// What a server's folder has of the plug-in.
pub enum Installation {
    Absent,
    /// With the reason.
    Unfit(String),
    /// It is fit, but the owner has yet to do this.
    Awaits(String),
    Fit,
}

pub trait Installer {
    /// Nothing in the folder changes until all is ready. A running server has the old files mapped, so none is written in
    /// place. Returns what else the owner should do, if anything.
    fn install(&self, library: Option<PathBuf>) -> Result<Option<String>>;

    fn installation(&self) -> Result<Installation>;

    /// False if there was nothing to remove.
    fn remove(&self) -> Result<bool>;
}

/// False if there is no such file.
pub fn remove_file(path: &Path) -> Result<bool> {
    Target::new(path).remove_leftovers();
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        removed => removed
            .map(|()| true)
            .with_context(|| format!("{}: cannot be removed; stop the server, and run this again", path.display())),
    }
}
