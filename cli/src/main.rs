//! The `swb` command line.

mod advice;
mod audit;
mod bake_file;
mod changed_areas;
mod commands;
mod console;
mod graphs;
mod inspection;
mod output;
mod picture;
mod places;
mod plugin;
mod progress;
mod questions;
mod recording;
mod replay_report;
mod signals;
mod sim;
mod stage;
mod temporary_folder;
mod view;
mod watch;
mod world;

use std::process::ExitCode;

use clap::Parser;

use crate::{commands::Cli, console::Console};

/// How a command ended. The worst of several is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// The answer is no: stale, damaged, different.
    No = 1,
    Error = 2,
}

fn main() -> ExitCode {
    signals::install();
    // On Windows no shell expands `*.swb`.
    let cli = Cli::parse_from(wild::args_os());
    let mut console = Console::new(cli.strict);
    let result = cli.run(&mut console);
    ExitCode::from(console.finish(result) as u8)
}
