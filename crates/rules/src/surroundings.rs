//! What the rules ask of a map.

use crate::{Cell, Column, MapId, MapSize, Position};

/// A map as the live rule and line of sight ask about it.
pub trait Surroundings {
    /// Which map this is.
    fn map(&self) -> MapId;

    /// Its size.
    fn size(&self) -> MapSize;

    /// What is on a cell, which may be off the map.
    fn column(&mut self, cell: Cell) -> Column<'_>;

    /// Whether a living mobile, other than hidden staff, is on that cell and less than 15 from that height.
    fn is_occupied(&self, at: Position) -> bool;
}
