//! `swb plugin`.

use std::path::PathBuf;

use anyhow::Result;

use crate::{
    console::{Console, Status},
    plugin::{self, Installation},
};

/// Put the route plug-in into a ModernUO, ServUO or RunUO folder, check it, or take it out
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb plugin install                      In the server's folder; again after upgrading swb or the server
  swb plugin install --shard C:\\ModernUO
  swb plugin status
  swb plugin remove

For ModernUO, installing compiles the plug-in against your server, so it needs the .NET SDK that builds the server.
For ServUO and RunUO it needs none: it writes Scripts/SwbPlugin.cs and the folder swb-native. A 32-bit library is
taken from a folder 32 beside the other.")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// The server's folder [default: the current folder or its Distribution]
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
        let (root, server) = plugin::find(&self.shard.unwrap_or(".".into()))?;
        let name = root.display();
        match self.action {
            Action::Install { library } => {
                let advice = server.install(library)?;
                console.line(format_args!("installed the plug-in in {name}; it starts with the server's next boot"));
                if let Some(advice) = advice {
                    console.line(advice);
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
                    Installation::Awaits(step) => {
                        console.line(format_args!("the plug-in is installed in {name}, but {step}"));
                        return Ok(Status::No);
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
