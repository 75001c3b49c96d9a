//! The forms in which a snapshot writes places, boxes and times, and the error for a line that has another.

use std::time::{Duration, SystemTime};

use serde::Deserialize;
use swb_files::{Whole, explain_json_error, shortened};
use swb_rules::{Area, Cell, Position};

use super::input::REMEDY;
use crate::world_data::Bounds;

/// Parses a line. The error is its fault, with the remedy.
pub(super) fn parse<'a, T: Deserialize<'a>>(line: &'a str) -> Result<T, String> {
    if !line.starts_with('{') {
        return Err(format!(
            "{:?} is not a JSON object; check that this is the right file, or {REMEDY}",
            shortened(line)
        ));
    }
    serde_json::from_str(line).map_err(|error| {
        if error.is_eof() {
            format!("the snapshot is cut short here; {REMEDY}")
        } else {
            format!("{}; {REMEDY}", explain_json_error(&error, &format!("column {}", error.column())))
        }
    })
}

/// A column or a row. One that is absurdly far off the map is brought nearer, so that no sum of them overflows.
fn coordinate(Whole(number): Whole<i32>) -> i32 {
    const FAR: i32 = 1 << 24;
    number.clamp(-FAR, FAR)
}

/// The server keeps a height in 32 bits, and staff can type any. None that far out is near a floor.
fn height(Whole(number): Whole<i32>) -> i16 {
    const FAR: i32 = 1 << 14;
    number.clamp(-FAR, FAR) as i16
}

#[derive(Deserialize, Clone, Copy)]
#[serde(expecting = "a place, [x, y, z]")]
pub(super) struct Point(pub Whole<i32>, pub Whole<i32>, pub Whole<i32>);

impl Point {
    #[inline]
    pub fn position(self) -> Position {
        Position::new(coordinate(self.0), coordinate(self.1), height(self.2))
    }
}

/// The cells of `[x1, y1, x2, y2]`, whose far ends are left out.
pub(super) fn area(corners: [Whole<i32>; 4]) -> Area {
    let [x1, y1, x2, y2] = corners.map(coordinate);
    Area { first: Cell::new(x1, y1), last: Cell::new(x2 - 1, y2 - 1) }
}

pub(super) fn bounds([x1, y1, z1, x2, y2, z2]: [Whole<i32>; 6]) -> Bounds {
    Bounds { area: area([x1, y1, x2, y2]), heights: height(z1)..height(z2).max(height(z1)) }
}

#[derive(Deserialize, Clone, Copy)]
#[serde(try_from = "String")]
pub(super) struct Time(pub SystemTime);

impl TryFrom<String> for Time {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let wrong = || format!("{:?} is not a time, such as \"2026-12-29T20:52:00Z\"", shortened(&text));
        parse_time(&text).map(Self).ok_or_else(wrong)
    }
}

/// The crate knows only UTC, so an offset such as `+05:30` is taken off first.
fn parse_time(text: &str) -> Option<SystemTime> {
    const DATE: &str = "2026-12-29";
    let (local, offset) = text.split_at(text.rfind(['+', '-']).filter(|&at| at > DATE.len()).unwrap_or(text.len()));
    let time = humantime::parse_rfc3339_weak(local).ok()?;
    if offset.is_empty() {
        return Some(time);
    }
    let digits: u16 = Some(offset[1..].replace(':', "")).filter(|digits| digits.len() == 4)?.parse().ok()?;
    let shift = Duration::from_mins((digits / 100 * 60 + digits % 100).into());
    if offset.starts_with('+') { time.checked_sub(shift) } else { time.checked_add(shift) }
}
