//! What the checks need to know of a map besides its chart. It is gathered while the map is open, before it is known
//! which of it will matter.

use rustc_hash::FxHashMap;
use swb_shard::{Cell, Position};

use super::{
    chart::{Chart, Step},
    limits,
    network::Node,
};
use crate::{
    error::AuditError,
    finding::Kind,
    rows,
    site::{PLAYER, Walker},
    spawners::Room,
    words,
};

pub(super) struct Evidence {
    /// The destinations that are no places to stand, or that give no step.
    pub odd_landings: FxHashMap<Position, OddLanding>,
    /// For each landing that is shut in, one step to it from a standing position that is not.
    pub small_pits: Vec<Step>,
    pub gaps: Vec<Gap>,
    /// Where the spawners of dungeons put walkers.
    pub rooms: Vec<Room>,
    /// Each piece of solid decoration, as its cell and its place in `WorldData::decoration`, in order.
    furniture: Vec<(Cell, u32)>,
}

pub(super) struct OddLanding {
    pub has_step: bool,
    /// What is wrong with standing there, to follow "is".
    pub fault: Option<String>,
    /// Where to move it to, if it has no step.
    pub free_place: Option<Position>,
}

/// A landing between two teleporters of a row, with a node from which a step lands there.
pub(super) struct Gap {
    pub landing: Position,
    pub from: Node,
    /// Their places in `WorldData::teleporters`.
    pub between: [usize; 2],
}

impl Evidence {
    pub fn new(walker: &mut Walker<'_>, chart: &Chart, rooms: Vec<Room>) -> Result<Self, AuditError> {
        let (site, (odd_landings, small_pits, gaps, furniture)) = (walker.site, Default::default());
        let mut evidence = Self { odd_landings, small_pits, gaps, rooms, furniture };
        if site.options.wants(Kind::BadLanding) {
            evidence.note_landings(walker, chart)?;
        }
        if site.options.wants(Kind::Pit) {
            evidence.small_pits = small_pits_of(walker, chart)?;
            let here = site.data.decoration.iter().zip(0..).filter(|(it, _)| it.map == chart.map);
            let solid = here.filter(|(it, _)| it.item.tile(site.world.tiles()).is_solid());
            evidence.furniture = solid.map(|(it, number)| (it.item.position.cell(), number)).collect();
            evidence.furniture.sort_unstable();
        }
        if site.options.wants(Kind::RowGap) {
            for (cell, between) in rows::gaps(site) {
                site.advance(0)?;
                let mut steps = chart.steps_onto(walker, cell);
                steps.retain(|&(_, z)| between.iter().all(|it| rows::share_floor(it.position.z, z)));
                steps.sort_unstable();
                steps.dedup();
                let between = between.map(|it| site.data.teleporters.element_offset(it).unwrap_or_default());
                evidence.gaps.extend(steps.into_iter().map(|(from, z)| Gap { landing: cell.at(z), from, between }));
                limits::MOVES.check(evidence.gaps.len() as u64)?;
            }
        }
        Ok(evidence)
    }

    /// The solid decoration on a cell, by its places in `WorldData::decoration`.
    pub fn furniture_on(&self, cell: Cell) -> impl Iterator<Item = usize> {
        let onward = &self.furniture[self.furniture.partition_point(|it| it.0 < cell)..];
        onward.iter().take_while(move |it| it.0 == cell).map(|it| it.1 as usize)
    }

    fn note_landings(&mut self, walker: &mut Walker<'_>, chart: &Chart) -> Result<(), AuditError> {
        let site = walker.site;
        for at in site.destinations().into_iter().filter(|&at| site.options.covers(at)) {
            site.advance(0)?;
            let has_step = walker.can_move(at, PLAYER);
            if !has_step || chart.atlas.region_at(at).is_none() {
                let free_place = if has_step { None } else { walker.nearest_free_place(at) };
                self.odd_landings
                    .insert(at, OddLanding { has_step, fault: words::fault_of_place(site, at), free_place });
            }
        }
        Ok(())
    }
}

fn small_pits_of(walker: &mut Walker<'_>, chart: &Chart) -> Result<Vec<Step>, AuditError> {
    let site = walker.site;
    // The positions of a region can reach one another, so one of them answers for all.
    let mut is_shut_in: FxHashMap<Node, bool> = FxHashMap::default();
    let mut judge = |node| *is_shut_in.entry(node).or_insert_with(|| walker.is_shut_in(chart.place_of(node)));
    let mut links = Vec::new();
    for (from, to) in chart.atlas.links() {
        site.advance(0)?;
        let link = (chart.node(from), chart.node(to));
        links.extend((judge(link.1) && !judge(link.0)).then_some(link));
    }
    let mut steps: FxHashMap<Position, Step> = FxHashMap::default();
    chart.for_each_step(&|from, to| links.binary_search(&(from, to)).is_ok(), &mut |step| {
        let ((from, _), (landing, _)) = (step.from, step.to);
        let is_wanted = site.options.covers(landing) && steps.len() as u64 <= limits::LANDINGS.most;
        if is_wanted && !steps.contains_key(&landing) && walker.standing(from.cell()).contains(&from) {
            steps.insert(landing, step);
        }
    });
    limits::LANDINGS.check(steps.len() as u64)?;
    Ok(steps.into_values().collect())
}
