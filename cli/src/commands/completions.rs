//! `swb completions`.

use clap::CommandFactory;

use crate::{Status, commands::Cli, console::Console};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb completions bash > ~/.local/share/bash-completion/completions/swb
  swb completions powershell >> $PROFILE")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Status {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "swb", &mut script);
        console.raw(&script);
        Status::Success
    }
}
