//! One map under audit: all that its threads share, and the walker with which each of them explores it.

use std::{
    collections::HashSet,
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicU64, AtomicUsize, Ordering},
    },
};

use rustc_hash::{FxHashMap, FxHashSet};
use swb_route::{Atlas, GraphError, GraphOptions};
use swb_rules::{spawn, step::obstruction};
use swb_shard::{
    Abilities, Area, Cell, Column, Direction, MapId, Mover, Position, Query, World, is_closed_to_spawns,
    world_data::{MapRef, SpawnArea, Spawner, Teleporter, Trigger, WorldData},
};

use crate::{error::AuditError, options::Options};

/// How far the audit of a map has come, in cells to be looked at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// The map's index.
    pub map: MapId,
    /// Those that are done.
    pub done: u64,
    /// All of them.
    pub total: u64,
}

/// Is called often, from any of the audit's threads. A `Break` ends the audit with [`AuditError::Cancelled`].
pub(crate) type OnProgress<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

pub(crate) fn cell_count(area: Area) -> u64 {
    u64::from(area.first.x.abs_diff(area.last.x) + 1) * u64::from(area.first.y.abs_diff(area.last.y) + 1)
}

/// The cells of one square of [`Site::near_fields`] are alike but for so many bits.
const SQUARE_BITS: u32 = 8;

pub(crate) struct Site<'a> {
    pub world: &'a World,
    pub data: &'a WorldData,
    pub options: &'a Options,
    /// A player's regions, if they have been worked out.
    pub atlas: Option<Arc<Atlas>>,
    /// The squares in which a spell field, which players pass and creatures do not, could shut a creature in.
    near_fields: FxHashSet<Cell>,
    swimmers: HashSet<String>,
    teleporters: FxHashMap<Cell, Vec<&'a Teleporter>>,
    progress: OnProgress<'a>,
    done: AtomicU64,
    /// How many cells are to be looked at.
    pub total: u64,
    pocket_positions: AtomicUsize,
}

impl<'a> Site<'a> {
    pub fn new(world: &'a World, data: &'a WorldData, options: &'a Options, progress: OnProgress<'a>) -> Self {
        let mut teleporters: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for teleporter in data.teleporters.iter().filter(|it| it.map.is(world.map()) && it.replaced_by.is_none()) {
            teleporters.entry(teleporter.position.cell()).or_default().push(teleporter);
        }
        let (atlas, near_fields, done, total, pocket_positions) = Default::default();
        Self {
            world,
            data,
            options,
            atlas,
            near_fields,
            swimmers: options.all_swimmers(),
            teleporters,
            progress,
            done,
            total,
            pocket_positions,
        }
    }

    /// Works out a player's regions in so much memory. A step that a teleporter always takes over is no step in them.
    pub fn survey(&self, memory_limit: usize) -> Result<Arc<Atlas>, GraphError> {
        let (mut query, mut stops) = (Query::with_cache_limit(CACHE_BYTES), Vec::new());
        let mut cells: Vec<Cell> = self.teleporters.keys().copied().collect();
        cells.sort_unstable();
        for cell in cells {
            let standing = query.standing_heights(self.world, cell, PLAYER).into_iter().map(|z| cell.at(z));
            stops.extend(standing.filter(|&at| self.always_fires(at)));
        }
        let options = GraphOptions { threads: rayon::current_num_threads(), memory_limit };
        let progress = |area| self.advance(cell_count(area)).map_or(ControlFlow::Break(()), ControlFlow::Continue);
        Atlas::new(self.world, PLAYER, &stops, options, &progress).map(Arc::new)
    }

    pub fn set_atlas(&mut self, atlas: Option<Arc<Atlas>>) {
        let Some(atlas) = atlas else { return };
        let (world, mut query) = (self.world, Query::with_cache_limit(0));
        let (ground, whole) = (query.column(world, Cell::new(-1, -1)).ground, world.size().area());
        let is_stopped = |tile, mover: Mover| {
            obstruction(Column { ground, tiles: &[tile] }, mover.abilities_on(world.map()), i32::MIN, i32::MAX)
                .is_some()
        };
        let fields = world.scene().items().filter(|(_, item)| {
            let tile = item.tile(world.tiles());
            whole.contains(item.position.cell()) && is_stopped(tile, CREATURE) && !is_stopped(tile, PLAYER)
        });
        let squares: FxHashSet<_> = fields.map(|(_, item)| square_of(item.position.cell())).collect();
        let range = (self.options.pocket_limit() as u32 + 1).div_ceil(1 << SQUARE_BITS);
        let all = Area { first: whole.first, last: square_of(whole.last) };
        self.near_fields =
            squares.into_iter().filter_map(|it| Area::around(it, range).overlap(all)).flat_map(Area::cells).collect();
        self.atlas = Some(atlas);
    }

