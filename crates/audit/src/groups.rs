//! Sorts faults into groups that have one cause.

use std::hash::Hash;

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use swb_shard::{Area, Cell};

/// Teleporters this far apart are still one row: one in the middle may work, or be missing.
const NEAR: u32 = 2;

/// Groups of things with equal keys, in the order of their first members.
pub(crate) fn by_key<T, K: Hash + Eq>(
    things: impl IntoIterator<Item = T>,
    mut key: impl FnMut(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut groups, mut numbers) = (Vec::new(), FxHashMap::default());
    for thing in things {
        let number = *numbers.entry(key(&thing)).or_insert(groups.len());
        groups.resize_with(numbers.len(), Vec::new);
        groups[number].push(thing);
    }
    groups
}

/// Groups of things whose numbers are in one set.
pub(crate) fn by_set<T>(things: Vec<T>, mut sets: UnionFind<usize>) -> Vec<Vec<T>> {
    let groups = by_key(things.into_iter().enumerate(), |&(number, _)| sets.find_mut(number));
    groups.into_iter().map(|group| group.into_iter().map(|(_, thing)| thing).collect()).collect()
}

/// Groups of things with equal keys, whose cells form a row or a cluster.
pub(crate) fn by_nearness<T, K: Hash + Eq + Copy>(things: Vec<T>, place: impl Fn(&T) -> (K, Cell)) -> Vec<Vec<T>> {
    within(things, NEAR, place)
}

/// The same, where a thing may be so many cells from the next.
pub(crate) fn within<T, K: Hash + Eq + Copy>(
    things: Vec<T>,
    range: u32,
    place: impl Fn(&T) -> (K, Cell),
) -> Vec<Vec<T>> {
    let (mut sets, mut earlier) = (UnionFind::new(things.len()), FxHashMap::default());
    for (number, (key, cell)) in things.iter().map(place).enumerate() {
        for &other in Area::around(cell, range).cells().filter_map(|near| earlier.get(&(key, near))) {
            sets.union(number, other);
        }
        earlier.insert((key, cell), number);
    }
    by_set(things, sets)
}
