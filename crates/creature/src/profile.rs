//! What holds for a kind of creature.

use std::time::Duration;

use swb_rules::Abilities;

use crate::{Era, SpeedClass, Speeds};

/// A kind of creature. Share one `Arc` of it among all of that kind.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// How it fights: melee.
    pub style: Style,
    /// Its body, which decides the defaults for doors and clutter: a monster's.
    pub body: Body,
    /// Whom it picks: the closest.
    pub fight_mode: FightMode,
    /// Wild creatures of one team make room for each other round a target: team 0.
    pub team: Team,
    /// The speeds that it starts with: medium.
    pub speeds: Speeds,
    /// How far it looks: 16.
    pub perception: u32,
    /// How near it goes to fight: 1.
    pub fight_range: u32,
    /// The range beyond which it gives a chase up. With `None`, twice its perception.
    pub leash: Option<u32>,
    /// How far it strolls from home, unless its spawner says otherwise: 10.
    pub home_range: u32,
    /// The time between scans: 10 s.
    pub rescan_delay: Duration,
    /// The time from noticing an enemy to the next scan: 2 s. A paragon's is always 0.
    pub notice_delay: Duration,
    /// Its slowest pace when it closes on its master: 100 ms.
    pub follow_pace: Duration,
    /// With `None`, every body opens doors but an animal's and a sea creature's.
    pub opens_doors: Option<bool>,
    /// Whether it climbs over movable obstacles. With `None`, all do from Age of Shadows on, and monsters before.
    pub climbs_clutter: Option<bool>,
    /// In place of [`Settings::pets_stand_down`](crate::Settings::pets_stand_down).
    pub stands_down: Option<bool>,
    /// What else sets it apart: nothing.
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

    /// Those that hold for a real step, in which a door is still shut and clutter not yet destroyed.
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
#[non_exhaustive]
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
    /// Backs off from half of those that it finds, and flees late.
    Animal,
    /// Backs off from players until it is hurt or attacked, and never flees.
    Predator,
    /// Never flees.
    Berserker,
}

/// A kind of body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Body {
    Monster,
    Human,
    Animal,
    Sea,
}

/// Whom a scan picks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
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
    /// The yes-or-no part of a [`Profile`].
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
