//! Points, boxes, maps, locations and other values, in each form that the server reads.
//!
//! A map is a name or an index. A point is `[x, y, z]`, `{"x": x, "y": y, "z": z}` or `"(x, y, z)"`. A location is
//! `{"map": map, "loc": point}`, a point's object with a `map`, `"(x, y, z) [map]"` or `[x, y, z, map]`.
//!
//! A box's far edges are excluded. It has `x1` to `z2`; or `x`, `y`, `z`, `width`, `height` and `depth`, as an object or
//! a list; or it is `"(x, y, z)+(x, y, z)"` or `{"start": point, "end": point}`. Its heights are -128 to 126 with no `z1`
//! or `z2`, and always with `start` and `end`. With `width` and no `z` they are only -128 to -2.

use swb_files::{FileError, Node, shortened};
use swb_rules::{Area, Cell, Position};

use crate::{server::stock::MAP_NAMES, world_data::Bounds};

const POINT: &str = r#"a point: [x, y, z], {"x": x, "y": y, "z": z} or "(x, y, z)""#;
const LOCATION: &str = r#"a location, such as {"map": "Felucca", "loc": [x, y, z]}"#;
const BOX: &str = r#"a box: an object with "x1", "y1", "z1", "x2", "y2" and "z2", or with "x", "y", "z", "width", "height" and "depth", or with "start" and "end""#;

/// A whole number in decimal or, after `0x`, in hexadecimal. The server takes no `0X`.
pub fn number(text: &str) -> Option<i32> {
    text.strip_prefix("0x").map_or(text.parse(), |digits| i32::from_str_radix(digits, 16)).ok()
}

/// `(x, y, z)`.
fn numbers_in_brackets(text: &str) -> Option<[i32; 3]> {
    let mut numbers = text.trim().strip_prefix('(')?.strip_suffix(')')?.splitn(3, ',').map(|it| number(it.trim()));
    Some([numbers.next()??, numbers.next()??, numbers.next()??])
}

/// `None` for a height that a position cannot hold.
pub fn position([x, y, z]: [i32; 3]) -> Option<Position> {
    Some(Position::new(x, y, z.try_into().ok()?))
}

pub fn point_in_text(text: &str) -> Option<Position> {
    position(numbers_in_brackets(text)?)
}

/// A value that is written as text, which `parse` must take.
fn from_text<T>(node: Node<'_>, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, FileError> {
    let text = node.text().ok_or_else(|| node.wrong_type(expected))?;
    let wrong = || node.fault(format_args!("invalid value: string {:?}, expected {expected}", shortened(&text)));
    parse(&text).ok_or_else(wrong)
}

/// The first `N` numbers of a list of at most `length` values, with 0 for those that it lacks.
fn from_list<const N: usize>(node: Node<'_>, length: usize, expected: &str) -> Result<[i32; N], FileError> {
    let mut numbers = [0; N];
    for (number, value) in numbers.iter_mut().zip(node.list()?) {
        *number = value.number()?;
    }
    let is_too_long = node.list()?.nth(length).is_some();
    if is_too_long { Err(node.fault(format_args!("the list is too long, expected {expected}"))) } else { Ok(numbers) }
}

/// The server refuses a whole file for a key that a point or a box does not have.
fn unknown_key(node: Node<'_>, key: &str, value: Node<'_>, expected: &str) -> FileError {
    node.fault_in_key(value, format_args!("unknown key {:?}, expected {expected}", shortened(key)))
}

fn axis(key: &str) -> Option<usize> {
    ["x", "y", "z"].iter().position(|&axis| axis == key)
}

fn checked_position(node: Node<'_>, numbers: [i32; 3]) -> Result<Position, FileError> {
    position(numbers).ok_or_else(|| node.fault(format_args!("the height {} is past the limit of ±32767", numbers[2])))
}

/// A point that is left out is (0, 0, 0).
pub fn point(node: Node<'_>) -> Result<Position, FileError> {
    let mut numbers = [0; 3];
    if node.is_list() {
        numbers = from_list(node, 3, POINT)?;
    } else if !node.is_object() && !node.is_absent() {
        return from_text(node, POINT, point_in_text);
    }
    for (key, value) in node.members() {
        numbers[axis(&key).ok_or_else(|| unknown_key(node, &key, value, POINT))?] = value.number()?;
    }
    checked_position(node, numbers)
}

/// A map's name or index, as it is written.
pub fn map_name(node: Node<'_>) -> Result<String, FileError> {
    let Some(node) = node.given() else { return Ok(String::new()) };
    let index = || node.raw().parse().ok().map(|index: i64| index.to_string());
    node.text().or_else(index).ok_or_else(|| node.wrong_type("a map's name or index"))
}

