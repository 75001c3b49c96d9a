//! Distances and bearings. All ignore height.

use swb_rules::{Cell, Direction};

/// A straight line's length, kept as its square so that comparisons are exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Distance(u64);

impl Distance {
    pub fn between(a: Cell, b: Cell) -> Self {
        let square = |difference: u32| u64::from(difference).pow(2);
        Self(square(a.x.abs_diff(b.x)).saturating_add(square(a.y.abs_diff(b.y))))
    }

    pub const fn of(cells: u32) -> Self {
        Self((cells as u64).pow(2))
    }

    /// The length in cells, rounded down.
    pub fn whole(self) -> u32 {
        self.0.isqrt() as u32
    }

    pub fn cells(self) -> f64 {
        (self.0 as f64).sqrt()
    }
}

/// The direction that leads most directly to a cell. It is a diagonal unless one axis is more than three times the
/// other.
pub(crate) fn direction_toward(from: Cell, to: Cell) -> Direction {
    let (dx, dy) = (i64::from(to.x) - i64::from(from.x), i64::from(to.y) - i64::from(from.y));
    let (across, along) = (dx.abs(), dy.abs());
    match (dx >= 0, dy >= 0) {
        (true, _) if across > 3 * along => Direction::East,
        (false, _) if across > 3 * along => Direction::West,
        (_, true) if along > 3 * across => Direction::South,
        (_, false) if along > 3 * across => Direction::North,
        (true, true) => Direction::SouthEast,
        (true, false) => Direction::NorthEast,
        (false, true) => Direction::SouthWest,
        (false, false) => Direction::NorthWest,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_third_of_the_longer_axis_makes_a_diagonal() {
        let toward = |x, y| direction_toward(Cell::new(0, 0), Cell::new(x, y));
        assert_eq!(toward(3, 1), Direction::SouthEast);
        assert_eq!(toward(4, 1), Direction::East);
        assert_eq!(toward(0, 0), Direction::SouthEast);
        for direction in Direction::ALL {
            let (dx, dy) = direction.offset();
            assert_eq!(toward(dx * 5, dy * 5), direction);
        }
    }
}
