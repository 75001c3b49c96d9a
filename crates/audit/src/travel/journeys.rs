//! What players can reach on all the maps together, and by which teleporters.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use swb_shard::{
    MapDefinition, MapId, Position,
    world_data::{Destination, MapRef, Teleporter, WorldData},
};

use super::{
    chart::Chart,
    home::{self, Home, HomeName},
    limits,
    network::{Jump, Move, Network, Node, NodeSet},
};
use crate::{
    error::AuditError,
    finding::{Hop, Place},
    rows,
    words::{counted, short},
};

/// Of a longer way, only the last so many teleporters are told.
const MOST_HOPS: usize = 16;

/// Walking so many cells puts about as many players off as one more teleporter does.
const CELLS_OF_A_HOP: u32 = 200;

pub(super) struct Journeys<'a> {
    pub data: &'a WorldData,
    pub charts: &'a [Chart],
    pub network: Network,
    pub leads_home: NodeSet,
    /// The working teleporters of the maps that are followed.
    pub rows: Vec<Row>,
    /// How each node that is visited is reached.
    arrivals: Vec<Option<Arrival>>,
    homes: FxHashMap<Node, Vec<Home<'a>>>,
    maps: &'a [MapDefinition],
}

pub(super) struct Row {
    pub map: MapId,
    pub teleporters: Vec<u32>,
    pub moves: Vec<Move>,
}

/// The way to a node that has the fewest teleports.
#[derive(Clone, Copy)]
struct Arrival {
    /// The node of a home, or `None` for a way that starts with a teleporter which cannot be reached from any.
    home: Option<Node>,
    teleports: u32,
    last_teleport: Option<(Node, Jump)>,
}

/// How players get to a place.
#[derive(Default)]
pub(super) struct Way {
    pub is_from_home: bool,
    pub start: Option<Place>,
    pub hops: Vec<Hop>,
    /// From 1 up. The greater it is, the fewer players come by.
    pub effort: u64,
    pub sentence: String,
}

impl<'a> Journeys<'a> {
    pub fn new(data: &'a WorldData, charts: &'a [Chart], maps: &'a [MapDefinition]) -> Result<Self, AuditError> {
        let sizes = (0..Node::OF_NO_MAP).map(|_| 0).chain(charts.iter().flat_map(Chart::sizes)).collect();
        let (moves, rows) = all_moves(data, charts)?;
        let network = Network::new(sizes, moves);
        let mut homes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for home in charts.iter().flat_map(|chart| home::of_map(chart, data, &network)) {
            homes.entry(home.node).or_default().push(home);
        }
        let mut starts: Vec<_> = homes.keys().copied().collect();
        starts.sort_unstable();
        let leads_home = network.before(starts.iter().copied().chain([Node::FROM_ELSEWHERE, Node::TO_ELSEWHERE]));

        let at_home = |node| (node, Arrival { home: Some(node), teleports: 0, last_teleport: None });
        let mut arrivals = vec![None; network.len()];
        spread(&network, starts.into_iter().map(at_home).collect(), &mut arrivals);
        spread(&network, vec![at_home(Node::FROM_ELSEWHERE)], &mut arrivals);
        let after_teleport = |Move { from, to, jump }| {
            Some((to, Arrival { home: None, teleports: 1, last_teleport: Some((from, jump?)) }))
        };
        spread(&network, network.moves().filter_map(after_teleport).collect(), &mut arrivals);
        Ok(Self { data, charts, network, leads_home, rows, arrivals, homes, maps })
    }

    pub fn is_visited(&self, node: Node) -> bool {
        self.arrivals[node.index()].is_some()
    }

    pub fn is_reached_from_home(&self, node: Node) -> bool {
        self.arrivals[node.index()].is_some_and(|arrival| arrival.home.is_some())
    }

    /// Whether a player who has moved between these can reach neither home nor where the move started.
    pub fn is_one_way(&self, from: Node, to: Node) -> bool {
        !self.leads_home.has(to) && self.network.area(from) != self.network.area(to)
    }

