//! The settings that apply to all creatures of a shard.

use std::{ops::RangeInclusive, time::Duration};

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
