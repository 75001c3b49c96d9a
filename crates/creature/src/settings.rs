//! The settings that apply to all creatures of a shard, and how often a creature thinks and steps.

use std::{ops::RangeInclusive, time::Duration};

use crate::units::Millis;

/// The expansions that change how creatures move, oldest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Era {
    /// Before Age of Shadows.
    Classic,
    /// Age of Shadows: pets hurry after their masters, and every creature climbs over clutter, such as crates.
    Aos,
    /// Mondain's Legacy: pets on Follow, Come, Stay or Idle do not fight back when attacked.
    Ml,
    /// High Seas and later: low stamina slows a creature, and low health does not.
    Hs,
}

/// How long the client takes to show a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Gait {
    /// At a walk.
    pub walk: Duration,
    /// At a run.
    pub run: Duration,
}

/// The settings that apply to all creatures of a shard. Where ModernUO has the same setting, the default is ModernUO's,
/// and its name there is given in brackets. Ranges are in cells, along x or y, whichever is further. A *tick* is one
/// call of `Creatures::tick`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settings {
    /// The shard's expansion. Default: Mondain's Legacy.
    pub era: Era,
    /// How long the client takes to show a step on foot, which decides whether a step is flagged as a run. Default: 400
    /// ms walking and 200 ms running (`movement.delay.walkFoot`, `runFoot`).
    pub on_foot: Gait,
    /// The same for a mounted or flying creature. Default: 200 ms and 100 ms (`movement.delay.walkMount`, `runMount`).
    pub mounted: Gait,
    /// How long an idle creature stands still when it takes a rest. Default: 15 to 25 seconds
    /// (`movement.delay.npcMinIdle`, `npcMaxIdle`).
    pub rest_seconds: RangeInclusive<u32>,
    /// Whether a pet on Follow, Come, Stay or Idle ignores being attacked. Default: `None`, which means yes from
    /// Mondain's Legacy on and no before (`taming.petsStandDownOnCommand`).
    pub pets_stand_down: Option<bool>,
    /// Whether creatures search for routes round obstacles. If not, they only step straight at their goals. Default:
    /// yes (`pathfinding.enable`).
    pub pathfinding: bool,
    /// A creature does not search for a route to a goal that is further away than this. Default: 38.
    pub search_range: u32,
    /// The most positions that one route search may expand (look at) before it gives up. Default:
    /// [`swb_route::DEFAULT_BUDGET`].
    pub search_budget: u32,
    /// The most positions that all searches of one tick may expand together. The first search of a tick always runs.
    /// Another runs only if a whole `search_budget` still fits, and otherwise waits for a later tick. Default: twice
    /// [`swb_route::DEFAULT_BUDGET`].
    pub tick_budget: u32,
    /// How much backlog one tick works off after the host has paused, as for a world save. Once a tick has woken 1,000
    /// creatures, it goes on only with those that fell due within this time of the first, and leaves the rest to later
    /// ticks. Keep it at least as long as the host's time between ticks, or the backlog grows. Default: 50 ms.
    pub tick_span: Duration,
    /// When an enemy moves within this range of a wild creature, the creature scans for a target within its
    /// `Profile::notice_delay`, and does not wait out its rescan delay. Default: 10.
    pub notice_range: u32,
    /// Two positions count as being on the same floor if their heights differ by no more than this. Default: 15.
    pub same_floor: u16,
    /// A creature that wants to get within this range of a goal, or nearer, must also reach the goal's floor. At longer
    /// ranges, such as an archer's, height is ignored. A pet that goes to its master or leader heads for their floor
    /// whatever this is. Default: 1.
    pub same_floor_range: u32,
    /// A wild creature starts to spread out from its allies when its target is within its fight range plus this.
    /// Default: 2.
    pub crowd_margin: u32,
    /// It spreads out only if an ally is already near the target: within the creature's fight range plus this. Default:
    /// 1.
    pub ally_margin: u32,
    /// After losing a target, a wild creature walks to within this range of where it last saw it. Default: 1.
    pub investigation_range: u32,
    /// How long it keeps trying to get there. Default: 30 seconds.
    pub investigation_time: Duration,
    /// A pet on Guard with nobody to fight keeps within this distance of its master, in a straight line. Default: 3.
    pub guard_range: u32,
}

impl Default for Settings {
    fn default() -> Self {
        let gait = |walk, run| Gait { walk: Duration::from_millis(walk), run: Duration::from_millis(run) };
        Self {
            era: Era::Ml,
            on_foot: gait(400, 200),
            mounted: gait(200, 100),
            rest_seconds: 15..=25,
            pets_stand_down: None,
            pathfinding: true,
            search_range: 38,
            search_budget: swb_route::DEFAULT_BUDGET,
            tick_budget: 2 * swb_route::DEFAULT_BUDGET,
            tick_span: Duration::from_millis(50),
            notice_range: 10,
            same_floor: 15,
            same_floor_range: 1,
            crowd_margin: 2,
            ally_margin: 1,
            investigation_range: 1,
            investigation_time: Duration::from_secs(30),
            guard_range: 3,
        }
    }
}

/// The server's five speeds, each with its milliseconds between thinks and between steps, in active and passive mode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SpeedClass {
    /// Thinks: 400 and 800. Steps: 900 and 1500.
    VerySlow,
    /// Thinks: 300 and 600. Steps: 600 and 1200.
    Slow,
    /// Thinks: 250 and 500. Steps: 450 and 1050.
    Medium,
    /// Thinks: 200 and 400. Steps: 300 and 900.
    Fast,
    /// Thinks: 125 and 300. Steps: 125 and 600.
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
