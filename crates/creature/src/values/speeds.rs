//! How often a creature thinks and steps.

use std::time::Duration;

use super::clock::Millis;

/// The server's five speeds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum SpeedClass {
    VerySlow,
    Slow,
    Medium,
    Fast,
    VeryFast,
}

/// Which of its speeds a creature uses. After each step, a wild creature or a fighting pet is put in active mode if it
/// has a target or is in war mode, and otherwise in passive mode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Fighting, or obeying Come, Follow or Guard.
    Active,
    /// At ease. The time between its thinks varies a little, so that a crowd does not move in unison.
    Passive,
    /// One period for both thinks and steps.
    Custom(Duration),
}

/// The time between thinks, and the time between steps (the pace), in active and in passive mode. Each is kept to the
/// microsecond, up to 71 minutes, and rounded up to a millisecond when used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Speeds {
    think: Pair,
    /// A pace of 0 stands for the think period of the same mode.
    pace: Pair,
}

/// A time for each of the two modes, in microseconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
struct Pair {
    active: u32,
    passive: u32,
}

impl Pair {
    fn new(active: Duration, passive: Duration) -> Self {
        Self { active: microseconds(active), passive: microseconds(passive) }
    }

    fn get(self, mode: Mode) -> u32 {
        match mode {
            Mode::Active => self.active,
            Mode::Passive => self.passive,
            Mode::Custom(period) => microseconds(period),
        }
    }

    fn map(self, change: impl Fn(f64) -> f64) -> Self {
        let changed = |value: u32| if value == 0 { 0 } else { (change(value.into()).round() as u32).max(1) };
        Self { active: changed(self.active), passive: changed(self.passive) }
    }
}

fn microseconds(period: Duration) -> u32 {
    period.as_micros().try_into().unwrap_or(u32::MAX)
}

const PARAGON_FACTOR: f64 = 1.2;

impl Speeds {
    /// A class's speeds.
    pub const fn of(class: SpeedClass) -> Self {
        Self::from_millis(match class {
            SpeedClass::VerySlow => [400, 800, 900, 1500],
            SpeedClass::Slow => [300, 600, 600, 1200],
            SpeedClass::Medium => [250, 500, 450, 1050],
            SpeedClass::Fast => [200, 400, 300, 900],
            SpeedClass::VeryFast => [125, 300, 125, 600],
        })
    }

    pub(crate) const fn from_millis([think_active, think_passive, pace_active, pace_passive]: [u32; 4]) -> Self {
        Self {
            think: Pair { active: think_active * 1000, passive: think_passive * 1000 },
            pace: Pair { active: pace_active * 1000, passive: pace_passive * 1000 },
        }
    }

    /// The server's plain "set speed": new think periods, which the paces then inherit.
    pub fn set_speed(&mut self, active: Duration, passive: Duration) {
        *self = Self { think: Pair::new(active, passive), pace: Pair::default() };
    }

    /// Sets the paces alone. A pace of zero inherits its think period.
    pub fn set_paces(&mut self, active: Duration, passive: Duration) {
        self.pace = Pair::new(active, passive);
    }

    /// Lets both paces inherit their think periods.
    pub fn clear_paces(&mut self) {
        self.pace = Pair::default();
    }

    /// Multiplies the paces that are not inherited. A factor that is not a positive number changes nothing.
    pub fn scale_paces(&mut self, factor: f64) {
        if factor > 0.0 {
            self.pace = self.pace.map(|pace| pace * factor);
        }
    }

    /// The time between thinks.
    pub fn think(self, mode: Mode) -> Duration {
        Duration::from_micros(self.think.get(mode).into())
    }

    /// The time between steps, before herding, following or injury changes it.
    pub fn pace(self, mode: Mode) -> Duration {
        Duration::from_micros(self.inherited_pace(mode).into())
    }

    /// The time between thinks in whole milliseconds. It is never 0, or a creature would think for ever in one tick.
    pub(crate) fn think_millis(self, mode: Mode) -> Millis {
        Millis(self.think.get(mode).div_ceil(1000).max(1))
    }

    pub(crate) fn pace_millis(self, mode: Mode) -> Millis {
        Millis(self.inherited_pace(mode).div_ceil(1000))
    }

    fn inherited_pace(self, mode: Mode) -> u32 {
        match self.pace.get(mode) {
            0 => self.think.get(mode),
            pace => pace,
        }
    }

    pub(crate) fn as_paragon(self) -> Self {
        let quicken = |period| period / PARAGON_FACTOR;
        Self { think: self.think.map(quicken), pace: self.pace.map(quicken) }
    }

    /// Undoes [`Speeds::as_paragon`]. A result within 0.1 ms of a whole millisecond is rounded to it, so that errors do
    /// not build up over many conversions.
    pub(crate) fn as_ordinary(self) -> Self {
        let slow = |period: f64| {
            let exact = period * PARAGON_FACTOR;
            let whole = (exact / 1000.0).round() * 1000.0;
            if (exact - whole).abs() <= 100.0 { whole } else { exact }
        };
        Self { think: self.think.map(slow), pace: self.pace.map(slow) }
    }
}
