//! Where creatures are placed, and where they belong.

use std::ops::Range;

use swb_rules::{Abilities, Cell, MapId, Position, spawn};
use swb_runtime::{Query, World};

use crate::units::Dice;

const PLACEMENT_TRIES: usize = 10;

/// A box that includes its lower edges and excludes its upper ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bounds {
    /// The least x, y and z inside it.
    pub start: Position,
    /// The least x, y and z beyond it.
    pub end: Position,
}

impl Bounds {
    /// Whether a position is inside.
    pub fn contains(self, at: Position) -> bool {
        (self.start.x..self.end.x).contains(&at.x)
            && (self.start.y..self.end.y).contains(&at.y)
            && self.heights().contains(&at.z)
    }

    fn square(centre: Cell, range: u32, heights: Range<i16>) -> Self {
        let range = i32::try_from(range).unwrap_or(i32::MAX);
        let end = centre.offset(range, range).offset(1, 1);
        Self { start: centre.offset(-range, -range).at(heights.start), end: end.at(heights.end) }
    }

    fn heights(self) -> Range<i16> {
        self.start.z..self.end.z
    }
}

/// The part of a spawner that bears on movement. The host keeps it, and its timers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spawner {
    /// Its map.
    pub map: MapId,
    /// Where it is.
    pub position: Position,
    /// Where its creatures are placed. With none they are placed on it, and are never outside.
    pub bounds: Option<Bounds>,
    /// Its creatures' home range, if not 0 (`WalkingRange`).
    pub walking_range: u32,
    /// A creature's home is where it was placed, and not the spawner (`SpawnLocationIsHome`).
    pub spawn_location_is_home: bool,
    /// A creature that falls asleep outside the bounds is put back inside (`ReturnOnDeactivate`).
    pub return_on_deactivate: bool,
}

impl Spawner {
    /// A spawner with no bounds.
    pub const fn new(map: MapId, position: Position) -> Self {
        Self {
            map,
            position,
            bounds: None,
            walking_range: 0,
            spawn_location_is_home: false,
            return_on_deactivate: false,
        }
    }

    /// Whether a position on its map is inside its bounds.
    pub fn contains(&self, at: Position) -> bool {
        self.bounds.is_none_or(|bounds| bounds.contains(at))
    }

    /// Makes the bounds a square round it, with the heights that they had.
    pub fn set_home_range(&mut self, range: u32) {
        let z = self.position.z;
        let usual = if range == 0 { z..z.saturating_add(1) } else { -128..128 };
        self.bounds = Some(Bounds::square(self.position.cell(), range, self.bounds.map_or(usual, Bounds::heights)));
    }

    /// The distance from the spawner to the nearest edge of its bounds; 0 if it is outside them.
    pub fn home_range(&self) -> u32 {
        let Some(Bounds { start, end }) = self.bounds else { return 0 };
        let margin = |start: i32, at: i32, end: i32| {
            if (start..end).contains(&at) { at.abs_diff(start).min(at.abs_diff(end) - 1) } else { 0 }
        };
        margin(start.x, self.position.x, end.x).min(margin(start.y, self.position.y, end.y))
    }

    /// Moves it. Bounds that are a square round it go along, and any others stay.
    pub fn move_to(&mut self, position: Position) {
        let range = self.home_range();
        let centred = |bounds: &Bounds| *bounds == Bounds::square(self.position.cell(), range, bounds.heights());
        if let Some(bounds) = self.bounds.filter(centred) {
            let (from, to) = (self.position.z, position.z);
            let is_own_height = bounds.heights() == (from..from.saturating_add(1));
            let heights = if is_own_height { to..to.saturating_add(1) } else { bounds.heights() };
            self.bounds = Some(Bounds::square(position.cell(), range, heights));
        }
        self.position = position;
    }

    /// How far its creatures stroll from home.
    pub(crate) fn creature_home_range(&self) -> u32 {
        if self.walking_range > 0 { self.walking_range } else { self.home_range() }
    }

    /// Tries random cells within the bounds for a spawn position that no mobile stands on, and falls back on its own
    /// position.
    pub(crate) fn place(
        &self,
        world: Option<&World>,
        query: &mut Query,
        dice: &mut Dice,
        abilities: Abilities,
    ) -> Position {
        let Some((bounds, world)) = self.bounds.zip(world) else { return self.position };
        let Bounds { start, end } = bounds;
        let try_a_cell = |_| {
            let (last_x, last_y) = (end.x.saturating_sub(1), end.y.saturating_sub(1));
            let cell = Cell::new(dice.among(start.x..=last_x), dice.among(start.y..=last_y));
            let at = cell.at(spawn::height(query.column(world, cell), abilities, bounds.heights())?);
            (bounds.contains(at) && world.size().contains(cell) && !world.scene().is_occupied(at, None)).then_some(at)
        };
        (0..PLACEMENT_TRIES).find_map(try_a_cell).unwrap_or(self.position)
    }
}
