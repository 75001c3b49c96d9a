//! Walking the scripted players along their routes, by the live rule.

use std::collections::{HashMap, VecDeque};

use anyhow::Result;
use swb_creature::{Condition, EventKind};
use swb_route::{Goal, Outcome, Request, Search, Step};
use swb_rules::{Area, Mover, Position};
use swb_runtime::{Query, Serial, World};

use super::{
    Simulation,
    itinerary::{Itinerary, Leg},
    report::Happening,
};

const WALK_MS: i64 = 400;
const RUN_MS: i64 = 200;
const SEARCH_BUDGET: u32 = 100_000;

/// Finds the players' routes.
#[derive(Default)]
pub struct Navigator {
    search: Search,
    /// The starts and goals for which a search has failed, each with the advice for the user.
    failures: HashMap<(Position, Position), &'static str>,
    /// The positions that all its searches have expanded.
    pub expansions: u64,
}

impl Navigator {
    /// Call this when an obstacle is gone for good. Doors and mobiles make no difference to these routes.
    pub fn forget_failures(&mut self) {
        self.failures.clear();
    }

    /// A cheapest route, or advice. It is planned for a ghost, because a player opens doors and pushes past mobiles.
    fn route(
        &mut self,
        world: &World,
        query: &mut Query,
        from: Position,
        to: Position,
    ) -> Result<VecDeque<Step>, &'static str> {
        if let Some(advice) = self.failures.get(&(from, to)) {
            return Err(advice);
        }
        let mut ghost = Mover::PLAYER;
        ghost.dead = true;
        let outcome = self.search.run(world, query, Request::new(from, Goal::at(to), ghost).with_budget(SEARCH_BUDGET));
        self.expansions += u64::from(self.search.expanded());
        let advice = match outcome {
            Outcome::Found(route) => return Ok(route.steps().iter().copied().collect()),
            Outcome::Unreachable => "there is no way; use \"teleport\"",
            Outcome::GaveUp(_) => "no way was found; go there in shorter legs",
        };
        self.failures.insert((from, to), advice);
        Err(advice)
    }
}

impl Simulation {
    /// Lets each player whose step is due take it.
    pub(super) fn walk_players(&mut self) -> Result<()> {
        for player in self.itineraries.due(self.shard.now) {
            let mut itinerary = self.itineraries.remove(player).unwrap_or_default();
            self.walk(player, &mut itinerary)?;
            self.itineraries.insert(player, itinerary);
        }
        Ok(())
    }

    fn walk(&mut self, player: Serial, itinerary: &mut Itinerary) -> Result<()> {
        let (Some(&leg), Some(body)) = (itinerary.legs.front(), self.shard.body(player)) else { return Ok(()) };
        let pace = if leg.run { RUN_MS } else { WALK_MS };
        if self.shard.member(player).is_some_and(|member| member.status.condition.contains(Condition::FROZEN)) {
            itinerary.next_step = self.shard.now + pace;
            return Ok(());
        }
        if itinerary.steps.is_empty() {
            if self.is_over_limit() {
                return Ok(());
            }
            itinerary.steps = self.plan(player, body.position, leg);
        }
        let Some(Step { direction, to, .. }) = itinerary.steps.pop_front() else {
            itinerary.end_leg();
            return Ok(());
        };
        let mut mover = Mover::PLAYER;
        mover.dead = body.dead;
        let can_step = |simulation: &mut Self| {
            let (world, query) = simulation.world_and_query();
            query.step(world, body.position, direction, mover) == Some(to.z)
        };
        if !(can_step(self) || (self.open_doors_between(player, body.position, to) && can_step(self))) {
            self.warn(leg.cue, format!("{} is stopped at {} by a locked door", self.name(player), body.position));
            itinerary.end_leg();
            return Ok(());
        }
        self.shard.world.scene_mut().move_mobile(player, to)?;
        self.creatures.moved(&mut self.shard, player);
        self.report(player, Happening::Event(EventKind::Stepped { direction, to, run: leg.run }));
        itinerary.next_step = self.shard.now + pace;
        if itinerary.steps.is_empty() {
            itinerary.end_leg();
        }
        Ok(())
    }

    /// The steps of a leg. If there is no route, it warns and returns none.
    fn plan(&mut self, player: Serial, from: Position, leg: Leg) -> VecDeque<Step> {
        let route = self.navigator.route(&self.shard.world, self.creatures.query_mut(), from, leg.to);
        route.unwrap_or_else(|advice| {
            self.warn(leg.cue, format!("{} cannot get from {from} to {}: {advice}", self.name(player), leg.to));
            VecDeque::new()
        })
    }

    /// Opens the doors on a step's destination and on the corners that it passes. Returns whether any opened.
    fn open_doors_between(&mut self, player: Serial, from: Position, to: Position) -> bool {
        let world = &self.shard.world;
        let cells = Area::around(from.cell(), 0).joined(Area::around(to.cell(), 0)).cells();
        let items = cells.flat_map(|cell| world.scene().items_at(cell));
        let doors = items.filter(|(_, item)| {
            let tile = item.tile(world.tiles());
            tile.is_door() && tile.is_level_with(to.z)
        });
        let mut doors: Vec<_> = doors.map(|(serial, _)| serial).collect();
        doors.retain(|&door| self.shard.open_door(door));
        for &door in &doors {
            self.report(player, Happening::Event(EventKind::OpenedDoor(door)));
        }
        !doors.is_empty()
    }
}
