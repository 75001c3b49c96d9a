//! All that the library keeps of one creature.

use std::sync::Arc;

use swb_rules::{Cell, Direction, MapId, Position};
use swb_runtime::{Mobile, Serial};

use crate::{
    Familiar, Mode, Order, Profile, Speeds, StandingOrder, Territory, Waypoints, pursuit::Pursuit, units::Moment,
};

/// One creature.
pub(crate) struct Creature {
    pub serial: Serial,
    pub profile: Arc<Profile>,
    pub role: Role,

    /// Its map and position when the library last looked. Each turn starts by reading them from the scene again.
    pub map: Option<MapId>,
    pub position: Position,
    pub facing: Direction,
    pub speeds: Speeds,
    pub mode: Mode,
    pub is_paragon: bool,
    pub war_mode: bool,
    pub target: Option<Serial>,
    /// When it took its target, or a blow was last struck between the two.
    pub last_hostility: Moment,
    /// Where it last saw its target.
    pub sighting: Option<Seen>,
    pub pursuit: Pursuit,
    pub last_step: Moment,
    /// The earliest times at which it may step, scan and stroll again.
    pub next_step: Moment,
    pub next_scan: Moment,
    pub next_stroll: Moment,
    pub home: Option<Position>,
    pub home_range: u32,
    /// How many steps toward home have been blocked in a row.
    pub failed_steps_home: u8,
    ties: Option<Box<Ties>>,
}

/// The places and mobiles that the host has tied a creature to. Few creatures have any, so these are kept in a box of
/// their own, which keeps a [`Creature`] small.
#[derive(Default)]
pub(crate) struct Ties {
    pub herding_point: Option<Position>,
    /// The mobile that it must fight, as when it is provoked.
    pub focus: Option<Serial>,
    pub summoner: Option<Serial>,
    pub patrol: Option<Patrol>,
    pub territory: Option<Arc<Territory>>,
}

static NO_TIES: Ties = Ties { herding_point: None, focus: None, summoner: None, patrol: None, territory: None };

impl Creature {
    pub fn new(serial: Serial, profile: Arc<Profile>) -> Self {
        Self {
            serial,
            role: Role::Wild(Mood::Wandering),
            map: None,
            position: Position::default(),
            facing: Direction::North,
            speeds: profile.speeds,
            mode: Mode::Passive,
            is_paragon: false,
            war_mode: false,
            target: None,
            last_hostility: Moment::LONG_AGO,
            sighting: None,
            pursuit: Pursuit::default(),
            last_step: Moment::LONG_AGO,
            next_step: Moment::LONG_AGO,
            next_scan: Moment::LONG_AGO,
            next_stroll: Moment::LONG_AGO,
            home: None,
            home_range: profile.home_range,
            failed_steps_home: 0,
            ties: None,
            profile,
        }
    }

    /// Its position, if it is on a map.
    pub fn whereabouts(&self) -> Option<Position> {
        self.map.map(|_| self.position)
    }

    pub fn ties(&self) -> &Ties {
        self.ties.as_deref().unwrap_or(&NO_TIES)
    }

    /// False if it is certain to have no ties. It stays true after they are taken away.
    pub fn has_had_ties(&self) -> bool {
        self.ties.is_some()
    }

    pub fn ties_mut(&mut self) -> &mut Ties {
        self.ties.get_or_insert_default()
    }

    /// Whether the rescan delay has passed. A deadline more than one delay ahead also counts as passed, so that a
    /// shorter delay takes effect at once.
    pub fn may_scan(&self, now: Moment) -> bool {
        self.next_scan <= now || self.next_scan - now > self.profile.rescan_delay.into()
    }

    pub fn is_wild(&self) -> bool {
        matches!(self.role, Role::Wild(_))
    }

    pub fn is_familiar(&self) -> bool {
        matches!(self.role, Role::Familiar(_))
    }

    pub fn pet(&self) -> Option<&Pet> {
        if let Role::Pet(pet) = &self.role { Some(pet) } else { None }
    }

    pub fn pet_mut(&mut self) -> Option<&mut Pet> {
        if let Role::Pet(pet) = &mut self.role { Some(pet) } else { None }
    }

    pub fn master(&self) -> Option<Serial> {
        match &self.role {
            Role::Wild(_) => None,
            Role::Pet(pet) => Some(pet.master),
            Role::Familiar(bond) => Some(bond.caster),
        }
    }
}

/// Which of the three behaviours a creature has.
pub(crate) enum Role {
    Wild(Mood),
    Pet(Box<Pet>),
    Familiar(Bond),
}

/// What a wild creature is doing. [`Activity`](crate::Activity) describes each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mood {
    Wandering,
    BackingOff { from: Serial },
    Fighting,
    Fleeing { until: Moment },
    Investigating { until: Moment },
    Watching { until: Moment },
}

/// A pet's master and orders.
pub(crate) struct Pet {
    pub master: Serial,
    pub order: Order,
    pub standing: StandingOrder,
    /// The other players from whom it takes Follow, Stay and Stop.
    pub friends: Vec<Serial>,
}

/// A familiar's kind, and the mobile that summoned it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bond {
    pub kind: Familiar,
    pub caster: Serial,
}

/// A creature's waypoints, and which of them comes next.
pub(crate) struct Patrol {
    cells: Vec<Cell>,
    is_looped: bool,
    current: usize,
}

impl Patrol {
    /// `None` if there are no waypoints.
    pub fn new(waypoints: Waypoints) -> Option<Self> {
        let (cells, is_looped) = match waypoints {
            Waypoints::Once(cells) => (cells, false),
            Waypoints::Looped(cells) => (cells, true),
        };
        (!cells.is_empty()).then_some(Self { cells, is_looped, current: 0 })
    }

    /// The waypoint to head for, which is the next one if the creature stands on the current one. `None` after the
    /// last.
    pub fn heading_from(&mut self, here: Cell) -> Option<Cell> {
        if self.cells.get(self.current) == Some(&here) {
            self.current += 1;
            if self.is_looped {
                self.current %= self.cells.len();
            }
        }
        self.cells.get(self.current).copied()
    }
}

/// Another mobile on the creature's map, and where it was seen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Seen {
    pub serial: Serial,
    pub position: Position,
}

impl Seen {
    /// `None` unless the mobile is alive and not hidden.
    pub fn if_exposed(serial: Serial, mobile: Mobile) -> Option<Self> {
        (!mobile.dead && !mobile.hidden).then_some(Self { serial, position: mobile.position })
    }

    pub fn cell(self) -> Cell {
        self.position.cell()
    }
}
