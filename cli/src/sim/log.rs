//! The `--log` file: every event as a line of JSON.

use std::{
    io::{ErrorKind, Write},
    path::Path,
};

use anyhow::Result;
use swb_files::{Draft, Target};

use super::{Simulation, report::Report};
use crate::{console::note, output::check_replaceable};

/// Lines are gathered up to this many bytes, because each write to a draft waits for the disk.
const BATCH_BYTES: usize = 8 << 20;

/// A log that is being written. An earlier file of its name stays as it is until [`Log::finish`].
pub struct Log {
    draft: Draft,
    unwritten: Vec<u8>,
}

impl Log {
    pub fn create(path: &Path) -> Result<Self> {
        check_replaceable(path, is_log, "--log")?;
        let waiting = || note(format_args!("waiting for another run to finish writing {}", path.display()));
        Ok(Self { draft: Target::new(path).begin(waiting)?, unwritten: Vec::new() })
    }

    pub fn write(&mut self, simulation: &Simulation, reports: &[Report]) -> Result<()> {
        for &report in reports {
            serde_json::to_writer(&mut self.unwritten, &simulation.entry(report))?;
            self.unwritten.push(b'\n');
        }
        if self.unwritten.len() >= BATCH_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        Ok(self.draft.commit()?)
    }

    fn flush(&mut self) -> Result<()> {
        self.draft.write(|mut file| match file.write_all(&self.unwritten) {
            // The log may go to a pipe whose reader has seen enough.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result,
        })?;
        self.unwritten.clear();
        Ok(())
    }
}

/// Whether a file begins as one of these logs does. It takes three fields to tell, since other programs' logs have a
/// time and an event too.
fn is_log(start: &[u8]) -> bool {
    let line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    serde_json::from_slice::<serde_json::Value>(line)
        .is_ok_and(|entry| entry["time"].is_u64() && entry.get("who").is_some() && entry["event"].is_string())
}
