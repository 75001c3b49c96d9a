//! One audit file serves a shard's snapshot and its data files. So an entry that one no longer finds is stale only if the
//! other does not find it either.

use std::collections::HashSet;

use swb_shard::{DataChoice, Shard};

use crate::audit_file::{Acceptance, FoundIn, Key, keys};

/// Those of the `unmatched` places that must stay. The audit that did not find them was of the shard's own choice of data.
///
/// `find` gives what an audit of another choice finds, or `None` if that audit is not whole.
pub(crate) fn places_to_keep(
    shard: &Shard,
    unmatched: &[Acceptance],
    mut find: impl FnMut(&DataChoice) -> Option<HashSet<Key>>,
) -> HashSet<Key> {
    let (used, own) = (shard.snapshot_for(&shard.choices().data), shard.snapshot_for(&DataChoice::Usual));
    let (has_files, has_snapshot) = (shard.has_data_files(), used.is_some() || own.is_some());
    let is_here = |entry: &Acceptance| match entry.found_in {
        FoundIn::Files => has_files || used.is_none(),
        FoundIn::Snapshot => has_snapshot,
        FoundIn::Both => has_files && has_snapshot,
    };
    let places = |entry: &Acceptance| keys(entry.kind, entry.map, &entry.places).collect::<Vec<_>>();
    // A clone of the shard's repository has no snapshot, and a snapshot alone has no data files.
    let mut kept: HashSet<Key> = unmatched.iter().filter(|entry| !is_here(entry)).flat_map(places).collect();

    let others = [(has_files && used.is_some(), DataChoice::Files), (own.is_some() && own != used, DataChoice::Usual)];
    for (_, choice) in others.into_iter().filter(|&(is_other, _)| is_other) {
        let in_doubt: Vec<_> = unmatched.iter().flat_map(places).filter(|key| !kept.contains(key)).collect();
        if !in_doubt.is_empty() {
            let found = find(&choice);
            kept.extend(in_doubt.into_iter().filter(|key| found.as_ref().is_none_or(|found| found.contains(key))));
        }
    }
    kept
}
