//! Which of a cell's floors to show, and how the cell then looks to a mover.

use std::str::FromStr;

use swb_rules::{Abilities, Cell, Column, Mover, Tile, Traits, step::resting_heights};
use swb_runtime::{Query, World};

use super::look::Look;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Storey {
    #[default]
    Top,
    Lowest,
    /// As if all above this height were cut away.
    Cut(i16),
}

impl FromStr for Storey {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "top" => Ok(Self::Top),
            "lowest" => Ok(Self::Lowest),
            height => height.parse().map(Self::Cut),
        }
    }
}

impl Storey {
    /// How a cell of the map looks, and the height at which the mover stands on it there, if it can.
    #[inline(always)]
    pub fn show(self, world: &World, query: &mut Query, cell: Cell, mover: Mover) -> (Look, Option<i16>) {
        let column = query.column(world, cell);
        if column.tiles.is_empty() {
            let level = [column.ground.mid.into()];
            return self.choose(column, &level[..column.ground.carries(mover.abilities).into()]);
        }
        let heights = query.standing_heights(world, cell, mover);
        self.choose(query.column(world, cell), &heights)
    }

    /// Whether a tile is near enough to the floor that is shown, at height `z`, to be shown with it.
    pub fn shows(self, tile: Tile, z: Option<i16>) -> bool {
        let body = swb_rules::BODY_HEIGHT as i16;
        match (z, self) {
            (Some(z), _) => tile.top() >= i32::from(z) && tile.z < z.saturating_add(body),
            (None, Self::Cut(height)) => tile.z < height.saturating_add(body),
            (None, _) => true,
        }
    }

    #[inline(always)]
    fn choose(self, column: Column<'_>, heights: &[i16]) -> (Look, Option<i16>) {
        let shown = match self {
            Self::Top => heights.last(),
            Self::Lowest => heights.first(),
            Self::Cut(height) => {
                let below = heights.iter().rfind(|&&z| z <= height);
                // The walls of an upper floor stand over open rooms.
                let is_wall = |tile: &Tile| {
                    tile.is(Traits::IMPASSABLE)
                        && (i32::from(tile.z)..tile.top()).contains(&height.into())
                        && below.is_none_or(|&z| i32::from(tile.z) >= i32::from(z) + swb_rules::BODY_HEIGHT)
                };
                if column.tiles.iter().any(is_wall) {
                    return (Look::Blocked, None);
                }
                below
            }
        };
        let has_place = |abilities| match column.tiles {
            [] => column.ground.carries(abilities),
            _ => resting_heights(column, abilities).next().is_some(),
        };
        let look = match shown {
            Some(&z) if is_water(column, z) => Look::Swum,
            Some(&z) => Look::of_surfaces(heights[0], z),
            None if !heights.is_empty() => Look::Aside,
            None if has_place(Abilities::SWIM) => Look::Water,
            None if has_place(Abilities::WALK) && !column.tiles.iter().any(|tile| tile.is_solid()) => Look::Aside,
            None => Look::Blocked,
        };
        (look, shown.copied())
    }
}

#[inline]
fn is_water(Column { ground, tiles }: Column<'_>, z: i16) -> bool {
    let level = || tiles.iter().filter(|tile| tile.stand() == i32::from(z));
    let is_ground = i16::from(ground.mid) == z && ground.is_present();
    let is_dry = (is_ground && ground.carries(Abilities::WALK)) || level().any(|tile| tile.is_floor());
    !is_dry && ((is_ground && ground.traits.contains(Traits::WET)) || level().any(|tile| tile.is(Traits::WET)))
}
