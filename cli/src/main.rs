//! The `swb` command line.

mod bake_file;
mod commands;
mod console;
mod lines;
mod output;
mod picture;
mod progress;
mod questions;
mod recording;
mod scene_file;
mod signals;
mod sim;
mod stage;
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
    let cli = Cli::parse();
    let mut console = Console::new(cli.strict);
    let result = cli.run(&mut console);
    ExitCode::from(console.finish(result) as u8)
}