    /// Whether the atlas proves that a position is not shut in. Spell fields aside, a creature can take every step that a
    /// player can.
    #[inline]
    fn is_roomy(&self, at: Position) -> bool {
        let size = self.atlas.as_ref().and_then(|atlas| Some(atlas.regions()[atlas.region_at(at)?.0 as usize].size));
        size.is_some_and(|size| size > self.options.pocket_limit() as u64)
            && !self.near_fields.contains(&square_of(at.cell()))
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
        self.teleporters_on(landing.cell()).iter().any(|it| it.fires_at(landing.z, self.world.tiles()))
    }

    /// Whether nobody stays where such a step lands.
    pub fn always_fires(&self, landing: Position) -> bool {
        let mut sure =
            self.teleporters_on(landing.cell()).iter().filter(|it| it.trigger == Trigger::Step && !it.may_refuse);
        sure.any(|it| it.fires_at(landing.z, self.world.tiles()))
    }

    /// Those that the server keeps.
    pub fn teleporters_on(&self, cell: Cell) -> &[&'a Teleporter] {
        self.teleporters.get(&cell).map_or(&[], Vec::as_slice)
    }

    /// The places of this map to which teleporters lead, once and in order.
    pub fn destinations(&self) -> Vec<Position> {
        let all = self.data.teleporters.iter().filter(|it| it.replaced_by.is_none()).flat_map(|it| &it.destinations);
        let here = all.filter(|to| to.map.is(self.world.map()) && self.world.size().contains(to.position.cell()));
        let mut places: Vec<_> = here.map(|to| to.position).collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    /// Counts a spawner's pocket or regions against the limit. Many spawners can share them, and each has a copy.
    pub fn admit(&self, count: usize) -> Result<(), AuditError> {
        const LIMIT: usize = 20_000_000;
        if self.pocket_positions.fetch_add(count, Ordering::Relaxed) + count > LIMIT {
            return Err(AuditError::TooMuchFound { limit: LIMIT, unit: "positions in the pockets of spawners" });
        }
        Ok(())
    }

    /// Tells the caller that so many more cells are done, and lets it cancel.
    pub fn advance(&self, cells: u64) -> Result<(), AuditError> {
        let done = self.done.fetch_add(cells, Ordering::Relaxed) + cells;
        let flow = (self.progress)(Progress { map: self.world.map(), done: done.min(self.total), total: self.total });
        flow.continue_value().ok_or(AuditError::Cancelled)
    }
}

fn square_of(cell: Cell) -> Cell {
    Cell::new(cell.x >> SQUARE_BITS, cell.y >> SQUARE_BITS)
}

/// The mover that stands for a creature. It is a pet so that mobiles are ignored: a pet steps exactly as a creature
/// does, except that other mobiles do not stop it.
pub(crate) const CREATURE: Mover = Mover::PET.with(Abilities::DOORS);
pub(crate) const PLAYER: Mover = Mover::PLAYER.with(Abilities::DOORS);

/// Enough for the sectors along one row of the widest stock map.
const CACHE_BYTES: usize = 4_000_000;

/// Past this many, the verdicts are forgotten. The work moves on across the map, so old ones are of little use.
const MAX_VERDICTS: usize = 200_000;

pub(crate) struct Walker<'a> {
    pub site: &'a Site<'a>,
    query: Query,
    /// Whether each position is shut in, where a flood has shown it.
    verdicts: FxHashMap<Position, bool>,
    /// The positions of the present flood, each with the index of the one that it was reached from.
    reached: Vec<(Position, usize)>,
    seen: FxHashSet<Position>,
}

impl<'a> Walker<'a> {
    pub fn new(site: &'a Site<'a>) -> Self {
        let (verdicts, reached, seen) = Default::default();
        Self { site, query: Query::with_cache_limit(CACHE_BYTES), verdicts, reached, seen }
    }

