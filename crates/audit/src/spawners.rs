//! Spawners with nowhere to put their creatures, or with places that the creatures cannot leave.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use swb_route::RegionId;
use swb_rules::{BODY_HEIGHT, spawn};
use swb_shard::{
    Abilities, Area, Cell, Position,
    world_data::{Bounds, EntryKind, SpawnArea, SpawnEntry, SpawnHeight, Spawner},
};

use crate::{
    commands,
    dungeons::Dungeons,
    error::AuditError,
    finding::{Finding, Kind},
    groups,
    site::{CREATURE, Site, Walker, cell_count},
    words::{self, counted, listed, short, the_spawner},
};

const KINDS: [Kind; 7] =
    [Kind::NoRoom, Kind::Misplaced, Kind::WaterOnly, Kind::LandOnly, Kind::WrongFloor, Kind::ShutIn, Kind::NoWayIn];

/// The most cells that the bounds of one map's spawners may hold in all.
const MAX_CELLS: u64 = 2_000_000_000;

/// Progress is told after about so many cells.
const CELLS_PER_REPORT: u64 = 1 << 16;

pub(crate) struct SpawnerCheck<'a> {
    /// The spawners of one region share their bounds, which are then looked at once.
    groups: Vec<Vec<&'a Spawner>>,
    /// How many cells [`SpawnerCheck::run`] looks at.
    pub cells: u64,
}

/// Where some spawners of a dungeon, which share their bounds, put walkers.
pub(crate) struct Room {
    /// Their places in `WorldData::spawners`.
    pub spawners: Vec<usize>,
    /// The regions of their spawn positions. One where no step lands has none.
    pub regions: Vec<RegionId>,
}

/// A count of the spawn positions within a spawner's bounds.
#[derive(Default)]
struct Census {
    for_walkers: usize,
    shut_in: usize,
    /// The first of those that are shut in.
    example: Option<Position>,
    /// Whether a swimmer has a spawn position. It is reliable only if `for_walkers` is 0, or an entry cannot walk.
    has_water: bool,
    /// The regions of those for walkers, if they were asked for.
    regions: FxHashSet<RegionId>,
}

/// The parts of a spawner's boxes that are on the map.
fn boxes_on_map(site: &Site<'_>, spawner: &Spawner) -> Vec<(Area, std::ops::Range<i16>)> {
    let on_map = |bounds: &Bounds| Some((bounds.area.overlap(site.world.size().area())?, bounds.heights.clone()));
    spawner.bounds.iter().filter_map(on_map).collect()
}

/// A spawner with no entries may be given any.
fn may_make(spawner: &Spawner, is_meant: impl Fn(EntryKind) -> bool) -> bool {
    spawner.entries.is_empty() || spawner.entries.iter().any(|entry| is_meant(entry.kind))
}

fn sea_creatures(spawner: &Spawner) -> impl Iterator<Item = &SpawnEntry> {
    spawner.entries.iter().filter(|entry| entry.kind == EntryKind::Swimmer)
}

impl<'a> SpawnerCheck<'a> {
    pub fn new(site: &Site<'a>) -> Result<Self, AuditError> {
        let is_wanted = KINDS.into_iter().any(|kind| site.options.wants(kind));
        let judged = site.spawners().filter(|spawner| {
            is_wanted
                && site.holds(&spawner.map, spawner.position)
                && !matches!(spawner.area, SpawnArea::UnknownRegion(_))
                // Items are put on tables and in houses too, and need not get anywhere.
                && may_make(spawner, |kind| !matches!(kind, EntryKind::Item | EntryKind::Unknown))
        });
        let mut groups = groups::by_key(judged, |spawner| Arc::as_ptr(&spawner.bounds).addr());
        // Neighbours are then judged one after the other, while their sectors are in the cache.
        groups.sort_by_key(|group| (group[0].position.x / 64, group[0].position.y));
        let cells_of =
            |spawner: &Spawner| boxes_on_map(site, spawner).into_iter().map(|(area, _)| cell_count(area)).sum();
        let sizes: Vec<(u64, _)> = groups.iter().map(|group| (cells_of(group[0]), &group[0].source)).collect();
        let cells = sizes.iter().map(|&(size, _)| size).sum();
        match sizes.into_iter().max().filter(|_| cells > MAX_CELLS) {
            Some((_, largest)) => Err(AuditError::TooManyCells { cells, limit: MAX_CELLS, largest: largest.clone() }),
            None => Ok(Self { groups, cells }),
        }
    }

