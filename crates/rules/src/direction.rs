//! The eight directions, and sets of them.

use std::{fmt, num::NonZeroU8, str::FromStr};

use crate::text::ParseError;

/// One of the eight ways out of a cell. North is y - 1 and east is x + 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Direction {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
}

impl Direction {
    /// Every direction, clockwise from north.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
    ];

    /// The direction's number, 0 for north to 7 for north-west.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The change in x and y.
    #[inline]
    pub const fn offset(self) -> (i32, i32) {
        const OFFSETS: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
        OFFSETS[self.index()]
    }

    /// Whether both x and y change.
    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self.index() % 2 == 1
    }

    /// The direction so many eighths of a turn clockwise; anticlockwise when negative.
    #[inline]
    pub const fn turned(self, eighths: i32) -> Self {
        Self::ALL[(self as i32).wrapping_add(eighths) as usize % 8]
    }

    /// The way back.
    #[inline]
    pub const fn opposite(self) -> Self {
        self.turned(4)
    }

    const fn abbreviation(self) -> &'static str {
        ["N", "NE", "E", "SE", "S", "SW", "W", "NW"][self.index()]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.abbreviation())
    }
}

impl FromStr for Direction {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.abbreviation().eq_ignore_ascii_case(text))
            .ok_or_else(|| ParseError::new(text, "a direction: use N, NE, E, SE, S, SW, W or NW"))
    }
}

/// A set of directions, as a mask with bit 0 for north.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Directions(pub u8);

impl Directions {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// All eight.
    pub const ALL: Self = Self(0xFF);
    /// North, east, south and west.
    pub const STRAIGHT: Self = Self(0b0101_0101);

    /// Whether the direction is in the set.
    #[inline]
    pub const fn contains(self, direction: Direction) -> bool {
        self.0 >> direction.index() & 1 == 1
    }

    /// The set and one more.
    #[inline]
    pub const fn with(self, direction: Direction) -> Self {
        Self(self.0 | 1 << direction.index())
    }

    /// The set less one.
    #[inline]
    pub const fn without(self, direction: Direction) -> Self {
        Self(self.0 & !(1 << direction.index()))
    }

    /// Whether the set is empty.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The members, clockwise from north.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Direction> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let direction = Direction::ALL[NonZeroU8::new(left)?.trailing_zeros() as usize % 8];
            left &= left - 1;
            Some(direction)
        })
    }
}

impl FromIterator<Direction> for Directions {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        directions.into_iter().fold(Self::NONE, Self::with)
    }
}

/// Where a mover lands in each of the eight directions.
#[derive(Debug, Clone, Copy, Default)]
pub struct Steps {
    open: Directions,
    heights: [i16; 8],
}

impl Steps {
    /// Steps in the `open` directions; the other heights are ignored.
    #[inline]
    pub const fn new(open: Directions, heights: [i16; 8]) -> Self {
        Self { open, heights }
    }

    /// Asks for each direction's landing in turn.
    pub fn from_fn(mut landing: impl FnMut(Direction) -> Option<i16>) -> Self {
        let mut steps = Self::default();
        for direction in Direction::ALL {
            if let Some(z) = landing(direction) {
                steps.open = steps.open.with(direction);
                steps.heights[direction.index()] = z;
            }
        }
        steps
    }

    /// The directions that have a landing.
    #[inline]
    pub const fn open(&self) -> Directions {
        self.open
    }

    /// The height of the landing, if there is one.
    #[inline]
    pub const fn landing(&self, direction: Direction) -> Option<i16> {
        if self.open.contains(direction) { Some(self.heights[direction.index()]) } else { None }
    }

    /// The landing in each direction from north. It means nothing where the direction is not open.
    #[inline]
    pub const fn heights(&self) -> &[i16; 8] {
        &self.heights
    }

    /// Only those steps that are among `allowed`.
    #[inline]
    pub const fn only(self, allowed: Directions) -> Self {
        Self { open: Directions(self.open.0 & allowed.0), heights: self.heights }
    }

    /// Each open direction with its landing.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Direction, i16)> + use<> {
        let heights = self.heights;
        self.open.iter().map(move |direction| (direction, heights[direction.index()]))
    }
}

impl PartialEq for Steps {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Steps {}
