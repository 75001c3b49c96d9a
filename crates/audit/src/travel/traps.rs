//! Places that players get into and cannot leave: by a step, a pit, and by a teleporter, a bad landing.

use std::collections::HashSet;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use swb_shard::{
    Area, Cell, MapId, Position,
    world_data::{Stuck, ThingSource},
};

use super::{
    chart::{Chart, Step},
    evidence::Evidence,
    journeys::{Journeys, Way, place},
    limits,
    network::{Move, Node, NodeSet},
    shapes::{self, Shape},
};
use crate::{
    commands,
    error::AuditError,
    finding::{Finding, Hop, Kind, Place, Severity},
    groups,
    options::Options,
    words::{self, counted},
};

/// A teleport into a trap.
struct Stranding {
    from: Node,
    to: Node,
    teleporter: u32,
    hop: Hop,
}

/// Some traps, each with all the nodes that a move joins to it.
struct Joined {
    /// The number of each node's trap.
    numbers: Vec<Option<u32>>,
    shapes: Vec<Shape>,
    times_stuck: Vec<u64>,
}

pub(super) struct Traps<'a> {
    journeys: &'a Journeys<'a>,
    options: &'a Options,
    /// The teleports that leave no way back.
    teleports: Vec<Move>,
    trapped: NodeSet,
}

impl<'a> Traps<'a> {
    pub fn new(journeys: &'a Journeys<'a>, options: &'a Options) -> Self {
        let mut one_way: Vec<_> = journeys.network.moves().filter(|it| journeys.is_visited(it.from)).collect();
        let unvisited = journeys.rows.iter().filter(|row| !row.moves.iter().any(|it| journeys.is_visited(it.from)));
        one_way.extend(unvisited.flat_map(|row| &row.moves));
        one_way.retain(|it| journeys.is_one_way(it.from, it.to));
        let trapped = journeys.network.after(one_way.iter().map(|it| it.to));
        one_way.retain(|it| it.jump.is_some());
        Self { journeys, options, teleports: one_way, trapped }
    }

    pub fn findings(&self, judged: &[(&Chart, &Evidence)]) -> Result<Vec<Finding>, AuditError> {
        let Self { journeys, trapped, .. } = self;
        let strandings: Vec<_> = judged.iter().map(|(chart, _)| self.strandings(chart.map)).collect();
        let side_by_side = judged.iter().zip(&strandings).flat_map(|((_, evidence), all)| side_by_side(evidence, all));
        let traps = Joined::new(journeys, &|node| trapped.has(node), side_by_side.collect());

        let teleports = journeys.network.moves().filter(|it| it.jump.is_some());
        let leads_to_teleporter = journeys.network.before(teleports.map(|it| it.from));
        let is_lonely = |&&Step { to: (_, node), .. }: &&Step| {
            !journeys.is_visited(node) && !journeys.leads_home.has(node) && !leads_to_teleporter.has(node)
        };
        let lonely_steps = judged.iter().flat_map(|(_, evidence)| &evidence.small_pits).filter(is_lonely);
        let in_lonely_pit = journeys.network.after(lonely_steps.map(|step| step.to.1));
        let lonely = Joined::new(journeys, &|node| in_lonely_pit.has(node) && !journeys.is_visited(node), Vec::new());

        let mut findings = Vec::new();
        for (&(chart, evidence), strandings) in judged.iter().zip(strandings) {
            for group in groups::by_key(strandings, |it| traps.numbers[it.to.index()]) {
                findings.push(self.bad_landing(evidence, &group, &traps));
            }
            let lonely_steps = evidence.small_pits.iter().filter(is_lonely).copied().collect();
            for (steps, joined) in [(self.steps_in(chart)?, &traps), (lonely_steps, &lonely)] {
                let pits = groups::by_key(steps, |step: &Step| joined.numbers[step.to.1.index()]);
                findings.extend(pits.iter().map(|steps| self.pit(chart.map, evidence, steps, joined)));
            }
        }
        Ok(findings)
    }

    fn strandings(&self, map: MapId) -> Vec<Stranding> {
        let first =
            self.teleports.iter().filter(|it| self.options.wants(Kind::BadLanding) && !self.trapped.has(it.from));
        let all = first.filter_map(|&Move { from, to, jump }| {
            Some(Stranding { from, to, teleporter: jump?.teleporter, hop: self.journeys.hop(jump?)? })
        });
        all.filter(|it| it.hop.to.map == map && self.options.covers(it.hop.to.position)).collect()
    }

