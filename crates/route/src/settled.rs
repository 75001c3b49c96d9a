//! Remembers the cells whose floors are all in the flood, so that the flood need not look at them again.
//!
//! It is a cache of 64 x 64 places. A cell's place is its coordinates modulo 64, and a tag says which cell is there now.
//! A cell may be pushed out by another, which only costs the flood one more look; it is never mistaken for another.

use swb_rules::{Cell, Direction, Directions};

const SIDE: usize = 64;

/// No cell of a map, or of the ring round it, has this tag.
const NOBODY: u32 = u32::MAX;

/// For each place, the tag of the settled cell that is there. A cell is *settled* when all its floors are in the flood.
pub(crate) struct Settled(Box<[u32; SIDE * SIDE]>);

impl Settled {
    pub fn clear(&mut self) {
        self.0.fill(NOBODY);
    }

    pub fn set(&mut self, cell: Cell, is_settled: bool) {
        self.0[place(cell)] = if is_settled { tag(cell) } else { NOBODY };
    }

    /// The directions in which a cell's neighbour is not known to be settled.
    pub fn lacks_around(&self, cell: Cell) -> Directions {
        let lacks = |cell| u8::from(self.0[place(cell)] != tag(cell));
        Directions(Direction::ALL.into_iter().fold(0, |set, way| set | lacks(cell.neighbour(way)) << way.index()))
    }
}

impl Default for Settled {
    fn default() -> Self {
        Self(Box::new([NOBODY; SIDE * SIDE]))
    }
}

fn place(cell: Cell) -> usize {
    cell.y as usize % SIDE * SIDE + cell.x as usize % SIDE
}

/// Which square of 64 x 64 a cell is in. With its place, that identifies the cell.
fn tag(cell: Cell) -> u32 {
    // Adding `SIDE` keeps the coordinate -1, just off the map, from being negative.
    let turn = |along: i32| ((along + SIDE as i32) as u32) / SIDE as u32;
    turn(cell.y) << 16 | turn(cell.x)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_never_taken_for_another_at_its_place() {
        let is_known =
            |settled: &Settled, cell: Cell| !settled.lacks_around(cell.offset(0, 1)).contains(Direction::North);
        let alike = [-1, 63, 127, 65_535];
        let cells = || alike.into_iter().flat_map(|x| alike.map(|y| Cell::new(x, y)));
        let mut settled = Settled::default();
        for cell in cells() {
            settled.set(cell, true);
            assert_eq!(cells().filter(|&other| is_known(&settled, other)).collect::<Vec<_>>(), [cell]);
            settled.set(cell, false);
            assert!(!is_known(&settled, cell));
        }
    }
}
