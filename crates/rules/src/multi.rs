//! The designs of houses and boats.

use std::fmt;

use crate::{Area, Cell, ItemId};

/// A design in the client's multi files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MultiId(u16);

impl MultiId {
    /// Only the low 14 bits count, so a multi's item id names its design too.
    pub const fn new(id: u16) -> Self {
        Self(id & 0x3FFF)
    }

    /// The id's number, below 0x4000.
    pub const fn number(self) -> u16 {
        self.0
    }
}

impl fmt::Display for MultiId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0} (0x{0:X})", self.0)
    }
}

/// One tile of a design, placed relative to the multi's position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Part {
    /// Its kind.
    pub id: ItemId,
    /// Cells east.
    pub dx: i16,
    /// Cells south.
    pub dy: i16,
    /// Height above.
    pub dz: i16,
}

impl Part {
    /// Its height on the map, in a multi at height `z`. The server keeps that in one byte, so it wraps round past 127.
    #[inline]
    pub fn height_on_map(self, z: i16) -> i16 {
        (z.wrapping_add(self.dz) as i8).into()
    }
}

/// The parts of a house or a boat.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Design {
    parts: Vec<Part>,
}

impl Design {
    /// A design of these parts. The order of those on one cell matters to the step rules, and is kept.
    pub fn new(mut parts: Vec<Part>) -> Self {
        parts.sort_by_key(|part| (part.dy, part.dx));
        Self { parts }
    }

    /// Every part, row by row.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The smallest rectangle that holds every part and the multi's own cell, relative to that cell.
    ///
    /// To list a cell's parts, ModernUO goes through the multis whose footprint has the cell. It stops at the first that
    /// has no part there, and so misses the parts of any later one.
    pub fn footprint(&self) -> Area {
        let cells = self.parts.iter().map(|part| Area::around(Cell::new(part.dx.into(), part.dy.into()), 0));
        cells.fold(Area::around(Cell::default(), 0), Area::joined)
    }

    /// The parts on one cell.
    pub fn parts_at(&self, dx: i32, dy: i32) -> &[Part] {
        let place = |part: &Part| (i32::from(part.dy), i32::from(part.dx));
        let rest = &self.parts[self.parts.partition_point(|part| place(part) < (dy, dx))..];
        &rest[..rest.iter().take_while(|part| place(part) == (dy, dx)).count()]
    }
}
