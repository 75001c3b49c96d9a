//! Spawners with nowhere to put their creatures, or with places that the creatures cannot leave.

use std::sync::Arc;

use rayon::prelude::*;
use swb_rules::spawn;
use swb_shard::{
    Abilities, Area, Cell, Position,
    world_data::{Bounds, SpawnArea, Spawner},
};

use crate::{
    error::AuditError,
    finding::{Finding, Kind},
    groups,
    pits::cell_count,
    site::{CREATURE, Site, Walker},
    words::{self, counted, listed, short, the_spawner},
};

const KINDS: [Kind; 4] = [Kind::NoRoom, Kind::Misplaced, Kind::WaterOnly, Kind::ShutIn];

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

/// A count of the spawn positions within a spawner's bounds.
#[derive(Default)]
struct Census {
    for_walkers: usize,
    shut_in: usize,
    /// The first of those that are shut in.
    example: Option<Position>,
    /// Whether a swimmer has a spawn position. It is reliable only if `for_walkers` is 0.
    has_water: bool,
}

/// The parts of a spawner's boxes that are on the map.
fn boxes_on_map(site: &Site<'_>, spawner: &Spawner) -> Vec<(Area, std::ops::Range<i16>)> {
    let on_map = |bounds: &Bounds| Some((bounds.area.overlap(site.world.size().area())?, bounds.heights.clone()));
    spawner.bounds.iter().filter_map(on_map).collect()
}

