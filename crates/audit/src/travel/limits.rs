//! How much is followed. `docs/audit.md` lists these too.

use crate::error::AuditError;

pub(crate) struct Limit {
    pub most: u64,
    unit: &'static str,
}

impl Limit {
    pub fn check(&self, count: u64) -> Result<(), AuditError> {
        if count > self.most { Err(self.error()) } else { Ok(()) }
    }

    pub fn error(&self) -> AuditError {
        AuditError::TooMuchTravel { limit: self.most, unit: self.unit }
    }
}

/// Twelve maps of Trammel's size.
pub(crate) const CELLS: Limit = Limit { most: 360_000_000, unit: "cells on all the maps" };
pub(super) const BYTES: Limit = Limit { most: 450_000_000, unit: "bytes in the maps' graphs" };
pub(super) const NODES: Limit = Limit { most: 2_000_000, unit: "regions" };
pub(super) const MOVES: Limit = Limit { most: 4_000_000, unit: "moves between regions" };
pub(super) const LANDINGS: Limit = Limit { most: 200_000, unit: "ways into pits" };
pub(super) const PILE: Limit = Limit { most: 64, unit: "teleporters on one cell" };
pub(super) const BOXES: Limit = Limit { most: 5_000, unit: "boxes of towns and dungeons on one map" };
pub(super) const TOWN_CELLS: Limit = Limit { most: 200_000_000, unit: "cells in the boxes of one map's towns" };
pub(super) const SEARCHED: Limit = Limit { most: 200_000_000, unit: "moves behind teleporters that have no way in" };
