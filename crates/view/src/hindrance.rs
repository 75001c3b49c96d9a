//! Names the one thing that is in the way where there is no route.
//!
//! It looks for a route for each mover that can do one thing more. The step of that route at which the real mover is left
//! behind shows what the thing is.

use serde::Serialize;
use swb_shard::{
    Abilities, Cell, Direction, Goal, Mover, MoverKind, Obstacle, Outcome, Planner, Position, Query, Request, Route,
    Search, World, check_place, explain_step, world_data::WorldData,
};

use crate::{
    inspection::name_of,
    report::{CACHE_BYTES, SEARCH_BUDGET, coordinates, goal_fault, mover_words},
};

#[derive(Serialize)]
pub struct Hindrance {
    kind: Kind,
    text: String,
    at: [i32; 3],
    /// One that has a route.
    mover: Option<String>,
}

#[derive(Serialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Door,
    LockedDoor,
    PrivateHouse,
    Ledge,
    Obstacle,
    Water,
    Land,
    Corner,
    Mobile,
}

/// A step that would lead towards the goal.
#[derive(Clone, Copy)]
struct Stride {
    from: Position,
    direction: Direction,
    to: Position,
}

struct Inquiry<'a> {
    world: &'a World,
    data: &'a WorldData,
    start: Position,
    end: Position,
    mover: Mover,
    query: Query,
    search: Search,
    /// It holds the graph of the last mover that needed one.
    planner: Option<(Mover, Planner)>,
}

pub fn find(world: &World, data: &WorldData, start: Position, end: Position, mover: Mover) -> Option<Hindrance> {
    let (query, search) = (Query::with_cache_limit(CACHE_BYTES), Search::new());
    let mut inquiry = Inquiry { world, data, start, end, mover, query, search, planner: None };
    // Only wild creatures are barred from houses, and only players from corners.
    let is_barred = mover.kind == MoverKind::Creature && data.source.is_live();
    let tame = Mover { kind: if is_barred { MoverKind::Pet } else { mover.kind }, ..mover };
    let has_mobiles = world.scene().mobiles_within(Cell::default(), u16::MAX.into()).next().is_some();
    let abler = [
        (Kind::Door, mover.with(Abilities::DOORS)),
        (Kind::PrivateHouse, tame.with(Abilities::DOORS)),
        (Kind::Ledge, mover),
        (Kind::Obstacle, mover.with(Abilities::OBSTACLES)),
        (Kind::Water, mover.with(Abilities::SWIM)),
        (Kind::Land, mover.with(Abilities::WALK)),
        (Kind::Corner, Mover { staff: mover.staff || mover.needs_both_corners(), ..mover }),
        (Kind::Mobile, Mover { dead: mover.dead || has_mobiles, ..mover }),
    ];
    let mut worth_trying = abler.into_iter().filter(|&(kind, other)| other != mover || kind == Kind::Ledge);
    worth_trying.find_map(|(kind, other)| inquiry.try_as(kind, other))
}

