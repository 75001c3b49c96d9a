//! What the page draws close up, a square of cells at a time.

use serde::Serialize;
use swb_shard::{Area, Cell, Directions, Origin, Query, Steps, Tile};

use super::tiles::Viewpoint;
use crate::picture::{Colour, look::Look};

/// Cells along a square's side.
const SIDE: i32 = 32;

/// Each list has an entry for each cell, row by row.
#[derive(Serialize, Default)]
#[serde(rename_all = "camelCase")]
pub struct Square {
    /// Where the mover stands.
    heights: Vec<Option<i16>>,
    looks: Vec<&'static str>,
    /// A bit for each direction that it can step in, from north, clockwise.
    open: Vec<u8>,
    /// Those of the steps that it cannot take back.
    one_way: Vec<u8>,
    things: Vec<Option<Thing>>,
}

impl Square {
    pub fn read(view: Viewpoint<'_>, query: &mut Query, column: u16, row: u16) -> Self {
        let Viewpoint { world, mover, .. } = view;
        let first = Cell::new(i32::from(column) * SIDE, i32::from(row) * SIDE);
        let mut square = Self::default();
        for cell in (Area { first, last: first.offset(SIDE - 1, SIDE - 1) }).cells() {
            let is_on_map = world.size().contains(cell);
            let (look, z) = if is_on_map { view.show(query, cell) } else { (Look::NotBaked, None) };
            let steps = z.map(|z| query.steps(world, cell.at(z), mover));
            let one_way = steps.iter().flat_map(Steps::iter).filter(|&(way, landing)| {
                query.step(world, cell.neighbour(way).at(landing), way.opposite(), mover) != z
            });
            square.one_way.push(one_way.map(|(way, _)| way).collect::<Directions>().0);
            square.open.push(steps.map_or(0, |steps| steps.open().0));
            square.heights.push(z);
            square.looks.push(name(look));
            square.things.push(Thing::on(view, query, cell));
        }
        square
    }
}

/// What the legend and the line under the map call a look.
pub fn name(look: Look) -> &'static str {
    match look {
        Look::Ground(_) => "ground",
        Look::Floors(_) => "upper floor",
        Look::Water => "water",
        Look::Swum => "water to swim in",
        Look::Blocked => "blocked",
        Look::Aside | Look::NotBaked => "out of view",
    }
}

/// What the decoration or the scene has on a cell. Of several, the greatest is shown.
#[derive(Serialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
pub enum Thing {
    /// A part of a house or a boat.
    Multi,
    Item,
    Door,
    Mobile,
}

impl Thing {
    pub const ALL: [Self; 4] = [Self::Item, Self::Door, Self::Multi, Self::Mobile];

    pub fn on(view: Viewpoint<'_>, query: &mut Query, cell: Cell) -> Option<Self> {
        let Viewpoint { world, storey, .. } = view;
        if world.scene().mobiles_within(cell, 0).next().is_some() {
            return Some(Self::Mobile);
        }
        let is_placed = |tile: &&Tile| tile.origin != Origin::Static;
        query.column(world, cell).tiles.iter().find(is_placed)?;
        let (_, z) = view.show(query, cell);
        let shown = query.column(world, cell).tiles.iter().filter(is_placed).filter(|&&tile| storey.shows(tile, z));
        let kind = |tile: &Tile| match tile.origin {
            Origin::Part => Self::Multi,
            _ if tile.is_door() => Self::Door,
            _ => Self::Item,
        };
        shown.map(kind).max()
    }

    pub fn colour(self) -> Colour {
        match self {
            Self::Multi => Colour::new(204, 160, 220),
            Self::Item => Colour::new(236, 226, 204),
            Self::Door => Colour::new(226, 92, 72),
            Self::Mobile => Colour::new(0, 230, 230),
        }
    }
}
