//! Installs the plug-in in a server's folder, checks it, and removes it.
//!
//! | Files | Job |
//! |---|---|
//! | `assemblies`, `build`, `list` | ModernUO's, which is compiled here and listed among the server's assemblies |
//! | `script` | that of ServUO and RunUO, which the server compiles |
//! | `files`, `library`, `receipt` | what both need: the sources, the native library, and a record of what was installed |

mod assemblies;
mod build;
mod files;
mod library;
mod list;
mod receipt;
mod script;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use swb_shard::{
    Server,
    server::{layout, runuo::scripts::Scripts},
};

pub use self::files::{Installation, Installer};

/// The folder that a server runs in, and the installer for that server.
pub fn find(folder: &Path) -> Result<(PathBuf, Box<dyn Installer>)> {
    let (root, server) = layout::locate(folder).with_context(|| {
        format!(
            "{}: not a ModernUO folder, since it has no {}, nor one of ServUO or RunUO; \
             run this in the server's folder, or name that with --shard DIR",
            folder.display(),
            layout::MAP_DEFINITIONS
        )
    })?;
    let installer: Box<dyn Installer> = match server {
        Server::ModernUo => Box::new(assemblies::Assemblies(root.clone())),
        Server::ServUo | Server::RunUo => {
            Box::new(script::Script { scripts: Scripts::of(&root, server), root: root.clone() })
        }
    };
    Ok((root, installer))
}
