//! Teleporters that stand side by side and lead to one place: their gaps, and the one among them that leads elsewhere.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use swb_shard::{
    Area, Cell,
    world_data::{Destination, Teleporter, Trigger},
};

use crate::{
    commands,
    finding::{Finding, Kind},
    groups,
    site::Site,
};

/// Two teleporters agree if their destinations are at most so many cells apart.
const AGREEING: u32 = 4;

/// Teleporters that agree are one row if they stand at most so many cells apart.
const IN_A_ROW: u32 = 2;

/// Teleporters that lead no further are stairs or the like, which players may be meant to walk between.
const SHORT_JUMP: u32 = 20;

pub(crate) fn share_floor(one: i16, other: i16) -> bool {
    one.abs_diff(other) <= 20
}

/// One with several destinations, or with none that is known, agrees with no other.
fn only_destination(teleporter: &Teleporter) -> Option<&Destination> {
    if let [only] = &teleporter.destinations[..] { Some(only) } else { None }
}

fn agree(one: &Teleporter, other: &Teleporter) -> bool {
    let both = only_destination(one).zip(only_destination(other));
    both.is_some_and(|(one, other)| {
        one.map == other.map && one.position.cell().range_to(other.position.cell()) <= AGREEING
    })
}

/// Sorts the teleporters of one map into rows.
pub(crate) fn of<'a, T>(things: Vec<T>, teleporter: impl Fn(&T) -> &'a Teleporter) -> Vec<Vec<T>> {
    let sets = link(&things.iter().map(teleporter).collect::<Vec<_>>(), IN_A_ROW, agree);
    groups::by_set(things, sets)
}

/// Joins those that stand within a range of one another and belong together.
fn link(all: &[&Teleporter], range: u32, belong: fn(&Teleporter, &Teleporter) -> bool) -> UnionFind<usize> {
    let (mut sets, mut earlier) = (UnionFind::new(all.len()), FxHashMap::<Cell, Vec<usize>>::default());
    for (number, teleporter) in all.iter().enumerate() {
        let near = Area::around(teleporter.position.cell(), range).cells().filter_map(|cell| earlier.get(&cell));
        near.flatten()
            .filter(|&&other| belong(teleporter, all[other]))
            .for_each(|&other| _ = sets.union(number, other));
        earlier.entry(teleporter.position.cell()).or_default().push(number);
    }
    sets
}

/// The map's teleporters that a step fires.
fn stepped_on<'a>(site: &Site<'a>) -> impl Iterator<Item = &'a Teleporter> {
    let kept = site.data.teleporters.iter().filter(|it| it.replaced_by.is_none() && it.trigger == Trigger::Step);
    kept.filter(|it| it.map.is(site.world.map()) && site.world.size().contains(it.position.cell()))
}

/// Each cell to be judged that lies in a gap of one or two cells, with the teleporters on either side.
pub(crate) fn gaps<'a>(site: &Site<'a>) -> Vec<(Cell, [&'a Teleporter; 2])> {
    let is_long = |it: &Teleporter| {
        let is_short =
            |to: &Destination| to.map == it.map && to.position.cell().range_to(it.position.cell()) <= SHORT_JUMP;
        it.trigger == Trigger::Step && !only_destination(it).is_some_and(is_short)
    };
    let mut gaps = Vec::new();
    for one in stepped_on(site).filter(|it| is_long(it)) {
        for (dx, dy, apart) in [(1, 0, 2), (1, 0, 3), (0, 1, 2), (0, 1, 3)] {
            let along = |count| one.position.cell().offset(dx * count, dy * count);
            let is_mate = |other: &&Teleporter| {
                is_long(other) && agree(one, other) && share_floor(one.position.z, other.position.z)
            };
            let Some(other) = site.teleporters_on(along(apart)).iter().copied().find(is_mate) else { continue };
            let fills = |it: &&Teleporter| [one, other].iter().any(|end| share_floor(end.position.z, it.position.z));
            let between = (1..apart).map(along);
            if !between.clone().any(|cell| site.teleporters_on(cell).iter().any(fills)) {
                gaps.extend(between.filter(|cell| site.options.covers(cell.at(0))).map(|cell| (cell, [one, other])));
            }
        }
    }
    gaps
}

pub(crate) fn odd_destinations(site: &Site<'_>) -> Vec<Finding> {
    // A pile of teleporters is no line, and comparing all of it would take long.
    const TALLEST_PILE: usize = 64;
    let is_wanted = |it: &&Teleporter| {
        site.options.wants(Kind::OddDestination) && site.teleporters_on(it.position.cell()).len() <= TALLEST_PILE
    };
    let all: Vec<_> = stepped_on(site).filter(is_wanted).collect();
    let touching = link(&all, 1, |one, other| share_floor(one.position.z, other.position.z));
    let lines = groups::by_set(all, touching).into_iter().filter(|group| is_line(group));
    lines.filter_map(|line| odd_one(site, line)).collect()
}

fn is_line(group: &[&Teleporter]) -> bool {
    let whole = group.iter().map(|it| Area::around(it.position.cell(), 0)).reduce(Area::joined);
    whole.is_some_and(|Area { first, last }| (first.x == last.x || first.y == last.y) && first.range_to(last) >= 2)
}

fn odd_one(site: &Site<'_>, line: Vec<&Teleporter>) -> Option<Finding> {
    let count = line.len();
    let with_ends: Vec<_> = line.into_iter().map(|it| Some((it, only_destination(it)?))).collect::<Option<_>>()?;
    let mut parties = groups::within(with_ends, AGREEING, |(_, to)| (&to.map, to.position.cell()));
    parties.sort_by_key(Vec::len);
    let [single, others] = &parties[..] else { return None };
    let [(odd, to)] = single[..] else { return None };
    let &(_, usual) = others.iter().min_by_key(|(it, _)| it.position.cell().range_to(odd.position.cell()))?;
    let difference = if to.map == usual.map { String::new() } else { ", on another map".into() };
    let text = format!(
        "In a line of {count} teleporters, the one at {} leads to {}, and its neighbour to {}{difference}.",
        odd.position, to.position, usual.position
    );
    let remedy = "Give it the destination of the others.".to_owned();
    let finding = Finding::about(Kind::OddDestination, site.map(), [(odd.position, &odd.source)], text);
    let command = commands::lead_to(odd, usual.position).filter(|_| to.map == usual.map);
    site.options.covers(odd.position).then(|| finding.with_remedy(remedy).with_commands(command))
}