    /// The findings, and the rooms of the spawners that are in `dungeons`.
    pub fn run(
        &self,
        site: &Site<'_>,
        dungeons: Option<&Dungeons<'_>>,
        keeps_pockets: bool,
    ) -> Result<(Vec<Finding>, Vec<Room>), AuditError> {
        let is_in_dungeon = |it: &&&Spawner| dungeons.is_some_and(|all| all.at(&it.map, it.position).is_some());
        let judge_group = |walker: &mut Walker<'_>, group: &Vec<&Spawner>| {
            let needs_water = group.iter().any(|spawner| sea_creatures(spawner).next().is_some());
            let spawners: Vec<_> =
                group.iter().filter(is_in_dungeon).filter_map(|it| site.data.spawners.element_offset(it)).collect();
            let (census, mut findings) = (census(walker, group[0], needs_water, !spawners.is_empty())?, Vec::new());
            for finding in group.iter().flat_map(|spawner| judge(walker, spawner, &census)) {
                let finding = if keeps_pockets { finding } else { Finding { pocket: Vec::new(), ..finding } };
                site.admit(findings.push_mut(finding).pocket.len())?;
            }
            findings.shrink_to_fit();
            site.admit(census.regions.len())?;
            let room = Room { spawners, regions: census.regions.into_iter().collect() };
            Ok((findings, (census.for_walkers > 0 && !room.spawners.is_empty()).then_some(room)))
        };
        let all: Result<Vec<_>, AuditError> =
            self.groups.par_iter().map_init(|| Walker::new(site), judge_group).collect();
        let (findings, rooms): (Vec<_>, Vec<_>) = all?.into_iter().unzip();
        Ok((findings.into_iter().flatten().collect(), rooms.into_iter().flatten().collect()))
    }
}

/// Goes through the bounds a row at a time, so that a cell in two boxes counts once, with the lower of its positions.
fn census(
    walker: &mut Walker<'_>,
    spawner: &Spawner,
    needs_water: bool,
    needs_regions: bool,
) -> Result<Census, AuditError> {
    let (mut census, boxes) = (Census::default(), boxes_on_map(walker.site, spawner));
    let Some(whole) = boxes.iter().map(|&(area, _)| area).reduce(Area::joined) else { return Ok(census) };
    let mut lowest: Vec<Option<i16>> = vec![None; whole.first.x.abs_diff(whole.last.x) as usize + 1];
    let (world, mut unreported) = (walker.site.world, 0);
    let atlas = walker.site.atlas.as_deref().filter(|_| needs_regions);
    for y in whole.first.y..=whole.last.y {
        for (area, heights) in boxes.iter().filter(|(area, _)| (area.first.y..=area.last.y).contains(&y)) {
            for x in area.first.x..=area.last.x {
                let (column, lowest) = (walker.column(Cell::new(x, y)), &mut lowest[(x - whole.first.x) as usize]);
                let is_open = |&z: &i16| !spawner.is_kept_from(world, Position::new(x, y, z));
                let height = |abilities| spawner.height_on(column, abilities, heights).filter(is_open);
                if let Some(z) = height(Abilities::WALK) {
                    *lowest = Some(lowest.map_or(z, |other| other.min(z)));
                }
                if !census.has_water && (needs_water || census.for_walkers == 0) {
                    census.has_water = height(Abilities::SWIM).is_some();
                }
                unreported += 1;
            }
            if unreported >= CELLS_PER_REPORT {
                walker.site.advance(std::mem::take(&mut unreported))?;
            }
        }
        for position in lowest.iter_mut().zip(whole.first.x..).filter_map(|(z, x)| Some(Position::new(x, y, z.take()?)))
        {
            census.for_walkers += 1;
            census.regions.extend(atlas.and_then(|atlas| atlas.region_at(position)));
            if walker.is_shut_in(position) {
                census.shut_in += 1;
                census.example.get_or_insert(position);
            }
        }
    }
    walker.site.advance(unreported).map(|()| census)
}

