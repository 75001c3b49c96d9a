//! Who is stepping.

use std::str::FromStr;

use crate::{Directions, MapId, text::ParseError};

bitflags::bitflags! {
    /// All about a mover that decides its footing and its landings.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    pub struct Abilities: u8 {
        /// Can walk.
        const WALK = 1;
        /// Can swim.
        const SWIM = 2;
        /// Is in flight.
        const FLY = 4;
        /// Passes doors.
        const DOORS = 8;
        /// Moves over movable obstacles.
        const OBSTACLES = 16;
        /// Passes spell fields, as players do outside Felucca.
        const FIELDS = 32;
    }
}

/// A set of up to eight groups of movers, one bit for each. The host decides what they mean, such as "wild creatures" or
/// "has no key". A scene's barriers are closed to groups.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Groups(pub u8);

impl Groups {
    /// No group: a mover that no barrier stops.
    pub const NONE: Self = Self(0);

    /// Whether the two sets have a group in common.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The three sorts of mover, which differ at corners and among other mobiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum MoverKind {
    /// A creature with no master.
    Creature,
    /// A creature with a master.
    Pet,
    /// A player.
    Player,
}

/// A mobile, as far as the step rules care.
///
/// ```
/// use swb_rules::{Abilities, Mover};
///
/// let serpent = Mover::CREATURE.with(Abilities::SWIM).without(Abilities::WALK);
/// assert_eq!("creature,swim,no-walk".parse(), Ok(serpent));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mover {
    /// Its sort.
    pub kind: MoverKind,
    /// What it can do by itself; see [`Mover::abilities_on`].
    pub abilities: Abilities,
    /// A ghost, or a dead pet.
    pub dead: bool,
    /// A member of the shard's staff.
    pub staff: bool,
    /// The groups that it is in, which decide the barriers that stop it.
    pub groups: Groups,
}

impl Mover {
    /// A living creature on foot, with no master.
    pub const CREATURE: Self = Self::new(MoverKind::Creature);
    /// A living pet on foot.
    pub const PET: Self = Self::new(MoverKind::Pet);
    /// A living player on foot.
    pub const PLAYER: Self = Self::new(MoverKind::Player);

    /// A living mover that walks.
    pub const fn new(kind: MoverKind) -> Self {
        Self { kind, abilities: Abilities::WALK, dead: false, staff: false, groups: Groups::NONE }
    }

    /// The same mover in these groups, and in no others.
    pub const fn in_groups(self, groups: Groups) -> Self {
        Self { groups, ..self }
    }

    /// The same mover with more abilities.
    pub const fn with(mut self, abilities: Abilities) -> Self {
        self.abilities = self.abilities.union(abilities);
        self
    }

    /// The same mover with fewer abilities.
    pub const fn without(mut self, abilities: Abilities) -> Self {
        self.abilities = self.abilities.difference(abilities);
        self
    }

    /// Its abilities on a map: its own, passing doors if it is dead, and passing spell fields if it is a player outside
    /// Felucca.
    #[inline]
    pub fn abilities_on(self, map: MapId) -> Abilities {
        let mut abilities = self.abilities;
        if self.dead {
            abilities |= Abilities::DOORS;
        }
        if self.kind == MoverKind::Player && map != MapId::FELUCCA {
            abilities |= Abilities::FIELDS;
        }
        abilities
    }

    /// Whether a diagonal step needs a landing on both cells beside it, and not just on one.
    #[inline]
    pub fn needs_both_corners(self) -> bool {
        self.kind == MoverKind::Player && !self.staff
    }

    /// Applies the corner rule to the directions that have a landing: drops each diagonal that lacks the landings
    /// beside it that this mover needs.
    #[inline(always)]
    pub fn past_corners(self, open: Directions) -> Directions {
        let (left, right) = (open.0.rotate_left(1), open.0.rotate_right(1));
        Directions(
            open.0 & (Directions::STRAIGHT.0 | if self.needs_both_corners() { left & right } else { left | right }),
        )
    }

    /// Whether the live rule lets other mobiles stop it.
    #[inline]
    pub fn is_stopped_by_mobiles(self) -> bool {
        self.kind == MoverKind::Creature && !self.dead
    }
}

impl Default for Mover {
    fn default() -> Self {
        Self::CREATURE
    }
}

impl FromStr for Mover {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        const EXPECTED: &str = "part of a mover: write one of creature, pet or player, \
            then any of swim, no-walk, flying, doors, obstacles, dead and staff, joined by commas";
        let mut mover = Self::CREATURE;
        let mut kind = None;
        for word in text.split(',').map(str::trim) {
            match word.to_ascii_lowercase().as_str() {
                "creature" if kind.is_none() => kind = Some(MoverKind::Creature),
                "pet" if kind.is_none() => kind = Some(MoverKind::Pet),
                "player" if kind.is_none() => kind = Some(MoverKind::Player),
                "swim" => mover.abilities |= Abilities::SWIM,
                "no-walk" => mover.abilities -= Abilities::WALK,
                "flying" => mover.abilities |= Abilities::FLY,
                "doors" => mover.abilities |= Abilities::DOORS,
                "obstacles" => mover.abilities |= Abilities::OBSTACLES,
                "dead" => mover.dead = true,
                "staff" => mover.staff = true,
                _ => return Err(ParseError::new(word, EXPECTED)),
            }
        }
        Ok(Self { kind: kind.unwrap_or(MoverKind::Creature), ..mover })
    }
}