    /// For each landing of a step into a trap from outside them all, the step that is soonest reached.
    fn steps_in(&self, chart: &Chart) -> Result<Vec<Step>, AuditError> {
        let Self { journeys, options, trapped, .. } = self;
        let is_way_in = |from, to| {
            options.wants(Kind::Pit) && journeys.is_visited(from) && !trapped.has(from) && journeys.is_one_way(from, to)
        };
        let mut steps: FxHashMap<Position, Step> = FxHashMap::default();
        chart.for_each_step(&is_way_in, &mut |step| {
            if options.covers(step.to.0) && steps.len() as u64 <= limits::LANDINGS.most {
                let known = steps.entry(step.to.0).or_insert(step);
                *known = std::cmp::min_by_key(*known, step, |it| (journeys.remoteness(it.from.1), it.from.0));
            }
        });
        limits::LANDINGS.check(steps.len() as u64)?;
        Ok(steps.into_values().collect())
    }

    /// Those of some accepted places that are still ways into a trap, though perhaps none at which it is reported: the
    /// trap begins earlier, or for now nobody gets as far. They come back once that is mended.
    pub fn still_ways_in(&self, accepted: &HashSet<(Kind, Place)>) -> Vec<Place> {
        let (Self { journeys, trapped, .. }, mut places) = (self, Vec::new());
        for chart in journeys.charts.iter().filter(|_| !accepted.is_empty()) {
            chart.for_each_step(&|_, to| trapped.has(to), &mut |step| {
                let landing = Place { map: chart.map, position: step.to.0 };
                places.extend(accepted.contains(&(Kind::Pit, landing)).then_some(landing));
            });
        }
        let working: HashSet<_> = journeys.network.moves().filter_map(|it| Some(it.jump?.teleporter)).collect();
        for (teleporter, number) in journeys.data.teleporters.iter().zip(0..).filter(|(it, _)| it.replaced_by.is_none())
        {
            let is_bad = |node| trapped.has(node) || !(working.contains(&number) || journeys.leads_home.has(node));
            let landings = teleporter.destinations.iter().filter_map(|it| place(&it.map, it.position));
            places.extend(landings.filter(|&at| {
                accepted.contains(&(Kind::BadLanding, at))
                    && journeys.chart(at.map).and_then(|chart| chart.node_at(at.position)).is_some_and(is_bad)
            }));
        }
        places
    }

    fn bad_landing(&self, evidence: &Evidence, group: &[Stranding], traps: &Joined) -> Finding {
        let journeys = self.journeys;
        let soonest = group.iter().min_by_key(|it| (journeys.remoteness(it.from), it.hop.to.position, it.hop.from));
        let Stranding { from, to, hop, .. } = soonest.unwrap_or(&group[0]);
        let (Place { map, position: at }, teleporter) = (hop.to, journeys.place_name(hop.from, hop.to.map));
        let count = group.iter().map(|it| it.hop.from).collect::<HashSet<_>>().len();
        let subject = match count {
            1 => format!("The teleporter at {teleporter} puts players at {at}"),
            _ => format!("The teleporter at {teleporter} and {} more put players at {at}", count - 1),
        };
        let subject = subject + if group.iter().all(|it| it.hop.to == hop.to) { "" } else { " and elsewhere" };
        let (text, remedy) = if let Some(odd) = evidence.odd_landings.get(&at).filter(|odd| !odd.has_step) {
            let text = match &odd.fault {
                Some(fault) => format!("{subject}, {fault}. They cannot take a step."),
                None => format!("{subject}, where they cannot take a step."),
            };
            (text, odd.free_place.map(|to| words::move_to("the destination", at, to)))
        } else {
            let text = format!("{subject}, in a trap of {} with no way out.", traps.size_of(*to));
            (text, Some("Add a way out, or correct the destination.".to_owned()))
        };
        let entries = group.iter().map(|it| (it.hop.to.position, &it.hop.source));
        let mut teleporters: Vec<_> = group.iter().map(|it| it.teleporter).collect();
        teleporters.dedup();
        let free_place = evidence.odd_landings.get(&at).and_then(|odd| odd.free_place);
        let commands = teleporters.into_iter().filter_map(|it| commands::lead_to(journeys.teleporter(it), free_place?));
        let finding =
            Finding::about(Kind::BadLanding, Some(map), entries, text).with_remedy(remedy).with_commands(commands);
        let mut way = journeys.way_to(*from, hop.from, map);
        way.hops.push(hop.clone());
        traps.complete(Finding { look_at: Some(at), ..finding }, *to, way, count)
    }

    fn pit(&self, map: MapId, evidence: &Evidence, steps: &[Step], traps: &Joined) -> Finding {
        let journeys = self.journeys;
        let soonest = steps.iter().min_by_key(|step| (journeys.remoteness(step.from.1), step.to.0));
        let &Step { from: (from, from_node), to: (landing, node) } = soonest.unwrap_or(&steps[0]);
        let others = match steps.len() - 1 {
            0 => String::new(),
            more => format!(" It has {} in.", counted(more, "more way")),
        };
        let size = traps.size_of(node);
        let text =
            format!("A player can step from {from} to {landing}, into a trap of {size} with no way out.{others}");
        let remedy = "Block the ways in, or add a step or a teleporter that leads out.".to_owned();
        let landings = steps.iter().map(|step| step.to.0).collect();
        let finding = Finding { look_at: Some(landing), ..Finding::at(Kind::Pit, Some(map), landings, text) };
        let way = journeys.way_to(from_node, Place { map, position: from }, map);
        let mut finding = traps.complete(finding.with_remedy(remedy), node, way, steps.len());
        if !journeys.is_visited(node) && finding.times_stuck == 0 {
            finding.severity = Severity::Warning;
        }
        Finding { sources: self.decoration_round(evidence, &finding), ..finding }
    }