/// A map's name, and a point on it.
pub fn location(node: Node<'_>) -> Result<(String, Position), FileError> {
    if node.is_list() {
        let position = checked_position(node, from_list(node, 4, LOCATION)?)?;
        let map = node.list()?.nth(3).ok_or_else(|| node.fault(format_args!("expected {LOCATION}")))?;
        return Ok((map_name(map)?, position));
    } else if !node.is_object() {
        return from_text(node, LOCATION, |text| {
            let (point, map) = text.trim().strip_suffix(']')?.split_once('[')?;
            Some((map.into(), point_in_text(point)?))
        });
    }
    let (mut map, mut position, mut numbers) = (None, None, None);
    for (key, value) in node.members() {
        match (key.as_str(), axis(&key)) {
            ("map", _) => map = Some(map_name(value)?),
            ("loc", _) => position = Some(point(value)?),
            (_, Some(axis)) => numbers.get_or_insert([0; 3])[axis] = value.number()?,
            _ => {}
        }
    }
    let position = match (position, numbers) {
        (Some(position), None) => position,
        (None, Some(numbers)) => checked_position(node, numbers)?,
        _ => return Err(node.fault(r#"a location needs either "loc", or "x", "y" and "z", in lower case"#)),
    };
    Ok((map.ok_or_else(|| node.fault(r#"a location needs "map", in lower case"#))?, position))
}

/// A box as the server reads it.
pub struct WrittenBox {
    start: [i32; 3],
    end: [i32; 3],
    pub surprise: Option<Surprise>,
}

/// A way in which the server's reading of a box is not the one that its writer would expect.
#[derive(Clone, Copy, PartialEq)]
pub enum Surprise {
    HeightsIgnored,
    Underground,
}

#[derive(Clone, Copy, PartialEq)]
enum BoxKeys {
    StartAndEnd,
    Corners,
    Size,
}

impl WrittenBox {
    fn between(start: [i32; 3], end: [i32; 3]) -> Self {
        Self { start, end, surprise: None }
    }

    fn of_size([x, y, z, width, height, depth]: [i32; 6]) -> Self {
        Self::between([x, y, z], [x.saturating_add(width), y.saturating_add(height), z.saturating_add(depth)])
    }

    /// The server takes a box that is all zeros for none.
    pub fn is_given(&self) -> bool {
        (self.start, self.end) != ([0; 3], [0; 3])
    }

    pub fn bounds(&self) -> Bounds {
        let [x, y, z] =
            [0, 1, 2].map(|axis| self.start[axis].min(self.end[axis])..self.start[axis].max(self.end[axis]));
        let height = |z: i32| z.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        let area = Area { first: Cell::new(x.start, y.start), last: Cell::new(x.end, y.end).offset(-1, -1) };
        Bounds { area, heights: height(z.start)..height(z.end) }
    }

    pub fn read(node: Node<'_>) -> Result<Self, FileError> {
        if node.is_object() {
            Self::of_object(node)
        } else if node.is_list() {
            from_list(node, 6, BOX).map(Self::of_size)
        } else {
            from_text(node, BOX, |text| {
                let (start, end) = text.split_once('+')?;
                Some(Self::between(numbers_in_brackets(start)?, numbers_in_brackets(end)?))
            })
        }
    }

    fn of_object(node: Node<'_>) -> Result<Self, FileError> {
        const ANY_HEIGHT: (i32, i32) = (-128, 127);
        let (mut numbers, mut keys, mut has_z) = ([0; 6], None, false);
        for (key, value) in node.members() {
            let (sort, slot) = match key.as_str() {
                "start" => (BoxKeys::StartAndEnd, 0),
                "end" => (BoxKeys::StartAndEnd, 3),
                "w" | "width" => (BoxKeys::Size, 3),
                "h" | "height" => (BoxKeys::Size, 4),
                "d" | "depth" => (BoxKeys::Size, 5),
                other => {
                    let corner = ["x1", "y1", "z1", "x2", "y2", "z2"].iter().position(|&corner| corner == other);
                    let of_size = axis(other).map(|slot| (BoxKeys::Size, slot));
                    of_size
                        .or(corner.map(|slot| (BoxKeys::Corners, slot)))
                        .ok_or_else(|| unknown_key(node, other, value, BOX))?
                }
            };
            if *keys.get_or_insert(sort) != sort {
                return Err(node.fault_in_key(value, format_args!("{key:?} is of another form, expected {BOX}")));
            }
            if sort == BoxKeys::StartAndEnd {
                let Position { x, y, z } = point(value)?;
                numbers[slot..slot + 3].copy_from_slice(&[x, y, z.into()]);
            } else {
                numbers[slot] = value.number()?;
                has_z |= key.starts_with('z');
            }
        }
        // The server looks for a key that begins with z. Finding none, it writes the same two numbers over the third and
        // the sixth, whether those were the heights inside "start" and "end", or the sixth is a depth.
        let written = (numbers[2], numbers[5]);
        if !has_z {
            (numbers[2], numbers[5]) = ANY_HEIGHT;
        }
        let [x1, y1, z1, x2, y2, z2] = numbers;
        let between = Self::between([x1, y1, z1], [x2, y2, z2]);
        let limits_height = written != (0, 0) && (written.0 > ANY_HEIGHT.0 || written.1 < ANY_HEIGHT.1);
        Ok(match keys {
            Some(BoxKeys::Size) => {
                Self { surprise: (!has_z).then_some(Surprise::Underground), ..Self::of_size(numbers) }
            }
            Some(BoxKeys::StartAndEnd) => {
                Self { surprise: limits_height.then_some(Surprise::HeightsIgnored), ..between }
            }
            Some(BoxKeys::Corners) | None => between,
        })
    }
}

/// An expansion of the game, by the server's number for it.
#[derive(Clone, Copy, PartialEq, PartialOrd, Default)]
pub struct Expansion(u64);

impl Expansion {
    const NAMES: [&str; 12] = ["None", "T2A", "UOR", "UOTD", "LBR", "AOS", "SE", "ML", "SA", "HS", "TOL", "EJ"];
    pub const LATEST: Self = Self(Self::NAMES.len() as u64 - 1);
    pub const LORD_BLACKTHORNS_REVENGE: Self = Self(4);
    pub const STYGIAN_ABYSS: Self = Self(8);

    pub fn read(node: Node<'_>) -> Result<Option<Self>, FileError> {
        let Some(node) = node.given() else { return Ok(None) };
        let expected = format!("an expansion: its number, or one of {}", Self::NAMES.join(", "));
        let parse = |text: &str| {
            let by_name = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(text.trim()));
            by_name.map(|number| number as u64).or(text.parse().ok())
        };
        node.raw().parse().or_else(|_| from_text(node, &expected, parse)).map(|number| Some(Self(number)))
    }
}

/// A shard's expansion, and the maps that go with it.
#[derive(Clone, Copy)]
pub struct Era {
    pub expansion: Expansion,
    /// For each of [`MAP_NAMES`], whether the server imports its spawners.
    pub has_map: [bool; MAP_NAMES.len()],
}

/// Text of a fixed form, or nothing if it is left out. For any other, the server refuses the whole file.
fn checked_text(node: Node<'_>, expected: &str, is_valid: fn(&str) -> bool) -> Result<String, FileError> {
    if node.is_absent() { Ok(String::new()) } else { from_text(node, expected, |it| is_valid(it).then(|| it.into())) }
}

pub fn guid(node: Node<'_>) -> Result<String, FileError> {
    checked_text(node, r#"a guid such as "5a3b1e00-0000-4000-8000-000000000001", or no "guid""#, |text| {
        text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && text.bytes().all(|it| it == b'-' || it.is_ascii_hexdigit())
    })
}

pub fn check_position_mode(node: Node<'_>) -> Result<(), FileError> {
    const NAMES: [&str; 4] = ["Automatic", "Enabled", "Disabled", "Abandoned"];
    let is_valid =
        |text: &str| NAMES.iter().any(|name| name.eq_ignore_ascii_case(text.trim())) || text.parse::<u8>().is_ok();
    let expected = r#""Automatic", "Enabled" or "Disabled""#;
    if is_valid(node.raw()) { Ok(()) } else { checked_text(node, expected, is_valid).map(drop) }
}

pub fn check_delay(node: Node<'_>) -> Result<(), FileError> {
    checked_text(node, r#"hours, minutes and seconds, such as "01:30:00" for 90 minutes"#, is_time_span).map(drop)
}

/// Whether .NET's `TimeSpan.Parse` takes it.
fn is_time_span(text: &str) -> bool {
    // The greatest of each part.
    const DAY: u32 = 10_675_199;
    const HOUR: u32 = 23;
    const MINUTE: u32 = 59;
    const SECOND: u32 = 59;
    const FRACTION: u32 = 9_999_999;
    /// The marks between the numbers, and what the numbers then are. So `24:00:00` is 24 days.
    const FORMS: [(&str, &[u32]); 10] = [
        ("", &[DAY]),
        (":", &[HOUR, MINUTE]),
        ("::", &[HOUR, MINUTE, SECOND]),
        ("::", &[DAY, HOUR, MINUTE]),
        (".:", &[DAY, HOUR, MINUTE]),
        ("::.", &[HOUR, MINUTE, SECOND, FRACTION]),
        (".::", &[DAY, HOUR, MINUTE, SECOND]),
        (":::", &[DAY, HOUR, MINUTE, SECOND]),
        (".::.", &[DAY, HOUR, MINUTE, SECOND, FRACTION]),
        (":::.", &[DAY, HOUR, MINUTE, SECOND, FRACTION]),
    ];
    let (text, is_mark) = (text.trim(), |it: char| !it.is_ascii_digit());
    let text = text.strip_prefix('-').unwrap_or(text);
    let marks: String = text.matches(is_mark).collect();
    let fits = |(digits, most): (&str, &u32)| digits.parse().is_ok_and(|number: u32| number <= *most);
    FORMS.iter().any(|&(form, limits)| form == marks && text.split(is_mark).zip(limits).all(fits))
}
