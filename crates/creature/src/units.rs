//! Time, distance and chance. The library's own clock never wraps or runs back, and distances ignore height.

use std::{
    ops::{Add, RangeInclusive, Sub},
    time::Duration,
};

use swb_rules::{Cell, Direction};

/// A reading of the host's clock, in milliseconds. It may start anywhere and may wrap, so readings have no order:
/// compare them with [`Time::since`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Time(pub i64);

impl Time {
    /// The milliseconds from another reading to this one; negative if this one is the earlier.
    pub const fn since(self, other: Self) -> i64 {
        self.0.wrapping_sub(other.0)
    }

    /// The reading so many milliseconds later.
    pub const fn plus(self, milliseconds: i64) -> Self {
        Self(self.0.wrapping_add(milliseconds))
    }
}

/// A length of time in milliseconds. It holds some 49 days, and anything longer is cut to that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Millis(pub u32);

impl Millis {
    pub const ZERO: Self = Self(0);

    pub const fn seconds(seconds: u32) -> Self {
        Self(seconds.saturating_mul(1000))
    }

    fn clamped(milliseconds: i64) -> Self {
        Self(milliseconds.clamp(0, u32::MAX.into()) as u32)
    }
}

impl From<Duration> for Millis {
    fn from(duration: Duration) -> Self {
        let whole = Self::seconds(duration.as_secs().try_into().unwrap_or(u32::MAX));
        Self(whole.0.saturating_add(duration.subsec_nanos().div_ceil(1_000_000)))
    }
}

impl From<Millis> for Duration {
    fn from(length: Millis) -> Self {
        Self::from_millis(length.0.into())
    }
}

/// Milliseconds since the library first read the host's clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) struct Moment(pub i64);

impl Moment {
    /// A time so far back that every delay since it has passed.
    pub const LONG_AGO: Self = Self(-1 << 40);
    pub const NEVER: Self = Self(i64::MAX);
}

impl Add<Millis> for Moment {
    type Output = Self;

    fn add(self, length: Millis) -> Self {
        Self(self.0.saturating_add(length.0.into()))
    }
}

impl Sub for Moment {
    type Output = Millis;

    /// Zero if `earlier` is in fact later.
    fn sub(self, earlier: Self) -> Millis {
        Millis::clamped(self.0.saturating_sub(earlier.0))
    }
}

/// Turns the host's readings into [`Moment`]s, and back.
#[derive(Debug, Default)]
pub(crate) struct Clock {
    pub now: Moment,
    reading: Option<Time>,
}

impl Clock {
    /// Takes a new reading. A host's clock that was set back counts as having stood still.
    pub fn advance(&mut self, reading: Time) {
        if let Some(last) = self.reading.replace(reading) {
            self.now = self.now + Millis::clamped(reading.since(last));
        }
    }

    /// What the host's clock reads at a moment.
    pub fn time_of(&self, moment: Moment) -> Time {
        self.reading.unwrap_or(Time(0)).plus(moment.0.wrapping_sub(self.now.0))
    }
}

/// The source of all randomness. It never draws a `usize`, whose width would make 32-bit and 64-bit hosts roll
/// differently.
pub(crate) struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn one_in(&mut self, sides: u32) -> bool {
        self.0.u32(..sides) == 0
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.0.u32(..100) < chance
    }

    /// A number in the range, or its start if it is empty.
    pub fn among(&mut self, range: RangeInclusive<i32>) -> i32 {
        if range.is_empty() { *range.start() } else { self.0.i32(range) }
    }

    pub fn up_to(&mut self, most: Millis) -> Millis {
        Millis(self.0.u32(..=most.0))
    }

    pub fn whole_seconds(&mut self, range: RangeInclusive<u32>) -> Millis {
        Millis::seconds(if range.is_empty() { *range.start() } else { self.0.u32(range) })
    }

    pub fn direction(&mut self) -> Direction {
        Direction::ALL[usize::from(self.0.u8(..8))]
    }
}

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
