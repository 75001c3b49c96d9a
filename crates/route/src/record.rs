//! Searches as the server records them.

use std::io::{self, Write};

use swb_rules::{Abilities, MapId};

use crate::Request;

/// Writes searches in the JSON lines of the server's `[PathRecord`, which `swb replay` reads.
#[derive(Debug)]
pub struct Recorder {
    line: Vec<u8>,
}

impl Recorder {
    /// A recorder, which keeps only a buffer.
    pub const fn new() -> Self {
        Self { line: Vec::new() }
    }

    /// Appends one line in one write. The form has no place for a goal's range, the mover's sort, or that it cannot
    /// walk.
    pub fn record(&mut self, out: &mut dyn Write, map: MapId, request: &Request) -> io::Result<()> {
        self.line.clear();
        write!(self.line, r#"{{"Name":"recorded","MapId":{map}"#)?;
        for (name, at) in [("Start", request.start), ("Goal", request.goal.position())] {
            write!(self.line, r#","{name}X":{},"{name}Y":{},"{name}Z":{}"#, at.x, at.y, at.z)?;
        }
        for (name, ability) in [
            ("Swim", Abilities::SWIM),
            ("Fly", Abilities::FLY),
            ("OpenDoors", Abilities::DOORS),
            ("MoveOverObstacles", Abilities::OBSTACLES),
        ] {
            write!(self.line, r#","Can{name}":{}"#, request.mover.abilities_on(map).contains(ability))?;
        }
        self.line.extend(b"}\n");
        out.write_all(&self.line)
    }
}

impl Default for Recorder {
    fn default() -> Self {
        Self::new()
    }
}
