//! What a host can read of a creature.

use swb_rules::{Direction, Position};
use swb_runtime::Serial;

use crate::{
    records::{Creature, Mood, Role, Schedule},
    values::{Approach, Clock, Mode, Moment, Order, Speeds, Time},
};

/// What a creature is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    /// Wild and at peace.
    Wandering,
    /// Wild and after its target.
    Fighting,
    /// Wild, and on its way to where it last saw its target.
    Investigating,
    /// Wild, and standing in wait after a chase.
    Watching,
    /// Wild and running from its target.
    Fleeing,
    /// Wild, and shying away from a player.
    BackingOff,
    /// A pet under an order. A familiar always reads as Come.
    Obeying(Order),
}

/// A creature as of the last call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct State {
    /// What it is doing.
    pub activity: Activity,
    /// A pet's master, or a familiar's caster.
    pub master: Option<Serial>,
    /// Whom it is fighting.
    pub target: Option<Serial>,
    /// Whether it is in war mode.
    pub war_mode: bool,
    /// The way it faces.
    pub facing: Direction,
    /// Its speeds.
    pub speeds: Speeds,
    /// Which of its speeds it uses.
    pub mode: Mode,
    /// Its home, which for a pet on Stay is its post.
    pub home: Option<Position>,
    /// How far it strolls from there.
    pub home_range: u32,
    /// Where it is being herded to.
    pub herding_point: Option<Position>,
    /// How its latest approach went.
    pub approach: Option<Approach>,
    /// It is on its way to a goal, and so wakes between thinks to take steps.
    pub has_intent: bool,
    /// When it last thought.
    pub last_think: Option<Time>,
    /// When it will next think or step; `None` while it is asleep or on no map.
    pub next_wake: Option<Time>,
    /// When it may step again; `None` if it may now.
    pub next_step: Option<Time>,
    /// When it may scan again; `None` if it may now.
    pub next_scan: Option<Time>,
}

impl State {
    pub(crate) fn of(creature: &Creature, schedule: &Schedule, clock: &Clock) -> Self {
        let time_if = |holds: bool, moment| holds.then(|| clock.time_of(moment));
        Self {
            activity: match &creature.role {
                Role::Wild(mood) => activity_of(*mood),
                Role::Pet(pet) => Activity::Obeying(pet.order),
                Role::Familiar(_) => Activity::Obeying(Order::Come),
            },
            master: creature.master(),
            target: creature.target,
            war_mode: creature.war_mode,
            facing: creature.facing,
            speeds: creature.speeds,
            mode: creature.mode,
            home: creature.home,
            home_range: creature.home_range,
            herding_point: creature.ties().herding_point,
            approach: creature.pursuit.latest,
            has_intent: creature.pursuit.intent.is_some(),
            last_think: time_if(schedule.last_think != Moment::LONG_AGO, schedule.last_think),
            next_wake: time_if(schedule.is_running(), schedule.booked),
            next_step: time_if(creature.next_step > clock.now, creature.next_step),
            next_scan: time_if(!creature.may_scan(clock.now), creature.next_scan),
        }
    }
}

fn activity_of(mood: Mood) -> Activity {
    match mood {
        Mood::Wandering => Activity::Wandering,
        Mood::BackingOff { .. } => Activity::BackingOff,
        Mood::Fighting => Activity::Fighting,
        Mood::Fleeing { .. } => Activity::Fleeing,
        Mood::Investigating { .. } => Activity::Investigating,
        Mood::Watching { .. } => Activity::Watching,
    }
}
