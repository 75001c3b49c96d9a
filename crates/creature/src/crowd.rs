//! Spreading a pack round its target. Near the target, each creature reserves a cell away from its allies and heads for
//! that.

use swb_rules::{
    Cell, Position,
    sight::{self, eyes},
};

use crate::{
    Approach,
    pursuit::{Destination, Intent},
    step::{Attempt, step, step_straight},
    turn::Turn,
    units::{Distance, direction_toward},
};

/// Only allies within this range count.
const ALLY_RANGE: u32 = 8;

/// A creature reserves no cell that is further from it than its fight range plus this.
const CLAIM_MARGIN: u32 = 3;

/// What a cell's score gains if the target can be seen from it.
const VIEW_BONUS: f64 = 10.0;
/// The most that a cell's score gains by chance.
const MOST_LUCK: i32 = 5;

/// The angles at which [`fan_out`] tries to step, in eighths of a turn from straight ahead.
const FAN: [i32; 7] = [0, 1, -1, 2, -2, 3, -3];

/// Where a creature's allies stand, and the cells that other creatures have reserved.
#[derive(Default)]
pub(crate) struct Crowd {
    allies: Vec<Cell>,
    reserved: Vec<Cell>,
}

/// The allies round the target, and the cells that others have reserved. Returns `None` unless this is a wild creature
/// near its target, with an ally there already.
pub(crate) fn crowd_at(turn: &Turn, intent: Intent, place: Position) -> Option<Crowd> {
    let (me, settings) = (&*turn.me, &turn.shared.settings);
    let fight_range = me.profile.fight_range;
    let is_closing_to_fight = me.target.map(Destination::Mobile) == Some(intent.goal) && intent.range == fight_range;
    let is_near = turn.range_to(place) <= fight_range.saturating_add(settings.crowd_margin);
    if !(me.is_wild() && is_closing_to_fight && is_near) {
        return None;
    }
    // The furthest that another creature can be, and still have reserved a cell beside one that this one might pick.
    let claims_reach = 2 * (fight_range.min(sight::RANGE) + CLAIM_MARGIN) + 1;
    let mut crowd = Crowd::default();
    turn.world()?.scene().mobiles_within(turn.cell(), claims_reach.max(ALLY_RANGE)).for_each(|(serial, mobile)| {
        let Some(other) = turn.others.get(serial).filter(|other| other.is_wild()) else { return };
        let is_ally = other.target == me.target && other.profile.team == me.profile.team;
        if is_ally && turn.range_to(mobile.position) <= ALLY_RANGE {
            crowd.allies.push(mobile.position.cell());
        }
        crowd.reserved.extend(other.pursuit.reserved);
    });
    let beside_target = fight_range.saturating_add(settings.ally_margin);
    crowd.allies.iter().any(|ally| ally.range_to(place.cell()) <= beside_target).then_some(crowd)
}

/// Reserves the best cell beside the target and steps toward it. Returns `None` if a route is needed.
pub(crate) fn steer_through(turn: &mut Turn, crowd: &Crowd, target: Position) -> Option<Approach> {
    turn.me.pursuit.reserved = best_cell(turn, crowd, target);
    let Some(cell) = turn.me.pursuit.reserved else { return fan_out(turn, target) };
    let swerve = if turn.shared.dice.one_in(3) { turn.shared.dice.among(-1..=1) } else { 0 };
    match step(turn, direction_toward(turn.cell(), cell).turned(swerve)) {
        Attempt::Clean => Some(Approach::Direct),
        Attempt::NotNow => Some(Approach::Waiting),
        Attempt::Sidestep | Attempt::Blocked => None,
    }
}

/// With no cell to reserve, tries straight at the target and then ever wider angles. Returns `None` if a route is
/// needed.
fn fan_out(turn: &mut Turn, target: Position) -> Option<Approach> {
    let (before, straight) = (turn.distance_to(target), direction_toward(turn.cell(), target.cell()));
    let mut attempts = FAN.into_iter().map(|eighths| step_straight(turn, straight.turned(eighths)));
    match attempts.find(|&attempt| attempt != Attempt::Blocked)? {
        Attempt::NotNow => Some(Approach::Waiting),
        _ => (turn.distance_to(target) < before).then_some(Approach::Direct),
    }
}

/// The best cell from which to fight the target: near the creature, away from allies, and in sight of the target.
fn best_cell(turn: &mut Turn, crowd: &Crowd, target: Position) -> Option<Cell> {
    let fight_range = turn.me.profile.fight_range.min(sight::RANGE);
    let allowed = Distance::of(fight_range)..=Distance::of(fight_range + CLAIM_MARGIN);
    let (mut best, mut best_score) = (None, -1.0);
    for cell in diamond(target.cell(), fight_range as i32) {
        let (spot, distance) = (cell.at(target.z), Distance::between(turn.cell(), cell));
        let cost = 2.0 * distance.cells() + crowd.press_on(cell);
        let could_win = VIEW_BONUS + f64::from(MOST_LUCK) - cost > best_score;
        if !(could_win && allowed.contains(&distance) && turn.fits(spot) && is_vacant(turn, spot)) {
            continue;
        }
        let (world, query) = turn.world_and_query()?;
        let view = if query.has_sight(world, eyes(spot), eyes(target)) { VIEW_BONUS } else { 0.0 };
        let luck = f64::from(turn.shared.dice.among(0..=MOST_LUCK));
        let score = view + luck - cost;
        if score > best_score {
            (best, best_score) = (Some(cell), score);
        }
    }
    best
}

fn is_vacant(turn: &Turn, spot: Position) -> bool {
    turn.world().is_some_and(|world| !world.scene().is_occupied(spot, None))
}

impl Crowd {
    /// What a cell's score loses for being near allies and reserved cells.
    fn press_on(&self, cell: Cell) -> f64 {
        let within = |cells: &[Cell], distance| {
            cells.iter().filter(|&&other| Distance::between(cell, other) < Distance::of(distance)).count() as f64
        };
        let touching = within(&self.allies, 2);
        50.0 * touching + 20.0 * (within(&self.allies, 3) - touching) + 30.0 * within(&self.reserved, 2)
    }
}

/// The cells whose |dx| + |dy| from the centre is the radius.
fn diamond(centre: Cell, radius: i32) -> impl Iterator<Item = Cell> {
    (-radius..=radius).flat_map(move |dx| {
        let dy = radius - dx.abs();
        [centre.offset(dx, -dy), centre.offset(dx, dy)].into_iter().take(if dy == 0 { 1 } else { 2 })
    })
}
