//! The boxes that bound a spawner or make up a region.

use serde::de::{self, MapAccess, SeqAccess};
use swb_rules::{Area, Cell, Position};

use super::{Forms, Point, axis, expect_end, next_number, next_numbers, numbers_in_brackets};
use crate::world_data::Bounds;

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
}

impl Forms for WrittenBox {
    const EXPECTED: &'static str = r#"a box: an object with "x1", "y1", "z1", "x2", "y2" and "z2", or with "x", "y", "z", "width", "height" and "depth", or with "start" and "end""#;

    fn of_text(text: &str) -> Option<Self> {
        let (start, end) = text.split_once('+')?;
        Some(Self::between(numbers_in_brackets(start)?, numbers_in_brackets(end)?))
    }

    fn of_list<'de, A: SeqAccess<'de>>(mut list: A) -> Result<Self, A::Error> {
        let written = Self::of_size(next_numbers(&mut list)?);
        expect_end(list, written)
    }

    fn of_object<'de, A: MapAccess<'de>>(mut object: A) -> Result<Self, A::Error> {
        const ANY_HEIGHT: (i32, i32) = (-128, 127);
        let (mut numbers, mut keys, mut has_z) = ([0; 6], None, false);
        while let Some(key) = object.next_key::<String>()? {
            let (sort, slot) = match key.as_str() {
                "start" => (BoxKeys::StartAndEnd, 0),
                "end" => (BoxKeys::StartAndEnd, 3),
                "w" | "width" => (BoxKeys::Size, 3),
                "h" | "height" => (BoxKeys::Size, 4),
                "d" | "depth" => (BoxKeys::Size, 5),
                other => {
                    let corner = ["x1", "y1", "z1", "x2", "y2", "z2"].iter().position(|&corner| corner == other);
                    let of_size = axis(other).map(|slot| (BoxKeys::Size, slot));
                    of_size.or(corner.map(|slot| (BoxKeys::Corners, slot))).ok_or_else(|| Self::unknown_key(other))?
                }
            };
            if *keys.get_or_insert(sort) != sort {
                return Err(de::Error::custom(format!("{key:?} is of another form, expected {}", Self::EXPECTED)));
            }
            if sort == BoxKeys::StartAndEnd {
                let Point(Position { x, y, z }) = object.next_value()?;
                numbers[slot..slot + 3].copy_from_slice(&[x, y, z.into()]);
            } else {
                numbers[slot] = next_number(&mut object)?;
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
