//! The searches that a server records with `[PathRecord on`; `formats/recording.md` in the repository describes them.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use swb_files::{Lines, Whole, explain_json_error};
use swb_route::{Goal, Request};
use swb_rules::{Abilities, MapId, Mover, Position};

use crate::ShardError;

/// A recording, read a line at a time, so that one of any length takes little memory. It yields each line that is not
/// blank, with its number.
pub struct Recording {
    path: PathBuf,
    /// `None` once reading has failed.
    lines: Option<Lines>,
}

/// What one line of a recording holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RecordedLine {
    /// A search.
    Search(RecordedSearch),
    /// The start of a search. The last line of a recording that is still being written can be so.
    CutShort,
    /// Anything else, with what is wrong.
    Malformed(String),
}

/// One search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RecordedSearch {
    /// The map's id.
    pub map: MapId,
    /// The search, with the default budget.
    pub request: Request,
}

impl Recording {
    /// Opens a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ShardError> {
        let path = path.as_ref().to_owned();
        match File::open(&path).and_then(Lines::new) {
            Ok(lines) => Ok(Self { path, lines: Some(lines) }),
            Err(cause) => Err(ShardError::Recording { path, line: None, cause }),
        }
    }
}

impl Iterator for Recording {
    type Item = Result<(u64, RecordedLine), ShardError>;

    fn next(&mut self) -> Option<Self::Item> {
        let lines = self.lines.as_mut()?;
        loop {
            let line = lines.number() + 1;
            match lines.read().transpose()? {
                Ok("") => {}
                Ok(text) => return Some(Ok((line, RecordedLine::parse(text)))),
                Err(cause) => {
                    self.lines = None;
                    return Some(Err(ShardError::Recording { path: self.path.clone(), line: Some(line), cause }));
                }
            }
        }
    }
}

impl RecordedLine {
    /// Reads one line.
    pub fn parse(text: &str) -> Self {
        // Serde would also take a list of the members' values.
        if text.starts_with('[') {
            return Self::Malformed("it is a list, not an object".into());
        }
        match serde_json::from_str::<Members>(text) {
            Ok(members) => Self::Search(members.search()),
            Err(error) if error.is_eof() => Self::CutShort,
            // Every line is the parser's first.
            Err(error) => Self::Malformed(explain_json_error(&error, &format!("column {}", error.column()))),
        }
    }
}

/// `CanFly` is left out, since it is not flight and changes no step.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "an object with \"MapId\", \"StartX\" and so on")]
struct Members {
    map_id: Whole<u32>,
    start_x: Whole<i32>,
    start_y: Whole<i32>,
    start_z: Whole<i16>,
    goal_x: Whole<i32>,
    goal_y: Whole<i32>,
    goal_z: Whole<i16>,
    #[serde(default)]
    can_swim: bool,
    #[serde(default)]
    can_open_doors: bool,
    #[serde(default)]
    can_move_over_obstacles: bool,
    /// Only swb writes this and the next two.
    mover: Option<MoverText>,
    goal_range: Option<Whole<u32>>,
    goal_on_any_floor: Option<bool>,
}

struct MoverText(Mover);

impl<'de> Deserialize<'de> for MoverText {
    fn deserialize<D: serde::Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        String::deserialize(json)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

impl Members {
    fn search(&self) -> RecordedSearch {
        let mut mover = Mover::CREATURE;
        mover.abilities.set(Abilities::SWIM, self.can_swim);
        mover.abilities.set(Abilities::DOORS, self.can_open_doors);
        mover.abilities.set(Abilities::OBSTACLES, self.can_move_over_obstacles);
        let start = Position::new(self.start_x.0, self.start_y.0, self.start_z.0);
        let end = Position::new(self.goal_x.0, self.goal_y.0, self.goal_z.0);
        let goal = Goal::within(end, self.goal_range.as_ref().map_or(0, |range| range.0));
        let goal = if self.goal_on_any_floor == Some(true) { goal.at_any_height() } else { goal };
        let mover = self.mover.as_ref().map_or(mover, |text| text.0);
        RecordedSearch { map: MapId(self.map_id.0), request: Request::new(start, goal, mover) }
    }
}
