//! Events as JSON lines.

use std::{
    fs::File,
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{Simulation, report::Report};
use crate::output::{cannot_write, check_replaceable};

pub struct Log {
    path: PathBuf,
    file: BufWriter<File>,
}

impl Log {
    pub fn create(path: &Path) -> Result<Self> {
        check_replaceable(path, is_log, "--log")?;
        let file = File::create(path).with_context(|| cannot_write(path, "--log"))?;
        Ok(Self { path: path.into(), file: BufWriter::new(file) })
    }

    pub fn write(&mut self, simulation: &Simulation, reports: &[Report]) -> Result<()> {
        let written = reports.iter().try_for_each(|&report| {
            serde_json::to_writer(&mut self.file, &simulation.entry(report))?;
            self.file.write_all(b"\n")
        });
        self.check(written)
    }

    pub fn finish(mut self) -> Result<()> {
        let flushed = self.file.flush();
        self.check(flushed)
    }

    fn check(&self, result: io::Result<()>) -> Result<()> {
        match result {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.with_context(|| cannot_write(&self.path, "--log")),
        }
    }
}

/// Other programs' logs start with a time too.
fn is_log(start: &[u8]) -> bool {
    let line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    serde_json::from_slice::<serde_json::Value>(line)
        .is_ok_and(|entry| entry["time"].is_u64() && entry.get("who").is_some() && entry["event"].is_string())
}