    /// The solid decoration on and beside a small pit, or the landings of a large one. It may be what shuts players in.
    fn decoration_round(&self, evidence: &Evidence, pit: &Finding) -> Vec<ThingSource> {
        const MOST_NAMED: usize = 32;
        let inside: Vec<Area> = if pit.size <= self.options.pocket_limit() as u64 {
            pit.extent.iter().filter(|&&(map, _)| Some(map) == pit.map).map(|&(_, area)| area).collect()
        } else {
            pit.places.iter().map(|place| Area::around(place.cell(), 0)).collect()
        };
        let mut cells: Vec<Cell> = inside.into_iter().flat_map(|area| area.widened(1).cells()).collect();
        cells.sort_unstable();
        cells.dedup();
        let items = cells.iter().flat_map(|&cell| evidence.furniture_on(cell)).take(MOST_NAMED);
        let mut sources: Vec<_> = items.map(|number| self.journeys.data.decoration[number].source.clone()).collect();
        sources.sort();
        sources
    }
}

/// Pairs of destinations that give no step and lie close together. No move joins them, but they have one cause.
fn side_by_side(evidence: &Evidence, strandings: &[Stranding]) -> Vec<(Node, Node)> {
    let has_no_step = |it: &&Stranding| evidence.odd_landings.get(&it.hop.to.position).is_some_and(|odd| !odd.has_step);
    let rows =
        groups::by_nearness(strandings.iter().filter(has_no_step).collect(), |it| ((), it.hop.to.position.cell()));
    rows.iter().flat_map(|row| row.iter().map(|it| (row[0].to, it.to))).collect()
}

impl Joined {
    fn new(journeys: &Journeys<'_>, is_trapped: &dyn Fn(Node) -> bool, also: Vec<(Node, Node)>) -> Self {
        let network = &journeys.network;
        let mut sets = UnionFind::new(network.len());
        let inside =
            network.moves().map(|it| (it.from, it.to)).filter(|&(from, to)| is_trapped(from) && is_trapped(to));
        inside.chain(also).for_each(|(one, other)| _ = sets.union(one.0, other.0));
        let mut of_set: FxHashMap<u32, u32> = FxHashMap::default();
        let mut number_of = |node: Node| {
            let next = of_set.len() as u32;
            *of_set.entry(sets.find_mut(node.0)).or_insert(next)
        };
        let numbers: Vec<_> = network.nodes().map(|node| is_trapped(node).then(|| number_of(node))).collect();

        let mut times_stuck = vec![0; of_set.len()];
        for stuck in journeys.data.stuck.iter().filter(|it| it.who == Stuck::Player) {
            let node = journeys.chart(stuck.map).and_then(|chart| chart.node_near(stuck.position));
            if let Some(trap) = node.and_then(|node| numbers[node.index()]) {
                times_stuck[trap as usize] += u64::from(stuck.times);
            }
        }
        Self { shapes: shapes::measure(journeys, of_set.len(), &|node| numbers[node.index()]), numbers, times_stuck }
    }

    /// The number of the trap that a node is in, which it must be.
    fn number(&self, node: Node) -> usize {
        self.numbers[node.index()].unwrap_or_default() as usize
    }

    /// `16 positions`.
    fn size_of(&self, node: Node) -> String {
        counted(self.shapes[self.number(node)].size as usize, "position")
    }

    /// Adds the way in and what is known of the trap, and weighs the finding by how many players it is likely to catch.
    fn complete(&self, finding: Finding, node: Node, way: Way, ways_in: usize) -> Finding {
        let (shape, times_stuck) = (&self.shapes[self.number(node)], self.times_stuck[self.number(node)]);
        let stuck = match times_stuck {
            0 => String::new(),
            1 => " A player has really been stuck in it.".into(),
            times => format!(" Players have really been stuck in it, {times} times."),
        };
        let traffic = (ways_in as u64 * 1000 / way.effort).min(u32::MAX.into());
        Finding {
            text: format!("{} {}{stuck}", finding.text, way.sentence),
            way_in: way.hops,
            start: way.start,
            extent: shape.boxes.clone(),
            size: shape.size,
            times_stuck,
            traps_from_home: way.is_from_home,
            weight: traffic << 32 | shape.size.min(u32::MAX.into()),
            ..finding
        }
    }
}
