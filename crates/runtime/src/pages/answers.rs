//! The cached landings of a sector, for one set of abilities.
//!
//! An *answer* is the landings in all eight directions from one position. It ignores mobiles and the corner rule, which
//! `query/steps.rs` applies on each request.

use swb_format::{CELLS, CellIndex, Landings, SIDE};
use swb_rules::{Direction, Directions, Steps};

use crate::scene::Version;

/// The most answers that are kept for one cell, which is more than a bake can store. Those for further heights are
/// worked out each time.
const MAX_HEIGHTS_A_CELL: usize = 24;

/// Where an answer came from. `Empty` marks a place that holds none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Source {
    Empty,
    Bake,
    Rule,
}

/// The landings from one height.
#[derive(Debug, Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct Answer {
    /// How far above `z` the landing in each direction is.
    rises: [i8; 8],
    /// The height that the mover steps from.
    z: i16,
    /// Used only by `query/shared.rs`: the answer is valid if all terrain on the nine cells is below this height, which
    /// is counted from the multi's own.
    pub floor: i16,
    /// Links the answers for a cell's several heights: one more than the next one's place in `Further`, or 0.
    next: u16,
    open: Directions,
    source: Source,
}

impl Answer {
    const EMPTY: Self = Self { rises: [0; 8], z: 0, floor: 0, next: 0, open: Directions::NONE, source: Source::Empty };

    /// An answer that the live rule gave. `None` if a drop or a climb does not fit in a byte.
    pub fn by_rule(z: i16, steps: Steps) -> Option<Self> {
        let mut rises = [0; 8];
        for (direction, landing) in steps.iter() {
            rises[direction.index()] = i8::try_from(i32::from(landing) - i32::from(z)).ok()?;
        }
        Some(Self { rises, z, open: steps.open(), source: Source::Rule, ..Self::EMPTY })
    }

    /// An answer from a bake's entry. `None` if a drop or a climb does not fit in a byte.
    #[inline]
    pub fn baked(z: i8, landings: Landings) -> Option<Self> {
        let rises = landings.heights.map(|height| height.wrapping_sub(z));
        let wrapped = |d: Direction| landings.mask.contains(d) & landings.heights[d.index()].checked_sub(z).is_none();
        let fits = !Direction::ALL.into_iter().fold(false, |any, direction| any | wrapped(direction));
        fits.then_some(Self { rises, z: z.into(), open: landings.mask, source: Source::Bake, ..Self::EMPTY })
    }

    #[inline(always)]
    pub fn is_baked(&self) -> bool {
        self.source == Source::Bake
    }

    /// The steps of a mover at `z`. The height is passed in because an answer that a design's placements share is filed
    /// under a height relative to the multi.
    #[inline(always)]
    pub fn steps(&self, z: i16) -> Steps {
        Steps::new(self.open, std::array::from_fn(|direction| z.wrapping_add(self.rises[direction].into())))
    }
}

/// A sector's answers. Most cells have one height, so each cell's first answer is found without a search.
pub(crate) struct Answers {
    first: Box<[Answer; CELLS]>,
    /// The last change to the sector that the answers allow for.
    pub version: Version,
    further: Box<Further>,
}

/// The answers for second and later heights. `free` begins a chain of the places that can be used again.
#[derive(Default)]
struct Further {
    answers: Vec<Answer>,
    free: u16,
}

impl Answers {
    pub fn new(version: Version) -> Self {
        Self { first: super::boxed(Answer::EMPTY), version, further: Box::default() }
    }

    #[inline(always)]
    pub fn get(&self, cell: CellIndex, z: i16) -> Option<&Answer> {
        let mut answer = &self.first[cell.get()];
        while answer.z != z {
            answer = self.further.answers.get(usize::from(answer.next).wrapping_sub(1))?;
        }
        (answer.source != Source::Empty).then_some(answer)
    }

    /// Starts to fetch the answers north and south of a cell, which a search is about to want. Each row is in another
    /// cache line, and a search cannot go on until it has the answer.
    #[inline(always)]
    pub fn prefetch_near(&self, cell: CellIndex) {
        for rows in [-2_i8, -1, 1, 2] {
            prefetch(&self.first[usize::from(cell.0.wrapping_add_signed(rows * SIDE as i8))]);
        }
    }

    /// Adds the answer for a height that has none.
    #[inline]
    pub fn put(&mut self, cell: CellIndex, answer: Answer) {
        let first = &mut self.first[cell.get()];
        if first.source == Source::Empty {
            *first = answer;
        } else if self.further.chain(first.next).count() + 1 < MAX_HEIGHTS_A_CELL {
            first.next = self.further.add(Answer { next: first.next, ..answer });
        }
    }

    /// Drops a cell's answers, and says how many there were.
    pub fn forget(&mut self, cell: CellIndex) -> u64 {
        let first = std::mem::replace(&mut self.first[cell.get()], Answer::EMPTY);
        let (mut link, mut count) = (first.next, u64::from(first.source != Source::Empty));
        while let Some(answer) = self.further.answers.get_mut(usize::from(link).wrapping_sub(1)) {
            let next = std::mem::replace(&mut answer.next, self.further.free);
            (self.further.free, link, count) = (link, next, count + 1);
        }
        count
    }

    pub fn bytes(&self) -> usize {
        size_of::<Answer>() * (CELLS + self.further.answers.capacity()) + size_of::<Further>()
    }
}

impl Further {
    fn chain(&self, link: u16) -> impl Iterator<Item = &Answer> {
        let at = |link: u16| self.answers.get(usize::from(link).wrapping_sub(1));
        std::iter::successors(at(link), move |answer| at(answer.next))
    }

    fn add(&mut self, answer: Answer) -> u16 {
        let link = self.free;
        if let Some(slot) = self.answers.get_mut(usize::from(link).wrapping_sub(1)) {
            self.free = std::mem::replace(slot, answer).next;
            return link;
        }
        self.answers.push(answer);
        self.answers.len() as u16
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline(always)]
fn prefetch(answer: &Answer) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program can see.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(answer).cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch(_: &Answer) {}
