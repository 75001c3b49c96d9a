//! What an audit looks for, and its two thresholds.

use std::{collections::HashSet, path::PathBuf};

use swb_shard::{Area, MapId, Position};

use crate::finding::Kind;

/// The default looks for everything, everywhere.
#[derive(Debug, Clone, PartialEq)]
pub struct Options {
    /// A position is shut in if at most this many can be reached from it, itself included. 250 by default, and never more
    /// than [`Options::MAX_POCKET_SIZE`].
    pub pocket_size: u32,
    /// A spawner is reported if at least this share of its spawn positions is shut in. 10 by default.
    pub shut_in_percent: f64,
    /// The names of the shard's swimmers, besides the stock ones, in any letter case. A snapshot needs none.
    pub swimmers: Vec<String>,
    /// The kinds to look for. With none, all.
    pub kinds: Vec<Kind>,
    /// Only places on these cells are judged.
    pub area: Option<Area>,
    /// Whether [`audit_shard`](crate::audit_shard) keeps to [`Shard::maps`](swb_shard::Shard::maps). Otherwise it takes
    /// every map that has files, and the entries on maps that do not exist.
    pub only_chosen_maps: bool,
    /// Whether players are followed onto the maps that are not chosen, as they are by default. Otherwise those count as
    /// home, like maps with no client files.
    pub follows_other_maps: bool,
    /// The file of accepted findings and swimmers, in place of the shard's own.
    pub audit_file: Option<PathBuf>,
    /// Places that stay accepted though nothing is found at them, such as those of spawners that were left out. The map
    /// is as in [`Finding::map`](crate::Finding::map).
    pub spared: HashSet<(Option<MapId>, Position)>,
}

impl Default for Options {
    fn default() -> Self {
        let (swimmers, kinds, area, only_chosen_maps, audit_file, spared) = Default::default();
        Self {
            pocket_size: 250,
            shut_in_percent: 10.0,
            follows_other_maps: true,
            swimmers,
            kinds,
            area,
            only_chosen_maps,
            audit_file,
            spared,
        }
    }
}

impl Options {
    /// A greater [`Options::pocket_size`] counts as this.
    pub const MAX_POCKET_SIZE: u32 = 100_000;

    pub(crate) fn pocket_limit(&self) -> usize {
        self.pocket_size.clamp(1, Self::MAX_POCKET_SIZE) as usize
    }

    pub(crate) fn wants(&self, kind: Kind) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&kind)
    }

    pub(crate) fn covers(&self, place: Position) -> bool {
        self.area.is_none_or(|area| area.contains(place.cell()))
    }

    /// The shard's swimmers, in lower case.
    pub(crate) fn all_swimmers(&self) -> HashSet<String> {
        self.swimmers.iter().map(|swimmer| swimmer.trim().to_ascii_lowercase()).collect()
    }
}
