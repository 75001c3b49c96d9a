//! All that is on one cell, as the rules see it.

use crate::{Abilities, BODY_HEIGHT, ItemId, LandId, Traits};

/// A cell's land.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Ground {
    /// The kind of land.
    pub id: LandId,
    /// What that kind is like.
    pub traits: Traits,
    /// The lowest corner.
    pub low: i8,
    /// Where feet rest.
    pub mid: i8,
    /// The highest corner.
    pub high: i8,
}

impl Ground {
    /// Ground with its corners at (x, y), (x + 1, y), (x, y + 1) and (x + 1, y + 1).
    #[inline(always)]
    pub fn new(id: LandId, traits: Traits, corners: [i8; 4]) -> Self {
        let [own, east, south, far] = corners;
        // Feet rest halfway along the more level of the two diagonals, rounded down.
        let (a, b) = if own.abs_diff(far) > east.abs_diff(south) { (east, south) } else { (own, far) };
        Self {
            id,
            traits,
            low: own.min(east).min(south.min(far)),
            mid: ((i16::from(a) + i16::from(b)) >> 1) as i8,
            high: own.max(east).max(south.max(far)),
        }
    }

    /// Whether there is ground at all.
    #[inline]
    pub fn is_present(self) -> bool {
        !self.id.is_absent()
    }

    /// Whether such a mover can rest on it.
    #[inline]
    pub fn carries(self, abilities: Abilities) -> bool {
        self.is_present()
            && if self.traits.contains(Traits::IMPASSABLE) {
                self.traits.contains(Traits::WET) && abilities.contains(Abilities::SWIM)
            } else {
                abilities.contains(Abilities::WALK)
            }
    }
}

/// Where a tile comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The map's files.
    Static,
    /// A house or a boat.
    Part,
    /// The shard placed it at run time.
    Item {
        /// It can be picked up.
        movable: bool,
        /// Players can see it.
        visible: bool,
    },
}

/// A static, a multi's part or an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tile {
    /// Its kind.
    pub id: ItemId,
    /// The height of its base.
    pub z: i16,
    /// Its height in the tile table.
    pub height: u8,
    /// What its kind is like.
    pub traits: Traits,
    /// Where it comes from.
    pub origin: Origin,
}

impl Tile {
    /// The height of its top.
    #[inline]
    pub fn top(self) -> i32 {
        i32::from(self.z) + i32::from(self.height)
    }

    /// Whether it overlaps a body whose feet are at this height.
    #[inline]
    pub fn is_level_with(self, feet: i16) -> bool {
        self.top() > feet.into() && i32::from(self.z) < i32::from(feet) + BODY_HEIGHT
    }

    /// Where feet rest on it.
    #[inline]
    pub fn stand(self) -> i32 {
        if self.is(Traits::BRIDGE) { i32::from(self.z) + i32::from(self.height / 2) } else { self.top() }
    }

    /// The height that must be climbed to get on it.
    #[inline]
    pub fn edge(self) -> i32 {
        if self.is(Traits::BRIDGE) { self.z.into() } else { self.top() }
    }

    /// Whether it has any of these traits.
    #[inline]
    pub fn is(self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// Whether a body cannot be inside it.
    #[inline]
    pub fn is_solid(self) -> bool {
        self.is(Traits::IMPASSABLE.union(Traits::SURFACE))
    }

    /// Whether a walker can land on it.
    #[inline]
    pub fn is_floor(self) -> bool {
        self.is(Traits::SURFACE) && !self.is(Traits::IMPASSABLE)
    }

    /// Whether the shard placed it at run time.
    #[inline]
    pub fn is_item(self) -> bool {
        matches!(self.origin, Origin::Item { .. })
    }

    /// Whether it is an item that can be picked up.
    #[inline]
    pub fn is_movable(self) -> bool {
        matches!(self.origin, Origin::Item { movable: true, .. })
    }

    /// Whether it is an item that ghosts and door openers pass.
    #[inline]
    pub fn is_door(self) -> bool {
        self.is_item() && (self.is(Traits::DOOR) || matches!(self.id.0, 0x692 | 0x6F5 | 0x6F6 | 0x846 | 0x873))
    }
}

/// A cell's ground and what stands on it.
#[derive(Debug, Clone, Copy)]
pub struct Column<'a> {
    /// The land.
    pub ground: Ground,
    /// Statics in file order, then the parts of multis, then items, both in order of placement.
    pub tiles: &'a [Tile],
}
