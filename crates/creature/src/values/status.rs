//! What the host knows of a mobile, beyond what the scene holds.

use swb_rules::MapId;
use swb_runtime::Serial;

/// How a player or a creature is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Status {
    /// The map that it is on, if any.
    pub map: Option<MapId>,
    /// Its hit points.
    pub health: Vital,
    /// Its stamina.
    pub stamina: Vital,
    /// Tactics plus strength, for creatures that pick the strongest.
    pub strength: u32,
    /// Whom it is fighting. Not read for the library's own creatures, whose targets it holds.
    pub target: Option<Serial>,

    /// The conditions that it is in.
    pub condition: Condition,
}

impl Status {
    /// A healthy creature on no map.
    pub const NOWHERE: Self = Self {
        map: None,
        health: Vital::FULL,
        stamina: Vital::FULL,
        strength: 0,
        target: None,

        condition: Condition::empty(),
    };

    /// A healthy creature on a map.
    pub const fn on(map: MapId) -> Self {
        Self { map: Some(map), ..Self::NOWHERE }
    }

    /// The same status, with more conditions.
    pub const fn with(mut self, condition: Condition) -> Self {
        self.condition = self.condition.union(condition);
        self
    }

    pub(crate) fn is(&self, any: Condition) -> bool {
        self.condition.intersects(any)
    }
}

/// Health or stamina.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Vital {
    /// What is left.
    pub current: u32,
    /// What it is when full. With 0, it counts as full.
    pub max: u32,
}

impl Vital {
    /// 100 of 100.
    pub const FULL: Self = Self::percent(100);

    /// `current` out of 100.
    pub const fn percent(current: u32) -> Self {
        Self { current, max: 100 }
    }

    pub(crate) fn is_below(self, percent: u32) -> bool {
        u64::from(self.current) * 100 < u64::from(self.max) * u64::from(percent)
    }

    pub(crate) fn is_above(self, percent: u32) -> bool {
        self.max == 0 || u64::from(self.current) * 100 > u64::from(self.max) * u64::from(percent)
    }
}

bitflags::bitflags! {
    /// Conditions that a mobile can be in.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub struct Condition: u32 {
        /// A player, who keeps the sectors round it awake.
        const PLAYER = 1;
        /// Rides a mount.
        const MOUNTED = 1 << 1;
        /// Is in flight.
        const FLYING = 1 << 2;
        /// Frozen or paralysed.
        const FROZEN = 1 << 3;
        /// Rooted by the casting of a spell. Holding a readied spell is not casting.
        const CASTING = 1 << 4;
        /// Calmed by a bard.
        const PACIFIED = 1 << 5;
        /// Cannot be hurt, so no scan picks it.
        const INVULNERABLE = 1 << 6;
        /// Beaten into being tamable, which slows even a creature that never slows.
        const SUBDUED = 1 << 7;
        /// Its next swing is not yet due.
        const SWING_PENDING = 1 << 8;
        /// Has negative karma.
        const EVIL = 1 << 9;
        /// Belongs to a faction.
        const IN_FACTION = 1 << 10;
    }
}