    /// Of two nodes, the one that is less by this is the sooner reached.
    pub fn remoteness(&self, node: Node) -> impl Ord + use<> {
        self.arrivals[node.index()].map_or((true, u32::MAX), |arrival| (arrival.home.is_none(), arrival.teleports))
    }

    pub fn chart(&self, map: MapId) -> Option<&'a Chart> {
        self.charts.iter().find(|chart| chart.map == map)
    }

    pub fn teleporter(&self, number: u32) -> &'a Teleporter {
        &self.data.teleporters[number as usize]
    }

    /// `None` if it leads to no known map.
    pub fn hop(&self, jump: Jump) -> Option<Hop> {
        let teleporter = self.teleporter(jump.teleporter);
        let destination = teleporter.destinations.get(jump.destination as usize)?;
        let (from, to) = (place(&teleporter.map, teleporter.position)?, place(&destination.map, destination.position)?);
        Some(Hop { from, to, source: teleporter.source.clone() })
    }

    /// `(1, 2, 3)`, or `(1, 2, 3) on Malas` if that is not the map that is being spoken of.
    pub fn place_name(&self, place: Place, here: MapId) -> String {
        if place.map == here {
            place.position.to_string()
        } else {
            format!("{} on {}", place.position, self.map_name(place.map))
        }
    }

    fn map_name(&self, map: MapId) -> String {
        self.maps.iter().find(|it| it.index == map.0).map_or_else(|| format!("map {map}"), |it| short(&it.name))
    }

    /// The way to a place in a node, told for a finding on the map `here`.
    pub fn way_to(&self, node: Node, goal: Place, here: MapId) -> Way {
        let Some(arrival) = self.arrivals[node.index()] else {
            let sentence = "No way on foot or by teleporter leads there, but a boat or a spell may.".into();
            return Way { effort: u32::MAX.into(), sentence, ..Way::default() };
        };
        let earlier = |&(from, _): &(Node, Jump)| self.arrivals[from.index()]?.last_teleport;
        let last =
            std::iter::successors(arrival.last_teleport, earlier).take(MOST_HOPS.min(arrival.teleports as usize));
        let mut hops: Vec<_> = last.filter_map(|(_, jump)| self.hop(jump)).collect();
        hops.reverse();

        let first_goal = hops.first().map_or(goal, |hop| hop.from).position.cell();
        let distance = |home: &Home<'_>| home.place.position.cell().range_to(first_goal);
        let home = arrival.home.and_then(|node| self.homes.get(&node)?.iter().min_by_key(|home| distance(home)));
        let mut sentence = match (home, arrival.home, hops.first()) {
            (Some(home), ..) => format!("Players get there from {}", self.home_name(home, here)),
            (None, Some(_), Some(hop)) => format!("Players get there from {}", self.map_name(hop.from.map)),
            (None, Some(_), None) => "Players get there from another map".into(),
            (None, None, _) => "No way from home leads there, but players can come".into(),
        };
        let mut words: Vec<_> = hops.iter().map(|hop| self.place_name(hop.from, here)).collect();
        if let untold @ 1.. = arrival.teleports as usize - hops.len() {
            _ = write!(sentence, " by {}, and then", counted(untold, "teleporter"));
        }
        _ = match words.pop() {
            None => write!(sentence, " on foot."),
            Some(only) if words.is_empty() => write!(sentence, " by the teleporter at {only}."),
            Some(last) => write!(sentence, " by the teleporters at {}, then {last}.", words.join(", then ")),
        };
        // A map's largest area has no middle from which its players set out.
        let walk = home.filter(|home| !matches!(home.name, HomeName::LargestArea)).map_or(0, distance);
        let effort = 1 + u64::from(arrival.teleports) + u64::from(walk / CELLS_OF_A_HOP);
        Way { is_from_home: arrival.home.is_some(), start: home.map(|home| home.place), hops, effort, sentence }
    }

    fn home_name(&self, home: &Home<'_>, here: MapId) -> String {
        match home.name {
            HomeName::Town("") => format!("the town at {}", self.place_name(home.place, here)),
            HomeName::Town(name) if home.place.map == here => short(name),
            HomeName::Town(name) => format!("{} on {}", short(name), self.map_name(home.place.map)),
            HomeName::Moongate => format!("the moongate at {}", self.place_name(home.place, here)),
            HomeName::LargestArea if home.place.map == here => "the map's largest area".into(),
            HomeName::LargestArea => format!("the largest area of {}", self.map_name(home.place.map)),
        }
    }
}

