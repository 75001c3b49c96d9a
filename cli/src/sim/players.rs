//! Walking the scripted players along their routes, by the live rule.

use std::collections::VecDeque;

use anyhow::Result;
use swb_creature::{Condition, EventKind};
use swb_route::{Goal, Outcome, Request, Step};
use swb_rules::{Area, Mover, Position};
use swb_runtime::Serial;

use super::{Simulation, report::Happening};

const WALK_MS: i64 = 400;
const RUN_MS: i64 = 200;
const SEARCH_BUDGET: u32 = 100_000;

#[derive(Clone, Copy)]
pub struct Leg {
    pub cue: usize,
    pub to: Position,
    pub run: bool,
}

#[derive(Default)]
pub struct Itinerary {
    legs: VecDeque<Leg>,
    /// What is left of the first leg, once it has been planned.
    steps: VecDeque<Step>,
    next_step: i64,
}

impl Itinerary {
    pub fn add(&mut self, leg: Leg) {
        self.legs.push_back(leg);
    }

    pub fn next_step(&self) -> Option<i64> {
        self.legs.front().map(|_| self.next_step)
    }

    fn end_leg(&mut self) {
        self.legs.pop_front();
        self.steps.clear();
    }
}

impl Simulation {
    pub(super) fn walk_players(&mut self) -> Result<()> {
        let now = self.shard.now;
        let is_due = |_: &Serial, itinerary: &mut Itinerary| itinerary.next_step().is_some_and(|time| time <= now);
        for (player, mut itinerary) in self.itineraries.extract_if(.., is_due).collect::<Vec<_>>() {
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

    /// As a ghost would: doors can be opened, and a player pushes past mobiles.
    fn plan(&mut self, player: Serial, from: Position, leg: Leg) -> VecDeque<Step> {
        let mut ghost = Mover::PLAYER;
        ghost.dead = true;
        let request = Request::new(from, Goal::at(leg.to), ghost).with_budget(SEARCH_BUDGET);
        let remedy = match self.search.run(&self.shard.world, self.creatures.query_mut(), request) {
            Outcome::Found(route) => return route.steps().iter().copied().collect(),
            Outcome::Unreachable => "there is no way; use \"teleport\"",
            Outcome::GaveUp(_) => "no way was found; go there in shorter legs",
        };
        self.warn(leg.cue, format!("{} cannot get from {from} to {}: {remedy}", self.name(player), leg.to));
        VecDeque::new()
    }

    /// On the step's destination and at its corners. Returns whether any opened.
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
