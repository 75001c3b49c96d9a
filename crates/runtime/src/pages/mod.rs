//! What the cache holds for a sector of 16 x 16 cells.

mod answers;
mod ground;
mod proof;
mod stored;

pub(crate) use answers::{Answer, Answers};
pub(crate) use ground::{GroundPage, read_ground};
pub(crate) use proof::copy_proven;
pub(crate) use stored::StoredPage;

/// One of the three things that can be cached for a sector.
pub(crate) enum Page {
    /// An unused entry of the cache.
    None,
    /// The sector's chunk, decoded, for lookups.
    Stored(StoredPage),
    /// Its land and statics, for the step rules and line of sight.
    Ground(Box<GroundPage>),
    /// The landings already known for one set of abilities, for steps.
    Answers(Answers),
}

impl Page {
    pub fn bytes(&self) -> usize {
        match self {
            Self::None => 0,
            Self::Stored(page) => page.bytes(),
            Self::Ground(page) => page.bytes(),
            Self::Answers(page) => page.bytes(),
        }
    }
}

/// An array that is made on the heap.
pub(crate) fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the length is N"))
}
