//! The searches that a server records with `[PathRecord on`.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, de};
use swb_client::config::explain_json_error;
use swb_route::{Goal, Request};
use swb_rules::{Abilities, MapId, Mover, Position};

use crate::{Status, console::Console, lines::Lines, output::cannot_write};

const MAX_BAD_LINES: usize = 20;
const MAX_SEARCHES: usize = 10_000_000;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "an object with \"MapId\", \"StartX\" and so on")]
struct Line {
    map_id: u32,
    start_x: i32,
    start_y: i32,
    start_z: i16,
    goal_x: i32,
    goal_y: i32,
    goal_z: i16,
    #[serde(default)]
    can_swim: bool,
    #[serde(default)]
    can_open_doors: bool,
    #[serde(default)]
    can_move_over_obstacles: bool,
}

pub struct Recorded {
    pub line: u64,
    pub map: MapId,
    pub request: Request,
}

impl Line {
    /// `CanFly` is not flight, and changes no step.
    fn request(&self) -> Request {
        let mut mover = Mover::CREATURE;
        mover.abilities.set(Abilities::SWIM, self.can_swim);
        mover.abilities.set(Abilities::DOORS, self.can_open_doors);
        mover.abilities.set(Abilities::OBSTACLES, self.can_move_over_obstacles);
        let start = Position::new(self.start_x, self.start_y, self.start_z);
        Request::new(start, Goal::at(Position::new(self.goal_x, self.goal_y, self.goal_z)), mover)
    }
}

/// The good lines, and a status that tells whether there were bad ones.
pub fn read(path: &Path, console: &mut Console) -> Result<(Vec<Recorded>, Status)> {
    let name = path.display();
    let lines = File::open(path).and_then(Lines::new);
    let mut lines = lines.with_context(|| format!("{name}: cannot be read; name a recording"))?;
    let (mut searches, mut bad, mut cut) = (Vec::new(), Vec::new(), None);
    while let Some(text) = lines.read().with_context(|| format!("{name}, line {}", lines.number))? {
        if text.is_empty() {
            continue;
        }
        bad.extend(cut.take().map(|line| (line, "it is cut short".into())));
        match parse(&text) {
            Ok(it) => searches.push(Recorded { line: lines.number, map: MapId(it.map_id), request: it.request() }),
            Err(error) if error.is_eof() => cut = Some(lines.number),
            Err(error) => bad.push((lines.number, explain_json_error(&error).replace(" at line 1 ", " at "))),
        }
        ensure!(searches.len() <= MAX_SEARCHES, "{name}: holds more than {MAX_SEARCHES} searches; split it");
        if bad.len() >= MAX_BAD_LINES {
            break;
        }
    }
    let mut status = Status::Success;
    for (line, problem) in &bad {
        status = console.error(&anyhow!("{name}, line {line}: {problem}; correct the line or remove it"));
    }
    ensure!(bad.len() < MAX_BAD_LINES, "{name}: has too many bad lines; check that it is a recording");
    if let Some(line) = cut {
        console.warn(format_args!("{name}, line {line}: the last line is cut short, and is left out"));
    }
    Ok((searches, status))
}

/// Opens a recording for more lines, but no other kind of file.
pub fn open_to_append(path: &Path) -> Result<File> {
    let old = if path.is_file() { read_end(path).with_context(|| cannot_write(path, "--record"))? } else { Vec::new() };
    let last = old.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    ensure!(
        last.is_empty() || parse(String::from_utf8_lossy(last).trim_start_matches('\u{FEFF}')).is_ok(),
        "{}: exists and is not a recording in UTF-8 that ends with a whole line; choose another name",
        path.display()
    );
    let mut file =
        File::options().append(true).create(true).open(path).with_context(|| cannot_write(path, "--record"))?;
    if old.last().is_some_and(|&byte| byte != b'\n') {
        file.write_all(b"\n").with_context(|| cannot_write(path, "--record"))?;
    }
    Ok(file)
}

/// Enough of a file's end to hold all of its last line that is not blank.
fn read_end(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut window) = (File::open(path)?, 4096);
    let length = file.metadata()?.len();
    loop {
        let mut end = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(window)))?;
        file.read_to_end(&mut end)?;
        if window >= length || end.trim_ascii_end().contains(&b'\n') {
            return Ok(end);
        }
        window *= 2;
    }
}

/// Serde would also take a list of the fields' values.
fn parse(text: &str) -> serde_json::Result<Line> {
    if text.starts_with('[') {
        Err(de::Error::custom("it is a list, not an object"))
    } else {
        serde_json::from_str(text)
    }
}
