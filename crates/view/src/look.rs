//! How a cell looks: which of its floors is shown, what sort of cell that makes it, and its colour.

use std::str::FromStr;

use swb_rules::{BODY_HEIGHT, Traits, step::resting_heights};
use swb_shard::{Abilities, Area, Cell, Column, Mover, Query, Tile, World};

use crate::canvas::{Canvas, Colour, mix};

pub const WATER: Colour = Colour::new(86, 140, 196);
pub const BLOCKED: Colour = Colour::new(48, 44, 46);
pub const NOT_BAKED: Colour = Colour::new(200, 200, 204);
const SWUM: Colour = Colour::new(126, 186, 232);
/// Amber, since a redder colour is the same as the ground's green to many colour-blind people.
const FLOORS: Colour = Colour::new(226, 140, 10);
/// The colours of the ground, each with its height.
pub const HEIGHTS: [(i16, Colour); 4] = [
    (-20, Colour::new(70, 124, 78)),
    (0, Colour::new(122, 168, 98)),
    (40, Colour::new(206, 196, 134)),
    (100, Colour::new(244, 240, 230)),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look {
    NotBaked,
    Blocked,
    Water,
    /// Water that the mover can swim in.
    Swum,
    /// Open ground that is not in view: above the chosen height, or dry for a mover that only swims.
    Aside,
    /// One storey, at this height.
    Ground(i16),
    /// Several storeys, and the height of the highest.
    Floors(i16),
}

impl Look {
    /// A tile just under the ground is a surface too, and makes no storey.
    pub fn of_surfaces(lowest: i16, highest: i16) -> Self {
        if i32::from(highest) - i32::from(lowest) < BODY_HEIGHT { Self::Ground(highest) } else { Self::Floors(highest) }
    }

    /// Lit from the north-west, where `beside` lies.
    pub fn colour(self, beside: Self) -> Colour {
        match (self, beside) {
            (Self::NotBaked | Self::Aside, _) => NOT_BAKED,
            (Self::Swum, _) => SWUM,
            (Self::Blocked, _) => BLOCKED,
            (Self::Water, _) => WATER,
            (Self::Floors(z), _) => mix(FLOORS, Colour::new(255, 204, 40), (f32::from(z) / 140.0).clamp(0.0, 1.0)),
            (Self::Ground(z), Self::Ground(other)) => {
                let light = if z > other { 255 } else { 0 };
                mix(height_colour(z), Colour::new(light, light, light), f32::from(z.abs_diff(other).min(8)) / 28.0)
            }
            (Self::Ground(z), _) => height_colour(z),
        }
    }
}

fn height_colour(z: i16) -> Colour {
    let upper = HEIGHTS.iter().position(|&(stop, _)| z <= stop).unwrap_or(HEIGHTS.len() - 1).max(1);
    let ((low, from), (high, to)) = (HEIGHTS[upper - 1], HEIGHTS[upper]);
    mix(from, to, f32::from(z.clamp(low, high) - low) / f32::from(high - low))
}

/// Works out the colour of each cell of an area, row by row.
#[inline]
pub fn shade(area: Area, mut look: impl FnMut(Cell) -> Look, mut put: impl FnMut(Cell, Look, Colour)) {
    let Area { first, last } = area;
    // Each row starts a cell to the west of the area, so that every cell has its neighbour to the north-west.
    let mut row_at = |y: i32| (first.x - 1..=last.x).map(|x| look(Cell::new(x, y))).collect::<Vec<_>>();
    let mut above = row_at(first.y - 1);
    // Mixing a colour is slow, and most cells look like the one before.
    let mut latest = ((Look::Water, Look::Water), WATER);
    for y in first.y..=last.y {
        let row = row_at(y);
        for (x, (&own, &beside)) in (first.x..).zip(row[1..].iter().zip(&above)) {
            if latest.0 != (own, beside) {
                latest = ((own, beside), own.colour(beside));
            }
            put(Cell::new(x, y), own, latest.1);
        }
        above = row;
    }
}

/// Paints the terrain, and gives its key.
pub fn paint(canvas: &mut Canvas, look: impl FnMut(Cell) -> Look) -> Vec<(Colour, String)> {
    let mut has_gaps = false;
    shade(canvas.area, look, |cell, look, colour| {
        has_gaps |= look == Look::NotBaked;
        canvas.paint(cell, colour);
    });
    let heights = HEIGHTS.iter().map(|&(z, colour)| (colour, format!("z {z}")));
    let kinds = [(WATER, "water"), (BLOCKED, "blocked"), (FLOORS, "upper floors")];
    let kinds = kinds.into_iter().chain(has_gaps.then_some((NOT_BAKED, "not baked")));
    heights.chain(kinds.map(|(colour, label)| (colour, label.into()))).collect()
}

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
        self.show_column(world, query, cell, mover).1
    }

    /// [`Storey::show`], with the cell's column.
    #[inline(always)]
    pub fn show_column<'a>(
        self,
        world: &World,
        query: &'a mut Query,
        cell: Cell,
        mover: Mover,
    ) -> (Column<'a>, (Look, Option<i16>)) {
        let Column { ground, tiles } = query.column(world, cell);
        if tiles.is_empty() {
            let (column, level) = (Column { ground, tiles: &[] }, [ground.mid.into()]);
            return (column, self.choose(column, &level[..ground.carries(mover.abilities).into()]));
        }
        let heights = query.standing_heights(world, cell, mover);
        let column = query.column(world, cell);
        (column, self.choose(column, &heights))
    }

    /// How a cell looks to one who has these abilities and keeps out of the water.
    pub fn show_on_foot(self, column: Column<'_>, abilities: Abilities) -> Look {
        let mut heights: Vec<_> = resting_heights(column, (abilities | Abilities::WALK) - Abilities::SWIM).collect();
        heights.sort_unstable();
        self.choose(column, &heights).0
    }

    /// Whether a tile is near enough to the floor that is shown, at height `z`, to be shown with it.
    pub fn shows(self, tile: Tile, z: Option<i16>) -> bool {
        let body = BODY_HEIGHT as i16;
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
                        && below.is_none_or(|&z| i32::from(tile.z) >= i32::from(z) + BODY_HEIGHT)
                };
                if column.tiles.iter().any(is_wall) {
                    return (Look::Blocked, None);
                }
                below
            }
        };
        let look = match shown {
            Some(&z) if is_water(column, z) => Look::Swum,
            Some(&z) => Look::of_surfaces(heights[0], z),
            None if !heights.is_empty() => Look::Aside,
            None if has_place(column, Abilities::SWIM) => Look::Water,
            None if has_place(column, Abilities::WALK) && !column.tiles.iter().any(|tile| tile.is_solid()) => {
                Look::Aside
            }
            None => Look::Blocked,
        };
        (look, shown.copied())
    }
}

#[inline(always)]
fn has_place(column: Column<'_>, abilities: Abilities) -> bool {
    match column.tiles {
        [] => column.ground.carries(abilities),
        _ => resting_heights(column, abilities).next().is_some(),
    }
}

#[inline(always)]
fn is_water(Column { ground, tiles }: Column<'_>, z: i16) -> bool {
    let level = || tiles.iter().filter(|tile| tile.stand() == i32::from(z));
    let is_ground = i16::from(ground.mid) == z && ground.is_present();
    let is_dry = (is_ground && ground.carries(Abilities::WALK)) || level().any(|tile| tile.is_floor());
    !is_dry && ((is_ground && ground.traits.contains(Traits::WET)) || level().any(|tile| tile.is(Traits::WET)))
}
