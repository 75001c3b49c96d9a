//! A small map for the examples, and the things to put on it.

use std::collections::HashMap;

pub use swb_rules::{
    Abilities, Cell, Column, Direction, Ground, ItemId, LandId, MapId, MapSize, Mover, Origin, Position, ServerRules,
    Surroundings, Tile, Traits, live::Blocked,
};
use swb_rules::{
    live,
    step::{Footing, Refusal, Rule},
};

/// Where the mover starts.
pub const HERE: Cell = Cell::new(10, 10);
/// The cell east of it, onto which most examples step.
pub const THERE: Cell = Cell::new(11, 10);

pub const WALKER: Mover = Mover::CREATURE;
pub const AMPHIBIAN: Mover = WALKER.with(Abilities::SWIM);
pub const FISH: Mover = AMPHIBIAN.without(Abilities::WALK);

const WATER: Traits = Traits::IMPASSABLE.union(Traits::WET);

/// Grass with its corners at the north-west, north-east, south-west and south-east.
pub fn slope(corners: [i8; 4]) -> Ground {
    Ground::new(LandId(3), Traits::empty(), corners)
}

pub fn grass(z: i8) -> Ground {
    slope([z; 4])
}

pub fn rock(corners: [i8; 4]) -> Ground {
    Ground::new(LandId(0xDC), Traits::IMPASSABLE, corners)
}

pub fn sea(z: i8) -> Ground {
    Ground::new(LandId(0xA8), WATER, [z; 4])
}

/// Land with one of the ids that mean there is no ground.
pub fn cave_mouth(z: i8) -> Ground {
    Ground::new(LandId(2), Traits::empty(), [z; 4])
}

pub fn tile(traits: Traits, z: i16, height: u8) -> Tile {
    Tile { id: ItemId(1), z, height, traits, origin: Origin::Static }
}

pub fn floor(z: i16) -> Tile {
    block(z, 0)
}

/// A floor with a thickness, such as a dais.
pub fn block(z: i16, height: u8) -> Tile {
    tile(Traits::SURFACE, z, height)
}

pub fn stair(z: i16, height: u8) -> Tile {
    tile(Traits::SURFACE | Traits::BRIDGE, z, height)
}

pub fn wall(z: i16) -> Tile {
    tile(Traits::IMPASSABLE, z, 20)
}

pub fn water(z: i16) -> Tile {
    tile(WATER, z, 0)
}

/// The same tile as an item that the shard has placed, and that cannot be picked up.
pub fn fixed(tile: Tile) -> Tile {
    Tile { origin: Origin::Item { movable: false, visible: true }, ..tile }
}

/// The same tile as an item that can be picked up.
pub fn movable(tile: Tile) -> Tile {
    Tile { origin: Origin::Item { movable: true, visible: true }, ..tile }
}

pub fn ghost(mut mover: Mover) -> Mover {
    mover.dead = true;
    mover
}

/// A map of 64 x 64 cells. Whatever has not been set is bare grass at height 0.
#[derive(Default)]
pub struct Plot {
    cells: HashMap<Cell, (Ground, Vec<Tile>)>,
    mobiles: Vec<Position>,
    is_felucca: bool,
    rules: ServerRules,
}

impl Plot {
    pub fn with(mut self, cell: Cell, ground: Ground, tiles: &[Tile]) -> Self {
        self.cells.insert(cell, (ground, tiles.to_vec()));
        self
    }

    pub fn with_mobile(mut self, at: Position) -> Self {
        self.mobiles.push(at);
        self
    }

    pub fn in_felucca(self) -> Self {
        Self { is_felucca: true, ..self }
    }

    pub fn under(self, rules: ServerRules) -> Self {
        Self { rules, ..self }
    }

    /// The live rule's answer for a step from [`HERE`] at height `z`.
    pub fn step(&mut self, mover: Mover, z: i16, direction: Direction) -> Result<i16, Blocked> {
        live::step(self, HERE.at(z), direction, mover)
    }

    /// Where a step from [`HERE`] at height `z` lands on [`THERE`].
    pub fn east(&mut self, mover: Mover, z: i16) -> Option<i16> {
        self.step(mover, z, Direction::East).ok()
    }

    /// For a walker's step to [`THERE`]: each height on offer, and why it is refused if it is.
    pub fn offers(&mut self, z: i16) -> Vec<(i32, Option<Refusal>)> {
        let footing = Footing::new(Rule::Live, self.column(HERE), Abilities::WALK, z);
        footing.offers(self.column(THERE)).map(|offer| (offer.height, offer.refusal)).collect()
    }
}

/// A plot with this on the mover's own cell.
pub fn from(ground: Ground, tiles: &[Tile]) -> Plot {
    Plot::default().with(HERE, ground, tiles)
}

/// A plot with this on the cell that the mover steps onto.
pub fn onto(ground: Ground, tiles: &[Tile]) -> Plot {
    Plot::default().with(THERE, ground, tiles)
}

impl Surroundings for Plot {
    fn map(&self) -> MapId {
        if self.is_felucca { MapId::FELUCCA } else { MapId(1) }
    }

    fn size(&self) -> MapSize {
        MapSize::new(64, 64)
    }

    fn column(&mut self, cell: Cell) -> Column<'_> {
        let (ground, tiles) = self.cells.get(&cell).map_or((grass(0), &[][..]), |(ground, tiles)| (*ground, tiles));
        Column { ground: Ground { rules: self.rules, ..ground }, tiles }
    }

    fn is_occupied(&self, at: Position) -> bool {
        self.mobiles.iter().any(|other| other.cell() == at.cell() && other.z.abs_diff(at.z) < live::MOBILE_CLEARANCE)
    }
}
