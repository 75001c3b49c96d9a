//! Positions, directions and movers.
//!
//! What a host passes in is a plain number with named constants, never a Rust enum, since any number may arrive.

use swb_shard::{Abilities, Area, Cell, Direction, Groups, Mover, MoverKind, Position, Steps};

use crate::call::{Result, invalid};

/// The greatest x or y, and with a minus sign the least. A position need not be on the map.
pub const SWB_MAX_COORDINATE: i32 = 1_000_000;

/// A cell and a height. The height is from -32768 to 32767.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SwbPosition {
    /// Cells east.
    pub x: i32,
    /// Cells south.
    pub y: i32,
    /// The height.
    pub z: i32,
}

#[inline]
pub(crate) fn cell(x: i32, y: i32) -> Result<Cell> {
    if x.unsigned_abs().max(y.unsigned_abs()) > SWB_MAX_COORDINATE.unsigned_abs() {
        return Err(invalid(format_args!("({x}, {y}) is past the limit of {SWB_MAX_COORDINATE} cells either way")));
    }
    Ok(Cell::new(x, y))
}

impl SwbPosition {
    #[inline]
    pub(crate) fn checked(self) -> Result<Position> {
        let wrong = |_| invalid(format_args!("the height {} is outside the limits of -32768 and 32767", self.z));
        Ok(cell(self.x, self.y)?.at(self.z.try_into().map_err(wrong)?))
    }
}

impl From<Position> for SwbPosition {
    fn from(Position { x, y, z }: Position) -> Self {
        Self { x, y, z: z.into() }
    }
}

/// A rectangle of cells, its edges included.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SwbArea {
    /// The least x.
    pub west: i32,
    /// The least y.
    pub north: i32,
    /// The greatest x.
    pub east: i32,
    /// The greatest y.
    pub south: i32,
}

impl SwbArea {
    pub(crate) fn checked(self) -> Result<Area> {
        if self.west > self.east || self.north > self.south {
            return Err(invalid(
                "an area's west edge is east of its east edge, or its north edge south of its south edge",
            ));
        }
        Ok(Area { first: cell(self.west, self.north)?, last: cell(self.east, self.south)? })
    }
}

/// One of the eight directions, numbered as the game does.
pub type SwbDirection = u32;
/// Towards a lower y.
pub const SWB_NORTH: SwbDirection = 0;
/// The game calls it "right".
pub const SWB_NORTH_EAST: SwbDirection = 1;
/// Towards a greater x.
pub const SWB_EAST: SwbDirection = 2;
/// The game calls it "down".
pub const SWB_SOUTH_EAST: SwbDirection = 3;
/// Towards a greater y.
pub const SWB_SOUTH: SwbDirection = 4;
/// The game calls it "left".
pub const SWB_SOUTH_WEST: SwbDirection = 5;
/// Towards a lower x.
pub const SWB_WEST: SwbDirection = 6;
/// The game calls it "up".
pub const SWB_NORTH_WEST: SwbDirection = 7;

pub(crate) fn direction(number: SwbDirection) -> Result<Direction> {
    let found = Direction::ALL.get(number as usize).copied();
    found.ok_or_else(|| invalid(format_args!("{number} is not a direction, which is from 0 to 7")))
}

/// Where a mover lands in each direction.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SwbSteps {
    /// Has the bit `1 << direction` if that step is allowed.
    pub open: u32,
    /// For each direction, the height of the landing, or 0 if there is none.
    pub heights: [i32; 8],
}

impl From<Steps> for SwbSteps {
    fn from(steps: Steps) -> Self {
        Self { open: steps.open().0.into(), heights: Direction::ALL.map(|way| steps.landing(way).unwrap_or(0).into()) }
    }
}

/// The sort of a mover. The sorts differ at corners and among other mobiles.
pub type SwbMoverKind = u32;
/// A creature with no master.
pub const SWB_CREATURE: SwbMoverKind = 0;
/// A creature with a master.
pub const SWB_PET: SwbMoverKind = 1;
/// A player.
pub const SWB_PLAYER: SwbMoverKind = 2;

