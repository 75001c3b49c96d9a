//! The core of a step, shared by the live rule and the baked one.
//!
//! 1. The mover's [`Footing`] is what it stands on. That decides how high it can step.
//! 2. The ground and each floor of the next cell make an [`Offer`] of a height. An offer is refused if it is too high,
//!    is under the ground, or leaves no room for a body.
//! 3. Of the offers that are left, the nearest in height is the [`Landing`].

use crate::{Abilities, BODY_HEIGHT, Column, Origin, STEP_HEIGHT, ServerRules, Tile, Traits};

/// The two versions of the step rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    /// What the server enforces on every real step.
    Live,
    /// What ModernUO stores in a bake. It differs in two ways: a mover that cannot walk still takes its footing from
    /// a dry surface, and of several offers the nearest to the footing's base wins, not the nearest to the mover.
    Baked,
}

/// What a mover stands on as it starts a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Footing {
    /// The bottom of what it stands on.
    pub base: i32,
    /// The top of what it stands on, from which it steps up.
    pub reach: i32,
    /// The offer nearest to this height wins.
    pub reference: i32,
    /// What it can do.
    pub abilities: Abilities,
    /// Whether it stands on the ground or a tile at all. If not, `base` and `reach` are its own height.
    pub is_borne: bool,
}

/// A height at which a mover might land on a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Offer {
    /// The tile that makes it, or `None` for the ground.
    pub tile: Option<Tile>,
    /// Where the feet would rest.
    pub height: i32,
    /// Why the mover cannot take it, if it cannot.
    pub refusal: Option<Refusal>,
}

/// Why an offer cannot be taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    /// It is too far up.
    TooHigh {
        /// The height to be climbed.
        edge: i32,
        /// The most that the mover can climb to.
        limit: i32,
    },
    /// It is under the ground.
    Buried,
    /// A solid tile is where the body would be.
    NoRoom(Tile),
}

/// Where a step ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Landing {
    /// The height.
    pub z: i16,
    /// Whether another mobile on the cell can block this step. ModernUO looks for mobiles only where the ground could
    /// carry the mover and is low enough to step onto, even if the landing is on a tile.
    pub minds_mobiles: bool,
}

impl Footing {
    /// The footing of a mover at height `z` on its own cell.
    #[inline]
    pub fn new(rule: Rule, column: Column<'_>, abilities: Abilities, z: i16) -> Self {
        let (ground, z) = (column.ground, i32::from(z));
        // The bottom of what it stands on, the height of its feet on that, and the top.
        let mut found = (ground.carries(abilities) && z >= ground.mid.into())
            .then(|| (i32::from(ground.low), i32::from(ground.mid), i32::from(ground.high)));
        for tile in counted(column, abilities) {
            let bears = tile.is(Traits::SURFACE) || is_swum(tile, abilities);
            let suits = rule == Rule::Baked || abilities.contains(Abilities::WALK) || tile.is(Traits::WET);
            if bears && suits && tile.stand() <= z && found.is_none_or(|(_, level, _)| tile.stand() >= level) {
                let reach = found.map_or(tile.top(), |(_, _, reach)| reach.max(tile.top()));
                found = Some((tile.z.into(), tile.stand(), reach));
            }
        }
        let (base, reach) = found.map_or((z, z), |(base, _, reach)| (base, reach.max(z)));
        let reference = match rule {
            Rule::Live => z,
            Rule::Baked => base,
        };
        Self { base, reach, reference, abilities, is_borne: found.is_some() }
    }

    /// Where the mover lands on a neighbouring cell of the map, before corners and other mobiles are looked at.
    #[inline]
    pub fn landing(self, column: Column<'_>) -> Option<Landing> {
        if let Some(tile) = hover_tile(column, self.abilities) {
            return Some(Landing { z: tile.z, minds_mobiles: false });
        }
        let height = self
            .offers(column)
            .filter(|offer| offer.refusal.is_none())
            .map(|offer| offer.height)
            .min_by_key(|&height| ((height - self.reference).abs(), height))?;
        let ground = column.ground;
        let looks = ground.rules.contains(ServerRules::MOBILES_ALWAYS)
            || (ground.carries(self.abilities) && i32::from(ground.low) <= self.reach + STEP_HEIGHT);
        Some(Landing {
            z: i16::try_from(height).unwrap_or(i16::MAX),
            minds_mobiles: looks && !ground.rules.contains(ServerRules::NO_MOBILES),
        })
    }

