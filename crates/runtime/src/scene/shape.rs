//! A design, with the cells that it covers or touches.

use std::sync::Arc;

use swb_rules::{Area, Cell, Design};

use crate::owner::Owner;

pub(crate) struct Shape {
    pub owner: Owner,
    pub design: Arc<Design>,
    /// Relative to the multi. They overlap, and there are few however far apart the parts are.
    pub(super) reach: Vec<Area>,
}

impl Shape {
    pub(super) fn new(design: Arc<Design>) -> Arc<Self> {
        let mut runs: Vec<Area> = Vec::new();
        for part in design.parts() {
            let cell = Cell::new(part.dx.into(), part.dy.into());
            match runs.last_mut() {
                // A gap of two cells is touched from either side.
                Some(run) if run.last.y == cell.y && cell.x - run.last.x <= 3 => run.last = cell,
                _ => runs.push(Area::around(cell, 0)),
            }
        }
        runs.dedup_by(|run, above| {
            let is_stacked = (run.first.x, run.last.x, run.first.y) == (above.first.x, above.last.x, above.last.y + 1);
            if is_stacked {
                above.last = run.last;
            }
            is_stacked
        });
        Arc::new(Self { owner: Owner::new(), design, reach: runs.into_iter().map(|run| run.widened(1)).collect() })
    }
}
