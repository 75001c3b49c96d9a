//! A design, prepared for placing: its parts by cell, and the cells that it covers or touches.

use std::{fmt, sync::Arc};

use swb_rules::{Area, Cell, Design, Origin, Part, Position, Tile, TileTable};

use crate::cache_id::CacheId;

/// The parts of a customised house, prepared once so that a [`Multi`](crate::Multi) can name them cheaply.
///
/// Clones share the parts, and only clones are equal. So keep one for as long as the house keeps its design, and make
/// another when it is redesigned.
#[derive(Clone)]
pub struct CustomDesign(Arc<Prepared>);

struct Prepared {
    design: Arc<Design>,
    /// `None` for a design whose parts are too far apart.
    index: Option<Index>,
    reach: Vec<Area>,
    footprint: Area,
    /// The least and the greatest `dz` of a part.
    rises: [i16; 2],
    tallest_stack: usize,
}

/// A design, with the id under which queries cache the answers that all its placements share.
#[derive(Clone)]
pub(crate) struct Shape {
    pub id: CacheId,
    pub(super) design: CustomDesign,
}

impl Shape {
    pub(super) fn new(design: CustomDesign) -> Self {
        Self { id: CacheId::new(), design }
    }
}

impl CustomDesign {
    /// Prepares a design. It can be used in any scene.
    pub fn new(design: impl Into<Arc<Design>>) -> Self {
        let design = design.into();
        let stacks = design.parts().chunk_by(|a, b| (a.dx, a.dy) == (b.dx, b.dy));
        let tallest_stack = stacks.map(<[Part]>::len).max().unwrap_or(1);
        let rises = design.parts().iter().fold([0, 0], |[low, high], part| [part.dz.min(low), part.dz.max(high)]);
        let (index, reach, footprint) = (Index::new(&design), reach_of(&design), design.footprint());
        Self(Arc::new(Prepared { design, index, reach, footprint, rises, tallest_stack }))
    }

    /// Its [footprint](Design::footprint) on the map, when the multi is on the cell `origin`.
    #[inline]
    pub(super) fn footprint(&self, origin: Cell) -> Area {
        let Area { first, last } = self.0.footprint;
        Area { first: first.offset(origin.x, origin.y), last: last.offset(origin.x, origin.y) }
    }

    /// Whether the height of some part wraps round, in a multi at height `z`.
    pub(super) fn wraps_at(&self, z: i16) -> bool {
        self.0.rises.iter().any(|&dz| i8::try_from(i32::from(z) + i32::from(dz)).is_err())
    }

    /// Areas that together are the cells that it covers or touches, relative to the multi. They may overlap.
    pub(super) fn reach(&self) -> &[Area] {
        &self.0.reach
    }

    /// The most parts that any one cell has, and at least 1.
    pub(super) fn tallest_stack(&self) -> usize {
        self.0.tallest_stack
    }

    /// The parts on a cell of the map, when the multi is on the cell `origin`.
    #[inline]
    pub(super) fn parts_at(&self, origin: Cell, cell: Cell) -> &[Part] {
        let offset = Cell::new(cell.x.saturating_sub(origin.x), cell.y.saturating_sub(origin.y));
        let Prepared { design, index, .. } = &*self.0;
        let Some(index) = index else { return design.parts_at(offset.x, offset.y) };
        index.number(offset).map_or(&[], |cell| &design.parts()[index.starts[cell]..index.starts[cell + 1]])
    }

    /// The same parts, as the rules see them.
    #[inline]
    pub(super) fn tiles(&self, origin: Position, cell: Cell, table: &TileTable) -> impl Iterator<Item = Tile> {
        let parts = self.parts_at(origin.cell(), cell);
        parts.iter().map(move |part| table.tile(part.id, part.height_on_map(origin.z), Origin::Part))
    }
}

impl PartialEq for CustomDesign {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for CustomDesign {}

impl fmt::Debug for CustomDesign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CustomDesign of {} parts", self.0.design.parts().len())
    }
}

/// Joins the parts of each row into runs, stacks equal runs into rectangles, and widens those by one cell.
fn reach_of(design: &Design) -> Vec<Area> {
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
    runs.into_iter().map(|run| run.widened(1)).collect()
}

/// Where each cell's parts start among a design's, row by row.
struct Index {
    bounds: Area,
    width: usize,
    starts: Vec<usize>,
}

impl Index {
    /// A design gets no index if its bounding box has more cells than this for each part, since the index would be
    /// mostly empty.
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
