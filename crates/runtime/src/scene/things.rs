//! What a host puts in a scene.

use std::fmt;

use swb_rules::{Area, Cell, Design, Directions, Groups, ItemId, MultiId, Origin, Position, Tile, TileTable};

use crate::CustomDesign;

pub(super) const MAX_STACK: usize = 1024;
pub(super) const MAX_MULTI_SECTORS: usize = 1_000_000;

/// The host's own number for a multi, an item or a mobile. The three kinds are numbered apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Serial(pub u32);

impl fmt::Display for Serial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Something that the shard places at run time: a door, a crate, a spell field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Item {
    /// Its kind.
    pub id: ItemId,
    /// Where it is.
    pub position: Position,
    /// It can be picked up, so nobody lands on it.
    pub movable: bool,
    /// Players can see it, so it can block their sight.
    pub visible: bool,
}

impl Item {
    /// A visible item that cannot be picked up.
    pub const fn fixed(id: ItemId, position: Position) -> Self {
        Self { id, position, movable: false, visible: true }
    }

    /// A visible item that can be picked up.
    pub const fn movable(id: ItemId, position: Position) -> Self {
        Self { movable: true, ..Self::fixed(id, position) }
    }

    /// The item as the rules see it.
    #[inline]
    pub fn tile(self, table: &TileTable) -> Tile {
        table.tile(self.id, self.position.z, Origin::Item { movable: self.movable, visible: self.visible })
    }
}

/// A house or a boat, in a list for [`Scene::set_sector_multis`](crate::Scene::set_sector_multis).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Multi {
    /// What it is built of.
    pub design: MultiDesign,
    /// Where it is.
    pub position: Position,
}

/// What a multi is built of. A [`MultiId`] and a [`Design`] each convert into one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MultiDesign {
    /// A design that was given to [`Scene::set_designs`](crate::Scene::set_designs).
    Known(MultiId),
    /// Parts of its own.
    Custom(CustomDesign),
}

impl From<MultiId> for MultiDesign {
    fn from(id: MultiId) -> Self {
        Self::Known(id)
    }
}

impl From<Design> for MultiDesign {
    fn from(design: Design) -> Self {
        Self::Custom(CustomDesign::new(design))
    }
}

impl Multi {
    /// A multi of a design that was given to [`Scene::set_designs`](crate::Scene::set_designs).
    #[inline]
    pub const fn known(design: MultiId, position: Position) -> Self {
        Self { design: MultiDesign::Known(design), position }
    }

    /// A multi that brings its own parts.
    #[inline]
    pub fn custom(design: &CustomDesign, position: Position) -> Self {
        Self { design: MultiDesign::Custom(design.clone()), position }
    }
}

/// A player or a creature, as others meet it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mobile {
    /// Where it is.
    pub position: Position,
    /// A ghost, or a dead pet.
    pub dead: bool,
    /// Hidden from view.
    pub hidden: bool,
    /// A member of the shard's staff.
    pub staff: bool,
}

impl Mobile {
    /// A living mobile in plain view.
    pub const fn new(position: Position) -> Self {
        Self { position, dead: false, hidden: false, staff: false }
    }

    #[inline]
    pub(super) fn is_obstacle(self) -> bool {
        !(self.dead || self.hidden && self.staff)
    }
}

/// A change that was refused. The scene is as it was.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SceneError {
    #[error("the client's multi files have no design {0}; check the id, or give the multi its own parts")]
    UnknownDesign(MultiId),
    #[error("the scene has nothing of that kind with serial {0}; add it first")]
    UnknownSerial(Serial),
    #[error("the scene already has something of that kind with serial {0}; move or remove it instead")]
    SerialInUse(Serial),
    #[error("serial {0} is twice in one sector's list; list each thing once")]
    ListedTwice(Serial),
    #[error("serial {0} is listed for a sector that it is not in; list it for the sector of its position")]
    OutsideSector(Serial),
    #[error("cell {0} would hold more than the limit of {limit} items; remove some", limit = MAX_STACK)]
    TooManyItems(Cell),
    #[error(
        "the multis in the sector at {0} would stack more than the limit of {limit} parts; remove some",
        limit = MAX_STACK
    )]
    TooManyParts(Cell),
    #[error(
        "the multis would reach into more than the limit of {limit} sectors in all; place fewer, or smaller ones",
        limit = MAX_MULTI_SECTORS
    )]
    TooManyMultis,
    #[error("the sector at {0} would have more than the limit of {limit} barriers; join some", limit = MAX_STACK)]
    TooManyBarriers(Cell),
}

/// A box of positions that is closed to the movers of some groups, such as a private house or a locked door.
///
/// Barriers are applied on each request, as mobiles are. So changing them outdates no cached answer, and a mover that is
/// in no group never looks at them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Barrier {
    /// The host's number for the house or the door. Boxes with one serial are parts of one place.
    pub serial: Serial,
    /// Its cells.
    pub area: Area,
    /// The lowest height of a landing that it closes.
    pub bottom: i16,
    /// The highest.
    pub top: i16,
    /// Which steps it refuses.
    pub kind: BarrierKind,
    /// It stops a mover that is in any of these groups.
    pub closed_to: Groups,
    /// It refuses only steps in these directions, which for most barriers are all. A solid one counts as a wall beside a
    /// diagonal step all the same, as does a door that the mover can open.
    pub ways: Directions,
}

impl Barrier {
    pub(super) fn contains(&self, at: Position) -> bool {
        self.area.contains(at.cell()) && (self.bottom..=self.top).contains(&at.z)
    }
}

/// Which steps a [`Barrier`] refuses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BarrierKind {
    /// Those that land in it. It also counts as a wall beside a diagonal step, as a locked door does.
    Solid,
    /// Those that land in it. A diagonal step may cut its corner.
    Forbidden,
    /// Those that land in it from outside. A mover that is already in the place can walk about there, and leave.
    NoEntry,
}
