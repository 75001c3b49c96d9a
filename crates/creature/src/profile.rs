//! What sets one kind of creature apart, and where a host can tell one to roam.

use std::time::Duration;

use swb_rules::{Abilities, Area, Cell};

use crate::{Era, SpeedClass, Speeds};

/// A kind of creature. Share one `Arc` of it among all of that kind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Profile {
    /// How it fights. Default: melee.
    pub style: Style,
    /// Its body, which decides the defaults for `opens_doors` and `climbs_clutter`. Default: a monster's.
    pub body: Body,
    /// Whom it picks as a target. Default: the closest enemy.
    pub fight_mode: FightMode,
    /// Wild creatures of one team make room for each other round a target. Default: team 0.
    pub team: Team,
    /// The speeds that it starts with. Default: medium.
    pub speeds: Speeds,
    /// How far it looks for targets, and from how far a pet follows. Default: 16 cells.
    pub perception: u32,
    /// How near it goes to fight. Default: 1 cell.
    pub fight_range: u32,
    /// It gives a chase up when the target is further away than this. Default: `None`, for twice its perception.
    pub leash: Option<u32>,
    /// How far it strolls from home, unless its spawner says otherwise. Default: 10 cells.
    pub home_range: u32,
    /// The least time between two scans, in which it looks round for a target. Default: 10 seconds.
    pub rescan_delay: Duration,
    /// When an enemy moves near it, it scans within this time. For a paragon it is always 0. Default: 2 seconds.
    pub notice_delay: Duration,
    /// The longest time between its steps while it catches up with its master on Follow or Guard, from Age of Shadows
    /// on. Default: 100 ms.
    pub follow_pace: Duration,
    /// Whether it opens doors. Default: `None`, which means yes unless it has the body of an animal or a sea creature.
    pub opens_doors: Option<bool>,
    /// Whether it climbs over clutter: movable items that are impassable, such as crates. Default: `None`, which means
    /// yes from Age of Shadows on, and before that only for monsters.
    pub climbs_clutter: Option<bool>,
    /// Overrides [`Settings::pets_stand_down`](crate::Settings::pets_stand_down) for this kind. Default: `None`.
    pub stands_down: Option<bool>,
    /// What else sets it apart. Default: nothing.
    pub quirks: Quirks,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            style: Style::Melee,
            body: Body::Monster,
            fight_mode: FightMode::Closest,
            team: Team(0),
            speeds: Speeds::of(SpeedClass::Medium),
            perception: 16,
            fight_range: 1,
            leash: None,
            home_range: 10,
            rescan_delay: Duration::from_secs(10),
            notice_delay: Duration::from_secs(2),
            follow_pace: Duration::from_millis(100),
            opens_doors: None,
            climbs_clutter: None,
            stands_down: None,
            quirks: Quirks::empty(),
        }
    }
}

impl Profile {
    pub(crate) fn has(&self, quirk: Quirks) -> bool {
        self.quirks.contains(quirk)
    }

    pub(crate) fn leash(&self) -> u32 {
        self.leash.unwrap_or(self.perception.saturating_mul(2))
    }

    pub(crate) fn opens_doors(&self) -> bool {
        self.opens_doors.unwrap_or(!matches!(self.body, Body::Animal | Body::Sea))
    }

    /// Its abilities in a real step. They leave out passing doors and destroying clutter, because the step can only be
    /// taken once the host has removed the obstacle.
    pub(crate) fn abilities(&self, era: Era) -> Abilities {
        let climbs = self.climbs_clutter.unwrap_or(era >= Era::Aos || self.body == Body::Monster);
        let mut abilities = Abilities::empty();
        abilities.set(Abilities::WALK, !self.has(Quirks::CANNOT_WALK));
        abilities.set(Abilities::SWIM, self.has(Quirks::SWIMS));
        abilities.set(Abilities::OBSTACLES, climbs && !self.has(Quirks::DESTROYS_CLUTTER));
        abilities
    }
}

/// How a creature fights.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Closes to its fight range.
    Melee,
    /// Keeps between its fight range and its weapon's range.
    Archer {
        /// How far it shoots.
        weapon_range: u32,
    },
    /// Closes to its fight range, and further while it cannot see its target.
    Caster,
    /// Backs off from half of the enemies that it finds, and flees only at a tenth of its health.
    Animal,
    /// Backs off from players until it is hurt or attacked, and never flees.
    Predator,
    /// Never flees.
    Berserker,
}

/// A kind of body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Body {
    Monster,
    Human,
    Animal,
    Sea,
}

/// Whom a scan picks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FightMode {
    /// It never scans.
    None,
    /// The closest of those in a fight with it, and of its faction's enemies.
    Aggressor,
    /// As an aggressor, and those with negative karma too.
    Evil,
    /// The closest enemy.
    Closest,
    /// The enemy with the greatest [`Status::strength`](crate::Status::strength).
    Strongest,
    /// The enemy with the least health.
    Weakest,
}

/// The host's number for a side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Team(pub u32);

bitflags::bitflags! {
    /// Special traits of a kind of creature.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub struct Quirks: u32 {
        /// Can swim.
        const SWIMS = 1;
        /// Cannot go on land.
        const CANNOT_WALK = 1 << 1;
        /// Never takes a step.
        const IMMOBILE = 1 << 2;
        /// Destroys the movable obstacles in its way.
        const DESTROYS_CLUTTER = 1 << 3;
        /// Injury does not slow it, unless it is subdued.
        const NEVER_SLOWS = 1 << 4;
        /// Goes on thinking with no player near.
        const ALWAYS_AWAKE = 1 << 5;
        /// Any movement within the notice range lets it scan again.
        const RESCANS_ON_MOVEMENT = 1 << 6;
        /// Finds its way back when lured from its spawner's home, by teleport if need be.
        const SEEKS_HOME = 1 << 7;
        /// Keeps beside its summoner, as raised undead do.
        const FOLLOWS_SUMMONER = 1 << 8;
        /// Despawns when released.
        const VANISHES_ON_RELEASE = 1 << 9;
    }
}

/// A kind of familiar.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Familiar {
    /// Fights.
    DarkWolf,
    /// Fights.
    VampireBat,
    /// Fights.
    HordeMinion,
    /// Never takes a target.
    ShadowWisp,
    /// Never takes a target.
    DeathAdder,
}

impl Familiar {
    pub(crate) const SPEEDS: Speeds = Speeds::from_millis([100; 4]);

    pub(crate) fn fights(self) -> bool {
        matches!(self, Self::DarkWolf | Self::VampireBat | Self::HordeMinion)
    }
}

/// The ground that a creature with no home keeps to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Territory {
    areas: Vec<Area>,
    pub(crate) entry: Cell,
}

impl Territory {
    /// A territory made of some areas. A creature that is outside heads for the entry.
    pub fn new(areas: Vec<Area>, entry: Cell) -> Self {
        Self { areas, entry }
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.areas.iter().any(|area| area.contains(cell))
    }
}

/// Cells that a wild creature walks to in turn, each in a straight line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Waypoints {
    /// After the last, it has no waypoints.
    Once(Vec<Cell>),
    /// After the last comes the first.
    Looped(Vec<Cell>),
}
