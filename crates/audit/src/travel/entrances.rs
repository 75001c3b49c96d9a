//! Places that players cannot get to, and rows of teleporters that they can walk through.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use swb_shard::{
    MapId,
    world_data::{MapRef, Spawner},
};

use super::{
    chart::Chart,
    evidence::{Evidence, Gap},
    journeys::{Journeys, Row, place},
    limits,
    network::{AreaId, Node},
    shapes,
};
use crate::{
    dungeons::Dungeons,
    error::AuditError,
    finding::{Finding, Kind},
    groups,
    options::Options,
    words::{counted, short, the_spawner},
};

/// What is cut off, and the areas that it lies in.
struct CutOff<'a> {
    map: MapId,
    subject: Subject<'a>,
    areas: Vec<AreaId>,
}

enum Subject<'a> {
    Teleporters(Vec<u32>),
    /// Those of the dungeon of this name.
    Spawners(&'a str, Vec<&'a Spawner>),
}

pub(super) fn no_way_in(
    journeys: &Journeys<'_>,
    options: &Options,
    judged: &[(&Chart, &Evidence)],
) -> Result<Vec<Finding>, AuditError> {
    let (network, orphans) = (&journeys.network, orphans(journeys)?);
    let their_moves = || orphans.iter().flat_map(|row| &row.moves);
    let behind_orphan = network.after(their_moves().map(|it| it.to));
    let before_orphan = network.before(their_moves().map(|it| it.from));
    let dungeons = Dungeons::new(journeys.data);
    let stands_outside = |number| {
        let teleporter = journeys.teleporter(number);
        dungeons.at(&teleporter.map, teleporter.position).is_none()
    };
    let outside: FxHashSet<u32> =
        journeys.rows.iter().flat_map(|row| &row.teleporters).copied().filter(|&it| stands_outside(it)).collect();
    let entrances = network.moves().filter(|it| it.jump.is_some_and(|jump| outside.contains(&jump.teleporter)));
    let behind_entrance = network.after(entrances.map(|it| it.to));
    let is_explained = |node| {
        journeys.is_reached_from_home(node)
            || [&behind_entrance, &behind_orphan, &before_orphan].iter().any(|it| it.has(node))
    };

    let first: Vec<_> =
        orphans.iter().copied().filter(|row| !row.moves.iter().any(|it| behind_orphan.has(it.from))).collect();
    let mut cut_off = Vec::new();
    for &(chart, evidence) in judged {
        for rows in by_shared_area(journeys, first.iter().copied().filter(|row| row.map == chart.map).collect()) {
            let mut teleporters: Vec<_> = rows.iter().flat_map(|row| &row.teleporters).copied().collect();
            teleporters.retain(|&number| options.covers(journeys.teleporter(number).position));
            let areas = rows.iter().flat_map(|row| &row.moves).map(|it| network.area(it.from)).collect();
            if !teleporters.is_empty() {
                cut_off.push(CutOff { map: chart.map, subject: Subject::Teleporters(teleporters), areas });
            }
        }
        let lost = evidence.rooms.iter().filter(|room| !room.regions.iter().any(|&it| is_explained(chart.node(it))));
        let of_dungeon = |spawner: &Spawner| dungeons.at(&MapRef::Known(chart.map), spawner.position);
        let spawners = lost.flat_map(|room| room.spawners.iter().map(move |&it| (&journeys.data.spawners[it], room)));
        for group in groups::by_key(spawners, |(spawner, _)| of_dungeon(spawner)) {
            let Some(dungeon) = of_dungeon(group[0].0) else { continue };
            // The spawners of one room follow one another.
            let rooms = group.chunk_by(|a, b| std::ptr::eq(a.1, b.1)).map(|it| it[0].1);
            let areas = rooms.flat_map(|room| &room.regions).map(|&it| network.area(chart.node(it))).collect();
            let subject =
                Subject::Spawners(&journeys.data.regions[dungeon].name, group.iter().map(|it| it.0).collect());
            cut_off.push(CutOff { map: chart.map, subject, areas });
        }
    }
    let numbered = cut_off.iter().zip(0..).flat_map(|(it, number)| it.areas.iter().map(move |&area| (area, number)));
    let owners: FxHashMap<AreaId, u32> = numbered.collect();
    let shapes = shapes::measure(journeys, cut_off.len(), &|node| owners.get(&network.area(node)).copied());
    let describe = |(it, shape): (CutOff<'_>, shapes::Shape)| Finding {
        extent: shape.boxes,
        weight: shape.size,
        ..it.finding(journeys, shape.size)
    };
    Ok(cut_off.into_iter().zip(shapes).map(describe).collect())
}