fn judge(walker: &mut Walker<'_>, spawner: &Spawner, census: &Census) -> Vec<Finding> {
    let walks = may_make(spawner, |kind| !matches!(kind, EntryKind::Swimmer | EntryKind::Item | EntryKind::Unknown));
    let mut findings = Vec::new();
    match census {
        Census { for_walkers: 0, has_water: false, .. } => findings.push(nowhere(walker, spawner)),
        Census { for_walkers: 0, .. } => findings.extend(water_only(walker.site, spawner)),
        _ if walks => findings.extend(shut_in(walker, spawner, census).into_iter().chain(wrong_floor(walker, spawner))),
        _ => {}
    }
    if census.for_walkers > 0 && !census.has_water {
        findings.extend(land_only(walker.site, spawner));
    }
    findings.into_iter().map(|finding| Finding { bounds: spawner.bounds.clone(), ..finding }).collect()
}

fn about(site: &Site<'_>, kind: Kind, spawner: &Spawner, text: String) -> Finding {
    Finding::about(kind, site.map(), [(spawner.position, &spawner.source)], text)
}

/// `its range of 5`.
fn bounds_name(spawner: &Spawner) -> String {
    match (&spawner.area, &*spawner.bounds) {
        (SpawnArea::HomeRange(range), _) => format!("its range of {range}"),
        (SpawnArea::Region(name), _) => format!("its region {:?}", short(name)),
        (SpawnArea::SpawnBounds, [only]) => {
            let (bottom, top) = only.all_heights().into_inner();
            format!("its bounds, {} to {} at heights {bottom} to {top}", only.area.first, only.area.last)
        }
        _ => "its own cell".into(),
    }
}

fn nowhere(walker: &mut Walker<'_>, spawner: &Spawner) -> Finding {
    let (site, at) = (walker.site, spawner.position);
    let (kind, fate) =
        if walker.can_move(at, CREATURE) { (Kind::Misplaced, "can walk away") } else { (Kind::NoRoom, "cannot move") };
    let closed = spawner.is_kept_from(site.world, at).then(|| "in a house or a region that allows no spawns".into());
    let (subject, fault) = (the_spawner(spawner), words::fault_of_place(site, at).or(closed));
    let free_place = walker.nearest_free_place(at);
    let (text, remedy, command) = if spawner.area == SpawnArea::Location {
        let fault = fault.unwrap_or("in a place that the server does not spawn on".into());
        let text = format!("{subject} is {fault}. Its creatures are put there all the same, and {fate}.");
        (
            text,
            free_place.map(|to| words::move_to("the spawner", at, to)),
            free_place.and_then(|to| commands::move_spawner(spawner, to)),
        )
    } else {
        let text = format!(
            "{subject} has no place to spawn in {}. Its creatures are put on the spawner itself, and {fate}.",
            bounds_name(spawner)
        );
        (
            text,
            free_place.map(|to| format!("Make the bounds take in a place that is free; the nearest is {to}.")),
            free_place.and_then(|to| commands::reach_to(spawner, to)),
        )
    };
    about(site, kind, spawner, text).with_remedy(remedy).with_commands(command)
}

