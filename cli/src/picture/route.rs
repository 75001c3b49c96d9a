//! A search, drawn over the world as its mover finds it.

use anyhow::{Context, Result};
use swb_route::{Outcome, Request, Search};
use swb_rules::{Abilities, Area, Cell, Position, step::resting_heights};
use swb_runtime::{Query, World};

use super::{
    Canvas, Colour,
    canvas::{cell_count, sides},
    look::{self, Look},
};

const MARGIN: u32 = 8;
const EXPLORED: Colour = Colour::new(255, 240, 60);
const ROUTE: Colour = Colour::new(214, 20, 60);
const START: Colour = Colour::new(255, 255, 255);
const GOAL: Colour = Colour::new(190, 60, 255);
const MOBILE: Colour = Colour::new(0, 230, 230);

/// The cells that a search explored, and the part of the map that holds them, its start and its goal.
pub struct Explored {
    area: Area,
    /// For each cell of the area, row by row.
    cells: Vec<bool>,
    expanded: u32,
}

impl Explored {
    /// Takes the search, since there may be no room for both a long one's memory and the picture's.
    #[allow(clippy::needless_pass_by_value)]
    pub fn of(search: Search, world: &World, request: &Request) -> Result<Self> {
        let explored = || search.explored().map(Position::cell);
        let all = explored().chain([request.start.cell(), request.goal.position().cell()]);
        let shown = all.filter_map(|cell| Area::around(cell, MARGIN).overlap(world.size().area()));
        let area =
            shown.reduce(Area::joined).context("there is nothing to draw: the start and the goal are off the map")?;
        Canvas::check_size(area, None)?;
        let (mut cells, width) = (vec![false; cell_count(area) as usize], sides(area).0 as usize);
        for cell in explored().filter(|&cell| area.contains(cell)) {
            cells[(cell.y - area.first.y) as usize * width + (cell.x - area.first.x) as usize] = true;
        }
        Ok(Self { area, cells, expanded: search.expanded() })
    }
}

pub fn draw(
    world: &World,
    query: &mut Query,
    request: &Request,
    explored: &Explored,
    outcome: &Outcome,
) -> Result<Canvas> {
    let (start, goal, area) = (request.start, request.goal.position(), explored.area);
    let mut canvas = Canvas::new(area, None)?;
    let abilities = request.mover.abilities_on(world.map());
    let mut key = look::paint(&mut canvas, |cell| look_at(world, query, cell, abilities));
    for (cell, _) in area.cells().zip(&explored.cells).filter(|&(_, &is_explored)| is_explored) {
        canvas.tint(cell, EXPLORED, 0.4);
    }
    let mobiles: Vec<_> = world.scene().mobiles_within(area.first, u16::MAX.into()).collect();
    for (_, mobile) in &mobiles {
        canvas.paint(mobile.position.cell(), MOBILE);
    }
    let (route, result) = match outcome {
        Outcome::Found(route) => (Some(route), format!("cost {}", route.cost())),
        Outcome::Unreachable => (None, "unreachable".into()),
        Outcome::GaveUp(route) => (Some(route), "gave up".into()),
    };
    for step in route.iter().flat_map(|route| route.steps()) {
        canvas.line(step.to.cell().neighbour(step.direction.opposite()), step.to.cell(), ROUTE);
    }
    canvas.dot(start.cell(), START);
    canvas.dot(goal.cell(), GOAL);
    let marks = [(START, "start"), (GOAL, "goal"), (ROUTE, "route"), (EXPLORED, "explored (a tint)")];
    let marks = marks.into_iter().chain(mobiles.first().map(|_| (MOBILE, "mobile")));
    key.extend(marks.map(|(colour, label)| (colour, label.into())));
    canvas.legend(&format!("{start} to {goal}: {result}, {} expanded", explored.expanded), &key);
    Ok(canvas)
}

fn look_at(world: &World, query: &mut Query, cell: Cell, abilities: Abilities) -> Look {
    let column = query.column(world, cell);
    let on_foot = || resting_heights(column, (abilities | Abilities::WALK) - Abilities::SWIM);
    match on_foot().min().zip(on_foot().max()) {
        Some((lowest, highest)) => Look::of_surfaces(lowest, highest),
        None if resting_heights(column, Abilities::SWIM).next().is_some() => Look::Water,
        None => Look::Blocked,
    }
}
