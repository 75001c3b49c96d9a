//! Taking one step: clearing its way, the time until the next, and strolling by such steps.

use swb_rules::{Area, Direction, Position, Traits};

use crate::{
    Clearance, Condition, Era, EventKind, Mode, Obstacle, Order, Quirks, Territory,
    pursuit::Destination,
    turn::Turn,
    units::{Millis, direction_toward},
};

/// A creature turns on the spot only this long after a step. Any sooner, clients show it as a jerk.
const STRIDE: Millis = Millis(400);

/// How an attempt at a step ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Attempt {
    /// It stepped in the direction that it wanted.
    Clean,
    /// That way was blocked, and it stepped to one side.
    Sidestep,
    Blocked,
    /// Its next step is not due, it cannot move just now, or it is waiting for the host to clear the way.
    NotNow,
}

/// Whether the pace of the last step has passed.
fn is_step_due(turn: &Turn) -> bool {
    turn.me.next_step <= turn.now
}

/// Whether a step is due and nothing holds the creature in place.
pub(crate) fn may_step(turn: &Turn) -> bool {
    is_step_due(turn)
        && !turn.status.is(Condition::FROZEN | Condition::CASTING)
        && !turn.me.profile.has(Quirks::IMMOBILE)
}

pub(crate) fn step_toward(turn: &mut Turn, place: Position) -> Attempt {
    step(turn, direction_toward(turn.cell(), place.cell()))
}

pub(crate) fn step_away_from(turn: &mut Turn, place: Position) -> Attempt {
    step(turn, direction_toward(turn.cell(), place.cell()).opposite())
}

/// Tries a step. If it is blocked, tries 45 and then 90 degrees to one side, chosen at random.
pub(crate) fn step(turn: &mut Turn, direction: Direction) -> Attempt {
    step_within(turn, direction, None)
}

/// Like [`step`], but if a territory is given, neither the step nor a sidestep may leave it.
fn step_within(turn: &mut Turn, direction: Direction, territory: Option<&Territory>) -> Attempt {
    let cell = turn.cell();
    let stays_inside = |direction| territory.is_none_or(|territory| territory.contains(cell.neighbour(direction)));
    if !stays_inside(direction) {
        return Attempt::Blocked;
    }
    let attempt = step_straight(turn, direction);
    if attempt != Attempt::Blocked {
        return attempt;
    }
    let side = if turn.shared.dice.one_in(2) { 1 } else { -1 };
    if [side, 2 * side]
        .map(|eighths| direction.turned(eighths))
        .into_iter()
        .any(|way| stays_inside(way) && take_step(turn, way))
    {
        return Attempt::Sidestep;
    }
    turn.face(direction);
    Attempt::Blocked
}

/// Tries a step with no sidestep, opening a door or destroying an obstacle if the creature can.
pub(crate) fn step_straight(turn: &mut Turn, direction: Direction) -> Attempt {
    if !may_step(turn) {
        return Attempt::NotNow;
    }
    if take_step(turn, direction) {
        return Attempt::Clean;
    }
    match clear_way(turn, direction) {
        Clearance::Done if take_step(turn, direction) => Attempt::Clean,
        Clearance::Later => {
            turn.face(direction);
            Attempt::NotNow
        }
        _ => Attempt::Blocked,
    }
}

/// Takes a step if the live rule allows it, and sets the time of the next. Returns whether it did.
fn take_step(turn: &mut Turn, direction: Direction) -> bool {
    let (from, mover) = (turn.me.position, turn.mover());
    let landing = turn.world_and_query().and_then(|(world, query)| query.step(world, from, direction, mover));
    let Some(to) = landing.map(|z| from.cell().neighbour(direction).at(z)).filter(|&to| turn.relocate(to)) else {
        return false;
    };
    let pace = pace(turn);
    turn.emit(EventKind::Stepped { direction, to, run: is_run(turn, pace) });
    turn.shared.counters.steps += 1;
    let me = &mut *turn.me;
    (me.facing, me.last_step, me.next_step) = (direction, turn.now, turn.now + pace);
    if me.target.is_some() || me.is_wild() {
        me.mode = if me.war_mode || me.target.is_some() { Mode::Active } else { Mode::Passive };
    }
    true
}