impl<'a> SpawnerCheck<'a> {
    pub fn new(site: &Site<'a>) -> Result<Self, AuditError> {
        let is_wanted = KINDS.into_iter().any(|kind| site.options.wants(kind));
        let judged = site.spawners().filter(|spawner| {
            is_wanted
                && site.holds(&spawner.map, spawner.position)
                && !matches!(spawner.area, SpawnArea::UnknownRegion(_))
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

    pub fn run(&self, site: &Site<'_>) -> Result<Vec<Finding>, AuditError> {
        let judge_group = |walker: &mut Walker<'_>, group: &Vec<&Spawner>| {
            let census = census(walker, group[0])?;
            group.iter().filter_map(|spawner| judge(walker, spawner, &census)).map(|it| site.admit(it)).collect()
        };
        let findings: Result<Vec<Vec<_>>, _> =
            self.groups.par_iter().map_init(|| Walker::new(site), judge_group).collect();
        findings.map(|findings| findings.into_iter().flatten().collect())
    }
}

/// Goes through the bounds a row at a time, so that a cell in two boxes counts once, with the lower of its positions.
fn census(walker: &mut Walker<'_>, spawner: &Spawner) -> Result<Census, AuditError> {
    let (mut census, boxes) = (Census::default(), boxes_on_map(walker.site, spawner));
    let Some(whole) = boxes.iter().map(|&(area, _)| area).reduce(Area::joined) else { return Ok(census) };
    let mut lowest: Vec<Option<i16>> = vec![None; whole.first.x.abs_diff(whole.last.x) as usize + 1];
    let mut unreported = 0;
    for y in whole.first.y..=whole.last.y {
        for (area, heights) in boxes.iter().filter(|(area, _)| (area.first.y..=area.last.y).contains(&y)) {
            for x in area.first.x..=area.last.x {
                let (column, lowest) = (walker.column(Cell::new(x, y)), &mut lowest[(x - whole.first.x) as usize]);
                if let Some(z) = spawn::height(column, Abilities::WALK, heights.clone()) {
                    *lowest = Some(lowest.map_or(z, |other| other.min(z)));
                } else if !census.has_water && census.for_walkers == 0 {
                    census.has_water = spawn::height(column, Abilities::SWIM, heights.clone()).is_some();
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
            if walker.is_shut_in(position) {
                census.shut_in += 1;
                census.example.get_or_insert(position);
            }
        }
    }
    walker.site.advance(unreported).map(|()| census)
}

fn judge(walker: &mut Walker<'_>, spawner: &Spawner, census: &Census) -> Option<Finding> {
    let finding = match census {
        Census { for_walkers: 0, has_water: false, .. } => Some(nowhere(walker, spawner)),
        Census { for_walkers: 0, .. } => water_only(walker.site, spawner),
        _ => shut_in(walker, spawner, census),
    };
    finding.map(|finding| Finding { bounds: spawner.bounds.clone(), ..finding })
}

fn about(site: &Site<'_>, kind: Kind, spawner: &Spawner, text: String) -> Finding {
    Finding::about(kind, site.map(), [(spawner.position, &spawner.source)], text)
}

/// `its range of 5`.
fn bounds_name(spawner: &Spawner) -> String {
    match (&spawner.area, &*spawner.bounds) {
        (SpawnArea::HomeRange(range), _) => format!("its range of {range}"),
        (SpawnArea::Region(name), _) => format!("its region {:?}", short(name)),
        (SpawnArea::SpawnBounds, [Bounds { area, heights, .. }]) => {
            let top = heights.end.saturating_sub(1).max(heights.start);
            format!("its bounds, {} to {} at heights {} to {top}", area.first, area.last, heights.start)
        }
        _ => "its own cell".into(),
    }
}

fn nowhere(walker: &mut Walker<'_>, spawner: &Spawner) -> Finding {
    let (site, at) = (walker.site, spawner.position);
    let (kind, fate) =
        if walker.can_move(at, CREATURE) { (Kind::Misplaced, "can walk away") } else { (Kind::NoRoom, "cannot move") };
    let (subject, fault) = (the_spawner(spawner), words::fault_of_place(site, at));
    let free_place = walker.nearest_free_place(at);
    let (text, remedy) = if spawner.area == SpawnArea::Location {
        let fault = fault.unwrap_or("in a place that the server does not spawn on".into());
        let text = format!("{subject} is {fault}. Its creatures are put there all the same, and {fate}.");
        (text, free_place.map(|to| words::move_to("the spawner", at, to)))
    } else {
        let text = format!(
            "{subject} has no place to spawn in {}. Its creatures are put on the spawner itself, and {fate}.",
            bounds_name(spawner)
        );
        (text, free_place.map(|to| format!("Make the bounds take in a place that is free; the nearest is {to}.")))
    };
    about(site, kind, spawner, text).with_remedy(remedy)
}

fn water_only(site: &Site<'_>, spawner: &Spawner) -> Option<Finding> {
    let mut sinkers = spawner.entries.iter().filter(|entry| !site.is_swimmer(entry)).peekable();
    sinkers.peek()?;
    let (sinkers, bounds) = (listed(sinkers.map(|entry| short(entry))), bounds_name(spawner));
    let text = format!("A spawner has only water in {bounds}, and makes what is not known to swim: {sinkers}.");
    let remedy = "Move the spawner to land, or name them among the shard's swimmers.".to_owned();
    Some(about(site, Kind::WaterOnly, spawner, text).with_remedy(remedy))
}

fn shut_in(walker: &mut Walker<'_>, spawner: &Spawner, census: &Census) -> Option<Finding> {
    let &Census { for_walkers, shut_in, example, .. } = census;
    let is_too_many = shut_in as f64 * 100.0 >= for_walkers as f64 * walker.site.options.shut_in_percent;
    let example = example.filter(|_| is_too_many)?;
    let pocket = walker.pocket(example).unwrap_or_default();
    let (subject, size) = (the_spawner(spawner), counted(pocket.len(), "position"));
    let (text, remedy) = if spawner.area == SpawnArea::Location {
        let remedy = walker.nearest_free_place(example).map(|to| words::move_to("the spawner", example, to));
        (format!("{subject} is shut in, in a pocket of {size}."), remedy)
    } else {
        let (percent, bounds) = (shut_in * 100 / for_walkers, bounds_name(spawner));
        let text = format!(
            "{subject} has {shut_in} of its {for_walkers} spawn positions ({percent}%) shut in, within {bounds}. \
             One is {example}, in a pocket of {size}."
        );
        (text, Some("Open a way out, or shrink the bounds to leave those places out.".to_owned()))
    };
    let (finding, weight) = (about(walker.site, Kind::ShutIn, spawner, text), (shut_in * 1000 / for_walkers) as u64);
    Some(Finding { look_at: Some(example), pocket, weight, ..finding.with_remedy(remedy) })
}
