//! Whose rules apply, and what they ask of a map.

use crate::{
    Abilities, Cell, Column, MapId, MapSize, Position,
    step::{Footing, Rule},
};

/// The server whose rules decide a real step. A world has one, and whatever works out a step asks it for the footing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum ServerRules {
    /// Those of ModernUO.
    #[default]
    ModernUo,
}

impl ServerRules {
    /// The footing of a mover at height `z` on its own cell.
    #[inline(always)]
    pub fn footing(self, column: Column<'_>, abilities: Abilities, z: i16) -> Footing {
        match self {
            Self::ModernUo => Footing::new(Rule::Live, column, abilities, z),
        }
    }
}

/// A map as the live rule and line of sight ask about it.
pub trait Surroundings {
    /// Which map this is.
    fn map(&self) -> MapId;

    /// Whose rules apply on it.
    fn rules(&self) -> ServerRules {
        ServerRules::default()
    }

    /// Its size.
    fn size(&self) -> MapSize;

    /// What is on a cell, which may be off the map.
    fn column(&mut self, cell: Cell) -> Column<'_>;

    /// Whether a living mobile, other than hidden staff, is on that cell and less than 15 from that height.
    fn is_occupied(&self, at: Position) -> bool;
}
