//! Where players start.

use swb_shard::{
    Area, MapId, Position,
    world_data::{NamedRegion, RegionKind, WorldData},
};

use super::{
    chart::Chart,
    limits,
    network::{Network, Node},
};
use crate::{error::AuditError, finding::Place, groups, site::cell_count};

/// A node in an area that is home. An area can span many teleporters, so ways are counted from this node.
pub(super) struct Home<'a> {
    pub node: Node,
    pub place: Place,
    pub name: HomeName<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum HomeName<'a> {
    Town(&'a str),
    Moongate,
    LargestArea,
}

/// Fails if a map's towns and dungeons would take too long to look through.
pub(super) fn check_regions(data: &WorldData, map: MapId, whole: Area) -> Result<(), AuditError> {
    let boxes = |kind| regions(data, map, kind).flat_map(|region| region.bounds.iter());
    limits::BOXES.check(boxes(RegionKind::Town).chain(boxes(RegionKind::Dungeon)).count() as u64)?;
    limits::TOWN_CELLS.check(boxes(RegionKind::Town).filter_map(|it| it.area.overlap(whole)).map(cell_count).sum())
}

fn regions(data: &WorldData, map: MapId, kind: RegionKind) -> impl Iterator<Item = &NamedRegion> {
    data.regions.iter().filter(move |region| region.kind == kind && region.map.is(map))
}

pub(super) fn of_map<'a>(chart: &Chart, data: &'a WorldData, network: &Network) -> Vec<Home<'a>> {
    let home = |node, position: Position, name| Home { node, place: Place { map: chart.map, position }, name };
    let by_whole_size = |nodes| largest(network, nodes, |area| network.area_size(area[0]));
    let mut homes = Vec::new();
    for town in regions(data, chart.map, RegionKind::Town) {
        for bounds in town.bounds.iter() {
            let Some(area) = bounds.area.overlap(chart.size.area()) else { continue };
            let inside = chart.atlas.regions_in(area, &bounds.all_heights());
            let [x, y] = [area.first.x.midpoint(area.last.x), area.first.y.midpoint(area.last.y)];
            let middle = town.go_location.unwrap_or(Position::new(x, y, 0));
            let nodes = by_whole_size(inside.into_iter().map(|region| chart.node(region)).collect());
            homes.extend(nodes.into_iter().map(|node| home(node, middle, HomeName::Town(&town.name))));
        }
    }
    if homes.is_empty() {
        let size_on_map = |area: &[Node]| area.iter().map(|&node| network.size(node)).sum();
        let regions = chart.nodes().take(chart.atlas.regions().len()).map(Node).collect();
        let nodes = largest(network, regions, size_on_map);
        homes.extend(nodes.into_iter().map(|node| home(node, chart.place_of(node), HomeName::LargestArea)));
    }
    for firings in chart.firings.chunk_by(|a, b| a.0 == b.0) {
        let gate = &data.teleporters[firings[0].0 as usize];
        if gate.is_public {
            let nodes = by_whole_size(firings.iter().map(|&(_, node)| node).collect());
            homes.extend(nodes.into_iter().map(|node| home(node, gate.position, HomeName::Moongate)));
        }
    }
    for city in data.start_cities.iter().filter(|city| city.map == chart.map) {
        homes.extend(chart.node_near(city.position).map(|node| home(node, city.position, HomeName::Town(&city.name))));
    }
    homes
}

/// Of some nodes, the largest one in the area that measures most; if several areas do, in each.
fn largest(network: &Network, nodes: Vec<Node>, measure: impl Fn(&[Node]) -> u64) -> Vec<Node> {
    let areas = groups::by_key(nodes, |&node| network.area(node));
    let most = areas.iter().map(|area| measure(area)).max();
    let largest = areas.into_iter().filter(|area| Some(measure(area)) == most);
    largest.filter_map(|area| area.into_iter().max_by_key(|&node| network.size(node))).collect()
}
