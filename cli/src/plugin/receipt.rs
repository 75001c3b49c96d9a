//! What an installation wrote and what it was made from, so that it can be checked on a host that has no compiler.

use std::{
    collections::BTreeMap,
    env::{self, consts},
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use swb_shard::server::layout;
use xxhash_rust::xxh3::xxh3_64;

use super::{files::SOURCES, library};

pub const OTHER_PROGRAM: &str = "it was installed by another version of swb";

#[derive(Serialize, Deserialize)]
pub struct Receipt {
    program: Program,
    library: String,
    /// The hashes of the server's assemblies, by name. A script is compiled against none.
    server: BTreeMap<String, String>,
    /// The hashes of the installed files, by their paths in the server's folder.
    files: BTreeMap<String, String>,
}

impl Receipt {
    pub fn new(library: &str, references: &[PathBuf]) -> Result<Self> {
        let (program, server) = (Program::running()?, hash_references(references)?);
        Ok(Self { program, library: library.into(), server, files: BTreeMap::new() })
    }

    pub fn add_file(&mut self, name: &str, bytes: &[u8]) {
        self.files.insert(name.into(), hash(bytes));
    }

    /// Why the installation in a server's folder should be made again, if it should.
    pub fn misfit(&self, root: &Path) -> Result<Option<String>> {
        for (name, installed) in &self.files {
            let path = root.join(name);
            if !path.is_file() || hash_file(&path)? != *installed {
                return Ok(Some(format!("{name} is missing or has changed")));
            }
        }
        let running = Program::running()?;
        let is_same_system = running.system == self.program.system;
        if running.sources != self.program.sources || is_same_system && running.file != self.program.file {
            return Ok(Some(OTHER_PROGRAM.into()));
        }
        // On the system that installed it, another system's library was chosen on purpose.
        if !is_same_system && self.library != library::own_name() {
            return Ok(Some(format!("its native library {} is for another system", self.library)));
        }
        if self.server.is_empty() {
            return Ok(None);
        }
        let Ok(references) = layout::references(root) else { return Ok(Some("the server is not built".into())) };
        let changed = hash_references(&references)?.into_iter().find(|(name, now)| self.server.get(name) != Some(now));
        Ok(changed.map(|(name, _)| format!("it was compiled against another build of {name}")))
    }
}

/// One build of swb.
#[derive(Serialize, Deserialize)]
struct Program {
    /// The hash of its version and the plug-in's sources, which is the same on every system.
    sources: String,
    system: String,
    /// The hash of the program itself, which also tells apart two builds that differ only in the native code.
    file: String,
}

impl Program {
    fn running() -> Result<Self> {
        let texts = SOURCES.iter().flat_map(|(_, text)| text.lines());
        let sources: Vec<&str> = texts.chain([env!("CARGO_PKG_VERSION")]).collect();
        Ok(Self {
            sources: hash(sources.join("\n").as_bytes()),
            system: format!("{}-{}", consts::OS, consts::ARCH),
            file: hash_file(&env::current_exe().context("cannot find this program's own file")?)?,
        })
    }
}

fn hash_references(paths: &[PathBuf]) -> Result<BTreeMap<String, String>> {
    paths
        .iter()
        .map(|path| Ok((path.file_name().unwrap_or_default().display().to_string(), hash_file(path)?)))
        .collect()
}

fn hash_file(path: &Path) -> Result<String> {
    fs::read(path).map(|bytes| hash(&bytes)).with_context(|| format!("{}: cannot be read", path.display()))
}

fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}
