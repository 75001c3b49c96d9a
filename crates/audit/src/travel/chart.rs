//! One map's nodes, the steps between them, and which of them fire which teleporters.

use std::{ops::Range, sync::Arc};

use swb_route::{Atlas, RegionId};
use swb_shard::{Area, Cell, Direction, MapId, MapSize, Position, world_data::Trigger};

use super::{limits, network::Node};
use crate::{
    error::AuditError,
    groups,
    site::{PLAYER, Walker},
};

/// The server lets no item hear a player from further away, even one who yells.
const EARSHOT: u32 = 18;

/// A step from one node into another.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub from: (Position, Node),
    pub to: (Position, Node),
}

pub(super) struct Chart {
    pub map: MapId,
    pub size: MapSize,
    /// Its regions are the first of the map's nodes.
    pub atlas: Arc<Atlas>,
    first: Node,
    /// The destinations that are no places to stand, in order. They are the rest of its nodes.
    loose: Vec<Position>,
    /// The steps from those.
    pub loose_steps: Vec<Step>,
    /// Each teleporter, by its place in `WorldData::teleporters`, with each node that fires it.
    pub firings: Vec<(u32, Node)>,
}

impl Chart {
    pub fn new(walker: &mut Walker<'_>, atlas: Arc<Atlas>, first: Node) -> Result<Self, AuditError> {
        let site = walker.site;
        let mut loose = site.destinations();
        loose.retain(|&at| atlas.region_at(at).is_none());
        let map = site.world.map();
        let mut chart =
            Self { map, size: site.world.size(), atlas, first, loose, loose_steps: Vec::new(), firings: Vec::new() };
        limits::NODES.check(chart.nodes().end.into())?;

        for from in chart.loose_in(chart.size.area()) {
            site.advance(0)?;
            let landings = walker.landings(from.0, PLAYER).filter(|&to| !site.always_fires(to));
            let steps: Vec<_> = landings.filter_map(|to| Some(Step { from, to: (to, chart.node_at(to)?) })).collect();
            chart.loose_steps.extend(steps);
        }
        let kept = site.data.teleporters.iter().zip(0..).filter(|(it, _)| it.replaced_by.is_none());
        let on_map = kept.filter(|(it, _)| it.map.is(map) && site.world.size().contains(it.position.cell()));
        for pile in groups::by_key(on_map, |(it, _)| it.position.cell()) {
            site.advance(0)?;
            limits::PILE.check(pile.len() as u64)?;
            let cell = pile[0].0.position.cell();
            let steps = chart.steps_onto(walker, cell);
            for (teleporter, number) in pile {
                let mut nodes: Vec<_> = if let Trigger::Within(range) = teleporter.trigger {
                    chart.nodes_in(Area::around(cell, range.min(EARSHOT)))
                } else {
                    let firing = steps.iter().filter(|&&(_, z)| teleporter.fires_at(z, site.world.tiles()));
                    firing.map(|&(node, _)| node).collect()
                };
                nodes.sort_unstable();
                nodes.dedup();
                chart.firings.extend(nodes.into_iter().map(|node| (number, node)));
                limits::MOVES.check(chart.firings.len() as u64)?;
            }
        }
        Ok(chart)
    }

    /// The numbers of its nodes.
    pub fn nodes(&self) -> Range<u32> {
        self.first.0..self.first.0 + (self.atlas.regions().len() + self.loose.len()) as u32
    }

    /// How many positions each has.
    pub fn sizes(&self) -> impl Iterator<Item = u32> {
        self.atlas.regions().iter().map(|region| region.size as u32).chain(self.loose.iter().map(|_| 1))
    }

    pub fn node(&self, region: RegionId) -> Node {
        Node(self.first.0 + region.0)
    }

    fn loose_node(&self, number: usize) -> Node {
        Node(self.first.0 + (self.atlas.regions().len() + number) as u32)
    }

    pub fn node_at(&self, at: Position) -> Option<Node> {
        let loose = || Some(self.loose_node(self.loose.binary_search(&at).ok()?));
        self.atlas.region_at(at).map(|region| self.node(region)).or_else(loose)
    }

    /// The same, or else that of the cell's nearest height. The server can leave a player between two floors.
    pub fn node_near(&self, at: Position) -> Option<Node> {
        let on_cell = || self.atlas.positions_in(Area::around(at.cell(), 0)).into_iter();
        let nearest = || on_cell().min_by_key(|(other, _)| other.z.abs_diff(at.z)).map(|(_, region)| self.node(region));
        self.node_at(at).or_else(nearest)
    }

    /// One of the positions of a node of this map.
    pub fn place_of(&self, node: Node) -> Position {
        let (number, regions) = ((node.0 - self.first.0) as usize, self.atlas.regions());
        regions.get(number).map_or_else(|| self.loose[number - regions.len()], |region| region.place)
    }

    /// The loose destinations in an area of the map.
    pub fn loose_in(&self, area: Area) -> Vec<(Position, Node)> {
        let column = |x| {
            let start = self.loose.partition_point(|at| at.cell() < Cell::new(x, area.first.y));
            start..self.loose.partition_point(|at| at.cell() <= Cell::new(x, area.last.y))
        };
        (area.first.x..=area.last.x).flat_map(column).map(|it| (self.loose[it], self.loose_node(it))).collect()
    }

    fn nodes_in(&self, area: Area) -> Vec<Node> {
        let regions = self.atlas.regions_in(area, &(i16::MIN..=i16::MAX)).into_iter().map(|region| self.node(region));
        regions.chain(self.loose_in(area).into_iter().map(|(_, node)| node)).collect()
    }

    /// Every step onto a cell, with those that fire a teleporter: the node that it leaves, and the height of its landing.
    pub fn steps_onto(&self, walker: &mut Walker<'_>, cell: Cell) -> Vec<(Node, i16)> {
        let mut steps = Vec::new();
        for way in Direction::ALL {
            let beside = Area::around(cell.neighbour(way.opposite()), 0);
            let standing = self.atlas.positions_in(beside).into_iter().map(|(at, region)| (at, self.node(region)));
            for (from, node) in standing.chain(self.loose_in(beside)) {
                steps.extend(walker.step(from, way).map(|z| (node, z)));
            }
        }
        steps
    }

    /// Visits every step between two nodes that are wanted, in that order.
    pub fn for_each_step(&self, is_wanted: &dyn Fn(Node, Node) -> bool, visit: &mut dyn FnMut(Step)) {
        self.atlas.for_each_crossing(&|from, to| is_wanted(self.node(from), self.node(to)), &mut |crossing| {
            let [from, to] = [crossing.from, crossing.to].map(|(at, region)| (at, self.node(region)));
            visit(Step { from, to });
        });
        self.loose_steps.iter().copied().filter(|step| is_wanted(step.from.1, step.to.1)).for_each(visit);
    }
}
