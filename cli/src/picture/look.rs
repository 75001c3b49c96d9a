//! How each sort of cell is coloured.

use swb_rules::{BODY_HEIGHT, Cell};

use super::canvas::{Canvas, Colour, mix};

pub const WATER: Colour = Colour::new(86, 140, 196);
pub const BLOCKED: Colour = Colour::new(48, 44, 46);
pub const NOT_BAKED: Colour = Colour::new(200, 200, 204);
const FLOORS: Colour = Colour::new(214, 112, 60);
const HEIGHTS: [(i16, Colour); 4] = [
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
    fn colour(self, beside: Self) -> Colour {
        match (self, beside) {
            (Self::NotBaked, _) => NOT_BAKED,
            (Self::Blocked, _) => BLOCKED,
            (Self::Water, _) => WATER,
            (Self::Floors(z), _) => mix(FLOORS, Colour::new(255, 214, 160), (f32::from(z) / 140.0).clamp(0.0, 1.0)),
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

/// Paints the terrain, and gives its key.
pub fn paint(canvas: &mut Canvas, mut look: impl FnMut(Cell) -> Look) -> Vec<(Colour, String)> {
    let mut has_gaps = false;
    canvas.fill(|cell| {
        let own = look(cell);
        has_gaps |= own == Look::NotBaked;
        own.colour(if matches!(own, Look::Ground(_)) { look(cell.offset(-1, -1)) } else { own })
    });
    let heights = HEIGHTS.iter().map(|&(z, colour)| (colour, format!("z {z}")));
    let kinds = [(WATER, "water"), (BLOCKED, "blocked"), (FLOORS, "upper floors")];
    let kinds = kinds.into_iter().chain(has_gaps.then_some((NOT_BAKED, "not baked")));
    heights.chain(kinds.map(|(colour, label)| (colour, label.into()))).collect()
}
