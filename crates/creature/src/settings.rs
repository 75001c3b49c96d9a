//! What holds for a whole shard.

use std::{ops::RangeInclusive, time::Duration};

/// The expansions that change how creatures move, oldest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Era {
    /// Before Age of Shadows.
    Classic,
    /// Age of Shadows: pets hurry after their masters, and every creature climbs over clutter.
    Aos,
    /// Mondain's Legacy: pets stand down on command.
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

/// A shard's settings. The defaults are ModernUO's where it has one; its name for each is in brackets.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Mondain's Legacy.
    pub era: Era,
    /// 400 and 200 ms (`movement.delay.walkFoot`, `runFoot`).
    pub on_foot: Gait,
    /// Mounted or flying: 200 and 100 ms (`movement.delay.walkMount`, `runMount`).
    pub mounted: Gait,
    /// How long a stroller rests: 15 to 25 (`movement.delay.npcMinIdle`, `npcMaxIdle`).
    pub rest_seconds: RangeInclusive<u32>,
    /// Whether pets ignore attacks unless they guard or attack. With `None`, they do from Mondain's Legacy on
    /// (`taming.petsStandDownOnCommand`).
    pub pets_stand_down: Option<bool>,
    /// Whether routes are searched for at all: yes (`pathfinding.enable`).
    pub pathfinding: bool,
    /// No route is sought to a goal beyond this range: 38.
    pub search_range: u32,
    /// The expansions that one search may use: [`swb_route::DEFAULT_BUDGET`].
    pub search_budget: u32,
    /// The expansions that all searches of one tick may use: twice the default of one. A search waits for a later tick
    /// unless it is the first of this one, or its whole budget fits in what is left.
    pub tick_budget: u32,
    /// After a pause, a tick that has served 1,000 wakes stops at those that fell due this much later than its first:
    /// 50 ms. It should be no shorter than the host's time between ticks.
    pub tick_span: Duration,
    /// Creatures notice movement within this range: 10.
    pub notice_range: u32,
    /// Two heights that differ by no more than this are on one floor: 15.
    pub same_floor: u16,
    /// An approach to this range or less must end on the goal's floor: 1. With 2, a pet on Follow never comes to rest
    /// beneath its leader.
    pub same_floor_range: u32,
    /// A creature steers round its allies once it is within its fight range and this of its target: 2.
    pub crowd_margin: u32,
    /// It does so if an ally is within its fight range and this of the target: 1.
    pub ally_margin: u32,
    /// How near a creature goes to where it last saw its target: 1.
    pub investigation_range: u32,
    /// How long it tries to get there: 30 s.
    pub investigation_time: Duration,
    /// How near a guard at peace keeps to its master: 3.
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