/// Turns the creature toward a place, unless it has only just stepped.
pub(crate) fn face_when_still(turn: &mut Turn, place: Position) {
    if turn.now - turn.me.last_step > STRIDE && place.cell() != turn.cell() {
        turn.face(direction_toward(turn.cell(), place.cell()));
    }
}

const HERDED_PACE: Millis = Millis(300);
const FASTEST_PACE: Millis = Millis(50);

/// Pairs of a percentage of health, and the milliseconds that are added to the pace below it.
const INJURIES: [(u32, u32); 3] = [(10, 150), (20, 100), (30, 50)];

/// The time from this step to the next. It is worked out for each step and never stored, so that caps and injuries
/// leave the creature's own speeds alone.
fn pace(turn: &Turn) -> Millis {
    let mut pace = turn.me.speeds.pace_millis(turn.me.mode);
    if turn.me.ties().herding_point.is_some_and(|point| is_heading_for(turn, Destination::Point(point))) {
        pace = pace.min(HERDED_PACE);
    }
    if turn.shared.settings.era >= Era::Aos && is_closing_on_master(turn) {
        pace = pace.min(turn.me.profile.follow_pace.into());
    }
    Millis(pace.0 + injury(turn)).max(FASTEST_PACE)
}

fn is_closing_on_master(turn: &Turn) -> bool {
    turn.me.pet().is_some_and(|pet| {
        matches!(pet.order, Order::Follow(_) | Order::Guard)
            && turn.me.target.is_none()
            && is_heading_for(turn, Destination::Mobile(pet.master))
    })
}

fn is_heading_for(turn: &Turn, goal: Destination) -> bool {
    turn.me.pursuit.intent.is_some_and(|intent| intent.goal == goal)
}

/// The milliseconds that injury adds to the pace.
fn injury(turn: &Turn) -> u32 {
    let never_slows = turn.me.profile.has(Quirks::NEVER_SLOWS) && !turn.status.is(Condition::SUBDUED);
    if turn.is_dead || never_slows || turn.me.is_familiar() {
        return 0;
    }
    let vital = if turn.shared.settings.era >= Era::Hs { turn.status.stamina } else { turn.status.health };
    INJURIES.into_iter().find(|&(percent, _)| vital.is_below(percent)).map_or(0, |(_, delay)| delay)
}

/// Whether clients should show a step as a run. A fast step shown as a walk snaps forward, but a single running step
/// looks like a twitch, so a middling pace runs only straight after another step.
fn is_run(turn: &Turn, pace: Millis) -> bool {
    let settings = &turn.shared.settings;
    let gait = if turn.status.is(Condition::MOUNTED | Condition::FLYING) { settings.mounted } else { settings.on_foot };
    let walk = Millis::from(gait.walk);
    pace < walk && (pace < gait.run.into() || turn.now - turn.me.last_step < walk)
}

/// Asks the host to remove each obstacle to a step. Returns `Later` if any is still to be removed, `Done` if any is
/// gone, and otherwise `Refused`.
fn clear_way(turn: &mut Turn, direction: Direction) -> Clearance {
    let Some(map) = turn.me.map else { return Clearance::Refused };
    let mut overall = Clearance::Refused;
    for obstacle in obstacles(turn, direction) {
        let clearance = turn.host.clear_way(turn.me.serial, map, obstacle);
        if clearance == Clearance::Refused {
            continue;
        }
        turn.emit(match obstacle {
            Obstacle::Door(item) => EventKind::OpenedDoor(item),
            Obstacle::Clutter(item) => EventKind::DestroyedObstacle(item),
        });
        if overall != Clearance::Later {
            overall = clearance;
        }
    }
    overall
}

