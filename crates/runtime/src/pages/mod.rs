//! What the cache holds for a sector of 16 x 16 cells.

mod answers;
mod ground;
mod proof;
mod stored;

pub(crate) use answers::{Answer, Answers};
pub(crate) use ground::{GroundPage, ground_off_map};
pub(crate) use proof::copy_proven;
pub(crate) use stored::StoredPage;

pub(crate) enum Page {
    None,
    Stored(StoredPage),
    Ground(Box<GroundPage>),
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
