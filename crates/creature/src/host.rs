//! The questions that the library asks the host, and their answers.

use swb_rules::MapId;
use swb_runtime::{Mobile, Serial, World};

use crate::{Command, Spawner, Time};

/// The shard. A mobile's position, and whether it is dead, hidden or staff, are read from the scene of its world; keep
/// each mobile in the scene of the map that its [`Status`] names, and in no other.
#[allow(unused_variables)]
pub trait Host {
    /// The time. It is read once in each call to the library. A clock that is set back counts as having stood still.
    fn now(&self) -> Time;

    /// A map's world; `None` for a map on which nothing moves, such as an internal holding map.
    fn world(&self, map: MapId) -> Option<&World>;

    /// The same world, so that a creature can be moved in its scene.
    fn world_mut(&mut self, map: MapId) -> Option<&mut World>;

    /// How a player or a creature is doing; `None` once it is deleted.
    fn status(&self, mobile: Serial) -> Option<Status>;

    /// Whether a creature sees another mobile as an enemy. Keep it cheap: after each step of any mobile, it is asked
    /// for every mobile near by. `creature` may then be a player, and the answer is not used.
    fn regard(&self, creature: Serial, other: Serial) -> Regard;

    /// Whether it is lawful for a creature to harm another mobile, and the host has no other objection.
    fn may_harm(&self, creature: Serial, other: Serial) -> bool {
        true
    }

    /// Appends the recent acts of aggression by and against a mobile. The host decides how long they stay recent.
    fn aggression(&self, mobile: Serial, records: &mut Vec<Aggression>) {}

    /// Asks for a door to be opened or an item destroyed.
    fn clear_way(&mut self, creature: Serial, map: MapId, obstacle: Obstacle) -> Clearance {
        Clearance::Refused
    }

    /// Whether a pet may obey: the obedience roll, follower slots and the like. Never asked of a release.
    fn permits(&mut self, pet: Serial, command: Command, issuer: Option<Serial>) -> bool {
        true
    }

    /// The spawner that a creature belongs to.
    fn spawner(&self, creature: Serial) -> Option<Spawner> {
        None
    }
}

/// A mobile as the scene of a map has it.
#[inline]
pub(crate) fn mobile_on(host: &dyn Host, map: Option<MapId>, mobile: Serial) -> Option<Mobile> {
    host.world(map?)?.scene().mobile(mobile)
}

/// What a creature thinks of another mobile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Regard {
    /// No enemy.
    Neutral,
    /// An enemy.
    Enemy,
    /// An enemy by faction, whom even a creature in aggressor mode goes for.
    FactionEnemy,
}

/// One mobile's recent attack on another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Aggression {
    /// Who attacked.
    pub attacker: Serial,
    /// Who was attacked.
    pub victim: Serial,
}

impl Aggression {
    /// The other party to this attack, if the given mobile is one of the two.
    pub(crate) fn opponent_of(self, mobile: Serial) -> Option<Serial> {
        (self.attacker == mobile).then_some(self.victim).or((self.victim == mobile).then_some(self.attacker))
    }
}

/// Whether a hostile act starts a fight or carries one on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hostility {
    /// The attacker has just picked this victim.
    Opening,
    /// A further swing, spell or wound. It never changes a pet's order.
    Continuing,
}

/// An item of the scene that is in a creature's way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// A door to open.
    Door(Serial),
    /// A movable, impassable item to destroy.
    Clutter(Serial),
}

/// The host's answer to [`Host::clear_way`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clearance {
    /// The scene has been changed; the creature tries its step again at once.
    Done,
    /// The host will do it when it drains the event; the creature tries again when it next wakes.
    Later,
    /// It stays as it is: the door is locked, say, or open already.
    Refused,
}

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