fn water_only(site: &Site<'_>, spawner: &Spawner) -> Option<Finding> {
    let sinks =
        |it: &&SpawnEntry| it.kind == EntryKind::Walker || (it.kind == EntryKind::Unsure && !site.is_swimmer(&it.name));
    let mut sinkers = spawner.entries.iter().filter(sinks).peekable();
    let (what, remedy) = match sinkers.peek()?.kind {
        EntryKind::Walker => ("cannot swim", "Move the spawner to land."),
        _ => ("is not known to swim", "Move the spawner to land, or name them among the shard's swimmers."),
    };
    let (sinkers, bounds) = (listed(sinkers.map(|entry| short(&entry.name))), bounds_name(spawner));
    let text = format!("A spawner has only water in {bounds}, and makes what {what}: {sinkers}.");
    Some(about(site, Kind::WaterOnly, spawner, text).with_remedy(remedy.to_owned()))
}

fn land_only(site: &Site<'_>, spawner: &Spawner) -> Option<Finding> {
    sea_creatures(spawner).next()?;
    let (names, bounds) = (listed(sea_creatures(spawner).map(|entry| short(&entry.name))), bounds_name(spawner));
    let text = format!("A spawner has no water in {bounds}, and makes what cannot walk: {names}.");
    Some(about(site, Kind::LandOnly, spawner, text).with_remedy("Move the spawner to the water.".to_owned()))
}

fn wrong_floor(walker: &mut Walker<'_>, spawner: &Spawner) -> Option<Finding> {
    let (site, at) = (walker.site, spawner.position);
    let (column, boxes) = (walker.column(at.cell()), spawner.bounds.iter().filter(|it| it.area.contains(at.cell())));
    let z = boxes.filter_map(|it| spawner.height_on(column, Abilities::WALK, &it.heights)).min()?;
    let is_below = spawner.height != SpawnHeight::Any && i32::from(at.z) - i32::from(z) >= BODY_HEIGHT;
    if !is_below
        || spawn::heights(column, Abilities::WALK).all(|floor| floor != at.z)
        || spawner.is_kept_from(site.world, at)
    {
        return None;
    }
    let (subject, bounds) = (the_spawner(spawner), bounds_name(spawner));
    let text =
        format!("{subject} is on the floor at height {}, but within {bounds} it puts creatures below, at {z}.", at.z);
    let heights = at.z..at.z.saturating_add(BODY_HEIGHT as i16);
    let remedy = format!("Give it bounds with the heights {} to {}, or move it down.", heights.start, heights.end);
    let command = match &*spawner.bounds {
        [only] => commands::set_bounds(spawner, &Bounds { area: only.area, heights }),
        _ => None,
    };
    Some(about(site, Kind::WrongFloor, spawner, text).with_remedy(remedy).with_commands(command))
}

fn shut_in(walker: &mut Walker<'_>, spawner: &Spawner, census: &Census) -> Option<Finding> {
    let &Census { for_walkers, shut_in, example, .. } = census;
    let is_too_many = shut_in as f64 * 100.0 >= for_walkers as f64 * walker.site.options.shut_in_percent;
    let example = example.filter(|_| is_too_many)?;
    let pocket = walker.pocket(example).unwrap_or_default();
    let (subject, size) = (the_spawner(spawner), counted(pocket.len(), "position"));
    let (text, remedy, command) = if spawner.area == SpawnArea::Location {
        let free_place = walker.nearest_free_place(example);
        let remedy = free_place.map(|to| words::move_to("the spawner", example, to));
        (
            format!("{subject} is shut in, in a pocket of {size}."),
            remedy,
            free_place.and_then(|to| commands::move_spawner(spawner, to)),
        )
    } else {
        let (percent, bounds) = (shut_in * 100 / for_walkers, bounds_name(spawner));
        let text = format!(
            "{subject} has {shut_in} of its {for_walkers} spawn positions ({percent}%) shut in, within {bounds}. \
             One is {example}, in a pocket of {size}."
        );
        (text, Some("Open a way out, or shrink the bounds to leave those places out.".to_owned()), None)
    };
    let (finding, weight) = (about(walker.site, Kind::ShutIn, spawner, text), (shut_in * 1000 / for_walkers) as u64);
    Some(Finding { look_at: Some(example), pocket, weight, ..finding.with_remedy(remedy).with_commands(command) })
}