impl Inquiry<'_> {
    fn try_as(&mut self, kind: Kind, other: Mover) -> Option<Hindrance> {
        let Self { world, start, end, mover, .. } = *self;
        let way = if kind == Kind::Ledge {
            check_place(world, end, mover).ok()?;
            let back = strides(&self.route(end, start, mover)?);
            let turned = |it: Stride| Stride { from: it.to, direction: it.direction.opposite(), to: it.from };
            back.into_iter().rev().map(turned).collect()
        } else {
            strides(&self.route(start, end, other)?)
        };
        let Stride { from, direction, to } = self.last_hurdle(&way)?;
        let obstacle = explain_step(world, from, direction, mover).err();
        let (kind, at, name) =
            obstacle.and_then(|it| self.blame(it, from, direction, to.z)).unwrap_or((kind, to, None));
        let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
        let text = match kind {
            Kind::Door => format!("a closed door{name} is in the way at {at}"),
            Kind::LockedDoor => format!("a locked door{name} is in the way at {at}"),
            Kind::PrivateHouse => format!("a private house{name} keeps wild creatures out at {at}"),
            Kind::Ledge => format!("a ledge is one way: there is a step from {to} to {from}, and none back"),
            Kind::Obstacle => format!("a loose item{name} is in the way at {at}"),
            Kind::Water => format!("water is in the way, from {at} on"),
            Kind::Land => format!("dry land is in the way, from {at} on"),
            Kind::Corner => format!("the only way is past a corner at {at}, which players cannot cut"),
            Kind::Mobile => format!("a mobile is in the way at {at}"),
        };
        let ghost = Mover { dead: true, ..Mover::PLAYER };
        let offer = match kind {
            Kind::Ledge => None,
            // The living would need the key.
            Kind::LockedDoor => self.route(start, end, ghost).map(|_| ghost),
            _ => Some(other),
        };
        Some(Hindrance { kind, text, at: coordinates(at), mover: offer.map(mover_words) })
    }

    /// Of the steps that the mover is refused, the last that it can get to. It could go round the earlier ones.
    fn last_hurdle(&mut self, way: &[Stride]) -> Option<Stride> {
        let Self { world, start, end, mover, .. } = *self;
        let (mut hurdles, mut was_refused, barred) = (Vec::new(), false, world.scene().with_wild_groups(mover));
        for &stride in way {
            let steps = self.query.route_steps(world, stride.from, barred, end.cell(), None);
            let is_refused = steps.landing(stride.direction) != Some(stride.to.z);
            hurdles.extend((is_refused && !was_refused).then_some(stride));
            was_refused = is_refused;
        }
        let (&first, later) = hurdles.split_first()?;
        Some(later.iter().copied().rfind(|hurdle| self.route(start, hurdle.from, mover).is_some()).unwrap_or(first))
    }

    /// The door, the house or the item that refuses a step, with its place and its name.
    fn blame(
        &self,
        obstacle: Obstacle,
        from: Position,
        direction: Direction,
        z: i16,
    ) -> Option<(Kind, Position, Option<String>)> {
        let Self { world, data, .. } = *self;
        let cell = from.cell().neighbour(direction);
        match obstacle {
            Obstacle::Corner(sides) => sides.into_iter().find_map(|(side, it)| self.blame(it, from, side, z)),
            Obstacle::LockedDoor(serial) => {
                let doors = data.decoration_at(world, cell).map(|it| &it.source);
                Some((Kind::LockedDoor, cell.at(z), Some(name_of(serial, doors, "a door"))))
            }
            Obstacle::PrivateHouse(serial) => {
                let houses = data.multis.iter().map(|it| &it.source);
                Some((Kind::PrivateHouse, cell.at(z), Some(name_of(serial, houses, "a house"))))
            }
            Obstacle::NoRoom { tile, .. } if tile.is_door() || tile.is_movable() => {
                let item = data.decoration_of(world, cell, tile);
                let door = if item.is_some_and(|it| it.is_locked) { Kind::LockedDoor } else { Kind::Door };
                let kind = if tile.is_door() { door } else { Kind::Obstacle };
                Some((kind, cell.at(tile.z), item.map(|it| it.source.to_string())))
            }
            _ => None,
        }
    }

    fn route(&mut self, from: Position, to: Position, mover: Mover) -> Option<Route> {
        let (world, query) = (self.world, &mut self.query);
        let request = Request::new(from, Goal::at(to), mover).with_budget(SEARCH_BUDGET);
        if goal_fault(world, query, request.goal, mover).is_some() {
            return None;
        }
        let mut outcome = self.search.run(world, query, request);
        if let Outcome::GaveUp(_) = outcome {
            self.planner.take_if(|(own, _)| *own != mover);
            let (_, planner) = self.planner.get_or_insert_with(|| (mover, Planner::new()));
            outcome = planner.plan(world, query, request).ok()?.outcome;
        }
        if let Outcome::Found(route) = outcome { Some(route) } else { None }
    }
}

fn strides(route: &Route) -> Vec<Stride> {
    let starts = [route.start()].into_iter().chain(route.steps().iter().map(|step| step.to));
    starts.zip(route.steps()).map(|(from, step)| Stride { from, direction: step.direction, to: step.to }).collect()
}
