//! `swb plugin`.

use std::path::PathBuf;

use anyhow::Result;

use crate::{Status, console::Console, plugin::Server};

/// Put the route plug-in into a ModernUO folder, or take it out
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb plugin install                      In a ModernUO folder; again after upgrading swb or the server
  swb plugin install --shard C:\\ModernUO
  swb plugin remove

Installing compiles the plug-in against your server, so it needs the .NET SDK that builds the server.")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// A ModernUO folder [default: the current folder or its Distribution]
    #[arg(long, value_name = "DIR", global = true)]
    shard: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Install the plug-in, or bring it up to date
    Install {
        /// The native library, such as one for another system [default: the one that came with this program]
        #[arg(long, value_name = "FILE")]
        library: Option<PathBuf>,
    },
    /// Remove all that `install` added
    Remove,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let server = Server::find(&self.shard.unwrap_or(".".into()))?;
        let name = server.root().display();
        match self.action {
            Action::Install { library } => {
                server.install(library)?;
                console.line(format_args!("installed the plug-in in {name}; it starts with the server's next boot"));
            }
            Action::Remove if server.remove()? => console.line(format_args!("removed the plug-in from {name}")),
            Action::Remove => console.line(format_args!("the plug-in is not installed in {name}")),
        }
        Ok(Status::Success)
    }
}
