//! Gathers the charts of the maps, and then runs the checks on all of them together.

use std::{collections::HashSet, sync::Arc};

use swb_route::{Atlas, GraphError};
use swb_shard::{MapDefinition, MapId, world_data::WorldData};

use super::{
    chart::Chart, entrances, evidence::Evidence, home, journeys::Journeys, limits, network::Node, traps::Traps,
};
use crate::{
    error::AuditError,
    finding::{Finding, Kind, Place},
    options::Options,
    site::{Site, Walker, cell_count},
    spawners::Room,
};

#[derive(Default)]
pub(crate) struct Travel {
    charts: Vec<Chart>,
    /// For each chart, unless its map is only passed through and not judged.
    evidence: Vec<Option<Evidence>>,
}

impl Travel {
    /// The kinds that it finds.
    pub const KINDS: [Kind; 4] = [Kind::BadLanding, Kind::Pit, Kind::NoWayIn, Kind::RowGap];

    /// Makes the atlas of the next map, within what is left of the limits.
    pub fn survey(&self, site: &Site<'_>) -> Result<Arc<Atlas>, AuditError> {
        let sizes = self.charts.iter().map(|chart| chart.size).chain([site.world.size()]);
        limits::CELLS.check(sizes.map(|size| cell_count(size.area())).sum())?;
        home::check_regions(site.data, site.world.map(), site.world.size().area())?;
        let used: usize = self.charts.iter().map(|chart| chart.atlas.bytes()).sum();
        site.survey((limits::BYTES.most as usize).saturating_sub(used)).map_err(|error| match error {
            GraphError::TooLarge(_) => limits::BYTES.error(),
            GraphError::Cancelled => AuditError::Cancelled,
            cause => AuditError::Graph { map: site.world.map(), cause },
        })
    }

    /// Adds a map. It is judged if its `rooms` are given, and otherwise only passed through.
    pub fn add(&mut self, site: &Site<'_>, atlas: Arc<Atlas>, rooms: Option<Vec<Room>>) -> Result<(), AuditError> {
        let first = Node(self.charts.last().map_or(Node::OF_NO_MAP, |chart| chart.nodes().end));
        let mut walker = Walker::new(site);
        let chart = Chart::new(&mut walker, atlas, first)?;
        limits::MOVES.check(self.charts.iter().chain([&chart]).map(|chart| chart.firings.len() as u64).sum())?;
        self.evidence.push(rooms.map(|rooms| Evidence::new(&mut walker, &chart, rooms)).transpose()?);
        self.charts.push(chart);
        Ok(())
    }

    /// Takes out a map whose files have turned out to be unsound, if it was added.
    pub fn forget_last(&mut self, map: MapId) {
        if self.charts.pop_if(|chart| chart.map == map).is_some() {
            self.evidence.pop();
        }
    }

    /// The findings, and those of the `accepted` places that are still ways into a trap.
    pub fn judge(
        &self,
        data: &WorldData,
        maps: &[MapDefinition],
        options: &Options,
        accepted: &HashSet<(Kind, Place)>,
    ) -> Result<(Vec<Finding>, Vec<Place>), AuditError> {
        let journeys = Journeys::new(data, &self.charts, maps)?;
        let with_evidence = self.charts.iter().zip(&self.evidence);
        let judged: Vec<_> = with_evidence.filter_map(|(chart, evidence)| Some((chart, evidence.as_ref()?))).collect();
        let traps = Traps::new(&journeys, options);
        let mut findings = traps.findings(&judged)?;
        if options.wants(Kind::NoWayIn) {
            findings.extend(entrances::no_way_in(&journeys, options, &judged)?);
        }
        findings
            .extend(judged.iter().flat_map(|(chart, evidence)| entrances::row_gaps(&journeys, chart.map, evidence)));
        Ok((findings, traps.still_ways_in(accepted)))
    }
}
