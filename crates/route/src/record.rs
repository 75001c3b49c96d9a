//! Searches as the server records them.

use std::io::{self, Write};

use swb_rules::{Abilities, MapId, Mover, MoverKind};

use crate::Request;

/// Writes searches in the JSON lines of the server's `[PathRecord`, which `swb replay` reads.
#[derive(Debug, Default)]
pub struct Recorder {
    line: Vec<u8>,
}

impl Recorder {
    /// A recorder, which keeps only a buffer.
    pub const fn new() -> Self {
        Self { line: Vec::new() }
    }

    /// Appends one line in one write. A goal or a mover that the server's fields cannot describe gets fields of its own.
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
        if let Some(mover) = unusual_mover(request.mover) {
            write!(self.line, r#","Mover":"{mover}""#)?;
        }
        if request.goal.range > 0 {
            write!(self.line, r#","GoalRange":{}"#, request.goal.range)?;
        }
        if !request.goal.minds_height {
            self.line.extend(br#","GoalOnAnyFloor":true"#);
        }
        self.line.extend(b"}\n");
        out.write_all(&self.line)
    }
}

/// The mover as the command line writes it, unless it is a living creature that walks and has no master.
fn unusual_mover(mover: Mover) -> Option<String> {
    let can = |ability| mover.abilities.contains(ability);
    let unusual = [
        (mover.kind == MoverKind::Pet, "pet"),
        (mover.kind == MoverKind::Player, "player"),
        (!can(Abilities::WALK), "no-walk"),
        (can(Abilities::FLY), "flying"),
        (mover.dead, "dead"),
        (mover.staff, "staff"),
    ];
    let usual =
        [(can(Abilities::SWIM), "swim"), (can(Abilities::DOORS), "doors"), (can(Abilities::OBSTACLES), "obstacles")];
    let words: Vec<_> = unusual.iter().chain(&usual).filter_map(|&(holds, word)| holds.then_some(word)).collect();
    unusual.iter().any(|&(holds, _)| holds).then(|| words.join(","))
}
