//! Installs the plug-in in a ModernUO folder, and removes it.
//!
//! An installation is four files in `Assemblies`, and one entry in `Data/assemblies.json`. The server does not boot if
//! an entry has no file, so the entry is added last and removed first.

mod build;
mod library;
mod list;

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use swb_shard::Shard;

use self::list::AssemblyList;
use crate::output::replace;

/// The assembly that the server is told about. It loads the others.
const LOADER: &str = "Swb.Loader.dll";
const ASSEMBLIES: [&str; 3] = ["Swb.dll", "Swb.ModernUO.dll", LOADER];

/// The folder that a ModernUO server runs in.
pub struct Server(PathBuf);

impl Server {
    pub fn find(folder: &Path) -> Result<Self> {
        Shard::locate(folder).map(Self).with_context(|| {
            format!(
                "{}: not a ModernUO folder, since it has no Data/map-definitions.json; \
                 run this in the server's folder, or name that with --shard DIR",
                folder.display()
            )
        })
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    /// Nothing in the folder changes until everything has been built. A running server has the old files mapped, so
    /// none is written in place.
    pub fn install(&self, library: Option<PathBuf>) -> Result<()> {
        let list = AssemblyList::read(&self.list_path())?.with(LOADER)?;
        let references = build::references(&self.0)?;
        let library = library::read(library)?;
        let assemblies = build::compile(&self.0, &references)?;
        for (name, bytes) in [library].into_iter().chain(ASSEMBLIES.into_iter().zip(assemblies)) {
            replace(&self.0.join("Assemblies").join(name), &bytes)?;
        }
        list.map_or(Ok(()), |bytes| replace(&self.list_path(), &bytes))
    }

    /// False if there was nothing to remove.
    pub fn remove(&self) -> Result<bool> {
        let list = AssemblyList::read(&self.list_path())?.without(LOADER);
        let mut was_installed = list.is_some();
        list.map_or(Ok(()), |bytes| replace(&self.list_path(), &bytes))?;
        for name in ASSEMBLIES.into_iter().chain(library::NAMES) {
            let path = self.0.join("Assemblies").join(name);
            match fs::remove_file(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                removed => {
                    let remedy = "cannot be removed; stop the server, and run this again";
                    removed.with_context(|| format!("{}: {remedy}", path.display()))?;
                    was_installed = true;
                }
            }
        }
        Ok(was_installed)
    }

    fn list_path(&self) -> PathBuf {
        self.0.join("Data").join("assemblies.json")
    }
}
