//! Takes the steps onto some positions out of a survey, for an [`Atlas`](crate::Atlas).

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use swb_format::{ChunkPos, SIDE};
use swb_rules::{Area, Direction, MapSize, Position};

use super::survey::{GraphError, Survey, Surveyor};

/// Progress is told once for so many sectors of a row.
const SECTORS_PER_REPORT: u16 = 32;

/// Hears of an area of the map that has been read, and may end the work.
pub(super) type OnProgress<'a> = &'a (dyn Fn(Area) -> ControlFlow<()> + Sync);

/// For each sector, the stops that a step from it could land on.
pub(super) struct Stops {
    size: MapSize,
    by_sector: FxHashMap<ChunkPos, Vec<Position>>,
}

impl Stops {
    pub fn new(size: MapSize, stops: &[Position]) -> Self {
        let mut by_sector: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &stop in stops {
            for sector in ChunkPos::within(size, Area::around(stop.cell(), 1)) {
                by_sector.entry(sector).or_default().push(stop);
            }
        }
        for stops in by_sector.values_mut() {
            stops.sort_unstable();
        }
        Self { size, by_sector }
    }
}

pub(super) struct StopSurveyor<'a, S> {
    pub inner: S,
    pub stops: &'a Stops,
    pub progress: OnProgress<'a>,
}

impl<S: Surveyor> Surveyor for StopSurveyor<'_, S> {
    fn read(&mut self, sector: ChunkPos, survey: &mut Survey) -> Result<(), GraphError> {
        if sector.x.is_multiple_of(SECTORS_PER_REPORT) {
            let Area { first, last } = sector.area();
            let run = Area { first, last: last.offset(i32::from(SECTORS_PER_REPORT - 1) * SIDE as i32, 0) };
            if run.overlap(self.stops.size.area()).is_some_and(|run| (self.progress)(run).is_break()) {
                return Err(GraphError::Cancelled);
            }
        }
        self.inner.read(sector, survey)?;
        if let Some(stops) = self.stops.by_sector.get(&sector) {
            remove_steps(sector, stops, survey);
        }
        Ok(())
    }
}

/// The corner rule has been applied already, so a stop closes no diagonal beside it.
fn remove_steps(sector: ChunkPos, stops: &[Position], survey: &mut Survey) {
    let is_stop = |cell: usize, z: i16| stops.binary_search(&Survey::cell_of(sector, cell).at(z)).is_ok();
    let Survey { choices, steps, .. } = survey;
    choices.retain(|step| {
        let is_removed = is_stop(Survey::neighbour(step.cell, step.direction), step.z);
        steps[step.position].0 &= !(u8::from(is_removed) << step.direction.index());
        !is_removed
    });
    // A step onto a cell with one height is not among the choices.
    for stop in stops {
        let cell = Survey::number_of(sector, stop.cell());
        if survey.heights[survey.range(cell)] != [stop.z] {
            continue;
        }
        for way in Direction::ALL {
            let from = stop.cell().neighbour(way.opposite());
            if sector.area().contains(from) {
                let positions = survey.range(Survey::number_of(sector, from));
                survey.steps[positions].iter_mut().for_each(|steps| steps.0 &= !(1 << way.index()));
            }
        }
    }
}