impl CutOff<'_> {
    fn finding(&self, journeys: &Journeys<'_>, size: u64) -> Finding {
        let remedy =
            "Add a teleporter or a path that leads in. If only code brings players there, accept this.".to_owned();
        let (entries, text): (Vec<_>, _) = match &self.subject {
            Subject::Teleporters(numbers) => {
                let all: Vec<_> = numbers.iter().map(|&number| journeys.teleporter(number)).collect();
                let subject = match all.len() {
                    1 => format!("The teleporter at {} leads", all[0].position),
                    count => format!("The teleporter at {} and {} more lead", all[0].position, count - 1),
                };
                let size = counted(size as usize, "position");
                let text =
                    format!("{subject} out of an area of {size} that no step or teleporter leads into from home.");
                (all.iter().map(|it| (it.position, &it.source)).collect(), text)
            }
            Subject::Spawners(dungeon, all) => {
                let subject = match all[..] {
                    [only] => format!("{} is", the_spawner(only)),
                    _ => format!("{} spawners are", all.len()),
                };
                let dungeon =
                    if dungeon.is_empty() { "a dungeon".into() } else { format!("the dungeon {:?}", short(dungeon)) };
                let text = format!("{subject} in {dungeon}, where no step or teleporter leads from home.");
                (all.iter().map(|it| (it.position, &it.source)).collect(), text)
            }
        };
        Finding::about(Kind::NoWayIn, Some(self.map), entries, text).with_remedy(remedy)
    }
}

/// The rows that no node fires which can be reached from home, or from the row's own destinations.
fn orphans<'a>(journeys: &'a Journeys<'_>) -> Result<Vec<&'a Row>, AuditError> {
    let (network, mut orphans, mut searched) = (&journeys.network, Vec::new(), 0);
    // The last row whose search has come to each node.
    let mut seen_by = vec![usize::MAX; network.len()];
    for (number, row) in journeys.rows.iter().enumerate() {
        if row.moves.iter().any(|it| journeys.is_reached_from_home(it.from)) {
            continue;
        }
        let goals: FxHashSet<AreaId> = row.moves.iter().map(|it| network.area(it.from)).collect();
        let lowest = goals.iter().copied().min().unwrap_or_default();
        let mut waiting: Vec<Node> = row.moves.iter().map(|it| it.to).collect();
        let is_round_trip = loop {
            let Some(node) = waiting.pop() else { break false };
            searched += 1;
            if goals.contains(&network.area(node)) {
                break true;
            }
            // No move leads to a higher area, and none from what home reaches to what it does not.
            let may_lead_back = network.area(node) > lowest && !journeys.is_reached_from_home(node);
            if may_lead_back && std::mem::replace(&mut seen_by[node.index()], number) != number {
                waiting.extend(network.moves_from(node).map(|it| it.to));
            }
        };
        limits::SEARCHED.check(searched)?;
        orphans.extend((!is_round_trip).then_some(row));
    }
    Ok(orphans)
}

/// Groups of rows that are fired from one area.
fn by_shared_area<'a>(journeys: &Journeys<'_>, rows: Vec<&'a Row>) -> Vec<Vec<&'a Row>> {
    let (mut sets, mut first_of_area) = (UnionFind::new(rows.len()), FxHashMap::default());
    for (number, row) in rows.iter().enumerate() {
        for it in &row.moves {
            sets.union(number, *first_of_area.entry(journeys.network.area(it.from)).or_insert(number));
        }
    }
    groups::by_set(rows, sets)
}

pub(super) fn row_gaps(journeys: &Journeys<'_>, map: MapId, evidence: &Evidence) -> Vec<Finding> {
    let walked = evidence.gaps.iter().filter(|gap| journeys.is_visited(gap.from)).collect();
    let describe = |gaps: Vec<&Gap>| {
        let between = |gap: &Gap| gap.between.map(|number| &journeys.data.teleporters[number]);
        let (landing, [one, other]) = (gaps[0].landing, between(gaps[0]));
        let to = one.destinations.first().and_then(|it| place(&it.map, it.position));
        let to = to.map(|to| format!(", which lead to {}", journeys.place_name(to, map))).unwrap_or_default();
        let text = format!(
            "A player can step to {landing}, between the teleporters at {} and {}{to}.",
            one.position, other.position
        );
        let entries = gaps.iter().flat_map(|gap| between(gap).map(|it| (gap.landing, &it.source)));
        Finding::about(Kind::RowGap, Some(map), entries, text)
            .with_remedy("Fill the gap with a teleporter like them.".to_owned())
    };
    groups::by_nearness(walked, |gap: &&Gap| ((), gap.landing.cell())).into_iter().map(describe).collect()
}