pub(super) fn place(map: &MapRef, position: Position) -> Option<Place> {
    map.known().map(|map| Place { map, position })
}

/// Every move, and the teleports of the maps that are followed once more, row by row.
fn all_moves(data: &WorldData, charts: &[Chart]) -> Result<(Vec<Move>, Vec<Row>), AuditError> {
    let chart_of = |map: &MapRef| charts.iter().find(|chart| map.is(chart.map));
    let node_of = |it: &Destination| chart_of(&it.map).and_then(|chart| chart.node_at(it.position));
    let add_teleports = |moves: &mut Vec<Move>, teleporter: u32, from: Node| {
        let destinations = &data.teleporters[teleporter as usize].destinations;
        // One whose destinations only its code knows is taken for a way home.
        for destination in 0..destinations.len().max(1) {
            let to = destinations.get(destination).and_then(node_of).unwrap_or(Node::TO_ELSEWHERE);
            moves.push(Move { from, to, jump: Some(Jump { teleporter, destination: destination as u32 }) });
        }
        limits::MOVES.check(moves.len() as u64)
    };
    let (mut moves, mut all_rows) = (Vec::new(), Vec::new());
    for chart in charts {
        let links = chart.atlas.links().into_iter().map(|(from, to)| (chart.node(from), chart.node(to)));
        let steps = links.chain(chart.loose_steps.iter().map(|step| (step.from.1, step.to.1)));
        moves.extend(steps.map(|(from, to)| Move { from, to, jump: None }));
        limits::MOVES.check(moves.len() as u64)?;
        let working = chart.firings.chunk_by(|a, b| a.0 == b.0).collect();
        for row in rows::of(working, |firings| &data.teleporters[firings[0].0 as usize]) {
            let start = moves.len();
            for &(teleporter, from) in row.iter().copied().flatten() {
                add_teleports(&mut moves, teleporter, from)?;
            }
            let teleporters = row.iter().map(|firings| firings[0].0).collect();
            all_rows.push(Row { map: chart.map, teleporters, moves: moves[start..].to_vec() });
        }
    }
    for (it, teleporter) in data.teleporters.iter().zip(0..) {
        if it.replaced_by.is_none() && matches!(it.map, MapRef::Known(_)) && chart_of(&it.map).is_none() {
            add_teleports(&mut moves, teleporter, Node::FROM_ELSEWHERE)?;
        }
    }
    Ok((moves, all_rows))
}

/// Floods from some nodes over those that have no arrival yet, on foot as far as it can before each round of teleports.
fn spread(network: &Network, mut round: Vec<(Node, Arrival)>, arrivals: &mut [Option<Arrival>]) {
    while !round.is_empty() {
        let mut next_round = Vec::new();
        // All the round's starts come first, so that none is reached on foot from another.
        round.retain(|&(node, arrival)| {
            arrivals[node.index()].is_none() && arrivals[node.index()].replace(arrival).is_none()
        });
        while let Some((node, arrival)) = round.pop() {
            for Move { from, to, jump } in network.moves_from(node) {
                if let Some(jump) = jump {
                    let teleports = arrival.teleports + 1;
                    next_round.push((to, Arrival { teleports, last_teleport: Some((from, jump)), ..arrival }));
                } else if arrivals[to.index()].is_none() {
                    arrivals[to.index()] = Some(arrival);
                    round.push((to, arrival));
                }
            }
        }
        round = next_round;
    }
}
