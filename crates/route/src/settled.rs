//! The cells at which a flood need not look again, since all their floors are flooded.
//!
//! The map is wrapped round a small torus, and a cell displaces any other at its place. So a cell can be forgotten, which
//! costs one more look, and none is ever taken for another.

use swb_rules::{Cell, Direction, Directions};

const SIDE: usize = 64;

/// No cell of a map, or of the ring round it, has this tag.
const NOBODY: u32 = u32::MAX;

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

/// Which turn of the torus a cell is on, along each axis.
fn tag(cell: Cell) -> u32 {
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
