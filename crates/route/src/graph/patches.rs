//! Splits a sector's positions into patches.
//!
//! A patch grows from one position, its *place*, by steps that can be taken both ways. So all its positions can reach
//! one another. It takes in only positions to which the way is nearly straight. So the distance between two places is a
//! fair guess at the cost of walking it, even in a maze, and fast routes rely on that.

use swb_format::{CELLS, CellIndex, ChunkPos, SIDE};
use swb_rules::{Direction, Directions};

use super::{
    draft::{Draft, refill},
    level::{Node, Sides},
};

/// The way from a patch's place to any of its positions is at most so many steps longer than on open ground.
const DETOUR: u16 = 2;

const NO_PATCH: u16 = u16::MAX;

pub(super) struct Splitter {
    /// Every cell, the nearest to the sector's middle first. Places are tried in this order, so that on open ground they
    /// form a regular grid.
    middle_first: Vec<CellIndex>,
    /// The growing patch's spots, each with the number of steps to it.
    queue: Vec<(usize, u16)>,
    /// A bit for each cell whose lowest position is in no patch yet, with an empty ring round them.
    free: [u32; SIDE + 2],
}

impl Splitter {
    pub fn new() -> Self {
        let mut middle_first: Vec<_> = CellIndex::all().collect();
        let from_middle = |line: usize| line.abs_diff(SIDE / 2).pow(2);
        middle_first.sort_by_key(|cell| from_middle(cell.get() % SIDE) + from_middle(cell.get() / SIDE));
        Self { middle_first, queue: Vec::new(), free: [0; _] }
    }

    /// Gives each of a draft's positions its patch, and returns the patches.
    pub fn split(&mut self, sector: ChunkPos, draft: &mut Draft) -> Vec<Node> {
        refill(&mut draft.patches, draft.cells.len(), NO_PATCH);
        self.free = std::array::from_fn(|row| if (1..=SIDE).contains(&row) { 0xFFFF << 1 } else { 0 });
        let mut patches = Vec::new();
        for turn in 0..draft.cells.len() {
            let spot = if turn < CELLS { self.middle_first[turn].get() } else { turn };
            if let (Some(z), NO_PATCH) = (draft.heights[spot], draft.patches[spot]) {
                let mut patch = Node::new(sector.cell(draft.cells[spot]).at(z));
                self.grow(draft, spot, patches.len() as u16);
                for &(member, _) in &self.queue {
                    let (x, y) = coordinates(draft.cells[member]);
                    patch.sides.0 |= Sides::at(x.into(), y.into(), SIDE as u32).0;
                }
                patch.size = self.queue.len() as u32;
                patches.push(patch);
            }
        }
        patches
    }

    fn grow(&mut self, draft: &mut Draft, place: usize, patch: u16) {
        let (place_x, place_y) = coordinates(draft.cells[place]);
        self.queue.clear();
        self.take(draft, place, patch, 0);
        let mut done = 0;
        while let Some(&(from, steps)) = self.queue.get(done) {
            done += 1;
            let to_upper = draft.to_upper(from).0;
            for direction in Directions(draft.steps[from].0 & self.free_around(draft.cells[from]).0 | to_upper).iter() {
                let (to, back) = (draft.landing(from, direction), direction.opposite());
                let (x, y) = coordinates(draft.cells[to]);
                if draft.patches[to] == NO_PATCH
                    && draft.steps[to].contains(back)
                    && draft.landing(to, back) == from
                    && steps < x.abs_diff(place_x).max(y.abs_diff(place_y)) + DETOUR
                {
                    self.take(draft, to, patch, steps + 1);
                }
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, draft: &mut Draft, spot: usize, patch: u16, steps: u16) {
        draft.patches[spot] = patch;
        self.queue.push((spot, steps));
        if spot < CELLS {
            self.free[spot / SIDE + 1] &= !(2 << (spot % SIDE));
        }
    }

    /// The neighbours in the sector whose lowest position is in no patch yet.
    #[inline(always)]
    fn free_around(&self, cell: CellIndex) -> Directions {
        let square = (0..3)
            .fold(0, |square, dy| square | (self.free[cell.get() / SIDE + dy] >> (cell.get() % SIDE) & 7) << (3 * dy));
        Directions(WAYS[square as usize])
    }
}

/// For a square of nine cells, given as bits row by row, the directions of those that are set from the middle one.
static WAYS: [u8; 512] = {
    let (mut ways, mut entry) = ([0; 512], 0);
    while entry < 512 * 8 {
        let (square, direction) = (entry / 8, Direction::ALL[entry % 8]);
        let (dx, dy) = direction.offset();
        ways[square] |= ((square >> (4 + 3 * dy + dx) & 1) << direction.index()) as u8;
        entry += 1;
    }
    ways
};

fn coordinates(cell: CellIndex) -> (u16, u16) {
    ((cell.get() % SIDE) as u16, (cell.get() / SIDE) as u16)
}
