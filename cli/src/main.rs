//! The `swb` command line.

mod audit_report;
mod bake_file;
mod commands;
mod console;
mod output;
mod plugin;
mod questions;
mod signals;
mod world;

use std::process::ExitCode;

use clap::Parser;

use crate::{commands::Cli, console::Console};

fn main() -> ExitCode {
    signals::install();
    // On Windows no shell expands `*.swb`.
    let cli = Cli::parse_from(wild::args_os());
    let mut console = Console::new(cli.strict);
    let result = cli.run(&mut console);
    ExitCode::from(console.finish(result) as u8)
}
