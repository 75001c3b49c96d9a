//! `swb sample`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::console::{Console, Status};

/// Write the built-in sample as a ModernUO folder with client files and world data, to try scripts on
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb sample playground
  swb bake --shard playground
  swb audit --shard playground --snapshot playground/snapshot.jsonl")]
pub struct Args {
    /// A folder that is new or empty
    folder: PathBuf,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let name = self.folder.display();
        let is_used = self.folder.join(".").read_dir().is_ok_and(|mut entries| entries.next().is_some());
        ensure!(!is_used, "{name}: is not empty; name a new folder, so that nothing is overwritten");
        let written = swb_sample::write_island_shard(&self.folder);
        written.with_context(|| format!("{name}: cannot be written; choose another folder"))?;
        console.line(format_args!("wrote a sample shard to {name}"));
        Ok(Status::Success)
    }
}