/// What a mover can do, as a set of bits.
pub type SwbAbilities = u32;
/// Can walk.
pub const SWB_WALK: SwbAbilities = 1;
/// Can swim.
pub const SWB_SWIM: SwbAbilities = 2;
/// Is in flight.
pub const SWB_FLY: SwbAbilities = 4;
/// Passes doors.
pub const SWB_DOORS: SwbAbilities = 8;
/// Moves over movable obstacles.
pub const SWB_OBSTACLES: SwbAbilities = 16;
/// Passes spell fields, as players do outside Felucca.
pub const SWB_FIELDS: SwbAbilities = 32;

/// The state of a mobile, as a set of bits.
pub type SwbMobileState = u32;
/// A ghost, or a dead pet.
pub const SWB_DEAD: SwbMobileState = 1;
/// Hidden from view.
pub const SWB_HIDDEN: SwbMobileState = 2;
/// A member of the shard's staff.
pub const SWB_STAFF: SwbMobileState = 4;

/// A mover's state can also have the bits `SWB_FIRST_GROUP << n`, for n from 0 to 7. They are the groups that it is in,
/// which decide the barriers that stop it. What each group means is the host's choice.
pub const SWB_FIRST_GROUP: SwbMobileState = 0x100;
/// All eight groups.
pub const SWB_ALL_GROUPS: SwbMobileState = 0xFF00;

pub(crate) fn groups(set: SwbMobileState) -> Groups {
    Groups((set / SWB_FIRST_GROUP) as u8)
}

/// Checks that a set has no bits but the known ones, and gives a test for each of those.
#[inline]
pub(crate) fn bits(set: u32, known: u32, name: &str) -> Result<impl Fn(u32) -> bool + use<>> {
    if set & !known != 0 {
        return Err(invalid(format_args!("{name} has the unknown bits {:#x}", set & !known)));
    }
    Ok(move |bit: u32| set & bit != 0)
}

/// Who is stepping.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SwbMover {
    /// Its sort.
    pub kind: SwbMoverKind,
    /// What it can do. A mover on foot needs `SWB_WALK`.
    pub abilities: SwbAbilities,
    /// Its state, and its groups.
    pub state: SwbMobileState,
}

impl SwbMover {
    #[inline]
    pub(crate) fn checked(self) -> Result<Mover> {
        let mut mover = Mover::new(match self.kind {
            SWB_CREATURE => MoverKind::Creature,
            SWB_PET => MoverKind::Pet,
            SWB_PLAYER => MoverKind::Player,
            other => return Err(invalid(format_args!("{other} is not a kind of mover, which is from 0 to 2"))),
        });
        let abilities = u8::try_from(self.abilities).ok().and_then(Abilities::from_bits);
        mover.abilities =
            abilities.ok_or_else(|| invalid(format_args!("the abilities {:#x} have unknown bits", self.abilities)))?;
        let is = bits(self.state, SWB_DEAD | SWB_HIDDEN | SWB_STAFF | SWB_ALL_GROUPS, "the mover's state")?;
        (mover.dead, mover.staff) = (is(SWB_DEAD), is(SWB_STAFF));
        Ok(mover.in_groups(groups(self.state)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_constant_means_what_it_does_in_rust() {
        let mover = |abilities| SwbMover { kind: SWB_PET, abilities, state: 0 }.checked().ok().unwrap().abilities;
        assert_eq!(
            [SWB_WALK, SWB_SWIM, SWB_FLY, SWB_DOORS, SWB_OBSTACLES, SWB_FIELDS].map(mover),
            [
                Abilities::WALK,
                Abilities::SWIM,
                Abilities::FLY,
                Abilities::DOORS,
                Abilities::OBSTACLES,
                Abilities::FIELDS
            ]
        );
        let ways =
            [SWB_NORTH, SWB_NORTH_EAST, SWB_EAST, SWB_SOUTH_EAST, SWB_SOUTH, SWB_SOUTH_WEST, SWB_WEST, SWB_NORTH_WEST];
        assert_eq!(
            ways.map(|way| direction(way).ok().unwrap().offset()),
            [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
        );
    }
}
