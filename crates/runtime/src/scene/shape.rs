//! A design, with the cells that it covers or touches.

use std::sync::Arc;

use swb_rules::{Area, Cell, Design, Part};

use crate::owner::Owner;

pub(crate) struct Shape {
    pub owner: Owner,
    design: Arc<Design>,
    /// `None` for a design whose parts are too far apart.
    index: Option<Index>,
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
        Arc::new(Self {
            owner: Owner::new(),
            index: Index::new(&design),
            design,
            reach: runs.into_iter().map(|run| run.widened(1)).collect(),
        })
    }

    #[inline]
    pub(super) fn parts_at(&self, offset: Cell) -> &[Part] {
        let Some(index) = &self.index else { return self.design.parts_at(offset.x, offset.y) };
        index.number(offset).map_or(&[], |cell| &self.design.parts()[index.starts[cell]..index.starts[cell + 1]])
    }
}

/// Where each cell's parts start among a design's, row by row.
struct Index {
    bounds: Area,
    width: usize,
    starts: Vec<usize>,
}

impl Index {
    const MAX_CELLS_A_PART: usize = 8;

    fn new(design: &Design) -> Option<Self> {
        let cells = design.parts().iter().map(|part| Cell::new(part.dx.into(), part.dy.into()));
        let bounds = cells.clone().map(|cell| Area::around(cell, 0)).reduce(Area::joined)?;
        let mut index = Self { bounds, width: (bounds.last.x - bounds.first.x) as usize + 1, starts: Vec::new() };
        let last = index.number(bounds.last).filter(|last| last / Self::MAX_CELLS_A_PART < cells.len())?;
        for (number, cell) in cells.enumerate() {
            index.starts.resize(index.number(cell)? + 1, number);
        }
        index.starts.resize(last + 2, design.parts().len());
        Some(index)
    }

    #[inline]
    fn number(&self, cell: Cell) -> Option<usize> {
        let first = self.bounds.first;
        self.bounds.contains(cell).then(|| (cell.y - first.y) as usize * self.width + (cell.x - first.x) as usize)
    }
}
