//! The host's clock, and the library's own, which never wraps or runs back.

use std::{
    ops::{Add, Sub},
    time::Duration,
};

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
