//! How much work was done.

/// Totals since the scheduler was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Counters {
    /// Thinks: the times that a creature decided what to do.
    pub thinks: u64,
    /// The times that a creature woke between thinks, only to take the next step toward its goal.
    pub move_wakes: u64,
    /// Steps taken.
    pub steps: u64,
    /// Scans: the times that a creature looked round for a target.
    pub scans: u64,
    /// Route searches.
    pub searches: u64,
    /// Positions that those searches expanded.
    pub expansions: u64,
    /// Searches that were put off to a later tick.
    pub searches_put_off: u64,
}
