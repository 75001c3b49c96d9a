//! The commands, one to a file.

mod audit;
mod bake;
mod diff;
mod fingerprint;
mod inspect;
mod lookup;
mod plugin;
mod reach;
mod render;
mod replay;
mod route;
mod sample;
mod sight;
mod sim;
mod stats;
mod step;
mod verify;
mod view;

use anyhow::Result;

use crate::console::{Console, Status};

const AFTER_HELP: &str = "\
Examples:
  swb bake --sample    Try it, with no client
  swb bake             In a ModernUO folder: bake every map that is missing or stale
  swb view             See the maps in a browser, live as they are edited
  swb help bake        A command's options and examples

Exit status: 0 for success, 1 when the answer is no (stale, damaged, different), 2 for an error.";

/// Bakes and serves the walkability of Ultima Online maps for ModernUO, ServUO and RunUO
#[derive(clap::Parser)]
#[command(name = "swb", version, after_help = AFTER_HELP, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Fail, with status 2, if there was any warning
    #[arg(long, global = true, display_order = 100)]
    pub strict: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    Bake(bake::Args),
    Verify(verify::Args),
    Stats(stats::Args),
    Fingerprint(fingerprint::Args),
    Diff(diff::Args),
    Render(render::Args),
    View(view::Args),
    Inspect(inspect::Args),
    Lookup(lookup::Args),
    Step(step::Args),
    Sight(sight::Args),
    Route(route::Args),
    Reach(reach::Args),
    Audit(audit::Args),
    Replay(replay::Args),
    Sim(sim::Args),
    Plugin(plugin::Args),
    Sample(sample::Args),
    /// Print a shell's completion script
    #[command(after_help = "\
Examples:
  swb completions bash > ~/.local/share/bash-completion/completions/swb
  swb completions powershell >> $PROFILE")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Cli {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        match self.command {
            Command::Bake(args) => args.run(console),
            Command::Verify(args) => args.run(console),
            Command::Stats(args) => args.run(console),
            Command::Fingerprint(args) => args.run(console),
            Command::Diff(args) => args.run(console),
            Command::Render(args) => args.run(console),
            Command::View(args) => args.run(console),
            Command::Inspect(args) => args.run(console),
            Command::Lookup(args) => args.run(console),
            Command::Step(args) => args.run(console),
            Command::Sight(args) => args.run(console),
            Command::Route(args) => args.run(console),
            Command::Reach(args) => args.run(console),
            Command::Audit(args) => args.run(console),
            Command::Replay(args) => args.run(console),
            Command::Sim(args) => args.run(console),
            Command::Plugin(args) => args.run(console),
            Command::Sample(args) => args.run(console),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut <Self as clap::CommandFactory>::command(), "swb", &mut script);
                console.raw(&script);
                Ok(Status::Success)
            }
        }
    }
}
