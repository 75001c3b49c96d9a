//! Decides whether a new page of answers is filled from the bake, or left to the rule.
//!
//! Filling a page takes as long as working out a few dozen answers by the rule. That pays when a search covers the
//! sector, and is wasted when steps are asked for here and there. So each filling has to be earned by answers that
//! earlier ones have given.

/// What a filling costs, in answers served from the bake.
const PRICE: u64 = 48;

/// The most that can be saved up, and what a new query starts with.
const MOST_SAVED: u64 = 256 * PRICE;

pub(super) struct Thrift {
    saved: u64,
    /// The query's count of answers from the bake, when it was last looked at.
    counted: u64,
}

impl Thrift {
    pub fn new() -> Self {
        Self { saved: MOST_SAVED, counted: 0 }
    }

    pub fn start_again(&mut self) {
        self.saved = MOST_SAVED;
    }

    /// Whether to fill the next page, given the query's count of answers from the bake.
    pub fn allows_filling(&mut self, baked_answers: u64) -> bool {
        // The count is lower than before if the counters have been reset.
        let earned = baked_answers.saturating_sub(std::mem::replace(&mut self.counted, baked_answers));
        // Each new page earns a little too, so that one is filled now and then, and shows when the bake pays again.
        self.saved = (self.saved + earned + 1).min(MOST_SAVED);
        let is_allowed = self.saved >= PRICE;
        if is_allowed {
            self.saved -= PRICE;
        }
        is_allowed
    }
}
