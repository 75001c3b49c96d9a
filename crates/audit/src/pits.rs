//! Places that a player can step into and never leave.

use std::{
    collections::hash_map::Entry,
    sync::atomic::{AtomicUsize, Ordering},
};

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use swb_rules::step::resting_heights;
use swb_shard::{Area, Cell, Position, world_data::ThingSource};

use crate::{
    error::AuditError,
    finding::{Finding, Kind},
    open_ground::{SIDE, square_at},
    site::{CREATURE, PLAYER, Site, Walker},
    words::counted,
};

const MAX_LANDINGS: usize = 200_000;
const MAX_POSITIONS: usize = 4_000_000;

/// A landing that is shut in, and one position outside from which a player steps to it.
#[derive(Clone, Copy)]
struct WayIn {
    from: Position,
    landing: Position,
}

fn area(site: &Site<'_>) -> Option<Area> {
    let map = site.world.size().area();
    map.overlap(site.options.area.unwrap_or(map)).filter(|_| site.options.wants(Kind::Pit))
}

pub(crate) fn cell_count(area: Area) -> u64 {
    u64::from(area.first.x.abs_diff(area.last.x) + 1) * u64::from(area.first.y.abs_diff(area.last.y) + 1)
}

/// How many cells [`check`] looks at.
pub(crate) fn cells(site: &Site<'_>) -> u64 {
    area(site).map_or(0, cell_count)
}

pub(crate) fn check(site: &Site<'_>) -> Result<Vec<Finding>, AuditError> {
    let Some(area) = area(site) else { return Ok(Vec::new()) };
    let corners = |first: i32, last: i32| (first - first % SIDE as i32..=last).step_by(SIDE);
    let found = AtomicUsize::new(0);
    // Client files keep their blocks column by column, so a column of squares is one stretch of each file.
    let in_column = |x: i32| {
        let (mut walker, mut ways) = (Walker::new(site), Vec::new());
        for corner in corners(area.first.y, area.last.y).map(|y| Cell::new(x, y)) {
            let before = ways.len();
            for cell in walker.unproven_cells(corner).filter(|&cell| area.contains(cell)) {
                add_ways_in(&mut walker, cell, &mut ways);
            }
            let new = ways.len() - before;
            if found.fetch_add(new, Ordering::Relaxed) + new > MAX_LANDINGS {
                return Err(AuditError::TooMuchFound { limit: MAX_LANDINGS, unit: "ways into pits" });
            }
            site.advance(square_at(corner).overlap(area).map_or(0, cell_count))?;
        }
        Ok(ways)
    };
    let columns: Vec<i32> = corners(area.first.x, area.last.x).collect();
    let ways: Vec<Vec<WayIn>> = columns.into_par_iter().with_max_len(1).map(in_column).collect::<Result<_, _>>()?;
    Ok(gather(site, &ways.concat())?.into_iter().map(|(ways, pocket)| finding(site, &ways, pocket)).collect())
}

fn add_ways_in(walker: &mut Walker<'_>, cell: Cell, ways: &mut Vec<WayIn>) {
    let abilities = PLAYER.abilities_on(walker.site.world.map());
    let mut landings: Vec<_> = resting_heights(walker.column(cell), abilities).map(|z| cell.at(z)).collect();
    landings.sort_unstable();
    landings.dedup();
    landings.retain(|&landing| walker.is_shut_in(landing) && !walker.site.fires(landing));
    if landings.is_empty() {
        return;
    }
    let steps = walker.steps_onto(cell);
    for landing in landings {
        let from_outside = steps.iter().find(|&&(from, z)| z == landing.z && !walker.is_shut_in(from));
        ways.extend(from_outside.map(|&(from, _)| WayIn { from, landing }));
    }
}

/// A pit's ways in, and all its positions.
type Pit = (Vec<WayIn>, Vec<Position>);

/// Ways in belong to one pit if some position can be reached from both.
fn gather(site: &Site<'_>, ways: &[WayIn]) -> Result<Vec<Pit>, AuditError> {
    let (mut walker, mut sets) = (Walker::new(site), UnionFind::new(ways.len()));
    // Each position, with the first way in that leads to it.
    let mut owners: FxHashMap<Position, usize> = FxHashMap::default();
    for (number, way) in ways.iter().enumerate() {
        let mut waiting = vec![way.landing];
        while let Some(position) = waiting.pop() {
            match owners.entry(position) {
                Entry::Occupied(owner) => _ = sets.union(number, *owner.get()),
                Entry::Vacant(unowned) => {
                    unowned.insert(number);
                    waiting.extend(walker.landings(position, CREATURE));
                }
            }
        }
        if owners.len() > MAX_POSITIONS {
            return Err(AuditError::TooMuchFound { limit: MAX_POSITIONS, unit: "positions in pits" });
        }
    }
    let mut pits = vec![Pit::default(); ways.len()];
    for (number, &way) in ways.iter().enumerate() {
        pits[sets.find_mut(number)].0.push(way);
    }
    for (position, owner) in owners {
        pits[sets.find_mut(owner)].1.push(position);
    }
    pits.retain(|(ways, _)| !ways.is_empty());
    Ok(pits)
}

fn finding(site: &Site<'_>, ways: &[WayIn], mut pocket: Vec<Position>) -> Finding {
    pocket.sort_unstable();
    let WayIn { from, landing } = *ways.iter().min_by_key(|way| way.landing).unwrap_or(&ways[0]);
    let others = match ways.len() - 1 {
        0 => String::new(),
        more => format!(" It has {} in.", counted(more, "more way")),
    };
    let positions = counted(pocket.len(), "position");
    let text =
        format!("A player can step from {from} to {landing}, into a pocket of {positions} with no way out.{others}");
    let remedy = "Block the ways in, or add a step or a teleporter that leads out.".to_owned();
    let landings = ways.iter().map(|way| way.landing).collect();
    let sources = decoration_round(site, &pocket);
    Finding { sources, pocket, ..Finding::at(Kind::Pit, site.map(), landings, text).with_remedy(remedy) }
}

/// The solid decoration on and beside some positions, which may be what shuts them in.
fn decoration_round(site: &Site<'_>, pocket: &[Position]) -> Vec<ThingSource> {
    const MOST_NAMED: usize = 32;
    let mut cells: Vec<Cell> = pocket.iter().flat_map(|position| Area::around(position.cell(), 1).cells()).collect();
    cells.sort_unstable();
    cells.dedup();
    let decoration = cells.into_iter().flat_map(|cell| site.data.decoration_at(site.world, cell));
    let solid = decoration.filter(|it| it.item.tile(site.world.tiles()).is_solid());
    let mut sources: Vec<_> = solid.map(|it| it.source.clone()).take(MOST_NAMED).collect();
    sources.sort();
    sources
}
