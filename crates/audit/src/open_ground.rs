//! Proves, without taking a step, that most of a map is not shut in.
//!
//! Call a cell *bare* if its ground carries a walker and nothing solid is on it. It has one standing position. A step
//! between two bare cells that share a side is always allowed, however steep: the step rule compares the lowest corner
//! ahead with the highest corner here, and the two cells have corners in common. So a stretch of bare cells that is
//! larger than a pocket is not shut in, and it can be found with bit masks.
//!
//! Such stretches are looked for in one square of the map at a time. What that leaves unproven is left to the flood.

use std::sync::OnceLock;

use swb_shard::{Abilities, Area, Cell, MapSize, Query, World};

/// The side of a square, which makes a row of it one `u64`.
pub(crate) const SIDE: usize = 64;

type Rows = [u64; SIDE];

pub(crate) struct OpenGround {
    rows_of_squares: usize,
    pocket_limit: usize,
    /// Column by column. Each is worked out by the first thread that needs it.
    squares: Vec<OnceLock<Square>>,
}

enum Square {
    AllOpen,
    /// No cell has anything to stand on, as at sea.
    NoFooting,
    Mixed(Box<Masks>),
}

struct Masks {
    open: Rows,
    /// The other cells with ground or a floor.
    unproven: Rows,
}

impl OpenGround {
    pub fn new(size: MapSize, pocket_limit: usize) -> Self {
        let [columns, rows] = [size.width, size.height].map(|cells| usize::from(cells).div_ceil(SIDE));
        Self { rows_of_squares: rows, pocket_limit, squares: (0..columns * rows).map(|_| OnceLock::new()).collect() }
    }

    /// Whether a cell of the map is bare, and proven not to be shut in.
    #[inline]
    pub fn is_open(&self, world: &World, query: &mut Query, cell: Cell) -> bool {
        match self.square(world, query, cell) {
            Square::AllOpen => true,
            Square::NoFooting => false,
            Square::Mixed(masks) => masks.open[cell.y as usize % SIDE] >> (cell.x as usize % SIDE) & 1 != 0,
        }
    }

    /// The cells of the square at `corner` on which a position could be shut in.
    pub fn unproven_cells(&self, world: &World, query: &mut Query, corner: Cell) -> impl Iterator<Item = Cell> + use<> {
        let rows =
            if let Square::Mixed(masks) = self.square(world, query, corner) { masks.unproven } else { [0; SIDE] };
        rows.into_iter().zip(0..).flat_map(move |(mut row, dy)| {
            std::iter::from_fn(move || {
                let dx = (row != 0).then(|| row.trailing_zeros())?;
                row &= row - 1;
                Some(corner.offset(dx as i32, dy))
            })
        })
    }

    #[inline]
    fn square(&self, world: &World, query: &mut Query, cell: Cell) -> &Square {
        let (column, row) = (cell.x as usize / SIDE, cell.y as usize / SIDE);
        let corner = Cell::new((column * SIDE) as i32, (row * SIDE) as i32);
        self.squares[column * self.rows_of_squares + row].get_or_init(|| self.survey(world, query, corner))
    }

    fn survey(&self, world: &World, query: &mut Query, corner: Cell) -> Square {
        let (mut bare, mut footing) = ([0; SIDE], [0; SIDE]);
        for cell in square_at(corner).overlap(world.size().area()).into_iter().flat_map(Area::cells) {
            let column = query.column(world, cell);
            let (dx, dy) = (cell.x - corner.x, (cell.y - corner.y) as usize);
            let carries = column.ground.carries(Abilities::WALK);
            bare[dy] |= u64::from(carries && !column.tiles.iter().any(|tile| tile.is_solid())) << dx;
            footing[dy] |= u64::from(carries || column.tiles.iter().any(|tile| tile.is_floor())) << dx;
        }
        let open = large_patches(bare, self.pocket_limit);
        if open == [u64::MAX; SIDE] {
            Square::AllOpen
        } else if footing == [0; SIDE] {
            Square::NoFooting
        } else {
            Square::Mixed(Box::new(Masks { open, unproven: std::array::from_fn(|dy| footing[dy] & !open[dy]) }))
        }
    }
}

pub(crate) fn square_at(corner: Cell) -> Area {
    Area { first: corner, last: corner.offset(SIDE as i32 - 1, SIDE as i32 - 1) }
}

/// The cells that are joined, side to side, to more than `limit` cells in all.
fn large_patches(mut cells: Rows, limit: usize) -> Rows {
    let (mut large, mut seeds) = ([0; SIDE], Vec::new());
    while let Some(first_row) = cells.iter().position(|&row| row != 0) {
        let (mut patch, mut size) = ([0; SIDE], 0);
        seeds.push((first_row, 1 << cells[first_row].trailing_zeros()));
        while let Some((dy, seed)) = seeds.pop() {
            let run = spread(seed & cells[dy], cells[dy]);
            if run != 0 {
                cells[dy] &= !run;
                patch[dy] |= run;
                size += run.count_ones() as usize;
                seeds.extend([dy.wrapping_sub(1), dy + 1].into_iter().filter(|&dy| dy < SIDE).map(|dy| (dy, run)));
            }
        }
        if size > limit {
            large = std::array::from_fn(|dy| large[dy] | patch[dy]);
        }
    }
    large
}

/// Grows bits sideways, as far as `row` has bits without a gap.
fn spread(mut bits: u64, row: u64) -> u64 {
    loop {
        let wider = (bits | bits << 1 | bits >> 1) & row;
        if wider == bits {
            return bits;
        }
        bits = wider;
    }
}
