//! Spreading a pack round its target.

use swb_rules::{
    Cell, Position,
    sight::{self, eyes},
    step::resting_heights,
};

use super::{Attempt, Goal, Outcome, approach::Intent};
use crate::{
    geometry::{Distance, direction_toward},
    turn::Turn,
};

const ALLY_RANGE: u32 = 8;

/// A creature claims no cell further off than its fight range and this.
const CLAIM_MARGIN: u32 = 3;

const VIEW_BONUS: f64 = 10.0;
const MOST_LUCK: i32 = 5;

/// Eighths of a turn, in the order in which they are tried.
const FAN: [i32; 7] = [0, 1, -1, 2, -2, 3, -3];

#[derive(Default)]
pub(super) struct Crowd {
    allies: Vec<Cell>,
    reserved: Vec<Cell>,
}

impl Turn<'_> {
    /// Those round its target, if this approach is to steer among them.
    pub(super) fn crowd_at(&self, intent: Intent, place: Position) -> Option<Crowd> {
        let (me, settings) = (&*self.me, &self.shared.settings);
        let fight_range = me.profile.fight_range;
        let is_closing_to_fight = me.target.map(Goal::Mobile) == Some(intent.goal) && intent.range == fight_range;
        let is_near = self.range_to(place) <= fight_range.saturating_add(settings.crowd_margin);
        if !(me.is_wild() && is_closing_to_fight && is_near) {
            return None;
        }
        let claims_reach = 2 * (fight_range.min(sight::RANGE) + CLAIM_MARGIN) + 1;
        let mut crowd = Crowd::default();
        self.world()?.scene().mobiles_within(self.cell(), claims_reach.max(ALLY_RANGE)).for_each(|(serial, mobile)| {
            let Some(other) = self.others.get(serial).filter(|other| other.is_wild()) else { return };
            let is_ally = other.target == me.target && other.profile.team == me.profile.team;
            if is_ally && self.range_to(mobile.position) <= ALLY_RANGE {
                crowd.allies.push(mobile.position.cell());
            }
            crowd.reserved.extend(other.pursuit.reserved);
        });
        let beside_target = fight_range.saturating_add(settings.ally_margin);
        crowd.allies.iter().any(|ally| ally.range_to(place.cell()) <= beside_target).then_some(crowd)
    }

    /// `None` hands over to the path follower.
    pub(super) fn steer_through(&mut self, crowd: &Crowd, target: Position) -> Option<Outcome> {
        self.me.pursuit.reserved = self.best_cell(crowd, target);
        let Some(cell) = self.me.pursuit.reserved else { return self.fan_out(target) };
        let swerve = if self.shared.dice.one_in(3) { self.shared.dice.among(-1..=1) } else { 0 };
        match self.step(direction_toward(self.cell(), cell).turned(swerve)) {
            Attempt::Clean => Some(Outcome::Direct),
            Attempt::NotNow => Some(Outcome::Waiting),
            Attempt::Sidestep | Attempt::Blocked => None,
        }
    }

    fn fan_out(&mut self, target: Position) -> Option<Outcome> {
        let (before, straight) = (self.distance_to(target), direction_toward(self.cell(), target.cell()));
        let mut attempts = FAN.into_iter().map(|eighths| self.step_straight(straight.turned(eighths)));
        match attempts.find(|&attempt| attempt != Attempt::Blocked)? {
            Attempt::NotNow => Some(Outcome::Waiting),
            _ => (self.distance_to(target) < before).then_some(Outcome::Direct),
        }
    }

    fn best_cell(&mut self, crowd: &Crowd, target: Position) -> Option<Cell> {
        let fight_range = self.me.profile.fight_range.min(sight::RANGE);
        let allowed = Distance::of(fight_range)..=Distance::of(fight_range + CLAIM_MARGIN);
        let (mut best, mut best_score) = (None, -1.0);
        for cell in diamond(target.cell(), fight_range as i32) {
            let (spot, distance) = (cell.at(target.z), Distance::between(self.cell(), cell));
            let cost = 2.0 * distance.cells() + crowd.press_on(cell);
            let could_win = VIEW_BONUS + f64::from(MOST_LUCK) - cost > best_score;
            if !(could_win && allowed.contains(&distance) && self.fits(spot) && self.is_vacant(spot)) {
                continue;
            }
            let (world, query) = self.world_and_query()?;
            let view = if query.has_sight(world, eyes(spot), eyes(target)) { VIEW_BONUS } else { 0.0 };
            let luck = f64::from(self.shared.dice.among(0..=MOST_LUCK));
            let score = view + luck - cost;
            if score > best_score {
                (best, best_score) = (Some(cell), score);
            }
        }
        best
    }

    /// Whether it could stand there.
    pub fn fits(&mut self, spot: Position) -> bool {
        let abilities = self.mover().abilities;
        self.world_and_query().is_some_and(|(world, query)| {
            world.size().contains(spot.cell())
                && resting_heights(query.column(world, spot.cell()), abilities).any(|z| z == spot.z)
        })
    }

    fn is_vacant(&self, spot: Position) -> bool {
        self.world().is_some_and(|world| !world.scene().is_occupied(spot, None))
    }
}

impl Crowd {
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