pub(crate) fn is_door_at(turn: &Turn, place: Position) -> bool {
    turn.world().is_some_and(|world| {
        let mut tiles = world.scene().items_at(place.cell()).map(|(_, item)| item.tile(world.tiles()));
        tiles.any(|tile| tile.is_door() && tile.is_level_with(place.z))
    })
}

/// The items in the way of a step that this creature can open or destroy.
fn obstacles(turn: &Turn, direction: Direction) -> Vec<Obstacle> {
    let (opens, destroys) = (turn.me.profile.opens_doors(), turn.me.profile.has(Quirks::DESTROYS_CLUTTER));
    let ahead = turn.cell().neighbour(direction);
    let reach = Area::around(ahead, destroys.into()).overlap(Area::around(turn.cell(), 1));
    let (Some(world), Some(reach)) = (turn.world(), reach) else { return Vec::new() };
    let items = reach.cells().flat_map(|cell| world.scene().items_at(cell));
    let obstacles = items.filter_map(|(serial, item)| {
        let tile = item.tile(world.tiles());
        if !tile.is_level_with(turn.me.position.z) {
            None
        } else if opens && tile.is_door() && item.position.cell() == ahead {
            Some(Obstacle::Door(serial))
        } else {
            (destroys && item.movable && tile.is(Traits::IMPASSABLE)).then_some(Obstacle::Clutter(serial))
        }
    });
    obstacles.collect()
}

/// The chance that a creature starts a rest when it could stroll.
const REST_PERCENT: u32 = 5;

/// In the outer third of its home range, the chance that it moves at random and not toward home.
const ROAM_PERCENT: u32 = 60;

/// A strolling creature picks a new direction for one step in this many.
const STROLLER_TURNS: u32 = 3;

/// One think with nothing to do: now and then start a rest, and otherwise perhaps take a step.
pub(crate) fn stroll(turn: &mut Turn) {
    if turn.now < turn.me.next_stroll || !is_step_due(turn) {
        return;
    }
    if turn.shared.dice.percent(REST_PERCENT) {
        let rest = turn.shared.dice.whole_seconds(turn.shared.settings.rest_seconds.clone());
        turn.me.next_stroll = turn.now + rest;
        return turn.emit(EventKind::RestStarted(rest.into()));
    }
    match (turn.me.home, turn.me.ties().territory.clone()) {
        (Some(home), _) => stroll_round(turn, home),
        (None, Some(territory)) if territory.contains(turn.cell()) => {
            move_at_random(turn, STROLLER_TURNS, Some(&territory));
        }
        (None, Some(territory)) if turn.shared.dice.one_in(2) => _ = step_toward(turn, territory.entry.at(0)),
        (None, _) => move_at_random(turn, STROLLER_TURNS, None),
    }
}

/// Moves at random near home, and heads back more often the further out the creature is.
fn stroll_round(turn: &mut Turn, home: Position) {
    let (range, distance) = (u64::from(turn.me.home_range), u64::from(turn.distance_to(home).whole()));
    let roams = range > 0 && distance <= range && (distance < range * 2 / 3 || turn.shared.dice.percent(ROAM_PERCENT));
    if roams {
        move_at_random(turn, STROLLER_TURNS, None);
    } else if distance > 0 {
        step_toward(turn, home);
    }
}

/// Takes a step one time in four. One such step in `turns_one_in` goes in a random direction, and the rest go straight
/// on.
pub(crate) fn move_at_random(turn: &mut Turn, turns_one_in: u32, territory: Option<&Territory>) {
    let dice = &mut turn.shared.dice;
    if dice.one_in(4) {
        let direction = if dice.one_in(turns_one_in) { dice.direction() } else { turn.me.facing };
        step_within(turn, direction, territory);
    }
}
