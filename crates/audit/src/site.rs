//! One map under audit: all that the threads share.

use std::{
    collections::HashSet,
    ops::ControlFlow,
    sync::atomic::{AtomicU64, AtomicUsize, Ordering},
};

use rustc_hash::FxHashMap;
use swb_rules::{Cell, MapId, Position};
use swb_shard::{
    World,
    world_data::{MapRef, Spawner, Teleporter, WorldData},
};

use crate::{AuditError, Finding, Options, entries::are_alike, open_ground::OpenGround};

/// How far the audit of a map has come, in cells to be looked at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Those that are done.
    pub done: u64,
    /// All of them.
    pub total: u64,
}

pub(crate) struct Site<'a> {
    pub world: &'a World,
    pub data: &'a WorldData,
    pub options: &'a Options,
    pub ground: OpenGround,
    swimmers: HashSet<String>,
    teleporters: FxHashMap<Cell, Vec<&'a Teleporter>>,
    progress: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync),
    done: AtomicU64,
    total: u64,
    pocket_positions: AtomicUsize,
}

impl<'a> Site<'a> {
    pub fn new(
        world: &'a World,
        data: &'a WorldData,
        options: &'a Options,
        progress: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync),
    ) -> Self {
        let mut teleporters: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for teleporter in data.teleporters.iter().filter(|it| it.map.is(world.map()) && it.replaced_by.is_none()) {
            teleporters.entry(teleporter.position.cell()).or_default().push(teleporter);
        }
        let ground = OpenGround::new(world.size(), options.pocket_limit());
        let (done, total, pocket_positions) = Default::default();
        Self {
            world,
            data,
            options,
            ground,
            swimmers: options.all_swimmers(),
            teleporters,
            progress,
            done,
            total,
            pocket_positions,
        }
    }

    /// The map of its findings.
    #[allow(clippy::unnecessary_wraps, reason = "it is the type of `Finding::map`")]
    pub fn map(&self) -> Option<MapId> {
        Some(self.world.map())
    }

    /// Whether a place is this audit's to judge: it is given for this map, and lies in the area that was asked for.
    pub fn covers(&self, map: &MapRef, place: Position) -> bool {
        map.is(self.world.map()) && self.options.covers(place)
    }

    /// [`Site::covers`], and it is not off the map.
    pub fn holds(&self, map: &MapRef, place: Position) -> bool {
        self.covers(map, place) && self.world.size().contains(place.cell())
    }

    /// The spawners of every map, but for those that an exact copy replaces: what is wrong with them is said of the copy.
    pub fn spawners(&self) -> impl Iterator<Item = &'a Spawner> + use<'a> {
        let all = &self.data.spawners;
        let is_copy = |one: &Spawner, other: &Spawner| one.position == other.position && are_alike(one, other);
        all.iter()
            .filter(move |it| !it.replaced_by.and_then(|number| all.get(number)).is_some_and(|kept| is_copy(it, kept)))
    }

    pub fn is_swimmer(&self, entry: &str) -> bool {
        self.swimmers.contains(&entry.trim().to_ascii_lowercase())
    }

    /// Whether a step that lands here fires a teleporter.
    pub fn fires(&self, landing: Position) -> bool {
        let on_cell = self.teleporters.get(&landing.cell());
        on_cell.is_some_and(|on_cell| on_cell.iter().any(|it| it.fires_at(landing.z, self.world.tiles())))
    }

    /// Counts a finding's pocket against the limit. Many spawners can share one pocket, and each finding has a copy.
    pub fn admit(&self, finding: Finding) -> Result<Finding, AuditError> {
        const LIMIT: usize = 20_000_000;
        let count = finding.pocket.len();
        if self.pocket_positions.fetch_add(count, Ordering::Relaxed) + count > LIMIT {
            return Err(AuditError::TooMuchFound {
                limit: LIMIT,
                unit: "positions in the pockets of spawners and teleporters",
            });
        }
        Ok(finding)
    }

    pub fn expect_cells(&mut self, total: u64) {
        self.total = total;
    }

    /// Tells the caller that so many more cells are done, and lets it cancel.
    pub fn advance(&self, cells: u64) -> Result<(), AuditError> {
        let done = self.done.fetch_add(cells, Ordering::Relaxed) + cells;
        let flow = (self.progress)(Progress { done, total: self.total });
        flow.continue_value().ok_or(AuditError::Cancelled)
    }
}
