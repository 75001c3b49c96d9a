//! `swb plugin`.

use std::path::PathBuf;

use anyhow::Result;
use swb_shard::server::layout::ASSEMBLY_LIST;

use crate::{
    console::{Console, Status},
    plugin::{Installation, Server},
};

/// Put the route plug-in into a ModernUO folder, check it, or take it out
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb plugin install                      In a ModernUO folder; again after upgrading swb or the server
  swb plugin install --shard C:\\ModernUO
  swb plugin status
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
    /// Say whether the plug-in is installed, and fits this program and the server; exit with 1 if not
    Status,
    /// Remove all that `install` added
    Remove,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let server = Server::find(&self.shard.unwrap_or(".".into()))?;
        let name = server.root().display();
        match self.action {
            Action::Install { library } => {
                let to_commit = server.install(library)?;
                console.line(format_args!("installed the plug-in in {name}; it starts with the server's next boot"));
                if let Some(file) = to_commit {
                    console.line(format_args!("if the shard is in git, commit {file} together with {ASSEMBLY_LIST}"));
                }
            }
            Action::Status => {
                let fault = match server.installation()? {
                    Installation::Fit => {
                        console.line(format_args!(
                            "the plug-in is installed in {name}, and fits this program and that server"
                        ));
                        return Ok(Status::Success);
                    }
                    Installation::Absent => format!("the plug-in is not installed in {name}"),
                    Installation::Unfit(reason) => format!("the plug-in in {name} is not up to date: {reason}"),
                };
                console.line(format_args!("{fault}; run 'swb plugin install'"));
                return Ok(Status::No);
            }
            Action::Remove if server.remove()? => console.line(format_args!("removed the plug-in from {name}")),
            Action::Remove => console.line(format_args!("the plug-in is not installed in {name}")),
        }
        Ok(Status::Success)
    }
}
