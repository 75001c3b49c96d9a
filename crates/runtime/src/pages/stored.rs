//! A decoded chunk, laid out so that a lookup reads one place.

use swb_format::{CellIndex, Chunk, Entry, HEIGHT_TOLERANCE, Landings};

use crate::FallThrough;

pub(crate) enum StoredPage {
    /// The reason why there is no chunk.
    Absent(FallThrough),
    Present {
        /// One for each cell, or for a uniform chunk a single one that stands for all.
        cells: Box<[Record]>,
        /// Every entry but the first of each cell. A cell's are the `more_count` from its `more_start`.
        more: Box<[Entry]>,
    },
}

/// A cell's entries in the order in which they are tried: its strata, or else its main entry and its swim entry.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    first: Entry,
    has_strata: bool,
    more_count: u8,
    more_start: u16,
}

impl StoredPage {
    pub fn new(chunk: &Chunk) -> Self {
        let mut more = Vec::new();
        let record = |cell| {
            let (more_start, mut strata) = (more.len(), chunk.strata(cell));
            let lowest = strata.next();
            more.extend(strata);
            if lowest.is_none() {
                more.extend(chunk.swim_entry(cell).map(|it| Entry {
                    z: it.z,
                    walk: Landings::default(),
                    swim: it.swim,
                }));
            }
            Record {
                first: lowest.unwrap_or_else(|| chunk.entry(cell)),
                has_strata: lowest.is_some(),
                more_count: (more.len() - more_start) as u8,
                more_start: more_start as u16,
            }
        };
        let cells = CellIndex::all().take(if chunk.uniform().is_some() { 1 } else { usize::MAX }).map(record).collect();
        Self::Present { cells, more: more.into() }
    }

    /// The first entry of a cell that is within `HEIGHT_TOLERANCE` of `z`.
    #[inline(always)]
    pub fn find(&self, cell: CellIndex, z: i16) -> Result<&Entry, FallThrough> {
        let (cells, more) = match self {
            Self::Absent(reason) => return Err(*reason),
            Self::Present { cells, more } => (cells, more),
        };
        // The length is 256 or 1, so the mask gives the cell's own index or 0.
        let record = &cells[cell.get() & (cells.len() - 1)];
        let serves = |entry: &&Entry| z.abs_diff(entry.z.into()) <= HEIGHT_TOLERANCE;
        if serves(&&record.first) {
            return Ok(&record.first);
        }
        let found = more[record.more_start.into()..].iter().take(record.more_count.into()).find(serves);
        found.ok_or(if record.has_strata { FallThrough::NoStratum } else { FallThrough::WrongHeight })
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Absent(_) => 0,
            Self::Present { cells, more } => size_of_val(&**cells) + size_of_val(&**more),
        }
    }
}