    /// Every offer of a neighbouring cell, the refused ones too: each tile's, then the ground's.
    #[inline]
    pub fn offers(self, column: Column<'_>) -> impl Iterator<Item = Offer> {
        let ground = column.ground;
        let of_tiles = offering(column, self.abilities).map(move |tile| {
            let (height, mid) = (tile.stand(), i32::from(ground.mid));
            // The tile lies below the middle of the ground, and a body on it would reach up into the ground.
            let buried = ground.is_present()
                && i32::from(tile.z) + i32::from(tile.height).min(STEP_HEIGHT) < mid
                && height < mid
                && self.headroom(height) > ground.low.into();
            Offer { tile: Some(tile), height, refusal: self.refusal(column, height, tile.edge(), buried) }
        });
        let of_ground = ground.carries(self.abilities).then(|| {
            let height = ground.mid.into();
            Offer { tile: None, height, refusal: self.refusal(column, height, ground.low.into(), false) }
        });
        of_tiles.chain(of_ground)
    }

    /// The height up to which a landing must be clear. On a step down, the head stays as high as where it started.
    #[inline]
    fn headroom(self, height: i32) -> i32 {
        self.base.max(height) + BODY_HEIGHT
    }

    #[inline]
    fn refusal(self, column: Column<'_>, height: i32, edge: i32, buried: bool) -> Option<Refusal> {
        let limit = self.reach + STEP_HEIGHT;
        if edge > limit {
            Some(Refusal::TooHigh { edge, limit })
        } else if buried {
            Some(Refusal::Buried)
        } else {
            obstruction(column, self.abilities, height, self.headroom(height)).map(Refusal::NoRoom)
        }
    }
}

/// The first solid tile that is in such a mover's way between the heights `bottom` and `top`.
#[inline]
pub fn obstruction(column: Column<'_>, abilities: Abilities, bottom: i32, top: i32) -> Option<Tile> {
    counted(column, abilities).find(|&tile| {
        tile.is_solid() && tile.stand() > bottom && i32::from(tile.z) < top && !is_passed(tile, abilities)
    })
}

/// Every height at which a step onto this cell could end, in no order and with repeats.
#[inline]
pub fn resting_heights(column: Column<'_>, abilities: Abilities) -> impl Iterator<Item = i16> {
    let hover = hover_tile(column, abilities).map(|tile| tile.z);
    let offered = offering(column, abilities)
        .map(Tile::stand)
        .chain(column.ground.carries(abilities).then_some(column.ground.mid.into()))
        .filter(move |&height| {
            hover.is_none() && obstruction(column, abilities, height, height + BODY_HEIGHT).is_none()
        })
        .map(|height| i16::try_from(height).unwrap_or(i16::MAX));
    hover.into_iter().chain(offered)
}

/// The tiles that the rule looks at. It leaves out items that are neither solid nor water to swim in, and movable
/// obstacles for a mover that climbs over them.
#[inline]
fn counted(column: Column<'_>, abilities: Abilities) -> impl Iterator<Item = Tile> {
    column.tiles.iter().copied().filter(move |&tile| {
        if !tile.is_item() {
            true
        } else if tile.is_solid() {
            let is_obstacle =
                tile.is(Traits::IMPASSABLE) || !column.ground.rules.contains(ServerRules::MOVABLE_SURFACES);
            !(tile.is_movable() && abilities.contains(Abilities::OBSTACLES) && is_obstacle)
        } else {
            is_swum(tile, abilities)
        }
    })
}

/// The tiles that such a mover could land on.
#[inline]
fn offering(column: Column<'_>, abilities: Abilities) -> impl Iterator<Item = Tile> {
    counted(column, abilities).filter(move |&tile| {
        (tile.is_floor() || is_swum(tile, abilities))
            && (abilities.contains(Abilities::WALK) || tile.is(Traits::WET))
            && !tile.is_movable()
    })
}

/// For a mover in flight, the first hover tile. It lands there whatever else is on the cell.
#[inline]
fn hover_tile(column: Column<'_>, abilities: Abilities) -> Option<Tile> {
    if !abilities.contains(Abilities::FLY) {
        return None;
    }
    counted(column, abilities).find(|tile| tile.is(Traits::HOVER))
}

#[inline]
fn is_swum(tile: Tile, abilities: Abilities) -> bool {
    tile.is(Traits::WET) && abilities.contains(Abilities::SWIM)
}

/// Whether a solid tile is a door, a spell field or a hidden container that such a mover goes through.
#[inline]
fn is_passed(tile: Tile, abilities: Abilities) -> bool {
    let is_field = tile.is_item() && matches!(tile.id.0, 0x82 | 0x3946 | 0x3956);
    (abilities.contains(Abilities::DOORS) && tile.is_door())
        || (abilities.contains(Abilities::FIELDS) && is_field)
        || (tile.is(Traits::CONTAINER) && matches!(tile.origin, Origin::Item { visible: false, .. }))
}
