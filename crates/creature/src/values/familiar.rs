//! The kinds of familiar.

use super::speeds::Speeds;

/// A kind of familiar.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Familiar {
    /// Fights.
    DarkWolf,
    /// Fights.
    VampireBat,
    /// Fights.
    HordeMinion,
    /// Never takes a target.
    ShadowWisp,
    /// Never takes a target.
    DeathAdder,
}

impl Familiar {
    pub(crate) const SPEEDS: Speeds = Speeds::from_millis([100; 4]);

    pub(crate) fn fights(self) -> bool {
        matches!(self, Self::DarkWolf | Self::VampireBat | Self::HordeMinion)
    }
}