    #[inline]
    pub fn column(&mut self, cell: Cell) -> Column<'_> {
        self.query.column(self.site.world, cell)
    }

    /// The standing positions of a cell. One that is off the map has none.
    pub fn standing(&mut self, cell: Cell) -> Vec<Position> {
        if !self.site.world.size().contains(cell) {
            return Vec::new();
        }
        spawn::heights(self.column(cell), Abilities::WALK).map(|z| cell.at(z)).collect()
    }

    /// Where the steps from a position land.
    #[inline]
    pub fn landings(&mut self, from: Position, mover: Mover) -> impl Iterator<Item = Position> + use<> {
        self.query.steps(self.site.world, from, mover).iter().map(move |(way, z)| from.cell().neighbour(way).at(z))
    }

    pub fn can_move(&mut self, from: Position, mover: Mover) -> bool {
        self.landings(from, mover).next().is_some()
    }

    /// The height at which a player's step lands.
    pub fn step(&mut self, from: Position, way: Direction) -> Option<i16> {
        self.query.step(self.site.world, from, way, PLAYER)
    }

    /// The heights at which a player's steps onto a cell land, from a standing position or a doorway beside it.
    pub fn landings_on(&mut self, cell: Cell) -> Vec<i16> {
        let mut landings = Vec::new();
        for way in Direction::ALL {
            let beside = cell.neighbour(way.opposite());
            let mut starts = self.standing(beside);
            starts
                .extend(self.query.standing_heights(self.site.world, beside, PLAYER).into_iter().map(|z| beside.at(z)));
            landings.extend(starts.into_iter().filter_map(|from| self.step(from, way)));
        }
        landings
    }

    /// Whether a standing position, or the landing of a step, is shut in.
    #[inline]
    pub fn is_shut_in(&mut self, at: Position) -> bool {
        self.verdict(at).unwrap_or_else(|| self.flood(at))
    }

    #[inline]
    fn verdict(&self, at: Position) -> Option<bool> {
        if self.site.is_roomy(at) { Some(false) } else { self.verdicts.get(&at).copied() }
    }

    /// Whether `start` is shut in. It may be any position of the map, even one in the air or under the ground.
    ///
    /// A position that leads to a teleporter, or to a position that is not shut in, is not shut in either. So the flood
    /// ends at the first such step, and records that verdict for the whole way there. If it runs out of positions
    /// within the pocket limit, all that it met are shut in.
    pub fn flood(&mut self, start: Position) -> bool {
        if self.verdicts.len() > MAX_VERDICTS {
            self.verdicts.clear();
        }
        // Taking them out one by one stays cheap after a large flood has grown the set.
        for (position, _) in self.reached.drain(..) {
            self.seen.remove(&position);
        }
        self.reached.push((start, 0));
        self.seen.insert(start);
        let mut next = 0;
        while let Some(&(from, _)) = self.reached.get(next) {
            for to in self.landings(from, CREATURE) {
                if self.verdict(to) == Some(false) || self.site.fires(to) {
                    self.clear_way_to(next);
                    return false;
                }
                if self.seen.insert(to) {
                    self.reached.push((to, next));
                }
            }
            if self.reached.len() > self.site.options.pocket_limit() {
                self.clear_way_to(0);
                return false;
            }
            next += 1;
        }
        self.verdicts.extend(self.reached.iter().map(|&(position, _)| (position, true)));
        true
    }

    /// Records as not shut in every position on the way from the flood's start to `reached[index]`.
    fn clear_way_to(&mut self, mut index: usize) {
        loop {
            let (position, previous) = self.reached[index];
            self.verdicts.insert(position, false);
            if index == 0 {
                return;
            }
            index = previous;
        }
    }

    /// All that can be reached from a position of the map, if it is shut in.
    pub fn pocket(&mut self, start: Position) -> Option<Vec<Position>> {
        self.flood(start).then(|| self.reached.iter().map(|&(position, _)| position).collect())
    }

    /// The nearest standing position that has a step for a player and is neither shut in nor in a house, if there is one
    /// close by.
    pub fn nearest_free_place(&mut self, near: Position) -> Option<Position> {
        const RANGE: u32 = 6;
        /// The difference in height that counts as one cell of distance.
        const HEIGHT_OF_A_CELL: i64 = 11;
        let mut places: Vec<_> =
            Area::around(near.cell(), RANGE).cells().flat_map(|cell| self.standing(cell)).collect();
        places.sort_by_key(|place| {
            let [dx, dy] = [place.x - near.x, place.y - near.y].map(|cells| i64::from(cells) * HEIGHT_OF_A_CELL);
            dx * dx + dy * dy + i64::from(place.z.abs_diff(near.z)).pow(2)
        });
        places.retain(|&place| !is_closed_to_spawns(self.site.world, place));
        places.into_iter().find(|&place| !self.is_shut_in(place) && self.can_move(place, PLAYER))
    }
}

/// Whether they are on one cell, and make the same things within the same bounds.
pub(crate) fn are_alike(one: &Spawner, other: &Spawner) -> bool {
    // A region may have many boxes, and its name says as much as they do.
    share_cell(one, other)
        && (&one.area, &one.entries) == (&other.area, &other.entries)
        && (matches!(one.area, SpawnArea::Region(_)) || one.bounds == other.bounds)
}

pub(crate) fn share_cell(one: &Spawner, other: &Spawner) -> bool {
    (&one.map, one.position.cell()) == (&other.map, other.position.cell())
}
